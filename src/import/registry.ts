// The rows of a registry.db. Its writer enforces nothing, so what has no word in Parley keeps its own in metadata.
import type { Identity, MessageRecord, QuestionRecord, ThreadRecord } from '../protocol/records.js'
import { attempt, BadRecord, type Entry, type Place } from './entries.js'
import { Fields, fold, isObject, metadataOf, missing } from './fields.js'
import { noteQuoted, parseStrictly } from './json.js'
import { isoOf } from './times.js'

type Status = NonNullable<ThreadRecord['status']>

const STATUSES = ['ACTIVE', 'COMPLETED', 'FAILED', 'ABANDONED', 'TIMEOUT'] as const
const NEAR_STATUSES: [RegExp, Status][] = [
  [/^(complete|done|finished|success|succeeded|resolved|closed)$/, 'COMPLETED'],
  [/^(fail|failure|error|errored|crashed)$/, 'FAILED'],
  [/^(cancell?ed|aborted|stopped|killed|terminated)$/, 'ABANDONED'],
  [/^(timedout|expired)$/, 'TIMEOUT'],
]
const TYPES = [
  'DELEGATION',
  'QUESTION',
  'ANSWER',
  'STATUS',
  'COMPLETION',
  'ERROR',
  'ESCALATION',
  'ABORT',
  'CHAT',
] as const
/** Past this many unanswered questions in a thread, the oldest is taken as never answered. */
const MAX_OPEN = 100

interface OpenAsk {
  place: Place
  type: MessageRecord['type']
  record: QuestionRecord
}

/** One row of the threads table. Give it its messages in order, and then end it. */
export class RegistryThread {
  private record: ThreadRecord | undefined
  private begun = false
  private readonly open: OpenAsk[] = []

  constructor(
    private readonly row: Fields,
    private readonly place: Place,
  ) {}

  *message(row: Fields, place: Place): Generator<Entry, void> {
    const record = messageOf(row, place)
    yield* this.begin(record.content)
    if (!this.record) throw new BadRecord('Its thread was skipped.')
    const thread = identityOf(this.record)
    const message: MessageRecord = { ...record, thread }
    const { type, from, to, content, createdAt } = message
    if (type === 'QUESTION' || type === 'ERROR' || type === 'ESCALATION') {
      const identity = (message.ask = identityOf(message))
      const priority = type === 'ESCALATION' ? 'URGENT' : undefined
      const ask = { ...identity, thread, message: identity, from, to, question: content }
      this.open.push({ place, type, record: { record: 'question', ...ask, priority } })
    }
    const answered = type === 'ANSWER' ? this.takeAnswered(from) : undefined
    if (answered) message.ask = identityOf(answered.record)
    yield { ...place, record: message }
    if (answered) yield asked(answered, { answer: content, answeredBy: from, resolvedAt: createdAt })
    if (this.open.length > MAX_OPEN) yield this.unanswered(this.open.shift()!)
  }

  *end(): Generator<Entry, void> {
    yield* this.begin('')
    for (const ask of this.open) yield this.unanswered(ask)
  }

  /** The table has no titles, so a thread waits for its first message. */
  private *begin(title: string): Generator<Entry, void> {
    if (this.begun) return
    this.begun = true
    yield* attempt(this.place, () => [{ ...this.place, record: (this.record = threadOf(this.row, this.place, title)) }])
  }

  /** As for a live answer that names no question: the oldest, but a QUESTION before an ERROR or ESCALATION. */
  private takeAnswered(by: MessageRecord['from']): OpenAsk | undefined {
    const others = this.open.filter(({ record }) => record.from !== by)
    const ask = others.find(({ type }) => type === 'QUESTION') ?? others[0]
    if (ask) this.open.splice(this.open.indexOf(ask), 1)
    return ask
  }

  private unanswered(ask: OpenAsk): Entry {
    const { status, completedAt, updatedAt } = this.record!
    if (status === 'ACTIVE') return asked(ask, {})
    const closedAt = completedAt ?? updatedAt ?? ''
    return asked(ask, { status: 'CANCELLED', resolvedAt: closedAt > ask.record.createdAt ? closedAt : undefined })
  }
}

function asked({ place, record }: OpenAsk, outcome: Partial<QuestionRecord>): Entry {
  return { ...place, record: { ...record, ...outcome }, implied: true }
}

function identityOf({ sourceId, createdAt }: Identity): Identity {
  return { sourceId, createdAt }
}

function timeOf(row: Fields, key: string): string | undefined {
  const time = row.time(key)
  return time === undefined ? undefined : isoOf(time)
}

/** The column should hold a JSON object. Anything else in it is kept under a key. */
function metadataIn(row: Fields, place: Place): Record<string, unknown> {
  const text = row.text('metadata')?.trim() || 'null'
  let value: unknown = text
  try {
    const read = parseStrictly(text)
    noteQuoted(place, read)
    value = read.value
  } catch {
    // It stays text.
  }
  return isObject(value) ? value : { sourceMetadata: value ?? undefined }
}

function threadOf(row: Fields, place: Place, title: string): ThreadRecord {
  const sourceId = row.label('thread_id') ?? missing('thread_id')
  const word = row.label('status')
  const known = row.word('status', STATUSES)
  const completedAt = timeOf(row, 'completed_at')
  const near = NEAR_STATUSES.find(([words]) => words.test(fold(word ?? '')))?.[1]
  const status = known ?? near ?? (completedAt ? 'ABANDONED' : 'ACTIVE')
  return {
    record: 'thread',
    sourceId,
    createdAt: timeOf(row, 'created_at') ?? missing('created_at'),
    run: row.label('run_id'),
    title: title.trim().slice(0, 1000) || sourceId,
    parent: row.label('parent_agent_id') ?? missing('parent_agent_id'),
    child: row.label('child_agent_id'),
    status,
    result: row.text('result'),
    error: row.text('error'),
    updatedAt: timeOf(row, 'updated_at'),
    completedAt: status === 'ACTIVE' ? undefined : completedAt,
    metadata: metadataOf({ ...metadataIn(row, place), ...(!known && { sourceStatus: word }) }),
  }
}

function messageOf(row: Fields, place: Place): Omit<MessageRecord, 'thread'> {
  const type = row.word('message_type', TYPES)
  const metadata = metadataIn(row, place)
  const progress = type === 'STATUS' ? new Fields(metadata).number('progress') : undefined
  return {
    record: 'message',
    sourceId: row.label('message_id') ?? missing('message_id'),
    createdAt: timeOf(row, 'created_at') ?? missing('created_at'),
    from: row.label('from_agent') ?? missing('from_agent'),
    to: row.label('to_agent'),
    type: type ?? 'CHAT',
    content: row.text('content') ?? '',
    progress: progress !== undefined && progress >= 0 && progress <= 100 ? Math.round(progress) : undefined,
    metadata: metadataOf({ ...metadata, ...(!type && { sourceType: row.label('message_type') }) }),
  }
}
