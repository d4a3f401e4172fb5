// A driver runs one turn in a given folder, and says how that went. The worker hands the outcome in.
import type { CompleteOptions } from '../client/actions/work.js'
import type { Ask } from '../client/base/types.js'
import type { ReadLimitsQuery } from '../client/generated/operations.js'
import type { Consulting } from '../client/host/consulting.js'
import type { Turn } from '../client/host/turn.js'
import type { Parley } from '../client/parley.js'
import type { Launch } from './process.js'

export type Limits = ReadLimitsQuery['limits']

export interface Program extends Pick<Launch, 'path' | 'words' | 'env' | 'graceSeconds'> {
  /** The words that run `parley`. */
  parleyCommand: string[]
}

export interface Setting {
  /** The folder to work in. */
  cwd: string
  /** What the agent is told before every task. */
  instructions: string | undefined
  limits: Limits
  /** Aborts when programs are to get no more grace. */
  force: AbortSignal | undefined
  /** What the worker itself has to tell the agent about its work so far, such as the output of a check. */
  feedback?: string
}

/** What is handed in with a result. */
export type Extras = Pick<CompleteOptions, 'lands' | 'metadata' | 'attachments'>

/** `fault` is one sentence, and `details` is what may explain it, such as the end of a log. */
export type Outcome = { result: Buffer; extras?: Extras } | Fault

export interface Fault {
  fault: string
  details?: string
  /** The program ran to its end, and said no by its exit code. */
  declined?: boolean
}

/** By the time that one of its methods settles, all that it started has ended. */
export interface Driver {
  program: Pick<Program, 'words' | 'graceSeconds'>
  /** Whether a program that reviews gives its verdict by how it exits, if it has given none before. */
  exitIsVerdict?: boolean
  /** Whether it has more to do once its agent has finished, so that the agent must not complete a task itself. */
  handsIn?: boolean
  /** Whether its results are a program's output, and no Markdown. */
  plainText?: boolean
  /** Runs a task, or work that was sent back. */
  runTask(turn: Turn, setting: Setting): Promise<Outcome>
  /** Replies to chat or to a question. Without it, the agent only runs tasks. */
  reply?(turn: Turn, setting: Setting): Promise<Outcome>
  /** Answers a consultation. Without it, they are left to people. */
  consult?(ask: Ask, me: Consulting, setting: Setting): Promise<Outcome>
  /** Lands accepted work, or resolves to why its author must have it back. */
  land?(turn: Turn, setting: Setting): Promise<string | undefined>
  /** Clears away what earlier turns have left. It is called when the worker starts, and from time to time. */
  tidy?(agent: Parley, signal: AbortSignal): Promise<void>
}
