import { describe, expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { mcp, MCP_CLIENTS } from '../support/mcp.js'
import { startParley } from '../support/parley.js'

const now = { waitSeconds: 0 }

async function team(settings = {}) {
  const server = await startParley(settings)
  const [editor, writer, artist] = await server.admin.agents('Editor', 'Writer', 'Artist')
  const waiting = () => expect.poll(() => server.clock.hasTimerIn(24)).toBe(true)
  return { server, admin: server.admin, editor, writer, artist, waiting }
}

const itemIdsIn = ({ summary }) => JSON.parse(/itemIds (\[.*?\])/.exec(summary)[1])

describe.each(Object.keys(MCP_CLIENTS))('%s', (kind) => {
  test('an MCP child serves a GraphQL parent', async () => {
    const { editor, writer, waiting } = await team()
    const child = mcp(writer, kind)
    const { tools } = await (await child.connected()).listTools()
    expect(tools.find(({ name }) => name === 'complete').inputSchema.required).toEqual(['result', 'threadId'])

    const idle = child.call('inbox', { waitSeconds: 600 })
    await waiting()
    const thread = await editor.delegate(writer, 'Write a slogan', { files: ['a.md'] })
    const threadId = thread.id
    expect((await idle).entries).toMatchObject([
      { kind: 'DELEGATION', from: { name: 'Editor' }, threadId, text: 'Write a slogan\n\nFiles: ["a.md"]' },
    ])

    const asking = child.call('ask_parent', { threadId, question: 'Which bread?' })
    await waiting()
    await editor.send(thread, 'ANSWER', 'Rye')
    expect((await asking).text).toMatch(
      /^ANSWERED\..*\n\n\[ANSWER from agent "Editor".*\]\n> Rye\n\nPending.* 1 ANSWER\./,
    )
    await child.call('send_status', { threadId, status: 'Drafting', progress: 49.6 })
    expect((await child.call('complete', { threadId, result: 'Rye not?' })).inbox.pending).toBe(0)
    expect(await editor.thread(thread)).toMatchObject({ status: 'COMPLETED', result: 'Rye not?', progress: 50 })

    expect(await refusal(child.call('send_status', { threadId, status: 'More' }))).toMatchObject({
      code: 'THREAD_CLOSED',
      text: expect.stringMatching(/^REFUSED \(THREAD_CLOSED\).*Stop working on it\.\n\nYour inbox is empty\.$/),
    })
    await expect(child.raw('delegat')).rejects.toMatchObject({ code: -32602 })
  })
})

test('a parent waits 24 s at a time, hears of a question, answers it, and gets the result', async () => {
  const { server, editor, writer, waiting } = await team()
  const parent = mcp(editor)
  const delegating = parent.call('delegate', { child: 'Writer', task: 'Write a slogan', waitSeconds: 600 })
  await waiting()
  await server.clock.advance(24)
  const { threadId: id, summary } = await delegating
  expect(summary).toContain(`Call wait with id "${id}"`)

  await writer.send({ id }, 'STATUS', 'Thinking', { progress: 10 })
  expect((await parent.call('wait', { id, ...now })).entries).toMatchObject([{ progress: 10 }, { text: 'Thinking' }])
  const next = parent.call('wait', { id })
  await waiting()
  const { ask } = await writer.send({ id }, 'QUESTION', 'Which bread?', { ask: { choices: ['rye'] } })
  expect((await next).entries).toMatchObject([{ askId: ask.id, text: 'Which bread?\n\nChoices: ["rye"]' }])

  const answering = parent.call('answer', { askId: ask.id, answer: 'Rye' })
  await waiting()
  await writer.send({ id }, 'COMPLETION', 'Rye not?')
  expect(await answering).toMatchObject({ status: 'COMPLETED', entries: [{ kind: 'RESULT', text: 'Rye not?' }] })
  expect((await parent.call('answer', { askId: ask.id, answer: 'Rye' })).status).toBe('COMPLETED')
})

test('a parent sends work back, accepts it, calls a task off, and hears of a failure', async () => {
  const { editor, writer } = await team()
  const parent = mcp(editor)
  const start = async (task) => (await parent.call('delegate', { child: 'Writer', task, ...now })).threadId
  const id = await start('Write a slogan')
  await writer.send({ id }, 'COMPLETION', 'Bread!', { keepOpen: true })
  expect((await parent.call('wait', { id })).text).toMatch(/^IN REVIEW.*> Bread!/s)
  await parent.call('send_message', { threadId: id, content: 'Make it a pun' })
  await writer.send({ id }, 'COMPLETION', 'Rye not?', { keepOpen: true })
  await parent.call('close_thread', { threadId: id, outcome: 'COMPLETED' })
  expect(await editor.thread({ id })).toMatchObject({ status: 'COMPLETED', result: 'Rye not?' })

  await parent.call('close_thread', {
    threadId: await start('Write a jingle'),
    outcome: 'ABANDONED',
    reason: 'No radio',
  })
  expect((await mcp(writer).call('inbox')).text).toMatch(/status "ABANDONED".*\n> No radio\n.*Stop working/)

  const threadId = await start('Write an epic')
  await mcp(writer).call('fail', { threadId, error: 'Too long' })
  expect((await parent.call('wait', { id: threadId })).text).toMatch(/^NOT DONE.*FAILED.*> Too long/s)
})

test.each([
  ['delegate', { child: 'Artist', task: 'Draw a loaf' }],
  ['ask_parent', { question: 'Which bread?' }],
  ['consult', { to: 'Artist', question: 'Which colour?' }],
  ['escalate', { conflict: 'Two briefs disagree' }],
  ['request_approval', { action: 'Print the posters' }],
])('a repeated %s is the same one, through a restart, until its outcome is acknowledged', async (name, given) => {
  const { server, admin, editor, writer } = await team()
  const { id: threadId } = await editor.delegate(writer)
  const input = { ...given, ...now, ...(name === 'ask_parent' && { threadId }) }
  const child = mcp(writer)
  const idOf = ({ askId, threadId }) => askId ?? threadId
  const [first, twin] = await Promise.all([child.call(name, input), child.call(name, input)])
  const id = idOf(first)
  expect(idOf(twin)).toBe(id)

  if (name === 'delegate') await admin.close({ id }, 'COMPLETED')
  else await admin.answer({ id }, 'Yes', name === 'request_approval' ? { decision: 'APPROVED' } : {})
  await server.restart()
  const late = await child.call(name, { ...input, waitSeconds: 5 })
  expect(idOf(late)).toBe(id)
  expect(late.summary).toMatch(/^(COMPLETED|ANSWERED|APPROVED).*You made this same call before/)

  await child.call('acknowledge', { itemIds: itemIdsIn(late) })
  const anew = await child.call(name, input)
  expect(idOf(anew)).not.toBe(id)
  expect(anew.summary).toMatch(/^[A-Z ]+ YET/)
  expect(idOf(await child.call(name, input))).toBe(idOf(anew))
})

test('an approval that was never acknowledged is not given again after ten minutes', async () => {
  const { server, admin, writer } = await team()
  const request = () => mcp(writer).call('request_approval', { action: 'Deploy', ...now })
  await admin.answer({ id: (await request()).askId }, 'Once', { decision: 'APPROVED' })
  await server.clock.advance(601)
  expect((await request()).summary).toMatch(/^NOT APPROVED YET/)
})

test('a question that is open with other options is waited for, and a repeated completion succeeds', async () => {
  const { editor, writer } = await team()
  const { id: threadId } = await editor.delegate(writer)
  const { ask } = await writer.send({ id: threadId }, 'QUESTION', 'Which bread?')
  const child = mcp(writer)
  const again = await child.call('ask_parent', { threadId, question: 'Which bread?', priority: 'HIGH', ...now })
  expect(again.askId).toBe(ask.id)
  for (let i = 0; i < 2; i++) await child.call('complete', { threadId, result: 'Done' })
  expect((await editor.thread({ id: threadId })).messageCount).toBe(3)
})

test('what is delegated or asked in a task is tied to it, and with several tasks the model must say which', async () => {
  const { admin, editor, writer, artist } = await team()
  const child = mcp(writer)
  const outerOf = async ({ threadId: id }) => (await admin.thread({ id }, 'outerThread { id }')).outerThread?.id
  const draw = (task, more = {}) => child.call('delegate', { child: 'Artist', task, ...now, ...more })
  const first = await editor.delegate(writer, 'Make a poster')
  const inner = await draw('Draw a loaf')
  expect(await outerOf(inner)).toBe(first.id)

  const second = await editor.delegate(writer, 'Make a menu')
  expect((await refusal(draw('Draw a bun'))).message).toContain(`${first.id} "Make a poster", ${second.id}`)
  expect(await outerOf(await draw('Draw a bun', { outerThreadId: second.id }))).toBe(second.id)
  expect(await outerOf(await draw('Draw a cat', { outerThreadId: 'none' }))).toBeUndefined()

  const { ask } = await artist.send({ id: inner.threadId }, 'QUESTION', 'May I use the logo?')
  const { askId } = await child.call('consult', { question: 'May we use the logo?', causedBy: ask.id })
  expect(await admin.ask({ id: askId }, 'thread { id }')).toEqual({ thread: { id: first.id } })
  await child.call('fail', { threadId: first.id, error: 'No time' })
  expect((await admin.thread({ id: inner.threadId })).status).toBe('ABANDONED')
})

test('leaving the outer task out does not escape its grants', async () => {
  const { admin, writer } = await team()
  await admin.agent('Writer', { capabilities: [{ name: 'write' }] })
  await admin.agent('Deployer', { capabilities: [{ name: 'deploy' }] })
  const intern = await admin.agent('Intern', { grants: ['write'] })
  await intern.delegate(writer, 'Have it deployed', { capability: 'write' })
  const deploying = mcp(writer).call('delegate', { capability: 'deploy', task: 'Deploy', ...now })
  expect((await refusal(deploying)).code).toBe('FORBIDDEN')
})

test('a wait ends for a consultation or for chat, and shows it', async () => {
  const { editor, writer, artist, waiting } = await team()
  const thread = await editor.delegate(writer)
  const child = mcp(writer)
  const asking = child.call('ask_parent', { threadId: thread.id, question: 'Which bread?' })
  await waiting()
  const consultation = await artist.consult(writer, 'Which font?', { context: 'For the poster' })
  const { askId: id, entries } = await asking
  expect(entries).toMatchObject([{ kind: 'CONSULTATION', text: 'Which font?\n\nContext: For the poster' }])
  await child.call('answer', { askId: consultation.id, answer: 'Futura' })

  await editor.send(thread, 'CHAT', 'Keep it short')
  expect(await child.call('wait', { id })).toMatchObject({ status: 'OPEN', entries: [{ text: 'Keep it short' }] })
})

test('expiry and rejection read as neither an answer nor an approval, in a wait or in the inbox', async () => {
  const { server, admin, writer } = await team()
  const child = mcp(writer)
  const { askId: rejected } = await child.call('request_approval', { action: 'Print the posters', ...now })
  await admin.answer({ id: rejected }, 'Yes, well', { decision: 'REJECTED' })
  expect(await child.call('wait', { id: rejected })).toMatchObject({ status: 'REJECTED' })
  const { askId: id } = await child.call('request_approval', { action: 'Hire a blimp', ...now })
  await child.call('consult', { to: 'Artist', question: 'Red?', defaultAnswer: 'Yes', ...now })
  await server.clock.advance(24 * 3600)

  expect(await child.call('wait', { id })).toMatchObject({
    status: 'EXPIRED',
    text: expect.stringMatching(/^NOT APPR/),
  })
  expect((await child.call('inbox')).entries.map(({ note }) => note.split('.')[0]).sort()).toEqual([
    'NO ANSWER: the ask expired',
    'NOT APPROVED: a person rejected it',
    'NOT APPROVED: the request expired before anybody decided',
  ])
})

test("a model with a person's token cannot decide an approval", async () => {
  const { admin } = await team()
  const model = mcp(admin)
  const { askId } = await model.call('request_approval', { action: 'Print the posters', ...now })
  expect((await refusal(model.call('answer', { askId, answer: 'Yes' }))).code).toBe('FORBIDDEN')
  const deciding = model.call('answer', { askId, answer: 'Yes', decision: 'APPROVED' })
  expect((await refusal(deciding)).code).toBe('INVALID_INPUT')
})

test('a restart shuts out the work that came before it, until the model gives the new attempt', async () => {
  const { admin, editor, writer } = await team()
  const { id: threadId } = await editor.delegate(writer)
  const child = mcp(writer)
  await editor.mutate('restartThread', { threadId })
  const writes = {
    send_status: { threadId, status: 'Drafting' },
    send_message: { threadId, content: 'Nearly there' },
    ask_parent: { threadId, question: 'Which bread?', ...now },
    consult: { to: 'Artist', question: 'Which colour?', ...now },
    escalate: { conflict: 'Two briefs disagree', ...now },
    request_approval: { action: 'Print the posters', ...now },
    complete: { threadId, result: 'Rye not?' },
  }
  const cursor = await admin.cursor()
  for (const [name, input] of Object.entries({ ...writes, fail: { threadId, error: 'No time' } })) {
    expect(await refusal(child.call(name, input))).toMatchObject({
      code: 'CONFLICT',
      text: expect.stringMatching(/on attempt 2, not 1.*call read/),
    })
  }
  expect(await admin.cursor()).toBe(cursor)
  await mcp(editor).call('send_message', { threadId, content: 'A parent needs no attempt' })

  const [{ attempt }] = (await child.call('inbox')).entries
  expect((await child.call('read', { id: threadId })).summary).toContain(`attempt ${attempt}`)
  expect((await child.call('send_status', { ...writes.send_status, attempt })).inbox.summary).not.toMatch(/DELEGATION/)
  for (const [name, input] of Object.entries(writes)) await child.call(name, { ...input, attempt })
  expect(await editor.thread({ id: threadId })).toMatchObject({ status: 'COMPLETED', attempt: 2 })
})

test("a model that mixes up its own task and its child's closes neither", async () => {
  const { admin, editor, writer, artist } = await team()
  const [own, childs] = [await editor.delegate(writer), await writer.delegate(artist)]
  const model = mcp(writer)
  const failing = await refusal(model.call('fail', { threadId: childs.id, error: 'No time' }))
  expect(failing.message).toMatch(/not your own task/)
  const closing = await refusal(model.call('close_thread', { threadId: own.id, outcome: 'COMPLETED' }))
  expect(closing.message).toMatch(/your own task\. End it with complete/)
  for (const thread of [own, childs]) expect((await admin.thread(thread)).status).toBe('ACTIVE')
})

test('an empty text stands for an optional field that is left out, and is kept in a required one', async () => {
  const { editor, writer } = await team()
  const thread = await editor.delegate(writer)
  const model = mcp(writer)
  expect((await model.call('inbox', { after: '' })).entries).toHaveLength(1)
  expect((await model.call('find_agents', { search: '', capability: '', after: '' })).entries).toHaveLength(3)
  const asked = await model.call('consult', { question: 'Red?', to: '', threadId: '', causedBy: '', ...now })
  expect(asked.status).toBe('ESCALATED')
  await model.call('complete', { threadId: thread.id, result: '' })
  expect(await editor.thread(thread)).toMatchObject({ status: 'COMPLETED', result: '' })
})
