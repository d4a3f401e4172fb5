import { expect, test } from 'vitest'
import { codeOf, startDelegation, withToken } from '../support/delegation.js'
import { inOneBatch, storedText } from '../support/stored.js'

async function issue(admin, actor, input = {}) {
  const { token, details } = await admin.mutate('issueToken', { actor: actor.name, ...input }, 'token details { id }')
  return { holder: withToken(actor, token), tokenId: details.id }
}

test('no token is stored or logged, not even for a repeat, which gets a new one', async () => {
  const { parley, admin, coder } = await startDelegation()
  const tokens = [admin.token, coder.token, (await issue(admin, coder)).holder.token]
  for (let i = 0; i < 2; i++) {
    tokens.push((await admin.mutate('addPerson', { name: 'Olga', role: 'VIEWER', idempotencyKey: 'a' }, 'token')).token)
    tokens.push((await admin.mutate('createWorkspace', { name: 'Acme', idempotencyKey: 'b' }, 'token')).token)
  }
  expect(new Set(tokens).size).toBe(7)
  const kept = (await storedText(parley)) + JSON.stringify(parley.logs)
  expect(kept).toContain('Olga')
  for (const token of tokens) {
    expect(await withToken(admin, token).cursor()).toBeTruthy()
    expect(kept).not.toContain(token.slice(-20))
  }
})

test("an admin lists every token, and an agent its own and its spawned agents'", async () => {
  const { admin, coder } = await startDelegation()
  const lead = await admin.agent('Lead', { canSpawn: true })
  await lead.agent('Worker')
  const holders = async (actor, args = '') =>
    (await actor.query(`{ tokens${args} { nodes { actor { name } } } }`)).tokens.nodes.map(({ actor }) => actor.name)
  expect(await holders(admin)).toEqual(['admin', 'Architect', 'Coder', 'Lead', 'Worker'])
  expect(await holders(admin, '(actor: "coder")')).toEqual(['Coder'])
  expect(await holders(lead)).toEqual(['Lead', 'Worker'])
  expect(await holders(coder, '(actor: "Lead")')).toEqual([])
  expect(await holders(await admin.person('Olga'))).toEqual(['Olga'])
})

test("a revoked token stops working at once, and the actor's others go on", async () => {
  const { admin, architect, coder, thread, clock } = await startDelegation()
  const { holder, tokenId } = await issue(admin, coder, { label: 'laptop' })
  await holder.send(thread, 'STATUS')
  expect(await codeOf(architect.mutate('revokeToken', { tokenId }))).toBe('NOT_FOUND')

  const revoke = async (actor) =>
    (await actor.mutate('revokeToken', { tokenId }, 'details { label revokedAt }')).details
  const revoked = { label: 'laptop', revokedAt: new Date(clock.now()).toISOString() }
  expect(await revoke(coder)).toEqual(revoked)
  expect(await codeOf(holder.thread(thread))).toBe('UNAUTHENTICATED')
  expect(await codeOf(holder.send(thread, 'STATUS'))).toBe('UNAUTHENTICATED')
  await clock.advance(5)
  expect(await revoke(admin)).toEqual(revoked)
  expect((await coder.send(thread, 'STATUS')).sequence).toBe(3)
})

test('a write that is queued behind the revocation of its token is refused', async () => {
  const { parley, admin, coder, thread } = await startDelegation()
  const { holder, tokenId } = await issue(admin, coder)
  const [before, , after] = await inOneBatch(parley, [
    () => holder.send(thread, 'STATUS'),
    () => admin.mutate('revokeToken', { tokenId }),
    () => holder.send(thread, 'STATUS'),
  ])
  expect([before.sequence, after.code]).toEqual([2, 'UNAUTHENTICATED'])
})

test('a token works until the moment that it expires', async () => {
  const { admin, coder, thread, clock } = await startDelegation()
  const { holder } = await issue(admin, coder, { expireAfterSeconds: 10 })
  await clock.advance(9.5)
  await holder.send(thread, 'STATUS')
  await clock.advance(0.5)
  expect(await codeOf(holder.thread(thread))).toBe('UNAUTHENTICATED')
  for (const expireAfterSeconds of [0, -1, 1e18])
    expect(await codeOf(issue(admin, coder, { expireAfterSeconds }))).toBe('INVALID_INPUT')
})
