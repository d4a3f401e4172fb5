import { setImmediate as nextTurn } from 'node:timers/promises'
import { Refusal, shuttingDown } from '../base/errors.js'
import { newId } from '../base/ids.js'
import type { Log } from '../base/log.js'
import { Committer, type Command, type CommitterOptions, type Job } from './committer.js'
import { faultKind, refusalForFault, type FaultKind } from './faults.js'
import type { Batch } from './database.js'

export interface WriterOptions extends CommitterOptions {
  log: Log
  /** Past either bound, a workspace's further commands are refused at once. */
  maxQueued: number
  maxQueuedBytes: number
  onCommit(workspaceId: string, batch: Batch): void
}

interface Lane {
  jobs: Job[]
  bytes: number
  drained: Promise<void>
  /** Answers to a batch that is on disk, which wait until the database has been given the next. */
  owed: (() => void)[]
}

const GATHER_TURNS = 8
/** The longest that answers wait for the next batch, which may itself be waiting for the lock. */
const OWE_MS = 5
const BATCH_COMMANDS = 256
const BATCH_BYTES = 2 * 1024 * 1024
const PROBE_BYTES = 256 * 1024

/** Queues each workspace's commands, and has them committed one after another, many to a transaction. */
export class Writer {
  /** Why the latest batch failed. Undefined once one has been written again. */
  trouble: FaultKind | undefined
  private closed = false
  private readonly lanes = new Map<string, Lane>()
  private readonly committer: Committer

  constructor(private readonly options: WriterOptions) {
    this.committer = new Committer(options)
  }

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
      const { batch, answers } = await this.committer.commit(workspaceId, jobs, () => pay(lane))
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
