import type { Actions } from '../actions/actions.js'
import type { ParentHandlers } from '../actions/delegation.js'
import { hasCode } from '../base/errors.js'
import { optional, unlessAborted } from '../base/signals.js'
import type { Ask, Thread } from '../base/types.js'

/** What the calls that are waiting at one time share. */
interface Watch {
  controller: AbortController
  endings: Map<string, Promise<Thread>>
  questions: Ask[]
  asked: Promise<undefined>
  ring(): void
  waiters: number
}

/**
 * The tasks that a model has delegated. A model sees no result until all the calls of its step have returned, so a
 * question from any child ends every wait. Nothing is watched between calls, so a model that stops leaves nothing open.
 */
export class Children<Self extends Actions> {
  /** Until the model has been told how they ended. */
  readonly unreported = new Set<string>()
  private watch: Watch | undefined

  constructor(
    private readonly me: Self,
    private readonly handlers: ParentHandlers<Self>,
  ) {}

  /** Resolves to the thread once it has closed, or before that to the questions that need the model. */
  async wait(threadId: string, signal: AbortSignal | undefined): Promise<Thread | Ask[]> {
    const watch = (this.watch ??= newWatch())
    watch.waiters++
    try {
      this.unreported.add(threadId)
      for (const id of this.unreported) if (!watch.endings.has(id)) watch.endings.set(id, this.follow(id, watch))
      const thread = await unlessAborted(Promise.race([watch.endings.get(threadId), watch.asked]), signal)
      if (thread) this.unreported.delete(threadId)
      return thread ?? watch.questions
    } catch (error) {
      if (hasCode(error, 'NOT_FOUND')) this.unreported.delete(threadId)
      throw error
    } finally {
      if (--watch.waiters === 0) {
        this.watch = undefined
        watch.controller.abort()
      }
    }
  }

  private follow(threadId: string, watch: Watch): Promise<Thread> {
    const toModel = (question: Ask): void => {
      watch.questions.push(question)
      watch.ring()
    }
    const { onQuestion = toModel, onReview } = this.handlers
    return optional(this.me.follow(threadId, { onQuestion, onReview, signal: watch.controller.signal }).ended())
  }
}

function newWatch(): Watch {
  let ring = (): void => {}
  const asked = new Promise<undefined>((resolve) => (ring = () => resolve(undefined)))
  return { controller: new AbortController(), endings: new Map(), questions: [], asked, ring, waiters: 0 }
}
