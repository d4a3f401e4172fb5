import type { Draft } from '../../live/bus.js'
import { Denial } from '../access/denials.js'
import { openStream } from '../access/feed.js'
import { requireActive } from '../access/reach.js'
import { requireWriter } from '../access/roles.js'
import { View } from '../access/view.js'
import type { Call } from '../hub.js'
import { checkContent, checkRange, type Maybe } from '../input.js'
import { watchAccess } from '../log/follow.js'
import { topic } from '../log/routing.js'
import { cleanText } from '../text.js'
import { checkAttempt } from './senders.js'

/** How much a slow subscriber may have waiting. Past it the oldest deltas go, since the message will follow. */
const BACKLOG_CHARACTERS = 256 * 1024

export interface SendDraftInput {
  threadId: string
  delta: string
  offset?: Maybe<number>
  attempt?: Maybe<number>
}

/** Shows live subscribers a piece of a reply. Nothing is stored, so it does not go through the writer. */
export async function sendDraft(call: Call, input: SendDraftInput): Promise<Draft> {
  checkContent(call.hub.limits, 'delta', input.delta)
  checkRange('offset', input.offset, 0, 2 ** 31)
  const thread = await new View(call).require('thread', input.threadId)
  requireActive(thread)
  try {
    requireWriter(call.caller)
  } catch (error) {
    if (error instanceof Denial) await call.hub.denials.record(call.caller, error)
    throw error
  }
  checkAttempt(thread, input.attempt)
  const draft = {
    threadId: thread.id,
    fromId: call.caller.id,
    delta: cleanText(input.delta),
    offset: input.offset ?? null,
  }
  call.hub.bus.publish({ kind: 'draft', draft })
  return draft
}

/** A thread's drafts from now until it closes. */
export function followDrafts(call: Call, { threadId }: { threadId: string }): Promise<AsyncIterableIterator<Draft>> {
  return openStream(call, async (vigil) => {
    const queue: Draft[] = []
    const weightOf = (draft: Draft): number => draft.delta.length + 64
    let weight = 0
    vigil.hold(
      call.hub.drafts.listen([threadId], (draft) => {
        while (weight > BACKLOG_CHARACTERS) weight -= weightOf(queue.shift()!)
        queue.push(draft)
        weight += weightOf(draft)
        vigil.alarm.ring()
      }),
    )
    let closed = false
    await vigil.listen([topic.changed(threadId)], (event) => (closed ||= event.kind === 'THREAD_CLOSED'))
    if ((await watchAccess(call, vigil, threadId)).status !== 'ACTIVE') closed = true

    return () => {
      if (queue.length === 0) return closed ? undefined : []
      const drafts = queue.splice(0)
      weight = 0
      if (closed) vigil.alarm.ring()
      // A draft can overtake the event that shuts an agent out.
      return call.caller.kind === 'AGENT' ? new View(call).require('thread', threadId).then(() => drafts) : drafts
    }
  })
}
