// What a webhook may see, and what it still has to send.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { readHead } from '../../core/events/cursor.js'
import { scanWhatIsLeft } from '../../core/events/read.js'
import type { View } from '../../core/identity/view.js'
import { listOf } from '../../core/input/text.js'
import type { Call, Reads } from '../../core/operations/call.js'
import { itemsAfter } from '../../core/work/inbox/read.js'
import type { Event, EventKind, InboxItem, Webhook } from '../../store/models.js'

export const MAX_COUNTED = 1000

export type Pending = { position: bigint; at: Date } & ({ event: Event } | { item: InboxItem })

/** A webhook on an inbox reads as that inbox's actor, and any other as a viewer. It has no token, so it cannot write. */
export async function callOf(
  { reader, find, clock, limits, pacer }: Reads,
  { id, workspaceId, actorId }: Webhook,
): Promise<Call> {
  const [workspace, actor] = await Promise.all([
    reader.workspace.findUniqueOrThrow({ where: { id: workspaceId }, select: { name: true } }),
    actorId === null
      ? ({ id, name: id, kind: 'PERSON', role: 'VIEWER' } as const)
      : reader.actor.findUniqueOrThrow({
          where: { id: actorId },
          select: { id: true, name: true, kind: true, role: true },
        }),
  ])
  const caller = { ...actor, workspaceId, workspaceName: workspace.name, tokenId: '', expiresAt: null }
  return { reader, find, clock, limits, pacer, caller }
}

/** The first `take` things still to be sent, in the log's order, and the log's end before they were looked for. */
export async function readPending(
  call: Call,
  webhook: Webhook,
  take: number,
): Promise<{ pending: Pending[]; head: bigint }> {
  if (webhook.status !== 'ENDED' && webhook.actorId === null) {
    // Its stored position trails over events that did not match, which retention may have taken.
    const { events, head } = await scanWhatIsLeft(
      call,
      { kinds: listOf<EventKind>(webhook.kinds) },
      webhook.position,
      take,
    )
    return { pending: events.map((event) => ({ position: event.position, at: event.at, event })), head: head.position }
  }
  const { position: head } = await readHead(call)
  if (webhook.status === 'ENDED') return { pending: [], head }
  const items = await itemsAfter(call, webhook.position, take)
  return { pending: items.map((item) => ({ position: item.position, at: item.createdAt, item })), head }
}

/** Through the view, so that the count and the lag share one read of the log. */
async function loadPending(call: Call, webhooks: readonly Webhook[]): Promise<{ count: number; oldest?: Date }[]> {
  const summaries = []
  for (const webhook of webhooks) {
    const { pending } = await readPending(await callOf(call, webhook), webhook, MAX_COUNTED)
    summaries.push({ count: pending.length, oldest: pending[0]?.at })
    await nextTurn()
  }
  return summaries
}

export async function countPending(view: View, webhook: Webhook): Promise<number> {
  return (await view.loader(loadPending).load(webhook)).count
}

/** The age of the oldest thing still to be sent, or 0. */
export async function lagSeconds(view: View, webhook: Webhook): Promise<number> {
  const { oldest } = await view.loader(loadPending).load(webhook)
  return oldest ? Math.max(0, view.call.clock.now() - oldest.getTime()) / 1000 : 0
}
