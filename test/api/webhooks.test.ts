import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { invite } from '../support/conversations.js'
import { neverAnswer, skipBackoff, startHooked, startReceiver, subscribe, verified } from '../support/webhooks.js'

test('an escalation reaches a receiver, signed, with who asks whom what', async () => {
  const { admin, architect, coder } = await startHooked()
  const receiver = await startReceiver()
  const thread = await architect.delegate(coder, 'Add a login page', {}, { run: 'nightly' })
  await coder.send(thread, 'ESCALATION', 'From before the webhook')
  const hook = await subscribe(admin, receiver, { kinds: ['ASK_ESCALATED'], label: 'On call' })
  const { ask } = await coder.send(thread, 'ESCALATION', 'May I drop the 사용자 table?')

  const [request] = await receiver.got(1)
  const event = (await admin.events({ kinds: ['ASK_ESCALATED'] })).at(-1)
  expect(request).toMatchObject({
    path: '/services/hush-path?key=hush-query',
    headers: { 'content-type': 'application/json', 'content-length': String(Buffer.byteLength(request.body)) },
  })
  expect(verified(hook.secret, request)).toMatchObject({
    type: 'ask.escalated',
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
    data: {
      id: event.id,
      cursor: event.cursor,
      workspace: 'default',
      thread: { id: thread.id, title: 'Add a login page', run: 'nightly' },
      ask: { id: ask.id, from: 'Coder', to: 'Architect', question: 'May I drop the 사용자 table?' },
      truncated: false,
    },
  })
  expect(() => verified(hook.secret, { ...request, body: request.body.replace('drop', 'keep') })).toThrow()
  await hook.reaches({ label: 'On call', pendingCount: 0, lagSeconds: 0, lastDeliveredAt: expect.any(String) })
})

test('long text is shortened between characters, and the payload says so', async () => {
  const { admin, architect, coder } = await startHooked()
  const receiver = await startReceiver()
  await subscribe(admin, receiver)
  await architect.delegate(coder, `a${'🙂'.repeat(100_000)}`)
  const [{ json }] = await receiver.got(1)
  expect(json.data).toMatchObject({ truncated: true, message: { content: `a${'🙂'.repeat(999)}…` } })
})

test("a webhook on an agent's inbox wakes it for its own items, and acknowledges none", async () => {
  const { admin, architect, coder } = await startHooked()
  const expert = await admin.agent('Expert')
  const receiver = await startReceiver()
  await subscribe(admin, receiver, { inbox: 'expert' })
  const thread = await architect.delegate(coder, 'confidential', {}, { run: 'confidential' })
  await coder.consult(expert, 'Which hash?', { threadId: thread.id })

  const [{ json, body }] = await receiver.got(1)
  const [item] = await expert.inbox()
  expect(json.data).toMatchObject({
    inboxItem: { id: item.id, recipient: 'Expert', reason: 'ASK', priority: 'MEDIUM' },
    ask: { question: 'Which hash?' },
    thread: null,
  })
  for (const hidden of ['confidential', thread.id]) expect(body).not.toContain(hidden)
})

test('what waited to be sent is read with the rights that its actor has when it is sent', async () => {
  const { admin, architect, coder } = await startHooked()
  const guest = await admin.agent('Guest')
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver, { inbox: 'Guest' })
  await hook.call('updateWebhook', { paused: true })
  const thread = await architect.delegate(coder, 'confidential')
  await invite(architect, thread, guest)
  await architect.send(thread, 'CHAT', 'confidential', { to: 'Guest' })
  await architect.mutate('removeParticipant', { threadId: thread.id, name: 'Guest' })
  await hook.call('updateWebhook', { paused: false })

  await expect.poll(() => receiver.requests.at(-1)?.json.data.inboxItem.reason).toBe('REMOVAL')
  expect(receiver.requests.map(({ body }) => body).join()).not.toContain('confidential')
})

test('an item that is acknowledged while it is failing is not sent, and nothing is failing any more', async () => {
  const { admin, architect, coder, clock } = await startHooked()
  const receiver = await startReceiver(503)
  const hook = await subscribe(admin, receiver, { inbox: 'Coder' })
  await architect.delegate(coder)
  await hook.reaches({ failureCount: 1, pendingCount: 1 })
  await coder.mutate('acknowledge', { ids: [(await coder.inbox())[0].id] })
  await skipBackoff(clock, hook, 1)
  await hook.reaches({ failureCount: 0, failingSince: null, pendingCount: 0 })
  await receiver.got(1)
})

test("it ends when its agent's registrar retires, and stays ended when the name returns", async () => {
  const { admin, architect } = await startHooked()
  await (await admin.agent('Lead', { canSpawn: true })).agent('Worker')
  const [receiver, witness] = [await startReceiver(), await startReceiver()]
  const hook = await subscribe(admin, receiver, { inbox: 'Worker' })
  await admin.mutate('retireAgent', { name: 'Lead' })
  const successor = await admin.agent('Worker')
  await subscribe(admin, witness, { inbox: 'Worker' })
  await architect.delegate(successor)

  await witness.got(1)
  expect(await hook.state()).toMatchObject({ status: 'ENDED', pendingCount: 0 })
  expect(await refusal(hook.call('updateWebhook', { paused: false }))).toMatchObject({ code: 'CONFLICT' })
  expect(receiver.requests).toEqual([])
})

test('a paused webhook keeps its place, and a deleted one sends no more', async () => {
  const { admin, architect, coder, clock } = await startHooked()
  const [receiver, witness] = [await startReceiver(), await startReceiver()]
  const hook = await subscribe(admin, receiver)
  await hook.call('updateWebhook', { paused: true })
  const thread = await architect.delegate(coder, 'one')
  await clock.advance(30)
  await coder.send(thread, 'CHAT', 'two')
  expect(await hook.state()).toMatchObject({ status: 'PAUSED', pendingCount: 2, lagSeconds: 30 })
  expect(await refusal(hook.call('retryWebhook'))).toMatchObject({ code: 'CONFLICT' })
  await hook.call('updateWebhook', { paused: false })
  await hook.reaches({ status: 'ACTIVE', pendingCount: 0 })

  await hook.call('deleteWebhook')
  await subscribe(admin, witness)
  await coder.send(thread, 'CHAT', 'three')
  await witness.got(1)
  expect([receiver.contents(), await hook.state()]).toEqual([['one', 'two'], null])
})

test('a kind that is added brings no old events with it', async () => {
  const { admin, architect, coder } = await startHooked()
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver, { kinds: ['ASK_ESCALATED'] })
  const thread = await architect.delegate(coder, 'old')
  await hook.call('updateWebhook', { kinds: ['ASK_ESCALATED', 'MESSAGE_SENT'] })
  await coder.send(thread, 'CHAT', 'new')
  await hook.reaches({ pendingCount: 0 })
  expect(receiver.contents()).toEqual(['new'])
})

test('after a rotation both secrets sign, until the overlap ends', async () => {
  const { admin, clock } = await startHooked()
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver)
  const rotate = () => hook.call('rotateWebhookSecret', { overlapSeconds: 60, idempotencyKey: 'once' }, 'secret')
  const { secret } = await rotate()
  expect(await rotate()).toEqual({ secret })
  await hook.call('testWebhook')
  await clock.advance(60)
  await hook.call('testWebhook')

  const [during, after] = receiver.requests
  for (const key of [secret, hook.secret]) expect(verified(key, during)).toMatchObject({ type: 'webhook.test' })
  expect(verified(secret, after)).toMatchObject({ data: { webhookId: hook.id, actor: 'admin' } })
  expect(() => verified(hook.secret, after)).toThrow('No matching signature')
})

test('a test says what the receiver said, changes nothing, and runs one at a time', async () => {
  const { admin, clock } = await startHooked()
  const receiver = await startReceiver((response) => response.writeHead(410).end('channel\0\x1b[2J\nis_archived'))
  const hook = await subscribe(admin, receiver)
  const send = () => hook.call('testWebhook', {}, 'delivered error')
  const before = await hook.state()
  expect(await send()).toEqual({
    delivered: false,
    error: 'The receiver answered HTTP 410. It said: channel [2J is_archived',
  })
  receiver.answer = neverAnswer
  const slow = send()
  await receiver.got(2)
  expect(await refusal(send())).toMatchObject({ code: 'CONFLICT' })
  await clock.advance(15)
  expect(await slow).toMatchObject({ error: 'The receiver did not answer within 15 s.' })
  receiver.answer = 200
  expect([await send(), await hook.state()]).toEqual([{ delivered: true, error: null }, before])
})

test("only its own workspace's admins see or touch a webhook, and it hears of no other workspace", async () => {
  const { admin, architect, coder } = await startHooked()
  const receiver = await startReceiver()
  const hook = await subscribe(admin, receiver, { inbox: 'Coder' })
  const { id } = hook
  const look = (client) => client.query('query ($id: ID!) { node(id: $id) { id } webhooks { nodes { id } } }', { id })
  const [olga, acme] = [await admin.person('Olga'), await admin.workspace('Acme')]
  const mutations = [
    'updateWebhook',
    'rotateWebhookSecret',
    'retryWebhook',
    'skipWebhookEvent',
    'testWebhook',
    'deleteWebhook',
  ]

  expect(await look(admin)).toEqual({ node: { id }, webhooks: { nodes: [{ id }] } })
  for (const other of [coder, olga, acme]) {
    expect([await look(other), await hook.state(other)]).toEqual([{ node: null, webhooks: { nodes: [] } }, null])
    for (const name of mutations)
      expect(await refusal(other.mutate(name, { webhookId: id })), name).toMatchObject({ code: 'NOT_FOUND' })
  }
  for (const other of [coder, olga])
    expect(await refusal(subscribe(other, receiver))).toMatchObject({ code: 'FORBIDDEN' })

  const theirs = await startReceiver()
  await subscribe(acme, theirs)
  await architect.delegate(coder, 'ours')
  await acme.delegate(await acme.agent('Coder'), 'theirs')
  await Promise.all([receiver.got(1), theirs.got(1)])
  expect([receiver.contents(), theirs.contents()]).toEqual([['ours'], ['theirs']])
})

test('bad input is refused with its cause, and a repeated key makes one webhook', async () => {
  const { admin } = await startHooked({ PARLEY_MAX_WEBHOOKS: '1' })
  const { url } = await startReceiver()
  const kinds = ['THREAD_CLOSED']
  for (const [input, code, cause] of [
    [{ url }, 'INVALID_INPUT', 'either kinds or inbox'],
    [{ url, kinds, inbox: 'Coder' }, 'INVALID_INPUT', 'either kinds or inbox'],
    [{ url, kinds: [] }, 'INVALID_INPUT', 'kinds is empty'],
    [{ url, inbox: 'Codr' }, 'NOT_FOUND', '"Coder"'],
    [{ url, kinds, label: ' ' }, 'INVALID_INPUT', 'label is empty'],
    [{ url: url.replace('http', 'ftp'), kinds }, 'INVALID_INPUT', 'http:// or https://'],
    [{ url: url.replace('http://', ''), kinds }, 'INVALID_INPUT', 'http:// or https://'],
    [{ url: `${url}\r\nX-Extra: 1`, kinds }, 'INVALID_INPUT', 'no spaces'],
    [{ url: url + 'a'.repeat(2048), kinds }, 'INVALID_INPUT', 'longer than 2048'],
  ]) {
    const error = await refusal(admin.mutate('createWebhook', input))
    expect(error).toMatchObject({ code, message: expect.stringContaining(cause) })
    expect(error.message).not.toContain('hush')
  }
  const create = (idempotencyKey) => subscribe(admin, { url }, { inbox: 'Coder', idempotencyKey })
  const hook = await create('one')
  expect(await create('one')).toMatchObject({ id: hook.id, secret: hook.secret })
  expect(await refusal(create('two'))).toMatchObject({ code: 'TOO_LARGE' })
  expect(await refusal(hook.call('updateWebhook', { kinds }))).toMatchObject({ code: 'INVALID_INPUT' })
  expect(await refusal(hook.call('skipWebhookEvent'))).toMatchObject({ code: 'CONFLICT' })
  expect(await refusal(hook.call('retryWebhook', { fromEventId: 'evt_1' }))).toMatchObject({ code: 'NOT_FOUND' })
})
