// Figures by run and by agent.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { visibleRuns } from '../../core/identity/visibility.js'
import type { Page } from '../../core/input/paging.js'
import type { Call } from '../../core/operations/call.js'
import type { Actor, Run } from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Analysis } from './analysis.js'
import type { AskFact, Fact, ThreadFact, UsageFact } from './facts.js'
import { figuresOf, type Figures } from './figures.js'
import { paced, visitAll } from './pace.js'
import { pageOfRanked, type RankArgs, type Ranked } from './ranking.js'

export interface RunFigures extends Figures {
  run: Run
}

export interface AgentFigures {
  actor: Actor
  received: Figures
  sent: Figures
}

interface Group extends Ranked {
  threads: ThreadFact[]
  asks: AskFact[]
  usage: UsageFact[]
}

async function groupBy(
  analysis: Analysis,
  keys: ('runId' | 'fromId' | 'toId')[],
  usageKey: 'runId' | 'agentId',
): Promise<Map<string, Group>> {
  const [threads, asks, usage] = await Promise.all([analysis.threads(), analysis.asks(), analysis.usage()])
  const groups = new Map<string, Group>()
  function counted(id: string, count = 1): Group {
    let group = groups.get(id)
    if (!group) groups.set(id, (group = { id, count: 0, threads: [], asks: [], usage: [] }))
    group.count += count
    return group
  }
  for (const key of keys) {
    // What an actor sends to itself joins its group once.
    const idOf = (fact: Fact): string | null => (key === 'toId' && fact.toId === fact.fromId ? null : fact[key])
    await visitAll(threads, (fact) => {
      const id = idOf(fact)
      if (id) counted(id).threads.push(fact)
    })
    await visitAll(asks, (fact) => {
      const id = idOf(fact)
      if (id) counted(id).asks.push(fact)
    })
  }
  await visitAll(usage, (fact) => {
    const id = fact[usageKey]
    if (id) counted(id, 0).usage.push(fact)
  })
  return groups
}

export function byRun(analysis: Analysis, args: RankArgs): Promise<Page<RunFigures>> {
  const { view } = analysis
  async function read(): Promise<Group[]> {
    const groups = await groupBy(analysis, ['runId'], 'runId')
    await dropHiddenRuns(view.call, groups)
    return [...groups.values()]
  }
  return pageOfRanked(analysis, 'run', args, read, async ({ id, threads, asks, usage }) => {
    const run = await view.find('run', id)
    return run && { run, ...figuresOf(threads, asks, usage) }
  })
}

/** An agent can be consulted about a run that it may not see. */
async function dropHiddenRuns({ reader, caller }: Call, groups: Map<string, Group>): Promise<void> {
  if (caller.kind === 'PERSON') return
  const doubtful = [...groups.values()].filter(({ threads }) => threads.length === 0).map(({ id }) => id)
  for (let i = 0; i < doubtful.length; i += MAX_KEYS) {
    const ids = doubtful.slice(i, i + MAX_KEYS)
    const runs = await reader.run.findMany({
      where: { ...visibleRuns(caller), id: { in: ids } },
      select: { id: true },
    })
    const visible = new Set(runs.map(({ id }) => id))
    for (const id of ids) if (!visible.has(id)) groups.delete(id)
    await nextTurn()
  }
}

export function byAgent(analysis: Analysis, args: RankArgs): Promise<Page<AgentFigures>> {
  const { view } = analysis
  const read = async (): Promise<Group[]> => [...(await groupBy(analysis, ['fromId', 'toId'], 'agentId')).values()]
  return pageOfRanked(analysis, 'agent', args, read, async ({ id, count, threads, asks, usage }) => {
    const actor = await view.find('actor', id)
    const at = (end: 'fromId' | 'toId'): Figures =>
      figuresOf(
        threads.filter((fact) => fact[end] === id),
        asks.filter((fact) => fact[end] === id),
        end === 'toId' ? usage : [],
      )
    return actor && paced(count, () => ({ actor, received: at('toId'), sent: at('fromId') }))
  })
}
