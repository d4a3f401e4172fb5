import { invalid, Refusal } from '../../../base/errors.js'
import { newId } from '../../../base/ids.js'
import { isImported, LIVE } from '../../../store/imported.js'
import type { Actor, Prisma, Stage, StageStatus } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { lookUpStage, requireWithinTask } from '../../identity/lookup.js'
import { isOperator, requireWriter } from '../../identity/roles.js'
import type { Schemas } from '../../identity/schema-checker.js'
import { visibleStages } from '../../identity/visibility.js'
import { atEntry, checkDelay, checkDuration, checkFilledList, checkName, type Maybe } from '../../input/checks.js'
import { runIdOf } from '../../input/run-id.js'
import type { Call } from '../../operations/call.js'
import { Denial } from '../../operations/denials.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation } from '../../operations/operation.js'
import { requireRoom } from '../budgets/pauses.js'
import { place, takeUpOuter, type Placement, type PlacementInput } from '../threads/runs.js'
import { authorize, checkTask, type Task, type TaskInput } from './delegate.js'
import { advance, finishStage } from './stage-progress.js'

export interface StartStageInput extends PlacementInput, Keyed {
  name: string
  tasks: readonly TaskInput[]
  phase?: Maybe<string>
  quorum?: Maybe<number>
  graceSeconds?: Maybe<number>
  followsStageId?: Maybe<string>
  timeoutSeconds?: Maybe<number>
  needsApproval?: Maybe<boolean>
}

/** The columns of a stage that is in no workflow, and that no approval or pause holds. */
export const PLAIN_STAGE = {
  needs: null,
  spec: null,
  replacedById: null,
  keepsFromId: null,
  needsApproval: null,
  approvalId: null,
  pausedById: null,
  secondsLeft: null,
} as const satisfies Partial<Stage>

/** Stores a pending stage. `advance` takes it from there. */
export function newStage(
  tx: Tx,
  owner: Actor,
  { runId, outer, grants }: Placement,
  own: Pick<Stage, 'name'> & Partial<Stage>,
): Stage {
  return tx.stages.insert({
    id: newId('stg'),
    workspaceId: tx.workspaceId,
    runId,
    outerThreadId: outer?.id ?? null,
    followsStageId: null,
    ownerId: owner.id,
    grants: grants && JSON.stringify(grants),
    phase: null,
    status: 'PENDING',
    tasks: null,
    skipped: '[]',
    taskCount: 0,
    quorum: 0,
    completedCount: 0,
    endedCount: 0,
    graceSeconds: null,
    timeoutSeconds: null,
    reason: null,
    dueAt: null,
    createdAt: tx.now,
    startedAt: null,
    finishedAt: null,
    ...PLAIN_STAGE,
    ...LIVE,
    ...own,
  })
}

export const startStage = operation<StartStageInput, Stage, Schemas>('startStage', async (input, call) => {
  const name = checkName('name', input.name)
  const phase = input.phase == null ? null : checkName('phase', input.phase)
  const taskCount = checkFilledList(call.limits, 'tasks', input.tasks).length
  const quorum = input.quorum ?? taskCount
  if (quorum < 1 || quorum > taskCount)
    throw invalid(`quorum must be from 1 to the number of tasks, which is ${taskCount}, not ${quorum}.`)
  checkDelay('graceSeconds', input.graceSeconds)
  checkDuration('timeoutSeconds', input.timeoutSeconds)
  const tasks: Task[] = []
  for (const [i, task] of input.tasks.entries()) tasks.push(await atEntry('tasks', i, () => checkTask(call, task)))
  const once = new Once(call, 'startStage', input)

  async function make(tx: Tx, me: Actor): Promise<Stage> {
    requireWriter(me)
    // Following a stage hands on its results, which only its owner has the right to do.
    const prior =
      input.followsStageId == null ? undefined : await lookUpOwnStage(tx, me, input.followsStageId, 'follow')
    if (prior && isImported(prior))
      throw new Refusal(
        'CONFLICT',
        'That stage was imported unfinished, and will not finish. Leave followsStageId out.',
      )
    const placement = await place(tx, me, input, prior)
    if (prior && prior.runId !== placement.runId)
      throw invalid('A stage must be in the same run as the one that it follows. Leave run out.')
    for (const [i, task] of tasks.entries()) await atEntry('tasks', i, () => authorize(tx, me, placement, task.route))
    await requireRoom(tx, me, placement, prior || input.needsApproval ? 0 : taskCount)
    const stage = newStage(tx, me, placement, {
      followsStageId: prior?.id ?? null,
      name,
      phase,
      tasks: JSON.stringify(tasks),
      taskCount,
      quorum,
      graceSeconds: input.graceSeconds ?? null,
      timeoutSeconds: input.timeoutSeconds ?? null,
      needsApproval: input.needsApproval || null,
    })
    await advance(tx, stage, me.id)
    return stage
  }
  return { whenDenied: takeUpOuter(call, input), run: (tx, me) => once.one(tx, tx.stages, () => make(tx, me)) }
})

export const cancelStage = operation<{ stageId: string }, Stage>('cancelStage', ({ stageId }) => ({
  async run(tx, me) {
    requireWriter(me)
    const stage = await lookUpOwnStage(tx, me, stageId, 'cancel')
    if (stage.finishedAt && stage.status !== 'CANCELLED') {
      throw new Refusal('CONFLICT', `This stage has already finished as ${stage.status}, which is final.`, {
        status: stage.status,
      })
    }
    await finishStage(tx, stage, 'CANCELLED', `${me.name} cancelled it.`, me.id)
    return stage
  },
}))

async function lookUpOwnStage(tx: Tx, me: Actor, id: string, verb: string): Promise<Stage> {
  const stage = await lookUpStage(tx, me, id)
  await requireWithinTask(tx, stage.outerThreadId)
  if (stage.ownerId !== me.id && !isOperator(me))
    throw new Denial(`Only whoever started a stage, or an operator, may ${verb} it. Ask one of them.`)
  return stage
}

export function stagesWhere(
  { caller }: Call,
  { run, status }: { run?: Maybe<string>; status?: Maybe<readonly StageStatus[]> },
): Prisma.StageWhereInput {
  return {
    ...visibleStages(caller),
    runId: run == null ? undefined : runIdOf(caller.workspaceId, run),
    status: status ? { in: [...new Set(status)] } : undefined,
  }
}
