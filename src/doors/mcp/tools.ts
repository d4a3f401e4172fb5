// What each tool does, in core's operations.
import type { CallToolResult } from '@modelcontextprotocol/server'
import { invalid, Refusal } from '../../base/errors.js'
import { prefixOf } from '../../base/ids.js'
import { View } from '../../core/identity/view.js'
import { isQuestion } from '../../core/identity/visibility.js'
import { asRefusal } from '../../core/operations/refusals.js'
import { consult, escalate } from '../../core/work/asks/consult.js'
import { isPlainReview } from '../../core/work/attempts/rules.js'
import { acknowledge } from '../../core/work/inbox/acknowledge.js'
import { answer } from '../../core/work/messages/answer.js'
import { sendMessage } from '../../core/work/messages/send.js'
import { reportUsage } from '../../core/work/reports/usage.js'
import { closeThread } from '../../core/work/reviews/close.js'
import { giveVerdict } from '../../core/work/reviews/verdict.js'
import { createThread } from '../../core/work/tasks/delegate.js'
import { waitForInbox } from '../../core/work/waits/wait-for.js'
import { advised, type Instead } from '../../protocol/advice.js'
import { ParleyError } from '../../protocol/parley-error.js'
import { parseInput, type ToolDefinition } from '../../protocol/tools/definitions.js'
import { DONE, PAUSED } from '../../protocol/tools/verdicts.js'
import type { ApiCall } from '../../services/services.js'
import { sendFromDoor } from '../send.js'
import { MAX_WAIT_SECONDS, MCP_TOOLS, type Input, type McpToolName } from './definitions.js'
import { findAgents } from './find-agents.js'
import { inboxReport, pendingOf } from './inbox.js'
import { awaitAsk, awaitThread } from './outcomes.js'
import { attemptIn, firstAttempt, isOwnTask, taskFor } from './own-tasks.js'
import { read } from './reading.js'
import { keyed, keyedUntilAcknowledged } from './repeats.js'
import { refusalReport, toResult, type Report } from './report.js'

interface Context {
  call: ApiCall
  /** From the request's header. It serves the writes in which the same words may rightly come twice. */
  idempotencyKey: string | undefined
  /** How long a wait may last, given how long the call has taken so far. */
  secondsLeft(asked: number | undefined): number
}

const REPEATED =
  'You made this same call before: nothing new was sent, and this is how that one stands. ' +
  'To make it anew, acknowledge its outcome first, or change the words.'

const TOOL_FOR = {
  answer: 'answer',
  closeThread: 'close_thread',
  createThread: 'delegate',
  sendMessage: 'send_message',
} satisfies Partial<Record<Instead, McpToolName>>

const OUTDATED =
  'If the task is still yours, call read with its threadId, start afresh from there, and give its attempt in each call.'

function annotated(report: Report, repeated: boolean, taskId?: string): Report {
  const tie = taskId && `This is part of your task ${taskId}, and ends with it.`
  const ended = !['ACTIVE', 'OPEN', 'ESCALATED'].includes(report.status ?? '')
  return { ...report, summary: [report.summary, repeated && REPEATED, !ended && tie].filter(Boolean).join(' ') }
}

async function consulting(
  { call, secondsLeft }: Context,
  {
    threadId: given,
    attempt: on,
    waitSeconds,
    to,
    question,
    context,
    ...ask
  }: Input<'consult'> & { needsApproval?: boolean },
): Promise<Report> {
  const threadId = await taskFor(call, 'threadId', given, ask.causedBy)
  const asking = { to, question, context, threadId, attempt: await attemptIn(call, threadId, on), ask }
  const { input, repeated } = await keyedUntilAcknowledged(call, 'consult', asking)
  return annotated(await awaitAsk(call, await consult(call, input), secondsLeft(waitSeconds)), repeated, threadId)
}

const RUN: { [Name in McpToolName]: (context: Context, input: Input<Name>) => Promise<Report> } = {
  async inbox({ call, secondsLeft }, { waitSeconds, after }) {
    if (waitSeconds) await waitForInbox(call, { seconds: secondsLeft(waitSeconds), first: 1 })
    return inboxReport(call, after)
  },

  async acknowledge({ call }, { itemIds }) {
    return { summary: `Items taken out of your inbox: ${await acknowledge(call, { ids: itemIds })}.` }
  },

  read: ({ call }, input) => read(new View(call), input),

  find_agents: ({ call }, input) => findAgents(new View(call), input),

  async delegate({ call, secondsLeft }, { task: content, outerThreadId: given, attempt: on, waitSeconds, ...rest }) {
    const outerThreadId = await taskFor(call, 'outerThreadId', given)
    const task = { content, ...rest }
    const attempt = await attemptIn(call, outerThreadId, on)
    const { input, repeated } = await keyedUntilAcknowledged(call, 'delegate', { task, outerThreadId, attempt })
    const { id } = await createThread(call, input)
    return annotated(await awaitThread(call, id, secondsLeft(waitSeconds)), repeated, outerThreadId)
  },

  async wait({ call, secondsLeft }, { id, waitSeconds }) {
    if (prefixOf(id) !== 'ask') return awaitThread(call, id, secondsLeft(waitSeconds))
    return awaitAsk(call, await new View(call).require('ask', id), secondsLeft(waitSeconds))
  },

  async answer({ call, secondsLeft }, { waitSeconds, ...reply }) {
    const view = new View(call)
    // A model can hold a person's token, and must not be able to approve its own requests with it.
    if (call.caller.kind === 'PERSON' && (await view.find('ask', reply.askId))?.needsApproval)
      throw new Refusal('FORBIDDEN', 'An approval cannot be decided through MCP. Leave it to a person.')
    const ask = await answer(call, keyed(call, 'answer', reply))
    const thread = isQuestion(ask) ? await view.find('thread', ask.threadId) : null
    if (!thread?.childId || thread.parentId !== call.caller.id) return { summary: 'SENT.', askId: ask.id }
    const report = await awaitThread(call, thread.id, secondsLeft(waitSeconds))
    return { ...report, summary: `Your answer was sent. ${report.summary}` }
  },

  async send_message({ call, idempotencyKey }, { threadId, attempt: on, content, to }) {
    const attempt = await attemptIn(call, threadId, on)
    await sendMessage(call, { threadId, type: 'CHAT', content, to, attempt, idempotencyKey })
    return { summary: 'SENT. A reply will come to your inbox.', threadId }
  },

  async close_thread({ call }, { threadId, outcome, reason }) {
    if (await isOwnTask(call, threadId)) throw invalid('That is your own task. End it with complete or fail.')
    const error = outcome === 'ABANDONED' ? reason : undefined
    if (outcome === 'COMPLETED') await refuseAsPerson(call, threadId)
    const { status } = await closeThread(call, { threadId, outcome, error })
    const how = status === 'ACTIVE' ? 'is accepted by you, and has more to pass' : `is closed as ${status}`
    return { summary: `Thread ${threadId} ${how}.`, status, threadId }
  },

  async ask_parent({ call, secondsLeft }, { threadId, attempt = firstAttempt(call), waitSeconds, question, ...ask }) {
    const message = { threadId, type: 'QUESTION', content: question, ask, attempt, acknowledgesTask: true } as const
    const { input, repeated } = await keyedUntilAcknowledged(call, 'ask_parent', message)
    // The same question may be open from another door, or with other options.
    const askId = await sendFromDoor(call, input).then(({ askId }) => askId ?? '', duplicateAskId)
    const asked = await new View(call).require('ask', askId)
    return annotated(await awaitAsk(call, asked, secondsLeft(waitSeconds)), repeated)
  },

  async send_status(
    { call, idempotencyKey },
    { threadId, attempt = firstAttempt(call), status: content, progress: exact },
  ) {
    const progress = exact === undefined ? undefined : Math.round(exact)
    await sendFromDoor(call, {
      threadId,
      type: 'STATUS',
      content,
      progress,
      attempt,
      acknowledgesTask: true,
      idempotencyKey,
    })
    return { summary: DONE.send_status, threadId }
  },

  async complete({ call }, { threadId, attempt = firstAttempt(call), result: content, uncertainty }) {
    await sendMessage(
      call,
      keyed(call, 'complete', { threadId, type: 'COMPLETION', content, uncertainty, attempt } as const),
    )
    const { status } = await new View(call).require('thread', threadId)
    return { summary: status === 'COMPLETED' ? DONE.complete : DONE.handIn, status, threadId }
  },

  async review({ call }, { attempt: on, ...verdict }) {
    const { threadId } = verdict
    await refuseAsPerson(call, threadId)
    const { status } = await giveVerdict(
      call,
      keyed(call, 'review', { ...verdict, attempt: await attemptIn(call, threadId, on) }),
    )
    return { summary: DONE.review, status, threadId }
  },

  // It takes no attempt, since what an earlier one has spent still counts.
  async report_usage({ call, idempotencyKey }, { threadId, ...amounts }) {
    if (Object.keys(amounts).every((name) => name === 'model')) throw invalid('Give a cost, or a count of tokens.')
    const { status, pausedById } = await reportUsage(call, { threadId, ...amounts, idempotencyKey })
    const note = status === 'ACTIVE' && pausedById ? ` Stop work on task ${threadId}. ${PAUSED}` : ''
    return { summary: DONE.report_usage + note, threadId }
  },

  async fail({ call }, { threadId, attempt = firstAttempt(call), error, final }) {
    // Core would let a parent do this too. A model that mixed up its ids would end its child's task, and leave its own.
    if ((await isOwnTask(call, threadId)) === false)
      throw invalid('That is not your own task. Give its threadId, or call close_thread to call this one off.')
    const { status } = await closeThread(call, { threadId, outcome: 'FAILED', error, final, attempt })
    return { summary: status === 'FAILED' ? DONE.fail : DONE.retry, status, threadId }
  },

  consult: consulting,

  async escalate({ call, secondsLeft }, { threadId: given, attempt: on, waitSeconds, conflict, context, ...ask }) {
    const threadId = await taskFor(call, 'threadId', given, ask.causedBy)
    const asking = { conflict, context, threadId, attempt: await attemptIn(call, threadId, on), ask }
    const { input, repeated } = await keyedUntilAcknowledged(call, 'escalate', asking)
    return annotated(await awaitAsk(call, await escalate(call, input), secondsLeft(waitSeconds)), repeated, threadId)
  },

  request_approval: (context, { action, ...rest }) =>
    consulting(context, { ...rest, question: action, needsApproval: true }),
}

/** A model can hold a person's token, and must not be able to give a named reviewer's verdict with it. */
async function refuseAsPerson(call: ApiCall, threadId: string): Promise<void> {
  const thread = call.caller.kind === 'PERSON' ? await new View(call).find('thread', threadId) : null
  if (thread?.inReview && !isPlainReview(thread))
    throw new Refusal('FORBIDDEN', "A person's verdict cannot be given through MCP. Leave it to a person.")
}

function duplicateAskId(error: unknown): string {
  const existingId = error instanceof Refusal && error.code === 'CONFLICT' && error.details.existingId
  if (typeof existingId === 'string' && prefixOf(existingId) === 'ask') return existingId
  throw error
}

/** A refusal is a result too, since clients show a protocol error to their user and not to the model. */
export async function callTool(
  call: ApiCall,
  name: McpToolName,
  sent: object,
  idempotencyKey: string | undefined,
): Promise<CallToolResult> {
  const { clock, log } = call
  const started = clock.elapsed()
  const secondsLeft = (asked = MAX_WAIT_SECONDS): number =>
    Math.max(0, Math.min(asked, MAX_WAIT_SECONDS - (clock.elapsed() - started) / 1000))
  let report: Report
  try {
    const input = parseInput(MCP_TOOLS[name] as ToolDefinition, sent)
    report = await RUN[name]({ call, idempotencyKey, secondsLeft }, input as never)
  } catch (error) {
    const refusal = error instanceof ParleyError ? error : asRefusal(error, log)
    report = refusalReport({ code: refusal.code, retryable: refusal.retryable, message: advised(refusal, TOOL_FOR) })
    if (error instanceof Refusal && 'attempt' in error.details) report.summary += ` ${OUTDATED}`
  }
  if (report.error?.code === 'UNAUTHENTICATED') return toResult(report)
  // What was written stays written, so a fault in counting must not make the call look failed.
  return toResult(report, await pendingOf(call).catch((error: unknown) => void asRefusal(error, log)))
}
