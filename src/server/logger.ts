import pino, { type DestinationStream } from 'pino'
import { describeError, type Log } from '../base/log.js'
import type { Config } from './config.js'

const STDERR = 2
/** If nothing reads the log, lines past this are dropped instead of filling memory. */
const MAX_BUFFERED_BYTES = 16 * 1024 * 1024
/** Lines are gathered for this long at most, which spares a busy server a system call for each. */
const FLUSH_MS = 100

/** Logs go to standard error: JSON lines, or readable ones on a terminal. */
export async function createLogger({ logLevel, logFormat }: Config, destination?: DestinationStream): Promise<Log> {
  const options = {
    level: logLevel,
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    serializers: { err: describeError },
  }
  if (destination) return pino(options, destination)
  if (logFormat === 'pretty' || (logFormat === 'auto' && process.stderr.isTTY)) {
    const { default: pretty } = await import('pino-pretty')
    return pino(
      options,
      pretty({
        destination: STDERR,
        sync: true,
        singleLine: true,
        colorize: process.stderr.isTTY && !process.env.NO_COLOR,
      }),
    )
  }
  const stream = pino.destination({
    dest: STDERR,
    sync: false,
    minLength: 8192,
    periodicFlush: FLUSH_MS,
    maxLength: MAX_BUFFERED_BYTES,
  })
  // A log that cannot be written, on a full disk for one, must not take the server down.
  stream.on('error', () => {})
  return pino(options, stream)
}
