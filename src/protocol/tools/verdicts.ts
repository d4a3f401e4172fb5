// What a model is told of how something stands, and what to do about it. None of this holds anybody else's words.
import type { ErrorCode } from '../parley-error.js'
import { literal, oneLine } from './framing.js'

interface AskState {
  id: string
  status: 'OPEN' | 'ESCALATED' | 'ANSWERED' | 'EXPIRED' | 'CANCELLED'
  needsApproval: boolean
  decision?: 'APPROVED' | 'REJECTED' | null
  proceedOnExpiry: boolean
}

export function askVerdict(ask: AskState): string {
  const wait = `Call wait with id "${ask.id}". Do not ask again.`
  if (ask.needsApproval) {
    if (ask.decision === 'APPROVED') return 'APPROVED by a person. You may do what you described, and no more.'
    if (ask.status === 'ANSWERED') return 'NOT APPROVED: a person rejected it. Do not do it.'
    if (ask.status === 'EXPIRED') return 'NOT APPROVED: the request expired before anybody decided. Do not do it.'
    if (ask.status === 'CANCELLED') return 'NOT APPROVED: the request was cancelled. Do not do it.'
    return `NOT APPROVED YET: nobody has decided, so do not do it. ${wait}`
  }
  switch (ask.status) {
    case 'ANSWERED':
      return 'ANSWERED.'
    case 'OPEN':
      return `NO ANSWER YET. ${wait}`
    case 'ESCALATED':
      return `NO ANSWER YET. People can see it and answer. ${wait}`
    case 'CANCELLED':
      return 'NO ANSWER: the ask was cancelled, perhaps because its task ended. Do not take this for agreement.'
    case 'EXPIRED':
      return ask.proceedOnExpiry
        ? 'NO ANSWER: the ask expired. Go on with your own best guess, and say in your result that it is a guess.'
        : 'NO ANSWER: the ask expired. Do not go on with what depends on it. Report that you are blocked.'
  }
}

/** For the thread's parent. */
export function taskVerdict({ id, status }: { id: string; status: string }): string {
  if (status === 'ACTIVE')
    return `NOT FINISHED YET: task ${id} is still active. Call wait with id "${id}". Do not delegate it again.`
  if (status === 'COMPLETED') return `COMPLETED: task ${id} is done.`
  return `NOT DONE: task ${id} ended as ${status}. Change the task or the agent, do it yourself, or report the failure.`
}

export const DONE = {
  send_status: 'SENT. Go on with the task.',
  report_usage: 'RECORDED.',
  complete: 'COMPLETED: your result is handed in, and the task is closed. Do no more on it.',
  handIn: 'HANDED IN: your result has yet to be accepted. Do no more on it, unless it is sent back.',
  review: 'SENT: your verdict is given, and your review is over. Do no more on it.',
  retry: 'FAILED: this attempt is over, and the task will be tried again. Do no more on it now.',
  fail: 'FAILED: your parent is told, and the task is closed. Do no more on it.',
}

export const PAUSED = 'It is PAUSED, by somebody or by a budget, and no work may be done on it until it is resumed.'

const LATER = 'Try the same call again in a moment.'
const BROKEN = 'You cannot mend this. Stop, and report it.'

/** The server's messages speak of its API. These say the same in terms of the tools. */
const ADVICE: Partial<Record<ErrorCode, string>> = {
  INVALID_INPUT: 'Correct the call and make it again.',
  UNAUTHENTICATED: BROKEN,
  STORAGE_FULL: BROKEN,
  INTERNAL: BROKEN,
  FORBIDDEN: 'The same call will be refused again.',
  THREAD_CLOSED: 'Stop working on it.',
  PAUSED: 'Do no more of this work until it is resumed, and do not try to get round that.',
  QUESTION_LIMIT: 'Do not call ask_parent again in this task. If you cannot go on, call escalate.',
  CONSULTATION_LOOP: 'Answer from what you know, consult somebody else, or call escalate.',
  DEADLOCK: 'Call answer for the ask that is waiting on you first, or call escalate.',
  CONSULTATION_REQUIRED: 'The task is still open: call consult, and then complete again.',
  CAPABILITY_MISSING: 'Call find_agents to see who can do what.',
  TOO_LARGE: 'Send less, or put it in a file and give the path.',
  RATE_LIMITED: LATER,
  UNAVAILABLE: LATER,
  UNREACHABLE: LATER,
}

export function refusalVerdict({ code, message }: { code: ErrorCode; message: string }): string {
  return `REFUSED (${code}): ${oneLine(message).slice(0, 1500)} ${ADVICE[code] ?? ''}`.trimEnd()
}

export function noSuchTool(name: string, names: string[]): string {
  return `There is no tool ${literal(name.slice(0, 80))}. The tools are: ${names.join(', ')}.`
}
