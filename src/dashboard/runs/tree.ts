// A run as a forest of boxes. A box is a thread, a stage with its tasks inside, or a count of what is folded away.
import type { RunStageFragment } from '../generated/operations'
import type { Branch, Folding } from './outline'

export interface Box {
  id: string
  /** What it stands for, or else what has the folded work that it counts. */
  branch: Branch
  counts: boolean
  /** A stage's tasks that show. */
  tasks: Branch[]
  /** Those of a stage's tasks that do not, or what it counts. */
  hidden: Branch[]
  children: Box[]
  /** The thread that it was split from, or the last in line of the stages that it needs. */
  sourceId: string | undefined
  /** The other stages that it needs, without those that it needs through another anyway. */
  joinedIds: string[]
}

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

export function growTree(root: Branch, folding: Folding): Box[] {
  const boxes: Box[] = []
  const boxOf = new Map<string, Box>()
  function add(branch: Branch, sourceId: string, own?: Partial<Box>): Box {
    const box = {
      id: branch.id,
      branch,
      counts: false,
      tasks: [],
      hidden: [],
      children: [],
      sourceId,
      joinedIds: [],
      ...own,
    }
    boxes.push(box)
    boxOf.set(box.id, box)
    return box
  }
  function addInside(outer: Branch): void {
    const { shown, hidden } = folding.split(outer)
    for (const branch of shown) {
      const box = add(branch, outer.id)
      if (branch.stage) ({ shown: box.tasks, hidden: box.hidden } = folding.split(branch))
      for (const thread of branch.stage ? box.tasks : [branch]) {
        boxOf.set(thread.id, box)
        addInside(thread)
      }
    }
    if (hidden.length > 0) add(outer, outer.id, { id: `in ${outer.id}`, counts: true, hidden })
  }
  addInside(root)

  const stageOf = ({ branch, counts }: Box): RunStageFragment | undefined => (counts ? undefined : branch.stage)
  const needsOf = directNeeds(boxes.flatMap((box) => stageOf(box) ?? []))
  const roots: Box[] = []
  // A following stage comes first, to keep a pipeline on one line, and a replaced one last.
  const follows = (box: Box): number => (stageOf(box)?.replaced ? -1 : Number(!!stageOf(box)?.needs[0]))
  for (const box of boxes.sort((a, b) => follows(b) - follows(a))) {
    if (stageOf(box)) [box.sourceId = box.sourceId, ...box.joinedIds] = needsOf(box.id)
    ;(boxOf.get(box.sourceId ?? '')?.children ?? roots).push(box)
  }
  return roots
}

export const SIZE = {
  width: 232,
  across: 40,
  down: 14,
  thread: 84,
  count: 44,
  stageHead: 56,
  task: 28,
  stageFoot: 6,
  pad: 16,
}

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
  if (box.counts) return SIZE.count
  if (!box.branch.stage) return SIZE.thread
  const rows = box.tasks.length + Number(box.hidden.length > 0)
  return SIZE.stageHead + rows * SIZE.task + (rows > 0 ? SIZE.stageFoot : 0)
}

function exitOf({ box, y }: Placed, sourceId: string | undefined): number {
  const row = box.tasks.findIndex(({ id }) => id === sourceId)
  return y + (row < 0 ? PORT : SIZE.stageHead + (row + 0.5) * SIZE.task)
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
