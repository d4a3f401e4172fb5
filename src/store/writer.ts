import { setImmediate as nextTurn } from 'node:timers/promises'
import { Refusal, shuttingDown } from '../base/errors.js'
import { newId } from '../base/ids.js'
import type { Log } from '../base/log.js'
import { Pacer } from '../base/pacer.js'
import { Committer, type Command, type CommitterOptions, type Entry } from './committer.js'
import type { Batch } from './database.js'
import { faultKind, refusalForFault, type FaultKind } from './faults.js'

export interface WriterOptions extends CommitterOptions {
  log: Log
  pacer: Pacer
  /** Past either bound, a workspace's further commands are refused at once. */
  maxQueued: number
  maxQueuedBytes: number
  onCommit(workspaceId: string, batch: Batch): void
}

interface Queue {
  entries: Entry[]
  bytes: number
  drained: Promise<void>
  /** Answers to a batch that is on disk, which wait until the database has been given the next. */
  heldAnswers: (() => void)[]
}

const GATHER_TURNS = 8
/** The longest that answers wait for the next batch, which may itself be waiting for the lock. */
const HOLD_ANSWERS_MS = 5
const BATCH_COMMANDS = 256
const BATCH_BYTES = 2 * 1024 * 1024
const PROBE_BYTES = 256 * 1024

/** Queues each workspace's commands, and has them committed one after another, many to a transaction. */
export class Writer {
  /** Why the latest batch failed. Undefined once one has been written again. */
  trouble: FaultKind | undefined
  private closed = false
  private readonly queues = new Map<string, Queue>()
  private readonly standingBy = new Map<string, Set<() => void>>()
  private readonly committer: Committer

  constructor(private readonly options: WriterOptions) {
    this.committer = new Committer(options)
  }

  get queued(): number {
    let count = 0
    for (const queue of this.queues.values()) count += queue.entries.length
    return count
  }

  /** Resolves with a copy of the command's result, once its changes are on disk. */
  submit<T>(workspaceId: string, command: Command<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.closed) throw shuttingDown()
      const existing = this.queues.get(workspaceId)
      const queue = existing ?? { entries: [], bytes: 0, drained: Promise.resolve(), heldAnswers: [] }
      if (queue.entries.length >= this.options.maxQueued || queue.bytes >= this.options.maxQueuedBytes) {
        throw new Refusal(
          'UNAVAILABLE',
          'Too many writes are waiting in this workspace, so nothing was stored. Pause, then try again.',
        )
      }
      queue.entries.push({ command, resolve: resolve as Entry['resolve'], reject })
      queue.bytes += command.size ?? 0
      if (existing) return
      this.queues.set(workspaceId, queue)
      queue.drained = this.drain(workspaceId, queue)
    })
  }

  /**
   * For one who answers a waking with a command. Whoever has stood by longest is nudged before the batch that wakes
   * the id is stored, so that both share a commit. Returns the way to stop.
   */
  standBy(id: string, nudge: () => void): () => void {
    const all = this.standingBy.get(id) ?? new Set()
    this.standingBy.set(id, all.add(nudge))
    return () => void (all.delete(nudge) && all.size === 0 && this.standingBy.delete(id))
  }

  /** Refuses new commands, and resolves when the accepted ones have been answered. */
  async close(): Promise<void> {
    this.closed = true
    await this.idle()
  }

  async idle(): Promise<void> {
    await Promise.all([...this.queues.values()].map((queue) => queue.drained))
  }

  /** Writes a row that needs fresh space, and removes it again. Success clears `trouble`. */
  async probe(workspaceId: string): Promise<void> {
    const id = newId('att')
    const row = { id, workspaceId, threadId: id, data: new Uint8Array(PROBE_BYTES) }
    await this.submit(workspaceId, { alone: true, run: async (tx) => void tx.attachmentBodies.insert(row) })
    await this.submit(workspaceId, { alone: true, run: async (tx) => tx.purge('AttachmentBody', 'id', [id]) })
  }

  private async drain(workspaceId: string, queue: Queue): Promise<void> {
    while (queue.entries.length > 0) {
      if (queue.heldAnswers.length === 0) await gather(queue)
      await this.commit(workspaceId, takeBatch(queue), queue, true)
    }
    this.queues.delete(workspaceId)
  }

  /** With more in the queue, there is a next batch for them to join anyway. */
  private invite(queue: Queue, woken: Iterable<string>): Promise<Entry[]> | undefined {
    if (queue.entries.length > 0) return undefined
    const nudges = [...woken].flatMap((id) => this.standingBy.get(id)?.values().next().value ?? [])
    for (const nudge of nudges) nudge()
    if (nudges.length === 0) return undefined
    return nextTurn().then(() => (queue.entries[0]?.command.alone ? [] : takeBatch(queue)))
  }

  /** Only a `whole` batch may grow. Others are parts of one, with more of it to come first. */
  private async commit(workspaceId: string, entries: Entry[], queue: Queue, whole = false): Promise<void> {
    try {
      const { batch, answers, heavy, onStored } = await this.committer.commit(workspaceId, entries, {
        onSent: () => sendAnswers(queue),
        invite: (woken) => (whole && !entries[0]!.command.alone ? this.invite(queue, woken) : undefined),
      })
      if (batch.changes.length > 0) this.trouble = undefined
      this.options.onCommit(workspaceId, batch)
      onStored?.()
      sendAnswers(queue)
      queue.heldAnswers = answers
      // Answering keeps this process busy, and a database server can write the next batch in that time.
      if (this.options.database.shared && queue.entries.length > 0)
        setTimeout(() => queue.heldAnswers === answers && sendAnswers(queue), HOLD_ANSWERS_MS)
      else sendAnswers(queue)
      if (heavy) await this.options.pacer.turn(workspaceId)
      if (answers.length < entries.length) await this.commit(workspaceId, entries.slice(answers.length), queue)
    } catch (error) {
      sendAnswers(queue)
      const kind = faultKind(error)
      if (kind !== 'passing' && entries.length > 1) {
        // One command may be to blame, or too big for the space left. Halving finds it and spares the rest.
        await this.commit(workspaceId, entries.slice(0, entries.length >> 1), queue)
        await this.commit(workspaceId, entries.slice(entries.length >> 1), queue)
        return
      }
      if (kind !== 'statement') {
        if (this.trouble !== kind) this.options.log.error({ err: error, workspace: workspaceId }, 'writes are failing')
        this.trouble = kind
      }
      // With the database away, those still queued would each sit through the same retries.
      const waiting = kind === 'passing' ? queue.entries.splice(0) : []
      if (kind === 'passing') queue.bytes = 0
      for (const entry of [...entries, ...waiting]) entry.reject(refusalForFault(error) ?? error)
    }
  }
}

/**
 * Lets sockets and timers run, which awaiting SQLite never does. While each turn brings more commands it
 * takes another, since one large batch costs less than two small ones. A lone command waits one turn.
 */
async function gather(queue: Queue): Promise<void> {
  for (let turns = 0, seen = 0; turns < GATHER_TURNS && queue.entries.length > seen; turns++) {
    seen = queue.entries.length
    await nextTurn()
  }
}

function sendAnswers(queue: Queue): void {
  const { heldAnswers } = queue
  queue.heldAnswers = []
  for (const answer of heldAnswers) answer()
}

function takeBatch(queue: Queue): Entry[] {
  let count = 0
  let bytes = 0
  for (const { command } of queue.entries) {
    const size = command.size ?? 0
    if (count > 0 && (command.alone || count === BATCH_COMMANDS || bytes + size > BATCH_BYTES)) break
    count++
    bytes += size
    if (command.alone) break
  }
  queue.bytes -= bytes
  return queue.entries.splice(0, count)
}
