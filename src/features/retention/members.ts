// Threads, stages and consultations, as far as retention needs to know them. A thread's questions are part of it.
import { prefixOf } from '../../base/ids.js'
import { stepStateOf } from '../../core/work/attempts/step-state.js'
import { needsOf } from '../../core/work/templates/scope.js'
import type { Prisma, Reader } from '../../store/models.js'
import { forAll } from './scan.js'

export type Kind = 'thr' | 'stg' | 'ask'

export interface Member {
  id: string
  workspaceId: string
  runId: string | null
  /** What it is inside, about or follows. Those are pruned after it. */
  links: string[]
  /** Shared by consultations that are awaited together. */
  broadcastId: string | null
  /** When it ended, or was imported or deleted if that came later. Null while it is going on. */
  restingSince: Date | null
  deleted: boolean
  /** How many messages, notes and steps it has. */
  rows: number
  /** Known at once only for a thread. */
  bytes: number
}

export function idsOf(kind: Kind, ids: readonly string[]): string[] {
  return ids.filter((id) => prefixOf(id) === kind)
}

function latest(end: Date | null, ...later: (Date | null)[]): Date | null {
  return end && later.reduce<Date>((best, time) => (time && time > best ? time : best), end)
}

const BARE = { broadcastId: null, deleted: false, rows: 0, bytes: 0 }
const SHARED = { id: true, workspaceId: true, runId: true } as const

async function threads(db: Reader, where: Prisma.ThreadWhereInput): Promise<Member[]> {
  const select = {
    ...SHARED,
    outerThreadId: true,
    stageId: true,
    completedAt: true,
    importedAt: true,
    deletedAt: true,
    messageCount: true,
    noteCount: true,
    stepState: true,
    storedBytes: true,
  } as const
  return (await db.thread.findMany({ where, select })).map((row) => ({
    id: row.id,
    workspaceId: row.workspaceId,
    runId: row.runId,
    links: [row.outerThreadId, row.stageId].filter((id) => id !== null),
    broadcastId: null,
    restingSince: latest(row.completedAt, row.importedAt, row.deletedAt),
    deleted: row.deletedAt !== null,
    rows: row.messageCount + (row.noteCount ?? 0) + stepStateOf(row).count,
    bytes: row.storedBytes,
  }))
}

async function stages(db: Reader, where: Prisma.StageWhereInput): Promise<Member[]> {
  const select = {
    ...SHARED,
    outerThreadId: true,
    followsStageId: true,
    needs: true,
    keepsFromId: true,
    finishedAt: true,
  } as const
  return (await db.stage.findMany({ where, select })).map((row) => ({
    id: row.id,
    workspaceId: row.workspaceId,
    runId: row.runId,
    ...BARE,
    links: [row.outerThreadId, row.keepsFromId, ...needsOf(row)].filter((id) => id !== null),
    restingSince: row.finishedAt,
  }))
}

async function consultations(db: Reader, where: Prisma.AskWhereInput): Promise<Member[]> {
  const select = {
    ...SHARED,
    threadId: true,
    resolvedAt: true,
    importedAt: true,
    consultation: { select: { broadcastId: true } },
  } as const
  const rows = await db.ask.findMany({ where: { ...where, messageId: null }, select })
  return rows.map(({ threadId, resolvedAt, importedAt, consultation, ...row }) => ({
    ...row,
    ...BARE,
    links: threadId ? [threadId] : [],
    broadcastId: consultation?.broadcastId ?? null,
    restingSince: latest(resolvedAt, importedAt),
  }))
}

/** Those of the ids that exist. */
export async function readMembers(db: Reader, ids: readonly string[]): Promise<Member[]> {
  return [
    ...(await forAll(idsOf('thr', ids), (some) => threads(db, { id: { in: some } }))),
    ...(await forAll(idsOf('stg', ids), (some) => stages(db, { id: { in: some } }))),
    ...(await forAll(idsOf('ask', ids), (some) => consultations(db, { id: { in: some } }))),
  ]
}

/** No index leads from a workflow's stage to those that need it, but its run has few. */
async function laterInWorkflows(db: Reader, ids: string[]): Promise<Member[]> {
  const runs = await db.stage.groupBy({ by: ['runId'], where: { id: { in: ids }, needs: { not: null } } })
  if (runs.length === 0) return []
  const all = await stages(db, { runId: { in: runs.map(({ runId }) => runId) }, needs: { not: null } })
  return all.filter(({ links }) => links.some((id) => ids.includes(id)))
}

/** Whatever links to one of the ids. */
export async function readDependents(db: Reader, ids: readonly string[]): Promise<Member[]> {
  const [threadIds, stageIds] = [idsOf('thr', ids), idsOf('stg', ids)]
  return [
    ...(await forAll(threadIds, (some) => threads(db, { outerThreadId: { in: some } }))),
    ...(await forAll(threadIds, (some) => stages(db, { outerThreadId: { in: some } }))),
    ...(await forAll(threadIds, (some) => consultations(db, { threadId: { in: some } }))),
    ...(await forAll(stageIds, (some) => threads(db, { stageId: { in: some } }))),
    ...(await forAll(stageIds, (some) => stages(db, { followsStageId: { in: some } }))),
    ...(await forAll(stageIds, (some) => laterInWorkflows(db, some))),
  ]
}
