import { invalid } from '../../../base/errors.js'
import { randomMark } from '../../../base/ids.js'
import type { Actor, Thread } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { isMember, lookUpThread } from '../../identity/lookup.js'
import { settingsOf } from '../../identity/settings.js'
import { checkName, type Maybe } from '../../input/checks.js'
import { runIdOf } from '../../input/run-id.js'
import { Denial } from '../../operations/denials.js'
import { actIn, threadInHand } from '../attempts/attempt.js'
import { activate } from './activate.js'

/** Where new work goes in a run's tree. */
export interface Placement {
  runId: string
  outer: Thread | undefined
}

export interface PlacementInput {
  run?: Maybe<string>
  outerThreadId?: Maybe<string>
  /** The outer thread's. */
  attempt?: Maybe<number>
}

/**
 * Finds or makes the run. Without a key it is the outer thread's, or else `defaultRunId`, or else a new one. Work that
 * is started with an attempt's token is inside that attempt's thread.
 */
export async function place(tx: Tx, me: Actor, input: PlacementInput, defaultRunId?: string): Promise<Placement> {
  const given = input.run == null ? undefined : checkName('run', input.run)
  const outerId = input.outerThreadId ?? threadInHand(tx)
  const outer = outerId === undefined ? undefined : await checkOuter(tx, me, outerId)
  if (outer) await actIn(tx, outer, me, input.attempt)
  const inherited = outer?.runId ?? defaultRunId
  if (inherited !== undefined && given === undefined) return { runId: inherited, outer }

  const key = given ?? `run-${randomMark()}${randomMark()}`
  const runId = runIdOf(tx.workspaceId, key)
  if (outer && outer.runId !== runId)
    throw invalid('The outer thread is in another run. Leave run out, and the work joins that one.')
  if (given === undefined || !(await tx.runs.get(runId)))
    tx.runs.insert({ id: runId, workspaceId: tx.workspaceId, key, createdAt: tx.now })
  return { runId, outer }
}

async function checkOuter(tx: Tx, me: Actor, id: string): Promise<Thread> {
  const outer = await activate(tx, await lookUpThread(tx, me, id))
  if (!(await isMember(tx, outer, me.id)))
    throw new Denial('outerThreadId must be a thread that you take part in. Join it first, or leave it out.')
  const { maxDepth } = settingsOf(tx.workspace)
  if (outer.depth >= maxDepth)
    throw invalid(
      `A run's tree may be ${maxDepth} threads deep, and this would be deeper. Do this part of the work yourself.`,
    )
  return outer
}
