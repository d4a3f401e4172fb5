import { setTimeout as pause } from 'node:timers/promises'
import { Refusal } from '../base/errors.js'

/** `passing` may succeed if tried again, `full` needs space, and `statement` is the fault of what was sent. */
export type FaultKind = 'passing' | 'full' | 'statement'

/** The pause before each of the three retries. */
export const BACKOFF_MS = [100, 400, 1000]

/** The database failed a transaction, as opposed to a command refusing. */
export class DatabaseFault extends Error {
  constructor(cause: unknown) {
    super('The database failed', { cause })
  }
}

/** Another node wrote while a batch was being decided without the lock. */
export class WriteConflict extends Error {}

/** A COMMIT failed, and nothing has shown yet whether it took effect. Its commands must not simply run again. */
export class CommitInDoubt extends Error {
  constructor(cause: unknown) {
    super('The fate of a commit is unknown', { cause })
  }
}

/** Unlike a quota, this is nobody's decision, and it stops work that is under way. */
export class DiskFull extends Refusal {
  constructor(details = {}) {
    super(
      'STORAGE_FULL',
      "The server's disk is full, so nothing was stored. Reads still work. Ask its operator to free space.",
      details,
    )
  }
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join('|')})$`)

/** SQLite reports a full disk as SHMSIZE when it is the log's index that cannot grow. */
const FULL = anyOf('SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', '53100', 'ENOSPC', 'EDQUOT')
const PASSING = anyOf(
  'SQLITE_(BUSY|LOCKED|IOERR|CANTOPEN|PROTOCOL).*',
  // PostgreSQL cannot be reached, lets nobody in, is short of something, is stopping, or is a standby.
  '08...|28...|3D000|55000|53...|57...|58...|25006',
  // The transaction lost to another, or took too long.
  '40001|40P01|55P03|25P03',
  // Prisma's codes for the same. Raw statements and COMMIT carry only its adapter's names for socket errors.
  'P100[128]|P1017|P2024|P2028|P2034|P2037',
  'DatabaseNotReachable|ConnectionClosed|SocketTimeout|TlsConnectionError',
  'E(CONN.*|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|ADDRNOTAVAIL|NOTFOUND|AI_AGAIN|MFILE)',
)
/** The PostgreSQL driver gives these no code. */
const CONNECTION_LOST =
  /Connection terminated|connection error and is not queryable|Client was closed|pool after calling end|timeout exceeded when trying to connect|Query read timeout|Server has closed the connection|Can't reach database server/

interface Wrapped {
  code?: unknown
  originalCode?: unknown
  kind?: unknown
  message?: unknown
  severity?: unknown
  cause?: Wrapped
  meta?: { driverAdapterError?: Wrapped }
}

/** An error and all that it wraps. */
function chainOf(error: unknown): Wrapped[] {
  const link = error as Wrapped | undefined
  return link ? [link, ...chainOf(link.meta?.driverAdapterError ?? link.cause)] : []
}

export function codesOf(error: unknown): string[] {
  return chainOf(error).flatMap(({ code, originalCode, kind }) => [code, originalCode, kind].map(String))
}

/** Whether PostgreSQL itself answered with the error, and so is done with the statement. A pooler's errors are of class 08. */
export function wasReported(error: unknown): boolean {
  return chainOf(error).some(({ severity, code }) => severity !== undefined && !String(code).startsWith('08'))
}

export function faultKind(error: unknown): FaultKind {
  if (error instanceof CommitInDoubt) return 'passing'
  const codes = codesOf(error)
  if (codes.some((code) => FULL.test(code))) return 'full'
  const lost = chainOf(error).some(({ message }) => CONNECTION_LOST.test(String(message)))
  return lost || codes.some((code) => PASSING.test(code)) ? 'passing' : 'statement'
}

/** What to tell a caller about a database error. Undefined for any other error. */
export function refusalForFault(error: unknown): Refusal | undefined {
  switch (faultKind(error)) {
    case 'full':
      return new DiskFull()
    case 'passing':
      return new Refusal(
        'UNAVAILABLE',
        'The database cannot be reached. Try again shortly; repeat a write with the same idempotencyKey, since it may have been stored.',
      )
    case 'statement':
      return undefined
  }
}

/** Repeats a read through passing faults. */
export async function retrying<T>(read: () => Promise<T>): Promise<T> {
  for (const ms of BACKOFF_MS) {
    try {
      return await read()
    } catch (error) {
      if (faultKind(error) !== 'passing') throw error
      await pause(ms)
    }
  }
  return read()
}

/** Whether Prisma failed to find a row that it was told exists. */
export function isMissingRow(error: unknown): boolean {
  return (error as Wrapped | undefined)?.code === 'P2025'
}
