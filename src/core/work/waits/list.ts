import { LIVE } from '../../../store/imported.js'
import { idOfName } from '../../identity/directory.js'
import type { View } from '../../identity/view.js'
import { visibleAsks, visibleStages, visibleThreads } from '../../identity/visibility.js'
import type { Maybe } from '../../input/checks.js'
import { checkPage, toPage, type Page, type PageArgs } from '../../input/paging.js'
import { runIdOf } from '../../input/run-id.js'
import { cleanText } from '../../input/text.js'
import { explainAsk, explainStage, explainThread, type Explanation } from './explain.js'

export interface WaitFilter {
  run?: Maybe<string>
  threadId?: Maybe<string>
  waiter?: Maybe<string>
  waitingOn?: Maybe<string>
  forAsk?: Maybe<boolean>
}

/** Every unresolved ask, active delegation and unfinished stage that the caller may see, oldest first. */
export async function explainWaits(
  view: View,
  args: PageArgs & { filter?: Maybe<WaitFilter> },
): Promise<Page<Explanation>> {
  const { call } = view
  const { caller } = call
  const paging = checkPage(call.limits, args, /^[0-9a-z]{22}$/)
  const runId = args.filter?.run == null ? undefined : runIdOf(caller.workspaceId, args.filter.run)
  const threadId = args.filter?.threadId == null ? undefined : cleanText(args.filter.threadId)
  const forAsk = args.filter?.forAsk
  const waiter = await idOfName(call, args.filter?.waiter)
  const waitee = await idOfName(call, args.filter?.waitingOn)

  // Past their prefixes, ids of every kind sort by age, so the three lists merge into one.
  const query = <Where>(prefix: string, ...where: Where[]) => ({
    where: {
      runId,
      AND: where,
      id: { gt: args.after ? prefix + args.after : undefined, lt: args.before ? prefix + args.before : undefined },
    },
    orderBy: { id: paging.backward ? ('desc' as const) : ('asc' as const) },
    take: paging.size + 1,
    select: { id: true } as const,
  })
  const sides = [
    { inReview: false, parentId: waiter, childId: waitee ?? { not: null } },
    { inReview: true, childId: waiter, waitingOnId: waitee },
  ]
  const [askIds, threadIds, stageIds] = await Promise.all([
    forAsk === false
      ? []
      : call.reader.ask.findMany(
          query('ask_', visibleAsks(caller), {
            status: { in: ['OPEN', 'ESCALATED'] },
            ...LIVE,
            threadId,
            fromId: waiter,
            toId: waitee,
            // An approval waits on people, whoever it was put to.
            needsApproval: waitee ? false : undefined,
          }),
        ),
    forAsk
      ? []
      : call.reader.thread.findMany(
          query(
            'thr_',
            visibleThreads(caller),
            { status: 'ACTIVE', ...LIVE, OR: sides },
            threadId ? { OR: [{ id: threadId }, { outerThreadId: threadId }] } : {},
          ),
        ),
    waitee || forAsk
      ? []
      : call.reader.stage.findMany(
          query('stg_', visibleStages(caller), {
            status: { in: ['PENDING', 'RUNNING'] },
            ...LIVE,
            outerThreadId: threadId,
            ownerId: waiter,
          }),
        ),
  ])
  const [asks, threads, stages] = await Promise.all([
    view.findAll('ask', askIds),
    view.findAll('thread', threadIds),
    view.findAll('stage', stageIds),
  ])
  const entry = (row: { id: string }, explain: () => Promise<Explanation>) => ({ key: row.id.slice(4), explain })
  const entries = [
    ...asks.map((ask) => entry(ask, () => explainAsk(view, ask))),
    ...threads.map((thread) => entry(thread, () => explainThread(view, thread))),
    ...stages.map((stage) => entry(stage, () => explainStage(view, stage))),
  ].sort((a, b) => (a.key < b.key === paging.backward ? 1 : -1))
  const page = toPage(entries, args, paging, ({ key }) => key)
  return {
    ...page,
    edges: await Promise.all(page.edges.map(async ({ cursor, node }) => ({ cursor, node: await node.explain() }))),
  }
}
