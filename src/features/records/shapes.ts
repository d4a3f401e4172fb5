// What a record must look like. Only its form is checked: history need not obey today's rules.
import { z } from 'zod'
import { Refusal } from '../../base/errors.js'
import { checkPrices } from '../../core/identity/prices.js'
import { SETTINGS } from '../../core/identity/settings.js'
import { checkBudget } from '../../core/input/budget.js'
import { checkContent, checkJson, checkLines, checkName, MAX_COUNT } from '../../core/input/checks.js'
import type { Limits } from '../../core/input/limits.js'
import { MAX_STEP_TEXT } from '../../core/work/reports/step-text.js'
import { MAX_RETRIES, MAX_REVIEWERS } from '../../protocol/workflows/bounds.js'
import * as Model from '../../store/models.js'
import { isOwnId, LAST_TIME, type Kind } from './identity.js'

/** Applies one of the checks that live input gets. Its message names no field, since the issue's path does. */
function checked<In, Out>(check: (value: In) => Out): (value: In, context: z.RefinementCtx) => Out {
  return (value, context) => {
    try {
      return check(value)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      context.addIssue({ code: 'custom', message: error.message })
      return z.NEVER
    }
  }
}

const name = z.string().transform(checked((text) => checkName('', text)))
const count = z.int().min(0).max(MAX_COUNT)
const attempt = count.min(1)
const percent = z.int().min(0).max(100)
const fraction = z.number().min(0).max(1)
const seconds = z.number().min(0).max(1e9)
const flag = z.boolean().nullish()
const time = z.iso
  .datetime({ offset: true, error: 'must be a time such as 2026-02-22T10:00:00Z.' })
  .transform((text) => new Date(text))
  .refine((date) => date.getTime() >= 0 && date.getTime() <= LAST_TIME, 'must be from 1970 to the year 5000.')
const identity = { sourceId: z.string().min(1).max(200), createdAt: time }
const actor = z.union([name, z.object({ name, kind: z.enum(Model.ActorKind) })], {
  error: 'must be a name on one line, of up to 200 characters, or a name and a kind.',
})

const amount = z.number().min(0).max(1e15).nullish()
const budget = z
  .object({ cost: amount, tokens: amount, steps: amount, threads: amount, threadsUsed: z.int().min(0).nullish() })
  .transform(checked((given) => ({ limits: checkBudget('', given), threads: given.threadsUsed ?? 0 })))
  .nullish()
const sequence = z.int().min(0).max(999_999_999)
const stepText = z.string().max(MAX_STEP_TEXT).nullish()

function reference(kind: Kind) {
  const error = 'must be an id that Parley made, or a sourceId and a createdAt.'
  return z.union([z.string().refine((id) => isOwnId(kind, id), error), z.object(identity)], { error })
}

/** Some bounds are the server's own, so the shapes are made for its limits. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- The records' types are inferred from it.
export function shapesFor(limits: Limits) {
  const list = <Item extends z.ZodType>(item: Item) => z.array(item).max(limits.maxBatchSize).nullish()
  const text = z.string().transform(checked((value) => (checkContent(limits, '', value), value)))
  const json = (maxBytes?: number) =>
    z
      .unknown()
      .transform(checked((value) => checkJson(limits, '', value, maxBytes)))
      .optional()
  const lines = z
    .array(z.string())
    .transform(checked((value) => checkLines(limits, '', value)))
    .nullish()
  // Not a `list`, since nothing bounds how often a live task is handed back.
  const attempts = z
    .array(
      z.object({
        number: attempt,
        agent: actor,
        worker: name.nullish(),
        startedAt: time,
        outcome: z.enum(Model.AttemptOutcome).nullish(),
        endedAt: time.nullish(),
        error: text.nullish(),
      }),
    )
    .refine(
      (all) => all.every(({ number }, i) => number > (all[i - 1]?.number ?? 0)),
      'must each have a higher number than the one before.',
    )
  const asked = {
    ...identity,
    from: actor,
    to: actor.nullish(),
    question: text,
    status: z.enum(Model.AskStatus).nullish(),
    priority: z.enum(Model.Priority).nullish(),
    answer: text.nullish(),
    answeredBy: actor.nullish(),
    resolvedAt: time.nullish(),
    confidence: fraction.nullish(),
    sources: lines,
    decision: z.enum(Model.Decision).nullish(),
    blocking: flag,
    causedBy: reference('ask').nullish(),
    choices: lines,
    needsApproval: flag,
    defaultAnswer: text.nullish(),
    proceedOnExpiry: flag,
    escalatedAt: time.nullish(),
    expiresAt: time.nullish(),
  }
  const settings = Object.entries(SETTINGS).map(([key, { whole }]) => [key, (whole ? z.int() : z.number()).nullish()])
  return {
    header: z.object({ format: z.literal('parley'), version: z.int().min(1) }),
    end: z.object({}),
    settings: z.object({
      settings: z
        .object(Object.fromEntries(settings) as Record<string, z.ZodType<number | null | undefined>>)
        .nullish(),
      dispatcher: name.nullish(),
      requiredConsultants: list(z.object({ topic: name, agent: name })),
      prices: z
        .array(z.object({ model: name, input: z.number(), cached: z.number().nullish(), output: z.number() }))
        .transform(checked((prices) => JSON.stringify(checkPrices(limits, prices))))
        .nullish(),
      runBudget: budget,
    }),
    actor: z.object({
      name,
      kind: z.enum(Model.ActorKind).nullish(),
      role: z.enum(Model.Role).nullish(),
      description: text.nullish(),
      grants: list(name),
      canSpawn: flag,
      concurrent: flag,
      plainText: flag,
      registrar: name.nullish(),
      createdAt: time.nullish(),
      retiredAt: time.nullish(),
    }),
    capability: z.object({
      agent: name,
      name,
      description: text.nullish(),
      tags: list(name),
      tools: list(name),
      inputSchema: z.unknown().optional(),
    }),
    stage: z.object({
      ...identity,
      run: name,
      name,
      owner: actor,
      status: z.enum(Model.StageStatus),
      phase: name.nullish(),
      outerThread: reference('thr').nullish(),
      follows: reference('stg').nullish(),
      workflow: name.nullish(),
      needs: list(reference('stg')),
      replacedBy: reference('stg').nullish(),
      skippedTasks: list(z.object({ index: count, child: text.nullish(), capability: text.nullish(), reason: text })),
      taskCount: count,
      quorum: count,
      completedCount: count.nullish(),
      endedCount: count.nullish(),
      graceSeconds: seconds.nullish(),
      timeoutSeconds: seconds.nullish(),
      reason: text.nullish(),
      startedAt: time.nullish(),
      finishedAt: time.nullish(),
    }),
    thread: z.object({
      ...identity,
      run: name.nullish(),
      title: z.string(),
      parent: actor,
      child: actor.nullish(),
      participants: list(actor),
      watchers: list(actor),
      status: z.enum(Model.ThreadStatus).nullish(),
      result: text.nullish(),
      error: text.nullish(),
      metadata: json(),
      updatedAt: time.nullish(),
      completedAt: time.nullish(),
      outerThread: reference('thr').nullish(),
      stage: reference('stg').nullish(),
      depth: count.min(1).nullish(),
      attempt: attempt.nullish(),
      attempts: attempts.nullish(),
      progress: percent.nullish(),
      capability: name.nullish(),
      arguments: json(limits.maxContentBytes),
      files: lines,
      topics: list(name),
      maxQuestions: count.nullish(),
      maxAgentTurns: count.min(1).nullish(),
      idleTimeoutSeconds: seconds.positive().nullish(),
      inReview: flag,
      retries: count.max(MAX_RETRIES).nullish(),
      reviewers: z.array(actor).max(MAX_REVIEWERS).nullish(),
      maxRounds: count.nullish(),
      outputSchema: json(),
      isReview: flag,
      budget,
      runBudget: budget,
    }),
    message: z.object({
      ...identity,
      thread: reference('thr'),
      from: actor,
      to: actor.nullish(),
      type: z.enum(Model.MessageType).nullish(),
      content: text,
      metadata: json(),
      ask: reference('ask').nullish(),
      progress: percent.nullish(),
      uncertainty: fraction.nullish(),
      keepOpen: flag,
      verdict: z.enum(Model.Verdict).nullish(),
      attempt: attempt.nullish(),
    }),
    attachment: z.object({
      thread: reference('thr'),
      message: reference('msg'),
      index: count.max(limits.maxBatchSize - 1),
      name: z.string(),
      contentType: z.string().nullish(),
      base64: z.string(),
    }),
    question: z.object({ ...asked, thread: reference('thr'), message: reference('msg') }),
    consultation: z.object({
      ...asked,
      type: z.enum(Model.ConsultationType).nullish(),
      context: text.nullish(),
      run: name.nullish(),
      thread: reference('thr').nullish(),
      broadcast: reference('brd').nullish(),
      purpose: z.enum(Model.AskPurpose).nullish(),
    }),
    note: z.object({
      thread: reference('thr'),
      sequence: sequence.min(1),
      kind: z.enum(Model.NoteKind),
      text: z.string().min(1).max(2000),
      at: time,
      actor: actor.nullish(),
      afterMessage: sequence.nullish(),
    }),
    step: z.object({
      thread: reference('thr'),
      sequence: sequence.min(1),
      agent: actor,
      title: z.string(),
      startedAt: time,
      key: z.string().min(1).max(1000).nullish(),
      kind: z.enum(Model.StepKind).nullish(),
      status: z.enum(Model.StepStatus).nullish(),
      log: flag,
      attempt: attempt.nullish(),
      afterMessage: sequence.nullish(),
      input: stepText,
      output: stepText,
      outputLength: amount,
      files: lines,
      endedAt: time.nullish(),
    }),
    usage: z
      .object({
        ...identity,
        thread: reference('thr').nullish(),
        consultation: reference('ask').nullish(),
        agent: actor,
        model: name.nullish(),
        inputTokens: amount,
        cachedTokens: amount,
        outputTokens: amount,
        cost: amount,
        estimatedCost: amount,
        unpricedTokens: amount,
        steps: count.nullish(),
        version: sequence.nullish(),
        countedIn: z.string().nullish(),
      })
      .refine(({ thread, consultation }) => !thread !== !consultation, {
        path: ['thread'],
        error: 'cannot go with consultation. Give one of them.',
      }),
  }
}

export type Shapes = ReturnType<typeof shapesFor>
export type Shaped<Name extends keyof Shapes> = z.output<Shapes[Name]> & { record: Name }
