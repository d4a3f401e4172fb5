// Threads, and the stages that group them, as history: with no deadline, no waiting and no load on their children.
import { invalid, quote } from '../../base/errors.js'
import { settingsOf } from '../../core/identity/settings.js'
import { keyOf, titleOf } from '../../core/input/text.js'
import { rulesText } from '../../core/work/attempts/rules.js'
import { updateReview } from '../../core/work/reviews/progress.js'
import { PLAIN_STAGE } from '../../core/work/tasks/stages.js'
import { setParticipation } from '../../core/work/threads/membership.js'
import { UNUSED } from '../../core/work/threads/open.js'
import { budgetText } from '../../core/work/threads/scopes.js'
import { isImported } from '../../store/imported.js'
import type { Stage, Thread } from '../../store/models.js'
import { ownRunKey } from './identity.js'
import { loaded, nameOf, present, type ImportBatch, type Loaded } from './import-batch.js'
import { loadAttempts } from './load-attempts.js'
import { countEarlierSubThreads } from './load-reports.js'
import type { Shaped } from './shapes.js'

export async function loadThread(batch: ImportBatch, record: Shaped<'thread'>): Promise<Loaded> {
  const { tx } = batch
  const { id, row } = await batch.threadOf(record)
  const status = record.status ?? 'ACTIVE'
  const active = status === 'ACTIVE'
  const updatedAt = record.updatedAt ?? record.createdAt
  if (row?.sourceId) await requireSame(batch, row, record)
  // An attempt's start leaves `updatedAt` as it is.
  const lastAttempt = record.attempts?.at(-1)?.number ?? 0
  const isNewer = row && (!active || updatedAt > row.updatedAt || lastAttempt > (row.lastAttempt ?? 0))
  if (row && !(row.importedAt && row.status === 'ACTIVE' && isNewer)) return present(id)

  const parentId = row?.parentId ?? (await batch.actorId(record.parent))
  const childId = await batch.actorId(record.child)
  const state = {
    title: titleOf(record.title),
    childId,
    status,
    attempt: record.attempt ?? 1,
    progress: record.progress ?? null,
    maxQuestions: record.maxQuestions ?? null,
    inReview: active && childId !== null && (record.inReview ?? false),
    idleTimeoutSeconds: record.idleTimeoutSeconds ?? null,
    result: record.result ?? null,
    error: record.error ?? null,
    metadata: record.metadata ?? null,
    updatedAt: row && row.updatedAt > updatedAt ? row.updatedAt : updatedAt,
    completedAt: active ? null : (record.completedAt ?? updatedAt),
  }
  if (row) tx.threads.update(row, state)
  else for (const parts of [tx.participantsOf, tx.attemptsAt]) parts.startEmpty(id)
  const thread =
    row ??
    tx.threads.insert({
      id,
      workspaceId: tx.workspaceId,
      runId: await batch.runId(record.run ?? ownRunKey(record), record.createdAt),
      ...(await placeOf(batch, record, id, active)),
      depth: record.depth ?? 1,
      parentId,
      waitingOnId: null,
      attemptId: null,
      lastAttempt: null,
      objectionId: null,
      routeKey: null,
      grants: null,
      childMayClose: null,
      ...UNUSED,
      capability: record.capability ?? null,
      arguments: record.arguments ?? null,
      files: JSON.stringify(record.files ?? []),
      topics: JSON.stringify(record.topics ?? []),
      questionCount: 0,
      maxAgentTurns: childId ? null : (record.maxAgentTurns ?? settingsOf(tx.workspace).maxAgentTurns),
      agentTurns: 0,
      messageCount: 0,
      idleSince: null,
      stalledAt: null,
      deadlineAt: null,
      dueAt: null,
      createdAt: record.createdAt,
      deletedAt: null,
      storedBytes: 0,
      sourceId: record.sourceId,
      importedAt: tx.now,
      ...state,
    })
  if (!row) await countEarlierSubThreads(tx, thread)
  await loadBudgets(batch, thread, record)
  await loadRules(batch, thread, record)
  await loadParticipants(batch, thread, record)
  await loadAttempts(batch, thread, record)
  return loaded(id, [active ? `${id} ${updatedAt.getTime()} ${lastAttempt}` : `${id} closed`])
}

/** A conversation's parent may be whoever spoke first, so an empty one has no say. */
async function requireSame({ tx }: ImportBatch, row: Thread, { parent }: Shaped<'thread'>): Promise<void> {
  if (row.childId === null && row.messageCount === 0) return
  const { name, nameKey } = await tx.actors.require(row.parentId)
  if (nameKey === keyOf(nameOf(parent))) return
  throw invalid(
    `A thread from ${quote(name)} has the same source id and time, and gets this one's messages. If both are meant, give this one another id.`,
  )
}

/** An active thread can still end, which its outer thread and stage would feel. So those have to be history too. */
async function placeOf(
  batch: ImportBatch,
  record: Shaped<'thread'>,
  id: string,
  active: boolean,
): Promise<Pick<Thread, 'outerThreadId' | 'stageId'>> {
  const outerThreadId = await batch.older('thr', record.outerThread, id)
  const stage = record.stage ? await batch.find('stg', record.stage) : undefined
  if (!active) return { outerThreadId, stageId: stage?.id ?? null }
  const outer = outerThreadId ? await batch.tx.threads.get(outerThreadId) : undefined
  return {
    outerThreadId: outer?.importedAt ? outer.id : null,
    stageId: stage?.row && (stage.row.finishedAt || isImported(stage.row)) ? stage.id : null,
  }
}

/** Unfinished work that goes on here is still under them. Nobody starts a run that an import makes. */
async function loadBudgets(
  { tx }: ImportBatch,
  thread: Thread,
  { budget, runBudget }: Shaped<'thread'>,
): Promise<void> {
  if (budget) tx.threads.update(thread, { budget: budgetText(budget.limits, null, budget.threads) })
  const run = runBudget && (await tx.runs.require(thread.runId))
  if (run && run.startedById === null && run.budget === null)
    tx.runs.update(run, { budget: budgetText(runBudget.limits, null, runBudget.threads) })
}

async function loadRules(batch: ImportBatch, thread: Thread, record: Shaped<'thread'>): Promise<void> {
  const { tx } = batch
  const reviewerIds: string[] = []
  for (const named of record.reviewers ?? []) reviewerIds.push(await batch.actorId(named))
  const reviewed = reviewerIds.length > 0
  const rules = rulesText({
    retries: record.retries ?? undefined,
    reviewerIds: reviewed ? reviewerIds : undefined,
    maxRounds: record.maxRounds ?? undefined,
  })
  tx.threads.update(thread, {
    rules,
    review: null,
    outputSchema: record.outputSchema ?? null,
    reviewOfId: record.isReview ? thread.outerThreadId : null,
  })
  if (reviewed && thread.inReview)
    updateReview(tx, thread, { phase: 'PEOPLE', why: 'It was imported in the middle of its review.' })
}

async function loadParticipants(
  batch: ImportBatch,
  thread: Thread,
  { participants, watchers }: Shaped<'thread'>,
): Promise<void> {
  const { tx } = batch
  const members = new Set([thread.parentId, thread.childId ?? thread.parentId])
  for (const named of participants ?? []) members.add(await batch.actorId(named))
  for (const { actorId } of await tx.participantsOf.get(thread.id))
    if (!members.has(actorId)) await setParticipation(tx, thread, actorId, { member: false })
  for (const actorId of members) await setParticipation(tx, thread, actorId, { member: true })
  for (const named of watchers ?? []) {
    const id = await batch.actorId(typeof named === 'string' ? { name: named, kind: 'PERSON' } : named)
    // An agent sees any thread that it is tied to, so one that has a watcher's name here must not become a watcher.
    if ((await tx.actors.require(id)).kind === 'PERSON') await setParticipation(tx, thread, id, { watching: true })
  }
}

export async function loadStage(batch: ImportBatch, record: Shaped<'stage'>): Promise<Loaded> {
  const { tx } = batch
  const { id, row } = await batch.find('stg', record)
  const { status, createdAt } = record
  const finished = status !== 'PENDING' && status !== 'RUNNING'
  const state = {
    status,
    tasks: null,
    importedAt: finished ? null : tx.now,
    skipped: JSON.stringify(record.skippedTasks ?? []),
    completedCount: record.completedCount ?? 0,
    endedCount: record.endedCount ?? 0,
    reason: record.reason ?? null,
    startedAt: record.startedAt ?? null,
    finishedAt: finished ? (record.finishedAt ?? createdAt) : null,
  }
  if (row && !(isImported(row) && progressOf(state) > progressOf(row))) return present(id)
  if (row) tx.stages.update(row, state)
  else
    tx.stages.insert({
      id,
      workspaceId: tx.workspaceId,
      runId: await batch.runId(record.run, createdAt),
      outerThreadId: record.outerThread ? (await batch.find('thr', record.outerThread)).id : null,
      followsStageId: await batch.older('stg', record.follows, id),
      ownerId: await batch.actorId(record.owner),
      grants: null,
      name: record.name,
      phase: record.phase ?? null,
      taskCount: record.taskCount,
      quorum: record.quorum,
      graceSeconds: record.graceSeconds ?? null,
      timeoutSeconds: record.timeoutSeconds ?? null,
      dueAt: null,
      ...PLAIN_STAGE,
      createdAt,
      ...state,
    })
  await loadWorkflow(batch, await tx.stages.require(id), record)
  return loaded(id, [`${id} ${progressOf(state)}`])
}

/** The definition stays behind, so history shows its graph and cannot be run again. */
async function loadWorkflow(batch: ImportBatch, stage: Stage, record: Shaped<'stage'>): Promise<void> {
  if (!record.workflow) return
  const { tx } = batch
  const needs: (string | null)[] = []
  for (const need of record.needs ?? []) needs.push(await batch.older('stg', need, stage.id))
  tx.stages.update(stage, {
    needs: JSON.stringify(needs.filter((id) => id !== null)),
    replacedById: record.replacedBy ? (await batch.find('stg', record.replacedBy)).id : null,
  })
  const run = await tx.runs.require(stage.runId)
  if (run.startedById === null) tx.runs.update(run, { workflow: run.workflow ?? record.workflow })
}

function progressOf({ status, endedCount, finishedAt }: Pick<Stage, 'status' | 'endedCount' | 'finishedAt'>): number {
  return finishedAt ? Infinity : status === 'PENDING' ? -1 : endedCount
}
