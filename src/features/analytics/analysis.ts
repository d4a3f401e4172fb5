import { invalid, Refusal } from '../../base/errors.js'
import { idOfName } from '../../core/identity/directory.js'
import type { View } from '../../core/identity/view.js'
import type { Maybe } from '../../core/input/checks.js'
import { runIdOf } from '../../core/input/run-id.js'
import type { Selection } from '../../store/spans.js'
import {
  readAskFacts,
  readThreadFacts,
  readUsageFacts,
  type AskFact,
  type ThreadFact,
  type UsageFact,
} from './facts.js'
import { figuresOf, once, type Figures } from './figures.js'
import type { AnalyticsCall } from './scan.js'

/** What one request may ask for, under any aliases. Each goes through every selected row. */
const ALLOWED = { 'analytics fields': 4, 'breakdowns of analytics': 12 }

export interface AnalyticsFilter {
  since?: Maybe<Date>
  until?: Maybe<Date>
  run?: Maybe<string>
  agent?: Maybe<string>
}

/** The rows that a filter selects, oldest first. Each table is read when it is first wanted, and once for all the breakdowns. */
export interface Analysis {
  view: View<AnalyticsCall>
  selection: Selection
  threads(): Promise<ThreadFact[]>
  asks(): Promise<AskFact[]>
  usage(): Promise<UsageFact[]>
  totals: Figures
}

const used = new WeakMap<View, Record<string, number>>()

export function useOneOf(view: View, what: keyof typeof ALLOWED): void {
  const counts = used.get(view) ?? {}
  used.set(view, counts)
  if ((counts[what] = (counts[what] ?? 0) + 1) > ALLOWED[what])
    throw new Refusal('TOO_LARGE', `This operation has more than ${ALLOWED[what]} ${what}. Split it.`)
}

export async function analyse(
  view: View<AnalyticsCall>,
  filter: Maybe<AnalyticsFilter>,
  threadIds?: string[],
): Promise<Analysis> {
  useOneOf(view, 'analytics fields')
  const { call } = view
  const { workspaceId } = call.caller
  const { since, until, run, agent } = filter ?? {}
  if (since && until && since >= until)
    throw invalid(`since (${since.toISOString()}) must be earlier than until (${until.toISOString()}).`)
  const selection: Selection = {
    workspaceId,
    since: since ?? undefined,
    until: until ?? undefined,
    runId: run == null ? undefined : runIdOf(workspaceId, run),
    actorId: await idOfName(call, agent),
    threadIds,
  }
  const threads = once(() => readThreadFacts(call, selection))
  const asks = once(() => readAskFacts(call, selection))
  const usage = once(() => readUsageFacts(call, selection))
  return { view, selection, threads, asks, usage, totals: figuresOf(threads, asks, usage) }
}
