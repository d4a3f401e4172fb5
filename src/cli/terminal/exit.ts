import { CommanderError } from 'commander'
import { StartupError } from '../../base/errors.js'
import { ParleyError, type ErrorCode } from '../../client/base/errors.js'
import { advised, type Instead } from '../../protocol/advice.js'

export const EXIT = {
  refused: 1,
  usage: 2,
  unreachable: 3,
  denied: 4,
  unsuccessful: 5,
  needed: 6,
  timedOut: 124,
  noCommand: 127,
} as const

/** Ends the command with a code, and with one sentence if there is something to say. */
export class Exit extends Error {
  constructor(
    readonly code: number,
    message = '',
  ) {
    super(message)
  }
}

export function usage(message: string): Exit {
  return new Exit(EXIT.usage, message)
}

const EXIT_FOR: Partial<Record<ErrorCode, number>> = {
  UNREACHABLE: EXIT.unreachable,
  UNAVAILABLE: EXIT.unreachable,
  UNAUTHENTICATED: EXIT.denied,
  FORBIDDEN: EXIT.denied,
  THREAD_FAILED: EXIT.unsuccessful,
  STAGE_FAILED: EXIT.unsuccessful,
  NOT_APPROVED: EXIT.unsuccessful,
}

const COMMAND_FOR: Record<Instead, string> = {
  answer: '"parley answer"',
  cancelAsk: '"parley abort" to withdraw it',
  closeThread: '"parley close"',
  createThread: '"parley delegate"',
  escalate: '"parley escalate"',
  sendMessage: '"parley send"',
}

export interface Failure {
  exitCode: number
  /** Empty if it has been said already, or needs no words. */
  message: string
  code: string
  details?: object
}

/** Anything else is a fault in Parley, and is thrown on with its stack. */
export function failureOf(error: unknown): Failure {
  if (error instanceof ParleyError) {
    const { code, details } = error
    return { exitCode: EXIT_FOR[code] ?? EXIT.refused, message: advised(error, COMMAND_FOR), code, details }
  }
  if (error instanceof Exit) {
    const name = Object.entries(EXIT).find(([, code]) => code === error.code)?.[0] ?? 'interrupted'
    return { exitCode: error.code, message: error.message, code: name.replace(/[A-Z]/, '_$&').toUpperCase() }
  }
  if (error instanceof CommanderError) {
    const message = /^commander\.(help|version)/.test(error.code) ? '' : error.message
    return { exitCode: error.exitCode && EXIT.usage, message, code: 'USAGE' }
  }
  if (error instanceof StartupError) return { exitCode: EXIT.refused, message: error.message, code: 'REFUSED' }
  throw error
}
