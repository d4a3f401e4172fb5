// A run as a forest of boxes. A box is a thread, or a stage with its tasks inside.
import type { RunStageFragment, RunThreadFragment } from '../generated/operations'

export type Box = {
  id: string
  children: Box[]
  /** The thread that it was split from, or the last in line of the stages that it needs. */
  sourceId: string | undefined
  /** The other stages that it needs, without those that it needs through another anyway. */
  joinedIds: string[]
} & ({ thread: RunThreadFragment; stage?: undefined } | { stage: RunStageFragment; tasks: RunThreadFragment[] })

/** For each stage, those that it needs directly, beginning with the one that has the longest line before it. */
function directNeeds(stages: RunStageFragment[]): (id: string) => string[] {
  const needs = new Map(stages.map(({ id, needs }) => [id, needs.map((need) => need.id)]))
  const lines = new Map<string, { depth: number; upstream: Set<string>; direct: string[] }>()
  function lineOf(id: string): NonNullable<ReturnType<typeof lines.get>> {
    if (!lines.has(id)) {
      const own = needs.get(id)!.filter((need) => needs.has(need))
      const through = new Set(own.flatMap((need) => [...lineOf(need).upstream]))
      const direct = own.filter((need) => !through.has(need)).sort((a, b) => lineOf(b).depth - lineOf(a).depth)
      lines.set(id, {
        depth: direct[0] ? lineOf(direct[0]).depth + 1 : 0,
        upstream: new Set([...own, ...through]),
        direct,
      })
    }
    return lines.get(id)!
  }
  return (id) => lineOf(id).direct
}

export function growTree(threads: RunThreadFragment[], stages: RunStageFragment[]): Box[] {
  const needsOf = directNeeds(stages)
  const boxes = stages.map((stage): Box => {
    const [sourceId = stage.outerThread?.id, ...joinedIds] = needsOf(stage.id)
    return { id: stage.id, stage, tasks: [], children: [], sourceId, joinedIds }
  })
  const boxOf = new Map(boxes.map((box) => [box.id, box]))
  for (const thread of threads) {
    let box = boxOf.get(thread.stage?.id ?? '')
    if (box?.stage) box.tasks.push(thread)
    else boxes.push((box = { id: thread.id, thread, children: [], sourceId: thread.outerThread?.id, joinedIds: [] }))
    boxOf.set(thread.id, box)
  }
  const roots: Box[] = []
  // Past their prefixes, ids sort by age. A following stage comes first, to keep a pipeline on one line, and a replaced one last.
  const follows = (box: Box): number => (box.stage?.replaced ? -1 : Number(!!box.stage?.needs[0]))
  for (const box of boxes.sort((a, b) => follows(b) - follows(a) || (a.id.slice(4) < b.id.slice(4) ? -1 : 1)))
    (boxOf.get(box.sourceId ?? '')?.children ?? roots).push(box)
  return roots
}

export const SIZE = { width: 232, across: 40, down: 14, thread: 84, stageHead: 56, task: 28, stageFoot: 6, pad: 16 }
/** A larger stage ends in a line that counts the rest. The timeline has them all. */
export const MAX_TASKS_SHOWN = 8

export interface Placed {
  box: Box
  x: number
  y: number
  height: number
  /** The paths of the lines that lead to it. */
  edges: string[]
}

/** Where lines meet a box's side. */
const PORT = 22

function heightOf(box: Box): number {
  if (!box.stage) return SIZE.thread
  const rows = Math.min(box.tasks.length, MAX_TASKS_SHOWN + 1)
  return SIZE.stageHead + rows * SIZE.task + (rows > 0 ? SIZE.stageFoot : 0)
}

function exitOf({ box, y }: Placed, sourceId: string | undefined): number {
  const row = box.stage ? box.tasks.findIndex(({ id }) => id === sourceId) : -1
  return y + (row < 0 ? PORT : SIZE.stageHead + (Math.min(row, MAX_TASKS_SHOWN) + 0.5) * SIZE.task)
}

/** Crosses the gap between two columns, which begins at `x`. */
function curve(x: number, from: number, to: number): string {
  const bend = x + SIZE.across / 2
  return `C${bend} ${from} ${bend} ${to} ${x + SIZE.across} ${to}`
}

/** A line that passes columns runs above the band of its source, where there is no box. */
function joinOf(source: Placed, target: Placed): string {
  const [start, lastGap] = [source.x + SIZE.width, target.x - SIZE.across]
  const [exit, entry, lane] = [source.y + PORT, target.y + PORT, source.y - SIZE.down / 2]
  if (start >= lastGap) return `M${start} ${exit}${curve(start, exit, entry)}`
  return `M${start} ${exit}${curve(start, exit, lane)}H${lastGap}${curve(lastGap, lane, entry)}`
}

/** Left to right by depth, with each subtree in a band of its own, so that no two boxes overlap. */
export function layOut(roots: Box[]): { placed: Placed[]; width: number; height: number } {
  const placed: Placed[] = []
  function place(boxes: Box[], x: number, top: number, parent?: Placed): number {
    let y = top
    for (const box of boxes) {
      const start = x - SIZE.across
      const one = {
        box,
        x,
        y,
        height: heightOf(box),
        edges: parent
          ? [`M${start} ${exitOf(parent, box.sourceId)}${curve(start, exitOf(parent, box.sourceId), y + PORT)}`]
          : [],
      }
      placed.push(one)
      y = Math.max(y + one.height + SIZE.down, place(box.children, x + SIZE.width + SIZE.across, y, one))
    }
    return y
  }
  const bottom = place(roots, SIZE.pad, SIZE.pad)
  const placeOf = new Map(placed.map((one) => [one.box.id, one]))
  for (const one of placed) one.edges.push(...one.box.joinedIds.map((id) => joinOf(placeOf.get(id)!, one)))
  return {
    placed,
    width: Math.max(0, ...placed.map(({ x }) => x)) + SIZE.width + SIZE.pad,
    height: bottom - SIZE.down + SIZE.pad,
  }
}

export type Line = { depth: number } & ({ thread: RunThreadFragment; stage?: undefined } | { stage: RunStageFragment })

/** The same tree as indented lines, in which a following stage stands level with the one before. */
export function flatten(boxes: Box[], depth = 0): Line[] {
  return boxes.flatMap((box): Line[] => {
    const from = (id: string, at: number): Line[] =>
      flatten(
        box.children.filter(({ sourceId }) => sourceId === id),
        at,
      )
    if (!box.stage) return [{ depth, thread: box.thread }, ...from(box.id, depth + 1)]
    const tasks = box.tasks.flatMap((thread) => [{ depth: depth + 1, thread }, ...from(thread.id, depth + 2)])
    return [{ depth, stage: box.stage }, ...tasks, ...from(box.id, depth)]
  })
}
