import type { Step, StepStatus, Thread } from '../../../store/models.js'
import { topic } from '../../events/routing.js'
import type { LiveCall } from '../../events/subscriber.js'
import { waitUntil, type Waited } from '../../events/wait.js'
import { View } from '../../identity/view.js'
import type { Maybe } from '../../input/checks.js'
import { checkPage, pageSize, toPage, type Page, type PageArgs } from '../../input/paging.js'
import type { Call } from '../../operations/call.js'
import { stepStateOf } from '../attempts/step-state.js'

/** A visible thread's steps in the order in which they began. A cursor is a step's sequence. */
export async function readSteps(
  { find, limits }: Call,
  threadId: string,
  args: PageArgs & { status?: Maybe<StepStatus> },
): Promise<Page<Step>> {
  const paging = checkPage(limits, args, /^\d{1,9}$/)
  const bound = (cursor: Maybe<string>): number | undefined => (cursor == null ? undefined : Number(cursor))
  const steps = await find('Step', {
    where: { threadId, status: args.status ?? undefined, sequence: { gt: bound(args.after), lt: bound(args.before) } },
    orderBy: { sequence: paging.backward ? 'desc' : 'asc' },
    take: paging.size + 1,
  })
  return toPage(steps, args, paging, ({ sequence }) => String(sequence))
}

/** The steps that began in one attempt, with no message between them. */
export interface StepGroup {
  afterMessage: number
  attempt: number
  firstSequence: number
  logs: number
  running: number
  failed: number
  version: number
  latest: Step
}

/** The latest groups that follow the messages in a range, oldest first. */
export async function readStepGroups(
  { reader, find, limits }: Call,
  thread: Thread,
  args: { fromMessage?: Maybe<number>; toMessage?: Maybe<number>; last?: Maybe<number> },
): Promise<StepGroup[]> {
  const size = pageSize(limits, args.last)
  if (!thread.stepState) return []
  const threadId = thread.id
  const counts = await reader.step.groupBy({
    by: ['afterMessage', 'attempt', 'status', 'isLog'],
    where: { threadId, afterMessage: { gte: args.fromMessage ?? undefined, lte: args.toMessage ?? undefined } },
    _count: true,
    _min: { sequence: true },
    _max: { sequence: true, version: true },
    orderBy: [{ afterMessage: 'desc' }, { attempt: 'desc' }],
    // A group has a row for each of four statuses, of steps and of logs.
    take: size * 8,
  })
  const groups = new Map<string, Omit<StepGroup, 'latest'> & { lastSequence: number }>()
  for (const { afterMessage, attempt, status, isLog, _count, _min, _max } of counts) {
    const key = `${afterMessage} ${attempt}`
    const before = groups.get(key)
    if (!before && groups.size === size) break
    groups.set(key, {
      afterMessage,
      attempt,
      firstSequence: Math.min(before?.firstSequence ?? Infinity, _min.sequence!),
      lastSequence: Math.max(before?.lastSequence ?? 0, _max.sequence!),
      version: Math.max(before?.version ?? 0, _max.version!),
      logs: (before?.logs ?? 0) + (isLog ? _count : 0),
      running: (before?.running ?? 0) + (!isLog && status === 'RUNNING' ? _count : 0),
      failed: (before?.failed ?? 0) + (status === 'FAILED' ? _count : 0),
    })
  }
  const latest = await find('Step', {
    where: { threadId, sequence: { in: [...groups.values()].map(({ lastSequence }) => lastSequence) } },
    orderBy: { sequence: 'asc' },
  })
  return latest.map((step) => ({ ...groups.get(`${step.afterMessage} ${step.attempt}`)!, latest: step }))
}

export interface StepChanges {
  thread: Thread
  steps: Step[]
}

/** Gives the steps that have changed since a version, in the order of their last changes. */
export function waitForSteps(
  call: LiveCall,
  args: { id: string; after?: Maybe<number>; first?: Maybe<number>; seconds?: Maybe<number> },
): Promise<Waited<StepChanges>> {
  const take = pageSize(call.limits, args.first)
  const after = args.after ?? 0
  return waitUntil(call, {
    seconds: args.seconds,
    wokenAs: args.id,
    topics: [topic.changed(args.id)],
    async look() {
      const thread = await new View(call).require('thread', args.id)
      const { version, running } = stepStateOf(thread)
      const where = { threadId: thread.id, version: { gt: after } }
      const steps = version > after ? await call.find('Step', { where, orderBy: { version: 'asc' }, take }) : []
      return { value: { thread, steps }, ready: version > after || (thread.status !== 'ACTIVE' && running === 0) }
    },
  })
}
