// A run as a forest of boxes. A box is a thread, or a stage with its tasks inside.
import type { RunStageFragment, RunThreadFragment } from '../generated/operations'

export type Box = {
  id: string
  children: Box[]
  /** The thread that it was split from, or the stage that it follows. */ sourceId: string | undefined
} & ({ thread: RunThreadFragment; stage?: undefined } | { stage: RunStageFragment; tasks: RunThreadFragment[] })

export function growTree(threads: RunThreadFragment[], stages: RunStageFragment[]): Box[] {
  const boxes: Box[] = stages.map((stage) => ({
    id: stage.id,
    stage,
    tasks: [],
    children: [],
    sourceId: stage.follows?.id ?? stage.outerThread?.id,
  }))
  const boxOf = new Map(boxes.map((box) => [box.id, box]))
  for (const thread of threads) {
    let box = boxOf.get(thread.stage?.id ?? '')
    if (box?.stage) box.tasks.push(thread)
    else boxes.push((box = { id: thread.id, thread, children: [], sourceId: thread.outerThread?.id }))
    boxOf.set(thread.id, box)
  }
  const roots: Box[] = []
  // Past their prefixes, ids sort by age. A following stage comes first, to keep a pipeline on one line.
  const follows = (box: Box): number => Number(!!box.stage?.follows)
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
  /** The path of the line that leads to it. */
  edge: string | undefined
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

/** Left to right by depth, with each subtree in a band of its own, so that no two boxes overlap. */
export function layOut(roots: Box[]): { placed: Placed[]; width: number; height: number } {
  const placed: Placed[] = []
  function place(boxes: Box[], x: number, top: number, parent?: Placed): number {
    let y = top
    for (const box of boxes) {
      const [start, bend] = [x - SIZE.across, x - SIZE.across / 2]
      const exit = parent && exitOf(parent, box.sourceId)
      const one = {
        box,
        x,
        y,
        height: heightOf(box),
        edge: parent && `M${start} ${exit}C${bend} ${exit} ${bend} ${y + PORT} ${x} ${y + PORT}`,
      }
      placed.push(one)
      y = Math.max(y + one.height + SIZE.down, place(box.children, x + SIZE.width + SIZE.across, y, one))
    }
    return y
  }
  const bottom = place(roots, SIZE.pad, SIZE.pad)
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
