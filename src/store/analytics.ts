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
  const columns = `"runId", "parentId", "childId", CAST("status" AS text) AS "status", "questionCount"`
  return read(database, 'Thread', columns, ['"deletedAt" IS NULL'], selection, span)
}

export function readAskRows(database: Database, selection: Selection, span: Span): Promise<AskRow[]> {
  const columns = `"runId", "fromId", "toId", CAST("status" AS text) AS "status", CAST("decision" AS text) AS "decision",
    CASE WHEN "messageId" IS NULL THEN (SELECT CAST("type" AS text) FROM "Consultation" WHERE "id" = t."id")
      ELSE ${MESSAGE_TYPE} END AS "type",
    "needsApproval", ${milliseconds(database, 'escalatedAt')}, ${milliseconds(database, 'resolvedAt')}`
  return read(database, 'Ask', columns, [], selection, span)
}

/** Every ask but those that an ERROR opened. */
export function readQuestionRows(database: Database, selection: Selection, span: Span): Promise<QuestionRow[]> {
  const columns = `CASE WHEN octet_length("question") <= ${INLINE_BYTES} THEN "question" END AS "text",
    octet_length("question") AS "bytes",
    CASE WHEN "messageId" IS NULL THEN (SELECT "broadcastId" FROM "Consultation" WHERE "id" = t."id") END AS "broadcastId"`
  return read(database, 'Ask', columns, [`("messageId" IS NULL OR ${MESSAGE_TYPE} <> 'ERROR')`], selection, span)
}

export async function readQuestionTexts(database: Database, ids: string[]): Promise<Map<string, string>> {
  const rows = await database.reader.ask.findMany({ where: { id: { in: ids } }, select: { id: true, question: true } })
  return new Map(rows.map(({ id, question }) => [id, question]))
}

function milliseconds({ provider }: Database, column: string): string {
  return provider === 'sqlite' ? `"${column}"` : `round(date_part('epoch', "${column}") * 1000) AS "${column}"`
}

function read<Row>(
  database: Database,
  table: Table,
  columns: string,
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
  return database.select(
    `SELECT "id", ${milliseconds(database, 'createdAt')}, ${columns} FROM "${table}" t
      WHERE ${where.filter(Boolean).join(' AND ')} ORDER BY "id"`,
    values,
  )
}
