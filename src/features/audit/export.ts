// The audit logs' lines from stored rows, which need neither the files nor events that retention has pruned.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { visibleAsks, visibleThreads } from '../../core/identity/visibility.js'
import type { Maybe } from '../../core/input/checks.js'
import { runIdOf } from '../../core/input/run-id.js'
import { cleanText } from '../../core/input/text.js'
import type { Call, Needs } from '../../core/operations/call.js'
import { storedConsultations } from '../../store/audit/consultations.js'
import { storedMessages, type Span } from '../../store/audit/messages.js'
import type { Time } from '../../store/audit/texts.js'
import { messageLine, requestLine, responseLine, type AuditLogName } from './lines.js'

export { AUDIT_LOGS, type AuditLogName } from './lines.js'

/** Without `run` or `threadId`, all that the caller sees of the workspace. */
export interface AuditScope {
  /** A run's key. */
  run?: Maybe<string>
  threadId?: Maybe<string>
  /** Only lines whose timestamp is this or later. */
  since?: Maybe<Date>
}

const PAGE = 500
const PAGE_MESSAGES = 1000

/**
 * One log's lines, as pieces of text that each end with a whole line. Messages come thread by thread, and a
 * RESPONSE straight after its REQUEST. A scope that the caller cannot see has no lines.
 */
export async function* exportAuditLog(
  call: Call & Needs<'database'>,
  log: AuditLogName,
  scope: AuditScope = {},
): AsyncGenerator<string> {
  for await (const lines of log === 'agent_chat' ? chat(call, scope) : consultations(call, scope)) {
    const text = lines.join('')
    if (text) yield text
    await nextTurn()
  }
}

function idsOf({ caller }: Call, { run, threadId }: AuditScope): { runId?: string; threadId?: string } {
  return {
    runId: run == null ? undefined : runIdOf(caller.workspaceId, run),
    threadId: threadId == null ? undefined : cleanText(threadId),
  }
}

function isSince({ since }: AuditScope, time: Time): boolean {
  return !since || Number(time) >= since.getTime()
}

async function* chat(call: Call & Needs<'database'>, scope: AuditScope): AsyncGenerator<string[]> {
  const { caller } = call
  const { runId, threadId } = idsOf(call, scope)
  const own = { id: threadId, runId, updatedAt: scope.since ? { gte: scope.since } : undefined }
  for (let after: string | undefined = ''; after !== undefined;) {
    const threads: { id: string; messageCount: number }[] = await call.reader.thread.findMany({
      where: { AND: [visibleThreads(caller), own, { id: { gt: after } }] },
      select: { id: true, messageCount: true },
      orderBy: { id: 'asc' },
      take: PAGE,
    })
    for (const spans of pagesOf(threads))
      for await (const rows of storedMessages(call.database, spans))
        yield rows.filter(({ at }) => isSince(scope, at)).map((row) => messageLine(caller.workspaceName, row))
    after = threads[PAGE - 1]?.id
  }
}

/** Short threads share a page, and a long one takes several. */
function* pagesOf(threads: { id: string; messageCount: number }[]): Generator<Span[]> {
  let spans: Span[] = []
  let room = PAGE_MESSAGES
  for (const { id, messageCount } of threads) {
    for (let after = 0; after < messageCount;) {
      const count = Math.min(room, messageCount - after)
      spans.push([id, after, after + count])
      after += count
      room -= count
      if (room > 0) continue
      yield spans
      spans = []
      room = PAGE_MESSAGES
    }
  }
  if (spans.length > 0) yield spans
}

async function* consultations(call: Call & Needs<'database'>, scope: AuditScope): AsyncGenerator<string[]> {
  const { caller } = call
  const { since } = scope
  const recent = since ? { OR: [{ createdAt: { gte: since } }, { resolvedAt: { gte: since } }] } : {}
  for (let after: string | undefined = ''; after !== undefined;) {
    const asks: { id: string }[] = await call.reader.ask.findMany({
      where: { AND: [visibleAsks(caller), idsOf(call, scope), recent, { messageId: null, id: { gt: after } }] },
      select: { id: true },
      orderBy: { id: 'asc' },
      take: PAGE,
    })
    const ids = asks.map(({ id }) => id)
    for await (const rows of storedConsultations(call.database, ids))
      yield rows.flatMap((row) => [
        isSince(scope, row.at) ? requestLine(caller.workspaceName, row) : '',
        isSince(scope, row.resolvedAt ?? row.at) ? responseLine(caller.workspaceName, row) : '',
      ])
    after = ids[PAGE - 1]
  }
}
