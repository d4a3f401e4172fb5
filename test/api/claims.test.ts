import { expect, test } from 'vitest'
import { codeOf, startDelegation } from '../support/delegation.js'
import { reasonsOf } from '../support/inbox.js'
import { inOneBatch } from '../support/stored.js'

const CLAIM = 'claim leaseEndsAt items { id reason lapsedClaims }'
const NOTHING = { claim: null, leaseEndsAt: null, items: [] }

const claim = (worker, input = {}) => worker.mutate('claimInbox', input, CLAIM)
const renew = (worker, { claim }, leaseSeconds?) => worker.mutate('renewClaim', { claim, leaseSeconds }, CLAIM)
const finish = (worker, { claim, items }) =>
  worker.mutate('acknowledge', { claim, ids: items.map(({ id }) => id) }, 'count')

function chat(sender, thread, length) {
  const messages = Array.from({ length }, () => ({ threadId: thread.id, type: 'CHAT', content: '' }))
  return sender.mutate('sendMessages', { messages })
}

test('a claim holds the most urgent free items for a minute, and they stay in the inbox', async () => {
  const { architect, coder, thread, clock } = await startDelegation()
  await chat(coder, thread, 2)
  await coder.send(thread, 'ESCALATION')
  expect(await claim(architect)).toMatchObject({
    items: [{ reason: 'ASK' }],
    leaseEndsAt: new Date(clock.now() + 60_000).toISOString(),
  })
  const rest = await claim(architect, { first: 10 })
  expect(await claim(architect)).toEqual(NOTHING)
  expect(await reasonsOf(architect)).toEqual(['ASK', 'CHAT', 'CHAT'])
  expect(await finish(architect, rest)).toEqual({ count: 2 })
  expect(await codeOf(renew(architect, rest))).toBe('CONFLICT')
})

test('a lease lasts while it is renewed, across a restart, and then another worker takes over', async () => {
  const { parley, architect, coder, clock } = await startDelegation()
  const first = await claim(coder, { leaseSeconds: 10 })
  await clock.advance(9)
  expect(await codeOf(renew(architect, first))).toBe('CONFLICT')
  await renew(coder, first, 10)
  await parley.restart()
  await clock.advance(9)
  expect(await claim(coder)).toEqual(NOTHING)

  await clock.advance(1)
  const second = await claim(coder)
  expect(second.items).toEqual([{ ...first.items[0], lapsedClaims: 1 }])
  expect(await codeOf(renew(coder, first))).toBe('CONFLICT')
  expect(await codeOf(finish(coder, first))).toBe('CONFLICT')
  expect(await finish(coder, second)).toEqual({ count: 1 })
})

test('a late worker may still finish an item that nobody else has taken', async () => {
  const { coder, clock } = await startDelegation()
  const late = await claim(coder, { leaseSeconds: 1 })
  await clock.advance(2)
  expect(await finish(coder, late)).toEqual({ count: 1 })
})

test('after five lapsed claims an item goes to people, until somebody deals with it', async () => {
  const { admin, coder, thread, clock } = await startDelegation()
  const vic = await admin.person('Vic', 'VIEWER')
  for (let lapsedClaims = 0; lapsedClaims < 5; lapsedClaims++) {
    expect(await admin.inbox()).toEqual([])
    expect((await claim(coder, { leaseSeconds: 1 })).items).toMatchObject([{ lapsedClaims }])
    await clock.advance(1)
  }
  expect(await claim(coder)).toEqual(NOTHING)
  const { inbox } = await admin.query(
    '{ inbox { nodes { reason event { ... on InboxEvent { item { reason recipient { name } } } } } } }',
  )
  expect(inbox.nodes).toEqual([
    { reason: 'UNDELIVERABLE', event: { item: { reason: 'DELEGATION', recipient: { name: 'Coder' } } } },
  ])
  expect(await vic.inbox()).toEqual([])
  await admin.close(thread, 'FAILED')
  expect(await admin.inbox()).toEqual([])
})

test('a claim that finds an item lapsed for the last time goes on to the next', async () => {
  const { admin, architect, coder, thread, clock } = await startDelegation()
  await admin.mutate('updateWorkspace', { settings: { maxLapsedClaims: 1 } })
  await chat(architect, thread, 1)
  // Shorter than the watchdog's tick, so that it is the claim which notices.
  await claim(coder, { leaseSeconds: 0.1 })
  await clock.advance(0.1)
  expect((await claim(coder)).items).toMatchObject([{ reason: 'CHAT' }])
  expect(await reasonsOf(admin)).toEqual(['UNDELIVERABLE'])
})

test('a waiting claim takes an item that arrives or comes free, and otherwise returns nothing', async () => {
  const { architect, coder, thread, clock } = await startDelegation()
  async function waitThrough(timer, happen) {
    const waiting = claim(architect, { waitSeconds: 23, leaseSeconds: 7 })
    await expect.poll(() => clock.hasTimerIn(timer)).toBe(true)
    await happen()
    return waiting
  }
  expect(await waitThrough(23, () => clock.advance(23))).toEqual(NOTHING)
  expect((await waitThrough(23, () => chat(coder, thread, 1))).items).toMatchObject([{ lapsedClaims: 0 }])
  expect((await waitThrough(7, () => clock.advance(7))).items).toMatchObject([{ lapsedClaims: 1 }])

  for (const bad of [{ first: -1 }, { leaseSeconds: 0 }, { waitSeconds: -1 }])
    expect(await codeOf(claim(architect, { waitSeconds: 23, ...bad }))).toBe('INVALID_INPUT')
})

test('claims in one batch each get items of their own', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  await chat(coder, thread, 5)
  const ids = (await architect.inbox()).map(({ id }) => id)
  const [, ...claims] = await inOneBatch(parley, [
    () => architect.mutate('acknowledge', { ids: [ids[0]] }),
    ...Array(3).fill(() => claim(architect, { first: 3 })),
  ])
  expect(claims.map(({ items }) => items.map(({ id }) => id))).toEqual([ids.slice(1, 4), [ids[4]], []])
})

test('eight workers drain an inbox together, and never share an item', async () => {
  const { architect, coder, thread } = await startDelegation()
  await chat(coder, thread, 60)
  const ids = (await architect.inbox()).map(({ id }) => id)
  const handled = []
  async function work(first) {
    for (let held; (held = await claim(architect, { first })).claim; await finish(architect, held))
      handled.push(...held.items.map(({ id }) => id))
  }
  await Promise.all([1, 1, 1, 2, 2, 3, 3, 5].map(work))
  expect(handled.sort()).toEqual(ids.sort())
  expect(await architect.inbox()).toEqual([])
})
