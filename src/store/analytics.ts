// The few columns that analytics needs, a span of ids at a time. A span is cut from the index before any filter
// applies, so one statement looks at a bounded number of rows however few of them match.
import type { Database } from './database.js'
import type { AskStatus, ConsultationType, Decision, MessageType, ThreadStatus } from './models.js'

const SPAN_ROWS = 1000
/** A longer question is left out of its span, to be read by `readQuestionTexts`. */
const INLINE_BYTES = 1024

export interface Selection {
  workspaceId: string
  since: Date | undefined
  until: Date | undefined
  runId: string | undefined
  /** At either end of the thread or ask. */
  actorId: string | undefined
}

/** Ids after `gt`, up to `lte` or else to the end. */
export interface Span {
  gt: string
  lte?: string
}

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
  status: AskStatus
  decision: Decision | null
  /** Its message's type, or else its consultation's. */
  type: MessageType | ConsultationType | null
  needsApproval: boolean | number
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

type Table = 'Thread' | 'Ask'
/** Each property of a row, and the SQL for it. */
type Columns = Record<string, string>

const ENDS = { Thread: ['parentId', 'childId'], Ask: ['fromId', 'toId'] }
const MESSAGE_TYPE = `(SELECT CAST("type" AS text) FROM "Message" WHERE "id" = t."messageId")`

export async function* spansOf(database: Database, table: Table, selection: Selection): AsyncGenerator<Span> {
  const [column, value] = indexFor(table, selection)
  const sql = `SELECT "id" FROM "${table}" WHERE "${column}" = $1 AND "id" > $2 ORDER BY "id" LIMIT 1 OFFSET ${SPAN_ROWS - 1}`
  for (let gt: string | undefined = ''; gt !== undefined;) {
    const [last]: { id: string }[] = await database.select<{ id: string }>(sql, [value, gt])
    yield { gt, lte: last?.id }
    gt = last?.id
  }
}

/** A run's id is derived from its workspace's, so it names no other workspace's rows. */
function indexFor(table: Table, { workspaceId, runId }: Selection): [column: string, value: string] {
  return table === 'Thread' && runId ? ['runId', runId] : ['workspaceId', workspaceId]
}

export function readThreadRows(database: Database, selection: Selection, span: Span): Promise<ThreadRow[]> {
  const columns = plain('runId', 'parentId', 'childId', 'status', 'questionCount')
  return read(database, 'Thread', columns, ['"deletedAt" IS NULL'], selection, span)
}

export function readAskRows(database: Database, selection: Selection, span: Span): Promise<AskRow[]> {
  const columns = {
    ...plain('runId', 'fromId', 'toId', 'status', 'decision', 'needsApproval'),
    type: `CASE WHEN "messageId" IS NULL THEN ${ofConsultation('type')} ELSE ${MESSAGE_TYPE} END`,
    escalatedAt: milliseconds(database, 'escalatedAt'),
    resolvedAt: milliseconds(database, 'resolvedAt'),
  }
  return read(database, 'Ask', columns, [], selection, span)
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

function milliseconds({ provider }: Database, column: string): string {
  return provider === 'sqlite' ? `"${column}"` : `round(date_part('epoch', "${column}") * 1000)::bigint`
}

async function read<Row>(
  database: Database,
  table: Table,
  columns: Columns,
  conditions: string[],
  selection: Selection,
  { gt, lte }: Span,
): Promise<Row[]> {
  const { since, until, runId, actorId } = selection
  const values: unknown[] = []
  const given = (value: unknown): string => `$${values.push(value)}`
  const [column, value] = indexFor(table, selection)
  const where = [
    `"${column}" = ${given(value)} AND "id" > ${given(gt)}`,
    lte && `"id" <= ${given(lte)}`,
    since && `"createdAt" >= ${given(since)}`,
    until && `"createdAt" < ${given(until)}`,
    runId && column !== 'runId' && `"runId" = ${given(runId)}`,
    actorId && `${given(actorId)} IN (${ENDS[table].map((end) => `"${end}"`).join()})`,
    ...conditions,
  ]
  // Either driver takes longer to hand over a cell than JSON.parse does, so a span comes as one text.
  const all = { id: '"id"', createdAt: milliseconds(database, 'createdAt'), ...columns }
  const names = Object.keys(all)
  const cells = Object.values(all).map((sql, i) => `${sql} AS c${i}`)
  const row = names.map((_, i) => `c${i}`).join()
  const packed =
    database.provider === 'sqlite' ? `json_group_array(json_array(${row}))` : `json_agg(json_build_array(${row}))::text`
  const [result] = await database.select<{ rows: string | null }>(
    `SELECT ${packed} AS "rows" FROM (
      SELECT ${cells.join()} FROM "${table}" t WHERE ${where.filter(Boolean).join(' AND ')} ORDER BY "id") AS span`,
    values,
  )
  return (JSON.parse(result?.rows ?? '[]') as unknown[][]).map((list) => {
    const record: Record<string, unknown> = {}
    names.forEach((name, i) => (record[name] = list[i]))
    return record as Row
  })
}
