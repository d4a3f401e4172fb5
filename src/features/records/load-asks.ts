// Questions and consultations as history: in no inbox, with no timer, and no edge in the deadlock graph.
import { addSeconds } from '../../base/clock.js'
import { invalid } from '../../base/errors.js'
import { settingsOf } from '../../core/identity/settings.js'
import { keyOf } from '../../core/input/text.js'
import { timingOf } from '../../core/work/asks/timing.js'
import type { Ask, AskStatus } from '../../store/models.js'
import { derivedId } from './identity.js'
import { loaded, Orphan, present, requireImported, type ImportBatch, type Loaded } from './import-batch.js'
import type { Shaped } from './shapes.js'

type Asked = Shaped<'question'> | Shaped<'consultation'>

/** A later record replaces an earlier one only if it is further along, so the order of files makes no difference. */
const STEP: Record<AskStatus, number> = { OPEN: 0, ESCALATED: 1, EXPIRED: 2, CANCELLED: 2, ANSWERED: 3 }

function purposeOf(record: Asked): Ask['purpose'] {
  return (record.record === 'consultation' && record.purpose) || null
}

/** Nothing here waits for an approval that another server asked for, so nobody is asked to decide it. */
function statusOf(record: Asked): AskStatus {
  const status = record.status ?? (record.answer == null ? 'OPEN' : 'ANSWERED')
  return purposeOf(record) && STEP[status] < STEP.CANCELLED ? 'CANCELLED' : status
}

function stepsOf(id: string, record: Asked): string[] {
  return Array.from({ length: STEP[statusOf(record)] }, (_, step) => `${id} ${step}`)
}

async function outcomeOf(batch: ImportBatch, record: Asked) {
  const status = statusOf(record)
  const answered = status === 'ANSWERED'
  return {
    status,
    answer: answered ? (record.answer ?? '') : null,
    decision: answered ? (record.decision ?? null) : null,
    answeredById: answered ? await batch.actorId(record.answeredBy ?? record.to) : null,
    confidence: record.confidence ?? null,
    sources: JSON.stringify(record.sources ?? []),
    escalatedAt: record.escalatedAt ?? null,
    resolvedAt: STEP[status] >= STEP.EXPIRED ? (record.resolvedAt ?? record.createdAt) : null,
  }
}

async function catchUp(batch: ImportBatch, ask: Ask, record: Asked): Promise<Loaded> {
  // Otherwise it would be lost without a word, and its answer could go to the other's question.
  if (ask.sourceId !== null && ask.question !== record.question && keyOf(ask.question) !== keyOf(record.question))
    throw taken()
  if (!ask.importedAt || STEP[statusOf(record)] <= STEP[ask.status]) return present(ask.id)
  batch.tx.asks.update(ask, { ...(await outcomeOf(batch, record)), expiresAt: record.expiresAt ?? undefined })
  return loaded(ask.id, stepsOf(ask.id, record))
}

async function columnsOf(
  batch: ImportBatch,
  id: string,
  record: Asked,
): Promise<Omit<Ask, 'runId' | 'threadId' | 'messageId'>> {
  const { tx } = batch
  const { createdAt } = record
  const priority = record.priority ?? 'MEDIUM'
  const needsApproval = record.needsApproval ?? false
  const timing = timingOf(needsApproval || record.to == null ? 'people' : priority, settingsOf(tx.workspace))
  const expiresAt = record.expiresAt ?? addSeconds(createdAt, timing.expireAfter)
  return {
    id,
    workspaceId: tx.workspaceId,
    fromId: await batch.actorId(record.from),
    toId: await batch.actorId(record.to),
    question: record.question,
    priority,
    blocking: record.blocking ?? priority !== 'LOW',
    isEdge: false,
    causedById: await batch.older('ask', record.causedBy, id),
    choices: JSON.stringify(record.choices ?? []),
    needsApproval,
    defaultAnswer: record.defaultAnswer ?? null,
    proceedOnExpiry: record.proceedOnExpiry ?? timing.proceedOnExpiry,
    expirySeconds: Math.min(Math.max(1, (expiresAt.getTime() - createdAt.getTime()) / 1000), 1e9),
    createdAt,
    attemptId: null,
    usedAt: null,
    purpose: purposeOf(record),
    escalatesAt: null,
    expiresAt,
    dueAt: null,
    sourceId: record.sourceId,
    importedAt: tx.now,
    ...(await outcomeOf(batch, record)),
  }
}

function taken(): Error {
  return invalid('Another question has the same source id and time. If both are meant, give this one another id.')
}

export async function loadQuestion(batch: ImportBatch, record: Shaped<'question'>): Promise<Loaded> {
  const { tx } = batch
  const { id: threadId, row: thread } = await batch.threadOf(record.thread)
  const { id, row } = await batch.find('ask', record)
  if (row && (row.threadId !== threadId || row.messageId === null)) throw taken()
  if (row) return catchUp(batch, row, record)

  const columns = await columnsOf(batch, id, record)
  const messageId = derivedId('msg', threadId, record.message)
  if (thread) requireImported(thread)
  if (!thread || !batch.stored.has(messageId))
    throw new Orphan('message', record.message, messageId, [id, ...stepsOf(id, record)])
  const message = await tx.messages.require(messageId)
  if ((message.askId ?? id) !== id) throw invalid('Its message belongs to another ask.')
  tx.messages.update(message, { askId: id })
  tx.asks.insert({ ...columns, runId: thread.runId, threadId, messageId })
  return loaded(id, stepsOf(id, record))
}

export async function loadConsultation(batch: ImportBatch, record: Shaped<'consultation'>): Promise<Loaded> {
  const { tx } = batch
  const { id, row } = await batch.find('ask', record)
  if (row && row.messageId !== null) throw taken()
  if (row) return catchUp(batch, row, record)

  const about = record.thread ? await batch.find('thr', record.thread) : undefined
  // One about a live thread would count as its child's waiting, or as the advice that it has to take.
  const thread = about?.row?.status === 'ACTIVE' && !about.row.importedAt ? undefined : about
  tx.asks.insert({
    ...(await columnsOf(batch, id, record)),
    runId: thread?.row?.runId ?? (record.run ? await batch.runId(record.run, record.createdAt) : null),
    threadId: thread?.id ?? null,
    messageId: null,
  })
  tx.consultations.insert({
    id,
    workspaceId: tx.workspaceId,
    type: record.type ?? 'CLARIFICATION',
    context: record.context ?? null,
    broadcastId: record.broadcast ? derivedId('brd', tx.workspaceId, record.broadcast) : null,
  })
  return loaded(id, stepsOf(id, record))
}
