import { Refusal } from '../../base/errors.js'
import { settingsOf } from '../identity/settings.js'
import { View } from '../identity/view.js'
import { checkDelay, type Maybe } from '../input/checks.js'
import type { Call } from '../operations/call.js'
import { ownTaskId } from '../operations/caller.js'
import { topic } from './routing.js'
import { Subscriber, type LiveCall } from './subscriber.js'

export type WaitOutcome = 'READY' | 'INTERRUPTED' | 'TIMED_OUT'

export interface Waited<T> {
  outcome: WaitOutcome
  value: T
}

export interface Wait<T> {
  seconds: Maybe<number>
  /** What may make it ready: events on these topics, or news for this agent or worker. */
  topics?: string[]
  wokenAs?: string
  /** Whether it looks through the writer, and so may do that before the news has been committed. */
  early?: boolean
  /** The caller asks again at once, so only news for `wokenAs` is worth another look. */
  repeated?: boolean
  /** Reads the state from the database. Events only say when to. */
  look(): Promise<{ value: T; ready: boolean; lookAgainAt?: Date | null }>
  /** Whether an ask to the caller ends it, as does chat for the caller in this thread. */
  interruptible?: { threadId?: string | null }
}

/** Waits for a condition. Running out of time is an outcome, not an error. */
export async function waitUntil<T>(call: LiveCall, wait: Wait<T>): Promise<Waited<T>> {
  const { caller } = call
  checkDelay('seconds', wait.seconds)
  const started = call.clock.elapsed()
  const subscriber = new Subscriber(call)
  try {
    let lastInterruption = 0n
    let woken = false
    const wake = (): void => ((woken = true), subscriber.alarm.ring())
    if (wait.topics) await subscriber.listen(wait.topics)
    if (wait.wokenAs && wait.early) subscriber.hold(call.writer.standBy(wait.wokenAs, wake))
    if (wait.wokenAs) subscriber.hold(call.wakeups.listen(wait.wokenAs, wake))
    if (wait.interruptible) {
      const { threadId } = wait.interruptible
      const topics = [topic.asked(caller.id), ...(threadId ? [topic.chat(caller.id, threadId)] : [])]
      await subscriber.listen(topics, (event) => (lastInterruption = event?.position ?? lastInterruption))
    }
    // The tail may still be handing on events from before the wait began. This position tells them apart.
    const workspace = await new View(call).require('workspace', caller.workspaceId)
    const { waitSeconds, maxWaitSeconds } = settingsOf(workspace)
    const deadline = started + Math.min(wait.seconds ?? waitSeconds, maxWaitSeconds) * 1000
    const awaited = wait.interruptible !== undefined && !ownTaskId(caller) && (await isAwaited(call))

    for (;;) {
      // Read before looking, so that an interruption which also makes it ready is reported as ready.
      const disturbed = awaited || lastInterruption > workspace.position
      woken = false
      const { value, ready, lookAgainAt } = await wait.look()
      if (ready) return { outcome: 'READY', value }
      if (disturbed) return { outcome: 'INTERRUPTED', value }
      const left = deadline - call.clock.elapsed()
      if (left <= 0) return { outcome: 'TIMED_OUT', value }

      const untilLook = (lookAgainAt?.getTime() ?? Infinity) - call.clock.now()
      const cancel = call.clock.after(Math.ceil(Math.min(left, untilLook)), subscriber.alarm.ring)
      await subscriber.alarm.wait()
      cancel()
      // When this node is closing, the caller's next wait goes to another.
      if (subscriber.reason && !(subscriber.reason instanceof Refusal && subscriber.reason.retryable))
        throw subscriber.reason
      if (subscriber.ended || (wait.repeated && !woken)) return { outcome: 'TIMED_OUT', value }
    }
  } finally {
    subscriber.end()
  }
}

/** Whether somebody is blocked on the caller, and the caller has not yet taken note. */
async function isAwaited({ reader, caller }: Call): Promise<boolean> {
  const unseen = { some: { actorId: caller.id, acknowledgedAt: null, reason: 'ASK' as const } }
  const where = {
    // A question to a whole conversation has no addressee, and enters the inbox of all who take part.
    OR: [
      { toId: caller.id, resolvedAt: null },
      { toId: null, resolvedAt: null },
    ],
    blocking: true,
    items: unseen,
    // An agent cannot decide an approval, so nobody is blocked on it by one.
    needsApproval: caller.kind === 'AGENT' ? false : undefined,
  }
  return (await reader.ask.findFirst({ where, select: { id: true } })) !== null
}
