// Steps and usage as history. They add to totals, and set off no budget and no search for loops.
import { invalid } from '../../base/errors.js'
import { stepStateOf } from '../../core/work/attempts/step-state.js'
import { usageIn } from '../../core/work/budgets/measure.js'
import { quarterOf } from '../../core/work/reports/ledger.js'
import { MAX_TITLE_LENGTH } from '../../core/work/reports/steps.js'
import { isRun, scopesOf, updateScope, type Scope } from '../../core/work/threads/scopes.js'
import { addUsage, NO_USAGE, roundMoney, type Usage } from '../../protocol/usage.js'
import type { Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { importedStepId, importedUsageId, markOfRun } from './identity.js'
import { loaded, Orphan, present, requireImported, type ImportBatch, type Loaded } from './import-batch.js'
import type { Shaped } from './shapes.js'

export async function loadStep(batch: ImportBatch, record: Shaped<'step'>): Promise<Loaded> {
  const { tx } = batch
  const { id: threadId, row: thread } = await batch.threadOf(record.thread)
  const { sequence, startedAt } = record
  const id = importedStepId(threadId, sequence)
  const agentId = await batch.actorId(record.agent)
  if (!thread) throw new Orphan('thread', record.thread, threadId, [id])
  const state = stepStateOf(thread)
  const stored = await tx.steps.get(id)
  if (!thread.importedAt && sequence <= state.count) return present(stored?.id ?? null)
  requireImported(thread)

  const isLog = record.log ?? false
  const given = record.status ?? 'SUCCEEDED'
  // An export can fall between a thread's end and that of its steps.
  const status = given !== 'RUNNING' || thread.status === 'ACTIVE' ? given : isLog ? 'SUCCEEDED' : 'CANCELLED'
  const running = status === 'RUNNING'
  const outputLength = record.outputLength ?? record.output?.length ?? 0
  if (stored && (stored.status !== 'RUNNING' || (running && outputLength <= stored.outputLength))) return present(id)

  const told = {
    title: record.title.slice(0, MAX_TITLE_LENGTH).toWellFormed(),
    kind: record.kind ?? 'OTHER',
    status,
    version: ++state.version,
    input: record.input ?? null,
    output: record.output ?? null,
    outputLength,
    files: JSON.stringify(record.files ?? []),
    endedAt: running ? null : (record.endedAt ?? (given === 'RUNNING' ? thread.completedAt : startedAt)),
  }
  const attempt = record.attempt ?? 1
  if (stored) tx.steps.update(stored, told)
  else
    tx.steps.insert({
      id,
      workspaceId: tx.workspaceId,
      threadId,
      agentId,
      attempt,
      holdId: attempt === thread.attempt ? thread.attemptId : null,
      key: record.key ?? String(sequence),
      sequence,
      afterMessage: record.afterMessage ?? thread.messageCount,
      isLog,
      startedAt,
      ...told,
    })
  state.count = Math.max(state.count, sequence)
  state.running += Number(running) - Number(stored !== undefined)
  tx.threads.update(thread, { stepState: JSON.stringify(state) })
  tx.wake(threadId)
  return loaded(id, stored ? [`${id} ${status} ${outputLength}`] : [])
}

function amountsOf(record: Shaped<'usage'>): Usage {
  const [inputTokens, outputTokens] = [record.inputTokens ?? 0, record.outputTokens ?? 0]
  const cost = record.cost == null ? null : roundMoney(record.cost)
  const tokens = inputTokens + outputTokens
  return {
    inputTokens,
    cachedTokens: Math.min(record.cachedTokens ?? 0, inputTokens),
    outputTokens,
    cost,
    estimatedCost: Math.min(record.estimatedCost ?? 0, cost ?? 0),
    unpricedTokens: cost === null ? tokens : Math.min(record.unpricedTokens ?? 0, tokens),
    steps: record.steps ?? 0,
  }
}

export async function loadUsage(batch: ImportBatch, record: Shaped<'usage'>): Promise<Loaded> {
  const { tx } = batch
  const inThread = record.thread ? await batch.threadOf(record.thread) : undefined
  const owner = inThread ?? (await batch.find('ask', record.consultation!))
  const id = importedUsageId(owner.id, record)
  const version = record.version ?? 1
  const stored = await tx.usageEntries.get(id)
  if (stored && (version <= stored.version || !owner.row?.importedAt)) return present(id)
  const agentId = await batch.actorId(record.agent)
  if (!owner.row)
    throw new Orphan(inThread ? 'thread' : 'consultation', record.thread ?? record.consultation!, owner.id, [id])
  const thread = inThread?.row
  if (thread) requireImported(thread)
  else if (!owner.row.importedAt) throw invalid('Its consultation is live here, and an import changes nothing live.')

  const [usage, replaced] = [amountsOf(record), stored && addUsage(NO_USAGE, stored)]
  const told = { model: record.model ?? null, ...usage, version }
  if (stored) tx.usageEntries.update(stored, told)
  else
    tx.usageEntries.insert({
      id,
      workspaceId: tx.workspaceId,
      runId: thread?.runId ?? null,
      threadId: thread?.id ?? null,
      consultationId: thread ? null : owner.id,
      agentId,
      at: quarterOf(record.createdAt),
      ...told,
    })
  if (thread) {
    const changed = (total: string | null): string =>
      JSON.stringify(addUsage(replaced ? addUsage(usageIn(total), replaced, -1) : usageIn(total), usage))
    tx.threads.update(thread, { usage: changed(thread.usage) })
    for (const scope of await scopesOf(tx, thread))
      if (isRun(scope) ? markOfRun(scope) !== record.countedIn : cameByImport(scope))
        updateScope(tx, scope, { totalUsage: changed(scope.totalUsage) })
  }
  return loaded(id, stored ? [`${id} ${version}`] : [])
}

/** A thread that began here has counted all that was split from it, even what has been pruned and is now restored. */
function cameByImport(scope: Scope): boolean {
  return !isRun(scope) && scope.sourceId !== null
}

/** Has a new thread, and those above it, count what its sub-threads have spent. Archives bring those first. */
export async function countEarlierSubThreads(tx: Tx, thread: Thread): Promise<void> {
  for (const { totalUsage } of await tx.threadsInside.get(thread.id))
    for (const scope of totalUsage ? (await scopesOf(tx, thread)).filter(cameByImport) : [])
      updateScope(tx, scope, { totalUsage: JSON.stringify(addUsage(usageIn(scope.totalUsage), usageIn(totalUsage))) })
}
