import { expect, inject, test } from 'vitest'
import { readConfig } from '../../src/server/config.js'
import { mayPrintLink, signInLink } from '../../src/server/sign-in-link.js'
import { Client, refusal, TRANSPORTS } from '../support/client.js'
import { startParley } from '../support/parley.js'

const codeOf = async (parley) => new URL(await signInLink(parley)).hash.replace('#code=', '')
const as = (parley, token?) => new Client(() => parley.url, token)
const exchange = (parley, code, transport = 'http') =>
  as(parley).mutate('signIn', { code }, 'token tokenId expiresAt', transport)
const UNAUTHENTICATED = { code: 'UNAUTHENTICATED' }

test.for(TRANSPORTS)('over %s a link signs the admin in once, for seven days', async (transport) => {
  const parley = await startParley()
  const code = await codeOf(parley)
  const { token, expiresAt } = await exchange(parley, code, transport)
  expect(expiresAt).toBe('2030-01-08T00:00:00.000Z')
  expect(await as(parley, token).query('{ me { name } }')).toEqual({ me: { name: 'admin' } })
  expect(await refusal(exchange(parley, code, transport))).toMatchObject(UNAUTHENTICATED)

  const kept = JSON.stringify([parley.logs, await parley.services.reader.token.findMany()])
  expect([kept.includes(code), kept.includes(token)]).toEqual([false, false])
  await parley.clock.advance(7 * 86_400)
  expect(await refusal(as(parley, token).query('{ me { name } }'))).toMatchObject(UNAUTHENTICATED)
})

test('of many who race for one code, on any node, one gets a token', async () => {
  const parley = await startParley()
  const other = inject('backend') === 'postgresql' ? await parley.addNode() : parley
  const code = await codeOf(parley)
  const results = await Promise.allSettled([other, parley, other, parley].map((node) => exchange(node, code)))
  expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1)
})

test('a code is no token, and a token is no code', async () => {
  const parley = await startParley()
  const code = await codeOf(parley)
  for (const token of [code, `code:${code}`])
    expect(await refusal(as(parley, token).query('{ me { name } }'))).toMatchObject(UNAUTHENTICATED)
  expect(await refusal(exchange(parley, parley.admin.token))).toMatchObject(UNAUTHENTICATED)
})

test('a code outlasts a restart, but not fifteen minutes or a revocation, and expired ones are cleared away', async () => {
  const parley = await startParley()
  const links = async () =>
    (await parley.admin.query('{ tokens { nodes { id label } } }')).tokens.nodes.filter(
      ({ label }) => label === 'sign-in link',
    )
  const [revoked, used, late] = [await codeOf(parley), await codeOf(parley), await codeOf(parley)]
  await parley.admin.mutate('revokeToken', { tokenId: (await links())[0].id })
  expect(await refusal(exchange(parley, revoked))).toMatchObject(UNAUTHENTICATED)
  await parley.restart()
  await parley.clock.advance(899)
  await exchange(parley, used)
  await parley.clock.advance(1)
  expect(await refusal(exchange(parley, late))).toMatchObject(UNAUTHENTICATED)
  await codeOf(parley)
  expect(await links()).toHaveLength(2)
})

test('no other mutation gets in beside signIn without a token', async () => {
  const parley = await startParley()
  const both = `mutation ($code: String!) {
    signIn(input: { code: $code }) { token }
    addPerson(input: { name: "Eve", role: ADMIN }) { token }
  }`
  const code = await codeOf(parley)
  expect(await refusal(as(parley).query(both, { code }))).toMatchObject(UNAUTHENTICATED)
  expect(await exchange(parley, code)).toHaveProperty('token')
})

test.for([
  [{}, false, true],
  [{ HOST: '0.0.0.0' }, false, false],
  [{ HOST: '0.0.0.0' }, true, true],
  [{ PARLEY_ALLOWED_HOSTS: 'parley.example.com' }, false, false],
  [{ HOST: '0.0.0.0', PARLEY_SIGN_IN_LINK: 'always' }, false, true],
  [{ PARLEY_SIGN_IN_LINK: 'never' }, true, false],
])('with %j and a terminal %s, the link is printed: %s', ([settings, terminal, printed]) => {
  expect(mayPrintLink(readConfig(settings), terminal)).toBe(printed)
})
