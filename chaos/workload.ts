import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { mutate, register, times, type Data } from '../bench/api.js'
import { ADMIN_TOKEN } from '../bench/servers.js'
import { allPages, clientOf, follow, PAGE_INFO, readLog } from './clients.js'
import type { History, Logged, Sent } from './history.js'
import { options } from './options.js'

const WRITERS = 8
/** Between one writer's requests. */
const PACE_MS = 60
/** The most messages in a request, and the same while a large run is behind its faults. */
const BATCH = 8
const LARGE_BATCH = Math.min(120, options.messages / 5000)
/** Short, so that writes are tried again while their first try may still be under way. */
const PATIENCE_MS = 2000
const DEADLINE_PACE_MS = 400
const CATCH_UP_MS = 60_000

const SUBJECTS = '... on MessageEvent { message { id } } ... on AskEvent { ask { id } } ... on ThreadEvent { threadId }'

export type Workload = Awaited<ReturnType<typeof startWorkload>>

/** Agents that write and subscribe through both nodes until `finish`, which then gathers the history. `due` is how many messages there should be by now. */
export async function startWorkload(urls: [string, string], random: () => number, due: () => number) {
  const [url] = urls
  const admin = clientOf(urls, ADMIN_TOKEN)
  const start: string = (await admin.ask('{ events(first: 0) { cursor } }')).events.cursor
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
      ['another writer on SSE', writers[1]!.token, 'sse', 'id', urls.toReversed()],
      ['one writer on a WebSocket', writers[0]!.token, 'websocket', 'id', urls.toReversed()],
    ] as const
  ).map(([name, token, transport, selection, order]) => {
    const saw: string[] = []
    // An event whose message came back empty was not really delivered.
    const onEvent = (event: Data): unknown => event.message !== null && saw.push(event.id)
    return { name, token, saw, stop: follow({ urls: order, token, transport, selection, after: start, onEvent }) }
  })

  let [running, timing] = [true, false]
  const acknowledged: Sent[] = []
  const deadlines: History['deadlines'] = []
  async function write({ token, threadId }: (typeof writers)[number]): Promise<void> {
    // Large batches that are given up on too soon would only put the writers further behind.
    const [hasty, patient] = [clientOf(urls, token, PATIENCE_MS), clientOf(urls, token)]
    while (running) {
      const hurry = LARGE_BATCH > BATCH && !timing && acknowledged.length < due()
      const [writer, most] = hurry ? [patient, LARGE_BATCH] : [hasty, BATCH]
      const messages = times(1 + Math.floor(random() * most), () => {
        const key = randomUUID()
        return { threadId, type: random() < 0.5 ? 'STATUS' : 'CHAT', content: key, idempotencyKey: key }
      })
      const answer = await writer.change('sendMessages', { messages }, 'messages { id sequence }')
      // The content is the one that was sent, so that an answer about another message shows as a loss.
      acknowledged.push(...messages.map(({ content }, i) => ({ ...answer.messages[i], threadId, content })))
      await pause(PACE_MS)
    }
  }
  async function setDeadlines(): Promise<void> {
    const setter = clientOf(urls, parent, PATIENCE_MS)
    const make = (name: string, selection: string, input: object): Promise<Data> =>
      setter.change(name, { ...input, idempotencyKey: randomUUID() }, selection)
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

  async function readThread({ threadId }: { threadId: string }): Promise<Sent[]> {
    const query = `query ($threadId: ID!, $after: String) { thread(id: $threadId) {
      messages(first: 500, after: $after) { ${PAGE_INFO} nodes { id sequence content } } } }`
    const all = await allPages(async (after) => (await admin.ask(query, { threadId, after })).thread.messages)
    return all.slice(1).map((message) => Object.assign(message, { threadId }))
  }
  const probe = (through: string): Promise<Data> =>
    clientOf([through], prober.token, PATIENCE_MS).change('sendMessage', {
      threadId: prober.threadId,
      type: 'STATUS',
      content: 'probe',
      idempotencyKey: randomUUID(),
    })

  return {
    acknowledged,
    /** Rejects if a client is refused for good. */
    working,
    /** Resolves once a write through this node alone has been acknowledged. */
    probe,

    /** Milliseconds from sending on one node to a subscriber on the other, the worst of three. */
    async timeDelivery(): Promise<number> {
      timing = true
      let arrived = (): void => {}
      const { cursor: after } = await admin.ask('{ cursor }')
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
      timing = false
      // The first may have been replayed, and includes connecting and the last large batches.
      return Math.max(...delays.slice(1))
    },

    async finish(): Promise<History> {
      running = false
      await working
      const pending = '{ waits(filter: { waitingOn: "Sleeper" }, first: 1) { nodes { kind } } }'
      await until(10_000, async () => (await admin.ask(pending)).waits.nodes.length === 0)
      const logged = readLog(admin, { after: start, selection: `id kind ${SUBJECTS}` }, (event): Logged => {
        const { id, kind, message, ask, threadId } = event
        return { id, kind, subjectId: message?.id ?? ask?.id ?? threadId }
      })
      const idOf = ({ id }: Logged): string => id
      async function viewOf({
        name,
        token,
        saw,
        stop,
      }: (typeof subscribers)[number]): Promise<History['subscribers'][number]> {
        const visible =
          token === ADMIN_TOKEN
            ? (await logged).map(idOf)
            : await readLog(clientOf(urls, token), { after: start, selection: 'id' }, idOf)
        // One that is far behind may take long, so only one that has stopped is given up on.
        for (let had = -1; had < saw.length && saw.at(-1) !== visible.at(-1);) {
          had = saw.length
          await until(CATCH_UP_MS, () => saw.length > had)
        }
        stop()
        return { name, saw, visible }
      }
      const [log, views, threads] = await Promise.all([
        logged,
        Promise.all(subscribers.map(viewOf)),
        Promise.all(writers.map(readThread)),
      ])
      return { acknowledged, deadlines, stored: threads.flat(), log, subscribers: views }
    },
  }
}

/** Gives up quietly: what never happened is for the checker to find. */
export async function until(ms: number, condition: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = performance.now() + ms; performance.now() < end && !(await condition());) await pause(100)
}
