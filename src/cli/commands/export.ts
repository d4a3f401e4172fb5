import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { open, rename, rm, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { Option, type Command } from 'commander'
import { EXPORT_FORMATS, type ExportFormat } from '../../client/connection/export.js'
import { EXIT, Exit } from '../terminal/exit.js'
import { examples, listed, oneOf } from '../session/flags.js'
import type { Io } from '../terminal/io.js'
import { readPeriod, sinceOption, type Period } from '../session/period.js'
import { act, type Session } from '../session/session.js'

interface Flags {
  thread?: string
  run?: string
  format?: ExportFormat
  since?: Period['since']
  output?: string
  force?: boolean
}

export function addExport(program: Command, io: Io): void {
  const command = program
    .command('export')
    .description('write a thread, a run or the whole workspace as records that import again, or as a transcript')
    .addOption(new Option('--thread <id>', 'only this thread').conflicts('run'))
    .option('--run <key>', 'only this run')
    .option(
      '--format <name>',
      `${listed(EXPORT_FORMATS)} (default: jsonl, or markdown for a .md file)`,
      oneOf(EXPORT_FORMATS),
    )
    .addOption(sinceOption('for an audit log, from this time on'))
    .option('-o, --output <file>', 'a new file to save it in (default: standard output)')
    .option('--force', 'replace the file if it exists')
    .addHelpText(
      'after',
      examples(
        'parley export -o workspace.jsonl',
        'parley export --run release-2 -o release-2.md',
        'parley export --format consultations --since 7d | jq .question',
      ),
    )
  act(command, io, async (session, { output, force, ...flags }: Flags) => {
    const format = flags.format ?? (/\.(md|markdown)$/i.test(output ?? '') ? 'markdown' : 'jsonl')
    const { thread, run } = flags
    const period = await readPeriod(session, flags)
    const since = period.since === undefined ? undefined : new Date(period.since)
    const chunks = session.parley.export({ thread, run, since, format, signal: session.signal })
    if (output === undefined || output === '-') return print(session, chunks)
    const size = await save(chunks, resolve(io.cwd, output), force ?? false).catch((error: unknown) => {
      const { syscall, code } = error as NodeJS.ErrnoException
      throw syscall ? new Exit(EXIT.refused, `Cannot save ${JSON.stringify(output)} (${code}).`) : error
    })
    if (size === undefined)
      throw new Exit(EXIT.refused, `${JSON.stringify(output)} exists already. Choose another name, or add --force.`)
    session.done({ file: output, format, size }, `Saved ${size} bytes in ${output}.`)
  })
}

async function print({ io, out, signal }: Session, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const decoder = new TextDecoder()
  for await (const chunk of chunks) {
    // A file is of no use unless it is exact, so only a terminal gets it cleaned.
    if (io.stdout.isTTY) out.write(decoder.decode(chunk, { stream: true }))
    else io.stdout.write(chunk)
    if (io.stdout.writableNeedDrain) await once(io.stdout, 'drain', { signal }).catch(() => signal.throwIfAborted())
  }
}

/** The file has its name only once it is whole and on disk. Resolves to its size, unless the name is taken. */
async function save(chunks: AsyncIterable<Uint8Array>, path: string, force: boolean): Promise<number | undefined> {
  const existing = await stat(path).catch(() => undefined)
  // A device or a pipe is written to, and never replaced.
  const direct = existing !== undefined && !existing.isFile()
  if (existing && !direct && !force) return undefined
  const written = direct ? path : `${path}.${randomUUID().slice(0, 8)}.partial`
  const file = await open(written, direct ? 'w' : 'wx', 0o600)
  try {
    let size = 0
    for await (const chunk of chunks) {
      await file.writeFile(chunk)
      size += chunk.length
    }
    if (direct) return size
    await file.sync()
    if (!force && existsSync(path)) return undefined
    await rename(written, path)
    return size
  } finally {
    await file.close()
    if (!direct) await rm(written, { force: true })
  }
}
