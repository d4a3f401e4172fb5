// Streams that go on after a restore, which leaves their cursors meaningless.
import type { Connection } from './connection.js'
import { hasCode } from '../base/errors.js'
import * as api from '../generated/operations.js'
import type { InboxItem } from '../base/types.js'

/** After a restore it starts again with whatever is unacknowledged then. */
export async function* followInbox(connection: Connection, signal?: AbortSignal): AsyncGenerator<InboxItem, void> {
  for (;;) {
    try {
      const items = connection.follow(api.InboxDocument, {}, { signal, cursorOf: ({ inbox }) => inbox.event.cursor })
      for await (const { inbox } of items) yield inbox
    } catch (error) {
      if (!hasCode(error, 'CURSOR_EXPIRED')) throw error
    }
  }
}

/** The ids of the threads and asks that have such events after the cursor, or after a restore, from then on. */
export async function* followChanges(
  connection: Connection,
  kinds: api.EventKind[],
  after: string,
  signal: AbortSignal,
): AsyncGenerator<string, void> {
  const filter = { kinds }
  for (;;) {
    try {
      const changes = connection.follow(
        api.ChangesDocument,
        { filter, after },
        { signal, cursorOf: ({ events }) => events.cursor },
      )
      for await (const { events } of changes) {
        const id = 'threadId' in events ? events.threadId : 'ask' in events && events.ask?.id
        if (id) yield id
      }
    } catch (error) {
      if (!hasCode(error, 'CURSOR_EXPIRED')) throw error
      after = (await connection.request(api.CursorDocument, {}, { signal })).cursor
    }
  }
}
