import type { Prisma, Run, ThreadStatus } from '../../store/models.js'
import type { View } from '../access/view.js'
import { visibleRuns, visibleThreads } from '../access/visibility.js'
import type { Call } from '../hub.js'
import type { Maybe } from '../input.js'
import { checkPage, toPage, type Page, type PageArgs } from '../paging.js'

/** Oldest first. A run's id comes from its key and tells nothing of its age, so the cursor holds both. */
export async function readRuns(
  { hub, caller }: Call,
  args: PageArgs & { active?: Maybe<boolean> },
): Promise<Page<Run>> {
  const plan = checkPage(hub.limits, args, /^\d{1,14}-run_[0-9a-f]{22}$/)
  const beyond = (cursor: Maybe<string>, side: 'gt' | 'lt'): Prisma.RunWhereInput => {
    if (cursor == null) return {}
    const [time, id] = cursor.split('-')
    const createdAt = new Date(Number(time))
    return { OR: [{ createdAt: { [side]: createdAt } }, { createdAt, id: { [side]: id } }] }
  }
  const working = { ...visibleThreads(caller), status: 'ACTIVE' } as const
  const activity = args.active == null ? {} : { threads: args.active ? { some: working } : { none: working } }
  const order = plan.backward ? 'desc' : 'asc'
  const runs = await hub.reader.run.findMany({
    where: { AND: [visibleRuns(caller), activity, beyond(args.after, 'gt'), beyond(args.before, 'lt')] },
    orderBy: [{ createdAt: order }, { id: order }],
    take: plan.size + 1,
  })
  return toPage(runs, args, plan, (run) => `${run.createdAt.getTime()}-${run.id}`)
}

export interface ThreadCount {
  status: ThreadStatus
  count: number
}

async function loadThreadCounts({ hub, caller }: Call, runIds: readonly string[]): Promise<ThreadCount[][]> {
  const groups = await hub.reader.thread.groupBy({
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
