import { expect } from 'vitest'

const STATE = `{
  agents(includeRetired: true) { nodes { name activeThreadCount retiredAt } }
  threads { nodes {
    id status inReview completedAt messageCount questionCount maxQuestions
    parent { name retiredAt } child { name retiredAt } waitingOn { name } outerThread { status } openQuestions { id }
    messages(first: 100) { nodes { id sequence type keepOpen ask { id status } } }
  } }
}`

const ASKING = ['QUESTION', 'ERROR', 'ESCALATION']

function checkThread(thread, events) {
  const messages = thread.messages.nodes
  const ofType = (...types) => messages.filter(({ type }) => types.includes(type))
  const askIds = (list, status?) =>
    list.filter(({ ask }) => ask.status === (status ?? ask.status)).map(({ ask }) => ask.id)
  const active = thread.status === 'ACTIVE'

  expect(messages.map(({ sequence }) => sequence)).toEqual(Array.from({ length: thread.messageCount }, (_, i) => i + 1))
  expect(ofType('DELEGATION')).toEqual([messages[0]])
  expect(ofType('QUESTION')).toHaveLength(thread.questionCount)
  expect(thread.questionCount).toBeLessThanOrEqual(thread.maxQuestions)
  expect(askIds(ofType('ANSWER')).sort()).toEqual(askIds(ofType(...ASKING), 'ANSWERED').sort())
  expect(thread.completedAt === null).toBe(active)

  const closing = ofType('ABORT', 'COMPLETION').filter(({ keepOpen }) => !keepOpen)
  if (closing.length > 0)
    expect([closing, thread.status]).toEqual([
      [messages.at(-1)],
      closing[0].type === 'ABORT' ? 'ABANDONED' : 'COMPLETED',
    ])
  if (active) {
    expect([thread.outerThread?.status ?? 'ACTIVE', thread.parent.retiredAt, thread.child.retiredAt]).toEqual([
      'ACTIVE',
      null,
      null,
    ])
    expect(thread.waitingOn.name).toBe(
      (thread.inReview || thread.openQuestions.length > 0 ? thread.parent : thread.child).name,
    )
  } else {
    expect(thread).toMatchObject({ waitingOn: null, inReview: false, openQuestions: [] })
  }

  const own = events.filter(
    (event) => event.threadId === thread.id || messages.some(({ id }) => id === event.message?.id),
  )
  expect(own.map(({ kind, message }) => message?.id ?? kind).filter((step) => step !== 'THREAD_UPDATED')).toEqual([
    'THREAD_CREATED',
    ...messages.map(({ id }) => id),
    ...(active ? [] : ['THREAD_CLOSED']),
  ])
}

function checkInbox(name, items, threads) {
  const messages = threads.flatMap((thread) => thread.messages.nodes.map((message) => ({ ...message, thread })))
  expect(new Set(items.map(({ event }) => event.id)).size).toBe(items.length)
  for (const { reason, event } of items) {
    expect(event.actor?.name).not.toBe(name)
    const message = messages.find(({ id }) => id === event.message?.id)
    expect(message?.type).not.toBe('STATUS')
    if (reason === 'ASK') expect(['OPEN', 'ESCALATED']).toContain(message.ask.status)
    if (reason === 'REVIEW') expect(message.thread.inReview).toBe(true)
    if (reason === 'DELEGATION') expect(message?.thread.status ?? event.thread.threadStatus).toBe('ACTIVE')
  }
}

/** What holds for a workspace of delegations whatever was done to it. Returns its threads. */
export async function checkInvariants(admin, agents) {
  const state = await admin.query(STATE)
  const threads = state.threads.nodes
  const events = await admin.events()
  expect(events.map(({ cursor }) => parseInt(cursor))).toEqual(events.map((_, i) => i + 1))
  for (const thread of threads) checkThread(thread, events)
  for (const { name, activeThreadCount, retiredAt } of state.agents.nodes) {
    expect(threads.filter(({ status, child }) => status === 'ACTIVE' && child.name === name)).toHaveLength(
      activeThreadCount,
    )
    if (retiredAt) continue
    const agent = agents.find((one) => one.name === name)
    checkInbox(name, await agent.inbox(), threads)
    expect((await agent.query('{ threads { nodes { id } } }')).threads.nodes).toEqual(
      threads.filter(({ parent, child }) => [parent.name, child.name].includes(name)).map(({ id }) => ({ id })),
    )
  }
  return threads
}
