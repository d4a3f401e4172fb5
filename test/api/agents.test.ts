import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { reasonsOf } from '../support/inbox.js'
import { startParley } from '../support/parley.js'

async function agentNamed(actor, name, selection = 'name') {
  return (await actor.query(`query ($name: String!) { agent(name: $name) { ${selection} } }`, { name })).agent
}

/** Lead spawned Manager, which spawned Worker. */
async function startFamily() {
  const { admin } = await startParley()
  const lead = await admin.agent('Lead', { canSpawn: true, grants: ['build', 'test', 'deploy'] })
  const manager = await lead.agent('Manager', { canSpawn: true })
  const worker = await manager.agent('Worker', { grants: ['test', 'deploy'] })
  return { admin, lead, manager, worker }
}

test('names are free text, and one name whatever its case, surrounding space or Unicode form', async () => {
  const { admin } = await startParley()
  const spellings = [
    ['Dir-Code', ' dir-CODE\t'],
    ['02/Product-Manager', '02/product-manager'],
    ['PAS Root', 'ＰＡＳ root'],
    ['분석가', '분석가'.normalize('NFD')],
    ['Zoë', 'ZOE\u0308'],
    ['Straße', 'STRASSE'],
    ['ΟΔΥΣΣΕΥΣ', 'οδυσσευς'],
    ['__proto__', '__PROTO__'],
  ]
  for (const [name, other] of spellings) {
    await admin.agent(name)
    expect(await agentNamed(admin, other)).toEqual({ name })
    expect((await admin.delegate({ name: other })).child).toEqual({ name })
    expect(await codeOf(admin.person(other))).toBe('CONFLICT')
    await admin.agent(other)
  }
  const { agents } = await admin.query('{ agents { nodes { name } } }')
  expect(agents.nodes).toEqual(spellings.map(([name]) => ({ name })))
  expect(await codeOf(admin.agent('Admin'))).toBe('CONFLICT')
  for (const bad of ['', ' \u00a0 ', 'two\nlines', 'x'.repeat(201)])
    expect(await codeOf(admin.agent(bad))).toBe('INVALID_INPUT')
})

test('an unknown name is refused with the nearest names, in a write and in a filter', async () => {
  const { admin } = await startParley()
  await admin.agents('Architect', 'Dir-Docs', 'Dir-Code', 'Dir-Coda', 'Tester')
  await admin.mutate('retireAgent', { name: 'Dir-Coda' })
  const calls = [
    () => admin.delegate({ name: 'dir-cdoe' }),
    () => admin.query('{ threads(filter: { waitingOn: "dir-cdoe" }) { nodes { id } } }'),
  ]
  for (const call of calls) {
    const { code, message, nearest } = await refusal(call())
    expect([code, ...nearest.slice(0, 2)]).toEqual(['NOT_FOUND', 'Dir-Code', 'Dir-Docs'])
    expect(message).toContain('"Dir-Code"')
  }
})

test('registering again changes only what is given, and is an event only if something changed', async () => {
  const { admin } = await startParley()
  const first = await admin.agent('Coder', { description: 'Writes code', grants: ['test'] })
  await admin.agent('Coder', { grants: null })
  const third = await admin.agent('Coder', { concurrent: true })
  for (const coder of [first, third]) {
    expect(await agentNamed(coder, 'Coder', 'description grants concurrent')).toEqual({
      description: 'Writes code',
      grants: ['test'],
      concurrent: true,
    })
  }
  expect((await admin.events()).map(({ kind }) => kind)).toEqual(['AGENT_REGISTERED', 'AGENT_UPDATED'])
})

test('a spawned agent has no more grants than its registrar', async () => {
  const { admin, lead, worker } = await startFamily()
  expect(await agentNamed(admin, 'Manager', 'grants registrar { name }')).toEqual({
    grants: ['build', 'test', 'deploy'],
    registrar: { name: 'Lead' },
  })
  for (const name of ['Greedy', 'Manager', 'Lead'])
    for (const more of [{ grants: ['build', 'pay'] }, { unrestricted: true }])
      expect(await codeOf(lead.agent(name, more))).toBe('FORBIDDEN')
  expect(await codeOf(worker.agent('Greedy'))).toBe('FORBIDDEN')
  expect(await agentNamed(admin, 'Greedy')).toBeNull()
  expect((await agentNamed(admin, 'Manager', 'grants')).grants).toHaveLength(3)
})

test('an agent manages only those that it registered, and gets no token of one with more grants', async () => {
  const { admin, lead, manager } = await startFamily()
  await admin.agent('Stranger', { grants: [] })
  for (const name of ['Stranger', 'Lead']) {
    expect(await codeOf(manager.agent(name))).toBe('FORBIDDEN')
    expect(await codeOf(manager.mutate('retireAgent', { name }))).toBe('FORBIDDEN')
    expect(await codeOf(manager.mutate('issueToken', { actor: name }))).toBe('FORBIDDEN')
  }
  await lead.mutate('issueToken', { actor: 'Manager' })
  await admin.agent('Manager', { unrestricted: true })
  expect(await codeOf(lead.mutate('issueToken', { actor: 'Manager' }))).toBe('FORBIDDEN')
  expect(await codeOf(lead.agent('Manager'))).toBe('FORBIDDEN')
})

test('narrowing an agent carries down to those it spawned, and widening it again does not', async () => {
  const { admin, manager } = await startFamily()
  await admin.agent('Lead', { grants: ['build', 'TEST'], canSpawn: false })
  await admin.agent('Lead', { unrestricted: true, canSpawn: true })
  expect((await admin.query('{ agents { nodes { grants canSpawn } } }')).agents.nodes).toEqual([
    { grants: null, canSpawn: true },
    { grants: ['build', 'test'], canSpawn: false },
    { grants: ['test'], canSpawn: false },
  ])
  expect(await codeOf(manager.agent('Another'))).toBe('FORBIDDEN')
})

test('retiring an agent carries down to those it spawned, and leaves its registrar alone', async () => {
  const { admin, lead, manager, worker } = await startFamily()
  const thread = await admin.delegate(worker)
  await lead.mutate('retireAgent', { name: 'Manager' })
  for (const gone of [manager, worker]) expect(await codeOf(gone.cursor())).toBe('UNAUTHENTICATED')
  expect((await lead.query('{ agents { nodes { name } } }')).agents.nodes).toEqual([{ name: 'Lead' }])
  expect(await admin.thread(thread)).toMatchObject({ status: 'FAILED', error: 'Worker retired.' })
  expect(await codeOf(admin.delegate(worker))).toBe('INVALID_INPUT')

  const cursor = await admin.cursor()
  await lead.mutate('retireAgent', { name: 'Manager' })
  expect(await admin.cursor()).toBe(cursor)
})

test('retiring a child fails its threads, retiring a parent abandons them, and the others are told', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const tester = await admin.agent('Tester')
  const own = await coder.delegate(tester)
  const { ask } = await coder.send(thread, 'QUESTION', 'Which port?')
  await admin.mutate('retireAgent', { name: 'Coder' })
  expect([(await admin.thread(thread)).status, (await admin.thread(own)).status]).toEqual(['FAILED', 'ABANDONED'])
  expect((await admin.ask(ask)).status).toBe('CANCELLED')
  for (const other of [architect, tester]) expect(await reasonsOf(other)).toEqual(['CLOSING'])

  const back = await admin.agent('Coder')
  expect(await agentNamed(back, 'Coder', 'retiredAt activeThreadCount')).toEqual({
    retiredAt: null,
    activeThreadCount: 0,
  })
  expect(await back.inbox()).toEqual([])
  expect(await codeOf(coder.cursor())).toBe('UNAUTHENTICATED')
})
