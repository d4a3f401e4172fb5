// The few columns that analytics needs, a span at a time.
import { NO_USAGE, type Usage } from '../protocol/usage.js'
import type { Database } from './database.js'
import { LIVE_SQL } from './imported.js'
import type { ActorKind, AskStatus, ConsultationType, Decision, MessageType, ThreadStatus } from './models.js'
import { ENDS, milliseconds, TIME, whereOf, type Selection, type Span, type Table } from './spans.js'

/** A longer question is left out of its span, to be read by `readQuestionTexts`. */
const INLINE_BYTES = 1024

/** Times are in milliseconds, in these rows and the next. */
export interface ThreadRow {
  id: string
  runId: string
  parentId: string
  childId: string | null
  status: ThreadStatus
  questionCount: number
  createdAt: number
}

export interface AskRow {
  id: string
  runId: string | null
  fromId: string
  toId: string | null
  /** Only if it was escalated. */
  toKind: ActorKind | null
  status: AskStatus
  decision: Decision | null
  /** Its message's type, or else its consultation's. */
  type: MessageType | ConsultationType | null
  needsApproval: boolean | number
  imported: boolean | number
  createdAt: number
  escalatedAt: number | null
  resolvedAt: number | null
}

export interface QuestionRow {
  id: string
  /** Null if it is long. */
  text: string | null
  bytes: number
  broadcastId: string | null
  createdAt: number
}

export interface UsageRow extends Usage {
  id: string
  runId: string | null
  threadId: string | null
  agentId: string
  model: string | null
  createdAt: number
}

/** Each property of a row, and the SQL for it. */
type Columns = Record<string, string>

const MESSAGE_TYPE = `(SELECT CAST("type" AS text) FROM "Message" WHERE "id" = t."messageId")`

export function readThreadRows(database: Database, selection: Selection, span: Span): Promise<ThreadRow[]> {
  const columns = plain('runId', 'parentId', 'childId', 'status', 'questionCount')
  return read(database, 'Thread', columns, ['"deletedAt" IS NULL'], selection, span)
}

export function readAskRows(database: Database, selection: Selection, span: Span): Promise<AskRow[]> {
  const columns = {
    ...plain('runId', 'fromId', 'toId', 'status', 'decision', 'needsApproval'),
    type: `CASE WHEN "messageId" IS NULL THEN ${ofConsultation('type')} ELSE ${MESSAGE_TYPE} END`,
    toKind: `CASE WHEN "escalatedAt" IS NOT NULL OR "status" = 'ESCALATED'
      THEN (SELECT CAST("kind" AS text) FROM "Actor" WHERE "id" = t."toId") END`,
    imported: `NOT (${LIVE_SQL})`,
    escalatedAt: milliseconds(database, 'escalatedAt'),
    resolvedAt: milliseconds(database, 'resolvedAt'),
  }
  return read(database, 'Ask', columns, [], selection, span)
}

export function readUsageRows(database: Database, selection: Selection, span: Span): Promise<UsageRow[]> {
  const columns = plain('runId', 'threadId', 'agentId', 'model', ...Object.keys(NO_USAGE))
  return read(database, 'UsageEntry', columns, [], selection, span)
}

/** Every ask but those that an ERROR opened. */
export function readQuestionRows(database: Database, selection: Selection, span: Span): Promise<QuestionRow[]> {
  const columns = {
    text: `CASE WHEN octet_length("question") <= ${INLINE_BYTES} THEN "question" END`,
    bytes: 'octet_length("question")',
    broadcastId: `CASE WHEN "messageId" IS NULL THEN ${ofConsultation('broadcastId')} END`,
  }
  return read(database, 'Ask', columns, [`("messageId" IS NULL OR ${MESSAGE_TYPE} <> 'ERROR')`], selection, span)
}

export async function readQuestionTexts(database: Database, ids: string[]): Promise<Map<string, string>> {
  const rows = await database.reader.ask.findMany({ where: { id: { in: ids } }, select: { id: true, question: true } })
  return new Map(rows.map(({ id, question }) => [id, question]))
}

function plain(...names: string[]): Columns {
  return Object.fromEntries(names.map((name) => [name, `"${name}"`]))
}

function ofConsultation(column: string): string {
  return `(SELECT CAST("${column}" AS text) FROM "Consultation" WHERE "id" = t."id")`
}

async function read<Row>(
  database: Database,
  table: Table,
  columns: Columns,
  conditions: string[],
  { actorId }: Selection,
  span: Span,
): Promise<Row[]> {
  const { where, values } = whereOf((given) => [
    ...span(given),
    actorId && `${given(actorId)} IN (${ENDS[table].map((end) => `"${end}"`).join()})`,
    ...conditions,
  ])
  // Either driver takes longer to hand over a cell than JSON.parse does, so a span comes as one text.
  const all = { id: '"id"', createdAt: milliseconds(database, TIME[table]), ...columns }
  const names = Object.keys(all)
  const cells = Object.values(all).map((sql, i) => `${sql} AS c${i}`)
  const row = names.map((_, i) => `c${i}`).join()
  const packed =
    database.provider === 'sqlite' ? `json_group_array(json_array(${row}))` : `json_agg(json_build_array(${row}))::text`
  const [result] = await database.select<{ rows: string | null }>(
    `SELECT ${packed} AS "rows" FROM (
      SELECT ${cells.join()} FROM "${table}" t WHERE ${where}) AS span`,
    values,
  )
  return (JSON.parse(result?.rows ?? '[]') as unknown[][]).map((list) => {
    const record: Record<string, unknown> = {}
    names.forEach((name, i) => (record[name] = list[i]))
    return record as Row
  })
}
