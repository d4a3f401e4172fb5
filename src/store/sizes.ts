// How much text rows hold, found without reading it, so that an export can bound a page by its bytes.
import type { Database } from './database.js'
import { TEXT_COLUMNS } from './meter.js'

export interface Sized {
  id: string
  size: number
}

const COLUMNS = { ...TEXT_COLUMNS, Actor: ['description', 'grants'], Capability: ['searchText', 'inputSchema'] }

export type SizedTable = 'Actor' | 'Capability' | 'Stage' | 'Thread' | 'Ask'

function bytes(alias: string, table: keyof typeof COLUMNS): string {
  return COLUMNS[table].map((column) => `coalesce(octet_length(${alias}."${column}"), 0)`).join(' + ')
}

/** A test against the JSON list in $1. */
function inList({ provider }: Database): string {
  return provider === 'sqlite'
    ? 'IN (SELECT value FROM json_each($1))'
    : '= ANY(ARRAY(SELECT json_array_elements_text($1::json)))'
}

/** In the order of their ids. A consultation's context counts with its ask. */
export function sizesOf(database: Database, table: SizedTable, ids: string[]): Promise<Sized[]> {
  const [more, join] =
    table === 'Ask' ? [`+ ${bytes('c', 'Consultation')}`, 'LEFT JOIN "Consultation" c ON c."id" = t."id"'] : ['', '']
  return database.select(
    `SELECT t."id", ${bytes('t', table)} ${more} AS "size" FROM "${table}" t ${join}
     WHERE t."id" ${inList(database)} ORDER BY t."id"`,
    [JSON.stringify(ids)],
  )
}

/** The threads' messages with sequences in a range, thread by thread. Each counts with the ask that it leads to. */
export function sizesOfMessages(database: Database, threadIds: string[], from: number, to: number): Promise<Sized[]> {
  return database.select(
    `SELECT m."id", ${bytes('m', 'Message')} + ${bytes('a', 'Ask')} AS "size"
     FROM "Message" m LEFT JOIN "Ask" a ON a."id" = m."askId"
     WHERE m."threadId" ${inList(database)} AND m."sequence" BETWEEN $2 AND $3 ORDER BY m."threadId", m."sequence"`,
    [JSON.stringify(threadIds), from, to],
  )
}

/** The next steps of a thread after one sequence, up to another. */
export function sizesOfSteps(
  database: Database,
  threadId: string,
  after: number,
  last: number,
  count: number,
): Promise<(Sized & { sequence: number })[]> {
  return database.select(
    `SELECT s."id", s."sequence", ${bytes('s', 'Step')} AS "size" FROM "Step" s
     WHERE s."threadId" = $1 AND s."sequence" > $2 AND s."sequence" <= $3 ORDER BY s."sequence" LIMIT ${count}`,
    [threadId, after, last],
  )
}
