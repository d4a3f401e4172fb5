// How an ask ended, for somebody who was about to answer it.
import { X } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useLive } from '../api/hooks'
import { useMe } from '../api/session'
import { useWatched, Watched } from '../api/stored'
import { forgetUnsent, readUnsent, useUnsent } from '../api/unsent'
import { AskDocument, type AskStateFragment, type Decision } from '../generated/operations'
import { CopyButton, Problem } from '../ui/form'
import { askState, StateBadge } from '../ui/status'
import { Ago } from '../ui/time'
import { excerpt } from '../ui/words'

/** What was sent, and is not known to have been taken. It is a part of the ask's draft. */
export interface Tried {
  answer: string
  decision?: Decision
}

/** What is left of the person's own answer to an ask that has ended. Nothing is, if that answer is what ended it. */
export function useLeftOver(ask: AskStateFragment): { text: string; late?: string } {
  const me = useMe()
  const [text] = useUnsent(ask.id)
  const [tried] = useUnsent<Tried | undefined>(`${ask.id}/tried`, undefined)
  if (!tried || !ask.resolvedAt) return { text }
  if (ask.answeredBy?.id === me.id && ask.answer === tried.answer && (ask.decision ?? undefined) === tried.decision)
    return { text: '' }
  const what = !tried.decision ? 'answer' : tried.decision === 'APPROVED' ? 'approval' : 'rejection'
  return { text, late: `Your ${what} came too late, and changed nothing.` }
}

export function stoodText(ask: Pick<AskStateFragment, 'status' | 'decision' | 'answeredBy'>): string {
  const { text } = askState(ask)
  return ask.answeredBy ? `${text} by ${ask.answeredBy.name}` : `${text}, with no answer`
}

export function Stood({ ask }: { ask: AskStateFragment }): ReactNode {
  const said = ask.answer?.replace(/^(Approved|Rejected)\.$/, '')
  return (
    <div className="row small muted" role="status">
      <StateBadge state={{ ...askState(ask), text: stoodText(ask) }} />
      {said && (
        <bdi className="clip stood-words" title={said}>
          {excerpt(said)}
        </bdi>
      )}
      <span className="nowrap">{ask.resolvedAt && <Ago at={ask.resolvedAt} />}</span>
    </div>
  )
}

/** The asks whose forms have left the page with an answer begun or on its way. */
const leftBehind = new Watched<string[]>([])
const drop = (id: string): void => leftBehind.set(leftBehind.get().filter((one) => one !== id))

/** A form that goes before it could say how its ask ended, as a pause's banner does, leaves that to a notice. */
export function useHandOver({ id, resolvedAt }: AskStateFragment): void {
  const told = useRef(false)
  useEffect(() => {
    told.current = !!resolvedAt
  })
  useEffect(() => {
    if (leftBehind.get().includes(id)) drop(id)
    return () => {
      if (!told.current && (readUnsent(id) || readUnsent(`${id}/tried`))) leftBehind.set([...leftBehind.get(), id])
    }
  }, [id])
}

function Notice({ ask }: { ask: AskStateFragment }): ReactNode {
  const { text, late } = useLeftOver(ask)
  if (!text && !late) return null
  function dismiss(): void {
    forgetUnsent(ask.id)
    drop(ask.id)
  }
  return (
    <section className="notice overtaken" aria-label="Resolved meanwhile">
      <div className="what stack tight">
        <Link href={`/consultations/${ask.id}`} className="clip" dir="auto">
          {excerpt(ask.question)}
        </Link>
        <Stood ask={ask} />
        <Problem error={late ? { message: late } : null} />
        {text && (
          <div className="row">
            <textarea readOnly rows={1} aria-label="What you had written" value={text} />
            <span className="small muted nowrap">Not sent</span>
            <CopyButton text={text} what="what you had written" />
          </div>
        )}
      </div>
      <button className="button icon" aria-label="Dismiss" title="Dismiss" onClick={dismiss}>
        <X />
      </button>
    </section>
  )
}

function Followed({ id }: { id: string }): ReactNode {
  const ask = useLive(AskDocument, { id }, { on: ['ASK_RESOLVED'] }).data?.ask
  return ask?.resolvedAt && <Notice ask={ask} />
}

export function Overtaken(): ReactNode {
  return [...new Set(useWatched(leftBehind))].map((id) => <Followed key={id} id={id} />)
}
