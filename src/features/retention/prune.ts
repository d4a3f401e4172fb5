// Removes what has been archived, in steps that each leave the workspace whole.
import type { Needs } from '../../core/operations/call.js'
import { purgeHistory } from '../../store/history-marks.js'
import type { Reader } from '../../store/models.js'
import { MAX_KEYS } from '../../store/rows.js'
import type { Tx } from '../../store/tx.js'
import { readChains, readStillLogged, readUnacknowledged } from './holds.js'
import { idsOf, readDependents, readMembers, type Member } from './members.js'

/**
 * Runs in a transaction of its own, behind the writes that are waiting. A step that is `finishing` what cannot be
 * undone runs even if the setting has changed.
 */
export type Step = <T>(run: (tx: Tx) => Promise<T>, options?: { finishing: boolean }) => Promise<T>

const STEP_MEMBERS = 100
const STEP_ROWS = 500
const STEP_BYTES = 8 * 1024 * 1024
const STEP_ATTACHMENTS = 4

export class Pruner {
  constructor(
    private readonly needs: Needs<'reader'>,
    private readonly workspaceId: string,
    private readonly step: Step,
  ) {}

  /** Yields what each step has removed. A step whose members have changed since they were read removes nothing. */
  async *prune(members: Member[]): AsyncGenerator<Member[]> {
    for (const some of inSteps(members)) {
      const [first] = some as [Member]
      const large = first.rows > STEP_ROWS || first.bytes > STEP_BYTES
      const ready = large && first.id.startsWith('thr_') ? await this.pruneInSteps(first) : some
      if (ready && (await this.step((tx) => this.remove(tx, ready)))) yield some
    }
  }

  /** Hides a large thread as if it were deleted, and empties it bit by bit. After a crash it is pruned as a deleted one. */
  private async pruneInSteps(member: Member): Promise<Member[] | undefined> {
    const threadId = member.id
    const hidden = await this.step(async (tx) => {
      if (!(await isFree(tx, [member]))) return false
      const thread = await tx.threads.require(threadId)
      tx.threads.update(thread, { deletedAt: member.restingSince })
      tx.release(thread)
      return true
    })
    if (!hidden) return undefined
    while (await this.step((tx) => this.removeSome(tx, threadId), { finishing: true }));
    return [{ ...member, deleted: true, bytes: 0 }]
  }

  /** What points at something goes before it. False once nothing is left. */
  private async removeSome(tx: Tx, threadId: string): Promise<boolean> {
    const page = { where: { threadId }, select: { id: true }, take: MAX_KEYS } as const
    const parts = [
      [['InboxItem'], page],
      [['Ask'], { ...page, where: { threadId, messageId: { not: null } } }],
      [['Attachment', 'AttachmentBody'], { ...page, take: STEP_ATTACHMENTS }],
      [['Step'], page],
      [['Note'], page],
      [['UsageEntry'], page],
      [['Message'], page],
    ] as const
    for (const [tables, query] of parts) {
      const ids = (await tx.find(tables[0], query)).map(({ id }) => id)
      if (ids.length === 0) continue
      for (const table of tables) await purgeHistory(tx, table, 'id', ids)
      return true
    }
    const positions = await tx.read((db) => this.positionsIn(db, [threadId], MAX_KEYS))
    tx.purgeEvents(positions)
    return positions.length > 0
  }

  private async remove(tx: Tx, members: Member[]): Promise<boolean> {
    if (!(await isFree(tx, members))) return false
    const ids = members.map(({ id }) => id)
    const [threadIds, askIds] = [idsOf('thr', ids), idsOf('ask', ids)]
    const runIds = await tx.read((db) => this.emptiedRuns(db, members))
    const positions = await tx.read((db) => this.positionsIn(db, threadIds))
    const questions = await tx.read((db) =>
      db.ask.findMany({ where: { threadId: { in: threadIds }, messageId: { not: null } }, select: { id: true } }),
    )
    for (const table of [
      'InboxItem',
      'AttachmentBody',
      'Attachment',
      'Message',
      'Step',
      'Note',
      'UsageEntry',
      'Participant',
    ] as const)
      await purgeHistory(tx, table, 'threadId', threadIds)
    tx.purge('Attempt', 'subjectId', threadIds)
    await purgeHistory(tx, 'UsageEntry', 'consultationId', askIds)
    tx.purge('Consultation', 'id', askIds)
    await purgeHistory(tx, 'Ask', 'id', [...askIds, ...questions.map(({ id }) => id)])
    await purgeHistory(tx, 'Thread', 'id', threadIds)
    tx.purge('Stage', 'id', idsOf('stg', ids))
    tx.purge('Run', 'id', runIds)
    for (const { bytes } of members) tx.meter.add(null, -bytes)
    tx.purgeEvents(positions)
    return true
  }

  private async positionsIn(db: Reader, threadIds: string[], take?: number): Promise<bigint[]> {
    const events = await db.event.groupBy({
      by: ['threadId', 'position'],
      where: { workspaceId: this.workspaceId, threadId: { in: threadIds } },
      orderBy: [{ threadId: 'asc' }, { position: 'asc' }],
      take: take ?? Number.MAX_SAFE_INTEGER,
    })
    return events.map(({ position }) => position)
  }

  private async emptiedRuns(db: Reader, members: Member[]): Promise<string[]> {
    const id = { notIn: members.map((member) => member.id) }
    const emptied = await db.run.findMany({
      where: {
        id: { in: [...new Set(members.flatMap(({ runId }) => runId ?? []))] },
        threads: { none: { id } },
        stages: { none: { id } },
      },
      select: { id: true },
    })
    const runIds = emptied.map((run) => run.id)
    // An imported consultation can be in a run and in no thread.
    const used = await db.ask.groupBy({ by: ['runId'], where: { runId: { in: runIds }, messageId: null, id } })
    return runIds.filter((one) => !used.some(({ runId }) => runId === one))
  }
}

function* inSteps(members: Member[]): Generator<Member[]> {
  let step: Member[] = []
  let [rows, bytes] = [0, 0]
  for (const member of members) {
    rows += member.rows
    bytes += member.bytes
    if (step.length === STEP_MEMBERS || (step.length > 0 && (rows > STEP_ROWS || bytes > STEP_BYTES))) {
      yield step
      ;[step, rows, bytes] = [[], member.rows, member.bytes]
    }
    step.push(member)
  }
  if (step.length > 0) yield step
}

/** Under the lock: whether the members are still as they were archived, and nothing has come to need them. */
function isFree(tx: Tx, members: Member[]): Promise<boolean> {
  const archived = new Map(members.map((member) => [member.id, member]))
  const ids = [...archived.keys()]
  const unchanged = (now: Member): boolean => {
    const then = archived.get(now.id)!
    const sameSize = !now.id.startsWith('thr_') || now.bytes === then.bytes
    return sameSize && now.deleted === then.deleted && now.restingSince?.getTime() === then.restingSince?.getTime()
  }
  return tx.read(async (db) => {
    const chains = await readChains(db, tx.workspaceId)
    return (
      !ids.some((id) => chains.has(id)) &&
      (await readMembers(db, ids)).filter(unchanged).length === ids.length &&
      (await readDependents(db, ids)).every(({ id }) => archived.has(id)) &&
      (await readUnacknowledged(db, ids)).size === 0 &&
      (await readStillLogged(db, tx.workspaceId, tx.workspace.prunedPosition, ids)).size === 0
    )
  })
}
