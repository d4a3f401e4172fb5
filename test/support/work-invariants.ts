// What holds for attempts, holds and queues between any two commands.
import { inspect } from 'node:util'
import { expect } from 'vitest'

/** What the turns of a thread that is held back are kept for. */
const NOBODY = 'nobody'

export async function readWork({ services: { reader } }) {
  const [threads, attempts, workers, items, asks, stages] = await Promise.all([
    reader.thread.findMany({ where: { status: 'ACTIVE' } }),
    reader.attempt.findMany({ orderBy: { id: 'asc' } }),
    reader.worker.findMany(),
    reader.inboxItem.findMany({ where: { acknowledgedAt: null } }),
    reader.ask.findMany({ where: { status: { in: ['OPEN', 'ESCALATED'] } } }),
    reader.stage.findMany({ where: { status: { in: ['PENDING', 'RUNNING'] } } }),
  ])
  return { threads, attempts, workers, items, asks, stages }
}

function stateFromFacts({ id, childId, inReview }, open, { threads, asks, stages }) {
  if (inReview) return 'IN_REVIEW'
  if (!open) return 'QUEUED'
  const waits =
    asks.some((ask) => ask.threadId === id && ask.fromId === childId) ||
    threads.some((inner) => inner.outerThreadId === id && inner.parentId === childId && inner.childId) ||
    stages.some((stage) => stage.outerThreadId === id && stage.ownerId === childId)
  return waits ? 'WAITING' : 'RUNNING'
}

/** Yields the name of each rule with whether it holds. */
function* rulesOfThread(thread, state, rows) {
  const all = rows.attempts.filter(({ subjectId }) => subjectId === thread.id)
  const holds = all.filter(({ workerId }) => workerId)
  const turns = rows.items.filter(({ threadId, queue }) => threadId === thread.id && queue === 'THREAD')
  const keepers = [null, ...holds.map(({ workerId }) => workerId), ...(thread.notBefore ? [NOBODY] : [])]
  yield ['one hold for each agent', new Set(holds.map(({ agentId }) => agentId)).size === holds.length]
  yield [
    'a turn is kept only for a worker that holds its thread',
    turns.every(({ workerId }) => keepers.includes(workerId)),
  ]
  if (!thread.childId) return

  const attempts = all.filter(({ number }) => number)
  const open = attempts.filter(({ endedAt }) => !endedAt)
  yield ['one open attempt, which the thread names', open.map(({ id }) => id).join() === (thread.attemptId ?? '')]
  yield [
    "the open attempt is the child's, and has the thread's number",
    open.every(({ agentId, number }) => agentId === thread.childId && number === thread.attempt),
  ]
  const failures = attempts.filter(({ outcome }) => outcome === 'FAILED' || outcome === 'TIMEOUT').length
  const putOffBy = ['FAILED', 'TIMEOUT', 'RELEASED']
  yield [
    'a task is put off only by the end of an attempt',
    !thread.notBefore || putOffBy.includes(attempts.at(-1).outcome),
  ]
  yield ['no more failures than retries', failures <= (JSON.parse(thread.rules ?? '{}').retries ?? 0)]
  yield ['one worker has the task', holds.filter(({ number }) => number).length <= 1]
  yield [
    'each attempt follows the end of the last, with a higher number',
    attempts.slice(1).every((next, i) => next.number > attempts[i].number && attempts[i].endedAt <= next.startedAt),
  ]
  yield [`the state ${state} agrees with the facts`, state === stateFromFacts(thread, open[0], rows)]
  yield [
    'a queued task has an item to claim',
    state !== 'QUEUED' || turns.some(({ actorId, undeliverableAt }) => actorId === thread.childId && !undeliverableAt),
  ]
}

function* faultsIn({ rows, threads, turns }) {
  for (const thread of rows.threads) {
    const { state } = threads.find(({ id }) => id === thread.id)
    for (const [rule, holds] of rulesOfThread(thread, state, rows)) if (!holds) yield [rule, thread.id]
  }
  const workers = new Map(rows.workers.map((one) => [one.id, one]))
  const live = new Set([...rows.threads, ...rows.asks].map(({ id }) => id))
  for (const { subjectId, workerId, endedAt } of rows.attempts) {
    if (workerId && !workers.has(workerId)) yield ['no hold of a worker that is gone', subjectId]
    if (!endedAt && !live.has(subjectId)) yield ['no open attempt at what has ended', subjectId]
  }
  const putOff = new Set(rows.threads.filter(({ notBefore }) => notBefore).map(({ id }) => id))
  for (const { workerId, threadId, subjectId } of rows.items)
    if (workerId && !(workerId === NOBODY ? putOff.has(threadId) : workers.has(workerId)))
      yield ['no item is kept for a worker that is gone', threadId ?? subjectId]

  // As the workers see it: a turn runs until its worker has finished it, or has lost its lease.
  const running = new Map()
  for (const { over, by, thread, ask } of turns) {
    if (over || !rows.workers.some(({ name }) => name === by.name)) continue
    const { id } = thread ?? ask ?? {}
    const key = `${id} ${by.agent.name}`
    if (id && (running.get(key) ?? by) !== by) yield ["one of an agent's workers runs a thread at a time", id]
    running.set(key, by)
  }
}

/** `threads` are from the API, `rows` from `readWork`, and `turns` are all that workers have been given. */
export function checkWork(world) {
  const faults = [...faultsIn(world)]
  // Calls race, so the same seed may not fail again. These rows are then all the evidence there is.
  const { threads, attempts, items } = world.rows
  const atFault = (row) => faults.some(([, id]) => [row.id, row.subjectId, row.threadId].includes(id))
  const rows = inspect([...threads, ...attempts, ...items].filter(atFault), { breakLength: Infinity })
  expect(faults, `Rules broken in round ${world.round} by ${rows}`).toEqual([])
}
