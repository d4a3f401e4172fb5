// Questions and consultations as history: in no inbox, with no timer, and no edge in the deadlock graph.
import { addSeconds } from '../../base/clock.js'
import { invalid } from '../../base/errors.js'
import { settingsOf } from '../../core/identity/settings.js'
import { keyOf } from '../../core/input/text.js'
import { timingOf } from '../../core/work/asks/timing.js'
import type { Ask, AskStatus } from '../../store/models.js'
import { derivedId } from './identity.js'
import { loaded, Orphan, present, requireImported, type Loaded, type ImportBatch } from './import-batch.js'
import type { Shaped } from './shapes.js'

type Asked = Shaped<'question'> | Shaped<'consultation'>

/** A later record replaces an earlier one only if it is further along, so the order of files makes no difference. */
const STEP: Record<AskStatus, number> = { OPEN: 0, ESCALATED: 1, EXPIRED: 2, CANCELLED: 2, ANSWERED: 3 }

function statusOf({ status, answer }: Asked): AskStatus {
  return status ?? (answer == null ? 'OPEN' : 'ANSWERED')
}

function stepsOf(id: string, record: Asked): string[] {
  return Array.from({ length: STEP[statusOf(record)] }, (_, step) => `${id} ${step}`)
}

async function outcomeOf(loading: ImportBatch, record: Asked) {
  const status = statusOf(record)
  const answered = status === 'ANSWERED'
  return {
    status,
    answer: answered ? (record.answer ?? '') : null,
    decision: answered ? (record.decision ?? null) : null,
    answeredById: answered ? await loading.actorId(record.answeredBy ?? record.to) : null,
    confidence: record.confidence ?? null,
    sources: JSON.stringify(record.sources ?? []),
    escalatedAt: record.escalatedAt ?? null,
    resolvedAt: STEP[status] >= STEP.EXPIRED ? (record.resolvedAt ?? record.createdAt) : null,
  }
}

async function catchUp(loading: ImportBatch, ask: Ask, record: Asked): Promise<Loaded> {
  // Otherwise it would be lost without a word, and its answer could go to the other's question.
  if (ask.sourceId !== null && ask.question !== record.question && keyOf(ask.question) !== keyOf(record.question))
    throw taken()
  if (!ask.importedAt || STEP[statusOf(record)] <= STEP[ask.status]) return present(ask.id)
  loading.tx.asks.update(ask, { ...(await outcomeOf(loading, record)), expiresAt: record.expiresAt ?? undefined })
  return loaded(ask.id, stepsOf(ask.id, record))
}

async function columnsOf(
  loading: ImportBatch,
  id: string,
  record: Asked,
): Promise<Omit<Ask, 'runId' | 'threadId' | 'messageId'>> {
  const { tx } = loading
  const { createdAt } = record
  const priority = record.priority ?? 'MEDIUM'
  const needsApproval = record.needsApproval ?? false
  const timing = timingOf(needsApproval || record.to == null ? 'people' : priority, settingsOf(tx.workspace))
  const expiresAt = record.expiresAt ?? addSeconds(createdAt, timing.expireAfter)
  return {
    id,
    workspaceId: tx.workspaceId,
    fromId: await loading.actorId(record.from),
    toId: await loading.actorId(record.to),
    question: record.question,
    priority,
    blocking: record.blocking ?? priority !== 'LOW',
    isEdge: false,
    causedById: await loading.older('ask', record.causedBy, id),
    choices: JSON.stringify(record.choices ?? []),
    needsApproval,
    defaultAnswer: record.defaultAnswer ?? null,
    proceedOnExpiry: record.proceedOnExpiry ?? timing.proceedOnExpiry,
    expirySeconds: Math.min(Math.max(1, (expiresAt.getTime() - createdAt.getTime()) / 1000), 1e9),
    createdAt,
    escalatesAt: null,
    expiresAt,
    dueAt: null,
    sourceId: record.sourceId,
    importedAt: tx.now,
    ...(await outcomeOf(loading, record)),
  }
}

function taken(): Error {
  return invalid('Another question has the same source id and time. If both are meant, give this one another id.')
}

export async function loadQuestion(loading: ImportBatch, record: Shaped<'question'>): Promise<Loaded> {
  const { tx } = loading
  const { id: threadId, row: thread } = await loading.threadOf(record.thread)
  const { id, row } = await loading.find('ask', record)
  if (row && (row.threadId !== threadId || row.messageId === null)) throw taken()
  if (row) return catchUp(loading, row, record)

  const columns = await columnsOf(loading, id, record)
  const messageId = derivedId('msg', threadId, record.message)
  if (thread) requireImported(thread)
  if (!thread || !loading.stored.has(messageId))
    throw new Orphan('message', record.message, messageId, [id, ...stepsOf(id, record)])
  const message = await tx.messages.require(messageId)
  if ((message.askId ?? id) !== id) throw invalid('Its message belongs to another ask.')
  tx.messages.update(message, { askId: id })
  tx.asks.insert({ ...columns, runId: thread.runId, threadId, messageId })
  return loaded(id, stepsOf(id, record))
}

export async function loadConsultation(loading: ImportBatch, record: Shaped<'consultation'>): Promise<Loaded> {
  const { tx } = loading
  const { id, row } = await loading.find('ask', record)
  if (row && row.messageId !== null) throw taken()
  if (row) return catchUp(loading, row, record)

  const about = record.thread ? await loading.find('thr', record.thread) : undefined
  // One about a live thread would count as its child's waiting, or as the advice that it has to take.
  const thread = about?.row?.status === 'ACTIVE' && !about.row.importedAt ? undefined : about
  tx.asks.insert({
    ...(await columnsOf(loading, id, record)),
    runId: thread?.row?.runId ?? (record.run ? await loading.runId(record.run, record.createdAt) : null),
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
