// The rows behind the audit logs' lines. A busy server reads each message here once, so these are plain SQL.
import { inBatches } from './batches.js'
import type { Database } from './database.js'

/** A time as either driver has it. */
export type Time = Date | number

interface Sized {
  id: string
  /** The bytes of its text. Null if its row is gone. */
  size: number | null
}

export interface MessageRow extends Sized {
  threadId: string
  run: string | null
  sequence: number | null
  type: string
  from: string | null
  to: string | null
  content: string | null
  metadata: string | null
  progress: number | null
  askId: string | null
  /** JSON: the names of its attachments. */
  attachments: string | null
  at: Time
}

export interface ConsultationRow extends Sized {
  threadId: string | null
  run: string | null
  type: string | null
  priority: string | null
  status: string | null
  from: string | null
  to: string | null
  answeredBy: string | null
  question: string | null
  context: string | null
  answer: string | null
  sources: string | null
  confidence: number | null
  decision: string | null
  at: Time
  resolvedAt: Time | null
}

export type Logged<T> = T & { position: number | bigint }

/** The events of a workspace's log after one position, and up to another. */
export interface Stretch {
  workspaceId: string
  after: number
  through: number
}

/** A row with more text than this comes without it at first, so that a page's count also bounds its bytes. */
const INLINE_BYTES = 2048
const BATCH_BYTES = 2 * 1024 * 1024

/** Where a kind of row keeps its text. */
interface Texts {
  from: string
  id: string
  columns: string[]
}

const MESSAGE_TEXTS: Texts = { from: '"Message" m', id: 'm."id"', columns: ['m."content"', 'm."metadata"'] }
const CONSULTATION_TEXTS: Texts = {
  from: '"Ask" a JOIN "Consultation" c ON c."id" = a."id"',
  id: 'a."id"',
  columns: ['a."question"', 'c."context"', 'a."answer"', 'a."sources"'],
}

function shortTexts({ columns }: Texts): string {
  const size = columns.map((one, i) => (i ? `coalesce(octet_length(${one}), 0)` : `octet_length(${one})`)).join(' + ')
  const texts = columns.map((one) => `CASE WHEN ${size} <= ${INLINE_BYTES} THEN ${one} END AS ${one.slice(2)}`)
  return `${size} AS "size", ${texts.join()}`
}

const nameOf = (actorId: string): string => `(SELECT "name" FROM "Actor" WHERE "id" = ${actorId})`
const keyOf = (runId: string): string => `(SELECT "key" FROM "Run" WHERE "id" = ${runId})`
const IN_STRETCH = 'e."workspaceId" = $1 AND e."position" > $2 AND e."position" <= $3'

/** A test against the JSON list in $1. */
function inList({ provider }: Database): string {
  return provider === 'sqlite'
    ? 'IN (SELECT value FROM json_each($1))'
    : '= ANY(ARRAY(SELECT json_array_elements_text($1::json)))'
}

function messageColumns({ provider }: Database): string {
  const attached = 'FROM "Attachment" WHERE "messageId" = m."id"'
  // SQLite would set up a sort for each message, and few have any attachment.
  const attachments =
    provider === 'sqlite'
      ? `CASE WHEN EXISTS (SELECT 1 ${attached}) THEN (SELECT json_group_array("name" ORDER BY "id") ${attached}) END`
      : `(SELECT json_agg("name" ORDER BY "id")::text ${attached})`
  return `m."sequence", ${nameOf('m."toId"')} AS "to", m."progress", m."askId", ${shortTexts(MESSAGE_TEXTS)},
    ${attachments} AS "attachments"`
}

const CONSULTATION_COLUMNS = `CAST(c."type" AS TEXT) AS "type", CAST(a."priority" AS TEXT) AS "priority",
  CAST(a."status" AS TEXT) AS "status", CAST(a."decision" AS TEXT) AS "decision", a."confidence", a."resolvedAt",
  ${nameOf('a."toId"')} AS "to", ${nameOf('a."answeredById"')} AS "answeredBy", ${shortTexts(CONSULTATION_TEXTS)}`

/** In log order. What the event itself knows is still there for a message that has been deleted. */
export async function* loggedMessages(
  database: Database,
  { workspaceId, after, through }: Stretch,
): AsyncGenerator<Logged<MessageRow>[]> {
  const rows = await database.select<Logged<MessageRow>>(
    `SELECT e."position", e."subjectId" AS "id", e."threadId", ${keyOf('e."runId"')} AS "run", e."detail" AS "type",
       ${nameOf('e."actorId"')} AS "from", e."at", ${messageColumns(database)}
     FROM "Event" e LEFT JOIN "Message" m ON m."id" = e."subjectId"
     WHERE ${IN_STRETCH} AND e."kind" = 'MESSAGE_SENT' ORDER BY e."position"`,
    [workspaceId, after, through],
  )
  yield* withTexts(database, MESSAGE_TEXTS, rows)
}

/** In log order: a row for each opening of a consultation, and another for its end. */
export async function* loggedConsultations(
  database: Database,
  { workspaceId, after, through }: Stretch,
): AsyncGenerator<Logged<ConsultationRow & { kind: string }>[]> {
  const rows = await database.select<Logged<ConsultationRow & { kind: string }>>(
    `SELECT e."position", CAST(e."kind" AS TEXT) AS "kind", e."subjectId" AS "id", e."threadId",
       ${keyOf('e."runId"')} AS "run", ${nameOf('coalesce(a."fromId", e."actorId")')} AS "from", e."at",
       ${CONSULTATION_COLUMNS}
     FROM "Event" e LEFT JOIN "Ask" a ON a."id" = e."subjectId" LEFT JOIN "Consultation" c ON c."id" = e."subjectId"
     WHERE ${IN_STRETCH} AND e."scope" = 'CONSULTATION' AND e."kind" IN ('CONSULTATION_OPENED', 'ASK_RESOLVED')
     ORDER BY e."position"`,
    [workspaceId, after, through],
  )
  yield* withTexts(database, CONSULTATION_TEXTS, rows)
}

/** Part of a thread: its messages after one sequence number, and up to another. */
export type Span = [threadId: string, after: number, through: number]

/** In the order of the spans. */
export async function* storedMessages(database: Database, spans: Span[]): AsyncGenerator<MessageRow[]> {
  const list =
    database.provider === 'sqlite'
      ? 'SELECT key AS n, value ->> 0 AS id, value ->> 1 AS a, value ->> 2 AS b FROM json_each($1)'
      : `SELECT n, v ->> 0 AS id, (v ->> 1)::int AS a, (v ->> 2)::int AS b
         FROM json_array_elements($1::json) WITH ORDINALITY AS j (v, n)`
  const rows = await database.select<MessageRow>(
    `SELECT m."id", m."threadId", ${keyOf('(SELECT "runId" FROM "Thread" WHERE "id" = s.id)')} AS "run",
       CAST(m."type" AS TEXT) AS "type", ${nameOf('m."fromId"')} AS "from", m."createdAt" AS "at",
       ${messageColumns(database)}
     FROM (${list}) s CROSS JOIN "Message" m
     WHERE m."threadId" = s.id AND m."sequence" > s.a AND m."sequence" <= s.b ORDER BY s.n, m."sequence"`,
    [JSON.stringify(spans)],
  )
  yield* withTexts(database, MESSAGE_TEXTS, rows)
}

/** In the order of their ids. */
export async function* storedConsultations(database: Database, ids: string[]): AsyncGenerator<ConsultationRow[]> {
  const rows = await database.select<ConsultationRow>(
    `SELECT a."id", a."threadId", ${keyOf('a."runId"')} AS "run", ${nameOf('a."fromId"')} AS "from",
       a."createdAt" AS "at", ${CONSULTATION_COLUMNS}
     FROM ${CONSULTATION_TEXTS.from} WHERE a."id" ${inList(database)} ORDER BY a."id"`,
    [JSON.stringify(ids)],
  )
  yield* withTexts(database, CONSULTATION_TEXTS, rows)
}

/** The rows in batches of bounded size, with the long texts that were left out. One deleted meanwhile has none. */
async function* withTexts<T extends Sized>(database: Database, texts: Texts, rows: T[]): AsyncGenerator<T[]> {
  const sql = `SELECT ${texts.id}, ${texts.columns.join()} FROM ${texts.from} WHERE ${texts.id} ${inList(database)}`
  for (const batch of inBatches(rows, BATCH_BYTES)) {
    const long = batch.filter(({ size }) => (size ?? 0) > INLINE_BYTES).map(({ id }) => id)
    const found = long.length > 0 ? await database.select<{ id: string }>(sql, [JSON.stringify(long)]) : []
    const byId = new Map(found.map((row) => [row.id, row]))
    yield long.length > 0 ? batch.map((row) => (byId.has(row.id) ? { ...row, ...byId.get(row.id) } : row)) : batch
  }
}
