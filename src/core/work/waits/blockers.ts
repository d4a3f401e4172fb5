// What a run waits for in the end: the asks and tasks that do not themselves wait for other work.
import { LIVE } from '../../../store/imported.js'
import type { Prisma, Run } from '../../../store/models.js'
import type { View } from '../../identity/view.js'
import { visibleAsks, visibleThreads } from '../../identity/visibility.js'
import { checkPage, toPage, type Page, type PageArgs } from '../../input/paging.js'
import type { Call } from '../../operations/call.js'

type Rule = { needsPerson: boolean } & (
  | { asks: Prisma.AskWhereInput; threads?: undefined }
  | { threads: Prisma.ThreadWhereInput; asks?: undefined }
)

const PERSON = { startsWith: 'per' }
const AGENT = { startsWith: 'agt' }
const IN_REVIEW = { frozenAt: null, inReview: true }
/** The idle clock runs only while the child has nothing to wait for. */
const CHILD_TO_MOVE = { frozenAt: null, idleSince: { not: null } }
/** A reviewer's task shows as the review of the work, unless it has stalled. */
const ON_COURSE = { frozenAt: null, inReview: false, childId: AGENT, stalledAt: null, reviewOfId: null }

/** The most pressing first. A pause's approval is a part of the pause. */
const RULES = {
  PAUSE: { needsPerson: true, threads: { pause: { not: null } } },
  APPROVAL: {
    needsPerson: true,
    asks: { status: 'ESCALATED', needsApproval: true, OR: [{ purpose: null }, { purpose: 'STAGE' }] },
  },
  QUESTION: { needsPerson: true, asks: { status: 'ESCALATED', needsApproval: false } },
  REVIEW: { needsPerson: true, threads: { ...IN_REVIEW, OR: [{ waitingOnId: null }, { waitingOnId: PERSON }] } },
  PERSON_TASK: { needsPerson: true, threads: { ...CHILD_TO_MOVE, childId: PERSON } },
  STALL: { needsPerson: true, threads: { ...CHILD_TO_MOVE, childId: AGENT, stalledAt: { not: null } } },
  AGENT_QUESTION: { needsPerson: false, asks: { status: 'OPEN' } },
  RETRY: { needsPerson: false, threads: { ...ON_COURSE, notBefore: { not: null } } },
  AGENT_REVIEW: { needsPerson: false, threads: { ...IN_REVIEW, waitingOnId: AGENT } },
  WORK: { needsPerson: false, threads: { ...ON_COURSE, ...CHILD_TO_MOVE, attemptId: { not: null } } },
  QUEUE: { needsPerson: false, threads: { ...ON_COURSE, attemptId: null, notBefore: null } },
} satisfies Record<string, Rule>

export type BlockerKind = keyof typeof RULES

const KINDS = Object.keys(RULES) as BlockerKind[]

export function needsPerson(kind: BlockerKind): boolean {
  return RULES[kind].needsPerson
}

export interface Blocker {
  kind: BlockerKind
  /** An ask or a thread, or the run if all of it is paused. */
  id: string
  run: Run
}

export interface BlockerCount {
  kind: BlockerKind
  count: number
}

function asksOf({ caller }: Call, asks: Prisma.AskWhereInput): Prisma.AskWhereInput {
  return { AND: [visibleAsks(caller), LIVE, asks] }
}

function threadsOf({ caller }: Call, threads: Prisma.ThreadWhereInput): Prisma.ThreadWhereInput {
  return { AND: [visibleThreads(caller), LIVE, { status: 'ACTIVE' }, threads] }
}

async function loadCounts(call: Call, runs: readonly Run[]): Promise<BlockerCount[][]> {
  const runId = { in: runs.map(({ id }) => id) }
  async function countsBy({ asks, threads }: Rule): Promise<Map<string | null, number>> {
    const groups = await (asks
      ? call.reader.ask.groupBy({ by: ['runId'], where: { runId, ...asksOf(call, asks) }, _count: true })
      : call.reader.thread.groupBy({ by: ['runId'], where: { runId, ...threadsOf(call, threads) }, _count: true }))
    return new Map(groups.map((group) => [group.runId, group._count]))
  }
  const counts = await Promise.all(KINDS.map((kind) => countsBy(RULES[kind])))
  return runs.map(({ id, pause }) =>
    KINDS.flatMap((kind, i) => {
      const count = (counts[i]!.get(id) ?? 0) + Number(kind === 'PAUSE' && pause !== null)
      return count > 0 ? { kind, count } : []
    }),
  )
}

export function blockerCountsOf(view: View, run: Run): Promise<BlockerCount[]> {
  return view.loader(loadCounts).load(run)
}

async function idsOf(call: Call, run: Run, kind: BlockerKind, after: string, take: number): Promise<string[]> {
  const { asks, threads }: Rule = RULES[kind]
  const own = { runId: run.id, id: { gt: after } }
  const page = { orderBy: { id: 'asc' }, take, select: { id: true } } as const
  const rows = await (asks
    ? call.reader.ask.findMany({ ...page, where: { ...own, ...asksOf(call, asks) } })
    : call.reader.thread.findMany({ ...page, where: { ...own, ...threadsOf(call, threads) } }))
  return [...(kind === 'PAUSE' && run.pause && !after ? [run.id] : []), ...rows.map(({ id }) => id)]
}

const CURSOR = new RegExp(`^(${KINDS.join('|')})-[a-z]{3}_[0-9a-z]{22}$`)

/** By kind, and the oldest first within each. */
export async function blockersOf(
  view: View,
  run: Run,
  args: Pick<PageArgs, 'first' | 'after'>,
): Promise<Page<Blocker>> {
  const paging = checkPage(view.call.limits, args, CURSOR)
  const [lastKind, lastId = ''] = (args.after ?? 'PAUSE').split('-') as [BlockerKind, string?]
  const found: Blocker[] = []
  for (const { kind } of await blockerCountsOf(view, run)) {
    const room = paging.size + 1 - found.length
    if (room <= 0 || KINDS.indexOf(kind) < KINDS.indexOf(lastKind)) continue
    for (const id of await idsOf(view.call, run, kind, kind === lastKind ? lastId : '', room))
      found.push({ kind, id, run })
  }
  return toPage(found, args, paging, ({ kind, id }) => `${kind}-${id}`)
}
