import { type Prisma, type Run, type StageStatus, type ThreadStatus } from '../../../store/models.js'
import type { View } from '../../identity/view.js'
import { visibleRuns, visibleStages, visibleThreads } from '../../identity/visibility.js'
import type { Maybe } from '../../input/checks.js'
import { checkPage, toPage, type Page, type PageArgs } from '../../input/paging.js'
import type { Call } from '../../operations/call.js'

/** Oldest first. A run's id comes from its key and tells nothing of its age, so the cursor holds both. */
export async function readRuns(
  { limits, reader, caller }: Call,
  args: PageArgs & { active?: Maybe<boolean> },
): Promise<Page<Run>> {
  const paging = checkPage(limits, args, /^\d{1,14}-run_[0-9a-f]{22}$/)
  const beyond = (cursor: Maybe<string>, side: 'gt' | 'lt'): Prisma.RunWhereInput => {
    if (cursor == null) return {}
    const [time, id] = cursor.split('-')
    const createdAt = new Date(Number(time))
    return { OR: [{ createdAt: { [side]: createdAt } }, { createdAt, id: { [side]: id } }] }
  }
  const going: Prisma.RunWhereInput = {
    OR: [
      { threads: { some: { ...visibleThreads(caller), status: 'ACTIVE' } } },
      // A stage that waits for its approval has no thread yet.
      { stages: { some: { ...visibleStages(caller), status: 'PENDING' } } },
    ],
  }
  const activity = args.active == null ? {} : args.active ? going : { NOT: going }
  const order = paging.backward ? 'desc' : 'asc'
  const runs = await reader.run.findMany({
    where: { AND: [visibleRuns(caller), activity, beyond(args.after, 'gt'), beyond(args.before, 'lt')] },
    orderBy: [{ createdAt: order }, { id: order }],
    take: paging.size + 1,
  })
  return toPage(runs, args, paging, (run) => `${run.createdAt.getTime()}-${run.id}`)
}

export interface ThreadCount {
  status: ThreadStatus
  count: number
}

async function loadThreadCounts({ reader, caller }: Call, runIds: readonly string[]): Promise<ThreadCount[][]> {
  const groups = await reader.thread.groupBy({
    by: ['runId', 'status'],
    where: { ...visibleThreads(caller), runId: { in: [...runIds] } },
    _count: true,
  })
  // The two databases order an enum differently.
  groups.sort((a, b) => (a.status < b.status ? -1 : 1))
  return runIds.map((id) =>
    groups.filter(({ runId }) => runId === id).map(({ status, _count: count }) => ({ status, count })),
  )
}

export function threadCountsOf(view: View, run: Pick<Run, 'id'>): Promise<ThreadCount[]> {
  return view.loader(loadThreadCounts).load(run.id)
}

export type RunOutcome = 'SUCCEEDED' | 'FAILED' | 'CANCELLED'

/** The statuses that bring each outcome about, beginning with the outcome that prevails. */
export const STATUSES_OF: Record<RunOutcome, { threads: ThreadStatus[]; stage: StageStatus }> = {
  FAILED: { threads: ['FAILED', 'TIMEOUT'], stage: 'FAILED' },
  CANCELLED: { threads: ['ABANDONED'], stage: 'CANCELLED' },
  SUCCEEDED: { threads: ['COMPLETED'], stage: 'SUCCEEDED' },
}

/** A stage speaks for its tasks, a thread for those split from it, and a stage that ran again for the one before. */
async function loadOutcomes({ reader }: Call, runIds: readonly string[]): Promise<(RunOutcome | null)[]> {
  const runId = { in: [...runIds] }
  const [threads, stages] = await Promise.all([
    reader.thread.groupBy({
      by: ['runId', 'status'],
      where: { runId, OR: [{ status: 'ACTIVE' }, { stageId: null, outerThreadId: null }] },
    }),
    reader.stage.groupBy({ by: ['runId', 'status'], where: { runId, outerThreadId: null, replacedById: null } }),
  ])
  return runIds.map((id) => {
    const statuses = [...threads, ...stages].filter((group) => group.runId === id).map(({ status }) => status)
    const has = (...wanted: typeof statuses): boolean => wanted.some((status) => statuses.includes(status))
    if (has('ACTIVE', 'PENDING', 'RUNNING')) return null
    const outcomes = Object.keys(STATUSES_OF) as RunOutcome[]
    return outcomes.find((one) => has(...STATUSES_OF[one].threads, STATUSES_OF[one].stage)) ?? 'SUCCEEDED'
  })
}

/** Null while anything in a visible run is going on. */
export function outcomeOfRun(view: View, run: Pick<Run, 'id'>): Promise<RunOutcome | null> {
  return view.loader(loadOutcomes).load(run.id)
}
