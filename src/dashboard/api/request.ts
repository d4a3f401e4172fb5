import { hasCode, ParleyError } from '../../client/base/errors.js'
import { Connection, type Document } from '../../client/connection/connection.js'
import { readExport, type ExportOptions } from '../../client/connection/export.js'
import { endSession, session } from './session'

export type { Document }

/** A person is watching, so a failure shows at once and they decide whether to try again. */
const ONCE = { retry: false, timeoutMs: 30_000 }
/** A large file on a slow line takes far longer. */
const DOWNLOAD = { ...ONCE, timeoutMs: 600_000 }

/** Not on the page's live connection, whose state says whether events are arriving. */
async function withToken<Result>(
  token: string | undefined,
  call: (on: Connection) => Promise<Result>,
): Promise<Result> {
  try {
    return await call(new Connection({ url: location.origin, token, anonymous: !token }))
  } catch (error) {
    if (hasCode(error, 'UNAUTHENTICATED') && token && token === session.get()?.token) endSession(error.message)
    if (!hasCode(error, 'UNREACHABLE')) throw error
    // The SDK's own advice is for somebody at a terminal.
    const { status } = error.details
    error.message = status
      ? `The server answered with status ${String(status)}. Try again.`
      : 'The server cannot be reached. Check that it is running, and try again.'
    throw error
  }
}

export function request<Result, Variables extends object>(
  document: Document<Result, Variables>,
  variables: Variables,
  token = session.get()?.token,
): Promise<Result> {
  return withToken(token, (connection) => connection.request(document, variables, ONCE))
}

/** For a query that the server holds until something happens. The SDK gives it the time that it needs. */
export function wait<Result, Variables extends object>(
  document: Document<Result, Variables>,
  variables: Variables,
  signal: AbortSignal,
): Promise<Result> {
  return withToken(session.get()?.token, (connection) =>
    connection.request(document, variables, { retry: false, signal }),
  )
}

export async function download(file: { url: string }): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await withToken(session.get()?.token, (connection) => connection.download(file, DOWNLOAD))
  return bytes as Uint8Array<ArrayBuffer>
}

/** An export that breaks off or falls silent throws, so no part of one is ever saved as the whole. */
export function downloadExport(options: ExportOptions & { signal: AbortSignal }): Promise<Blob> {
  return withToken(session.get()?.token, async (connection) => {
    const silence = new AbortController()
    const giveUp = (): void => silence.abort(new ParleyError('UNREACHABLE', 'The export fell silent.'))
    let timer = setTimeout(giveUp, ONCE.timeoutMs)
    // Unlike arrays, blobs can be moved to disk by the browser.
    const parts: Blob[] = []
    const signal = AbortSignal.any([options.signal, silence.signal])
    try {
      for await (const piece of readExport(connection, { ...options, signal }, false)) {
        parts.push(new Blob([piece as Uint8Array<ArrayBuffer>]))
        clearTimeout(timer)
        timer = setTimeout(giveUp, ONCE.timeoutMs)
      }
    } finally {
      clearTimeout(timer)
    }
    return new Blob(parts)
  })
}
