import type { ReactNode } from 'react'
import { useLiveRead } from '../api/hooks'
import { request } from '../api/request'
import { AskDocument, type AskDetailFragment } from '../generated/operations'
import type { Kept } from '../ui/steady'
import { AskCard } from './ask-card'

/** An ask that has left the list is read by itself. The card takes only its ending, so that its words stay as they were. */
export function KeptAsk({ value: ask, gone }: Omit<Kept<AskDetailFragment>, 'key'>): ReactNode {
  const read = async (): Promise<Partial<AskDetailFragment>> => {
    if (!gone) return {}
    const { ask: ended } = await request(AskDocument, { id: ask.id })
    if (!ended) return { status: 'CANCELLED', resolvedAt: new Date().toISOString() }
    const { status, decision, answer, answeredBy, resolvedAt } = ended
    return { status, decision, answer, answeredBy, resolvedAt }
  }
  const ending = useLiveRead(['AskEnding', ask.id, gone], read, { on: gone ? ['ASK_RESOLVED'] : [] }).data
  return <AskCard ask={{ ...ask, ...ending } as AskDetailFragment} showState={false} />
}
