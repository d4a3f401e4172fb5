import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DefaultRequestHandler, InMemoryTaskStore } from 'a2a-sdk-0.3/server'
import { A2AExpressApp } from 'a2a-sdk-0.3/server/express'
import express from 'express'
import { expect, onTestFinished, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { runParley } from '../support/process.js'
import { remoteAgent } from '../support/remote-agent.js'

async function setUp() {
  const [{ admin, clock }, remote] = await Promise.all([startParley(), remoteAgent()])
  const cli = cliOf(admin)
  const work = async (url = remote.url) => {
    const worker = cli(['work', '--as', 'Translator', '--status-interval', '0', '--a2a', url])
    await worker.shows(`hands each to ${url}`)
    return { worker }
  }
  const start = (text = 'Translate it', task = {}) => admin.delegate({ name: 'Translator' }, text, task)
  const sees = (thread, fields: string) => expect.poll(() => admin.thread(thread, fields))
  return { admin, clock, cli, remote, work, start, sees }
}

test('skills become capabilities, a request for input a question, and artifacts the result', async () => {
  const { admin, cli, remote, work, start, sees } = await setUp()
  await work()
  expect((await admin.query('{ agent(name: "Translator") { description capabilities { name tags } } }')).agent).toEqual(
    {
      description: 'Knows many languages',
      capabilities: [{ name: 'translate', tags: ['language'] }],
    },
  )
  const attachments = [{ name: 'a.txt', contentType: 'text/plain', base64: 'aGk=' }]
  const thread = await start('Translate it', { capability: 'translate', arguments: { formal: true }, attachments })
  const first = await remote.next()
  expect(first.message).toMatchObject({
    metadata: { skillId: 'translate' },
    parts: [{ text: 'Translate it' }, { data: { formal: true } }, { raw: 'aGk=', filename: 'a.txt' }],
  })
  first.publish('WORKING', 'Reading it')
  await sees(thread, 'messages { nodes { content } }').toMatchObject({
    messages: { nodes: expect.arrayContaining([{ content: 'Reading it' }]) },
  })
  first.publish('INPUT_REQUIRED', 'Into what?')
  await sees(thread, 'openQuestions { question }').toEqual({ openQuestions: [{ question: 'Into what?' }] })
  await cli.ok('send', thread.id, 'Keep it short.')
  await cli.ok('answer', thread.id, 'French')
  const second = await remote.next()
  expect(second).toMatchObject({ taskId: first.taskId, text: 'French\n\nKeep it short.' })

  // It needs a sign-in, and goes on by itself after that.
  second.publish('AUTH_REQUIRED', 'Sign in first.')
  await sees(thread, 'openQuestions { question }').toEqual({ openQuestions: [{ question: 'Sign in first.' }] })
  remote.refusals.push(503)
  second.add('words', [{ text: 'Sa' }])
  second.add('words', [{ text: 'lut' }], true)
  second.add('more', [{ data: { words: 1 } }, { raw: 'c2FsdXQ=', filename: 'fr.txt' }])
  second.publish('COMPLETED')
  await sees(thread, 'result').toEqual({ result: 'Salut\n\n{"words":1}' })
  const { messages } = await admin.thread(thread, 'messages { nodes { type attachments { name size } } }')
  expect(messages.nodes).toContainEqual({ type: 'COMPLETION', attachments: [{ name: 'fr.txt', size: 5 }] })

  await sees(await start('Quick one'), 'result').toEqual({ result: 'Re: Quick one' })
  const ask = await admin.consult({ name: 'Translator' }, 'Quick question')
  await expect.poll(() => cli.json('show', ask.id)).toMatchObject({ answer: 'Re: Quick question' })
})

test('a new attempt picks up the same remote task, also in mid-question, and an abort cancels it', async () => {
  const { admin, clock, cli, remote, work, start, sees } = await setUp()
  const env = { PARLEY_URL: admin.url(), PARLEY_TOKEN: admin.token }
  const killed = runParley(['work', '--as', 'Translator', '--a2a', remote.url], { env })
  await expect.poll(() => killed.output.stdout + killed.output.stderr).toContain('is ready')
  const thread = await start()
  const first = await remote.next()
  first.publish('INPUT_REQUIRED', 'Into what?')
  await sees(thread, 'openQuestions { question }').toEqual({ openQuestions: [{ question: 'Into what?' }] })
  await killed.kill('SIGKILL')
  await cli.ok('answer', thread.id, 'French')
  await expect
    .poll(async () => (await clock.advance(5), admin.thread(thread, 'attempts { outcome }')))
    .toEqual({ attempts: [{ outcome: 'LOST' }] })
  const { worker } = await work()
  const second = await remote.next()
  expect(second).toMatchObject({ taskId: first.taskId, text: 'French' })
  second.publish('WORKING', 'Halfway')
  const reports = () =>
    admin.thread(thread, 'messages { nodes { attempt content } }').then(({ messages }) => messages.nodes)
  await expect.poll(reports).toContainEqual({ attempt: 2, content: 'Halfway' })
  await worker.interrupt()
  await work()
  await expect.poll(reports).toContainEqual({ attempt: 3, content: 'Halfway' })
  expect(remote.cancelled).toEqual([])

  await cli.ok('abort', thread.id)
  await expect.poll(() => remote.cancelled).toEqual([first.taskId])
  expect(remote.calls).toHaveLength(2)
})

test('a failure is retried as a new task, sent-back work stays in its context, and a rate limit uses up no attempt', async () => {
  const { admin, clock, cli, remote, work, start, sees } = await setUp()
  await admin.mutate('updateWorkspace', { settings: { workerLeaseSeconds: 300 } })
  await work()
  remote.refusals.push(429)
  const thread = await start('Translate it', { retries: 1, reviewers: ['admin'] })
  await expect.poll(() => cli.ok('why', thread.id)).toContain('rate limit')
  await clock.advance(61)
  const first = await remote.next()
  first.publish('FAILED', 'No dictionary.')
  await sees(thread, 'attempts { error }').toMatchObject({
    attempts: expect.arrayContaining([{ error: 'The remote task failed.\n\nNo dictionary.' }]),
  })
  await clock.advance(3)
  const second = await remote.next()
  expect(second.taskId).not.toBe(first.taskId)
  second.publish('COMPLETED', 'Salut')
  await sees(thread, 'inReview').toEqual({ inReview: true })
  const { resultId } = (await admin.thread(thread, 'review { resultId }')).review
  await admin.mutate('giveVerdict', { threadId: thread.id, resultId, verdict: 'SEND_BACK', feedback: 'More formal.' })
  const third = await remote.next()
  expect(third.message).toMatchObject({ contextId: second.contextId, referenceTaskIds: [second.taskId] })
  expect(third.text).toMatch(/^Translate it[^]*More formal\./)
})

test('as a reviewer, it gives its verdict in its first word', async () => {
  const { admin, remote, work, sees } = await setUp()
  await work()
  const author = await admin.agent('Author')
  const thread = await admin.delegate(author, 'Write it', { reviewers: ['Translator'] })
  for (const [content, verdict] of [
    ['Helo', 'SEND_BACK: Mind the spelling.'],
    ['Hello', '**ACCEPT**'],
  ]) {
    await sees(thread, 'inReview').toEqual({ inReview: false })
    await author.mutate('sendMessage', { threadId: thread.id, type: 'COMPLETION', content })
    const review = await remote.next()
    expect(review.text).toContain(content)
    review.publish('COMPLETED', verdict)
  }
  await sees(thread, 'status result').toEqual({ status: 'COMPLETED', result: 'Hello' })
})

test("a team's file has a remote agent with a token, and one that speaks only 0.3", async () => {
  const [{ admin }, remote] = await Promise.all([startParley(), remoteAgent({ token: 'open-sesame' })])
  const app = express()
  const server = app.listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const url = `http://127.0.0.1:${server.address().port}`
  const card = { name: 'Old', description: '', version: '1', protocolVersion: '0.3.0', url, capabilities: {} }
  const modes = { defaultInputModes: ['text'], defaultOutputModes: ['text'], skills: [] }
  const handler = new DefaultRequestHandler({ ...card, ...modes }, new InMemoryTaskStore(), {
    async execute({ taskId, contextId, userMessage }, bus) {
      const artifact = {
        artifactId: randomUUID(),
        parts: [{ kind: 'text', text: `${userMessage.parts[0].text.split('\n')[0]}!` }],
      }
      bus.publish({ kind: 'task', id: taskId, contextId, status: { state: 'working' } })
      bus.publish({ kind: 'artifact-update', taskId, contextId, artifact })
      bus.publish({ kind: 'status-update', taskId, contextId, status: { state: 'completed' }, final: true })
    },
    async cancelTask() {},
  })
  new A2AExpressApp(handler).setupRoutes(app)

  const cwd = scratchFolder()
  writeFileSync(
    join(cwd, 'parley.yaml'),
    `agents:
  Translator: { a2a: '${remote.url}', a2aTokenEnv: KEY }
  Old: { a2a: '${url}/.well-known/agent-card.json' }
workflows:
  greet:
    stages:
      first: { capability: translate, task: Quick hello }
      then: { needs: [first], agent: Old, task: '{{ stages.first.result }}' }
`,
  )
  const cli = cliOf(admin)
  await cli(['up'], { cwd, env: { KEY: 'open-sesame' } }).shows('The team is ready')
  expect((await cli(['run', 'greet', '--wait'], { cwd })).stdout).toContain('Re: Quick hello!')
})

test('what cannot work is refused at once, and a token goes nowhere but to the address that was given', async () => {
  const { cli, remote, work, start, sees } = await setUp()
  const supportedInterfaces = [{ url: remote.url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }]
  const [elsewhere, locked] = await Promise.all([
    remoteAgent({ card: { supportedInterfaces } }),
    remoteAgent({ token: 'key' }),
  ])
  for (const [flags, words] of [
    [['translator'], 'begins with http'],
    [[`${remote.url}s`], '404'],
    [[remote.url, '--worktree'], '--worktree'],
    [[remote.url, '--', 'cat'], 'runs no program'],
    [[remote.url, '--a2a-token-env', 'UNSET'], 'is not set'],
    [[elsewhere.url, '--a2a-token-env', 'KEY'], 'A token goes only'],
  ]) {
    const { code, stderr } = await cli(['work', '--as', 'Translator', '--a2a', ...flags], { env: { KEY: 'key' } })
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining(words)])
  }
  await work(locked.url)
  await sees(await start(), 'error').toEqual({ error: expect.stringContaining('needs a token') })
})
