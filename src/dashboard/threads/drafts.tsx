import { useDeferredValue, useEffect, type ReactNode } from 'react'
import { useConnection } from '../api/live'
import { useWatched, Watched } from '../api/stored'
import { Text } from '../content/text'
import { DraftsDocument, type DraftsSubscription, type WhoFragment } from '../generated/operations'
import { Avatar } from '../ui/actor'
import { Sender } from './message'

interface Draft {
  from: WhoFragment
  text: string
  /** The offset that the next delta should have. */
  end: number
  heardAt: number
  /** The sequence of the message that replaces it. It shows until that has loaded, so that nothing blinks. */
  sentAs?: number
}

const MAX_SHOWN = 20_000
/** A writer that has crashed sends no message to end its draft. */
const GIVE_UP_MS = 60_000

/** The replies that are being written in one thread, one for each writer. */
export class Drafts extends Watched<Draft[]> {
  constructor() {
    super([])
  }

  add({ from, delta, offset }: DraftsSubscription['drafts']): void {
    const known = this.value.find((draft) => draft.from.id === from.id)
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

  sent(fromId: string, sequence: number): void {
    const open = this.value.find(({ from, sentAs }) => from.id === fromId && !sentAs)
    if (open) this.set(this.value.map((draft) => (draft === open ? { ...draft, sentAs: sequence } : draft)))
  }

  dropStale(): void {
    const fresh = this.value.filter(({ heardAt }) => Date.now() - heardAt < GIVE_UP_MS)
    if (fresh.length < this.value.length) this.set(fresh)
  }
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
    .filter(({ sentAs = Infinity }) => sentAs > shownUpTo)
    .map(({ from, text }) => (
      <article key={from.id} className="message draft" aria-label={`Draft from ${from.name}`} aria-busy>
        <Avatar who={from} large />
        <div className="stack tight">
          <div className="row byline">
            <Sender who={from} /> <span className="small muted">is writing…</span>
          </div>
          <Text text={text} whole />
        </div>
      </article>
    ))
}
