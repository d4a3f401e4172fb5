import { describe, expect, test } from 'vitest'
import { startDelegation } from '../support/delegation.js'
import { passing, standing, startAttempt, why } from '../support/workers.js'

test('a failed attempt is followed by another after a growing pause, which is told what went wrong', async () => {
  const { admin, clock, a, thread, turn } = await startAttempt({ retries: 2 })
  let held = turn
  for (const [error, seconds] of [
    ['No network', 2],
    ['No disk', 4],
  ]) {
    await a.finish(held, { error })
    expect(await why(admin, thread)).toContain(error)
    await passing(clock, seconds - 0.5, a)
    expect(await a.claim()).toEqual([])
    await passing(clock, 1, a)
    held = await a.take()
    expect([held.kind, await held.me.thread(thread, 'lastError')]).toEqual(['TASK', { lastError: error }])
  }
  await a.finish(held, { error: 'No luck' })
  expect(await admin.thread(thread)).toMatchObject({ status: 'FAILED', error: 'No luck', attempt: 3 })
})

test('a final failure is not tried again', async () => {
  const { admin, a, thread, turn } = await startAttempt({ retries: 2 })
  await a.finish(turn, { error: 'No such file', final: true })
  expect((await admin.thread(thread)).status).toBe('FAILED')
})

test('an idle attempt is stopped, and the next begins only when its worker has let go', async () => {
  const { admin, clock, a, b, thread, turn } = await startAttempt({ retries: 1, idleTimeoutSeconds: 20 })
  await passing(clock, 30, a, b)
  expect([(await a.beat()).stops, await b.claim()]).toEqual([[{ attemptId: turn.attemptId, reason: 'RESTARTED' }], []])
  await a.finish(turn)
  await passing(clock, 5, a, b)
  await b.finish(await b.take(), { reply: 'Done' })
  expect(await standing(admin, thread)).toEqual(['ENDED', '1 a TIMEOUT', '2 b COMPLETED'])
})

describe.for([
  ['goes idle', 'TIMEOUT', ({ clock, a, b }) => passing(clock, 30, a, b)],
  ['gives up', 'FAILED', ({ turn, thread }) => turn.me.close(thread, 'FAILED', { error: 'Broken' })],
])('a turn that %s after its result was sent back', ([, outcome, fail]) => {
  async function failAfterObjection(retries) {
    const started = await startAttempt({ retries, idleTimeoutSeconds: 20 })
    await started.turn.me.send(started.thread, 'COMPLETION', 'Done', { keepOpen: true })
    await started.architect.send(started.thread, 'CHAT', 'Not like that')
    await fail(started)
    return started
  }

  test('ends a task that has no retries', async () => {
    const { admin, thread } = await failAfterObjection(0)
    expect((await admin.thread(thread)).status).toBe(outcome)
    expect(await standing(admin, thread)).toEqual(['ENDED', `1 a ${outcome}`])
  })

  test('is followed by one turn, which has the objection', async () => {
    const { admin, clock, a, b, thread, turn } = await failAfterObjection(1)
    await a.finish(turn)
    await passing(clock, 5, a, b)
    const next = await b.take()
    expect([next.kind, next.message.content]).toEqual(['REVISION', 'Not like that'])
    await next.me.send(thread, 'COMPLETION', 'Better', { keepOpen: true })
    await b.finish(next)
    expect(await b.claim()).toEqual([])
    expect(await standing(admin, thread)).toEqual(['IN_REVIEW', `1 a ${outcome}`, '2 b COMPLETED'])
  })
})

test('a lost attempt uses up no retry, and what a failed one delegated is abandoned', async () => {
  const { admin, clock, architect, b, thread } = await startAttempt({ retries: 1 })
  await passing(clock, 20, b)
  const second = await b.take()
  const inner = await second.me.delegate(architect, 'Part')
  await b.finish(second, { error: 'Broken' })
  expect((await admin.thread(inner)).status).toBe('ABANDONED')
  await passing(clock, 3, b)
  const third = await b.take()
  expect((await third.me.delegate(architect, 'Part')).id).not.toBe(inner.id)
  expect((await admin.thread(thread)).attempt).toBe(3)
})

test('an agent without a worker gets the task again, and a repeated report of one failure counts once', async () => {
  const { admin, clock, coder, thread } = await startDelegation({ retries: 1 })
  for (const _ of [1, 2]) expect((await coder.close(thread, 'FAILED', { error: 'Broken' })).status).toBe('ACTIVE')
  await clock.advance(3)
  expect((await coder.inbox()).map(({ reason }) => reason)).toEqual(['DELEGATION'])
  await coder.send(thread, 'COMPLETION', 'Done', { attempt: 2 })
  expect((await admin.thread(thread)).status).toBe('COMPLETED')
})

test('an agent that acknowledges its task after failing at it does not take the retry out of its inbox', async () => {
  const { clock, coder, thread } = await startDelegation({ retries: 1 })
  await coder.close(thread, 'FAILED', { error: 'Broken' })
  const [{ id }] = await coder.inbox()
  expect(await coder.mutate('acknowledge', { ids: [id] }, 'count')).toEqual({ count: 0 })
  await clock.advance(3)
  expect((await coder.mutate('claimInbox', {}, 'items { id }')).items).toEqual([{ id }])
  expect(await coder.thread(thread, 'state attempt')).toEqual({ state: 'RUNNING', attempt: 2 })
})
