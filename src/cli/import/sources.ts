// The files that the command's arguments stand for.
import { createReadStream } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { addAbortSignal, type Readable } from 'node:stream'
import { BadFile } from '../../import/entries.js'
import type { LocalSource } from '../../import/import.js'
import type { Session } from '../session/session.js'

const FAULTS: Record<string, string> = {
  ENOENT: 'There is no such file or folder.',
  EACCES: 'You are not allowed to read it.',
}

function badFile(error: unknown): BadFile {
  const { code = '', message } = error as NodeJS.ErrnoException
  return new BadFile(FAULTS[code] ?? `It cannot be read (${code || message}).`)
}

function unreadable(name: string, error: BadFile): LocalSource {
  return {
    name,
    size: 0,
    stream() {
      throw error
    },
  }
}

/** `path` is given for a regular file, whose journals lie beside it if it is a database. */
function sourceOf({ signal }: Session, name: string, open: () => Readable, path?: string): LocalSource {
  return {
    name,
    nameless: path === undefined,
    async *stream() {
      try {
        yield* addAbortSignal(signal, open())
      } catch (error) {
        throw badFile(error)
      }
    },
    async *readDatabase({ file, bytes, unpacked, onProgress }) {
      const { readRegistry } = await import('./database.js')
      yield* readRegistry(unpacked || path === undefined ? bytes : path, file, onProgress)
    },
  }
}

export async function sourcesOf(session: Session, names: string[]): Promise<LocalSource[]> {
  const sources: LocalSource[] = []
  const add = async (name: string, found: boolean): Promise<void> => {
    session.signal.throwIfAborted()
    const path = resolve(session.io.cwd, name)
    try {
      const stats = await stat(path)
      if (stats.isDirectory()) return await addFolder(name, path, found)
      const regular = stats.isFile()
      if (found && !regular) return
      const source = sourceOf(session, name, () => createReadStream(path), regular ? path : undefined)
      sources.push({ ...source, found, size: regular ? stats.size : undefined })
    } catch (error) {
      session.signal.throwIfAborted()
      sources.push(unreadable(name, badFile(error)))
    }
  }
  const addFolder = async (name: string, path: string, found: boolean): Promise<void> => {
    const before = sources.length
    const items = await readdir(path, { withFileTypes: true })
    for (const item of items.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (item.name.startsWith('.') || item.name === 'node_modules') continue
      // A link to a folder could lead round in a circle.
      const linked = item.isSymbolicLink() && (await stat(join(path, item.name)).catch(() => undefined))
      if (linked === false || linked?.isFile()) await add(join(name, item.name), true)
    }
    if (!found && sources.length === before) sources.push(unreadable(name, new BadFile('The folder holds no files.')))
  }
  for (const name of new Set(names)) {
    if (name === '-') sources.push(sourceOf(session, 'standard input', () => session.io.stdin))
    else await add(name, false)
  }
  return sources
}
