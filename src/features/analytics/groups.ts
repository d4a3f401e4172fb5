// Figures by run and by agent.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { visibleRuns } from '../../core/identity/visibility.js'
import type { Page } from '../../core/input/paging.js'
import type { Call } from '../../core/operations/call.js'
import type { Actor, Run } from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Analysis } from './analysis.js'
import type { Fact } from './facts.js'
import { figuresOf, type Figures } from './figures.js'
import { paced, visitAll } from './pace.js'
import { pageOfRanked, type RankArgs, type Ranked, type Ranking } from './ranking.js'

export interface RunFigures extends Figures {
  run: Run
}

export interface AgentFigures {
  actor: Actor
  received: Figures
  sent: Figures
}

interface Group extends Ranked {
  /** 0, 1, 2 … in its grouping. */
  number: number
}

/** Sorts facts into groups. Few groups are shown, so a group's facts are linked by place, and listed only when wanted. */
class Grouping {
  readonly groups = new Map<string, Group>()

  /** Resolves to the way to list a group's share. `counts` says whether a fact adds to the group's rank. */
  async add<Item>(
    facts: Item[],
    idOf: (fact: Item) => string | null,
    counts: (fact: Item) => boolean = () => true,
  ): Promise<(group: Group) => Item[]> {
    const { groups } = this
    const earlier = new Int32Array(facts.length)
    const latest: number[] = []
    let group: Group | undefined
    await visitAll(facts, (fact, place) => {
      const id = idOf(fact)
      if (id === null) return
      if (group?.id !== id) group = groups.get(id)
      if (!group) groups.set(id, (group = { id, count: 0, number: groups.size }))
      if (counts(fact)) group.count++
      while (latest.length <= group.number) latest.push(-1)
      earlier[place] = latest[group.number]!
      latest[group.number] = place
    })
    return ({ number }) => {
      const list: Item[] = []
      for (let place = latest[number] ?? -1; place >= 0; place = earlier[place]!) list.push(facts[place]!)
      return list
    }
  }
}

const never = (): boolean => false

export function byRun(analysis: Analysis, args: RankArgs): Promise<Page<RunFigures>> {
  const { view } = analysis
  async function read(): Promise<Ranking<Group, (group: Group) => Figures>> {
    const grouping = new Grouping()
    const threads = await grouping.add(await analysis.threads(), (fact) => fact.runId)
    const withThreads = grouping.groups.size
    const asks = await grouping.add(await analysis.asks(), (fact) => fact.runId)
    const usage = await grouping.add(await analysis.usage(), (fact) => fact.runId, never)
    await dropHiddenRuns(view.call, grouping.groups, withThreads)
    return {
      groups: [...grouping.groups.values()],
      details: (group) => figuresOf(threads(group), asks(group), usage(group)),
    }
  }
  return pageOfRanked(analysis, 'run', args, read, async (group, figures) => {
    const run = await view.find('run', group.id)
    return run && paced(group.count, () => ({ run, ...figures(group) }))
  })
}

/** An agent can be consulted about a run that it may not see. It sees the first so many, by their threads. */
async function dropHiddenRuns({ reader, caller }: Call, groups: Map<string, Group>, seen: number): Promise<void> {
  if (caller.kind === 'PERSON') return
  const doubtful = [...groups.keys()].slice(seen)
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
  async function read(): Promise<Ranking<Group, (group: Group) => Omit<AgentFigures, 'actor'>>> {
    const [threads, asks, usage] = await Promise.all([analysis.threads(), analysis.asks(), analysis.usage()])
    const grouping = new Grouping()
    const [from, to] = [(fact: Fact): string => fact.fromId, (fact: Fact): string | null => fact.toId]
    // What an actor sends to itself counts once for its rank.
    const fromAnother = (fact: Fact): boolean => fact.fromId !== fact.toId
    const [threadsFrom, threadsTo] = [await grouping.add(threads, from), await grouping.add(threads, to, fromAnother)]
    const [asksFrom, asksTo] = [await grouping.add(asks, from), await grouping.add(asks, to, fromAnother)]
    const spent = await grouping.add(usage, (fact) => fact.agentId, never)
    return {
      groups: [...grouping.groups.values()],
      details: (group) => ({
        received: figuresOf(threadsTo(group), asksTo(group), spent(group)),
        sent: figuresOf(threadsFrom(group), asksFrom(group), []),
      }),
    }
  }
  return pageOfRanked(analysis, 'agent', args, read, async (group, sides) => {
    const actor = await view.find('actor', group.id)
    return actor && paced(group.count, () => ({ actor, ...sides(group) }))
  })
}
