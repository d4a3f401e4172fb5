import { expect, test } from 'vitest'
import { codeOf, startDelegation } from '../support/delegation.js'
import { emptyInbox } from '../support/inbox.js'

async function waitForThread(actor, { id }, seconds?) {
  const query =
    'query ($id: ID!, $seconds: Float) { waitForThread(id: $id, seconds: $seconds) { outcome thread { status progress } } }'
  const { outcome, thread } = (await actor.query(query, { id, seconds })).waitForThread
  return { outcome, ...thread }
}

async function waitForInbox(actor, variables = {}) {
  const query = `query ($after: Cursor, $first: Int, $seconds: Float) {
    waitForInbox(after: $after, first: $first, seconds: $seconds) { outcome cursor items { reason } }
  }`
  const { items, ...rest } = (await actor.query(query, variables)).waitForInbox
  return { ...rest, reasons: items.map(({ reason }) => reason) }
}

/** Lets something happen once a wait of this length has begun, and resolves as the wait does. */
async function during(clock, waiting, happen, seconds = 25) {
  await expect.poll(() => clock.hasTimerIn(seconds)).toBe(true)
  return (await Promise.all([waiting, happen()]))[0]
}

test('waitForThread is ready when the move passes to the caller, or the thread closes', async () => {
  const { parley, admin, architect, coder, thread, clock } = await startDelegation()
  expect((await waitForThread(coder, thread)).outcome).toBe('READY')
  const turns = [
    [architect, () => coder.send(thread, 'QUESTION', 'Which port?'), 'ACTIVE'],
    [coder, () => architect.send(thread, 'ANSWER'), 'ACTIVE'],
    [architect, () => coder.send(thread, 'COMPLETION', '', { keepOpen: true }), 'ACTIVE'],
    [admin, () => architect.close(thread, 'COMPLETED'), 'COMPLETED'],
  ]
  for (const [waiter, move, status] of turns)
    expect(await during(clock, waitForThread(waiter, thread), move)).toMatchObject({ outcome: 'READY', status })
  expect((await waitForThread(coder, thread)).outcome).toBe('READY')
  expect(parley.services.gate.subscribers).toBe(0)
})

test('waitForThread sits through a STATUS, and times out with the thread as it then is', async () => {
  const { architect, coder, thread, clock } = await startDelegation()
  const waited = await during(clock, waitForThread(architect, thread), async () => {
    await coder.send(thread, 'STATUS', '', { progress: 30 })
    await clock.advance(25)
  })
  expect(waited).toEqual({ outcome: 'TIMED_OUT', status: 'ACTIVE', progress: 30 })
})

test('waitForThread is interrupted by chat in that thread, and by a question in another', async () => {
  const { architect, coder, thread, clock } = await startDelegation()
  const other = await architect.delegate(coder)
  for (const happen of [() => coder.send(thread, 'CHAT'), () => coder.send(other, 'QUESTION', 'Which port?')])
    expect((await during(clock, waitForThread(architect, thread), happen)).outcome).toBe('INTERRUPTED')
  expect((await waitForThread(architect, thread)).outcome).toBe('INTERRUPTED')
  await emptyInbox(architect)
  expect((await waitForThread(architect, thread, 0)).outcome).toBe('TIMED_OUT')
})

test('waitForInbox returns what is there, consumes nothing, and with its cursor waits for what is new', async () => {
  const { architect, coder, thread, clock } = await startDelegation()
  const first = await waitForInbox(coder)
  expect(first).toMatchObject({ outcome: 'READY', reasons: ['DELEGATION'] })
  expect(await waitForInbox(coder)).toEqual(first)

  const next = await during(clock, waitForInbox(coder, { after: first.cursor }), () => architect.send(thread, 'CHAT'))
  expect(next).toMatchObject({ outcome: 'READY', reasons: ['CHAT'] })
  const tooLong = waitForInbox(coder, { after: next.cursor, seconds: 3600 })
  expect(await during(clock, tooLong, () => clock.advance(60), 60)).toEqual({
    outcome: 'TIMED_OUT',
    reasons: [],
    cursor: next.cursor,
  })
  expect(await codeOf(waitForInbox(coder, { seconds: -1 }))).toBe('INVALID_INPUT')
})

test("waitForInbox's cursor skips nothing, although urgent items come first in a page", async () => {
  const { architect, coder, thread } = await startDelegation()
  for (const type of ['CHAT', 'ESCALATION', 'CHAT', 'ESCALATION', 'CHAT']) await coder.send(thread, type)
  const pages = []
  for (
    let page = {};
    (page = await waitForInbox(architect, { after: page.cursor, first: 2, seconds: 0 })).outcome === 'READY';
  )
    pages.push(page.reasons)
  expect(pages).toEqual([['ASK', 'CHAT'], ['ASK', 'CHAT'], ['CHAT']])
})
