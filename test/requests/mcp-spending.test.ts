import { expect, test } from 'vitest'
import { decide, pauseOf, runOf } from '../support/budgets.js'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { mcp } from '../support/mcp.js'
import { startParley } from '../support/parley.js'

test('a parent sets a budget, and its child reports usage until both are told of the pause', async () => {
  const { admin } = await startParley()
  const [parent, child] = (await admin.agents('Editor', 'Writer', 'Artist')).map((agent) => mcp(agent))
  const task = { child: 'Writer', task: 'Write', budget: { cost: 2, tokens: null }, waitSeconds: 0 }
  const { threadId } = await parent.call('delegate', task)
  const spend = async () => (await child.call('report_usage', { threadId, cost: 1, inputTokens: 10 })).summary
  const look = async () => (await parent.call('wait', { id: threadId, waitSeconds: 0 })).summary

  expect(await spend()).toBe('RECORDED.')
  expect(await spend()).toMatch(/^RECORDED. Stop work on task thr_\w+. It is PAUSED/)
  expect(await look()).toMatch(/^NOT FINISHED YET.*It is PAUSED/)
  expect((await child.call('read', { id: threadId })).summary).toContain('PAUSED')
  expect(await codeOf(child.call('delegate', { child: 'Artist', task: 'Draw', waitSeconds: 0 }))).toBe('PAUSED')

  await decide(admin, await pauseOf(admin, { id: threadId }))
  expect(await look()).not.toContain('PAUSED')
  expect(await admin.thread({ id: threadId }, 'budget { cost tokens } usage { cost inputTokens }')).toMatchObject({
    budget: { cost: 4, tokens: null },
    usage: { cost: 2, inputTokens: 20 },
  })
})

test("a bad report or budget is refused by name, and so is a report for a stranger's task", async () => {
  const { admin, coder, thread } = await startDelegation()
  const threadId = thread.id
  const calls = [
    ['report_usage', { threadId, model: 'gpt-4o' }, 'Give a cost'],
    ['report_usage', { threadId, cost: -1 }, 'cost:'],
    ['report_usage', { threadId, inputTokens: 1, cachedTokens: 2 }, 'cachedTokens'],
    ['delegate', { child: 'Architect', task: 'Go', budget: { dollars: 5 } }, 'dollars'],
    ['delegate', { child: 'Architect', task: 'Go', budget: { steps: 0 } }, 'budget.steps'],
  ]
  for (const [name, input, words] of calls)
    expect(await refusal(mcp(coder).call(name, input))).toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringContaining(words),
    })
  expect(await codeOf(mcp(await admin.agent('Stranger')).call('report_usage', { threadId, cost: 1 }))).toBe('NOT_FOUND')
  expect((await runOf(admin, thread.run.key)).usage.cost).toBeNull()
})
