import type Sqlite from 'better-sqlite3'
import type { Change } from '../database.js'
import {
  changedConsultations,
  entriesOfNewMessages,
  entryOfConsultation,
  queryOf,
  READ_CONSULTATIONS,
  removals,
  type Candidate,
  type ConsultationText,
  type Entry,
  type Lookup,
} from './entries.js'

const KEYS_A_MILLISECOND = 256
/** In the year 2527. Keys stay exact as JavaScript numbers. */
const LATEST = 2 ** 44

/** FTS5 reads in the order of its keys, so keys that follow time let a search stop at the newest matches. */
function keyAt(time: number): number {
  return Math.max(-LATEST, Math.min(LATEST, time)) * KEYS_A_MILLISECOND
}

/** The search index on FTS5. */
export class SqliteIndex {
  private readonly statements

  constructor(private readonly db: Sqlite.Database) {
    this.statements = {
      addEntry: db.prepare<[number, string, string | null]>('INSERT OR IGNORE INTO "SearchEntry" VALUES (?, ?, ?)'),
      addTerms: db.prepare<[bigint, string]>('INSERT INTO "SearchTerms" (rowid, "terms") VALUES (?, ?)'),
      dropEntry: db.prepare<[number]>('DELETE FROM "SearchEntry" WHERE "key" = ?'),
      dropTerms: db.prepare<[bigint]>('DELETE FROM "SearchTerms" WHERE rowid = ?'),
      keyOf: db
        .prepare<[number, string], number>(
          'SELECT "key" FROM "SearchEntry" WHERE "key" >= ? AND "id" = ? ORDER BY "key" LIMIT 1',
        )
        .pluck(),
      freeKey: db
        .prepare<[number], number>(
          `SELECT "key" + 1 FROM "SearchEntry" e WHERE "key" >= ?
           AND NOT EXISTS (SELECT 1 FROM "SearchEntry" WHERE "key" = e."key" + 1) ORDER BY "key" LIMIT 1`,
        )
        .pluck(),
      find: db.prepare<[string, bigint, bigint, number], Candidate>(
        `SELECT e."key", e."id", e."threadId" FROM "SearchTerms" t CROSS JOIN "SearchEntry" e ON e."key" = t.rowid
         WHERE t."SearchTerms" MATCH ? AND t.rowid >= ? AND t.rowid < ? ORDER BY t.rowid DESC LIMIT ?`,
      ),
      consultations: db.prepare<[string], ConsultationText>(
        `${READ_CONSULTATIONS} WHERE a."id" IN (SELECT value FROM json_each(?))`,
      ),
    }
  }

  /** Runs `write`, which applies the changes, and brings the index in step. */
  follow(changes: Change[], write: () => void): void {
    for (const { table, column, values } of removals(changes)) {
      const indexed = table === 'Ask' ? 'AND "id" IN (SELECT "id" FROM "Consultation")' : ''
      const sql = `SELECT "id", "createdAt" AS time FROM "${table}"
        WHERE "${column}" IN (SELECT value FROM json_each(?)) ${indexed}`
      this.remove(this.db.prepare<[string], Entry>(sql).all(JSON.stringify(values)))
    }
    const changed = changedConsultations(changes)
    this.remove(this.consultations(changed).map(({ id, createdAt }) => ({ id, time: Number(createdAt) })))
    write()
    this.add([...entriesOfNewMessages(changes), ...this.consultations(changed).map(entryOfConsultation)])
  }

  find(lookup: Lookup): Candidate[] {
    const { since, until, after, limit } = lookup
    const match = queryOf(lookup, { quote: '"', prefix: '*', and: ' AND ', or: ' OR ' })
    // A crowded millisecond spills into those after it.
    const end = Math.min(keyAt(until ?? LATEST) + 2 ** 16, after?.key ?? Infinity)
    return this.statements.find.all(match, BigInt(keyAt(since ?? -LATEST)), BigInt(end), limit)
  }

  private consultations(ids: string[]): ConsultationText[] {
    return ids.length > 0 ? this.statements.consultations.all(JSON.stringify(ids)) : []
  }

  /** In order of time, because FTS5 starts a new segment whenever a key is lower than the one before. */
  private add(entries: Entry[]): void {
    const { addEntry, addTerms, freeKey } = this.statements
    let key = -Infinity
    for (const { id, threadId, time, terms } of entries.sort((a, b) => a.time - b.time)) {
      key = Math.max(keyAt(time), key + 1)
      while (addEntry.run(key, id, threadId).changes === 0) key = freeKey.get(key)!
      addTerms.run(BigInt(key), terms)
    }
  }

  private remove(entries: Pick<Entry, 'id' | 'time'>[]): void {
    const { keyOf, dropEntry, dropTerms } = this.statements
    for (const { id, time } of entries.sort((a, b) => a.time - b.time)) {
      const key = keyOf.get(keyAt(time), id)
      if (key === undefined) continue
      dropEntry.run(key)
      dropTerms.run(BigInt(key))
    }
  }
}
