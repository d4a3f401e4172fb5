import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { mutate, mutationText, register, times, type Data } from '../bench/api.js'
import { ADMIN_TOKEN } from '../bench/servers.js'
import { follow, persist } from './clients.js'
import type { History, Sent } from './history.js'

const WRITERS = 8
/** Between one writer's requests. It keeps the load steady, and within what two cores can also check. */
const PACE_MS = 60
const DEADLINE_PACE_MS = 400
const CATCH_UP_MS = 180_000

const SUBJECTS = '... on MessageEvent { message { id } } ... on AskEvent { ask { id } } ... on ThreadEvent { threadId }'
const SEND = mutationText('sendMessages', 'messages { id sequence content }')

export type Workload = Awaited<ReturnType<typeof startWorkload>>

/** Agents that write and subscribe through both nodes until `finish`, which then gathers the history. */
export async function startWorkload(urls: [string, string], random: () => number) {
  const [url] = urls
  const read = (token: string, query: string, variables?: object): Promise<Data> =>
    persist(urls, 0, token, query, variables)
  const start: string = (await read(ADMIN_TOKEN, '{ events(first: 0) { cursor } }')).events.cursor
  const parent = await register(url, 'Parent')
  await register(url, 'Sleeper')
  async function hire(child: string): Promise<{ token: string; threadId: string }> {
    const token = await register(url, child)
    return {
      token,
      threadId: (await mutate(url, parent, 'createThread', { task: { child, content: 'Talk' } }, 'thread { id }'))
        .thread.id,
    }
  }
  const writers = await Promise.all(times(WRITERS, (i) => hire(`Writer ${i}`)))
  const prober = await hire('Prober')

  const subscribers = (
    [
      ['the admin on a WebSocket, reading each message', ADMIN_TOKEN, 'websocket', `id ${SUBJECTS}`, urls],
      ['the parent on SSE', parent, 'sse', 'id', urls.toReversed()],
      ['one writer on a WebSocket', writers[0]!.token, 'websocket', 'id', urls.toReversed()],
    ] as const
  ).map(([name, token, transport, selection, order]) => {
    const saw: string[] = []
    // An event whose message came back empty was not really delivered.
    const onEvent = (event: Data): unknown => event.message !== null && saw.push(event.id)
    return { name, token, saw, stop: follow({ urls: order, token, transport, selection, after: start, onEvent }) }
  })

  let running = true
  const acknowledged: Sent[] = []
  const deadlines: History['deadlines'] = []
  async function write({ token, threadId }: (typeof writers)[number]): Promise<void> {
    while (running) {
      const messages = times(1 + Math.floor(random() * 8), () => {
        const key = randomUUID()
        return { threadId, type: random() < 0.5 ? 'STATUS' : 'CHAT', content: key, idempotencyKey: key }
      })
      const { sendMessages } = await persist(urls, Math.floor(random() * 2), token, SEND, { input: { messages } })
      // The content is the one that was sent, so that an answer about another message shows as a loss.
      acknowledged.push(...messages.map(({ content }, i) => ({ ...sendMessages.messages[i], threadId, content })))
      await pause(PACE_MS)
    }
  }
  async function setDeadlines(): Promise<void> {
    const make = async (name: string, selection: string, input: object): Promise<Data> =>
      (
        await persist(urls, Math.floor(random() * 2), parent, mutationText(name, selection), {
          input: { ...input, idempotencyKey: randomUUID() },
        })
      )[name]
    while (running) {
      const ask = { escalateAfterSeconds: 0.3, expireAfterSeconds: 1 + random() }
      const { consultation } = await make('consult', 'consultation { id }', { to: 'Sleeper', question: 'Awake?', ask })
      const { thread } = await make('createThread', 'thread { id }', {
        task: { child: 'Sleeper', content: 'Nap', timeoutSeconds: 1 + random() },
      })
      deadlines.push({ id: consultation.id, endsWith: 'ASK_RESOLVED' }, { id: thread.id, endsWith: 'THREAD_CLOSED' })
      await pause(DEADLINE_PACE_MS)
    }
  }
  const working = Promise.all([...writers.map(write), setDeadlines()])

  async function readLog(token: string, selection: string): Promise<Data[]> {
    const nodes: Data[] = []
    for (let page = { cursor: start, hasMore: true, nodes: [] }; page.hasMore; nodes.push(...page.nodes)) {
      page = (
        await read(
          token,
          `query ($after: Cursor) { events(after: $after, first: 500) { cursor hasMore nodes { ${selection} } } }`,
          { after: page.cursor },
        )
      ).events
    }
    return nodes
  }
  async function readThread({ threadId }: { threadId: string }): Promise<Sent[]> {
    const query = `query ($threadId: ID!, $after: String) { thread(id: $threadId) {
      messages(first: 500, after: $after) { pageInfo { endCursor hasNextPage } nodes { id sequence content } } } }`
    const all: Sent[] = []
    for (let after: string | undefined, more = true; more;) {
      const { pageInfo, nodes } = (await read(ADMIN_TOKEN, query, { threadId, after })).thread.messages
      all.push(...nodes.map((node: Sent) => ({ ...node, threadId })))
      ;({ endCursor: after, hasNextPage: more } = pageInfo)
    }
    return all.slice(1)
  }
  const probe = (through: string): Promise<Data> =>
    persist([through], 0, prober.token, mutationText('sendMessage', 'message { id }'), {
      input: { threadId: prober.threadId, type: 'STATUS', content: 'probe', idempotencyKey: randomUUID() },
    })

  return {
    acknowledged,
    /** Rejects if a client is refused for good. */
    working,
    /** Resolves once a write through this node alone has been acknowledged. */
    probe,

    /** Milliseconds from sending on one node to a subscriber on the other, the worst of three. */
    async timeDelivery(): Promise<number> {
      let arrived = (): void => {}
      const { cursor: after } = await read(parent, '{ cursor }')
      const filter = { threadId: prober.threadId }
      const stop = follow({
        urls: [urls[1]],
        token: parent,
        transport: 'websocket',
        selection: 'id',
        filter,
        after,
        onEvent: () => arrived(),
      })
      const delays: number[] = []
      for (let i = 0; i < 4; i++) {
        const sent = performance.now()
        await Promise.all([new Promise<void>((resolve) => (arrived = resolve)), probe(urls[0])])
        delays.push(performance.now() - sent)
      }
      stop()
      // The first may have been replayed, and includes connecting.
      return Math.max(...delays.slice(1))
    },

    async finish(): Promise<History> {
      running = false
      await working
      const pending = '{ waits(filter: { waitingOn: "Sleeper" }, first: 1) { nodes { kind } } }'
      await until(10_000, async () => (await read(ADMIN_TOKEN, pending)).waits.nodes.length === 0)
      const log = await readLog(ADMIN_TOKEN, `id kind ${SUBJECTS}`)
      const views: History['subscribers'] = []
      for (const { name, token, saw, stop } of subscribers) {
        const visible: string[] = (await readLog(token, 'id')).map(({ id }) => id)
        await until(CATCH_UP_MS, () => saw.at(-1) === visible.at(-1))
        stop()
        views.push({ name, saw, visible })
      }
      return {
        acknowledged,
        deadlines,
        stored: (await Promise.all(writers.map(readThread))).flat(),
        log: log.map(({ id, kind, message, ask, threadId }) => ({
          id,
          kind,
          subjectId: message?.id ?? ask?.id ?? threadId,
        })),
        subscribers: views,
      }
    },
  }
}

/** Gives up quietly: what never happened is for the checker to find. */
export async function until(ms: number, condition: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = performance.now() + ms; performance.now() < end && !(await condition());) await pause(100)
}
