import type Sqlite from 'better-sqlite3'
import type { Change } from './database.js'
import { faultKind } from './faults.js'
import {
  changedConsultations,
  entriesOfNewMessages,
  entryOfConsultation,
  ifMessage,
  queryOf,
  READ_CONSULTATIONS,
  removals,
  threadCondition,
  type Candidate,
  type ConsultationText,
  type Entry,
  type Lookup,
} from './search-entries.js'
import type { SqliteThread } from './sqlite-thread.js'

/** A consultation comes again with its answer. */
type Waiting = Entry & { replaces?: boolean }

const KEYS_A_MILLISECOND = 256
/** In the year 2527. Keys stay exact as JavaScript numbers. */
const LATEST = 2 ** 44

/** FTS5 reads in the order of its keys, so keys that follow time let a search stop at the newest matches. */
function keyAt(time: number): number {
  return Math.max(-LATEST, Math.min(LATEST, time)) * KEYS_A_MILLISECOND
}

const BACKLOG_CHARACTERS = 256 * 1024

/**
 * The search index on FTS5, which writes a new segment with every commit. That costs more than a few messages do, so
 * entries gather in a backlog until there are many, or until something is searched for or removed.
 */
export class SqliteIndex {
  private readonly statements
  /** Only decides when to index, so a rollback may leave it wrong. */
  private waiting = 0

  constructor(private readonly db: Sqlite.Database) {
    this.statements = {
      defer: db.prepare<[string]>('INSERT INTO "SearchBacklog" ("entries") VALUES (?)'),
      backlog: db.prepare<[], string>('SELECT "entries" FROM "SearchBacklog" ORDER BY "number"').pluck(),
      clearBacklog: db.prepare('DELETE FROM "SearchBacklog"'),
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
      consultations: db.prepare<[string], ConsultationText>(
        `${READ_CONSULTATIONS} WHERE a."id" IN (SELECT value FROM json_each(?))`,
      ),
    }
  }

  /** Runs `write`, which applies the changes, and brings the index in step. */
  follow(changes: Change[], write: () => void): void {
    for (const { table, column, values } of removals(changes)) {
      this.catchUp()
      const indexed = table === 'Ask' ? 'AND "id" IN (SELECT "id" FROM "Consultation")' : ''
      const sql = `SELECT "id", "createdAt" AS time FROM "${table}"
        WHERE "${column}" IN (SELECT value FROM json_each(?)) ${indexed}`
      this.remove(this.db.prepare<[string], Entry>(sql).all(JSON.stringify(values)))
    }
    write()
    const changed = changedConsultations(changes)
    const consultations = changed.size > 0 ? this.statements.consultations.all(JSON.stringify([...changed.keys()])) : []
    const entries: Waiting[] = [
      ...entriesOfNewMessages(changes),
      ...consultations.map((row) => ({ ...entryOfConsultation(row), replaces: changed.get(row.id) === 'update' })),
    ]
    for (const { terms } of entries) this.waiting += terms.length
    if (this.waiting >= BACKLOG_CHARACTERS) this.catchUp(entries)
    else if (entries.length > 0) this.statements.defer.run(JSON.stringify(entries))
  }

  /** FTS5 merges the entries of every word with a prefix before it gives one, so this is left to another thread. */
  find(lookup: Lookup, reader: SqliteThread): Promise<Candidate[]> {
    const { since, until, after, limit } = lookup
    try {
      this.db.transaction(() => this.catchUp())()
    } catch (error) {
      // Reads go on when the disk is full, here without the newest texts.
      if (faultKind(error) !== 'full') throw error
    }
    const match = queryOf(lookup, { quote: '"', prefix: '*', and: ' AND ', or: ' OR ' })
    // A crowded millisecond spills into those after it.
    const end = Math.min(keyAt(until ?? LATEST) + 2 ** 16, after?.key ?? Infinity)
    const values: unknown[] = [match, BigInt(keyAt(since ?? -LATEST)), BigInt(end)]
    const sql = `SELECT e."key", e."id" FROM "SearchTerms" t CROSS JOIN "SearchEntry" e ON e."key" = t.rowid
      WHERE t."SearchTerms" MATCH ? AND t.rowid >= ? AND t.rowid < ?
      AND ${ifMessage(threadCondition(lookup, (value) => (values.push(value), '?')))} ORDER BY t.rowid DESC LIMIT ${limit}`
    return reader.all({ sql, values })
  }

  private catchUp(more: Waiting[] = []): void {
    const backlog = this.statements.backlog.all().flatMap((json) => JSON.parse(json) as Waiting[])
    if (backlog.length > 0) this.statements.clearBacklog.run()
    const latest = new Map<string, Entry>()
    const outdated: Entry[] = []
    for (const entry of [...backlog, ...more]) {
      if (entry.replaces && !latest.has(entry.id)) outdated.push(entry)
      latest.set(entry.id, entry)
    }
    this.remove(outdated)
    this.add([...latest.values()])
    this.waiting = 0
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
