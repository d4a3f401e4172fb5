import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { Clock } from '../base/clock.js'
import { Refusal, shuttingDown } from '../base/errors.js'
import { newId } from '../base/ids.js'
import type { Log } from '../base/log.js'
import type { Database, Session } from './database.js'
import { BACKOFF_MS, CommitInDoubt, DatabaseFault, faultKind, refusalForFault, type FaultKind } from './faults.js'
import { Tx, type Batch } from './tx.js'

export interface Command<T> {
  /** Decides and changes. It may run again after a fault, so it has no effect outside `tx`. */
  run(tx: Tx): Promise<T>
  /** Reads what `run` will need. A batch's prefetches run side by side, and so share their queries. */
  prefetch?(tx: Tx): Promise<unknown>
  /** Roughly how many bytes of input it holds. */
  size?: number
  /** Gives it a transaction of its own. */
  alone?: boolean
}

export interface WriterOptions {
  database: Database
  clock: Clock
  log: Log
  /** Past either bound, a workspace's further commands are refused at once. */
  maxQueued: number
  maxQueuedBytes: number
  lastSeen: Tx['lastSeen']
  onCommit(workspaceId: string, batch: Batch): void
}

interface Job {
  command: Command<unknown>
  resolve(value: unknown): void
  reject(error: unknown): void
}

interface Lane {
  jobs: Job[]
  bytes: number
  drained: Promise<void>
  /** Answers to a batch that is on disk, which wait until the database has been given the next. */
  owed: (() => void)[]
}

/** A batch that has been decided, and how to answer each of its callers once it is on disk. */
interface Decided {
  batch: Batch
  answers: (() => void)[]
}

const GATHER_TURNS = 8
/** The longest that answers wait for the next batch, which may itself be waiting for the lock. */
const OWE_MS = 5
const BATCH_COMMANDS = 256
const BATCH_BYTES = 2 * 1024 * 1024
const PROBE_BYTES = 256 * 1024
const REMEMBERED_BYTES = 24 * 1024 * 1024

/**
 * Runs each workspace's commands one after another, many to a transaction. Every transaction first locks
 * the workspace's row, so log order is commit order and each rule's check is atomic across nodes.
 */
export class Writer {
  /** Why the latest batch failed. Undefined once one has been written again. */
  trouble: FaultKind | undefined
  private closed = false
  private readonly lanes = new Map<string, Lane>()
  private readonly remembered = new LRUCache<string, Tx>({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: (tx) => tx.weight,
  })

  constructor(private readonly options: WriterOptions) {}

  get queued(): number {
    let count = 0
    for (const lane of this.lanes.values()) count += lane.jobs.length
    return count
  }

  /** Resolves with a copy of the command's result, once its changes are on disk. */
  submit<T>(workspaceId: string, command: Command<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.closed) throw shuttingDown()
      const existing = this.lanes.get(workspaceId)
      const lane = existing ?? { jobs: [], bytes: 0, drained: Promise.resolve(), owed: [] }
      if (lane.jobs.length >= this.options.maxQueued || lane.bytes >= this.options.maxQueuedBytes) {
        throw new Refusal(
          'UNAVAILABLE',
          'Too many writes are waiting in this workspace, so nothing was stored. Pause, then try again.',
        )
      }
      lane.jobs.push({ command, resolve: resolve as Job['resolve'], reject })
      lane.bytes += command.size ?? 0
      if (existing) return
      this.lanes.set(workspaceId, lane)
      lane.drained = this.drain(workspaceId, lane)
    })
  }

  /** Refuses new commands, and resolves when the accepted ones have been answered. */
  async close(): Promise<void> {
    this.closed = true
    await this.idle()
  }

  async idle(): Promise<void> {
    await Promise.all([...this.lanes.values()].map((lane) => lane.drained))
  }

  /** Writes a row that needs fresh space, and removes it again. Success clears `trouble`. */
  async probe(workspaceId: string): Promise<void> {
    const id = newId('att')
    const row = { id, workspaceId, threadId: id, data: new Uint8Array(PROBE_BYTES) }
    await this.submit(workspaceId, { alone: true, run: async (tx) => void tx.attachmentBodies.insert(row) })
    await this.submit(workspaceId, { alone: true, run: async (tx) => tx.purge('AttachmentBody', 'id', [id]) })
  }

  private async drain(workspaceId: string, lane: Lane): Promise<void> {
    while (lane.jobs.length > 0) {
      if (lane.owed.length === 0) await gather(lane)
      await this.commit(workspaceId, takeBatch(lane), lane)
    }
    this.lanes.delete(workspaceId)
  }

  private async commit(workspaceId: string, jobs: Job[], lane: Lane): Promise<void> {
    try {
      const { batch, answers } = await this.persist(workspaceId, jobs, lane)
      if (batch.changes.length > 0) this.trouble = undefined
      this.options.onCommit(workspaceId, batch)
      pay(lane)
      lane.owed = answers
      // Answering keeps this process busy, and a database server can write the next batch in that time.
      if (this.options.database.shared && lane.jobs.length > 0)
        setTimeout(() => lane.owed === answers && pay(lane), OWE_MS)
      else pay(lane)
    } catch (error) {
      pay(lane)
      const kind = faultKind(error)
      if (kind !== 'passing' && jobs.length > 1) {
        // One command may be to blame, or too big for the space left. Halving finds it and spares the rest.
        await this.commit(workspaceId, jobs.slice(0, jobs.length >> 1), lane)
        await this.commit(workspaceId, jobs.slice(jobs.length >> 1), lane)
        return
      }
      if (kind !== 'statement') {
        if (this.trouble !== kind) this.options.log.error({ err: error, workspace: workspaceId }, 'writes are failing')
        this.trouble = kind
      }
      // With the database away, those still queued would each sit through the same retries.
      const waiting = kind === 'passing' ? lane.jobs.splice(0) : []
      if (kind === 'passing') lane.bytes = 0
      for (const job of [...jobs, ...waiting]) job.reject(refusalForFault(error) ?? error)
    }
  }

  private async persist(workspaceId: string, jobs: Job[], lane: Lane): Promise<Decided> {
    /** An attempt whose COMMIT failed, for as long as only the database knows its fate. */
    let unsure: Decided | undefined
    for (let attempt = 0; ; attempt++) {
      let decided: Decided | undefined
      try {
        return await this.options.database.transaction(async (session) => {
          const revision = await session.lock(workspaceId)
          if (unsure && !(await session.didCommit(workspaceId, unsure.batch.revision))) unsure = undefined
          return (decided = unsure ?? (await this.decide(session, workspaceId, revision, jobs, lane)))
        })
      } catch (cause) {
        // This attempt only looked, and found the earlier one committed.
        if (decided && decided === unsure) return decided
        if (decided && faultKind(cause) !== 'full') unsure = decided
        const error = unsure ? new CommitInDoubt(cause) : cause
        const ms = BACKOFF_MS[attempt]
        if (ms === undefined || faultKind(error) !== 'passing') throw error
        await pause(ms)
      }
    }
  }

  private async decide(
    session: Session,
    workspaceId: string,
    revision: string | undefined,
    jobs: Job[],
    lane: Lane,
  ): Promise<Decided> {
    // A failed commit leaves the remembered revision ahead of the stored one, so it is dropped here too.
    const kept = this.remembered.get(workspaceId)
    const tx = kept && kept.workspace.revision === revision ? kept : new Tx(workspaceId, this.options.lastSeen)
    this.remembered.delete(workspaceId)
    await tx.begin(session, new Date(this.options.clock.now()))
    await Promise.all(jobs.map((job) => job.command.prefetch?.(tx)))

    const answers: Decided['answers'] = []
    for (const { command, resolve, reject } of jobs) {
      try {
        const result = snapshot(await tx.attempt(command.run))
        answers.push(() => resolve(result))
      } catch (error) {
        if (error instanceof DatabaseFault) throw error
        answers.push(() => reject(error))
      }
    }
    const batch = tx.finish()
    const writing =
      batch.changes.length > 0 ? session.writeBatch(workspaceId, batch.revision, batch.changes) : undefined
    pay(lane)
    await writing
    if (tx.reusable) this.remembered.set(workspaceId, tx)
    return { batch, answers }
  }
}

/**
 * Lets sockets and timers run, which awaiting SQLite never does. While each turn brings more commands it
 * takes another, since one large batch costs less than two small ones. A lone command waits one turn.
 */
async function gather(lane: Lane): Promise<void> {
  for (let turns = 0, seen = 0; turns < GATHER_TURNS && lane.jobs.length > seen; turns++) {
    seen = lane.jobs.length
    await nextTurn()
  }
}

function pay(lane: Lane): void {
  const { owed } = lane
  lane.owed = []
  for (const answer of owed) answer()
}

function takeBatch(lane: Lane): Job[] {
  let count = 0
  let bytes = 0
  for (const { command } of lane.jobs) {
    const size = command.size ?? 0
    if (count > 0 && (command.alone || count === BATCH_COMMANDS || bytes + size > BATCH_BYTES)) break
    count++
    bytes += size
    if (command.alone) break
  }
  lane.bytes -= bytes
  return lane.jobs.splice(0, count)
}

/** Rows change in place, so a caller gets a copy that later commands cannot reach. */
function snapshot(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || value instanceof Date) return value
  if (Array.isArray(value)) return value.map(snapshot)
  const copy: Record<string, unknown> = { ...value }
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = snapshot(copy[key])
  return copy
}
