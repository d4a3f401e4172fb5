// Exports only read, so they work when the disk is full.
import { gzipSync } from 'node:zlib'
import { invalid, notFound } from '../../base/errors.js'
import { openStream, type Source } from '../../core/events/feed.js'
import type { LiveCall, Subscriber } from '../../core/events/subscriber.js'
import { View } from '../../core/identity/view.js'
import type { Maybe } from '../../core/input/checks.js'
import { runIdOf } from '../../core/input/run-id.js'
import type { Call, Reads } from '../../core/operations/call.js'
import type { Caller } from '../../core/operations/caller.js'
import { FORMAT_VERSION, type HeaderRecord, type ParleyRecord } from '../../protocol/records.js'
import { MAX_KEYS } from '../../store/rows.js'
import { AUDIT_LOGS, exportAuditLog } from '../audit/export.js'
import { PAGE_BYTES, type Store } from './pages.js'
import { ExportReader, type Selection } from './export-reader.js'
import { transcriptOf } from './transcript.js'

export const EXPORT_FORMATS = ['jsonl', 'markdown', ...AUDIT_LOGS] as const

export interface ExportInput {
  format: (typeof EXPORT_FORMATS)[number]
  /** A thread's id, or a run's key. With neither, all that the caller sees of the workspace. */
  thread?: Maybe<string>
  run?: Maybe<string>
  /** For an audit log. */
  since?: Maybe<Date>
}

/** About the most that an export has in hand: a page of threads, and one of their messages. */
export const EXPORT_BYTES = 2 * PAGE_BYTES

const PIECE_LENGTH = 64 * 1024
/** What a request needs besides the record that it carries. */
const ENVELOPE_BYTES = 64 * 1024

/** JSON leaves these bare, but some readers end a line at them, and terminals obey them. */
const UNSAFE = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g

/**
 * The export as pieces of text, each read when it is asked for. What can be refused is refused before the first.
 * It breaks off with an error if the caller's token is revoked, or the node stops.
 */
export function openExport(call: LiveCall & Store, input: ExportInput): Promise<AsyncIterableIterator<string>> {
  return openStream(call, async (subscriber) => {
    const { caller } = call
    const { format, run, since } = input
    const { scope, selection } = await select(call, input)
    if (format !== 'jsonl' && format !== 'markdown')
      return asSource(subscriber, await exportAuditLog(call, format, { threadId: input.thread, run, since }))
    if (since) throw invalid(`since is for ${AUDIT_LOGS.join(' and ')}. Other exports are whole, so leave it out.`)

    async function* records(): AsyncGenerator<ParleyRecord> {
      const exporter = new ExportReader(call, caller, format === 'jsonl')
      yield headerOf(call, caller, scope)
      if (scope === 'workspace' && format === 'jsonl') yield* exporter.registry()
      yield* exporter.work(selection)
    }
    return asSource(subscriber, inPieces(format === 'jsonl' ? linesOf(call, records()) : transcriptOf(records())))
  })
}

function asSource(subscriber: Subscriber, pieces: AsyncIterable<string>): Source<string> {
  const iterator = pieces[Symbol.asyncIterator]()
  return async () => {
    const step = await iterator.next()
    subscriber.alarm.ring()
    return step.done ? undefined : [step.value]
  }
}

async function select(
  call: Call,
  { thread, run }: ExportInput,
): Promise<{ scope: HeaderRecord['scope']; selection: Selection }> {
  const view = new View(call)
  if (thread != null && run != null) throw invalid('Give a thread or a run, not both.')
  if (thread != null) {
    const { id, stageId } = await view.require('thread', thread)
    const selection = { stages: { id: stageId ?? '' }, threads: { id }, consultations: { threadId: id } }
    return { scope: 'thread', selection }
  }
  if (run == null) return { scope: 'workspace', selection: { stages: {}, threads: {}, consultations: {} } }
  const runId = runIdOf(call.caller.workspaceId, run)
  if (!(await view.find('run', runId))) throw notFound('run', run)
  return { scope: 'run', selection: { stages: { runId }, threads: { runId }, consultations: { runId } } }
}

export interface Archived {
  /** Each comes with its stage, and the consultations about it. */
  threadIds?: readonly string[]
  /** Further ones, which need be about none of those threads. */
  consultationIds?: readonly string[]
  stageIds?: readonly string[]
}

/** An export of just these, for no caller. Each line ends with a line feed, and they need nothing else to import. */
export async function* archiveLines(
  store: Store & Reads,
  workspaceId: string,
  archived: Archived,
): AsyncGenerator<string> {
  const { name } = await store.reader.workspace.findUniqueOrThrow({
    where: { id: workspaceId },
    select: { name: true },
  })
  // Any person sees the whole workspace.
  const anybody = { kind: 'PERSON', workspaceId, workspaceName: name } as Caller
  const none = { id: '' }
  const nothing: Selection = { stages: none, threads: none, consultations: none }

  async function* records(): AsyncGenerator<ParleyRecord> {
    const exporter = new ExportReader(store, anybody)
    const stageIds = [...(archived.stageIds ?? [])]
    const consultationIds = [...(archived.consultationIds ?? [])]
    for (const id of inQueries(archived.threadIds)) {
      // By their ids, since SQLite would page through all of the workspace's asks to find them in order.
      const about = await store.reader.ask.findMany({ where: { threadId: id, messageId: null }, select: { id: true } })
      for (const ask of about) consultationIds.push(ask.id)
      const threads = await store.reader.thread.findMany({ where: { id }, select: { stageId: true } })
      stageIds.push(...threads.flatMap(({ stageId }) => stageId ?? []))
    }
    yield headerOf(store, anybody, 'archive')
    for (const id of inQueries(stageIds)) yield* exporter.work({ ...nothing, stages: { id } })
    for (const id of inQueries(archived.threadIds)) yield* exporter.work({ ...nothing, threads: { id } })
    for (const id of inQueries(consultationIds)) yield* exporter.work({ ...nothing, consultations: { id } })
  }
  yield* linesOf(store, records())
}

/** Oldest first, in lists that each fit a statement. */
function* inQueries(ids: readonly string[] = []): Generator<{ in: string[] }> {
  const sorted = [...new Set(ids)].sort()
  for (let i = 0; i < sorted.length; i += MAX_KEYS) yield { in: sorted.slice(i, i + MAX_KEYS) }
}

function headerOf({ clock }: Reads, { workspaceName }: Caller, scope: HeaderRecord['scope']): HeaderRecord {
  const exportedAt = new Date(clock.now()).toISOString()
  return { record: 'header', format: 'parley', version: FORMAT_VERSION, scope, workspace: workspaceName, exportedAt }
}

/** The records, of which the first is the header, and then the line that shows that none is missing. */
async function* linesOf({ limits }: Reads, records: AsyncIterable<ParleyRecord>): AsyncGenerator<string> {
  const maxBytes = limits.maxRequestBytes - Math.min(ENVELOPE_BYTES, limits.maxRequestBytes / 8)
  let count = -1
  for await (const record of records) {
    count++
    const json = JSON.stringify(record).replace(
      UNSAFE,
      (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    // A row's texts came in separate requests, and escaping can make each six times as long.
    if (json.length * 3 <= maxBytes || Buffer.byteLength(json) <= maxBytes) yield `${json}\n`
    else yield `${JSON.stringify({ record: 'packed', gzip: gzipSync(json, { level: 1 }).toString('base64') })}\n`
  }
  yield `${JSON.stringify({ record: 'end', count })}\n`
}

async function* inPieces(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let piece = ''
  for await (const text of texts) {
    piece += text
    if (piece.length < PIECE_LENGTH) continue
    yield piece
    piece = ''
  }
  if (piece) yield piece
}
