import { invalid, notFound } from '../../../base/errors.js'
import { randomMark } from '../../../base/ids.js'
import { isImported } from '../../../store/imported.js'
import type { Actor, Run, Stage, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { confirmBeyondGrants, grantsInHand, grantsOf, intersect, type Bounds } from '../../identity/grants.js'
import { chainFrom, isMember, lookUpThread, tasksInHand } from '../../identity/lookup.js'
import { isOperator, requireWriter } from '../../identity/roles.js'
import { settingsOf } from '../../identity/settings.js'
import { runBudgetOf } from '../../identity/workspaces.js'
import { checkName, type Maybe } from '../../input/checks.js'
import { newRunKey, runIdOf } from '../../input/run-id.js'
import type { Call } from '../../operations/call.js'
import { Denial } from '../../operations/denials.js'
import type { Write } from '../../operations/operation.js'
import { actIn, takeUp, threadInHand } from '../attempts/attempt.js'
import { activate } from './activate.js'
import { budgetText, scopesAround, scopesOf, type Position, type Scope } from './scopes.js'

/** Where new work goes in a run's tree. */
export interface Placement extends Bounds {
  runId: string
}

export interface PlacementInput {
  run?: Maybe<string>
  outerThreadId?: Maybe<string>
  /** The outer thread's. */
  attempt?: Maybe<number>
}

/**
 * Finds or makes the run. Without a key it is the outer thread's, or else that of the stage that it follows, or else
 * a new one. Work stays inside the thread of that stage, and of the attempt with whose token it is started. It also
 * stays under the budgets of the work that its agent has in hand.
 */
export async function place(
  tx: Tx,
  me: Actor,
  input: PlacementInput,
  prior?: Stage,
  newKey?: string,
): Promise<Placement> {
  await confirmBeyondGrants(tx, 'start this work')
  const given = input.run == null ? undefined : checkName('run', input.run)
  const outerId = input.outerThreadId ?? prior?.outerThreadId ?? threadInHand(tx)
  if (outerId !== (prior?.outerThreadId ?? outerId))
    throw invalid('A stage stays inside the same thread as the one that it follows. Leave outerThreadId out.')
  const named = outerId === undefined ? undefined : await checkOuter(tx, me, outerId, outerId === prior?.outerThreadId)
  if (named) await actIn(tx, named, me, input.attempt)
  const grants = intersect(await grantsInHand(tx, me, named), prior ? grantsOf(prior) : null)
  const budgeted = await budgetedInHand(tx, me, named)
  const outer = named ?? (budgeted.length === 1 && !prior ? await joinable(tx, budgeted[0]!, given) : undefined)
  const runId = await findRun(tx, me, given ?? ((outer ?? prior) ? undefined : newKey), outer, prior)
  await requireSameBudgets(tx, budgeted, { runId, outer })
  return { runId, outer, grants }
}

async function findRun(tx: Tx, me: Actor, given: string | undefined, outer?: Thread, prior?: Stage): Promise<string> {
  const inherited = outer?.runId ?? prior?.runId
  if (inherited !== undefined && given === undefined) return inherited
  const key = given ?? newRunKey()
  const run = newRun(tx, key, tx.now)
  if (outer && outer.runId !== run.id)
    throw invalid('The outer thread is in another run. Leave run out, and the work joins that one.')
  if (given !== undefined && (await tx.runs.get(run.id))) return run.id
  return tx.runs.insert({ ...run, startedById: me.id, budget: budgetText(runBudgetOf(tx.workspace), null) }).id
}

export function newRun({ workspaceId }: Tx, key: string, createdAt: Date): Run {
  const unused = { startedById: null, workflow: null, inputs: null, totalUsage: null, budget: null, pause: null }
  return {
    id: runIdOf(workspaceId, key),
    workspaceId,
    key,
    mark: randomMark(),
    ...unused,
    resumedById: null,
    trace: null,
    createdAt,
  }
}

/** The threads under a budget that an agent's new work could be for, if it names no task of its own. */
export async function budgetedInHand(tx: Tx, me: Actor, outer: Thread | undefined): Promise<Thread[]> {
  const { acting } = tx
  if (me.kind === 'PERSON' || acting?.number) return []
  if (!acting && (await chainFrom(tx, outer)).some(({ childId }) => childId === me.id)) return []
  const threadId = acting && (threadInHand(tx) ?? (await threadIdBehind(tx, acting.subjectId)))
  const threads = acting ? [threadId ? await tx.threads.get(threadId) : undefined] : await tasksInHand(tx, me.id)
  const budgeted: Thread[] = []
  for (const thread of threads)
    if (thread?.status === 'ACTIVE' && (await scopesOf(tx, thread)).some(({ budget }) => budget)) budgeted.push(thread)
  return budgeted
}

/** The thread for whose sake something was asked, however many have passed the question on. */
export async function threadIdBehind(tx: Tx, askId: string): Promise<string | undefined> {
  let ask = await tx.asks.get(askId)
  while (ask && !ask.threadId && ask.causedById) ask = await tx.asks.get(ask.causedById)
  return ask?.threadId ?? undefined
}

async function joinable(tx: Tx, thread: Thread, run: string | undefined): Promise<Thread | undefined> {
  if (run !== undefined && runIdOf(tx.workspaceId, run) !== thread.runId) return undefined
  requireDepth(tx, thread)
  return thread
}

/** One of the threads, if any, that has a budget over it which is not among the scopes. */
export async function outsideBudgets(tx: Tx, threads: Thread[], scopes: Scope[]): Promise<Thread | undefined> {
  for (const thread of threads)
    if ((await scopesOf(tx, thread)).some((scope) => scope.budget && !scopes.includes(scope))) return thread
  return undefined
}

async function requireSameBudgets(tx: Tx, threads: Thread[], position: Position): Promise<void> {
  const escaped = threads.length > 0 && (await outsideBudgets(tx, threads, await scopesAround(tx, position)))
  if (!escaped) return
  throw new Denial(
    `You are at work for ${escaped.id}, which is under a budget, and this would be outside it. Name the task that it is for as its outer thread, and leave run out.`,
  )
}

async function checkOuter(tx: Tx, me: Actor, id: string, byStage: boolean): Promise<Thread> {
  const outer = await activate(tx, await lookUpThread(tx, me, id))
  if (me.kind === 'PERSON' && byStage) return outer
  if (!(await isMember(tx, outer, me.id)))
    throw new Denial('The outer thread must be one that you take part in. Join it first, or leave it out.')
  requireDepth(tx, outer)
  return outer
}

function requireDepth(tx: Tx, outer: Thread): void {
  const { maxDepth } = settingsOf(tx.workspace)
  if (outer.depth >= maxDepth)
    throw invalid(
      `A run's tree may be ${maxDepth} threads deep, and this would be deeper. Do this part of the work yourself.`,
    )
}

/** An agent that names its task has taken it up, even if what it tried there is denied. */
export function takeUpOuter({ caller }: Call, { outerThreadId }: PlacementInput): Write<never>['whenDenied'] {
  if (outerThreadId == null) return undefined
  return async (tx) => {
    const outer = await tx.threads.get(outerThreadId)
    if (outer && !isImported(outer)) await takeUp(tx, outer, caller.id)
  }
}

export function controlsRun(tx: Tx, me: Actor, run: Run): boolean {
  return isOperator(me) || (run.startedById === me.id && !tx.acting?.number)
}

export async function lookUpOwnRun(tx: Tx, me: Actor, key: string, verb: string): Promise<Run> {
  const run = await tx.runs.get(runIdOf(tx.workspaceId, key))
  if (!run) throw notFound('run', key)
  requireWriter(me)
  if (controlsRun(tx, me, run)) return run
  const [part] = await tx.participants.find({ where: { actorId: me.id, thread: { runId: run.id } }, take: 1 })
  if (!part) throw notFound('run', key)
  throw new Denial(`Only whoever started a run, or an operator, may ${verb} it. Ask one of them.`)
}
