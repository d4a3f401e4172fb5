import { Batches, type Destination } from './batches.js'
import { gunzip, isGzip, isSqlite, peek, piecesOf, type Bytes } from './bytes.js'
import { CardNames } from './capabilities.js'
import { ConsultationLogs } from './consultations.js'
import { BadFile, ForeignFile, note, UnknownFile, type Entry, type FileReport } from './entries.js'
import { JsonFile, type JsonContext } from './json-file.js'
import { Additions, emptyReport, tally, type ImportProblem, type ImportReport } from './report.js'

export type { ImportProblem, ImportReport }

const READS =
  'Parley imports its own exports in JSON Lines, consultation logs, registry.db, Personaut conversations, A2A agent cards and MCP tool lists. Unpack any archive but gzip first, and make an SQL dump into a database with "sqlite3 registry.db < FILE".'

/** A `File` is one. */
export interface ImportSource {
  /** For the report. Its format is told from its content. */
  name: string
  /** In bytes, for progress. */
  size?: number
  stream(): AsyncIterable<Uint8Array> | ReadableStream<Uint8Array>
}

export interface ImportOptions {
  signal?: AbortSignal
  /** Reports what would happen, and stores nothing. */
  dryRun?: boolean
  /** Who gets the capabilities of agent cards and tool lists. Unless given: the card's or the MCP server's name. */
  agent?: string
  /** Whose lines to take from a log of several workspaces. Unless given: the one that is imported into. */
  fromWorkspace?: string
  /** Hears of every skipped record, where the report lists only the first 1,000. The import waits for it. */
  onProblem?(problem: ImportProblem): unknown
  /** Hears the report so far, and how much has been read: from 0 to 1, or undefined if a size is not known. */
  onProgress?(report: ImportReport, share: number | undefined): void
}

/** What only a program with a file system can add to a source. */
export interface LocalSource extends ImportSource {
  /** It was found in a folder, where files of other kinds are no fault. */
  found?: boolean
  /** It has no name of its own that an agent could be given. */
  nameless?: boolean
  /** `unpacked` says that the bytes are not those of the file. */
  readDatabase?(database: {
    file: FileReport
    bytes: Bytes
    unpacked: boolean
    onProgress(share: number): void
  }): AsyncIterable<Iterable<Entry>>
}

/** Imports files of any format that Parley knows. It rejects only if the server refuses the import as a whole. */
export async function importInto(
  destination: Destination,
  sources: readonly ImportSource[],
  options: ImportOptions,
): Promise<ImportReport> {
  const { dryRun = false, signal, fromWorkspace } = options
  const logs = new ConsultationLogs({
    name: fromWorkspace ?? destination.workspace,
    chosen: fromWorkspace !== undefined,
  })
  const cards = new CardNames()
  const additions = new Additions()
  const report = emptyReport(dryRun)
  const total = sources.reduce((sum, { size }) => sum + (size ?? NaN), 0)
  let [before, current] = [0, 0]

  const batches = new Batches(destination, async (entries, outcomes) => {
    additions.note(entries, outcomes)
    for (const problem of tally(report, entries, outcomes)) await options.onProblem?.(problem)
    options.onProgress?.(report, total > 0 ? Math.min(1, (before + current) / total) : undefined)
  })
  for (const source of sources as readonly LocalSource[]) {
    const file: FileReport = {
      name: source.name,
      format: null,
      loaded: 0,
      present: 0,
      skipped: 0,
      error: null,
      notes: [],
    }
    report.files.push(file)
    const context = {
      logs,
      cards,
      agent: options.agent,
      defaultAgent: source.nameless ? undefined : stemOf(source.name),
    }
    try {
      for await (const entries of read(source, file, context, (bytes) => (current = bytes))) {
        signal?.throwIfAborted()
        await batches.add(entries)
      }
    } catch (error) {
      signal?.throwIfAborted()
      if (!(error instanceof BadFile)) throw error
      if (error instanceof ForeignFile && source.found) note(file, `Passed over. ${error.message}`)
      else file.error = error instanceof UnknownFile ? `${error.message} ${READS}` : error.message
    }
    before += source.size ?? 0
    current = 0
  }
  await batches.add(logs.end())
  await batches.end()
  return report
}

async function* read(
  source: LocalSource,
  file: FileReport,
  context: JsonContext,
  onRead: (bytes: number) => void,
): AsyncGenerator<Iterable<Entry>, void> {
  const raw = counted(source, onRead)
  try {
    const packed = await peek(raw)
    const unpacked = isGzip(packed.start)
    const { start, bytes } = unpacked ? await peek(gunzip(packed.bytes)) : packed
    if (isSqlite(start)) {
      if (!source.readDatabase) throw new BadFile('It is a SQLite database, which only "parley import" can read.')
      return yield* source.readDatabase({
        file,
        bytes,
        unpacked,
        onProgress: (share) => onRead(share * (source.size ?? 0)),
      })
    }
    yield* new JsonFile(file, context).read(start, bytes)
  } finally {
    await raw.return()
  }
}

async function* counted(source: ImportSource, onRead: (bytes: number) => void): AsyncGenerator<Uint8Array, void> {
  let size = 0
  try {
    for await (const piece of piecesOf(source.stream())) {
      onRead((size += piece.length))
      yield piece
    }
  } catch (error) {
    if (error instanceof BadFile) throw error
    throw new BadFile(`It cannot be read (${(error as Error).message}).`)
  }
}

function stemOf(path: string): string | undefined {
  return path.replace(/^.*[\\/]|(\.(jsonl?|txt|gz))+$/gi, '').trim() || undefined
}
