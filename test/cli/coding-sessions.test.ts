import { RequestError } from '@agentclientprotocol/sdk/unstable'
import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { coding, stepsOf, usageOf } from '../support/coding-agent.js'
import { isRunning, pidsIn } from '../support/process.js'

const DAEMON = 'setsid sleep 300 >/dev/null & echo $! >> pids'
const stateOf = async (admin, thread) => (await admin.thread(thread, 'state')).state
const context = (used: number, amount?: number) => ({
  used,
  size: 200_000,
  cost: amount && { amount, currency: 'USD' },
})

test('each tool call is a step, with its command and output or its diff', async () => {
  const { agent, admin, start, end } = await coding()
  const thread = await start()
  const prompt = await agent.next()
  const piece = (data) =>
    prompt.update('tool_call_update', { toolCallId: 'a', _meta: { terminal_output_delta: { data } } })
  await prompt.update('tool_call', { toolCallId: 'a', title: 'Terminal', kind: 'execute', rawInput: {} })
  await prompt.update('tool_call_update', { toolCallId: 'a', title: 'make', rawInput: { command: 'make' } })
  await piece('one\n')
  await expect.poll(() => stepsOf(admin, thread)).toMatchObject([{ status: 'RUNNING', output: 'one\n' }])
  await piece('two\n')
  await prompt.update('tool_call_update', { toolCallId: 'a', status: 'failed' })
  await prompt.use(
    { kind: 'edit', content: [{ type: 'diff', path: '/a.css', oldText: 'red\n', newText: 'blue\n' }] },
    { content: [{ type: 'content', content: { type: 'text', text: 'Saved.' } }] },
  )
  await prompt.update('tool_call', { toolCallId: 'b', title: 'Never ends' })
  await prompt.finish('Done.')
  await end(thread)
  expect(await stepsOf(admin, thread)).toMatchObject([
    { title: 'make', kind: 'EXECUTE', status: 'FAILED', input: 'make', output: 'one\ntwo\n' },
    {
      kind: 'EDIT',
      status: 'SUCCEEDED',
      files: ['/a.css'],
      input: expect.stringContaining('-red\n+blue'),
      output: 'Saved.',
    },
    { title: 'Never ends', status: 'CANCELLED' },
  ])
})

test("usage is estimated in mid-turn, and the agent's own figures then replace that", async () => {
  const { agent, admin, cli, start, end } = await coding({ deaf: true })
  const thread = await start()
  const first = await agent.next()
  for (const used of [1000, 2000]) {
    await first.update('usage_update', context(used - 10))
    await first.update('usage_update', context(used))
    await first.use({})
  }
  await expect.poll(() => usageOf(admin, thread)).toMatchObject({ inputTokens: 3000, cachedTokens: 800, cost: null })

  const usage = { inputTokens: 100, cachedReadTokens: 800, cachedWriteTokens: 100, outputTokens: 50, totalTokens: 1050 }
  await first.update('usage_update', context(2000, 0.25))
  await cli.ok('send', thread.id, 'Hurry.')
  await expect.poll(() => first.cancelled).toBe(true)
  first.respond({ stopReason: 'cancelled', usage })
  const second = await agent.next()
  await second.update('usage_update', context(2100, 0.75))
  await second.finish('Done.', { usage })
  await end(thread)
  expect(await usageOf(admin, thread)).toEqual({ inputTokens: 2000, cachedTokens: 1600, outputTokens: 100, cost: 0.75 })
})

test('a resumed session is charged only what is new, whether its total goes on or begins again', async () => {
  const { agent, admin, start } = await coding({ deaf: true })
  const thread = await start()
  const claude = { '_claude/model': 'claude-sonnet-4-5' }
  // The last is priced from its tokens, at $3 a million.
  for (const [total, charged, _meta] of [
    [0.5, 0.5],
    [0.75, 0.75],
    [0.25, 1],
    [0.5, 1.3, claude],
  ]) {
    const prompt = await agent.next()
    await prompt.say('Working.')
    await prompt.update('usage_update', { ...context(1000, total), _meta })
    await admin.mutate('pause', { threadId: thread.id })
    await expect.poll(() => prompt.cancelled).toBe(true)
    prompt.respond({ stopReason: 'cancelled', usage: { inputTokens: 100_000, outputTokens: 0, totalTokens: 100_000 } })
    await expect.poll(() => prompt.socket.destroyed).toBe(true)
    await expect.poll(() => usageOf(admin, thread)).toMatchObject({ cost: charged })
    await admin.mutate('resume', { threadId: thread.id })
  }
})

test('the estimate for a prompt that gives no figures stays, beside what the next process reports', async () => {
  const { agent, admin, start, end } = await coding()
  const thread = await start()
  const first = await agent.next()
  await first.update('usage_update', context(3000))
  await admin.mutate('pause', { threadId: thread.id })
  await expect.poll(() => first.socket.destroyed).toBe(true)
  await admin.mutate('resume', { threadId: thread.id })
  await (await agent.next()).finish('Done.', { usage: { inputTokens: 500, outputTokens: 5, totalTokens: 505 } })
  await end(thread)
  expect(await usageOf(admin, thread)).toMatchObject({ inputTokens: 3500, outputTokens: 5 })
})

test('what an answer to a consultation costs counts for the thread that asked', async () => {
  const { agent, admin } = await coding()
  const asker = await admin.agent('Asker')
  const thread = await admin.delegate(asker)
  await asker.consult({ name: 'Worker' }, 'Is MD5 safe?', { threadId: thread.id })
  // As Gemini CLI gives it.
  const _meta = {
    quota: { model_usage: [{ model: 'gemini-2.5-pro', token_count: { input_tokens: 700, output_tokens: 5 } }] },
  }
  await (await agent.next()).finish('No.', { _meta })
  await expect
    .poll(() => usageOf(admin, thread))
    .toMatchObject({ inputTokens: 700, outputTokens: 5, cost: expect.any(Number) })
})

test.for(['resume', 'load'])(
  'a pause ends all that runs, and the work goes on in its session, by %s',
  async (resumes) => {
    const { agent, admin, start, end, cwd } = await coding({ resumes, before: DAEMON })
    const thread = await start('Paint it')
    const first = await agent.next()
    await first.update('tool_call', { toolCallId: 'a', title: 'make' })
    const [daemon] = await pidsIn(cwd, 1)
    await admin.mutate('pause', { threadId: thread.id })
    await expect.poll(() => isRunning(daemon)).toBe(false)
    await admin.send(thread, 'CHAT', 'Use navy.')
    expect([first.cancelled, agent.asked('initialize').length]).toEqual([true, 1])

    await admin.mutate('resume', { threadId: thread.id })
    const second = await agent.next()
    expect(second.sessionId).toBe(first.sessionId)
    expect(second.text).toMatch(/^You were interrupted[^]*> Use navy\./)
    expect(second.text).not.toContain('Paint it')
    expect(agent.asked('session/set_mode')).toHaveLength(2)
    await second.finish('Painted.')
    expect(await end(thread)).toMatchObject({ result: 'Painted.', attempt: 1 })
    expect(await stepsOf(admin, thread)).toMatchObject([{ title: 'make', status: 'CANCELLED' }])
  },
)

test('a budget stops a long turn of an agent that reports nothing, whose process is kept if it cannot resume', async () => {
  const { agent, admin, start, end } = await coding({ resumes: null })
  const thread = await start('Go', { budget: { tokens: 20_000 } })
  const first = await agent.next()
  for (const page of [1, 2, 3, 4]) await first.use({ title: `Page ${page}` }, { rawOutput: 'word'.repeat(5000) })
  await expect.poll(() => first.cancelled).toBe(true)
  expect(await admin.thread(thread, 'pause { reason }')).toEqual({ pause: { reason: 'BUDGET' } })
  await admin.mutate('setBudget', { threadId: thread.id, budget: { tokens: 1e6 } })
  const second = await agent.next()
  expect(second.socket === first.socket).toBe(true)
  await second.finish('Done.')
  expect((await end(thread)).result).toBe('Done.')
})

test('a result whose own cost reaches the budget is kept', async () => {
  const { agent, start, end } = await coding()
  const thread = await start('Go', { budget: { tokens: 5000 } })
  const prompt = await agent.next()
  await prompt.finish('Done.', { usage: { inputTokens: 9000, outputTokens: 10, totalTokens: 9010 } })
  expect((await end(thread)).result).toBe('Done.')
})

test('work that is sent back resumes its session, and is told everything if that is gone', async () => {
  const { agent, admin, start } = await coding()
  const thread = await start('Paint it')
  const handIn = async (result: string, objection?: string) => {
    const prompt = await agent.next()
    await cliOf({ url: admin.url, token: agent.token() }).ok('complete', result, '--thread', thread.id, '--keep-open')
    await prompt.finish('Handed in.')
    await expect.poll(() => stateOf(admin, thread)).toBe('IN_REVIEW')
    if (result === 'Green.') agent.sessions.clear()
    if (objection) await admin.send(thread, 'CHAT', objection)
    return prompt
  }
  const [first, second, third] = [
    await handIn('Red.', 'Not red.'),
    await handIn('Green.', 'Not green.'),
    await handIn('Blue.'),
  ]
  expect(second.sessionId).toBe(first.sessionId)
  expect(second.text).toMatch(/^Your result was sent back[^]*> Not red\.$/)
  expect(third.sessionId).not.toBe(first.sessionId)
  expect(third.text).toMatch(/> Paint it[^]*> Red\.[^]*> Not red\.[^]*> Green\.[^]*> Not green\./)
})

test("a provider's rate limit puts the task back until it may go on, in the same session", async () => {
  const { agent, admin, cli, clock, worker, start, end } = await coding()
  const thread = await start()
  const limits = [
    [RequestError.internalError({ errorKind: 'rate_limit' }, 'Slow down.'), 60],
    [new RequestError(429, 'Try again later.'), 120],
    [new RequestError(-32003, 'Quota exceeded', { resetsAt: new Date(Date.now() + 7_200_000).toISOString() }), 7200],
    [RequestError.internalError({ codexErrorInfo: 'usageLimitExceeded' }), 480],
  ]
  for (const [error, seconds] of limits) {
    const prompt = await agent.next()
    await prompt.say('Working.')
    prompt.refuse(error)
    await expect.poll(() => stateOf(admin, thread)).toBe('QUEUED')
    expect(await cli.ok('why', thread.id)).toContain('rate limit')
    await clock.advance(seconds * 0.9)
    expect(await stateOf(admin, thread)).toBe('QUEUED')
    await clock.advance(seconds * 0.1 + 1)
  }
  await (await agent.next()).finish('Done.')
  expect((await end(thread)).result).toBe('Done.')
  expect(agent.asked('session/new')).toHaveLength(1)
  expect(worker.output.stdout).toContain('The task goes back to the queue for')
})
