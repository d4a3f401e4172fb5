// Rows as records. A field at its default is left out, so that a line says only what is particular to it.
import { pricesOf } from '../../core/identity/prices.js'
import { runBudgetOf, type Consultant } from '../../core/identity/workspaces.js'
import { listOf } from '../../core/input/text.js'
import { rulesOf } from '../../core/work/attempts/rules.js'
import { ENTRY_NAME } from '../../core/work/reports/ledger.js'
import { budgetOf, type Scope } from '../../core/work/threads/scopes.js'
import type * as Format from '../../protocol/records.js'
import type * as Model from '../../store/models.js'
import { markOfRun, referenceTo } from './identity.js'

/** What a row's ids stand for. What the reader may not see, or is gone, is undefined. */
export interface Links {
  name(actorId: string): string
  run(id: string | null): Model.Run | undefined
  reference(id: string | null): Format.Reference | undefined
}

const time = (date: Date | null): string | undefined => date?.toISOString()
const json = (text: string | null): unknown => (text === null ? undefined : JSON.parse(text))
const filled = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined)
const unless = <T>(usual: T, value: T): T | undefined => (value === usual ? undefined : value)
const named = (links: Links, id: string | null): string | undefined => (id === null ? undefined : links.name(id))

function identityOf(row: { id: string; sourceId?: string | null; createdAt: Date }): Format.Identity {
  return { sourceId: row.sourceId ?? row.id, createdAt: row.createdAt.toISOString() }
}

/** Retention and the quota stay behind: either would act on the very history that is being imported. */
export function portableSettings(settings: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(settings).filter(([name]) => !['retentionSeconds', 'quotaBytes'].includes(name)),
  )
}

export function settingsRecord(workspace: Model.Workspace, links: Links): Format.SettingsRecord | undefined {
  const settings = portableSettings(json(workspace.settings) as Record<string, unknown>)
  const consultants = listOf<Consultant>(workspace.consultants)
  const others = {
    dispatcher: named(links, workspace.dispatcherId),
    requiredConsultants: filled(consultants.map(({ topic, agentId }) => ({ topic, agent: links.name(agentId) }))),
    prices: filled(pricesOf(workspace)),
    runBudget: runBudgetOf(workspace) ?? undefined,
  }
  const used = Object.keys(settings).length > 0 || Object.values(others).some(Boolean)
  return used ? { record: 'settings', settings, ...others } : undefined
}

export function actorRecord(actor: Model.Actor, registrar: string | undefined): Format.ActorRecord {
  return {
    record: 'actor',
    name: actor.name,
    kind: actor.kind,
    role: actor.role ?? undefined,
    description: actor.description ?? undefined,
    grants: json(actor.grants) as string[] | undefined,
    canSpawn: unless(false, actor.canSpawn),
    concurrent: unless(false, actor.concurrent),
    plainText: actor.plainText ?? undefined,
    registrar,
    createdAt: time(actor.createdAt),
    retiredAt: time(actor.retiredAt),
  }
}

export function capabilityRecord(capability: Model.Capability, links: Links): Format.CapabilityRecord {
  return {
    record: 'capability',
    agent: links.name(capability.agentId),
    name: capability.name,
    description: capability.description ?? undefined,
    tags: filled(listOf(capability.tags)),
    tools: filled(listOf(capability.tools)),
    inputSchema: json(capability.inputSchema),
  }
}

export function stageRecord(stage: Model.Stage, links: Links): Format.StageRecord {
  return {
    record: 'stage',
    ...identityOf(stage),
    run: links.run(stage.runId)?.key ?? stage.runId,
    name: stage.name,
    owner: links.name(stage.ownerId),
    status: stage.status,
    phase: stage.phase ?? undefined,
    outerThread: links.reference(stage.outerThreadId),
    follows: links.reference(stage.followsStageId),
    workflow: stage.needs ? (links.run(stage.runId)?.workflow ?? undefined) : undefined,
    needs: filled(listOf(stage.needs).flatMap((id) => links.reference(id) ?? [])),
    replacedBy: links.reference(stage.replacedById),
    skippedTasks: filled(listOf(stage.skipped)),
    taskCount: stage.taskCount,
    quorum: stage.quorum,
    completedCount: stage.completedCount,
    endedCount: stage.endedCount,
    graceSeconds: stage.graceSeconds ?? undefined,
    timeoutSeconds: stage.timeoutSeconds ?? undefined,
    reason: stage.reason ?? undefined,
    startedAt: time(stage.startedAt),
    finishedAt: time(stage.finishedAt),
  }
}

function attemptEntry(attempt: Model.Attempt, links: Links): Format.AttemptEntry {
  return {
    number: attempt.number!,
    agent: links.name(attempt.agentId),
    worker: attempt.worker ?? undefined,
    startedAt: attempt.startedAt.toISOString(),
    outcome: attempt.outcome ?? undefined,
    endedAt: time(attempt.endedAt),
    error: attempt.error ?? undefined,
  }
}

function budgetEntry(scope: Scope): Format.BudgetEntry | undefined {
  const budget = budgetOf(scope)
  return budget ? { ...budget.limits, threadsUsed: unless(0, budget.threads) } : undefined
}

export function threadRecord(
  thread: Model.Thread,
  tied: Model.Participant[],
  attempts: Model.Attempt[],
  links: Links,
): Format.ThreadRecord {
  const guests = tied.filter(
    ({ member, actorId }) => member && actorId !== thread.parentId && actorId !== thread.childId,
  )
  const names = (list: Model.Participant[]): string[] => list.map(({ actorId }) => links.name(actorId))
  const run = links.run(thread.runId)
  const { retries, reviewerIds, maxRounds } = rulesOf(thread)
  return {
    record: 'thread',
    ...identityOf(thread),
    run: run?.key,
    title: thread.title,
    parent: links.name(thread.parentId),
    child: named(links, thread.childId),
    participants: filled(names(guests)),
    watchers: filled(names(tied.filter(({ watching }) => watching)).sort()),
    status: thread.status,
    result: thread.result ?? undefined,
    error: thread.error ?? undefined,
    metadata: json(thread.metadata),
    updatedAt: time(thread.updatedAt),
    completedAt: time(thread.completedAt),
    outerThread: links.reference(thread.outerThreadId),
    stage: links.reference(thread.stageId),
    depth: unless(1, thread.depth),
    attempt: unless(1, thread.attempt),
    attempts: filled(attempts.map((attempt) => attemptEntry(attempt, links))),
    progress: thread.progress ?? undefined,
    capability: thread.capability ?? undefined,
    arguments: json(thread.arguments),
    files: filled(listOf(thread.files)),
    topics: filled(listOf(thread.topics)),
    maxQuestions: thread.maxQuestions ?? undefined,
    maxAgentTurns: thread.maxAgentTurns ?? undefined,
    idleTimeoutSeconds: thread.idleTimeoutSeconds ?? undefined,
    inReview: unless(false, thread.inReview),
    retries,
    reviewers: reviewerIds?.map(links.name),
    maxRounds,
    outputSchema: json(thread.outputSchema),
    isReview: unless(false, thread.reviewOfId !== null),
    budget: budgetEntry(thread),
    runBudget: run && budgetEntry(run),
  }
}

export function messageRecord(
  message: Model.Message,
  thread: Format.Reference,
  ask: Model.Ask | undefined,
  links: Links,
): Format.MessageRecord {
  return {
    record: 'message',
    ...identityOf(message),
    thread,
    from: links.name(message.fromId),
    to: named(links, message.toId),
    type: message.type,
    content: message.content,
    metadata: json(message.metadata),
    ask: ask && referenceTo('ask', ask),
    progress: message.progress ?? undefined,
    uncertainty: message.uncertainty ?? undefined,
    keepOpen: unless(false, message.keepOpen),
    verdict: message.verdict ?? undefined,
    attempt: unless(1, message.attempt),
  }
}

export function askFields(ask: Model.Ask, links: Links): Omit<Format.QuestionRecord, 'record' | 'thread' | 'message'> {
  return {
    ...identityOf(ask),
    from: links.name(ask.fromId),
    to: named(links, ask.toId),
    question: ask.question,
    status: ask.status,
    priority: ask.priority,
    answer: ask.answer ?? undefined,
    answeredBy: named(links, ask.answeredById),
    resolvedAt: time(ask.resolvedAt),
    confidence: ask.confidence ?? undefined,
    sources: filled(listOf(ask.sources)),
    decision: ask.decision ?? undefined,
    blocking: ask.blocking,
    causedBy: links.reference(ask.causedById),
    choices: filled(listOf(ask.choices)),
    needsApproval: unless(false, ask.needsApproval),
    defaultAnswer: ask.defaultAnswer ?? undefined,
    proceedOnExpiry: ask.proceedOnExpiry,
    escalatedAt: time(ask.escalatedAt),
    expiresAt: time(ask.expiresAt),
  }
}

export function consultationRecord(
  ask: Model.Ask,
  { type, context, broadcastId }: Model.Consultation,
  links: Links,
): Format.ConsultationRecord {
  return {
    record: 'consultation',
    ...askFields(ask, links),
    type,
    context: context ?? undefined,
    run: links.run(ask.runId)?.key,
    thread: links.reference(ask.threadId),
    broadcast: broadcastId ?? undefined,
    purpose: ask.purpose ?? undefined,
  }
}

export function noteRecord(note: Model.Note, thread: Format.Reference, links: Links): Format.NoteRecord {
  const { sequence, afterMessage, kind, text, at, actorId } = note
  return {
    record: 'note',
    thread,
    sequence,
    afterMessage,
    kind,
    actor: named(links, actorId),
    text,
    at: at.toISOString(),
  }
}

export function stepRecord(step: Model.Step, thread: Format.Reference, links: Links): Format.StepRecord {
  return {
    record: 'step',
    thread,
    sequence: step.sequence,
    agent: links.name(step.agentId),
    key: step.key,
    title: step.title,
    kind: unless('OTHER', step.kind),
    status: step.status,
    log: unless(false, step.isLog),
    attempt: unless(1, step.attempt),
    afterMessage: step.afterMessage,
    startedAt: step.startedAt.toISOString(),
    endedAt: time(step.endedAt),
    files: filled(listOf(step.files)),
    input: step.input ?? undefined,
    output: step.output ?? undefined,
    outputLength: unless(step.output?.length ?? 0, step.outputLength),
  }
}

export function usageRecord(
  entry: Model.UsageEntry,
  owner: Pick<Format.UsageRecord, 'thread' | 'consultation'>,
  links: Links,
): Format.UsageRecord {
  const run = links.run(entry.runId)
  return {
    record: 'usage',
    sourceId: ENTRY_NAME.exec(entry.id)![0],
    createdAt: entry.at.toISOString(),
    ...owner,
    agent: links.name(entry.agentId),
    model: entry.model ?? undefined,
    inputTokens: unless(0, entry.inputTokens),
    cachedTokens: unless(0, entry.cachedTokens),
    outputTokens: unless(0, entry.outputTokens),
    cost: entry.cost ?? undefined,
    estimatedCost: unless(0, entry.estimatedCost),
    unpricedTokens: unless(0, entry.unpricedTokens),
    steps: unless(0, entry.steps),
    version: unless(1, entry.version),
    countedIn: run && markOfRun(run),
  }
}
