// Walks a registry.db thread by thread, in order of time.
import { setImmediate } from 'node:timers/promises'
import { attempt, BadFile, ForeignFile, type Entry, type FileReport, type Place } from '../../import/entries.js'
import { Fields, shown } from '../../import/fields.js'
import { RegistryThread } from '../../import/registry.js'
import { microsecondsOf } from '../../import/times.js'
import { textOf } from '../../protocol/text.js'
import { ForeignDatabase, type Row } from '../../store/foreign-sqlite.js'

const THREADS = 'agent_conversation_threads'
const MESSAGES = 'agent_conversation_messages'
const NEEDED = {
  [THREADS]: ['thread_id', 'parent_agent_id', 'created_at'],
  [MESSAGES]: ['message_id', 'thread_id', 'from_agent', 'content', 'created_at'],
}
/** Reading is synchronous, so after this many entries the request that is under way gets a turn. */
const STEP = 20

export async function* readRegistry(
  source: string | AsyncIterable<Uint8Array>,
  file: FileReport,
  onProgress: (share: number) => void,
): AsyncGenerator<Entry[], void> {
  let db: ForeignDatabase | undefined
  try {
    db = await ForeignDatabase.open(source, rankOf)
    checkTables(db)
    file.format = 'registry'
    let step: Entry[] = []
    for (const entry of entriesOf(db, file, onProgress)) {
      if (step.push(entry) < STEP) continue
      yield step
      step = []
      await setImmediate()
    }
    yield step
  } catch (error) {
    if (error instanceof BadFile) throw error
    const { code, message } = error as NodeJS.ErrnoException
    const advice = code === 'ENOSPC' ? ' It is read from a copy, so set TMPDIR to a folder with room for one.' : ''
    throw new BadFile(`The database cannot be read: ${message}.${advice}`)
  } finally {
    await db?.close()
  }
}

function checkTables(db: ForeignDatabase): void {
  for (const [table, needed] of Object.entries(NEEDED)) {
    const columns = db.columnsOf(table)
    if (columns.length === 0 && db.columnsOf('_parley_migrations').length > 0)
      throw new ForeignFile('It is a Parley database. Serve it, and import what "parley export" writes.')
    if (columns.length === 0) throw new ForeignFile(`It is a SQLite database without the table ${table}.`)
    const lacking = needed.find((column) => !columns.includes(column))
    if (lacking) throw new BadFile(`Its table ${table} has no column ${lacking}.`)
  }
}

function* entriesOf(
  db: ForeignDatabase,
  file: FileReport,
  onProgress: (share: number) => void,
): Generator<Entry, void> {
  const total = db.count(THREADS) + db.count(MESSAGES)
  let done = 0
  const take = (table: string, key: string, row: Row): [Fields, Place] => {
    onProgress(++done / total)
    const values: Row = {}
    for (const name in row) values[name] = plain(row[name])
    const fields = new Fields(values)
    return [fields, { file, at: `${table} ${shown(fields.get(key) ?? null)}` }]
  }
  db.index(MESSAGES, 'thread_id')
  for (const threadRow of db.rows(THREADS, 'created_at')) {
    const [fields, place] = take(THREADS, 'thread_id', threadRow)
    const thread = new RegistryThread(fields, place)
    const value = new Fields(threadRow).get('thread_id') ?? null
    for (const row of db.rows(MESSAGES, 'created_at', { column: 'thread_id', value })) {
      const [message, at] = take(MESSAGES, 'message_id', row)
      yield* attempt(at, () => thread.message(message, at))
    }
    yield* thread.end()
  }
  for (const row of db.orphans(MESSAGES, 'thread_id', THREADS)) {
    const [message, at] = take(MESSAGES, 'message_id', row)
    yield { ...at, reason: `Its thread ${shown(message.get('thread_id') ?? null)} is not in ${THREADS}.` }
  }
}

/** SQLite lets any column hold bytes or a number. Bytes that are not text stay, for `Fields` to refuse. */
function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return String(value)
  return value instanceof Uint8Array ? (textOf(value) ?? value) : value
}

function rankOf(value: unknown): number | null {
  try {
    return microsecondsOf(plain(value))
  } catch {
    return null
  }
}
