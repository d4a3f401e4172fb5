import { constants } from 'node:os'
import type { Readable, Writable } from 'node:stream'
import { controllingTerminal, type Terminal } from './controlling.js'
import { Exit } from './exit.js'
import { STOP_SIGNALS } from './hangup.js'

export type Environment = Readonly<Record<string, string | undefined>>
export type Sink = Writable & { isTTY?: boolean; columns?: number }

/** All that a command has of its process, so that it can also run inside another. */
export interface Io {
  readonly stdin: Readable & { isTTY?: boolean }
  readonly stdout: Sink
  readonly stderr: Sink
  readonly env: Environment
  readonly cwd: string
  /** The controlling terminal, if there is one. */
  terminal(): Terminal | undefined
  /** Takes over Ctrl-C and its like. The signal aborts with an Exit at the first of them, or when output is not read any more. */
  interruption(): AbortSignal
  /** Aborts at the second of them. */
  readonly insistence?: AbortSignal
}

/** npm passes a terminal's Ctrl-C on, so one key press can arrive as two signals within this time. */
const ECHO_MS = 200

export function processIo(): Io {
  const interrupted = new AbortController()
  const insisted = new AbortController()
  let firstAt: number | undefined
  process.stderr.on('error', () => {})
  process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
    // The terminal is gone. SIGHUP says whether the command is to stop too.
    if (code === 'EIO' && process.stdout.isTTY) return
    // A reader such as `head` has all that it wants. Any other fault can come after the command has returned.
    const exit = code === 'EPIPE' ? new Exit(0) : new Exit(1)
    if (exit.code && !interrupted.signal.aborted) {
      process.stderr.write(`Cannot write the output (${code}).\n`)
      process.once('exit', () => (process.exitCode = exit.code))
    }
    interrupted.abort(exit)
  })
  return {
    get stdin() {
      return process.stdin
    },
    stdout: process.stdout,
    stderr: process.stderr,
    env: process.env,
    cwd: process.cwd(),
    terminal: controllingTerminal,
    insistence: insisted.signal,
    interruption() {
      for (const name of STOP_SIGNALS)
        process.on(name, () => {
          if (performance.now() - (firstAt ??= performance.now()) > ECHO_MS) insisted.abort()
          interrupted.abort(new Exit(128 + constants.signals[name]))
        })
      return interrupted.signal
    },
  }
}
