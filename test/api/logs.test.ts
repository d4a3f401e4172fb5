import { expect, test, vi } from 'vitest'
import { Client, refusal, TRANSPORTS } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { exchange, openSocket } from '../support/wire.js'

const SECRET = 'the-launch-code-is-1234'

test('a write is logged with its workspace, actor, thread, message type and duration', async () => {
  const { parley, coder, thread } = await startDelegation()
  await coder.send(thread, 'COMPLETION')
  await refusal(coder.send(thread, 'STATUS'))
  const line = { workspace: 'default', thread: thread.id, durationMs: expect.any(Number), time: expect.any(String) }
  expect(parley.logs.slice(-3)).toMatchObject([
    { ...line, actor: 'Architect', operation: 'createThread', type: 'DELEGATION', msg: 'done' },
    { ...line, actor: 'Coder', operation: 'sendMessage', type: 'COMPLETION', msg: 'done' },
    { ...line, actor: 'Coder', operation: 'sendMessage', type: 'STATUS', msg: 'refused', code: 'THREAD_CLOSED' },
  ])
})

test.for(TRANSPORTS)('an unexpected error over %s is logged with its stack, and not shown', async (transport) => {
  const { parley, admin } = await startDelegation({}, {}, { expectErrors: true })
  vi.spyOn(parley.services.gate, 'admit').mockRejectedValueOnce(new TypeError('a bug in the server'))

  const error = await refusal(admin.query('{ cursor }', {}, transport))
  expect(error).toMatchObject({ code: 'INTERNAL', message: expect.stringContaining(error.reference) })
  expect(JSON.stringify(error)).not.toContain('a bug')
  expect(parley.logs.filter(({ level }) => level >= 50)).toMatchObject([
    {
      reference: error.reference,
      err: { type: 'TypeError', stack: expect.stringMatching(/a bug in the server\n +at /) },
    },
  ])
})

test('an error that quotes its input is logged with its stack but without the quotation', async () => {
  const { parley, admin } = await startDelegation({}, {}, { expectErrors: true })
  const { gate, reader } = parley.services
  for (const fail of [
    async () => JSON.parse('[hush]'),
    () => reader.message.findMany({ where: { sequence: 'hush' } }),
  ]) {
    vi.spyOn(gate, 'admit').mockImplementationOnce(fail)
    await refusal(admin.cursor())
    expect(parley.logs.at(-1).err.stack).toMatch(/\n +at /)
    expect(JSON.stringify(parley.logs.at(-1))).not.toContain('hush')
  }
})

test('no token and no text is logged, even at debug level and when refused', async () => {
  const { parley, admin, architect, coder } = await startDelegation({}, { PARLEY_LOG_LEVEL: 'debug' })
  const thread = await architect.delegate(coder, SECRET, { metadata: { SECRET } }, { idempotencyKey: SECRET })
  await coder.send(thread, 'QUESTION', SECRET)
  await architect.send(thread, 'ANSWER', SECRET)
  await architect.answer(await coder.consult(architect, SECRET), SECRET)
  await refusal(coder.send({ id: SECRET }, 'CHAT', SECRET))
  await refusal(coder.send(thread, SECRET))
  await refusal(coder.send(thread, 'ABORT', SECRET))
  await refusal(new Client(admin.url, SECRET).cursor())
  await exchange(coder, { body: SECRET, path: `/graphql?token=${coder.token}` })
  const peer = await openSocket(coder)
  peer.send(SECRET)
  peer.socket.send(Buffer.from(`${SECRET}\xff`, 'latin1'), { binary: false })
  await peer.closed
  await coder.send(thread, 'COMPLETION', SECRET)

  const log = JSON.stringify(parley.logs)
  expect(log).toContain(thread.id)
  for (const secret of [SECRET, admin.token, architect.token, coder.token]) expect(log).not.toContain(secret)
})
