import { Refusal } from '../../../base/errors.js'
import type { Draft } from '../../../live/bus.js'
import { Topics } from '../../../live/topics.js'
import { openStream } from '../../events/feed.js'
import { watchAccess } from '../../events/follow.js'
import { topic } from '../../events/routing.js'
import type { LiveCall } from '../../events/subscriber.js'
import { requireWriter } from '../../identity/roles.js'
import { View } from '../../identity/view.js'
import { checkContent, checkRange, type Maybe } from '../../input/checks.js'
import { cleanText } from '../../input/text.js'
import type { Needs } from '../../operations/call.js'
import { ownTaskId } from '../../operations/caller.js'
import { Denial } from '../../operations/denials.js'
import type { WriteCall } from '../../operations/operation.js'
import { checkAttempt } from '../attempts/attempt.js'
import { requireActive } from '../threads/activate.js'

/** How much a slow subscriber may have waiting. Past it the oldest deltas go, since the message will follow. */
const BACKLOG_CHARACTERS = 256 * 1024

export interface SendDraftInput {
  threadId: string
  delta: string
  offset?: Maybe<number>
  attempt?: Maybe<number>
}

/** Shows live subscribers a piece of a reply. Nothing is stored, so it does not go through the writer. */
export async function sendDraft(call: WriteCall & Needs<'bus'>, input: SendDraftInput): Promise<Draft> {
  checkContent(call.limits, 'delta', input.delta)
  checkRange('offset', input.offset, 0, 2 ** 31)
  const thread = await new View(call).require('thread', input.threadId)
  requireActive(thread)
  try {
    requireWriter(call.caller)
  } catch (error) {
    if (error instanceof Denial) await call.denials.record(call.caller, error)
    throw error
  }
  checkAttempt(thread, input.attempt)
  if (thread.id !== (ownTaskId(call.caller) ?? thread.id))
    throw new Refusal(
      'FORBIDDEN',
      "This token writes drafts only in its own task. Use the agent's own token elsewhere.",
    )
  const draft = {
    threadId: thread.id,
    fromId: call.caller.id,
    delta: cleanText(input.delta),
    offset: input.offset ?? null,
  }
  call.bus.publish({ kind: 'draft', draft })
  return draft
}

/** A thread's drafts from now until it closes. */
export function followDrafts(
  call: LiveCall & { drafts: Topics<Draft> },
  { threadId }: { threadId: string },
): Promise<AsyncIterableIterator<Draft>> {
  return openStream(call, async (subscriber) => {
    const queue: Draft[] = []
    const weightOf = (draft: Draft): number => draft.delta.length + 64
    let weight = 0
    subscriber.hold(
      call.drafts.listen([threadId], (draft) => {
        while (weight > BACKLOG_CHARACTERS) weight -= weightOf(queue.shift()!)
        queue.push(draft)
        weight += weightOf(draft)
        subscriber.alarm.ring()
      }),
    )
    let closed = false
    await subscriber.listen([topic.changed(threadId)], (event) => (closed ||= event?.kind === 'THREAD_CLOSED'))
    if ((await watchAccess(call, subscriber, threadId)).status !== 'ACTIVE') closed = true

    return () => {
      if (queue.length === 0) return closed ? undefined : []
      const drafts = queue.splice(0)
      weight = 0
      if (closed) subscriber.alarm.ring()
      // A draft can overtake the event that shuts an agent out.
      return call.caller.kind === 'AGENT' ? new View(call).require('thread', threadId).then(() => drafts) : drafts
    }
  })
}
