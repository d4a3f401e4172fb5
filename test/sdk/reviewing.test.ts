import { expect, test } from 'vitest'
import { FinalError, ModelTools } from '../../src/client/index.js'
import { mcp } from '../support/mcp.js'
import { aborted, hosted, sdk, team } from '../support/sdk.js'

const author = () => (turn) => `Try ${turn.thread.attempt}`

test("a handler, a model's tool and the parent each give a verdict in turn", async () => {
  const { admin, architect, coder, expert } = await team()
  await hosted(coder, author)
  await hosted(expert, () => (turn) => (turn.content.includes('Try 1') ? turn.sendBack('Again') : turn.accept()))
  await hosted(await admin.agent('Model'), () => async (turn) => {
    const tools = new ModelTools(turn)
    expect(tools.names).not.toContain('complete')
    await tools.call('review', { verdict: 'ACCEPT' })
  })
  const seen = []
  const task = await sdk(architect).delegate({
    child: coder.name,
    content: 'Go',
    reviewers: ['Expert', 'Model', 'Architect'],
    onReview: (result) => (seen.push(result) === 1 ? 'Once more' : undefined),
  })
  expect([await task.result(), seen]).toEqual(['Try 3', ['Try 2', 'Try 3']])
})

test('an MCP client is told that its result is not accepted yet, and reviews with a tool', async () => {
  const { admin, architect, coder, expert } = await team()
  const { id: threadId } = await architect.delegate(coder, 'Go', { reviewers: ['Expert'] })
  expect((await mcp(coder).call('complete', { threadId, result: 'Done' })).summary).toContain('HANDED IN')
  const { task } = (await admin.thread({ id: threadId }, 'review { task { id } }')).review
  await mcp(expert).call('review', { threadId: task.id, verdict: 'ACCEPT' })
  expect((await admin.thread({ id: threadId })).status).toBe('COMPLETED')
})

test('a FinalError uses none of the retries', async () => {
  const { architect, coder } = await team()
  await hosted(coder, () => () => Promise.reject(new FinalError('No such file')))
  const task = await sdk(architect).delegate({ child: coder.name, content: 'Go', retries: 3 })
  expect(await task.ended()).toMatchObject({ status: 'FAILED', attempt: 1 })
})

test('a handler whose own failure earns a retry is not told of a restart, unless it outstays its grace', async () => {
  const { architect, coder } = await team()
  const signals = []
  const handler = async (turn) => {
    signals.push(turn.signal)
    await turn.fail('No network')
    await aborted(turn.signal)
  }
  const { clock } = await hosted(coder, () => handler, { graceSeconds: 7 })
  await architect.delegate(coder, 'Go', { retries: 1 })
  await expect.poll(() => clock.hasTimerIn(7)).toBe(true)
  expect(signals[0].aborted).toBe(false)
  await clock.advance(7)
  expect(signals[0].reason).toMatchObject({ why: 'restarted' })
})
