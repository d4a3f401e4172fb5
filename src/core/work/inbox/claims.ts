import { addSeconds } from '../../../base/clock.js'
import { Refusal } from '../../../base/errors.js'
import { newId } from '../../../base/ids.js'
import type { Where } from '../../../store/find.js'
import type { InboxItem } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { topic } from '../../events/routing.js'
import type { LiveCall } from '../../events/subscriber.js'
import { waitUntil } from '../../events/wait.js'
import { operators } from '../../identity/directory.js'
import { requireWithinTask } from '../../identity/lookup.js'
import { settingsOf } from '../../identity/settings.js'
import { checkDelay, checkDuration, type Maybe } from '../../input/checks.js'
import { pageSize } from '../../input/paging.js'
import { operation, type WriteCall } from '../../operations/operation.js'
import { inThread, record, tell } from '../../operations/record.js'
import { beginAttempt, currentAttempt, endAttempt, takeUpItem } from '../attempts/attempt.js'
import { queuedTurns } from '../attempts/holds.js'
import { isWithWorker } from '../attempts/queue.js'
import { Load } from './load.js'
import { inOrderOfUrgency, MOST_URGENT_FIRST } from './read.js'

export interface Claim {
  /** Null when there was nothing to claim. */
  claim: string | null
  items: InboxItem[]
  leaseEndsAt: Date | null
}

interface ClaimInput {
  first?: Maybe<number>
  leaseSeconds?: Maybe<number>
  waitSeconds?: Maybe<number>
}

const NOTHING: Claim = { claim: null, items: [], leaseEndsAt: null }

function deliverable(actorId: string): Where<'InboxItem'> {
  return {
    actorId,
    acknowledgedAt: null,
    undeliverableAt: null,
    AND: { OR: [{ workerId: null }, { queue: 'NOTICE' }] },
  }
}

function claimable(actorId: string, now: Date): Where<'InboxItem'> {
  return { ...deliverable(actorId), OR: [{ dueAt: null }, { dueAt: { lte: now } }] }
}

/** Frees an item whose lease has run out. One that keeps defeating its workers goes to people instead. */
export async function lapseIfDue(tx: Tx, item: InboxItem): Promise<void> {
  if (!item.dueAt || item.dueAt > tx.now) return
  tx.items.update(item, { dueAt: null, lapses: item.lapses + 1 })
  if (item.lapses >= settingsOf(tx.workspace).maxLapsedClaims) await reportUndeliverable(tx, item)
  else tx.wake(item.actorId)
}

/** Keeps an item from workers, and tells people of it. */
export async function reportUndeliverable(tx: Tx, item: InboxItem): Promise<void> {
  tx.items.update(item, { undeliverableAt: tx.now, workerId: null })
  const notices = tell('UNDELIVERABLE', await operators(tx))
  await record(tx, {
    kind: 'ITEM_UNDELIVERABLE',
    scope: 'PEOPLE',
    actorId: null,
    subjectId: item.id,
    priority: 'HIGH',
    notices,
  })
}

function lease(tx: Tx, claim: string, items: InboxItem[], seconds: Maybe<number>): Claim {
  const leaseEndsAt = addSeconds(tx.now, seconds ?? settingsOf(tx.workspace).leaseSeconds)
  for (const item of items) tx.items.update(item, { claimId: claim, dueAt: leaseEndsAt })
  return { claim, items, leaseEndsAt }
}

/** The items that earn a turn in the same thread. One claim at a time has any of them. */
async function turnsBeside(tx: Tx, item: InboxItem): Promise<InboxItem[]> {
  return item.queue === 'THREAD' ? queuedTurns(tx, item.threadId!, item.actorId) : []
}

export function isClaimed(item: InboxItem, now: Date): boolean {
  return item.dueAt !== null && item.dueAt > now
}

async function mostUrgentFree(tx: Tx, actorId: string, size: number, load: Load): Promise<InboxItem[]> {
  const free: InboxItem[] = []
  const claimed = new Map<string, boolean>()
  for await (const item of inOrderOfUrgency(tx, claimable(actorId, tx.now), size)) {
    await lapseIfDue(tx, item)
    if (item.dueAt || item.undeliverableAt || isWithWorker(item)) continue
    const threadId = item.queue === 'THREAD' ? item.threadId! : ''
    if (!claimed.has(threadId))
      claimed.set(
        threadId,
        (await turnsBeside(tx, item)).some((one) => isClaimed(one, tx.now)),
      )
    if (claimed.get(threadId)) continue
    if (free.push(item) === size) break
    await load.add(item)
    if (load.full) break
  }
  return free
}

/** A claim on a task begins an attempt. If an earlier claim had it, that one's attempt is lost, and fenced by its number. */
async function beginClaimed(tx: Tx, item: InboxItem): Promise<void> {
  const thread = await tx.threads.require(item.threadId!)
  if (item.reason !== 'DELEGATION' || item.claimId === null || thread.attemptId === null) return takeUpItem(tx, item)
  await endAttempt(tx, await currentAttempt(tx, thread), 'LOST', 'Its claim lapsed, and another took the task.')
  await record(tx, { ...inThread(thread), kind: 'ATTEMPT_ENDED', actorId: null, detail: String(thread.lastAttempt) })
  beginAttempt(tx, thread, item)
}

const claimNow = operation<{ size: number; leaseSeconds: Maybe<number> }, Claim>('claimInbox', (input, { limits }) => ({
  async run(tx, me) {
    await requireWithinTask(tx, null)
    const items = input.size > 0 ? await mostUrgentFree(tx, me.id, input.size, new Load(tx, limits.maxPageBytes)) : []
    for (const item of items) if (item.queue === 'THREAD') await beginClaimed(tx, item)
    return items.length > 0 ? lease(tx, newId('clm'), items, input.leaseSeconds) : NOTHING
  },
}))

/** Leases the most urgent free items to this worker, waiting up to `waitSeconds` for one to come free. */
export async function claimInbox(
  call: LiveCall & WriteCall,
  { first, leaseSeconds, waitSeconds }: ClaimInput,
): Promise<Claim> {
  const { caller } = call
  checkDuration('leaseSeconds', leaseSeconds)
  checkDelay('waitSeconds', waitSeconds)
  const input = { size: pageSize(call.limits, first ?? 1), leaseSeconds }
  if (!waitSeconds) return claimNow(call, input)
  const { value } = await waitUntil(call, {
    seconds: waitSeconds,
    topics: [topic.inbox(caller.id)],
    wokenAs: caller.id,
    async look() {
      const now = new Date(call.clock.now())
      const free = await call.reader.inboxItem.findFirst({ where: claimable(caller.id, now), select: { id: true } })
      const value = free ? await claimNow(call, input) : NOTHING
      if (value.claim) return { value, ready: true }
      // A lease that runs out is no event, so the next one to do so is looked up.
      const next = await call.reader.inboxItem.aggregate({ where: deliverable(caller.id), _min: { dueAt: true } })
      return { value, ready: false, lookAgainAt: next._min.dueAt }
    },
  })
  return value
}

export const renewClaim = operation<{ claim: string; leaseSeconds?: Maybe<number> }, Claim>('renewClaim', (input) => {
  checkDuration('leaseSeconds', input.leaseSeconds)
  return {
    async run(tx, me) {
      const found = await tx.items.find({
        where: { ...deliverable(me.id), claimId: input.claim },
        orderBy: MOST_URGENT_FIRST,
      })
      const held = found.filter((item) => item.claimId === input.claim && !item.acknowledgedAt && !item.undeliverableAt)
      // What has been said since in the same threads goes to no other claim, so it joins this one.
      const beside = (await Promise.all(held.map((item) => turnsBeside(tx, item)))).flat()
      const items = new Set([...held, ...beside.filter((item) => !isClaimed(item, tx.now) && !isWithWorker(item))])
      if (items.size > 0) return lease(tx, input.claim, [...items], input.leaseSeconds)
      throw new Refusal(
        'CONFLICT',
        'This claim holds nothing any more: its items were acknowledged, or taken by another worker. Claim again.',
      )
    },
  }
})
