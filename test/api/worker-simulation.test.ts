import { expect, test } from 'vitest'
import { storedRows } from '../support/stored.js'
import { simulateWorkers } from '../support/worker-simulation.js'
import { worker } from '../support/workers.js'

const ROUNDS = 120
const [FIRST, LAST = FIRST] = (process.env.PARLEY_TEST_SEEDS ?? '1-2').split('-').map(Number)
const SEEDS = Array.from({ length: LAST - FIRST + 1 }, (_, i) => FIRST + i)

/** Gives every task its result and says nothing to the rest, until no worker is given anything. */
async function drain(workers) {
  for (let given = true, rounds = 0; given; rounds++) {
    expect(rounds).toBeLessThan(100)
    const runs = workers.map(async (one) => {
      const turns = await one.claim({ first: 500, consultations: 500 })
      await Promise.all(turns.map((turn) => one.finish(turn, { reply: turn.kind === 'TASK' ? 'Done' : undefined })))
      return turns.length > 0
    })
    given = (await Promise.all(runs)).includes(true)
  }
}

test.for(SEEDS)('among workers that act at random, and die, a task has one owner at a time (seed %i)', async (seed) => {
  const { parley, alive, look } = await simulateWorkers(seed, ROUNDS)
  const { clock } = parley

  // Every lease runs out, as does each pause before a retry, and then fresh workers take all that is left.
  await clock.advance(61)
  await clock.advance(3)
  expect((await look()).rows.workers).toEqual([])
  const fresh = alive.map((agent) => worker(agent, 'fresh'))
  await drain(fresh)
  const { threads, rows, writes } = await look()
  expect(threads.filter(({ state }) => state === 'QUEUED')).toEqual([])
  expect(rows.items.filter(({ queue, undeliverableAt }) => queue === 'THREAD' && !undeliverableAt)).toEqual([])
  expect(rows.attempts.filter(({ workerId }) => workerId)).toEqual([])
  await clock.advance(16)
  expect((await look()).rows.items.filter(({ workerId }) => workerId)).toEqual([])

  const { message, thread, ask, attempt } = await storedRows(parley)
  const texts = [
    ...message.map((row) => [row.content, row]),
    ...thread.map((row) => [row.error]),
    ...ask.flatMap((row) => [[row.question], [row.answer]]),
  ]
  const stale = texts.filter(([text, row]) => {
    const write = writes.get(/Write \d+$/.exec(text)?.[0])
    const by = attempt.find(({ id }) => id === write?.turn.attemptId)
    return write?.stale || (by?.number && by.subjectId === row?.threadId && by.number !== row.attempt)
  })
  expect(stale).toEqual([])
})
