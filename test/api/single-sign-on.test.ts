import { expect, test } from 'vitest'
import { readConfig } from '../../src/server/config.js'
import { Client, refusal } from '../support/client.js'
import { onPostgres } from '../support/faults.js'
import { finish, startProvider, verified } from '../support/oidc.js'
import { startParley } from '../support/parley.js'

const whoIs = async (client) => Object.values((await (await client).query('{ me { name ... on Person { role } } }')).me)
const whyNot = async (call) => (await refusal(call)).message
const DOMAIN = { kind: 'DOMAIN', name: 'example.com', role: 'VIEWER' }
const GROUP = { kind: 'GROUP', name: 'ops', role: 'ADMIN' }

test('a listed person signs in on any node, is tied to their subject, and is out for good once removed', async () => {
  const users = {
    dana: verified('Dana@Example.com'),
    heir: verified('dana@example.com'),
    unverified: { email: 'dana@example.com', email_verified: false },
    silent: { email: 'dana@example.com' },
    stranger: verified('eve@example.com'),
  }
  const provider = await startProvider(users)
  const parley = await startParley(provider.settings)
  const other = onPostgres() ? await parley.addNode() : parley
  const { admin } = parley
  await admin.mutate('invitePerson', { name: 'Dana', email: 'dana@example.COM', role: 'OPERATOR' })
  await admin.workspace('Acme')

  for (const user of ['unverified', 'silent'])
    expect(await whyNot(provider.signIn(parley, user))).toContain('not verified')
  expect(await whyNot(provider.signIn(parley, 'stranger'))).toContain('"eve@example.com" may not sign in')
  expect(await whyNot(provider.signIn(parley, 'nobody'))).toContain('access_denied')
  for (const workspace of ['Acme', 'missing'])
    expect(await whyNot(provider.signIn(parley, 'dana', { workspace }))).toContain('may not sign in')

  const [answer, second] = [await provider.visit(parley, 'dana'), await provider.visit(parley, 'stranger')]
  expect(await whyNot(finish(other, { ...answer, verifier: second.verifier }))).toContain('not the sign-in')
  const injected = new URL(second.callbackUrl)
  injected.searchParams.set('code', new URL(answer.callbackUrl).searchParams.get('code'))
  expect(await refusal(finish(other, { ...second, callbackUrl: injected.href }))).toMatchObject({
    code: 'UNAUTHENTICATED',
  })
  const good = await provider.visit(parley, 'dana')
  const first = await finish(other, good)
  expect(await whoIs(first)).toEqual(['Dana', 'OPERATOR'])
  expect(await whyNot(finish(parley, good))).toContain('already used')

  await parley.clock.advance(86_400)
  expect(await refusal(whoIs(first))).toMatchObject({ code: 'UNAUTHENTICATED' })
  users.dana = verified('married@example.com')
  const dana = await provider.signIn(other, 'dana')
  expect(await whoIs(dana)).toEqual(['Dana', 'OPERATOR'])
  expect(await whyNot(provider.signIn(parley, 'heir'))).toContain('Another account')

  await admin.mutate('setSignInRules', { rules: [DOMAIN] })
  const stream = dana.subscribe('subscription ($after: Cursor) { events(after: $after) { kind } }', {
    after: await admin.cursor(),
  })
  await admin.agent('Coder')
  await expect.poll(() => stream.values).toHaveLength(1)
  await admin.mutate('removePerson', { name: 'Dana' })
  await stream.finished
  expect(stream.errors[0].extensions.code).toBe('UNAUTHENTICATED')
  // A new person under the old name is not the old account's.
  await admin.person('Dana', 'ADMIN')
  for (const user of ['dana', 'heir']) expect(await whyNot(provider.signIn(other, user))).toContain('have been removed')
  await admin.mutate('updatePerson', { name: 'Dana', email: 'dana@example.com' })
  expect(await whoIs(provider.signIn(parley, 'heir'))).toEqual(['Dana', 'ADMIN'])

  const exported = await (await fetch(`${parley.url}/export`, { headers: admin.headers })).text()
  expect(exported).toContain('"Dana"')
  expect(exported).not.toMatch(/example\.com|heir/)
  expect(JSON.stringify(parley.logs)).not.toContain(provider.settings.PARLEY_OIDC_CLIENT_SECRET)
})

test('rules let in a verified domain or a group, and follow both the admin and the provider', async () => {
  const users = {
    ann: verified('ann@example.com', ['ops']),
    bob: verified('bob@example.com'),
    poser: { name: 'admin', email: 'bob@example.com', groups: 'ops' },
    near: verified('eve@example.com@sub.example.com', ['OPS']),
  }
  // This one puts the claims into the ID token, and has nothing else to ask.
  const provider = await startProvider(users, {
    features: { devInteractions: { enabled: false }, userinfo: { enabled: false } },
  })
  const parley = await startParley(provider.settings)
  const { admin } = parley
  const signIn = (user) => provider.signIn(parley, user)
  await admin.mutate('setSignInRules', { rules: [{ ...DOMAIN, name: '@Example.com' }], basedOn: [] })
  await admin.mutate('setSignInRules', { rules: [GROUP], basedOn: [] })
  expect(await whyNot(admin.mutate('setSignInRules', { rules: [{ ...DOMAIN, name: '*.com' }] }))).toContain(
    'such as example.com',
  )

  const [ann, bob, poser] = [await signIn('ann'), await signIn('bob'), await signIn('poser')]
  expect(await Promise.all([ann, bob, poser].map(whoIs))).toEqual([
    ['ann@example.com', 'ADMIN'],
    ['bob@example.com', 'VIEWER'],
    ['admin (2)', 'ADMIN'],
  ])
  expect(await whyNot(signIn('near'))).toContain('may not sign in')
  for (const call of [
    () => bob.query('{ signInRules { name } }'),
    () => bob.query('{ accounts { nodes { email } } }'),
    () => bob.mutate('setSignInRules', { rules: [] }),
    () => bob.mutate('invitePerson', { email: 'me@example.org', role: 'ADMIN' }),
    () => ann.mutate('updatePerson', { name: 'admin', email: 'ann@example.org' }),
  ])
    expect(await refusal(call())).toMatchObject({ code: 'FORBIDDEN' })
  expect(
    await whyNot(admin.mutate('invitePerson', { name: 'Twin', email: 'bob@example.com', role: 'ADMIN' })),
  ).toContain('is the address of')

  users.poser.groups = []
  await refusal(signIn('poser'))
  expect(await refusal(whoIs(poser))).toMatchObject({ code: 'UNAUTHENTICATED' })
  await admin.mutate('setSignInRules', { rules: [DOMAIN] })
  expect(await whoIs(ann)).toEqual(['ann@example.com', 'VIEWER'])

  await admin.mutate('removePerson', { name: 'bob@example.com' })
  expect(await whyNot(signIn('bob'))).toContain('have been removed')
  const { accounts } = await admin.query('{ accounts { nodes { id barredAt } } }')
  await admin.mutate('liftBar', { accountId: accounts.nodes.find(({ barredAt }) => barredAt).id })
  const back = await signIn('bob')
  await admin.mutate('updatePerson', { name: 'bob@example.com', role: 'OPERATOR' })
  await admin.mutate('setSignInRules', { rules: [] })
  expect(await refusal(whoIs(ann))).toMatchObject({ code: 'UNAUTHENTICATED' })
  expect(await whoIs(back)).toEqual(['bob@example.com', 'OPERATOR'])
})

test('a provider that is down, missing or badly set up is named, and tokens go on working', async () => {
  const provider = await startProvider({})
  provider.stop()
  const [parley, plain] = [await startParley(provider.settings), await startParley()]
  const offerOf = async ({ url }) =>
    (await new Client(() => url, undefined).query('{ singleSignOn { issuer } }')).singleSignOn
  expect([await offerOf(parley), await offerOf(plain)]).toEqual([
    { issuer: provider.settings.PARLEY_OIDC_ISSUER },
    null,
  ])
  expect(
    await refusal(new Client(() => parley.url, undefined).query('{ singleSignOn { issuer } me { name } }')),
  ).toMatchObject({ code: 'UNAUTHENTICATED' })
  expect(await refusal(provider.visit(parley, 'dana'))).toMatchObject({ code: 'UNAVAILABLE' })
  expect(parley.logs.at(-1).reason).toContain('ECONNREFUSED')
  expect(await whoIs(parley.admin)).toEqual(['admin', 'ADMIN'])
  expect(await whyNot(provider.visit(plain, 'dana'))).toContain('PARLEY_OIDC_ISSUER')
  expect(() => readConfig({ ...provider.settings, PARLEY_OIDC_ISSUER: 'http://id.example.com' })).toThrow('https://')
  expect(() => readConfig({ ...provider.settings, PARLEY_OIDC_CLIENT_ID: '' })).toThrow('PARLEY_OIDC_CLIENT_ID')
})
