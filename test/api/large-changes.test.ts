// Changes that grow with a workspace are made in slices, or refused at once. bench/neighbours.ts times them.
import { expect, test, vi } from 'vitest'
import { refusal } from '../support/client.js'
import { converse } from '../support/conversations.js'
import { startDelegation } from '../support/delegation.js'
import { worker } from '../support/workers.js'

const MANY = 450

/** A root task with many sub-threads, each of them Helper's. */
async function startTree() {
  const started = await startDelegation()
  const { admin, coder, thread } = started
  const helper = await admin.agent('Helper')
  const create = (i) =>
    `t${i}: createThread(input: { outerThreadId: $id, task: { child: "Helper", content: "Part" } }) { __typename }`
  const some = `mutation ($id: ID!) { ${Array.from({ length: 10 }, (_, i) => create(i)).join(' ')} }`
  await Promise.all(Array.from({ length: MANY / 10 }, () => coder.query(some, thread)))
  const count = async (filter) =>
    (await admin.query('query ($filter: ThreadFilter) { threadCount(filter: $filter) }', { filter })).threadCount
  return { ...started, helper, count }
}

const commitsOf = async ({ services }, kind) =>
  new Set((await services.reader.event.findMany({ where: { kind } })).map(({ mark }) => mark)).size

test.each([
  ['closing a root', ({ architect, thread }) => architect.close(thread, 'ABANDONED'), 0],
  [
    'reassigning it',
    ({ architect, thread }) => architect.mutate('reassignThread', { threadId: thread.id, child: 'Helper' }),
    1,
  ],
  ['retiring their child', ({ admin }) => admin.mutate('retireAgent', { name: 'Helper' }), 1],
  ['retiring their parent', ({ admin }) => admin.mutate('retireAgent', { name: 'Coder' }), 0],
])('%s ends many sub-threads in several commits, and returns when all have ended', async (_, act, left) => {
  const tree = await startTree()
  await act(tree)
  expect(await tree.count({ status: ['ACTIVE'] })).toBe(left)
  expect(await commitsOf(tree.parley, 'THREAD_CLOSED')).toBeGreaterThan(3)
  expect(await tree.parley.services.reader.job.count()).toBe(0)
})

test('a server that stops halfway through finishes the rest when it is back', async () => {
  const { parley, clock, architect, thread, count } = await startTree()
  vi.spyOn(parley.services.hooks, 'finishJobs').mockResolvedValue()
  await architect.close(thread, 'ABANDONED')
  expect(await count({ status: ['ACTIVE'] })).toBeGreaterThan(MANY / 2)
  await parley.restart()
  await clock.advance(1)
  await expect.poll(() => count({ status: ['ACTIVE'] })).toBe(0)
})

test("a long queue's idle clocks stop when a worker comes, and start when it goes", async () => {
  const { parley, helper } = await startTree()
  const idle = () => parley.services.reader.thread.count({ where: { depth: 2, idleSince: { not: null } } })
  const one = worker(helper, 'a')
  await one.claim({ first: 0 })
  await expect.poll(idle).toBe(0)
  await one.beat({ leaving: true })
  await expect.poll(idle).toBe(MANY)

  // The claim is answered without waiting for that, or a worker's lease could run out before it had heard.
  const finishJobs = vi.spyOn(parley.services.hooks, 'finishJobs').mockReturnValue(new Promise(() => {}))
  expect(await worker(helper, 'b').claim()).toHaveLength(1)
  expect(finishJobs).toHaveBeenCalledOnce()
})

test('a batch that would fill too many inboxes is refused whole, and a long thread is erased whole', async () => {
  const { parley, admin } = await startDelegation()
  const talk = await converse(admin, await admin.agents(...'abcde'))
  const chats = (count) => ({
    messages: Array.from({ length: count }, () => ({ threadId: talk.id, type: 'CHAT', content: 'Hi' })),
  })
  expect(await refusal(admin.mutate('sendMessages', chats(500)))).toMatchObject({
    code: 'TOO_LARGE',
    message: expect.stringContaining('first 401'),
  })
  for (const count of [400, 400, 400]) await admin.mutate('sendMessages', chats(count))
  expect((await admin.thread(talk)).messageCount).toBe(1201)

  await admin.close(talk, 'COMPLETED')
  await admin.mutate('deleteThread', { threadId: talk.id })
  const { message, inboxItem } = parley.services.reader
  const where = { threadId: talk.id }
  expect([
    await message.count({ where }),
    await inboxItem.count({ where: { ...where, acknowledgedAt: null } }),
  ]).toEqual([0, 0])
})
