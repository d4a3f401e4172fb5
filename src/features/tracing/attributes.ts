// What spans say. The gen_ai conventions are still changing, so their names are in this file alone.
import type { Usage } from '../../protocol/usage.js'
import type { Ask, Attempt, Run, Stage, Step, Thread } from '../../store/models.js'

export type Attributes = Record<string, string | number | boolean | undefined>

export interface Description {
  name: string
  attributes: Attributes
  /** The outcome, if it is a failure. */
  error?: string
  /** Users' text, which is sent only if a setting says so. */
  texts?: Record<string, string | null | undefined>
}

export interface Spending {
  usage: Usage
  model: string | undefined
}

const FAILURES = ['FAILED', 'TIMEOUT', 'LOST']
const MAX_TEXT_LENGTH = 4000

/** A piece of a string keeps all of it in memory, and a clone does not. */
export function clipped(text: string): string {
  return structuredClone(text.slice(0, MAX_TEXT_LENGTH).toWellFormed())
}

function ended(
  outcome: string | null,
  name: string,
  attributes: Attributes,
  texts?: Description['texts'],
): Description {
  const error = outcome !== null && FAILURES.includes(outcome) ? outcome : undefined
  return {
    name,
    attributes: { ...attributes, 'parley.outcome': outcome ?? undefined, 'error.type': error },
    error,
    texts,
  }
}

function usageAttributes(spent: Spending | undefined): Attributes {
  if (!spent) return {}
  const { usage, model } = spent
  return {
    'gen_ai.request.model': model,
    'gen_ai.usage.input_tokens': usage.inputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage.cachedTokens,
    'gen_ai.usage.output_tokens': usage.outputTokens,
    'parley.usage.cost': usage.cost ?? undefined,
  }
}

export function describeRun({ key, workflow }: Run, workspace: string, outcome: string): Description {
  return ended(outcome, workflow === null ? 'invoke_workflow' : `invoke_workflow ${workflow}`, {
    'gen_ai.operation.name': 'invoke_workflow',
    'gen_ai.workflow.name': workflow ?? undefined,
    'parley.workspace': workspace,
    'parley.run': key,
  })
}

export function describeStage({ id, name, status, reason }: Stage): Description {
  return ended(status, `stage ${name}`, { 'parley.stage.id': id }, { 'parley.reason': reason })
}

export function describeThread(thread: Thread, parent: string, spent: Spending | undefined): Description {
  return ended(
    thread.status,
    thread.childId === null ? 'conversation' : thread.reviewOfId ? 'review' : 'task',
    { 'gen_ai.conversation.id': thread.id, 'parley.parent': parent, ...usageAttributes(spent) },
    { 'parley.title': thread.title, 'parley.result': thread.result, 'parley.error': thread.error },
  )
}

export function describeAttempt(
  attempt: Attempt,
  agent: string,
  threadId: string | undefined,
  spent: Spending | undefined,
): Description {
  return ended(
    attempt.outcome,
    `invoke_agent ${agent}`,
    {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': agent,
      'gen_ai.agent.id': attempt.agentId,
      'gen_ai.conversation.id': threadId,
      'parley.attempt': attempt.number ?? undefined,
      'parley.worker': attempt.worker ?? undefined,
      ...usageAttributes(spent),
    },
    { 'parley.error': attempt.error },
  )
}

/** A step's title is often a whole command, so its kind names the tool. */
export function describeStep(step: Step): Description {
  const tool = step.kind.toLowerCase()
  return ended(
    step.status,
    `execute_tool ${tool}`,
    {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': tool,
      'gen_ai.tool.call.id': step.id,
      'gen_ai.conversation.id': step.threadId,
    },
    { 'parley.title': step.title, 'gen_ai.tool.call.arguments': step.input, 'gen_ai.tool.call.result': step.output },
  )
}

export function describeAsk(ask: Ask, withPeople: boolean): Description {
  return ended(
    ask.decision ?? ask.status,
    withPeople ? 'wait_for_people' : 'wait_for_answer',
    { 'parley.ask.id': ask.id, 'gen_ai.conversation.id': ask.threadId ?? undefined },
    { 'parley.question': ask.question, 'parley.answer': ask.answer },
  )
}

/** A stretch of a thread's time, or what was reported after its end. */
export function describePart(name: string, thread: Thread, spent?: Spending): Description {
  return { name, attributes: { 'gen_ai.conversation.id': thread.id, ...usageAttributes(spent) } }
}
