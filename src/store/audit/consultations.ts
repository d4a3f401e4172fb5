import type { Database } from '../database.js'
import {
  ifShort,
  IN_STRETCH,
  inList,
  sizeOf,
  withTexts,
  type Sized,
  type LogRange,
  type Texts,
  type Time,
} from './texts.js'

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
  purpose: string | null
  at: Time
  resolvedAt: Time | null
}

type LoggedRow = ConsultationRow & { position: number | bigint; kind: string }

const TEXTS: Texts = {
  from: '"Ask" a JOIN "Consultation" c ON c."id" = a."id"',
  id: 'a."id"',
  columns: ['a."question"', 'c."context"', 'a."answer"', 'a."sources"'],
}

const nameOf = (actorId: string): string => `(SELECT "name" FROM "Actor" WHERE "id" = ${actorId})`
const keyOf = (runId: string): string => `(SELECT "key" FROM "Run" WHERE "id" = ${runId})`

const COLUMNS = `CAST(c."type" AS TEXT) AS "type", CAST(a."priority" AS TEXT) AS "priority",
  CAST(a."status" AS TEXT) AS "status", CAST(a."decision" AS TEXT) AS "decision", a."confidence", a."resolvedAt",
  CAST(a."purpose" AS TEXT) AS "purpose", ${nameOf('a."toId"')} AS "to",
  ${nameOf('a."answeredById"')} AS "answeredBy", ${sizeOf(TEXTS)} AS "size",
  ${TEXTS.columns.map((column) => `${ifShort(TEXTS, column)} AS ${column.slice('a.'.length)}`).join()}`

/** In log order: a row for each opening of a consultation, and another for its end. */
export async function* loggedConsultations(
  database: Database,
  { workspaceId, after, through }: LogRange,
): AsyncGenerator<LoggedRow[]> {
  const rows = await database.select<LoggedRow>(
    `SELECT e."position", CAST(e."kind" AS TEXT) AS "kind", e."subjectId" AS "id", e."threadId",
       ${keyOf('e."runId"')} AS "run", ${nameOf('coalesce(a."fromId", e."actorId")')} AS "from", e."at",
       ${COLUMNS}
     FROM "Event" e LEFT JOIN "Ask" a ON a."id" = e."subjectId" LEFT JOIN "Consultation" c ON c."id" = e."subjectId"
     WHERE ${IN_STRETCH} AND e."scope" = 'CONSULTATION' AND e."kind" IN ('CONSULTATION_OPENED', 'ASK_RESOLVED')
     ORDER BY e."position"`,
    [workspaceId, after, through],
  )
  yield* withTexts(database, TEXTS, rows)
}

/** In the order of their ids. */
export async function* storedConsultations(database: Database, ids: string[]): AsyncGenerator<ConsultationRow[]> {
  const rows = await database.select<ConsultationRow>(
    `SELECT a."id", a."threadId", ${keyOf('a."runId"')} AS "run", ${nameOf('a."fromId"')} AS "from",
       a."createdAt" AS "at", ${COLUMNS}
     FROM ${TEXTS.from} WHERE a."id" ${inList(database)} ORDER BY a."id"`,
    [JSON.stringify(ids)],
  )
  yield* withTexts(database, TEXTS, rows)
}
