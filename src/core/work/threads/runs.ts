import { invalid } from '../../../base/errors.js'
import { randomMark } from '../../../base/ids.js'
import { isImported } from '../../../store/imported.js'
import type { Actor, Stage, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { grantsInHand, grantsOf, intersect, type Bounds } from '../../identity/grants.js'
import { isMember, lookUpThread } from '../../identity/lookup.js'
import { settingsOf } from '../../identity/settings.js'
import { checkName, type Maybe } from '../../input/checks.js'
import { runIdOf } from '../../input/run-id.js'
import type { Call } from '../../operations/call.js'
import { Denial } from '../../operations/denials.js'
import type { Write } from '../../operations/operation.js'
import { actIn, takeUp, threadInHand } from '../attempts/attempt.js'
import { activate } from './activate.js'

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
 * a new one. Work stays inside the thread of that stage, and of the attempt with whose token it is started.
 */
export async function place(tx: Tx, me: Actor, input: PlacementInput, prior?: Stage): Promise<Placement> {
  const given = input.run == null ? undefined : checkName('run', input.run)
  const outerId = input.outerThreadId ?? prior?.outerThreadId ?? threadInHand(tx)
  if (outerId !== (prior?.outerThreadId ?? outerId))
    throw invalid('A stage stays inside the same thread as the one that it follows. Leave outerThreadId out.')
  const outer = outerId === undefined ? undefined : await checkOuter(tx, me, outerId, outerId === prior?.outerThreadId)
  if (outer) await actIn(tx, outer, me, input.attempt)
  const bounds = { outer, grants: intersect(await grantsInHand(tx, me, outer), prior ? grantsOf(prior) : null) }
  const inherited = outer?.runId ?? prior?.runId
  if (inherited !== undefined && given === undefined) return { runId: inherited, ...bounds }

  const key = given ?? `run-${randomMark()}${randomMark()}`
  const runId = runIdOf(tx.workspaceId, key)
  if (outer && outer.runId !== runId)
    throw invalid('The outer thread is in another run. Leave run out, and the work joins that one.')
  if (given === undefined || !(await tx.runs.get(runId)))
    tx.runs.insert({ id: runId, workspaceId: tx.workspaceId, key, createdAt: tx.now })
  return { runId, ...bounds }
}

async function checkOuter(tx: Tx, me: Actor, id: string, byStage: boolean): Promise<Thread> {
  const outer = await activate(tx, await lookUpThread(tx, me, id))
  if (me.kind === 'PERSON' && byStage) return outer
  if (!(await isMember(tx, outer, me.id)))
    throw new Denial('The outer thread must be one that you take part in. Join it first, or leave it out.')
  const { maxDepth } = settingsOf(tx.workspace)
  if (outer.depth >= maxDepth)
    throw invalid(
      `A run's tree may be ${maxDepth} threads deep, and this would be deeper. Do this part of the work yourself.`,
    )
  return outer
}

/** An agent that names its task has taken it up, even if what it tried there is denied. */
export function takeUpOuter({ caller }: Call, { outerThreadId }: PlacementInput): Write<never>['whenDenied'] {
  if (outerThreadId == null) return undefined
  return async (tx) => {
    const outer = await tx.threads.get(outerThreadId)
    if (outer && !isImported(outer)) await takeUp(tx, outer, caller.id)
  }
}
