// Every tool that a model is offered, once. The SDK's tool sets and the MCP server are both made from these.
import * as z from 'zod'
import { InexactJson, parseExactJson } from '../numbers.js'
import { ParleyError } from '../parley-error.js'

export interface ToolDefinition<Input extends z.ZodObject = z.ZodObject> {
  description: string
  input: Input
}

export function defineTool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
): ToolDefinition<z.ZodObject<Shape, z.core.$strict>> {
  // Strict, because a misspelt field that was ignored would look as if it had worked.
  return { description, input: z.strictObject(shape) }
}

const text = (description: string): z.ZodString => z.string().describe(description)
const texts = (description: string): z.ZodArray<z.ZodString> => z.array(z.string()).describe(description)
const fraction = (description: string): z.ZodNumber => z.number().min(0).max(1).describe(description)

const count = (description: string): z.ZodOptional<z.ZodNumber> => z.number().min(0).describe(description).optional()
const limit = z.number().positive().nullish()
const wholeLimit = z.int32().positive().nullish()

const context = text('What the reader needs to know. They cannot see your work.').optional()
const causedBy = text('If you ask in order to answer an ask that was put to you: its id.').optional()
const asking = {
  question: text('One specific question that makes sense by itself.'),
  choices: texts('Answers to suggest.').optional(),
  defaultAnswer: text('What you will assume if nobody answers.').optional(),
  priority: z.enum(['URGENT', 'HIGH', 'MEDIUM', 'LOW']).describe('MEDIUM unless given.').optional(),
  causedBy,
}

export const TOOLS = {
  ask_parent: defineTool(
    'Ask whoever gave you your task, and wait for the answer. Use it when a wrong guess would waste the work, ' +
      'and not for what you can look up. A task allows only a few questions.',
    asking,
  ),
  send_status: defineTool(
    'Report progress on your task after each step. Nobody replies. A task that stays silent is flagged as stalled, ' +
      'and then times out.',
    {
      status: text('What you have done or are doing, in one line.'),
      progress: z.number().min(0).max(100).describe('Percent done.').optional(),
    },
  ),
  complete: defineTool('Hand in the result of your finished task. This closes it, and whatever you delegated in it.', {
    result: text('The whole result. Your parent sees nothing else of your work.'),
    uncertainty: fraction('0 if you are sure, 1 for a guess. When it is high you must consult first.').optional(),
  }),
  fail: defineTool('Give up your task. This ends it as FAILED. If your parent could help, use ask_parent first.', {
    error: text('What went wrong, and what you tried.'),
    final: z.boolean().describe('True if trying again cannot help.').optional(),
  }),
  report_usage: defineTool(
    'Add to what your task has spent. Use it only if you were told to, since whoever runs you may report already. ' +
      'Give measured amounts since your last report, and never a guess or a running total.',
    {
      model: text('The name of the model, by which tokens are priced.').optional(),
      inputTokens: count('With the cached ones.'),
      cachedTokens: count('The part of inputTokens that was read from a cache.'),
      outputTokens: count('With those spent on reasoning.'),
      cost: count('US dollars, if you know it.'),
    },
  ),
  review: defineTool(
    'Give your verdict on work that you were asked to review. Words alone are no verdict, and accept nothing.',
    {
      verdict: z.enum(['ACCEPT', 'SEND_BACK']).describe('ACCEPT only work that does its task.'),
      feedback: text('For SEND_BACK: all that must change. Its author sees nothing else of your review.').optional(),
    },
  ),
  delegate: defineTool(
    'Give a task to another agent, and wait until it ends or the agent has a question for you. ' +
      'Name a child, a capability or both: find_agents lists them.',
    {
      task: text('The goal, the constraints and what to hand back. The agent knows only this. Line 1 is the title.'),
      child: text('The name of the agent to do it.').optional(),
      capability: text('What the agent must be able to do. Without child, the least busy holder gets it.').optional(),
      arguments: z.record(z.string(), z.unknown()).describe("Input that fits the capability's schema.").optional(),
      files: texts('Relative paths that the task concerns.').optional(),
      topics: texts('Such as security or legal. A topic can oblige the agent to consult a specialist.').optional(),
      budget: z
        .strictObject({ cost: limit, tokens: limit, steps: wholeLimit, threads: wholeLimit })
        .describe(
          'Limits on the task with all its sub-tasks, with cost in US dollars. Reaching one pauses it and asks people.',
        )
        .optional(),
      retries: z.int().min(0).max(100).describe('How often to try again if it fails.').optional(),
      reviewers: texts('The names of those who must accept the result, in order.').optional(),
      outputSchema: z.record(z.string(), z.unknown()).describe('A JSON Schema that the result must fit.').optional(),
    },
  ),
  answer: defineTool(
    'Answer a question or consultation that was put to you. The asker is waiting, so answer even if only to say ' +
      'that you do not know. After a question from your child, this goes on waiting for its task.',
    {
      askId: text('The id of the ask.'),
      answer: text('Your answer.'),
      confidence: fraction('0 for a guess, 1 if you are sure.').optional(),
      sources: texts('What the answer rests on.').optional(),
    },
  ),
  wait: defineTool('Go on waiting for a task that you delegated, or for the answer to an ask. It sends nothing.', {
    id: text('The thread id or ask id from an earlier result.'),
  }),
  consult: defineTool(
    'Ask another agent or a person for knowledge or a review, and wait for the answer. To have work done, use delegate.',
    { to: text('The name of whom to ask. Leave it out to ask the people in charge.').optional(), ...asking, context },
  ),
  escalate: defineTool(
    'Take a conflict or blocker that you and your parent cannot settle to the dispatcher or the people in charge, ' +
      'and wait for a ruling. Do not go on with the disputed work without one.',
    { conflict: text('What is in dispute or blocked, and the options.'), context, causedBy },
  ),
  request_approval: defineTool(
    'Ask a person to approve an action that is risky, costly or cannot be undone, and wait for the decision. ' +
      'Act only if the result begins with APPROVED.',
    { action: text('Exactly what you would do, and what it affects.'), context, causedBy },
  ),
  find_agents: defineTool('List the agents that you can delegate to or consult, with what each can do.', {
    search: text("Words that must all appear in one of the agent's capabilities. Leave it out to list all.").optional(),
    capability: text('The exact name of a capability.').optional(),
  }),
}

export type ToolName = keyof typeof TOOLS
export type ToolInput<Name extends ToolName> = z.output<(typeof TOOLS)[Name]['input']>

export interface ObjectSchema {
  type: 'object'
  [keyword: string]: unknown
}

/** It names no dialect: its keywords mean the same in all of them, and some model APIs refuse `$schema`. */
export function jsonSchemaOf(schema: z.ZodObject): ObjectSchema {
  const { $schema: _dialect, ...keywords } = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => void delete jsonSchema.propertyNames,
  })
  return { ...keywords, type: 'object' }
}

/** Checks what a model sent, as an object or as JSON text. Many write null or "" for a field that they leave out. */
export function parseInput<Input extends z.ZodObject>(
  { input }: ToolDefinition<Input>,
  sent: unknown,
): z.output<Input> {
  const value = (typeof sent === 'string' ? parseJson(sent) : sent) ?? {}
  const isObject = typeof value === 'object' && !Array.isArray(value)
  const leftOut = ([name, field]: [string, unknown]): boolean =>
    field === null || (field === '' && input.shape[name] instanceof z.ZodOptional)
  const parsed = input.safeParse(
    isObject ? Object.fromEntries(Object.entries(value).filter((entry) => !leftOut(entry))) : value,
    { error: (issue) => (issue.input === undefined ? 'It is missing' : undefined) },
  )
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.length > 0 ? `${path.join('.')}: ` : ''}${message.slice(0, 200)}.`)
  const fields = Object.keys(input.shape).join(', ')
  throw new ParleyError('INVALID_INPUT', `${problems.join(' ')} This tool takes: ${fields}.`)
}

function parseJson(json: string): unknown {
  try {
    return parseExactJson(json.trim() || '{}')
  } catch (error) {
    if (error instanceof InexactJson) throw new ParleyError('INVALID_INPUT', error.message)
    throw new ParleyError('INVALID_INPUT', 'The arguments are not valid JSON. Send one JSON object.')
  }
}
