import { expect, onTestFinished, test, vi } from 'vitest'
import { systemClock } from '../../src/base/clock.js'
import { onPostgres } from '../support/faults.js'
import { passing, standing, startAttempt } from '../support/workers.js'

const DAYS = 2 * 86_400

test.each(['runs', 'is stopped'])(
  'a clock set back while the server %s makes no lease or idle time longer',
  async (when) => {
    const { parley, admin, architect, coder, clock, thread, b } = await startAttempt()
    const silent = await architect.delegate(coder, 'Say nothing', { idleTimeoutSeconds: 30 })
    await b.take()
    const reader = await admin.agent('Reader')
    await architect.delegate(reader)
    const claim = async () => (await reader.mutate('claimInbox', { leaseSeconds: 20 }, 'items { id }')).items
    const claimed = await claim()
    await passing(clock, 1, b)

    if (when === 'runs') clock.setBack(DAYS)
    else await parley.restart(async () => clock.setBack(DAYS))
    await clock.advance(0.25)
    await passing(clock, 14, b)
    expect([await standing(admin, thread), await claim()]).toEqual([['RUNNING', '1 a null'], []])
    await passing(clock, 16, b)
    expect(await standing(admin, thread)).toEqual(['QUEUED', '1 a LOST'])
    expect(await standing(admin, silent)).toEqual(['ENDED', '1 b TIMEOUT'])
    await passing(clock, 300, b)
    expect(await claim()).toEqual(claimed)
  },
)

test('a wait ends in its time though the clock is set back', async () => {
  const { clock, a } = await startAttempt()
  const waiting = a.beat({ after: (await a.beat()).version, waitSeconds: 5 })
  await expect.poll(() => clock.hasTimerIn(5)).toBe(true)
  clock.setBack(DAYS)
  await clock.advance(5)
  expect((await waiting).stops).toEqual([])
})

test.runIf(onPostgres())("on PostgreSQL a node keeps the database's time, whatever its own machine says", async () => {
  const { admin, architect, coder, thread } = await startAttempt({}, {}, { clock: systemClock })
  const began = Date.now()
  onTestFinished(() => void vi.useRealTimers())
  const made = [thread]
  for (const seconds of [DAYS, -DAYS]) {
    vi.setSystemTime(began + seconds * 1000)
    made.push(await architect.delegate(coder))
    const { createdAt } = await admin.thread(made.at(-1), 'createdAt')
    expect(Math.abs(Date.parse(createdAt) - began)).toBeLessThan(600_000)
  }
  expect(parseInt(made.at(-1).id.slice(4, 13), 36) - began).toBeLessThan(600_000)
})
