import { generateText, simulateReadableStream, stepCountIs, streamText, tool, ToolLoopAgent } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { ModelTools, tracked } from '../../src/client/index.js'
import { decide, pauseOf, runOf, stepsOf } from '../support/budgets.js'
import { startDelegation } from '../support/delegation.js'
import { hosted, latch } from '../support/sdk.js'

const usage = { inputTokens: { total: 1000, cacheRead: 400 }, outputTokens: { total: 100 } }

/** Each reply is a text, or a tool's name and input. Like some providers, it gives every call the same id. */
function modelOf(replies: (string | [string, object])[], beforeReply = async () => {}) {
  const calls = []
  const next = async () => {
    const reply = replies[calls.push(true) - 1]
    await beforeReply()
    if (typeof reply === 'string') return { text: reply, finishReason: { unified: 'stop' } }
    const call = { type: 'tool-call', toolCallId: 'call_0', toolName: reply[0], input: JSON.stringify(reply[1]) }
    return { call, finishReason: { unified: 'tool-calls' } }
  }
  const model = new MockLanguageModelV3({
    modelId: 'gpt-4o',
    async doGenerate() {
      const { text, call, finishReason } = await next()
      return { content: [call ?? { type: 'text', text }], finishReason, usage, warnings: [] }
    },
    async doStream() {
      const { text, call, finishReason } = await next()
      const words = ['text-start', 'text-delta', 'text-end'].map((type) => ({ type, id: 't', delta: text }))
      const chunks = [...(call ? [call] : words), { type: 'finish', finishReason, usage }]
      return { stream: simulateReadableStream({ chunks }) }
    },
  })
  return { model, calls }
}

const toolOf = (execute) => tool({ inputSchema: z.object({ n: z.number() }), execute })
const stopWhen = stepCountIs(10)
const ended = (admin, thread) => expect.poll(async () => (await admin.thread(thread)).status)

const CALLS = {
  generateText: async (options) => (await generateText({ ...options, prompt: 'Go' })).text,
  streamText: (options) => streamText({ ...options, prompt: 'Go' }).text,
  ToolLoopAgent: async (options) => (await new ToolLoopAgent(options).generate({ prompt: 'Go' })).text,
}

test('usage and every kind of tool call are recorded, up to the call that closes the task', async () => {
  const { admin, coder, thread } = await startDelegation()
  const { model } = modelOf([
    ['double', { n: 2 }],
    ['count', { n: 3 }],
    ['broken', { n: 1 }],
    ['missing', {}],
    ['complete', { result: 'Done' }],
  ])
  const tools = {
    double: toolOf(({ n }) => ({ twice: n * 2 })),
    count: toolOf(async function* ({ n }) {
      for (let i = 1; i <= n; i++) yield `at ${i}`
    }),
    broken: toolOf(() => Promise.reject(new Error('No disk'))),
  }
  const heard = []
  const refused = []
  const done = latch()
  const handler = async (turn) => {
    await CALLS.generateText(
      tracked(turn, {
        model,
        tools: { ...tools, ...new ModelTools(turn).aiSdk },
        stopWhen: [() => turn.finished, stopWhen],
        prepareStep: ({ stepNumber }) => void heard.push(stepNumber),
        onStepFinish: ({ toolCalls }) => heard.push(toolCalls[0].toolName),
      }),
    )
    done.open()
  }
  await hosted(coder, () => handler, { log: ({ event, why }) => event === 'refused' && refused.push(why) })
  await done.opened

  expect(await stepsOf(admin, thread, 'title status input output')).toEqual([
    { title: 'double', status: 'SUCCEEDED', input: '{"n":2}', output: '{"twice":4}' },
    { title: 'count', status: 'SUCCEEDED', input: '{"n":3}', output: 'at 3' },
    { title: 'broken', status: 'FAILED', input: '{"n":1}', output: 'No disk' },
    { title: 'missing', status: 'FAILED', input: '{}', output: expect.stringContaining('unavailable tool') },
  ])
  const spent = (await runOf(admin, thread.run.key)).usage
  expect(spent).toMatchObject({ inputTokens: 5000, cachedTokens: 2000, outputTokens: 500, estimatedCost: spent.cost })
  expect(spent.cost).toBeGreaterThan(0)
  expect([heard.join(), refused]).toEqual(['0,double,1,count,2,broken,3,missing,4,complete', []])
})

test.each(Object.keys(CALLS))('%s stops at a budget, and hands in a result that reaches the next', async (name) => {
  const { admin, coder, thread } = await startDelegation({ budget: { tokens: 2200 } })
  const { model, calls } = modelOf([['go', { n: 1 }], ['go', { n: 2 }], ['go', { n: 3 }], 'Done'])
  await hosted(
    coder,
    () => (turn) => CALLS[name](tracked(turn, { model, tools: { go: toolOf(() => 'ok') }, stopWhen })),
  )
  await expect.poll(() => pauseOf(admin, thread)).toMatchObject({ reason: 'BUDGET' })
  expect([(await stepsOf(admin, thread)).length, calls.length]).toEqual([2, 2])
  await decide(admin, await pauseOf(admin, thread))
  await ended(admin, thread).toBe('COMPLETED')
  expect((await runOf(admin, thread.run.key)).usage.inputTokens).toBe(4000)
})

test('a tool that the model calls during a pause never runs if the task is aborted, and the call still counts', async () => {
  const { admin, coder, thread } = await startDelegation()
  const [replied, over] = [latch(), latch()]
  let ran = false
  await hosted(coder, () => async (turn) => {
    const { model } = modelOf([['deploy', { n: 1 }], 'Done'], async () => {
      await Promise.all([
        new Promise((resolve) => turn.onPause(resolve)),
        admin.mutate('pause', { threadId: thread.id }),
      ])
      replied.open()
    })
    const tools = { deploy: toolOf(() => (ran = true)) }
    return CALLS.generateText(tracked(turn, { model, tools, stopWhen })).finally(over.open)
  })
  await replied.opened
  await admin.send(thread, 'ABORT')
  await over.opened
  expect([ran, (await runOf(admin, thread.run.key)).usage.outputTokens]).toEqual([false, 100])
})

test("an answer's usage counts for the thread that asked", async () => {
  const { admin, coder, thread } = await startDelegation()
  const onConsultation = (_ask, me) => CALLS.generateText(tracked(me, { model: modelOf(['Left']).model }))
  await hosted(await admin.agent('Expert'), () => () => {}, { onConsultation })
  await hosted(coder, () => async (turn) => (await turn.consult('Expert', 'Which way?')).answer)
  await ended(admin, thread).toBe('COMPLETED')
  expect((await runOf(admin, thread.run.key)).usage.outputTokens).toBe(100)
})

test('a model can set a budget on what it delegates, and reports usage only if it is offered that', async () => {
  const { admin, coder, thread } = await startDelegation()
  await hosted(await admin.agent('Tester'), () => async (turn) => {
    return JSON.stringify((await admin.thread(turn.thread, 'budget { cost steps }')).budget)
  })
  await hosted(coder, () => async (turn) => {
    const usual = new ModelTools(turn)
    const results = [
      await usual.call('report_usage', { cost: 1 }),
      await new ModelTools(turn, { only: ['report_usage'] }).call('report_usage', { cost: 2 }),
      await usual.call('delegate', { child: 'Tester', task: 'Test', budget: { cost: 3, steps: null } }),
    ]
    return results.join('\n')
  })
  await ended(admin, thread).toBe('COMPLETED')
  expect((await admin.thread(thread)).result).toMatch(/^REFUSED.*\nRECORDED.\n[^]*\{"cost":3,"steps":null\}$/)
  expect((await runOf(admin, thread.run.key)).usage.cost).toBe(2)
})
