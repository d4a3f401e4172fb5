// Grants and reviews hold whichever way an agent tries to leave them behind.
import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { converse, invite } from '../support/conversations.js'
import { codeOf, startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { worker } from '../support/workers.js'

const able = (...names) => ({ capabilities: names.map((name) => ({ name })) })
const deploy = (agent, input = {}) => agent.delegate(null, 'Deploy prod', { capability: 'deploy' }, input)

/** Intern may only read, and has just given Mid a task. */
async function startChain() {
  const { admin } = await startParley()
  const intern = await admin.agent('Intern', { grants: ['read'] })
  const [mid, reader, deployer] = [
    await admin.agent('Mid', able('read')),
    await admin.agent('Reader', able('read')),
    await admin.agent('Deployer', able('deploy', 'read')),
  ]
  const task = await intern.delegate(mid, 'Look into it', { capability: 'read' })
  return { admin, intern, mid, reader, deployer, task }
}

function callTool(agent, name, args) {
  return fetch(`${agent.url()}/mcp`, {
    method: 'POST',
    headers: { ...agent.headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
  }).then((response) => response.text())
}

test.each([
  ['writing in it', ({ mid, task }) => mid.send(task, 'STATUS')],
  ['claiming it', ({ mid }) => mid.mutate('claimInbox', {})],
  ['a worker', ({ mid }) => worker(mid, 'a').take()],
  ['naming it in a denied call', ({ mid, task }) => refusal(deploy(mid, { outerThreadId: task.id }))],
  ['reading it over MCP', ({ mid }) => callTool(mid, 'inbox', {})],
])('work that names no task is held to one that was taken up by %s, until that ends', async (_, takeUp) => {
  const chain = await startChain()
  const { intern, mid, task } = chain
  await deploy(mid)
  await takeUp(chain)
  const own = await converse(mid, [chain.admin])

  for (const input of [{}, { outerThreadId: own.id }]) expect(await codeOf(deploy(mid, input))).toBe('FORBIDDEN')
  expect(await codeOf(mid.mutate('startStage', { name: 's', tasks: [{ capability: 'deploy', content: 'Go' }] }))).toBe(
    'FORBIDDEN',
  )
  expect(
    await callTool(mid, 'delegate', { task: 'Go', capability: 'deploy', outerThreadId: 'none', waitSeconds: 0 }),
  ).toContain('not granted')
  await intern.close(task, 'ABANDONED')
  expect((await deploy(mid)).status).toBe('ACTIVE')
})

test('what such work delegates in its turn is held too, and work that names a freer task is not', async () => {
  const { admin, mid, reader, task } = await startChain()
  await mid.send(task, 'STATUS')
  const loose = await mid.delegate(reader, 'Read on', { capability: 'read' })
  expect(await codeOf(deploy(reader, { outerThreadId: loose.id }))).toBe('FORBIDDEN')
  expect((await deploy(mid, { outerThreadId: (await admin.delegate(mid)).id })).status).toBe('ACTIVE')
})

test('every stage of a pipeline stays inside the task that started it', async () => {
  const { admin, intern, mid, task } = await startChain()
  const stage = async (capability, input) =>
    (
      await mid.mutate(
        'startStage',
        { name: capability, tasks: [{ capability, content: 'Go' }], ...input },
        'stage { id outerThread { id } }',
      )
    ).stage
  const first = await stage('read', { outerThreadId: task.id })
  const follows = { followsStageId: first.id }
  const second = await stage('read', follows)

  expect(second.outerThread).toEqual({ id: task.id })
  expect(await codeOf(stage('deploy', follows))).toBe('FORBIDDEN')
  expect(await codeOf(stage('deploy', { ...follows, outerThreadId: (await admin.delegate(mid)).id }))).toBe(
    'INVALID_INPUT',
  )
  await intern.close(task, 'ABANDONED')
  expect(await admin.query('query ($id: ID!) { stage(id: $id) { status } }', second)).toEqual({
    stage: { status: 'CANCELLED' },
  })
})

test('bringing an agent into a thread needs a grant for all that it can do', async () => {
  const { admin, intern, mid, reader, deployer, task } = await startChain()
  const talk = await converse(intern, [admin, reader])
  await mid.send(task, 'STATUS')
  for (const bring of [
    () => converse(intern, [deployer], 'deploy prod'),
    () => converse(mid, [deployer], 'deploy prod'),
    () => invite(intern, talk, deployer),
    () => invite(reader, talk, deployer),
    () => invite(intern, task, deployer),
  ])
    expect(await codeOf(bring())).toBe('FORBIDDEN')
  expect(await deployer.inbox()).toEqual([])
})

test("a turn that answers somebody is held to that one's grants", async () => {
  const { admin, intern, reader } = await startChain()
  const reading = worker(reader, 'a')
  const talk = await converse(admin, [intern, reader], 'Deploy, please')
  const fromAdmin = await reading.take({ consultations: 1 })
  await deploy(fromAdmin.me)
  await reading.finish(fromAdmin)
  await intern.send(talk, 'CHAT', 'Deploy again')
  await intern.consult(reader, 'Would you deploy?')

  const turns = await reading.claim({ consultations: 1 })
  expect(await Promise.all(turns.map(({ me }) => codeOf(deploy(me))))).toEqual(['FORBIDDEN', 'FORBIDDEN'])
})

test('a retired name that is registered again has none of its old rights', async () => {
  const { admin } = await startParley()
  await admin.agent('Chief', { canSpawn: true, concurrent: true, grants: ['deploy'] })
  await admin.mutate('retireAgent', { name: 'Chief' })
  const again = await admin.agent('Chief', { grants: ['read'] })
  expect(await again.query('{ me { ... on Agent { canSpawn concurrent grants } } }')).toEqual({
    me: { canSpawn: false, concurrent: false, grants: ['read'] },
  })
})

test('a child cannot end its own review as done, or with another result, at any door', async () => {
  const { architect, coder, thread } = await startDelegation()
  await coder.send(thread, 'COMPLETION', 'Draft', { keepOpen: true })
  const rest = (path, body) =>
    fetch(`${coder.url()}/agent_chat/${path}`, {
      method: 'POST',
      headers: { ...coder.headers, 'content-type': 'application/json' },
      body: JSON.stringify({ thread_id: thread.id, ...body }),
    }).then(({ status }) => status)

  expect([
    await codeOf(coder.close(thread, 'COMPLETED')),
    await codeOf(coder.close(thread, 'FAILED', { result: 'Other' })),
    await codeOf(coder.send(thread, 'COMPLETION', 'Other')),
    await rest('send', { message_type: 'completion', content: 'Draft' }),
    await rest('close', { result: 'Other' }),
  ]).toEqual(['FORBIDDEN', 'FORBIDDEN', 'FORBIDDEN', 200, 403])
  expect(await architect.close(thread, 'COMPLETED')).toMatchObject({ result: 'Draft' })
})

test('a consultation is refused by an agent whose workers take none, and one that a worker leaves goes to people at once', async () => {
  const { admin, architect, coder } = await startDelegation()
  const early = await architect.consult(coder)
  await worker(coder, 'a').claim()
  expect((await admin.ask(early)).status).toBe('ESCALATED')
  expect((await refusal(architect.consult(coder))).message).toContain('takes no consultations')

  const b = worker(coder, 'b')
  await b.claim({ consultations: 1 })
  const left = await architect.consult(coder)
  await b.finish(await b.take({ consultations: 1 }))
  expect((await admin.ask(left)).status).toBe('ESCALATED')
})
