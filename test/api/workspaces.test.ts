import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation, withToken } from '../support/delegation.js'
import { reasonsOf } from '../support/inbox.js'
import { startParley } from '../support/parley.js'

const ME = '{ me { name ... on Person { role } } workspace { name } }'

test('the first start makes the default workspace, whose admin alone creates others', async () => {
  const { admin } = await startParley()
  expect(await admin.query(ME)).toEqual({ me: { name: 'admin', role: 'ADMIN' }, workspace: { name: 'default' } })
  const acme = await admin.workspace(' Acme ')
  expect(await acme.query(ME)).toEqual({ me: { name: 'admin', role: 'ADMIN' }, workspace: { name: 'Acme' } })

  for (const other of [acme, await admin.person('Ada', 'ADMIN'), await admin.agent('Lead', { canSpawn: true })])
    expect(await codeOf(other.workspace('Another'))).toBe('FORBIDDEN')
  for (const taken of ['ACME', 'Default']) expect(await codeOf(admin.workspace(taken))).toBe('CONFLICT')
})

test('two workspaces use the same names and run keys without meeting', async () => {
  const { admin } = await startParley()
  const admins = [admin, await admin.workspace('Acme')]
  for (const [i, one] of admins.entries())
    await one.delegate(await one.agent('Coder'), `Task ${i}`, {}, { run: 'nightly', idempotencyKey: 'first' })
  for (const [i, one] of admins.entries()) {
    const { run } = await one.query('{ run(key: "nightly") { threads { nodes { title } } } }')
    expect(run.threads.nodes).toEqual([{ title: `Task ${i}` }])
  }
})

test('a setting applies to what starts after it, and null restores its default', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const update = async (settings) =>
    (await admin.mutate('updateWorkspace', { settings }, 'workspace { settings { maxQuestions maxDepth } }')).workspace
      .settings
  expect(await update({ maxQuestions: 1 })).toEqual({ maxQuestions: 1, maxDepth: 16 })
  expect(await architect.thread(await architect.delegate(coder), 'maxQuestions')).toEqual({ maxQuestions: 1 })
  expect(await architect.thread(thread, 'maxQuestions')).toEqual({ maxQuestions: 5 })
  expect(await update({ maxDepth: 3 })).toEqual({ maxQuestions: 1, maxDepth: 3 })
  expect(await update({ maxQuestions: null })).toEqual({ maxQuestions: 5, maxDepth: 3 })

  for (const bad of [{ maxDepth: 0 }, { leaseSeconds: -1 }, { maxQuestions: 9, optionalUncertainty: 0.9 }])
    expect(await codeOf(update(bad))).toBe('INVALID_INPUT')
  expect(await update({})).toEqual({ maxQuestions: 5, maxDepth: 3 })
})

test('the dispatcher is an agent, and the workspace has none once it retires', async () => {
  const { admin } = await startDelegation()
  const dispatcher = async () => (await admin.query('{ workspace { dispatcher { name } } }')).workspace.dispatcher
  expect(await codeOf(admin.mutate('updateWorkspace', { dispatcher: 'admin' }))).toBe('INVALID_INPUT')
  await admin.mutate('updateWorkspace', { dispatcher: 'architect' })
  await admin.mutate('updateWorkspace', { settings: { maxDepth: 3 } })
  expect(await dispatcher()).toEqual({ name: 'Architect' })
  await admin.mutate('retireAgent', { name: 'Architect' })
  expect(await dispatcher()).toBeNull()
})

test('only an admin manages the workspace', async () => {
  const { admin, architect } = await startDelegation()
  const calls = {
    addPerson: { name: 'Eve', role: 'ADMIN' },
    updatePerson: { name: 'Olga', role: 'ADMIN' },
    removePerson: { name: 'Olga' },
    registerAgent: { name: 'Extra' },
    retireAgent: { name: 'Coder' },
    issueToken: { actor: 'Coder' },
    updateWorkspace: { settings: { maxQuestions: 1 } },
  }
  for (const actor of [await admin.person('Olga'), await admin.person('Vic', 'VIEWER'), architect])
    for (const [name, input] of Object.entries(calls))
      expect(await codeOf(actor.mutate(name, input)), `${actor.name}: ${name}`).toBe('FORBIDDEN')
})

test('a viewer reads every thread and writes in none, until given another role', async () => {
  const { admin, coder, thread } = await startDelegation()
  const vic = await admin.person('Vic', 'VIEWER')
  const { ask } = await coder.send(thread, 'QUESTION', 'Which port?')
  expect(await vic.thread(thread)).toMatchObject({ title: 'Build it', openQuestions: [{ id: ask.id }] })
  const writes = [
    () => vic.delegate(coder),
    () => vic.send(thread, 'CHAT', 'Hello'),
    () => vic.answer(ask),
    () => vic.close(thread, 'ABANDONED'),
    () => vic.mutate('deleteThread', { threadId: thread.id }),
  ]
  for (const write of writes) expect(await codeOf(write())).toBe('FORBIDDEN')
  expect(await codeOf(admin.delegate(vic))).toBe('INVALID_INPUT')

  await admin.mutate('updatePerson', { name: 'vic', role: 'OPERATOR' })
  expect(await vic.answer(ask)).toMatchObject({ answeredBy: { name: 'Vic' } })
})

test('a child whose parent has become a viewer can still reach people', async () => {
  const { admin, coder } = await startDelegation()
  const thread = await (await admin.person('Olga')).delegate(coder)
  await admin.mutate('updatePerson', { name: 'Olga', role: 'VIEWER' })
  const { ask } = await coder.send(thread, 'ESCALATION', 'The disk is full')
  expect(await reasonsOf(admin)).toEqual(['ESCALATION'])
  expect(await admin.answer(ask, 'Cleared')).toMatchObject({ status: 'ANSWERED' })
})

test('a workspace always keeps an admin, and nobody takes over the first', async () => {
  const { admin } = await startParley()
  const ada = await admin.person('Ada', 'ADMIN')
  expect(await codeOf(ada.mutate('removePerson', { name: 'admin' }))).toBe('CONFLICT')
  expect(await codeOf(ada.mutate('updatePerson', { name: 'admin', role: 'VIEWER' }))).toBe('CONFLICT')
  expect(await codeOf(ada.mutate('issueToken', { actor: 'admin' }))).toBe('FORBIDDEN')
  const { tokens } = await ada.query('{ tokens(actor: "admin") { nodes { id } } }')
  expect(await codeOf(ada.mutate('revokeToken', { tokenId: tokens.nodes[0].id }))).toBe('FORBIDDEN')

  const acme = await admin.workspace('Acme')
  expect((await refusal(acme.mutate('removePerson', { name: 'admin' }))).message).toContain('only admin')
  const bea = await acme.person('Bea', 'ADMIN')
  await bea.mutate('removePerson', { name: 'admin' })
  expect(await codeOf(bea.mutate('updatePerson', { name: 'Bea', role: 'OPERATOR' }))).toBe('CONFLICT')
})

test('a removed person loses their tokens and their work, and can be added again', async () => {
  const { admin, coder } = await startDelegation()
  const olga = await admin.person('Olga')
  const thread = await olga.delegate(coder)
  await admin.mutate('removePerson', { name: 'Olga' })
  expect(await codeOf(olga.query(ME))).toBe('UNAUTHENTICATED')
  expect(await coder.thread(thread, 'status parent { name }')).toEqual({
    status: 'ABANDONED',
    parent: { name: 'Olga' },
  })
  expect((await coder.query('{ people { nodes { name } } }')).people.nodes).toEqual([{ name: 'admin' }])

  const back = await admin.person('olga', 'VIEWER')
  expect((await back.query(ME)).me).toEqual({ name: 'Olga', role: 'VIEWER' })
  expect(await codeOf(olga.query(ME))).toBe('UNAUTHENTICATED')
})

test('repeating createWorkspace gives no way in once its first admin has been removed', async () => {
  const { admin } = await startParley()
  const create = () => admin.mutate('createWorkspace', { name: 'Acme', idempotencyKey: 'acme' }, 'token')
  const first = withToken(admin, (await create()).token)
  const bea = await first.person('Bea', 'ADMIN')
  await bea.mutate('removePerson', { name: 'admin' })
  expect(await codeOf(create())).toBe('CONFLICT')

  await bea.person('admin', 'ADMIN')
  const repeated = withToken(admin, (await create()).token)
  expect((await repeated.query(ME)).workspace).toEqual({ name: 'Acme' })
  await bea.mutate('removePerson', { name: 'admin' })
  expect(await codeOf(repeated.query(ME))).toBe('UNAUTHENTICATED')
})
