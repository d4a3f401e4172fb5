// What a pause does to each thread under it: its turns wait, its workers hold still, and its clocks stop.
import { earliest } from '../../../base/clock.js'
import { isImported } from '../../../store/imported.js'
import type { Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { inThread, record } from '../../operations/record.js'
import { holdsOn, reserveTurns } from '../attempts/holds.js'
import { addNote } from './notes.js'
import { isRun, pauseOf, scopesOf, WHY_PAUSED, type Scope } from './scopes.js'

/** Brings an active thread into line with the pauses that it is under, and says whether that has let it go on. */
export async function followPauses(tx: Tx, thread: Thread): Promise<boolean> {
  const scopes = await scopesOf(tx, thread)
  const paused = scopes.find(({ pause }) => pause !== null)
  const { frozenAt, pausedById } = thread
  const before = scopes.find(({ id }) => id === pausedById)
  if (before && !before.pause) await noteResumption(tx, thread, before, paused !== undefined)
  else if (paused && paused !== before) await notePause(tx, thread, paused)
  tx.threads.update(thread, { pausedById: paused?.id ?? null })
  if (!paused === !frozenAt) return false

  tx.threads.update(thread, { frozenAt: paused ? tx.now : null, updatedAt: tx.now })
  if (frozenAt) await restartClocks(tx, thread, frozenAt)
  for (const hold of await holdsOn(tx, thread.id)) {
    tx.attempts.update(hold, { paused: paused ? true : null })
    tx.wake(hold.workerId!)
  }
  await reserveAllTurns(tx, thread)
  await record(tx, {
    ...inThread(thread),
    kind: 'THREAD_UPDATED',
    actorId: paused ? pauseOf(paused)!.byId : null,
    detail: paused ? 'PAUSED' : 'RESUMED',
  })
  return !paused
}

function nameFrom(thread: Thread, scope: Scope): string {
  return isRun(scope) ? 'the run' : scope === thread ? 'this thread' : 'the work that this is a part of'
}

async function notePause(tx: Tx, thread: Thread, scope: Scope): Promise<void> {
  const { byId, reason } = pauseOf(scope)!
  const by = byId ? await tx.actors.require(byId) : null
  const name = nameFrom(thread, scope)
  addNote(
    tx,
    thread,
    'PAUSED',
    by,
    by ? `${by.name} paused ${name}.` : `Parley paused ${name}, which ${WHY_PAUSED[reason]}.`,
  )
}

async function noteResumption(tx: Tx, thread: Thread, scope: Scope, stillPaused: boolean): Promise<void> {
  const by = scope.resumedById ? await tx.actors.require(scope.resumedById) : null
  const but = stillPaused ? ', but another pause still holds the work' : ''
  addNote(tx, thread, 'RESUMED', by, `${by?.name ?? 'Parley'} resumed ${nameFrom(thread, scope)}${but}.`)
}

/** Call it when a thread has come to be held back, or no longer is. */
export async function reserveAllTurns(tx: Tx, thread: Thread): Promise<void> {
  for (const { actorId } of await tx.participantsOf.get(thread.id)) await reserveTurns(tx, thread, actorId, true)
}

/** The watchdog passes over a frozen thread and its asks, so each deadline only has to be moved at the end. */
async function restartClocks(tx: Tx, thread: Thread, frozenAt: Date): Promise<void> {
  const moved = (time: Date, createdAt: Date): Date =>
    new Date(time.getTime() + tx.now.getTime() - Math.max(frozenAt.getTime(), createdAt.getTime()))
  if (thread.deadlineAt) tx.threads.update(thread, { deadlineAt: moved(thread.deadlineAt, thread.createdAt) })
  for (const ask of await tx.openAsksOn.get(thread.id)) {
    if (isImported(ask)) continue
    // No worker was given a consultation about the thread meanwhile.
    if (ask.toId && !ask.messageId) tx.wake(ask.toId)
    const expiresAt = moved(ask.expiresAt, ask.createdAt)
    const escalatesAt = ask.status === 'OPEN' && ask.escalatesAt ? moved(ask.escalatesAt, ask.createdAt) : undefined
    tx.asks.update(ask, { expiresAt, escalatesAt, dueAt: earliest(expiresAt, escalatesAt ?? null) })
  }
}
