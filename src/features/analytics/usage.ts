// Totals of the ledger, for any selection and by any one of its columns.
import type { View } from '../../core/identity/view.js'
import type { Maybe } from '../../core/input/checks.js'
import { checkPage, type Page } from '../../core/input/paging.js'
import type { Usage } from '../../protocol/usage.js'
import type { Actor, Run, Thread } from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import { analyse, useOneOf, type Analysis, type AnalyticsFilter } from './analysis.js'
import { labelOf, zoneNamed } from './calendar.js'
import type { UsageFact } from './facts.js'
import { totalOf } from './figures.js'
import { listsBy, visitAll } from './pace.js'
import type { RankArgs } from './ranking.js'
import type { AnalyticsCall } from './scan.js'

export type Grouping = 'THREAD' | 'RUN' | 'AGENT' | 'MODEL' | 'DAY'

export interface UsageFilter extends AnalyticsFilter {
  threadId?: Maybe<string>
  subThreads?: Maybe<boolean>
}

export interface UsageGroup {
  label: string | null
  thread?: Thread | null
  run?: Run | null
  agent?: Actor | null
  usage: Usage
}

export async function analyseUsage(view: View<AnalyticsCall>, filter: Maybe<UsageFilter>): Promise<Analysis> {
  if (filter?.threadId == null) return analyse(view, filter)
  const ids = [(await view.require('thread', filter.threadId)).id]
  for (let read = 0; filter.subThreads !== false && read < ids.length;) {
    const outer = ids.slice(read, read + MAX_KEYS)
    read += outer.length
    const inner = await view.call.find('Thread', { where: { outerThreadId: { in: outer } }, select: { id: true } })
    await visitAll(inner, ({ id }) => void ids.push(id))
  }
  return analyse(view, filter, ids)
}

async function totalsBy<Key>(facts: UsageFact[], keyOf: (fact: UsageFact) => Key): Promise<Map<Key, Usage>> {
  const lists = await listsBy(facts, keyOf)
  const totals = new Map<Key, Usage>()
  await visitAll([...lists], ([key, list]) => void totals.set(key, totalOf(list)))
  return totals
}

const COLUMNS = { THREAD: 'threadId', RUN: 'runId', AGENT: 'agentId', MODEL: 'model' } as const

type Total = [key: string | null, usage: Usage]

const byKey = ([a]: Total, [b]: Total): number => ((a ?? '') < (b ?? '') ? -1 : 1)

function bySpending(first: Total, second: Total): number {
  const [a, b] = [first[1], second[1]]
  const tokens = b.inputTokens + b.outputTokens - a.inputTokens - a.outputTokens
  return (b.cost ?? 0) - (a.cost ?? 0) || tokens || b.steps - a.steps || byKey(first, second)
}

/** A cursor is a place in the order. */
export async function groupUsage(
  analysis: Analysis,
  args: RankArgs & { by: Grouping; timeZone?: Maybe<string> },
): Promise<Page<UsageGroup>> {
  const { view } = analysis
  const { by } = args
  useOneOf(view, 'breakdowns of analytics')
  const { size } = checkPage(view.call.limits, args, /^\d{1,9}$/)
  const zone = zoneNamed(args.timeZone ?? 'UTC')
  const days = new Map<number, string>()
  function dayOf({ createdAt }: UsageFact): string {
    if (!days.has(createdAt)) days.set(createdAt, labelOf(zone.wallAt(createdAt), 'DAY'))
    return days.get(createdAt)!
  }
  const totals = await totalsBy(await analysis.usage(), by === 'DAY' ? dayOf : (fact) => fact[COLUMNS[by]])
  const start = Number(args.after ?? 0)
  const shown = [...totals].sort(by === 'DAY' ? byKey : bySpending).slice(start, start + size)
  const edges = await Promise.all(
    shown.map(async ([key, usage], i) => ({
      cursor: String(start + i + 1),
      node: { ...(await subjectOf(view, by, key)), usage },
    })),
  )
  return { edges, hasPreviousPage: start > 0, hasNextPage: start + size < totals.size }
}

async function subjectOf(view: View, by: Grouping, key: string | null): Promise<Omit<UsageGroup, 'usage'>> {
  if (by === 'MODEL' || by === 'DAY') return { label: key }
  const thread = by === 'THREAD' ? await view.find('thread', key) : null
  const run = by === 'RUN' ? await view.find('run', key) : null
  const agent = by === 'AGENT' ? await view.find('actor', key) : null
  return { label: thread?.title ?? run?.key ?? agent?.name ?? null, thread, run, agent }
}
