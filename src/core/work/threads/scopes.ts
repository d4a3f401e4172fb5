// Totals, budgets and pauses each belong to a scope: a run, or a thread with all that is split from it.
import { quote, Refusal } from '../../../base/errors.js'
import type { Actor, Run, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { chainFrom, isMember } from '../../identity/lookup.js'
import type { BudgetLimits } from '../../input/budget.js'

export type Scope = Run | Thread

export interface Budget {
  limits: BudgetLimits
  /** Null for the workspace's. */
  setById: string | null
  /** How many threads the scope has. They are counted only while there is a limit on them. */
  threads: number
}

export type PauseReason = 'REQUESTED' | 'BUDGET' | 'REPEATING'

export interface Pause {
  reason: PauseReason
  since: string
  explanation: string
  /** Who requested it. */
  byId: string | null
  /** The approval by which people let the work go on, and the limits that it then gets. */
  askId?: string
  offer?: BudgetLimits
}

export function isRun(scope: Scope): scope is Run {
  return 'key' in scope
}

export function runIdOfScope(scope: Scope): string {
  return isRun(scope) ? scope.id : scope.runId
}

export function nameOfScope(scope: Scope): string {
  return isRun(scope) ? `the run ${quote(scope.key)}` : `the thread ${quote(scope.title)} (${scope.id})`
}

export function budgetOf({ budget }: Pick<Scope, 'budget'>): Budget | null {
  return budget === null ? null : (JSON.parse(budget) as Budget)
}

/** The text to store. */
export function budgetText(
  limits: BudgetLimits | null | undefined,
  setById: string | null,
  threads = 0,
): string | null {
  return limits ? JSON.stringify({ limits, setById, threads } satisfies Budget) : null
}

export function pauseOf({ pause }: Pick<Scope, 'pause'>): Pause | null {
  return pause === null ? null : (JSON.parse(pause) as Pause)
}

export function updateScope(
  tx: Tx,
  scope: Scope,
  patch: Partial<Pick<Scope, 'totalUsage' | 'budget' | 'pause' | 'resumedById'>>,
): void {
  if (isRun(scope)) tx.runs.update(scope, patch)
  else tx.threads.update(scope, patch)
}

/** Where work is, or will be. */
export interface Position {
  runId: string
  /** The innermost thread. */
  outer: Thread | undefined
}

/** The scopes around a position, from the innermost to the run. */
export async function scopesAround(tx: Tx, { runId, outer }: Position): Promise<Scope[]> {
  const run = await tx.runs.get(runId)
  return [...(await chainFrom(tx, outer)), ...(run ? [run] : [])]
}

export function scopesOf(tx: Tx, thread: Thread): Promise<Scope[]> {
  return scopesAround(tx, { runId: thread.runId, outer: thread })
}

/** Replaces a scope's budget. Its first limit on threads has them counted in the database. */
export async function putBudget(
  tx: Tx,
  scope: Scope,
  limits: BudgetLimits | null | undefined,
  setById: string | null,
): Promise<void> {
  const before = budgetOf(scope)
  const threads = !limits?.threads ? 0 : before?.limits.threads ? before.threads : await storedThreadsIn(tx, scope)
  updateScope(tx, scope, { budget: budgetText(limits, setById, threads) })
}

async function storedThreadsIn(tx: Tx, scope: Scope): Promise<number> {
  if (isRun(scope)) return tx.read((db) => db.thread.count({ where: { runId: scope.id, reviewOfId: null } }))
  let count = 0
  for (let level = [scope.id]; level.length > 0;) {
    count += level.length
    const inner = await tx.find('Thread', {
      where: { outerThreadId: { in: level }, reviewOfId: null },
      select: { id: true },
    })
    level = inner.map(({ id }) => id)
  }
  return count
}

/** Counts a new thread in each of its scopes that has a limit on threads. */
export async function countThread(tx: Tx, thread: Thread): Promise<void> {
  for (const scope of await scopesOf(tx, thread)) {
    const budget = budgetOf(scope)
    if (budget?.limits.threads)
      updateScope(tx, scope, { budget: budgetText(budget.limits, budget.setById, budget.threads + 1) })
  }
}

/** An attempt is told to try again, so that it waits out the pause at this call. */
export function pausedRefusal(tx: Tx, explanation: string): Refusal {
  return new Refusal('PAUSED', `Nothing new can start here. ${explanation}`, tx.acting && { retryAfterSeconds: 1 })
}

export const WHY_PAUSED = {
  REQUESTED: 'has been paused',
  BUDGET: 'has reached its budget',
  REPEATING: 'is going round in a loop',
}

/** All that an agent is told of a thread above its own, which it cannot see. */
export function explainUnseen(reason: PauseReason): string {
  return `The work that this is a part of ${WHY_PAUSED[reason]}.`
}

/** For a scope that is around work which the actor can see. */
export async function seesScope(tx: Tx, actor: Actor, scope: Scope): Promise<boolean> {
  return actor.kind === 'PERSON' || isRun(scope) || isMember(tx, scope, actor.id)
}

export async function refuseIfPaused(tx: Tx, me: Actor, scopes: Scope[]): Promise<void> {
  const paused = scopes.find(({ pause }) => pause !== null)
  if (!paused) return
  const { reason, explanation } = pauseOf(paused)!
  throw pausedRefusal(tx, (await seesScope(tx, me, paused)) ? explanation : explainUnseen(reason))
}
