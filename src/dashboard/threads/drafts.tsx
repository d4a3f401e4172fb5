import { useDeferredValue, useEffect, type ReactNode } from 'react'
import { useConnection } from '../api/live'
import { useWatched, Watched } from '../api/stored'
import { Text } from '../content/text'
import {
  DraftsDocument,
  type DraftsSubscription,
  type ThreadChange,
  type ThreadChangesSubscription,
  type WhoFragment,
} from '../generated/operations'
import { Avatar } from '../ui/actor'
import { useNow } from '../ui/time'
import { Sender } from './message'

interface Draft {
  from: WhoFragment
  text: string
  /** The offset that the next delta should have. */
  end: number
  heardAt: number
  /** The sequence of the message that replaces it. It shows until that has loaded, so that nothing blinks. */
  sentAs?: number
  /** When something happened that may have stopped its writer. It is hidden unless more of it comes. */
  stoppedAt?: number
}

const MAX_SHOWN = 20_000
/** A writer that has crashed sends no message to end its draft. */
const GIVE_UP_MS = 60_000
/** After so long without a piece, there is no telling that its writer is still there. */
const QUIET_MS = 5000
/** A writer takes a moment to hear that it is to stop. */
const STOPPING_MS = 2000

const STOPPING_CHANGES: unknown[] = [
  'RESTARTED',
  'REASSIGNED',
  'PAUSED',
  'PARTICIPANT_REMOVED',
] satisfies ThreadChange[]

function mayStopWriters(event: ThreadChangesSubscription['events']): boolean {
  if (event.__typename === 'MessageEvent') return event.message?.type === 'ABORT'
  return (
    event.__typename === 'ThreadEvent' && (event.kind === 'ATTEMPT_ENDED' || STOPPING_CHANGES.includes(event.change))
  )
}

/** The replies that are being written in one thread, one for each writer. */
export class Drafts extends Watched<Draft[]> {
  constructor() {
    super([])
  }

  add({ from, delta, offset }: DraftsSubscription['drafts']): void {
    const known = this.value.find((draft) => draft.from.id === from.id)
    if (offset !== 0 && Date.now() - (known?.stoppedAt ?? 0) < STOPPING_MS) return
    const { text, end } = known && !known.sentAs && offset !== 0 ? known : { text: '', end: 0 }
    const gap = (offset ?? end) > end ? ' … ' : ''
    const draft = {
      from,
      text: (text + gap + delta).slice(-MAX_SHOWN),
      end: (offset ?? end) + delta.length,
      heardAt: Date.now(),
    }
    this.set(known ? this.value.map((one) => (one === known ? draft : one)) : [...this.value, draft])
  }

  hear(event: ThreadChangesSubscription['events']): void {
    const message = event.__typename === 'MessageEvent' && event.message?.type !== 'STATUS' ? event.message : undefined
    const stoppedAt = mayStopWriters(event) ? Date.now() : undefined
    if (!message && !stoppedAt) return
    this.set(
      this.value.map((draft) => {
        if (draft.sentAs) return draft
        if (draft.from.id === message?.from.id) return { ...draft, sentAs: message.sequence }
        return stoppedAt ? { ...draft, stoppedAt } : draft
      }),
    )
  }

  dropStale(): void {
    const fresh = this.value.filter(({ heardAt }) => Date.now() - heardAt < GIVE_UP_MS)
    if (fresh.length < this.value.length) this.set(fresh)
  }
}

function Activity({ heardAt }: { heardAt: number }): ReactNode {
  const quiet = useNow(() => Date.now() - heardAt >= QUIET_MS)
  return (
    <span className={`small muted ${quiet ? '' : 'writing'}`}>
      {quiet ? 'began this, and has not sent it' : 'is writing…'}
    </span>
  )
}

export function LiveDrafts({
  threadId,
  drafts,
  shownUpTo,
}: {
  threadId: string
  drafts: Drafts
  shownUpTo: number
}): ReactNode {
  const connection = useConnection()
  useEffect(() => {
    const leaving = new AbortController()
    const sweeper = setInterval(() => drafts.dropStale(), GIVE_UP_MS / 6)
    async function follow(): Promise<void> {
      for await (const result of connection.follow(DraftsDocument, { id: threadId }, { signal: leaving.signal }))
        drafts.add(result.drafts)
    }
    // Drafts may be missed, since their message follows.
    follow().catch(() => {})
    return () => {
      leaving.abort()
      clearInterval(sweeper)
    }
  }, [connection, threadId, drafts])
  return useDeferredValue(useWatched(drafts))
    .filter(({ sentAs = Infinity, stoppedAt }) => sentAs > shownUpTo && !stoppedAt)
    .map(({ from, text, heardAt }) => (
      <article key={from.id} className="message draft" aria-label={`Draft from ${from.name}`} aria-busy>
        <Avatar who={from} large />
        <div className="stack tight">
          <div className="row byline">
            <Sender who={from} /> <Activity heardAt={heardAt} />
          </div>
          <Text text={text} by={from} whole />
        </div>
      </article>
    ))
}
