import { getOperationAST } from 'graphql'
import { expect, test } from 'vitest'
import { startParley } from '../support/parley.js'
import { latch, sdk } from '../support/sdk.js'

/** `requests` has the name of each operation of the SDK, and `hold` can keep one from running. */
async function start(settings = {}, hold = async (_name) => {}) {
  const requests = []
  const onExecute = async ({ args }) => {
    const name = getOperationAST(args.document).name?.value
    if (name?.startsWith('CreateThread')) await hold(requests[requests.push(name) - 1])
  }
  const { admin, logs } = await startParley(settings, { plugins: [{ onExecute }] })
  const [lead] = await admin.agents('Lead', 'Coder')
  const parent = sdk(lead)
  const titles = async () => (await admin.query('{ threads { nodes { id title } } }')).threads.nodes
  /** Each task's outcome: the title of its thread, or its error. */
  async function delegate(...tasks) {
    const outcomes = await Promise.allSettled(tasks.map((task) => parent.delegate({ child: 'Coder', ...task })))
    const stored = await titles()
    return outcomes.map(
      ({ value, reason }) => stored.find(({ id }) => id === value?.id)?.title ?? reason.code ?? reason,
    )
  }
  return { requests, delegate, titles, logs }
}

test('tasks of one tick share a request, and each is stored or refused by itself', async () => {
  const { requests, delegate, titles } = await start()
  const keyed = { content: 'c', idempotencyKey: 'once' }
  expect(
    await delegate({ content: 'a' }, { content: 'b', child: 'Nobody' }, keyed, keyed, { content: 'd', retries: NaN }),
  ).toEqual(['a', 'NOT_FOUND', 'c', 'c', 'INVALID_INPUT'])
  expect(await delegate({ ...keyed, content: 'other' }, { content: 'e' }, keyed)).toEqual(['CONFLICT', 'e', 'c'])
  expect(await delegate({ content: 'f' })).toEqual(['f'])
  expect(requests).toEqual(['CreateThreads', 'CreateThreads', 'CreateThread'])
  expect(await titles()).toHaveLength(4)
})

test('a request that is refused whole fails only the task that is at fault', async () => {
  const { delegate } = await start({ PARLEY_MAX_BATCH_SIZE: '2' })
  expect(await delegate({ content: 'a' }, { content: 7 })).toEqual(['a', 'INVALID_INPUT'])
  expect(await delegate({ content: 'b' }, { content: 'c' }, { content: 'd' })).toEqual(['b', 'c', 'd'])
})

test('cancelling one task of a request leaves the others to be stored, once', async () => {
  const [cancel, held] = [new AbortController(), latch()]
  const { delegate, titles, logs } = await start({}, async (name) => {
    if (name !== 'CreateThreads') return
    cancel.abort('not wanted')
    await held.opened
  })
  expect(await delegate({ content: 'a' }, { content: 'b', signal: cancel.signal })).toEqual(['a', 'not wanted'])
  // The request that was given up still arrives.
  held.open()
  await expect.poll(() => logs.filter(({ operation }) => operation === 'createThread')).toHaveLength(3)
  expect((await titles()).filter(({ title }) => title === 'a')).toHaveLength(1)
})
