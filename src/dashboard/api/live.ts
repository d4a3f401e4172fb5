import { createContext, use } from 'react'
import type { Connection } from '../../client/connection/connection.js'
import { hasCode } from '../../client/base/errors.js'
import { HeadDocument } from '../generated/operations'
import { request, type Document } from './request'
import { endSession } from './session'

export const ConnectionContext = createContext<Connection | null>(null)

export function useConnection(): Connection {
  return use(ConnectionContext)!
}

const RESTART_MS = 1000

interface Following<Event> {
  signal: AbortSignal
  /** Whatever was read before this call may be out of date. Nothing after it is missed. */
  onStart(): void
  onEvent(event: Event): void
}

/** The connection resumes by itself. This starts afresh when it cannot, as after the database was restored. */
export async function followLog<
  Result extends { events: { cursor: string } },
  Variables extends { after?: string | null },
>(
  connection: Connection,
  document: Document<Result, Variables>,
  variables: NoInfer<Variables>,
  { signal, onStart, onEvent }: Following<Result['events']>,
): Promise<void> {
  while (!signal.aborted) {
    try {
      const { cursor: after } = await request(HeadDocument, {})
      onStart()
      const cursorOf = ({ events }: Result): string => events.cursor
      for await (const { events } of connection.follow(document, { ...variables, after }, { cursorOf, signal }))
        onEvent(events)
    } catch (error) {
      if (!signal.aborted && hasCode(error, 'UNAUTHENTICATED')) return endSession(error.message)
    }
    await new Promise((resolve) => setTimeout(resolve, RESTART_MS))
  }
}
