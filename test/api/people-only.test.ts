// A person's token that a client found, and marked as such, does nothing that only people may do.
import { expect, test } from 'vitest'
import { startTeam } from '../support/asks.js'
import { Client, refusal, TRANSPORTS } from '../support/client.js'

const unconfirmed = ({ url, token }: Client) => new Client(url, `unconfirmed:${token}`)

test.for(TRANSPORTS)('over %s an approval stays open until its decision is confirmed', async (transport) => {
  const { admin, coder } = await startTeam()
  const ask = await coder.consult(null, 'Deploy?', { ask: { needsApproval: true } })
  const decide = (client: Client, decision: string) =>
    client.mutate('answer', { askId: ask.id, answer: '', decision }, 'ask { decision }', transport)

  expect(await refusal(decide(unconfirmed(admin), 'APPROVED'))).toMatchObject({
    code: 'FORBIDDEN',
    toConfirm: 'approve the request of "Coder", "Deploy?"',
  })
  expect(await refusal(decide(unconfirmed(admin), 'REJECTED'))).toHaveProperty('toConfirm')
  expect(await admin.ask(ask)).toMatchObject({ status: 'ESCALATED', decision: null })
  expect(await decide(admin, 'APPROVED')).toEqual({ ask: { decision: 'APPROVED' } })
})

test("nor is an approval decided by an ANSWER in the asker's thread", async () => {
  const { admin, coder } = await startTeam()
  const thread = await admin.delegate(coder)
  await coder.send(thread, 'QUESTION', 'Deploy?', { ask: { needsApproval: true } })
  const answer = unconfirmed(admin).send(thread, 'ANSWER', 'Yes', { decision: 'APPROVED' })
  expect(await refusal(answer)).toHaveProperty('toConfirm')
  expect(await admin.thread(thread)).toMatchObject({ messageCount: 2, openQuestions: [expect.anything()] })
})

test("making a person's token, changing people and lifting a limit each need a confirmation", async () => {
  const { admin, coder } = await startTeam()
  await admin.agent('Intern', { grants: ['read'] })
  const thread = await admin.delegate(coder)
  const acts: [string, object, string][] = [
    ['addPerson', { name: 'Dana', role: 'ADMIN' }, 'make a token for the ADMIN "Dana"'],
    ['issueToken', { actor: 'admin' }, 'make a token for the ADMIN "admin"'],
    ['updatePerson', { name: 'Olga', role: 'ADMIN' }, 'give "Olga" the role ADMIN'],
    ['removePerson', { name: 'Olga' }, 'remove the person "Olga"'],
    ['createWorkspace', { name: 'other' }, 'create the workspace "other"'],
    ['updateWorkspace', { settings: { maxDepth: 9 } }, '{"maxDepth":9}'],
    ['extendThread', { threadId: thread.id, seconds: 60 }, 'extend the task "Build it" with {"seconds":60}'],
    ['registerAgent', { name: 'Intern', unrestricted: true }, 'widen the rights of "Intern"'],
    ['registerAgent', { name: 'Intern', canSpawn: true }, 'and registering agents'],
  ]
  for (const [name, input, act] of acts) {
    const before = await admin.cursor()
    expect((await refusal(unconfirmed(admin).mutate(name, input))).toConfirm).toContain(act)
    expect(await admin.cursor()).toBe(before)
    await admin.mutate(name, input)
  }
})

test('a review that the child asked for is accepted only with a confirmation, by verdict or by closing', async () => {
  const { admin, coder } = await startTeam()
  const found = unconfirmed(admin)
  const thread = await admin.delegate(coder)
  const { id: resultId } = await coder.send(thread, 'COMPLETION', 'Done', { keepOpen: true })
  const verdict = { threadId: thread.id, resultId, verdict: 'ACCEPT' }
  for (const accept of [() => found.mutate('giveVerdict', verdict), () => found.close(thread, 'COMPLETED')])
    expect((await refusal(accept())).toConfirm).toBe('accept the result of "Build it"')
  expect(await admin.close(thread, 'COMPLETED')).toMatchObject({ status: 'COMPLETED' })
})

test('once an agent with grants has connected, whatever goes beyond them needs a confirmation', async () => {
  const { admin, coder } = await startTeam()
  const found = unconfirmed(admin)
  const intern = await found.agent('Intern', { grants: ['read'] })
  const thread = await found.delegate(coder)
  expect(await refusal(intern.delegate(coder, 'Deploy'))).toMatchObject({ code: 'FORBIDDEN' })
  const acts: [string, object][] = [
    ['registerAgent', { name: 'Free' }],
    ['registerAgent', { name: 'Wider', grants: ['read', 'deploy'] }],
    ['issueToken', { actor: 'Coder' }],
    ['createThread', { task: { child: 'Coder', content: 'Deploy' } }],
    ['startConversation', { participants: ['Coder'], content: 'Deploy' }],
    ['addParticipant', { threadId: thread.id, name: 'Tester' }],
    ['saveWorkflow', { name: 'ship', definition: { stages: { deploy: { agent: 'Coder', task: 'Deploy' } } } }],
    ['startWorkflow', { name: 'ship' }],
  ]
  for (const [name, input] of acts) {
    expect((await refusal(found.mutate(name, input))).toConfirm).toContain('beyond the grants of "Intern"')
    await admin.mutate(name, input)
  }
  await found.agent('Intern')
  await found.agent('Reader', { grants: ['read'] })
})

test('everyday work needs none', async () => {
  const { admin, coder } = await startTeam()
  const found = unconfirmed(admin)
  const intern = await found.agent('Intern', { grants: ['read', 'write'] })
  await found.agent('Intern', { grants: ['read'] })
  await found.mutate('issueToken', { actor: 'Intern' })
  const thread = await found.delegate(intern)
  expect(await found.answer(await coder.consult(admin))).toMatchObject({ status: 'ANSWERED' })
  expect(await found.close(thread, 'ABANDONED')).toMatchObject({ status: 'ABANDONED' })
})

test("its messages do not begin a conversation's count of agents' turns again", async () => {
  const { admin, coder, tester } = await startTeam()
  const input = { participants: ['Tester', 'admin'], content: 'Hello', maxAgentTurns: 2 }
  const { thread } = await coder.mutate('startConversation', input, 'thread { id }')
  await unconfirmed(admin).send(thread, 'CHAT', 'Go on')
  await tester.send(thread, 'CHAT', 'Hi')
  expect(await refusal(coder.send(thread, 'CHAT', 'More'))).toMatchObject({ code: 'TURN_LIMIT' })
  expect(await refusal(unconfirmed(admin).send(thread, 'CHAT', 'Go on'))).toHaveProperty('toConfirm')
  await admin.send(thread, 'CHAT', 'Go on')
  expect(await coder.send(thread, 'CHAT', 'More')).toMatchObject({ content: 'More' })
})
