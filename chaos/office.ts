// A workspace with eight workers under three names, and a parent that gives them tasks and workflows and answers their questions.
import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { times, type Data } from '../bench/api.js'
import { ADMIN_TOKEN } from '../bench/servers.js'
import { allPages, clientOf, follow, PAGE_INFO, readLog } from './clients.js'
import { startCrew } from './crew.js'
import { tally } from './findings.js'
import type { StoredTask } from './task-history.js'
import { startWorkflows } from './workflows.js'

/** `lanes` is how many tasks it is given at once. Lead and Helper delegate to each other, so they can form a ring. */
const AGENTS = [
  { agent: 'Lead', helper: 'Helper', workers: 3, lanes: 100, runsPrograms: false },
  { agent: 'Helper', helper: 'Lead', workers: 3, lanes: 100, runsPrograms: false },
  { agent: 'Script', helper: 'Helper', workers: 2, lanes: 5, runsPrograms: true },
]
const WORKFLOW_LANES = 4
const KINDS = [...times(14, () => 'plain'), 'report', 'report', 'report', 'report', 'ask', 'delegate']
/** The run loses workers all the time, so by chance alone a sound task can be lost three times in a row. */
const MAX_LOST_ATTEMPTS = 100

const MESSAGES = `${PAGE_INFO} nodes { type content attempt createdAt }`
const TASKS = `query ($after: String) { threads(first: 200, after: $after) { ${PAGE_INFO} nodes {
  id status state error result questionCount usage { inputTokens } attempts { number worker outcome startedAt endedAt }
  messages(first: 20) { ${MESSAGES} } } } }`
const LONG_TASK = `query ($id: ID!, $after: String) { thread(id: $id) { messages(first: 500, after: $after) { ${MESSAGES} } } }`
const CLOSED = { kinds: ['THREAD_CLOSED'] }
const THREAD_ID = '... on ThreadEvent { threadId }'

export type Office = Awaited<ReturnType<typeof startOffice>>

export async function startOffice(urls: [string, string], leaseSeconds: number) {
  const made = await clientOf(urls, ADMIN_TOKEN).change('createWorkspace', { name: 'office' }, 'token')
  const admin = clientOf(urls, made.token)
  const settings = { workerLeaseSeconds: leaseSeconds, maxLostAttempts: MAX_LOST_ATTEMPTS }
  await admin.change('updateWorkspace', { settings })
  const register = async (name: string): Promise<string> =>
    (await admin.change('registerAgent', { name, concurrent: true }, 'token')).token
  const token = await register('Parent')
  const parent = clientOf(urls, token)
  const tokens = await Promise.all(AGENTS.map(({ agent }) => register(agent)))
  const crew = await startCrew(
    AGENTS.flatMap((one, i) => times(one.workers, (n) => ({ ...one, token: tokens[i]!, url: urls[(i + n) % 2]! }))),
  )
  const workflows = await startWorkflows(parent, admin)

  /** A closing can be heard of before the answer that gives the thread's id. */
  const closings = new Map<string, { ended: Promise<void>; end(): void }>()
  function closingOf(threadId: string): { ended: Promise<void>; end(): void } {
    let end = (): void => {}
    if (!closings.has(threadId)) closings.set(threadId, { ended: new Promise((resolve) => (end = resolve)), end })
    return closings.get(threadId)!
  }
  const { cursor: after } = await parent.ask('{ cursor }')
  const onEvent = ({ threadId }: Data): void => closingOf(threadId).end()
  const unfollow = follow({
    urls,
    token,
    transport: 'sse',
    selection: THREAD_ID,
    filter: CLOSED,
    after,
    onEvent,
  })

  let [giving, answering, given, done, runs] = [true, true, 0, 0, 0]
  const expected: string[] = []
  async function giveTasks({ agent, runsPrograms }: (typeof AGENTS)[number], random: () => number): Promise<void> {
    while (giving) {
      const title = `t${++given}`
      const kind = KINDS[Math.floor(random() * KINDS.length)]!
      const ms = Math.floor(runsPrograms || random() < 0.03 ? 1000 + random() * 4000 : random() * 400)
      const input = { task: { child: agent, content: `${title} ${kind} ${ms}` }, idempotencyKey: randomUUID() }
      const { thread } = await parent.change('createThread', input, 'thread { id }')
      expected.push(title, ...(kind === 'delegate' ? [`${title}.1`] : []))
      await closingOf(thread.id).ended
      done++
    }
  }
  async function runWorkflows(): Promise<void> {
    for (runs++; giving;) await workflows.run()
    runs--
  }
  async function answerQuestions(): Promise<void> {
    for (; answering; await pause(200)) {
      const { asks } = await parent.ask(
        '{ asks(filter: { status: [OPEN, ESCALATED], needsApproval: false }) { nodes { id } } }',
      )
      await Promise.all(
        asks.nodes.map(({ id }: Data) => parent.change('answer', { askId: id, answer: 'Left', idempotencyKey: id })),
      )
    }
  }

  return {
    crew,
    leaseSeconds,
    expected,
    /** How many of the tasks that were given have closed, and how many tasks and runs have not. */
    progress: () => ({ done, open: given - done + runs }),
    /** Rejects if the parent is refused for good. */
    work: (random: () => number) =>
      Promise.all([
        answerQuestions(),
        ...times(WORKFLOW_LANES, runWorkflows),
        ...AGENTS.flatMap((one) => times(one.lanes, () => giveTasks(one, random))),
      ]),
    readRuns: workflows.read,
    stopGiving: () => void (giving = false),

    async readTasks(): Promise<StoredTask[]> {
      answering = false
      unfollow()
      const [all, closedIds] = await Promise.all([
        allPages(async (after) => (await admin.ask(TASKS, { after })).threads),
        readLog(admin, { after, selection: THREAD_ID, filter: CLOSED }, ({ threadId }): string => threadId),
      ])
      for (const { id, messages } of all.filter((task) => task.messages.pageInfo.hasNextPage))
        messages.nodes = await allPages(async (after) => (await admin.ask(LONG_TASK, { id, after })).thread.messages)
      const closed = tally(closedIds)
      return all.map(({ messages: { nodes }, questionCount, usage, ...task }) => ({
        ...task,
        title: nodes[0].content.split(' ')[0],
        writes: nodes.filter(({ type }: Data) => type === 'STATUS' || type === 'COMPLETION'),
        questions: questionCount,
        tokens: usage.inputTokens,
        closings: closed.get(task.id) ?? 0,
      }))
    },
  }
}
