// A run as a tree, and which parts of it are folded away.
import { useMemo, useState } from 'react'
import type { RunStageFragment, RunThreadFragment } from '../generated/operations'
import { stageState, threadState, type State } from '../ui/status'

/** With neither a thread nor a stage, it is the run itself. A stage's children are its tasks. */
export interface Branch {
  id: string
  thread?: RunThreadFragment
  stage?: RunStageFragment
  children: Branch[]
  /** How much it, or anything in it, calls for a look. 0 is finished work. */
  urgency: number
}

export function stateOf({ thread, stage }: Branch): State {
  return stage ? stageState(stage) : threadState(thread!)
}

const URGENCY = { warn: 4, accent: 3, bad: 2, neutral: 1, good: 1 }

/** A failure that the work around it has got over is finished work too. */
function weigh(branch: Branch): number {
  const { thread, stage, children } = branch
  const inner = children.reduce((most, child) => Math.max(most, weigh(child)), 0)
  const ended = !!(thread ? thread.status !== 'ACTIVE' : stage?.finishedAt)
  const own = thread || stage ? URGENCY[stateOf(branch).tone] : 1
  const going = children.some((child) => child.urgency > 0 && child.urgency !== URGENCY.bad)
  return (branch.urgency = ended && own !== URGENCY.bad && !going ? 0 : Math.max(own, inner))
}

export function outlineOf(threads: RunThreadFragment[], stages: RunStageFragment[]): Branch {
  const root: Branch = { id: '', children: [], urgency: 0 }
  const branches = [
    ...stages.map((stage): Branch => ({ id: stage.id, stage, children: [], urgency: 0 })),
    ...threads.map((thread): Branch => ({ id: thread.id, thread, children: [], urgency: 0 })),
    // Past their prefixes, ids sort by age.
  ].sort((a, b) => (a.id.slice(4) < b.id.slice(4) ? -1 : 1))
  const byId = new Map(branches.map((branch) => [branch.id, branch]))
  for (const branch of branches) {
    const outer = branch.thread?.stage ?? (branch.thread ?? branch.stage)?.outerThread
    ;(byId.get(outer?.id ?? '') ?? root).children.push(branch)
  }
  weigh(root)
  return root
}

/** So many siblings are shown whatever their state. Of more, only as many of the most urgent. */
const FEW = 8
const STEP = 50

export interface Folding {
  /** The children that show, in their order, and the others. */
  split(branch: Branch): { shown: Branch[]; hidden: Branch[] }
  showMore(branch: Branch): void
  toggle(branch: Branch): void
}

/** `staysOpen` picks the finished branches that do not fold by themselves. */
export function useFolding(staysOpen: (branch: Branch) => boolean): Folding {
  const [chosen, setChosen] = useState<Record<string, number>>({})
  return useMemo(() => {
    function countOf(branch: Branch): number {
      const { id, children, urgency } = branch
      if (id in chosen) return chosen[id]!
      if (urgency === 0 && !staysOpen(branch)) return 0
      if (children.length <= FEW) return FEW
      return Math.min(FEW, children.filter((child) => child.urgency > 0).length) || (id ? 0 : FEW)
    }
    const choose = ({ id }: Branch, count: number): void => setChosen({ ...chosen, [id]: count })
    return {
      split(branch) {
        const ranked = branch.children.toSorted((a, b) => b.urgency - a.urgency)
        const picked = new Set(ranked.slice(0, countOf(branch)))
        return { shown: branch.children.filter((child) => picked.has(child)), hidden: ranked.slice(picked.size) }
      },
      showMore: (branch) => choose(branch, countOf(branch) + STEP),
      toggle: (branch) => choose(branch, countOf(branch) > 0 ? 0 : STEP),
    }
  }, [chosen, staysOpen])
}

/** Such as "39 completed, 2 queued". */
export function tallyOf(branches: Branch[]): string {
  return [...Map.groupBy(branches, (branch) => stateOf(branch).text)]
    .map(([text, { length }]) => `${length.toLocaleString()} ${text.charAt(0).toLowerCase()}${text.slice(1)}`)
    .join(', ')
}

/** In a run of up to so many threads, there is room for finished work. */
export const SMALL_RUN = 20
