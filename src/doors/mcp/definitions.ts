// The SDK's tools, with what a caller needs that has no work in hand and cannot wait for long.
import * as z from 'zod'
import { defineTool, TOOLS, type ToolDefinition } from '../../protocol/tools/definitions.js'

/** Clients give up on a call after 30 s or more. This leaves a second of 25 in which to write the result. */
export const MAX_WAIT_SECONDS = 24
/** In place of a thread's id: the call belongs to no task. */
export const NO_TASK = 'none'

function extend<Base extends z.ZodRawShape, More extends z.ZodRawShape>(
  { description, input }: ToolDefinition<z.ZodObject<Base, z.core.$strict>>,
  more: More,
  addition = '',
): ToolDefinition<z.ZodObject<Base & More, z.core.$strict>> {
  return defineTool(`${description} ${addition}`.trim(), { ...input.shape, ...more })
}

const seconds = (description: string): z.ZodOptional<z.ZodNumber> => z.number().min(0).describe(description).optional()
const waitSeconds = seconds(`How long to wait: ${MAX_WAIT_SECONDS} at most, and unless given. 0 returns at once.`)
const GOES_ON = 'If that takes longer than waitSeconds, the result has an id to give to wait.'

// Never guessed: a repeated complete would otherwise close the agent's next task.
const threadId = z.string().describe('The threadId of your task.')
const attempt = z.int32().min(1).describe('The attempt of your task, if it came with one.').optional()
const partOf = z
  .string()
  .describe(`The threadId of your own task that this is for, or "${NO_TASK}". Unless given: your only active task.`)
  .optional()

export const MCP_TOOLS = {
  inbox: defineTool(
    'Read what needs you, most urgent first: tasks, questions, answers, results and chat. Reading removes nothing.',
    {
      waitSeconds: seconds(
        `If it is empty, how long to wait for an item: ${MAX_WAIT_SECONDS} at most. 0 unless given.`,
      ),
      after: z.string().describe('For the next page: the cursor that the last result gave.').optional(),
    },
  ),
  acknowledge: defineTool(
    'Take items that you have dealt with out of your inbox. A question that you answer, and a task that you ' +
      'report on or close, leave it by themselves.',
    { itemIds: z.array(z.string()).min(1).describe('The itemId of each.') },
  ),
  read: defineTool(
    'Read a thread, message, ask or attachment, or the rest of a text that was cut. Without an id, it lists your ' +
      'active threads and open asks: use that to find your work again.',
    {
      id: z.string().describe('Any id from an earlier result.').optional(),
      offset: z.number().int().min(0).max(1e9).describe('Where to go on, as the last result said.').optional(),
    },
  ),
  find_agents: extend(TOOLS.find_agents, {
    after: z.string().describe('For the next page: the cursor that the last result gave.').optional(),
  }),
  delegate: extend(TOOLS.delegate, { outerThreadId: partOf, attempt, waitSeconds }, GOES_ON),
  wait: extend(TOOLS.wait, { waitSeconds }, 'Call it again for as long as the result says to.'),
  answer: extend(TOOLS.answer, { waitSeconds }),
  send_message: defineTool(
    'Say something in a thread: guidance for your child, a reply in a conversation, or why work that is in review ' +
      'must be done again. It waits for no reply.',
    {
      threadId: z.string().describe('Which thread.'),
      content: z.string().describe('What to say.'),
      to: z.string().describe('The name of one participant. Leave it out to tell all.').optional(),
      attempt,
    },
  ),
  close_thread: defineTool('End a task that you delegated: accept a result that is in review, or call the task off.', {
    threadId: z.string().describe('Which thread.'),
    outcome: z.enum(['COMPLETED', 'ABANDONED']).describe('COMPLETED accepts, and ABANDONED calls it off.'),
    reason: z.string().describe('Why it is called off.').optional(),
  }),
  ask_parent: extend(TOOLS.ask_parent, { threadId, attempt, waitSeconds }, GOES_ON),
  send_status: extend(TOOLS.send_status, { threadId, attempt }),
  report_usage: extend(TOOLS.report_usage, { threadId }),
  complete: extend(TOOLS.complete, { threadId, attempt }),
  review: extend(TOOLS.review, {
    threadId: z.string().describe('The threadId of your review task, or of the task that is in review.'),
    resultId: z.string().describe('For a task that is in review: the resultId of the result that you read.').optional(),
    attempt,
  }),
  fail: extend(TOOLS.fail, { threadId, attempt }),
  consult: extend(TOOLS.consult, { threadId: partOf, attempt, waitSeconds }, GOES_ON),
  escalate: extend(TOOLS.escalate, { threadId: partOf, attempt, waitSeconds }, GOES_ON),
  request_approval: extend(TOOLS.request_approval, { threadId: partOf, attempt, waitSeconds }, GOES_ON),
}

export type McpToolName = keyof typeof MCP_TOOLS
export type Input<Name extends McpToolName> = z.output<(typeof MCP_TOOLS)[Name]['input']>
