// Takes one batch of commands to disk exactly once, through faults and past other nodes' writes.
import { setTimeout as pause } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { Clock } from '../base/clock.js'
import type { Batch, Database, Session } from './database.js'
import { BACKOFF_MS, CommitInDoubt, DatabaseFault, faultKind, wasReported, WriteConflict } from './faults.js'
import { Tx } from './tx.js'

export interface Command<T> {
  /** Decides and changes. It may run again after a fault or a rival's write, so it has no effect outside `tx`. */
  run(tx: Tx): Promise<T>
  /** Reads what `run` will need. A batch's prefetches run side by side, and so share their queries. */
  prefetch?(tx: Tx): Promise<unknown>
  /** Roughly how many bytes of input it holds. */
  size?: number
  /** Gives it a transaction of its own. */
  alone?: boolean
}

export interface Entry {
  command: Command<unknown>
  resolve(value: unknown): void
  reject(error: unknown): void
}

export interface CommitterOptions {
  database: Database
  clock: Clock
  lastSeen: Tx['lastSeen']
  /** Called at the end of a command for each thread whose state it may have changed. */
  updateState(tx: Tx, threadId: string): Promise<void>
  /** Called after a batch's last command. What it gives is called if that batch is stored. */
  observe?(tx: Tx): Promise<(() => void) | undefined>
}

/** The writer's part in one commit. */
export interface Batching {
  /** Called once the database has work to do. */
  onSent(): void
  /** Given the ids that the batch wakes, once it has been decided. What it gives joins the batch's entries. */
  invite(woken: Iterable<string>): Promise<Entry[]> | undefined
}

/** A batch that has been decided, and how to answer each of its callers once it is on disk. */
interface Decided {
  tx: Tx
  batch: Batch
  /** For the first of the entries. A batch that has grown heavy leaves the rest to the next. */
  answers: (() => void)[]
  heavy: boolean
  onStored: (() => void) | undefined
}

/** An attempt that failed as it committed, for as long as only the database knows its fate. */
interface UnconfirmedCommit {
  decided: Decided
  /** It was sent without the lock and got no answer, so it may still be on its way. */
  mayArrive: boolean
}

/** After so many batches with no other node's between them, a node stops asking for the lock first. */
export const UNRIVALLED_BATCHES = 3
/** About what 500 messages take. */
const BATCH_STEPS = 2000
const REMEMBERED_BYTES = 32 * 1024 * 1024

/**
 * A batch is stored only if the workspace's revision is still the one that it was decided on. So log order is commit
 * order, and each rule's check is atomic across nodes. Taking the lock first makes sure of the revision. A node that
 * has the workspace to itself presumes it, which spares two round trips, and decides again if it was wrong.
 */
export class Committer {
  private readonly remembered = new LRUCache<string, Tx>({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: (tx) => tx.weight,
  })

  constructor(private readonly options: CommitterOptions) {}

  async commit(workspaceId: string, entries: Entry[], { onSent, invite }: Batching): Promise<Decided> {
    let unconfirmed: UnconfirmedCommit | undefined
    let faults = 0
    // Only the first attempt may go without the lock.
    for (let presumed = this.presumedRevision(workspaceId, entries); ; presumed = undefined) {
      /** Set from when a failure would no longer mean that nothing was stored. */
      let committing: Decided | undefined
      /** An earlier attempt that has turned out to be stored, whatever becomes of this one. */
      let found: Decided | undefined
      try {
        const stored = await this.options.database.transaction(async (session) => {
          const revision = presumed ?? (await session.lock(workspaceId))
          if (unconfirmed && (await session.didCommit(workspaceId, unconfirmed.decided.batch.revision)))
            found = unconfirmed.decided
          if (found) return found
          // While it could still arrive and be stored, no other decision is safe. Of two copies, one is stored.
          if (!unconfirmed?.mayArrive || unconfirmed.decided.batch.basis !== revision) unconfirmed = undefined
          const decided = unconfirmed?.decided ?? (await this.decide(session, workspaceId, revision, entries, invite))
          const { tx, batch } = decided
          // Refusals and repeats are right only if what they were decided on is current.
          if (batch.changes.length === 0) return (await tx.isCurrent()) ? decided : undefined
          if (!session.locked) committing = decided
          const writing = session.writeBatch(workspaceId, batch)
          onSent()
          committing = (await writing) ? decided : undefined
          return committing
        })
        if (!stored) continue
        if (stored.tx.reusable) this.remembered.set(workspaceId, stored.tx)
        return stored
      } catch (cause) {
        if (found) return found
        if (cause instanceof DatabaseFault && cause.cause instanceof WriteConflict) continue
        const kind = faultKind(cause)
        if (committing && kind !== 'full')
          unconfirmed ??= { decided: committing, mayArrive: presumed !== undefined && !wasReported(cause) }
        const error = unconfirmed ? new CommitInDoubt(cause) : cause
        const ms = BACKOFF_MS[faults++]
        if (ms === undefined || faultKind(error) !== 'passing') throw error
        await pause(ms)
      }
    }
  }

  private presumedRevision(workspaceId: string, entries: Entry[]): string | undefined {
    // A command that runs alone is too long to risk deciding twice.
    if (!this.options.database.shared || entries[0]?.command.alone) return undefined
    const kept = this.remembered.peek(workspaceId)
    return kept && kept.batches >= UNRIVALLED_BATCHES ? kept.workspace.revision : undefined
  }

  private async decide(
    session: Session,
    workspaceId: string,
    revision: string | undefined,
    entries: Entry[],
    invite: Batching['invite'],
  ): Promise<Decided> {
    const kept = this.remembered.get(workspaceId)
    const tx = kept && kept.workspace.revision === revision ? kept : new Tx(workspaceId, this.options.lastSeen)
    this.remembered.delete(workspaceId)
    await tx.begin(session, new Date(this.options.clock.now()))
    const answers: Decided['answers'] = []
    let steps = 0
    const runAll = async (some: Entry[]): Promise<void> => {
      await Promise.all(some.map((entry) => entry.command.prefetch?.(tx)))
      for (const entry of some) {
        if (steps >= BATCH_STEPS) break
        answers.push(await this.run(tx, entry))
        steps += tx.changeCount
      }
    }
    await runAll(entries)
    const joining = steps < BATCH_STEPS && (await invite(tx.woken))
    if (joining) {
      entries.push(...joining)
      await runAll(joining)
    }
    const onStored = this.options.observe && (await this.options.observe(tx))
    return { tx, batch: tx.finish(), answers, onStored, heavy: steps >= BATCH_STEPS }
  }

  /** Resolves to the way to answer the command's caller. */
  private async run(tx: Tx, { command, resolve, reject }: Entry): Promise<() => void> {
    // A row may hold a piece of the input, as a title does, and that keeps all of it in memory.
    tx.weight += command.size ?? 0
    try {
      const result = snapshot(await tx.run(command.run, this.options.updateState))
      return () => resolve(result)
    } catch (error) {
      if (error instanceof DatabaseFault) throw error
      return () => reject(error)
    }
  }
}

/** Rows change in place, so a caller gets a copy that later commands cannot reach. */
function snapshot(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || value instanceof Date) return value
  if (Array.isArray(value)) return value.map(snapshot)
  const copy: Record<string, unknown> = { ...value }
  for (const key in copy) {
    const part = copy[key]
    if (typeof part === 'object' && part !== null && !(part instanceof Date)) copy[key] = snapshot(part)
  }
  return copy
}
