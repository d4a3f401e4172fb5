// What a program is given besides its standard input: a private folder for each attempt, and variables.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, extname, join, resolve } from 'node:path'
import type { Message } from '../client/base/types.js'
import type { Turn } from '../client/host/turn.js'
import { findExecutable, type Environment, type Place } from './executable.js'

/** Linux starts no program that has a variable of 128 KiB. */
const MAX_VARIABLE_BYTES = 100_000
/** In characters, each of up to four bytes. With a number and an extension, a name stays under 255 bytes. */
const MAX_STEM_LENGTH = 48
const MAX_EXTENSION_LENGTH = 12

/** Only its owner can enter it. */
export function makeFolder({ env, cwd }: Place): string {
  return mkdtempSync(resolve(cwd, env.TMPDIR || tmpdir(), 'parley-task-'))
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true })
}

/** Why such folders cannot be used, if so. A `parley` that cannot be run would be passed over for another. */
export function whyNoFolder(place: Place): string | undefined {
  let folder: string | undefined
  try {
    folder = makeFolder(place)
    const bin = writeParley(folder, [], {})
    if (process.platform === 'win32' || findExecutable(join(bin, 'parley'), place)) return undefined
    return 'Programs cannot be run from the temporary folder, so set TMPDIR to one where they can.'
  } catch (error) {
    return `The temporary folder cannot be written (${(error as NodeJS.ErrnoException).code}), so set TMPDIR to another.`
  } finally {
    if (folder) removeFolder(folder)
  }
}

/**
 * Fills the folder with the task and the attachments of `messages`, and gives the program's variables. One that is
 * undefined hides what an outer `parley work` set.
 */
export async function furnish(
  folder: string,
  turn: Turn,
  messages: Message[],
  { env, parleyCommand }: { env: Environment; parleyCommand: string[] },
): Promise<Environment> {
  const { id, attempt, parent, child, run, capability, files, topics, metadata, priorResults } = turn.thread
  const taskFile = join(folder, 'task.json')
  const attachmentsFolder = join(folder, 'attachments')
  const task = {
    id,
    attempt,
    parent: parent.name,
    run: run.key,
    capability,
    arguments: turn.thread.arguments,
    files,
    topics,
    metadata,
    priorResults,
    outputSchema: turn.thread.outputSchema,
    lastError: turn.thread.lastError,
    reviewOf: turn.thread.reviewOfId,
    attachments: await saveAttachments(attachmentsFolder, turn, messages),
  }
  writeFileSync(taskFile, `${JSON.stringify(task)}\n`, { mode: 0o600 })

  const identity = {
    PARLEY_URL: turn.connection.url,
    PARLEY_TOKEN: turn.token,
    PARLEY_THREAD_ID: id,
    PARLEY_ATTEMPT: String(attempt),
  }
  const given = task.arguments == null ? undefined : JSON.stringify(task.arguments)
  return {
    ...identity,
    PATH: writeParley(folder, parleyCommand, identity) + delimiter + (env.PATH ?? '/usr/bin:/bin'),
    PARLEY_AGENT: child?.name,
    PARLEY_CAPABILITY: capability ?? undefined,
    PARLEY_ARGUMENTS: given && Buffer.byteLength(given) <= MAX_VARIABLE_BYTES ? given : undefined,
    PARLEY_LAST_ERROR: task.lastError ?? undefined,
    PARLEY_REVIEW_OF: task.reviewOf ?? undefined,
    PARLEY_TASK_FILE: taskFile,
    ...(turn.traceparent && { TRACEPARENT: turn.traceparent, TRACESTATE: undefined }),
    PARLEY_ATTACHMENTS_DIR: attachmentsFolder,
  }
}

/** A `parley` that sets these variables itself, and gives its folder. `export` puts nothing in a process's arguments. */
function writeParley(folder: string, command: string[], variables: Record<string, string>): string {
  const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${quoted(value)}`)
  const script = ['#!/bin/sh', ...exports, `exec ${command.map(quoted).join(' ')} "$@"`, '']
  const bin = join(folder, 'bin')
  mkdirSync(bin, { mode: 0o700 })
  writeFileSync(join(bin, 'parley'), script.join('\n'), { mode: 0o700 })
  return bin
}

type Saved = Omit<Message['attachments'][number], 'url'> & { path: string }

export async function saveAttachments(folder: string, turn: Turn, messages: Message[]): Promise<Saved[]> {
  if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 })
  const saved: Saved[] = []
  for (const { name, contentType, size, url } of messages.flatMap(({ attachments }) => attachments)) {
    const bytes = await turn.connection.download({ url }, { signal: turn.signal })
    saved.push({ name, contentType, size, path: saveAs(folder, name, bytes) })
  }
  return saved
}

/** Under a name that stays in the folder, is not hidden, is no flag and needs no quotes. One that is taken gets a number. */
function saveAs(folder: string, name: string, bytes: Uint8Array): string {
  const safe = name.replace(/^.*[\\/]/s, '').replace(/[^\p{L}\p{M}\p{N}._-]|^[.-]/gu, '_') || '_'
  const extension = extname(safe).length <= MAX_EXTENSION_LENGTH ? extname(safe) : ''
  const stem = [...safe.slice(0, safe.length - extension.length)].slice(0, MAX_STEM_LENGTH).join('')
  for (let number = 1; ; number++) {
    const path = join(folder, `${stem}${number > 1 ? `-${number}` : ''}${extension}`)
    try {
      writeFileSync(path, bytes, { mode: 0o600, flag: 'wx' })
      return path
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
  }
}
