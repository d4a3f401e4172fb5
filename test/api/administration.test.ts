import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { startParley } from '../support/parley.js'

const DEPENDENTS =
  'query ($name: String!) { dependents(name: $name) { spawned { name tasks } tasks delegated asks reviews } }'
const price = (model, input = 1) => ({ model, input, output: 2 })

test('edits that say what they are based on leave the edits of others, and are refused where both changed one entry', async () => {
  const { admin } = await startParley()
  const [coder] = await admin.agents('Coder', 'Lawyer', 'Old')
  const [security, law, history] = Object.entries({ security: 'Coder', law: 'Lawyer', history: 'Old' }).map(
    ([topic, agent]) => ({ topic, agent }),
  )
  const basedOn = { requiredConsultants: [history], prices: [price('a'), price('b')], runBudget: { cost: 5 } }
  await admin.mutate('updateWorkspace', basedOn)
  await admin.mutate('retireAgent', { name: 'Old' })
  const save = (edits) => admin.mutate('updateWorkspace', { ...edits, basedOn })
  const first = {
    requiredConsultants: [history, security],
    prices: [price('a', 3), price('b')],
    runBudget: { cost: 9 },
  }
  await save(first)
  await save({
    requiredConsultants: [history, law],
    prices: [price('a'), price('c')],
    runBudget: { cost: 5, steps: 7 },
  })
  await save(first)

  for (const [edits, about] of [
    [{ requiredConsultants: [history, { topic: 'Security', agent: 'Lawyer' }] }, '"Security" in the required'],
    [{ prices: [price('b')] }, '"a" in the prices has been changed'],
    [{ runBudget: null }, '"cost" in the budget'],
    [{ requiredConsultants: [history, { topic: 'art', agent: 'Old' }] }, 'has retired'],
  ])
    expect((await refusal(save(edits))).message).toContain(about)
  const { workspace } = await admin.query(
    '{ workspace { requiredConsultants { topic } prices { model input output } runBudget { cost steps } } }',
  )
  expect(workspace).toEqual({
    requiredConsultants: [{ topic: 'history' }, { topic: 'security' }, { topic: 'law' }],
    prices: [price('a', 3), price('c')],
    runBudget: { cost: 9, steps: 7 },
  })

  const thread = await admin.delegate(coder)
  const setBudget = (budget) => admin.mutate('setBudget', { threadId: thread.id, budget, basedOn: {} })
  await Promise.all([setBudget({ cost: 1 }), setBudget({ steps: 2 })])
  expect(await refusal(setBudget({ cost: 3 }))).toMatchObject({ code: 'CONFLICT' })
  expect(await admin.thread(thread, 'budget { cost steps }')).toEqual({ budget: { cost: 1, steps: 2 } })

  const typed = { name: 'typed', inputSchema: { type: 'object' } }
  const update = (edits) =>
    admin.mutate('updateAgent', { name: 'Coder', ...edits }, 'agent { grants capabilities { name inputSchema } }')
  await update({ capabilities: [typed], grants: ['a', 'b'] })
  expect(
    await update({ capabilities: [{ name: 'new' }], grants: ['c'], basedOn: { capabilities: [], grants: ['a'] } }),
  ).toEqual({
    agent: { grants: ['b', 'c'], capabilities: [typed, { name: 'new', inputSchema: null }] },
  })
  expect((await admin.query('{ tokens(actor: "Coder") { nodes { id } } }')).tokens.nodes).toHaveLength(1)
  expect(await refusal(coder.mutate('updateAgent', { name: 'Coder', unrestricted: true }))).toMatchObject({
    code: 'FORBIDDEN',
  })
})

test("a new viewer's tasks fail, and their questions and reviews go to the operators", async () => {
  const { admin } = await startParley()
  const [lead, coder] = await admin.agents('Lead', 'Coder')
  const olga = await admin.person('Olga')
  const given = await lead.delegate(olga, 'Sign the form')
  const own = await olga.delegate(coder, 'Build it')
  const { ask } = await coder.send(own, 'QUESTION', 'Which colour?')
  const reviewed = await lead.delegate(coder, 'Write it', { reviewers: ['Olga'] })
  const result = await coder.send(reviewed, 'COMPLETION', 'Written')
  expect((await admin.query(DEPENDENTS, { name: 'Olga' })).dependents).toEqual({
    spawned: [],
    tasks: 1,
    delegated: 1,
    asks: 1,
    reviews: 1,
  })

  await admin.mutate('updatePerson', { name: 'Olga', role: 'VIEWER' })
  expect(await lead.thread(given, 'status error')).toEqual({
    status: 'FAILED',
    error: expect.stringContaining('Olga has become a viewer'),
  })
  expect(await admin.thread(own, 'status waitingOn { name } openQuestions { status to { name } }')).toEqual({
    status: 'ACTIVE',
    waitingOn: null,
    openQuestions: [{ status: 'ESCALATED', to: null }],
  })
  const reasonsOf = async (one) =>
    (await one.query('{ inbox { nodes { reason } } }')).inbox.nodes.map(({ reason }) => reason)
  expect(await reasonsOf(admin)).toEqual(['ESCALATION', 'REVIEW'])
  expect((await reasonsOf(olga)).filter((reason) => ['ASK', 'REVIEW', 'DELEGATION'].includes(reason))).toEqual([])
  expect(await admin.answer(ask, 'Blue')).toMatchObject({ status: 'ANSWERED' })
  await admin.mutate('giveVerdict', { threadId: reviewed.id, verdict: 'ACCEPT', resultId: result.id })
  expect(await admin.thread(reviewed, 'status')).toEqual({ status: 'COMPLETED' })

  const NEWS = '{ events(filter: { kinds: [PERSON_UPDATED] }) { nodes { ... on WorkspaceEvent { summary } } } }'
  expect((await olga.query(NEWS)).events.nodes).toEqual([
    { summary: 'Olga was added as OPERATOR.' },
    { summary: 'Olga is now VIEWER.' },
  ])
  expect((await lead.query(NEWS)).events.nodes).toEqual([])
  expect(await refusal(olga.query(DEPENDENTS, { name: 'Lead' }))).toMatchObject({ code: 'FORBIDDEN' })
})
