import { hasCode } from '../base/errors.js'
import type { InboxItem } from '../base/types.js'
import * as api from '../generated/operations.js'
import type { Connection } from './connection.js'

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
