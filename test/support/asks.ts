import { expect } from 'vitest'
import { startParley } from './parley.js'

export const MINUTE = 60
export const HOUR = 3600
export const DAY = 86_400

/** A server with four agents and an operator. `at` is a time as the API prints it, in seconds from the start. */
export async function startTeam(...options) {
  const parley = await startParley(...options)
  const { admin, clock } = parley
  const [architect, coder, tester, security] = await admin.agents('Architect', 'Coder', 'Tester', 'Security')
  const start = clock.now()
  return {
    parley,
    admin,
    clock,
    architect,
    coder,
    tester,
    security,
    olga: await admin.person('Olga'),
    at: (seconds: number) => new Date(start + seconds * 1000).toISOString(),
    /** Moves the clock to so many seconds from the start. */
    goTo: (seconds: number) => clock.advance(seconds - (clock.now() - start) / 1000),
    configure: (input: object) => admin.mutate('updateWorkspace', input),
    /** Resolves once the server is asleep on the wait. `ended` is its result. */
    async beginWait(client, subject: string, target: { id: string }, selection = '') {
      const seconds = 47
      const ended = waitFor(client, subject, target, selection, seconds)
      ended.catch(() => {})
      await expect.poll(() => clock.hasTimerIn(seconds)).toBe(true)
      return { ended }
    },
  }
}

/** `subject` is Ask, Broadcast, Thread or Stage. */
export async function waitFor(client, subject: string, { id }: { id: string }, selection = '', seconds?: number) {
  const query = `query ($id: ID!, $seconds: Float) { wait: waitFor${subject}(id: $id, seconds: $seconds) { outcome ${selection} } }`
  return (await client.query(query, { id, seconds })).wait
}

export async function statusOf(client, ask: { id: string }) {
  return (await client.ask(ask, 'status')).status
}

export async function countEvents(client, kind: string) {
  return (await client.events({ kinds: [kind] })).length
}

/** Sends a QUESTION, and resolves to its ask. */
export async function question(client, thread: { id: string }, text = 'Which way?', ask?: object) {
  return (await client.send(thread, 'QUESTION', text, { ask })).ask
}

export async function escalate(client, conflict = 'We disagree', input = {}) {
  const selection = 'consultation { id type status priority question to { name } }'
  return (await client.mutate('escalate', { conflict, ...input }, selection)).consultation
}

export async function broadcast(client, to: { name: string }[], input = {}) {
  return client.mutate(
    'broadcast',
    { to: to.map(({ name }) => name), question: 'Is this ready?', ...input },
    'id: broadcastId consultations { id type status broadcastId to { name } }',
  )
}

export async function startStage(client, children: { name: string }[], input = {}) {
  const tasks = children.map(({ name }) => ({ child: name, content: 'Do your part' }))
  const selection = 'stage { id threads { nodes { id } } }'
  return (await client.mutate('startStage', { name: 'Plan', tasks, ...input }, selection)).stage
}

export async function startGroup(client, others: { name: string }[]) {
  const input = { participants: others.map(({ name }) => name), content: 'Hello' }
  return (await client.mutate('startConversation', input, 'thread { id }')).thread
}

export async function listAsks(client, filter = {}) {
  const query = 'query ($filter: AskFilter) { asks(filter: $filter, first: 500) { nodes { id } } }'
  return (await client.query(query, { filter })).asks.nodes.map(({ id }) => id)
}
