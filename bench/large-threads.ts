// Threads of gigabytes. Their first messages are sent, and the rest are copied in the database, which is far quicker.
import { mutate, startWork } from './api.js'
import { ADMIN_TOKEN } from './servers.js'
import { runSql } from './sql.js'
import { text } from './texts.js'

const SENT = 20
const SAME =
  '"workspaceId", "threadId", "position", "fromId", "toId", "type", "content", "keepOpen", "attempt", "createdAt"'

export interface LargeThread {
  id: string
  /** Its child's. */
  token: string
  messageBytes: number
  /** Without the task, which is its first message. */
  count: number
}

export async function startLargeThread(url: string, child: string, messageBytes: number): Promise<LargeThread> {
  const { token, threadId } = await startWork(url, ADMIN_TOKEN, child)
  for (let i = 0; i < SENT; i++) {
    // One character outside Latin-1 doubles what a page takes on the heap.
    const content = i % 4 === 0 ? `—${text().padEnd(messageBytes - 3, '.')}` : text().padEnd(messageBytes, '.')
    await mutate(url, token, 'sendMessage', { threadId, type: 'STATUS', content })
  }
  return { id: threadId, token, messageBytes, count: SENT }
}

/** No server may be running. */
export async function growThread(settings: Record<string, string>, thread: LargeThread, count: number): Promise<void> {
  const statements: string[] = []
  for (; thread.count < count; thread.count += SENT)
    statements.push(`
      INSERT INTO "Message" ("id", "sequence", ${SAME}) SELECT "id" || '${thread.count}', "sequence" + ${thread.count}, ${SAME}
      FROM "Message" WHERE "threadId" = '${thread.id}' AND "sequence" BETWEEN 2 AND ${SENT + 1};
      UPDATE "Thread" SET "messageCount" = "messageCount" + ${SENT}, "storedBytes" = "storedBytes" + ${SENT * thread.messageBytes}
      WHERE "id" = '${thread.id}';`)
  await runSql(settings, statements.join(''))
}
