// Files in the shapes that other programs write.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { cliOf } from './cli.js'
import { scratchFolder } from './parley.js'

export const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('')

export const request = (id, timestamp, more = {}) => ({
  type: 'REQUEST',
  from_agent: 'Planner',
  to_agent: 'Analyst',
  question: `Question ${id}`,
  context: '',
  priority: 'HIGH',
  consultation_type: 'REVIEW',
  request_id: id,
  timestamp,
  ...more,
})

export const response = (id, timestamp, more = {}) => ({
  type: 'RESPONSE',
  request_id: id,
  from_agent: 'Analyst',
  to_agent: 'Planner',
  answer: `Answer ${id}`,
  confidence: 0.5,
  sources: [],
  timestamp,
  ...more,
})

/** A registry.db, still open, with the ways to add its rows. */
export function registryAt(path: string, journal = 'DELETE') {
  const db = new Sqlite(path)
  db.pragma(`journal_mode = ${journal}`)
  db.pragma('synchronous = OFF')
  db.exec(`
    CREATE TABLE agent_conversation_threads (thread_id TEXT PRIMARY KEY, run_id, parent_agent_id, child_agent_id,
      created_at, updated_at, completed_at, status, result, error, metadata);
    CREATE TABLE agent_conversation_messages (message_id TEXT PRIMARY KEY, thread_id TEXT, from_agent, to_agent,
      message_type, content, created_at, metadata)`)
  const threads = db.prepare(
    `INSERT INTO agent_conversation_threads VALUES (?, 'night', 'Lead', 'Coder', ?, NULL, ?, ?, NULL, NULL, ?)`,
  )
  const messages = db.prepare(`INSERT INTO agent_conversation_messages VALUES (?, ?, ?, ?, ?, ?, ?, ?)`)
  return {
    db,
    thread: (id, at, status = 'active', closedAt = null, metadata = '{}') =>
      threads.run(id, at, closedAt, status, metadata),
    message: (id, thread, from, type, content, at, metadata = '{}') =>
      messages.run(id, thread, from, from === 'Lead' ? 'Coder' : 'Lead', type, content, at, metadata),
  }
}

/** `parley import` as this admin, in a folder of its own. */
export function importerOf(admin, cwd = scratchFolder()) {
  const run = (args: string[], options = {}) => cliOf(admin)(['import', ...args], { cwd, ...options })
  return Object.assign(run, {
    cwd,
    /** Resolves to the name. Anything but text or bytes is written as JSON. */
    file(name: string, content) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true })
      const raw = typeof content === 'string' || Buffer.isBuffer(content)
      writeFileSync(join(cwd, name), raw ? content : JSON.stringify(content, null, 2))
      return name
    },
    async json(...args: string[]) {
      const { code, stdout } = await run([...args, '--json'])
      return { code, ...JSON.parse(stdout) }
    },
  })
}

export async function consultationsOf(admin) {
  const fields = `sourceId status question answer confidence sources priority createdAt resolvedAt
    from { name } to { name } answeredBy { name } ... on Consultation { type }`
  return (await admin.query(`{ asks(first: 100) { nodes { ${fields} } } }`)).asks.nodes
}

export async function threadsOf(admin) {
  const fields = `id sourceId title status metadata createdAt participants { __typename name }
    messages(first: 50) { nodes { sourceId type content progress metadata createdAt from { name } ask { status answer }
      attachments { name contentType size } } }`
  const { threads } = await admin.query(`{ threads(first: 10) { nodes { ${fields} } } }`)
  return threads.nodes.map((thread) => ({ ...thread, messages: thread.messages.nodes }))
}
