// Puts a pause on a scope and takes it off. The threads and stages under it follow in a job.
import { limitsText } from '../../../protocol/budget.js'
import type { Actor } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { settingsOf } from '../../identity/settings.js'
import { defer } from '../../operations/jobs.js'
import { LastingRefusal } from '../../operations/operation.js'
import { cancel } from '../asks/resolve.js'
import { askPeople } from '../asks/server-approval.js'
import {
  explainUnseen,
  isRun,
  pausedRefusal,
  pauseOf,
  refuseIfPaused,
  runIdOfScope,
  scopesAround,
  seesScope,
  updateScope,
  type Pause,
  type Position,
  type Scope,
} from '../threads/scopes.js'
import { shortfallOf } from './measure.js'

/** Replaces a scope's pause, and withdraws what the old one had asked of people. */
export async function setPause(
  tx: Tx,
  scope: Scope,
  pause: Omit<Pause, 'since'> | null,
  resumedById: string | null = null,
): Promise<void> {
  const before = pauseOf(scope)
  if (!before && !pause) return
  updateScope(tx, scope, { pause: pause && JSON.stringify({ ...pause, since: before?.since ?? tx.now }), resumedById })
  const ask = before?.askId ? await tx.asks.get(before.askId) : undefined
  if (ask) await cancel(tx, ask, null)
  if (!isRun(scope)) tx.stale.add(scope.id)
  const runId = runIdOfScope(scope)
  tx.once(`spread ${runId}`, () => defer(tx, { kind: 'spreadPause', runId, after: '' }))
}

/** Pauses a scope until people decide. `from` is whose work brought that about. */
export async function pauseAndAsk(
  tx: Tx,
  scope: Scope,
  from: Actor,
  pause: Pick<Pause, 'reason' | 'explanation' | 'offer'>,
): Promise<void> {
  const onward = pause.offer ? `raise the budget to ${limitsText(pause.offer)} and go on` : 'let it go on'
  const position = { runId: runIdOfScope(scope), outer: isRun(scope) ? undefined : scope }
  const question = `${pause.explanation} The work is paused. Approve to ${onward}, or reject to abort it.`
  // An ask shows to its asker, and this one names the scope.
  const hidden = !isRun(scope) && !(await seesScope(tx, from, scope))
  const asker = hidden ? await tx.actors.require(scope.childId ?? scope.parentId) : from
  const ask = await askPeople(tx, asker, 'PAUSE', position, question)
  await setPause(tx, scope, { ...pause, byId: null, askId: ask.id })
}

/** Pauses those of the scopes that have reached their budgets, or have no room for so many more threads. */
export async function enforceBudgets(tx: Tx, scopes: Scope[], from: Actor, newThreads = 0): Promise<void> {
  for (const scope of scopes) {
    if (scope.pause || (!isRun(scope) && scope.status !== 'ACTIVE')) continue
    const shortfall = shortfallOf(scope, settingsOf(tx.workspace), newThreads)
    if (shortfall) await pauseAndAsk(tx, scope, from, { reason: 'BUDGET', ...shortfall })
  }
}

/** Call it when a budget has changed, or less has been spent than was thought. */
export async function reviewBudget(tx: Tx, scope: Scope, from: Actor, changedById?: string): Promise<void> {
  if (pauseOf(scope)?.reason === 'BUDGET') await setPause(tx, scope, null, changedById)
  await enforceBudgets(tx, [scope], from)
}

/** Refuses new threads under a pause, and past a budget. The refusal then pauses that work. */
export async function requireRoom(tx: Tx, me: Actor, position: Position, newThreads: number): Promise<void> {
  const scopes = await scopesAround(tx, position)
  await refuseIfPaused(tx, me, scopes)
  const settings = settingsOf(tx.workspace)
  const [short] = scopes.flatMap((scope) => {
    const shortfall = shortfallOf(scope, settings, newThreads)
    return shortfall ? { scope, ...shortfall } : []
  })
  if (!short) return
  const told = (await seesScope(tx, me, short.scope)) ? short.explanation : explainUnseen('BUDGET')
  const refusal = pausedRefusal(tx, `${told} A person can raise it.`)
  throw new LastingRefusal(refusal, async (later) => {
    const outer = position.outer && (await later.threads.get(position.outer.id))
    const around = await scopesAround(later, { runId: position.runId, outer })
    await enforceBudgets(later, around, await later.actors.require(me.id), newThreads)
  })
}

/** Nobody needs to be asked about the budget of a run in which nothing is left to do. */
export async function dropIdlePause(tx: Tx, runId: string): Promise<void> {
  const run = await tx.runs.get(runId)
  if (run && pauseOf(run)?.reason === 'BUDGET' && (await isIdle(tx, runId))) await setPause(tx, run, null)
}

export async function isIdle(tx: Tx, runId: string): Promise<boolean> {
  const left = await Promise.all([tx.activeThreadsOfRun.some(runId, 1), tx.liveStagesOfRun.some(runId, 1)])
  return left.flat().length === 0
}
