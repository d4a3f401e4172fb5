// A busy server reads every message through here. A page comes as one JSON text, and its few names are looked up
// once, which together cost half of what a driver's object for each row does.
import type { Database } from '../database.js'
import { ifShort, IN_STRETCH, inList, sizeOf, withTexts, type Sized, type LogRange, type Texts } from './texts.js'

export interface MessageRow extends Sized {
  /** Its event's position, or else its place in the page. */
  position: number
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
  at: number
}

/** Part of a thread: its messages after one sequence number, and up to another. */
export type Span = [threadId: string, after: number, through: number]

type Values = [
  position: number,
  id: string,
  threadId: string,
  runId: string,
  type: string,
  fromId: string,
  at: number,
  toId: string | null,
  sequence: number | null,
  progress: number | null,
  askId: string | null,
  size: number | null,
  content: string | null,
  metadata: string | null,
  attachments: string | null,
]

const TEXTS: Texts = { from: '"Message" m', id: 'm."id"', columns: ['m."content"', 'm."metadata"'] }
const ATTACHED = 'FROM "Attachment" WHERE "messageId" = m."id"'

/** A long thread's messages outlast its deletion by some moments. */
const NOT_BEING_ERASED = '(SELECT "deletedAt" FROM "Thread" WHERE "id" = e."threadId") IS NULL'

const IN_SPAN = 'm."threadId" = s.id AND m."sequence" > s.a AND m."sequence" <= s.b'

const DIALECTS = {
  sqlite: {
    page: (values: string) => `json_group_array(json_array(${values}))`,
    milliseconds: (time: string) => time,
    // The test spares each message without attachments the setting up of a sort.
    attachments: `CASE WHEN EXISTS (SELECT 1 ${ATTACHED})
      THEN (SELECT json_group_array("name" ORDER BY "id") || '' ${ATTACHED}) END`,
    spans: `(SELECT key AS n, value ->> 0 AS id, value ->> 1 AS a, value ->> 2 AS b FROM json_each($1)) s
      CROSS JOIN "Message" m WHERE ${IN_SPAN}`,
  },
  postgresql: {
    page: (values: string) => `json_agg(json_build_array(${values}))::text`,
    milliseconds: (time: string) => `(extract(epoch FROM ${time}) * 1000)::bigint`,
    attachments: `(SELECT json_agg("name" ORDER BY "id")::text ${ATTACHED})`,
    // OFFSET keeps the planner, which cannot see how short the spans are, from reading the whole table for each page.
    spans: `(SELECT n, v ->> 0 AS id, (v ->> 1)::int AS a, (v ->> 2)::int AS b
      FROM json_array_elements($1::json) WITH ORDINALITY AS j (v, n)) s,
      LATERAL (SELECT * FROM "Message" m WHERE ${IN_SPAN} OFFSET 0) m`,
  },
}

/** In log order. What the event itself knows is still there for a message that has been deleted. */
export function loggedMessages(
  database: Database,
  { workspaceId, after, through }: LogRange,
): AsyncGenerator<MessageRow[]> {
  const { milliseconds } = DIALECTS[database.provider]
  return readPage(
    database,
    `e."position", e."subjectId", e."threadId", e."runId", e."detail", e."actorId", ${milliseconds('e."at"')}`,
    `"Event" e LEFT JOIN "Message" m ON m."id" = e."subjectId" AND ${NOT_BEING_ERASED}
     WHERE ${IN_STRETCH} AND e."kind" = 'MESSAGE_SENT'`,
    [workspaceId, after, through],
  )
}

export async function deletedThreads(database: Database, { workspaceId, after, through }: LogRange): Promise<string[]> {
  const rows = await database.select<{ threadId: string }>(
    `SELECT e."threadId" FROM "Event" e WHERE ${IN_STRETCH} AND e."kind" = 'THREAD_DELETED'`,
    [workspaceId, after, through],
  )
  return rows.map(({ threadId }) => threadId)
}

/** In the order of the spans. */
export function storedMessages(database: Database, spans: Span[]): AsyncGenerator<MessageRow[]> {
  const dialect = DIALECTS[database.provider]
  return readPage(
    database,
    `s.n * ${2 ** 31} + m."sequence", m."id", m."threadId", (SELECT "runId" FROM "Thread" WHERE "id" = s.id), m."type",
     m."fromId", ${dialect.milliseconds('m."createdAt"')}`,
    dialect.spans,
    [JSON.stringify(spans)],
  )
}

/** `leading` gives the `Values` up to the time. */
async function* readPage(
  database: Database,
  leading: string,
  from: string,
  parameters: unknown[],
): AsyncGenerator<MessageRow[]> {
  const { page, attachments } = DIALECTS[database.provider]
  const values = `${leading}, m."toId", m."sequence", m."progress", m."askId", ${sizeOf(TEXTS)},
    ${TEXTS.columns.map((column) => ifShort(TEXTS, column)).join()}, ${attachments}`
  const [found] = await database.select<{ page: string | null }>(
    `SELECT ${page(values)} AS "page" FROM ${from}`,
    parameters,
  )
  const all = (JSON.parse(found?.page ?? '[]') as Values[]).sort((a, b) => a[0] - b[0])
  if (all.length === 0) return

  const ids = new Set<string | null>()
  for (const row of all) ids.add(row[3]).add(row[5]).add(row[7])
  const named = await database.select<{ id: string; name: string }>(
    `SELECT "id", "name" FROM "Actor" WHERE "id" ${inList(database)}
     UNION ALL SELECT "id", "key" FROM "Run" WHERE "id" ${inList(database)}`,
    [JSON.stringify([...ids])],
  )
  const names = new Map<string | null, string>(named.map(({ id, name }) => [id, name]))
  const rows = all.map((row): MessageRow => ({
    position: row[0],
    id: row[1],
    threadId: row[2],
    run: names.get(row[3]) ?? null,
    type: row[4],
    from: names.get(row[5]) ?? null,
    at: row[6],
    to: names.get(row[7]) ?? null,
    sequence: row[8],
    progress: row[9],
    askId: row[10],
    size: row[11],
    content: row[12],
    metadata: row[13],
    attachments: row[14],
  }))
  yield* withTexts(database, TEXTS, rows)
}
