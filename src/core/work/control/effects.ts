// What follows from a pause, a decision by people, or the abort of a run. Each is a job, since a run can be large.
import { limitsText } from '../../../protocol/budget.js'
import { LIVE } from '../../../store/imported.js'
import type { Ask } from '../../../store/models.js'
import type { Tx } from '../../../store/tx.js'
import { defer, drain, SLICE_ROWS } from '../../operations/jobs.js'
import { enforceBudgets, setPause } from '../budgets/pauses.js'
import { followStagePauses } from '../budgets/stages.js'
import { endThread, endThreads } from '../tasks/end.js'
import { advance, finishStage } from '../tasks/stage-progress.js'
import { addNote } from '../threads/notes.js'
import { budgetOf, budgetText, isRun, pauseOf, updateScope } from '../threads/scopes.js'

const SLICE = { orderBy: { id: 'asc' }, take: SLICE_ROWS } as const

/** Has each of a run's threads look at its pauses, and then its stages. `after` is the last that has. */
export async function spreadPause(tx: Tx, runId: string, after: string): Promise<void> {
  const threads = await tx.threads.find({ ...SLICE, where: { runId, status: 'ACTIVE', id: { gt: after } } })
  await Promise.all(
    threads.flatMap(({ id }) => [tx.participantsOf, tx.attemptsAt, tx.openAsksOn].map((lookup) => lookup.get(id))),
  )
  for (const { id } of threads) tx.stale.add(id)
  if (threads.length === SLICE_ROWS) defer(tx, { kind: 'spreadPause', runId, after: threads.at(-1)!.id })
  else defer(tx, { kind: 'spreadPauseToStages', runId, after: '' })
}

export async function spreadPauseToStages(tx: Tx, runId: string, after: string): Promise<void> {
  const next = (id: string): void => defer(tx, { kind: 'spreadPauseToStages', runId, after: id })
  const where = { runId, finishedAt: null, ...LIVE, id: { gt: after } }
  const stages = await tx.stages.find({ ...SLICE, where })
  for (const stage of stages) {
    await followStagePauses(tx, stage)
    if (stage.status !== 'PENDING' || stage.pausedById) continue
    await advance(tx, stage, null)
    // Starting a stage is a slice of its own.
    if (stage.status !== 'PENDING') return next(stage.id)
  }
  if (stages.length === SLICE_ROWS) next(stages.at(-1)!.id)
}

/** Acts on what people have decided on an approval that the server asked for. */
export async function applyDecision(tx: Tx, ask: Ask | undefined): Promise<void> {
  if (ask) await (ask.purpose === 'STAGE' ? decideOnStage : decideOnPause)(tx, ask)
}

async function decideOnStage(tx: Tx, ask: Ask): Promise<void> {
  const [stage] = await tx.stages.find({ where: { runId: ask.runId!, approvalId: ask.id } })
  if (!stage) return
  const by = await tx.actors.require(ask.answeredById!)
  if (ask.decision === 'REJECTED')
    return finishStage(tx, stage, 'CANCELLED', `${by.name} rejected it${ask.answer ? `: ${ask.answer}` : '.'}`, by.id)
  tx.stages.update(stage, { needsApproval: null })
  await advance(tx, stage, by.id)
}

async function decideOnPause(tx: Tx, ask: Ask): Promise<void> {
  const scope = await (ask.threadId ? tx.threads.get(ask.threadId) : tx.runs.get(ask.runId!))
  const pause = scope && pauseOf(scope)
  if (!pause || pause.askId !== ask.id) return
  const by = await tx.actors.require(ask.answeredById!)
  if (ask.decision === 'REJECTED') {
    const why = `${pause.explanation} ${by.name} aborted the work${ask.answer ? `: ${ask.answer}` : '.'}`
    if (isRun(scope)) return abortWork(tx, scope.id, by.id, why)
    return endThread(tx, scope, { outcome: 'ABANDONED', byId: by.id, error: why })
  }
  if (pause.offer) updateScope(tx, scope, { budget: budgetText(pause.offer, by.id, budgetOf(scope)?.threads) })
  if (pause.offer && !isRun(scope))
    addNote(tx, scope, 'BUDGET_SET', by, `${by.name} raised the budget to ${limitsText(pause.offer)}.`)
  await setPause(tx, scope, null, by.id)
  await enforceBudgets(tx, [scope], await tx.actors.require(ask.fromId))
}

/** Ends all that is going on in a run. Its pause goes last, so that nothing starts in the meantime. */
export async function abortWork(tx: Tx, runId: string, byId: string, why: string): Promise<void> {
  // Stages go first, so that none of them takes the loss of its tasks for a failure.
  const done =
    (await drain(tx, tx.liveStagesOfRun, runId, (stage) => finishStage(tx, stage, 'CANCELLED', why, byId))) &&
    (await endThreads(tx, tx.activeThreadsOfRun, runId, { outcome: 'ABANDONED', byId, error: why }))
  if (!done) return defer(tx, { kind: 'abortRun', runId, byId, why })
  const run = await tx.runs.get(runId)
  if (run) await setPause(tx, run, null)
}
