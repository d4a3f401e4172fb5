// The first operation of the turn protocol: a worker asks for as much work as it has room for.
import { Refusal } from '../../../base/errors.js'
import type { Order } from '../../../store/find.js'
import type { Actor, Attempt, InboxItem, Worker, WorkQueue } from '../../../store/models.js'
import { Tx } from '../../../store/tx.js'
import type { LiveCall } from '../../events/subscriber.js'
import { waitUntil } from '../../events/wait.js'
import { settingsOf } from '../../identity/settings.js'
import { checkDelay, checkRange, type Maybe } from '../../input/checks.js'
import type { Call } from '../../operations/call.js'
import { operation, type WriteCall } from '../../operations/operation.js'
import { settle } from '../../operations/settle.js'
import { escalateNow } from '../asks/open.js'
import { isClaimed } from '../inbox/claims.js'
import { Load } from '../inbox/load.js'
import { inOrderOfUrgency } from '../inbox/read.js'
import { reserveHandIn } from '../reviews/hand-in.js'
import { giveConsultation, giveTurn, prepareTurn, turnOf, type Claimant, type Turn } from './give.js'
import { lendPlaces } from './lending.js'
import { takeFromOtherHolders } from './moving.js'
import { join, leaseEnd, offerQueue, workerIdOf, workerLost } from './workers.js'

export interface ClaimTurnsInput {
  worker: string
  sequence?: Maybe<number>
  first?: Maybe<number>
  consultations?: Maybe<number>
  notices?: Maybe<boolean>
  handsIn?: Maybe<boolean>
  plainText?: Maybe<boolean>
  waitSeconds?: Maybe<number>
}

export interface ClaimedTurns {
  turns: Turn[]
  notices: InboxItem[]
  leaseSeconds: number
}

/** The ids of the attempts and notices that a claim was given. */
type Given = [holds: string[], notices: string[]]

const MAX_TURNS = 500
const MAX_NOTICES = 100

/** PostgreSQL reads in the index's order only if the columns that are null are named too. */
const QUEUE_ORDER: Order<'InboxItem'>[] = [
  { acknowledgedAt: 'asc' },
  { queue: 'asc' },
  { workerId: 'asc' },
  { rank: 'asc' },
  { position: 'asc' },
]

/** The items of one of an agent's queues that are anybody's, or that are kept for one worker. */
async function* queued(
  tx: Tx,
  actorId: string,
  queue: WorkQueue,
  workerId: string | null,
  count: number,
): AsyncGenerator<InboxItem> {
  if (count <= 0) return
  const where = { actorId, acknowledgedAt: null, queue, workerId }
  const isThere = (item: InboxItem): boolean =>
    item.actorId === actorId && item.queue === queue && item.workerId === workerId && !item.acknowledgedAt
  const isFree = (item: InboxItem): boolean => isThere(item) && !item.undeliverableAt && !isClaimed(item, tx.now)
  const prepare = (item: InboxItem): unknown => queue === 'THREAD' && prepareTurn(tx, item.threadId!, actorId)
  for await (const item of inOrderOfUrgency(tx, where, count, QUEUE_ORDER, prepare)) if (isFree(item)) yield item
  // What this batch has queued needs no commit of its own first.
  const fresh = tx.items.unsavedInserts().filter(isThere)
  for (const item of fresh.sort((a, b) => a.rank - b.rank)) if (isFree(item) && tx.items.holds(item)) yield item
}

/** The threads that the worker holds come first, then its agent's queue, and then other holders' tasks. */
async function takeTurns(tx: Tx, claimant: Claimant, agent: Actor, room: number): Promise<Attempt[]> {
  const { worker } = claimant
  const given: Attempt[] = []
  const tried = new Set<string>()
  async function take(threadId: string): Promise<void> {
    const hold = tried.has(threadId) ? undefined : await giveTurn(tx, claimant, threadId)
    tried.add(threadId)
    if (hold) given.push(hold)
  }
  for (const keptFor of [worker.id, null]) {
    for await (const { threadId } of queued(tx, agent.id, 'THREAD', keptFor, room - given.length)) {
      await take(threadId!)
      if (given.length === room || claimant.load.full) break
    }
  }
  if (given.length < room && !claimant.load.full)
    for (const { id } of await takeFromOtherHolders(tx, agent, room - given.length)) await take(id)

  const full = given.length === room
  const filled = full && !worker.full
  tx.workers.update(worker, { full })
  if (filled) await offerQueue(tx, agent.id)
  return full ? [...given, ...(await lendPlaces(tx, claimant))] : given
}

/** Consultations take no place of a thread's, so that busy threads cannot hold them up. */
async function takeConsultations(tx: Tx, claimant: Claimant, room: number, load: Load): Promise<Attempt[]> {
  const given: Attempt[] = []
  for await (const item of queued(tx, claimant.worker.agentId, 'CONSULTATION', null, room)) {
    if (item.threadId && (await tx.threads.get(item.threadId))?.frozenAt) continue
    await load.add(item)
    if (given.push(giveConsultation(tx, claimant, item)) === room || load.full) break
  }
  return given
}

/** The items that earn no turn. Unless they are wanted, those that ask nothing of the agent are acknowledged here. */
async function takeNotices(tx: Tx, worker: Worker, input: ClaimTurnsInput, load: Load): Promise<InboxItem[]> {
  const taken: InboxItem[] = []
  for (const queue of input.consultations == null ? (['NOTICE', 'CONSULTATION'] as const) : (['NOTICE'] as const)) {
    for await (const item of queued(tx, worker.agentId, queue, null, MAX_NOTICES - taken.length)) {
      if (load.full) break
      if (input.notices) await load.add(item)
      if (input.notices || item.reason === 'ASK' || item.reason === 'REVIEW')
        tx.items.update(item, { workerId: worker.id })
      else await settle(tx, [item])
      if (queue === 'CONSULTATION' && !input.notices) await escalateNow(tx, await tx.asks.require(item.subjectId))
      if (taken.push(item) === MAX_NOTICES) break
    }
  }
  if (taken.length === MAX_NOTICES || load.full) tx.wake(worker.agentId)
  return input.notices ? taken : []
}

/** Threads, consultations and notices each have room for a page of text, so that no kind keeps another out. */
async function give(
  tx: Tx,
  { caller, limits }: Call,
  worker: Worker,
  agent: Actor,
  input: ClaimTurnsInput,
): Promise<Given> {
  const page = (): Load => new Load(tx, limits.maxPageBytes)
  const claimant = { caller, worker, load: page() }
  const holds = [
    ...(await takeTurns(tx, claimant, agent, input.first ?? 1)),
    ...(await takeConsultations(tx, claimant, input.consultations ?? 0, page())),
  ]
  for (const { number, subjectId } of input.handsIn ? holds : [])
    if (number) reserveHandIn(tx, await tx.threads.require(subjectId))
  const notices = await takeNotices(tx, worker, input, page())
  return [holds.map(({ id }) => id), notices.map(({ id }) => id)]
}

/** `over` is set once the claim has been given something, even if a repeat finds none of it left. */
const claimNow = operation<ClaimTurnsInput, ClaimedTurns & { over: boolean }>('claimTurns', (input, call) => {
  const { caller } = call
  const id = workerIdOf(caller, input.worker)
  const { sequence } = input
  return {
    routine: true,
    prefetch: (tx) => tx.workers.get(id),
    async run(tx, me) {
      const known = await tx.workers.get(id)
      if (!known && (sequence ?? 1) > 1) throw workerLost()
      const worker = known ?? (await join(tx, me, id, input.worker))
      const leaseSeconds = settingsOf(tx.workspace).workerLeaseSeconds
      if (worker.leaving || (sequence ?? Infinity) < worker.sequence) {
        throw new Refusal(
          'CONFLICT',
          'A worker of this name has left, or has made a later claim. Give each start of a worker a new name.',
        )
      }

      if (!known) tx.actors.update(me, { plainText: input.plainText || null })

      const before = sequence === worker.sequence ? worker.given : null
      const [holdIds, itemIds] = before ? (JSON.parse(before) as Given) : await give(tx, call, worker, me, input)
      const given = holdIds.length + itemIds.length > 0 ? JSON.stringify([holdIds, itemIds]) : null
      tx.workers.update(worker, {
        sequence: sequence ?? 0,
        tasksOnly: input.consultations == null && !input.notices,
        given,
        dueAt: holdIds.length > 0 ? leaseEnd(tx) : undefined,
      })
      const turns: Turn[] = []
      for (const holdId of holdIds) {
        const hold = await tx.attempts.get(holdId)
        if (hold?.busy && hold.workerId === id) turns.push(await turnOf(tx, hold))
      }
      const notices = (await Promise.all(itemIds.map((itemId) => tx.items.get(itemId)))).filter((item) => !!item)
      return { turns, notices, leaseSeconds, over: given !== null }
    },
  }
})

/** Leases threads and consultations to a worker, waiting up to `waitSeconds` for something to give. */
export async function claimTurns(call: LiveCall & WriteCall, input: ClaimTurnsInput): Promise<ClaimedTurns> {
  checkRange('sequence', input.sequence, 1, 2 ** 31)
  checkRange('first', input.first, 0, MAX_TURNS)
  checkRange('consultations', input.consultations, 0, MAX_TURNS)
  checkDelay('waitSeconds', input.waitSeconds)
  if (!input.waitSeconds) return claimNow(call, input)
  const { value } = await waitUntil(call, {
    seconds: input.waitSeconds,
    wokenAs: call.caller.id,
    early: input.first !== 0,
    async look() {
      const claimed = await claimNow(call, input)
      return { value: claimed, ready: claimed.over }
    },
  })
  return value
}
