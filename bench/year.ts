// A year of work, with 100,010 threads. One day is imported, and the others are copies that are made in the database.
import type { ParleyRecord } from '../src/protocol/records.js'
import { getDatamodel } from '../src/store/models.js'
import { mutate, times } from './api.js'
import { AGENTS, word } from './corpus.js'
import { ADMIN_TOKEN } from './servers.js'
import { runSql } from './sql.js'

export const DAY = 86_400_000
export const DAYS = 365
export const THREADS_A_DAY = 274
const STAGE = 10
/** The others each have a run of their own. */
const IN_STAGES = 200
const MODELS = ['small', 'medium', 'large']
const ENDINGS = ['FAILED', 'TIMEOUT', 'ABANDONED', 'ACTIVE'] as const

/** Each thread has two entries of usage, and every other one an ask. */
function* recordsOf(midnight: number, n: number): Generator<ParleyRecord> {
  const at = (seconds: number): string => new Date(midnight + n * 300_000 + seconds * 1000).toISOString()
  const group = Math.floor(n / STAGE)
  const [parent, child] = [AGENTS[group % 8]!, AGENTS[8 + (n % 32)]!]
  const stage = n < IN_STAGES ? { sourceId: `stage-${group}`, createdAt: at((-n % STAGE) * 300) } : undefined
  const run = stage && `run-${group}`
  if (stage && n % STAGE === 0)
    yield {
      record: 'stage',
      ...stage,
      run: run!,
      name: 'Work',
      owner: parent,
      status: 'SUCCEEDED',
      taskCount: STAGE,
      quorum: 1,
    }
  const thread = { sourceId: `thread-${n}`, createdAt: at(0) }
  const status = n % 7 === 0 ? ENDINGS[n % 4] : 'COMPLETED'
  yield { record: 'thread', ...thread, run, stage, title: 'Work', parent, child, status }
  for (const i of [0, 1]) {
    const spent = { inputTokens: 1000 + 37 * n, outputTokens: 100 + n, cost: (n + 1) / 997, steps: n % 9 }
    yield {
      record: 'usage',
      sourceId: `usage-${i}`,
      createdAt: at(i * 900),
      thread,
      agent: child,
      model: MODELS[(n + i) % 3],
      ...spent,
    }
  }
  if (n % 2) return
  const ask = {
    sourceId: `ask-${n}`,
    createdAt: at(10),
    from: child,
    question: `What about ${word(n)}`,
    answer: 'Yes',
    resolvedAt: at(11 + ((n * 53) % 600)),
    escalatedAt: n % 20 === 0 ? at(11) : undefined,
  }
  if (n % 6 === 0) return yield { record: 'consultation', ...ask, thread, to: AGENTS[n % 5] }
  const message = { sourceId: 'question', createdAt: ask.createdAt }
  yield { record: 'message', ...message, thread, from: child, to: parent, type: 'QUESTION', content: ask.question }
  yield { record: 'question', ...ask, thread, message, to: parent }
}

/** The day before `today`, which is a midnight. */
export async function importOneDay(url: string, today: number): Promise<void> {
  const all = times(THREADS_A_DAY, (n) => [...recordsOf(today - DAY, n)]).flat()
  for (let i = 0; i < all.length; i += 500) {
    const records = all.slice(i, i + 500)
    const { outcomes } = await mutate(url, ADMIN_TOKEN, 'importRecords', { records }, 'outcomes { reason }')
    for (const { reason } of outcomes) if (reason) throw new Error(`A record was skipped: ${reason}`)
  }
}

const TABLES = ['Run', 'Stage', 'Thread', 'Participant', 'Message', 'Ask', 'Consultation', 'UsageEntry']
const OWN = ['id', 'key', 'runId', 'stageId', 'threadId', 'messageId', 'askId']

/** Copies that day to today and to the rest of the year. No server may be running. */
export async function copyToYear(settings: Record<string, string>): Promise<void> {
  const models = getDatamodel().datamodel.models as unknown as Record<string, { fields: Record<string, string>[] }>
  const lasting = (ms: number): string => (settings.DATABASE_URL ? `interval '${ms} milliseconds'` : `${ms}`)
  function copyOf({ name, type }: Record<string, string>): string {
    // No two days' answers take equally long.
    if (name === 'resolvedAt') return `"resolvedAt" + shift * ${lasting(DAY + 1)}`
    if (type === 'DateTime') return `"${name}" + shift * ${lasting(DAY)}`
    // A third of the questions come back every day, and the others never.
    if (name === 'question') return `"question" || CASE WHEN "messageId" IS NULL THEN '' ELSE ' ' || shift END`
    return OWN.includes(name!) ? `"${name}" || 'x' || (shift + ${DAYS})` : `"${name}"`
  }
  const shifts = times(DAYS, (i) => i + 2 - DAYS).filter((shift) => shift !== 0)
  const statements = TABLES.map((table) => {
    const fields = models[table]!.fields.filter(({ kind }) => kind !== 'object')
    return `WITH days (shift) AS (VALUES ${shifts.map((shift) => `(${shift})`).join()})
      INSERT INTO "${table}" (${fields.map(({ name }) => `"${name}"`).join()})
      SELECT ${fields.map(copyOf).join()} FROM days CROSS JOIN "${table}" ORDER BY shift;`
  })
  await runSql(settings, statements.join('') + (settings.DATABASE_URL ? 'ANALYZE' : ''))
}
