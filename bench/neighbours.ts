import { setTimeout as pause } from 'node:timers/promises'
import { call, mutate, mutationText, Refused, register, startWork, times } from './api.js'
import { atMost, figure, milliseconds, percentile, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'
import { text } from './texts.js'

const SEND = mutationText('sendMessage', 'message { id }')
const BETWEEN_SENDS_MS = 5
const LEAST_SECONDS = 3
const TARGET = 10

/** Runs `make` for each index, some at a time. */
async function many(count: number, make: (index: number) => Promise<unknown>): Promise<void> {
  let next = 0
  await Promise.all(
    times(32, async () => {
      while (next < count) await make(next++)
    }),
  )
}

/** Each gets a workspace ready, and returns what it then does to the node. */
function burdens(url: string): Record<string, () => Promise<() => Promise<unknown>>> {
  const act = (token: string, name: string, input: object, selection = '__typename'): ReturnType<typeof mutate> =>
    mutate(url, token, name, input, selection)
  const chats = (threadId: string, count: number, type = 'CHAT'): object => ({
    messages: times(count, () => ({ threadId, type, content: text() })),
  })
  const during = async (seconds: number, work: () => Promise<unknown>): Promise<void> => {
    for (const end = performance.now() + seconds * 1000; performance.now() < end;) await work()
  }
  let crowd = ''
  return {
    async 'chat in batches to a conversation of 499 agents'() {
      await many(499, (i) => register(url, `Guest ${i}`))
      const input = { participants: times(499, (i) => `Guest ${i}`), content: 'Hello' }
      crowd = (await act(ADMIN_TOKEN, 'startConversation', input, 'thread { id }')).thread.id
      return async () => {
        const refused = await act(ADMIN_TOKEN, 'sendMessages', chats(crowd, 500)).catch((error: unknown) => error)
        if (!(refused instanceof Refused)) throw new Error('A batch of 250,000 deliveries was not refused.')
        for (let sent = 0; sent < 500; sent += 4) await act(ADMIN_TOKEN, 'sendMessages', chats(crowd, 4))
      }
    },
    'closing that conversation': async () => () =>
      act(ADMIN_TOKEN, 'closeThread', { threadId: crowd, outcome: 'COMPLETED' }),
    'deleting it': async () => () => act(ADMIN_TOKEN, 'deleteThread', { threadId: crowd }),
    async 'retiring an agent with 10,000 tasks'() {
      await register(url, 'Leaver')
      const tasks = times(500, () => ({ child: 'Leaver', content: text() }))
      for (let i = 0; i < 20; i++) await act(ADMIN_TOKEN, 'startStage', { name: 'Work', tasks, quorum: 1 })
      return () => act(ADMIN_TOKEN, 'retireAgent', { name: 'Leaver' })
    },
    async 'closing a root with 5,000 sub-threads'() {
      const { token, threadId } = await startWork(url, ADMIN_TOKEN, 'Splitter')
      await many(5000, () =>
        act(token, 'createThread', { outerThreadId: threadId, task: { child: 'Guest 0', content: text() } }),
      )
      return () => act(ADMIN_TOKEN, 'closeThread', { threadId, outcome: 'ABANDONED' })
    },
    async '16 senders of full batches'() {
      const senders = await Promise.all(times(16, (i) => startWork(url, ADMIN_TOKEN, `Sender ${i}`)))
      return () =>
        Promise.all(
          senders.map(({ token, threadId }) =>
            during(5, () => act(token, 'sendMessages', chats(threadId, 500, 'STATUS'))),
          ),
        )
    },
    async 'reading full pages'() {
      const { token, threadId } = await startWork(url, ADMIN_TOKEN, 'Talker')
      await act(token, 'sendMessages', chats(threadId, 500, 'STATUS'))
      const page =
        'query ($threadId: ID!) { thread(id: $threadId) { messages(first: 500) { nodes { id content from { name } } } } }'
      return () => Promise.all(times(16, () => during(5, () => call(url, token, page, { threadId }))))
    },
    'searching for a common prefix': async () => () =>
      Promise.all(
        times(4, () => during(5, () => call(url, ADMIN_TOKEN, '{ search(text: "a*") { nodes { __typename } } }'))),
      ),
    async 'stages of 100 tasks for a capability with 5,000 holders'() {
      await many(5000, (i) =>
        act(ADMIN_TOKEN, 'registerAgent', { name: `Holder ${i}`, capabilities: [{ name: 'code' }] }),
      )
      const tasks = times(100, () => ({ capability: 'code', content: text() }))
      return () => during(3, () => act(ADMIN_TOKEN, 'startStage', { name: 'Code', tasks }))
    },
  }
}

/** A quiet workspace's sends while another does the heaviest things that the limits allow, against the same at rest. */
export async function neighbours(backend: Backend): Promise<Finding[]> {
  const { url, stop } = await startParley({ ...(await backend()), NODE_OPTIONS: '--max-old-space-size=1024' })
  try {
    const { token } = await mutate(url, ADMIN_TOKEN, 'createWorkspace', { name: 'Quiet' }, 'token')
    const { thread } = await mutate(
      url,
      token,
      'startConversation',
      { participants: [await addAgent(url, token)], content: 'Hello' },
      'thread { id }',
    )
    async function sendsDuring(work: Promise<unknown>): Promise<number[]> {
      const waits: number[] = []
      let over = false
      const ended = work.finally(() => (over = true))
      while (!over) {
        const input = { threadId: thread.id, type: 'STATUS', content: text() }
        waits.push(await milliseconds(() => call(url, token, SEND, { input })))
        await pause(BETWEEN_SENDS_MS)
      }
      await ended
      return waits
    }
    await sendsDuring(pause(LEAST_SECONDS * 1000))
    const rest = percentile(await sendsDuring(pause(2 * LEAST_SECONDS * 1000)), 0.99)
    const findings: Finding[] = []
    for (const [name, prepare] of Object.entries(burdens(url))) {
      const work = await prepare()
      let took = 0
      const waits = await sendsDuring(milliseconds(work).then((ms) => (took = ms)))
      const [p99, worst] = [percentile(waits, 0.99), Math.max(...waits)]
      const detail = `${figure(p99)} ms against ${figure(rest)}, ${figure(worst)} at worst, for ${figure(took / 1000)} s`
      findings.push(atMost(`a quiet send's 99th percentile beside ${name}`, p99 / rest, 'times rest', TARGET, detail))
    }
    return findings
  } finally {
    await stop()
  }
}

async function addAgent(url: string, token: string): Promise<string> {
  await mutate(url, token, 'registerAgent', { name: 'Listener' }, 'token')
  return 'Listener'
}
