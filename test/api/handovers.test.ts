// Work that changes hands at an awkward moment. The simulation of workers found each of these.
import { expect, test } from 'vitest'
import { invite } from '../support/conversations.js'
import { startDelegation } from '../support/delegation.js'
import { inOneBatch } from '../support/stored.js'
import { standing, startAttempt, worker } from '../support/workers.js'

test('an attempt that has handed in cannot take the objection away from the next', async () => {
  const { architect, thread, a, b, turn } = await startAttempt()
  await turn.me.send(thread, 'COMPLETION', 'Built', { keepOpen: true })
  const objection = await architect.send(thread, 'CHAT', 'Add tests')
  await turn.me.mutate('acknowledgeAbout', { ids: [objection.id] })
  await a.finish(turn)
  expect(await b.take()).toMatchObject({ kind: 'REVISION', message: { content: 'Add tests' } })
})

test.for(['acknowledge', 'claimInbox'])('an agent takes up work that its worker handed in with %s', async (how) => {
  const { architect, coder, thread, a, turn } = await startAttempt()
  await turn.me.send(thread, 'COMPLETION', 'Built', { keepOpen: true })
  await a.finish(turn)
  await architect.send(thread, 'CHAT', 'Add tests')
  await coder.mutate(how, how === 'acknowledge' ? { ids: (await coder.inbox()).map(({ id }) => id) } : {})
  expect(await standing(architect, thread)).toEqual(['RUNNING', '1 a COMPLETED', '2 null null'])
})

test('to a guest an objection is a message, which comes again if its worker hands it back', async () => {
  const { admin, architect, thread, turn } = await startAttempt()
  const guest = await admin.agent('Guest')
  await invite(architect, thread, guest)
  await turn.me.send(thread, 'COMPLETION', 'Built', { keepOpen: true })
  await admin.send(thread, 'CHAT', 'Add tests')
  const c = worker(guest, 'c')
  await c.finish(await c.take(), { release: true })
  expect(await c.take()).toMatchObject({ kind: 'MESSAGE', message: { content: 'Add tests' } })
})

test('a notice goes to the next worker when its own leaves in the batch in which it got it', async () => {
  const { parley, architect, coder, thread } = await startDelegation()
  await coder.send(thread, 'COMPLETION', 'Built')
  const [a, b] = [worker(architect, 'a'), worker(architect, 'b')]
  await inOneBatch(parley, [() => a.claim({ notices: true }), () => a.beat({ leaving: true })])
  await b.claim({ notices: true })
  expect(b.notices).toMatchObject([{ reason: 'CLOSING' }])
})

test("an agent's first worker takes over a task that was acknowledged in the same batch", async () => {
  const { parley, coder } = await startDelegation()
  const ids = (await coder.inbox()).map(({ id }) => id)
  const a = worker(coder, 'a')
  await inOneBatch(parley, [() => coder.mutate('acknowledge', { ids }), () => a.claim({ first: 0 })])
  expect(await a.take()).toMatchObject({ kind: 'TASK' })
})

test('a task that goes back into the queue can be claimed, although claims on it had lapsed too often', async () => {
  const { admin, clock, coder } = await startDelegation()
  await admin.mutate('updateWorkspace', { settings: { maxLapsedClaims: 1 } })
  await coder.mutate('claimInbox', { leaseSeconds: 5 })
  await clock.advance(6)
  expect(await admin.inbox()).toMatchObject([{ reason: 'UNDELIVERABLE' }])
  const a = worker(coder, 'a')
  await a.claim({ first: 0 })
  expect(await a.take()).toMatchObject({ kind: 'TASK' })
  expect(await admin.inbox()).toEqual([])
})
