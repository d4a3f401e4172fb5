import { expect, test } from 'vitest'
import { Client, refusal, TRANSPORTS } from '../support/client.js'
import { startParley } from '../support/parley.js'

const ME = '{ me { name } }'

async function team() {
  const parley = await startParley({ PARLEY_MAX_OPERATIONS_PER_SECOND: '4' })
  const [chatty, quiet] = await parley.admin.agents('Chatty', 'Quiet')
  /** Calls until it is refused, and resolves to how many calls got through. */
  async function exhaust(transport = 'http') {
    for (let calls = 0; calls < 20; calls++) if ((await chatty.raw(ME, {}, transport)).errors) return calls
  }
  return { ...parley, chatty, quiet, exhaust }
}

test.for(TRANSPORTS)('an actor past its rate on %s is told when to come back, and others go on', async (transport) => {
  const { chatty, quiet, exhaust, clock } = await team()
  expect(await exhaust(transport)).toBe(4)
  expect(await refusal(chatty.query(ME, {}, transport))).toMatchObject({
    code: 'RATE_LIMITED',
    retryable: true,
    retryAfterSeconds: 0.25,
  })
  expect(await quiet.query(ME, {}, transport)).toEqual({ me: { name: 'Quiet' } })

  await clock.advance(0.25)
  expect(await exhaust(transport)).toBe(1)
  await clock.advance(60)
  expect(await exhaust(transport)).toBe(4)
})

test('a second token gives an actor no more, and its refused write is a 429 that stores nothing', async () => {
  const { url, admin, quiet, exhaust } = await team()
  const { token } = await admin.mutate('issueToken', { actor: 'Chatty' }, 'token')
  await exhaust()

  const response = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...new Client(() => url, token).headers },
    body: JSON.stringify({ query: 'mutation { consult(input: {to: "Quiet", question: "Well?"}) { __typename } }' }),
  })
  expect([response.status, response.headers.get('retry-after')]).toEqual([429, '1'])
  expect(await quiet.inbox()).toEqual([])
})
