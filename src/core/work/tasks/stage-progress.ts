// A stage's life after it is made. Every way in which a task can end comes through `taskEnded`.
import { addSeconds, earliest } from '../../../base/clock.js'
import { quote, Refusal } from '../../../base/errors.js'
import { isImported, LIVE } from '../../../store/imported.js'
import type { Actor, Stage, StageStatus } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { grantsOf } from '../../identity/grants.js'
import { requireWriter } from '../../identity/roles.js'
import { listOf } from '../../input/text.js'
import { Denial, recordDenial } from '../../operations/denials.js'
import { defer } from '../../operations/jobs.js'
import { record, tell, type EventInput } from '../../operations/record.js'
import { cancel } from '../asks/resolve.js'
import { dropIdlePause, enforceBudgets } from '../budgets/pauses.js'
import { followStagePauses, scopesOfStage } from '../budgets/stages.js'
import { unmetRequirement } from '../templates/evaluate.js'
import { needsOf, specOf } from '../templates/scope.js'
import { addLoad } from '../threads/load.js'
import { authorize, delegate, type Task } from './delegate.js'
import { endThread, endThreads, prepareToEnd, type Ending, type Outcome } from './end.js'
import { askToStart } from './stage-approval.js'
import { makeTasks } from './stage-tasks.js'

/** A task that was refused when its stage came to start. It counts as ended. */
export interface SkippedTask {
  index: number
  child: string | null
  capability: string | null
  reason: string
}

function aboutStage(stage: Stage): Pick<EventInput, 'scope' | 'subjectId' | 'runId'> {
  return { scope: 'STAGE', subjectId: stage.id, runId: stage.runId }
}

/** Delegates a pending stage's tasks. Children, grants and the owner's role are checked now, whatever they were when it was made. */
async function runStage(tx: Tx, stage: Stage, byId: string | null): Promise<void> {
  const owner = await tx.actors.require(stage.ownerId)
  const placement = {
    runId: stage.runId,
    grants: grantsOf(stage),
    outer: stage.outerThreadId ? await tx.threads.require(stage.outerThreadId) : undefined,
  }
  const accepted: [Task, Actor][] = []
  const skipped: SkippedTask[] = []
  const denials = new Set<string>()
  for (const [index, task] of listOf<Task>(stage.tasks).entries()) {
    try {
      requireWriter(owner)
      const child = await authorize(tx, owner, placement, task.route)
      accepted.push([task, child])
      // Counted at once, so that routing by capability spreads a stage's tasks.
      addLoad(tx, child, 1)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      if (error instanceof Denial) denials.add(error.message)
      skipped.push({ index, child: task.route.child, capability: task.route.capability, reason: error.message })
    }
  }
  for (const reason of denials) await recordDenial(tx, owner.id, reason)
  for (const [, child] of accepted) addLoad(tx, child, -1)
  tx.stages.update(stage, {
    tasks: null,
    skipped: JSON.stringify(skipped),
    endedCount: stage.endedCount + skipped.length,
  })
  if (accepted.length + stage.completedCount < stage.quorum) {
    return finishStage(
      tx,
      stage,
      'FAILED',
      `Only ${accepted.length} of its tasks could start, and it needs ${stage.quorum}. ${skipped[0]?.reason}`,
      null,
    )
  }

  tx.stages.update(stage, {
    status: 'RUNNING',
    startedAt: tx.now,
    dueAt: stage.timeoutSeconds === null ? null : addSeconds(tx.now, stage.timeoutSeconds),
  })
  await record(tx, { ...aboutStage(stage), kind: 'STAGE_STARTED', actorId: byId })
  for (const [task, child] of accepted) await delegate(tx, owner, child, task, placement, stage.id)
  if (accepted.length === 0) await finishStage(tx, stage, 'SUCCEEDED', null, null)
}

export async function taskEnded(tx: Tx, stage: Stage, outcome: Outcome): Promise<void> {
  tx.stages.update(stage, {
    endedCount: stage.endedCount + 1,
    completedCount: stage.completedCount + Number(outcome === 'COMPLETED'),
  })
  if (stage.status !== 'RUNNING' || isImported(stage)) return
  const { completedCount, quorum, graceSeconds } = stage
  const running = stage.taskCount - stage.endedCount
  // A workflow can be run again, and then keeps all that its other tasks have finished.
  if (completedCount + running < quorum && (running === 0 || !stage.spec))
    return finishStage(
      tx,
      stage,
      'FAILED',
      `Too many tasks ended without completing for it to reach its quorum of ${quorum}.`,
      null,
    )
  if (completedCount < quorum) return
  if (running === 0 || graceSeconds === 0) return finishStage(tx, stage, 'SUCCEEDED', null, null)
  if (graceSeconds === null) return
  if (stage.pausedById) tx.stages.update(stage, { secondsLeft: Math.min(graceSeconds, stage.secondsLeft ?? Infinity) })
  else tx.stages.update(stage, { dueAt: earliest(addSeconds(tx.now, graceSeconds), stage.dueAt) })
}

/** The watchdog's turn: the grace or the stage's time has run out. */
export async function fireStageDeadline(tx: Tx, stage: Stage): Promise<void> {
  await followStagePauses(tx, stage)
  if (!stage.dueAt || stage.dueAt > tx.now) return
  if (stage.completedCount >= stage.quorum) return finishStage(tx, stage, 'SUCCEEDED', null, null)
  return finishStage(
    tx,
    stage,
    'FAILED',
    `Its time ran out with ${stage.completedCount} tasks completed, and it needs ${stage.quorum}.`,
    null,
  )
}

/** The one way in which a stage finishes. Those that follow it start, or are cancelled, in the same transaction. */
export async function finishStage(
  tx: Tx,
  stage: Stage,
  status: Exclude<StageStatus, 'PENDING' | 'RUNNING'>,
  reason: string | null,
  byId: string | null,
  /** The stage whose end brought this one's about. */
  cause = stage,
): Promise<void> {
  if (stage.finishedAt) return
  const requirement = status === 'SUCCEEDED' && specOf(stage)?.require
  const unmet = requirement && (await unmetRequirement(tx, stage, requirement))
  if (unmet) return finishStage(tx, stage, 'FAILED', unmet, byId)
  const approval = stage.approvalId ? await tx.asks.get(stage.approvalId) : undefined
  if (approval) await cancel(tx, approval, byId)
  const wasPaused = stage.pausedById !== null
  tx.stages.update(stage, { status, reason, tasks: null, dueAt: null, pausedById: null, finishedAt: tx.now, ...LIVE })
  if (status === 'CANCELLED') await cancelTasks(tx, stage.id, byId)
  else {
    // All at once, since what follows is told how each has ended.
    const tasks = await tx.activeThreadsOfStage.get(stage.id)
    await Promise.all(tasks.map((thread) => prepareToEnd(tx, thread, byId)))
    for (const thread of tasks) await endThread(tx, thread, abandonedBy(status, byId))
  }
  await record(tx, {
    ...aboutStage(stage),
    kind: 'STAGE_FINISHED',
    actorId: byId,
    notices: tell('STAGE', [stage.ownerId]),
  })
  const pending = await (stage.spec ? tx.liveStagesOfRun.get(stage.runId) : [])
  for (const next of [...(await tx.pendingStagesAfter.get(stage.id)), ...pending])
    if (needsOf(next).includes(stage.id)) await advance(tx, next, byId, cause)
  if (wasPaused) await dropIdlePause(tx, stage.runId)
}

function abandonedBy(status: StageStatus, byId: string | null): Ending {
  return { outcome: 'ABANDONED', byId, error: `Its stage finished as ${status}.` }
}

export async function cancelTasks(tx: Tx, stageId: string, byId: string | null): Promise<void> {
  const done = await endThreads(tx, tx.activeThreadsOfStage, stageId, abandonedBy('CANCELLED', byId))
  if (!done) defer(tx, { kind: 'cancelTasks', stageId, byId })
}

export function hasPassed({ status }: Stage): boolean {
  return status === 'SUCCEEDED' || status === 'SKIPPED'
}

/** Takes a pending stage as far as it can go: past the stages that it needs, its approval, and any pause. */
export async function advance(tx: Tx, stage: Stage, byId: string | null, cause?: Stage): Promise<void> {
  if (stage.status !== 'PENDING') return
  const priors = (await Promise.all(needsOf(stage).map((id) => tx.stages.get(id)))).filter((one) => one !== undefined)
  const failed = priors.find((prior) => prior.finishedAt && !hasPassed(prior))
  if (failed) {
    const first = cause && !hasPassed(cause) ? cause : failed
    return finishStage(
      tx,
      stage,
      'CANCELLED',
      `The stage ${quote(first.name)} before it finished as ${first.status}.`,
      byId,
      first,
    )
  }
  if (priors.some(({ finishedAt }) => !finishedAt)) return
  if (isImported(stage)) return finishStage(tx, stage, 'CANCELLED', 'It was imported without its tasks.', byId)
  if ((await tx.actors.require(stage.ownerId)).retiredAt)
    return finishStage(tx, stage, 'CANCELLED', 'Its owner retired.', byId)
  // A cascade that is closing the outer thread may get here before it gets to this stage.
  if (stage.outerThreadId && (await tx.threads.require(stage.outerThreadId)).status !== 'ACTIVE') {
    return finishStage(tx, stage, 'CANCELLED', 'Its outer thread closed.', byId)
  }
  const owner = await tx.actors.require(stage.ownerId)
  const spec = stage.tasks === null && specOf(stage)
  const early = spec && (await makeTasks(tx, stage, spec))
  if (early) return finishStage(tx, stage, early.status, early.reason, null)
  if (stage.needsApproval) return askToStart(tx, stage, owner)
  await enforceBudgets(tx, await scopesOfStage(tx, stage), owner, stage.taskCount - stage.endedCount)
  await followStagePauses(tx, stage)
  if (!stage.pausedById) await runStage(tx, stage, byId)
}
