// A workspace with eight workers under three names, and a parent that gives them tasks and answers their questions.
import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { mutationText, times, type Data } from '../bench/api.js'
import { ADMIN_TOKEN } from '../bench/servers.js'
import { follow, persist } from './clients.js'
import { startCrew } from './crew.js'
import { tally } from './history.js'
import type { StoredTask } from './task-history.js'

/** `lanes` is how many tasks it is given at once. Lead and Helper delegate to each other, so they can form a ring. */
const AGENTS = [
  { agent: 'Lead', helper: 'Helper', workers: 3, lanes: 100, runsPrograms: false },
  { agent: 'Helper', helper: 'Lead', workers: 3, lanes: 100, runsPrograms: false },
  { agent: 'Script', helper: 'Helper', workers: 2, lanes: 5, runsPrograms: true },
]
const KINDS = [...times(14, () => 'plain'), 'report', 'report', 'report', 'report', 'ask', 'delegate']
/** The run loses workers all the time, so by chance alone a sound task can be lost three times in a row. */
const MAX_LOST_ATTEMPTS = 100

const TASKS = `query ($after: String) { threads(first: 100, after: $after) { pageInfo { endCursor hasNextPage } nodes {
  id status result questionCount attempts { number worker outcome startedAt endedAt }
  messages(first: 50) { nodes { type content attempt createdAt } } } } }`
const CLOSED = { kinds: ['THREAD_CLOSED'] }
const THREAD_ID = '... on ThreadEvent { threadId }'

export type Office = Awaited<ReturnType<typeof startOffice>>

export async function startOffice(urls: [string, string], leaseSeconds: number) {
  let calls = 0
  const ask = (token: string, query: string, variables?: object): Promise<Data> =>
    persist(urls, calls++, token, query, variables, 15_000)
  const change = async (token: string, name: string, input: object, selection = '__typename'): Promise<Data> =>
    (await ask(token, mutationText(name, selection), { input }))[name]

  const { token: admin } = await change(ADMIN_TOKEN, 'createWorkspace', { name: 'office' }, 'token')
  const settings = { workerLeaseSeconds: leaseSeconds, maxLostAttempts: MAX_LOST_ATTEMPTS }
  await change(admin, 'updateWorkspace', { settings })
  const register = async (name: string): Promise<string> =>
    (await change(admin, 'registerAgent', { name, concurrent: true }, 'token')).token
  const parent = await register('Parent')
  const tokens = await Promise.all(AGENTS.map(({ agent }) => register(agent)))
  const crew = await startCrew(
    AGENTS.flatMap((one, i) => times(one.workers, (n) => ({ ...one, token: tokens[i]!, url: urls[(i + n) % 2]! }))),
  )

  /** A closing can be heard of before the answer that gives the thread's id. */
  const closings = new Map<string, { ended: Promise<void>; end(): void }>()
  function closingOf(threadId: string): { ended: Promise<void>; end(): void } {
    let end = (): void => {}
    if (!closings.has(threadId)) closings.set(threadId, { ended: new Promise((resolve) => (end = resolve)), end })
    return closings.get(threadId)!
  }
  const { cursor: after } = await ask(parent, '{ cursor }')
  const onEvent = ({ threadId }: Data): void => closingOf(threadId).end()
  const unfollow = follow({
    urls,
    token: parent,
    transport: 'sse',
    selection: THREAD_ID,
    filter: CLOSED,
    after,
    onEvent,
  })

  let [giving, answering, given, done] = [true, true, 0, 0]
  const expected: string[] = []
  async function giveTasks({ agent, runsPrograms }: (typeof AGENTS)[number], random: () => number): Promise<void> {
    while (giving) {
      const title = `t${++given}`
      const kind = KINDS[Math.floor(random() * KINDS.length)]!
      const ms = Math.floor(runsPrograms || random() < 0.03 ? 1000 + random() * 4000 : random() * 400)
      const input = { task: { child: agent, content: `${title} ${kind} ${ms}` }, idempotencyKey: randomUUID() }
      const { thread } = await change(parent, 'createThread', input, 'thread { id }')
      expected.push(title, ...(kind === 'delegate' ? [`${title}.1`] : []))
      await closingOf(thread.id).ended
      done++
    }
  }
  async function answerQuestions(): Promise<void> {
    for (; answering; await pause(200)) {
      const { asks } = await ask(parent, '{ asks(filter: { status: [OPEN, ESCALATED] }) { nodes { id } } }')
      await Promise.all(
        asks.nodes.map(({ id }: Data) => change(parent, 'answer', { askId: id, answer: 'Left', idempotencyKey: id })),
      )
    }
  }

  async function readClosings(): Promise<Map<string, number>> {
    const query = `query ($after: Cursor, $filter: EventFilter) {
      events(after: $after, filter: $filter, first: 500) { cursor hasMore nodes { ${THREAD_ID} } } }`
    const all: Data[] = []
    for (let page = { cursor: after, hasMore: true, nodes: [] }; page.hasMore; all.push(...page.nodes))
      page = (await ask(admin, query, { after: page.cursor, filter: CLOSED })).events
    return tally(all.map(({ threadId }) => threadId))
  }

  return {
    crew,
    leaseSeconds,
    expected,
    /** How many of the tasks that were given have closed, and how many have not. */
    progress: () => ({ done, open: given - done }),
    /** Rejects if the parent is refused for good. */
    work: (random: () => number) =>
      Promise.all([answerQuestions(), ...AGENTS.flatMap((one) => times(one.lanes, () => giveTasks(one, random)))]),
    stopGiving: () => void (giving = false),

    async readTasks(): Promise<StoredTask[]> {
      answering = false
      unfollow()
      const all: Data[] = []
      for (let page = { hasNextPage: true, endCursor: null }; page.hasNextPage;) {
        const { threads } = await ask(admin, TASKS, { after: page.endCursor })
        all.push(...threads.nodes)
        page = threads.pageInfo
      }
      const closed = await readClosings()
      return all.map(({ messages: { nodes }, questionCount, ...task }) => ({
        ...task,
        title: nodes[0].content.split(' ')[0],
        writes: nodes.filter(({ type }: Data) => type === 'STATUS' || type === 'COMPLETION'),
        questions: questionCount,
        closings: closed.get(task.id) ?? 0,
      }))
    },
  }
}
