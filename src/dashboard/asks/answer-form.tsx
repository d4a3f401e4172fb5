import { Check, X } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { AnswerDocument, CancelAskDocument } from '../../client/generated/operations.js'
import { limitsText } from '../../protocol/budget.js'
import { offerIn } from '../../protocol/offers.js'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { writeUnsent } from '../api/unsent'
import type { AskStateFragment, Decision } from '../generated/operations'
import { FormDialog, Opener } from '../ui/dialog'
import { Form, Problem, TextArea } from '../ui/form'
import { keepHeight } from '../ui/steady'
import { Until } from '../ui/time'
import { excerpt } from '../ui/words'
import { useHandOver, useLeftOver, type Tried } from './overtaken'

function CancelAsk({ ask, onClose }: { ask: AskStateFragment; onClose(): void }): ReactNode {
  const action = useAction(CancelAskDocument)
  return (
    <FormDialog
      title="Withdraw this question?"
      verb="Withdraw"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ askId: ask.id }, onClose)}
    >
      <p>
        <bdi>{ask.from.name}</bdi> stops waiting, and is told that no answer will come.
      </p>
    </FormDialog>
  )
}

/** What rejecting and approving are called, and what is sent for each if no reason is given. */
function verdictsOf({ purpose, pause }: AskStateFragment): Record<Decision, { verb: string; answer: string }> {
  if (purpose !== 'PAUSE')
    return { REJECTED: { verb: 'Reject', answer: 'Rejected.' }, APPROVED: { verb: 'Approve', answer: 'Approved.' } }
  const onward = pause?.offer ? `Raise to ${limitsText(pause.offer)}` : 'Let it go on'
  return { REJECTED: { verb: 'Abort the work', answer: '' }, APPROVED: { verb: onward, answer: '' } }
}

function Controls({ ask }: { ask: AskStateFragment }): ReactNode {
  const { text, late } = useLeftOver(ask)
  const [focused, setFocused] = useState(false)
  const form = useRef<HTMLFormElement>(null)
  const action = useAction(AnswerDocument, { keyed: true, draft: ask.id })
  const open = !ask.resolvedAt
  const setText = (typed: string): void => writeUnsent(ask.id, typed)
  function send(answer: string, decision?: Decision): void {
    if (!open || action.busy) return
    writeUnsent(`${ask.id}/tried`, { answer, decision } satisfies Tried)
    const row = form.current?.closest<HTMLElement>('[data-row]')
    action.run({ askId: ask.id, answer, decision }, () => {
      if (row?.contains(document.activeElement) || document.activeElement === document.body)
        row?.focus({ preventScroll: true })
    })
  }
  const choose = (choice: string): void => {
    if (choice === offerIn(ask)) send(choice, 'APPROVED')
    else if (ask.needsApproval) setText(text.trim() && !ask.choices.includes(text) ? `${text}\n${choice}` : choice)
    else send(choice)
  }
  const verdicts = verdictsOf(ask)
  const decide = (decision: Decision): void => send(text.trim() ? text : verdicts[decision].answer, decision)
  // The field stays under the fingers of whoever is typing when the ask ends.
  const hasField = open || text !== '' || focused
  if (!hasField && !late) return null
  return (
    <Form ref={form} className="answer-form" aria-busy={action.busy} onSend={() => send(text)}>
      {open && ask.choices.length > 0 && (
        <div className="row wrap" role="group" aria-label="Choices">
          {ask.choices.map((choice, i) => (
            <button key={i} type="button" className="button choice" onClick={() => choose(choice)}>
              {choice}
            </button>
          ))}
        </div>
      )}
      {hasField && (
        <div className="reply">
          <TextArea
            rows={1}
            data-reply
            aria-label={ask.needsApproval ? 'Reason' : 'Your answer'}
            placeholder={placeholderOf(ask)}
            value={text}
            onChange={({ target }) => setText(target.value)}
            onFocus={() => setFocused(true)}
            onBlur={() => setFocused(false)}
          />
          {!open ? (
            text && <span className="small muted unsent">Not sent</span>
          ) : ask.needsApproval ? (
            <>
              <button type="button" className="button" onClick={() => decide('REJECTED')}>
                <X /> {verdicts.REJECTED.verb}
              </button>
              <button type="button" className="button primary" onClick={() => decide('APPROVED')}>
                <Check /> {verdicts.APPROVED.verb}
              </button>
            </>
          ) : (
            <button type="submit" className="button primary" disabled={text.trim() === ''}>
              Answer
            </button>
          )}
        </div>
      )}
      <Problem error={open ? action.error : late ? { message: late } : null} />
    </Form>
  )
}

function placeholderOf({ resolvedAt, needsApproval, choices }: AskStateFragment): string {
  if (resolvedAt) return 'It takes no more answers'
  if (needsApproval) return 'Give a reason (optional)'
  return choices.length > 0 ? 'Or write your own answer' : 'Write an answer'
}

/** What follows from an answer, or from none. */
function Prospects({ ask }: { ask: AskStateFragment }): ReactNode {
  const { canWrite } = useMe()
  if (ask.purpose)
    return (
      canWrite &&
      ask.purpose === 'STAGE' && (
        <p className="small muted">Approving starts the stage. Rejecting cancels it, and the stages that need it.</p>
      )
    )
  const paused = ask.thread?.state === 'PAUSED'
  const fallback = ask.defaultAnswer == null ? 'its best guess' : `“${excerpt(ask.defaultAnswer)}”`
  return (
    <div className="row small muted">
      <span>
        {ask.status === 'OPEN' && !paused && ask.escalatesAt && (
          <>
            Goes to people <Until at={ask.escalatesAt} />.{' '}
          </>
        )}
        {ask.importedAt ? (
          'It was imported unanswered, and nobody waits for it.'
        ) : paused ? (
          'Its thread is paused, so its clock stands still.'
        ) : (
          <>
            Unanswered, it expires <Until at={ask.expiresAt} /> and <bdi>{ask.from.name}</bdi>{' '}
            {ask.proceedOnExpiry ? `goes on with ${fallback}` : 'does not proceed'}.
          </>
        )}
      </span>
      {canWrite && (
        <Opener className="link quiet push" dialog={(onClose) => <CancelAsk ask={ask} onClose={onClose} />}>
          Withdraw
        </Opener>
      )}
    </div>
  )
}

interface AnswerFormProps {
  ask: AskStateFragment
  className?: string
  /** How it ended, once it has. */
  children?: ReactNode
}

/** The way to answer an ask. If the ask ends while this shows, it keeps its room and whatever had been typed. */
export function AnswerForm({ ask, className = '', children }: AnswerFormProps): ReactNode {
  const { canWrite, id } = useMe()
  const { text } = useLeftOver(ask)
  const open = !ask.resolvedAt
  const [inUse] = useState(open || text !== '')
  useHandOver(ask)
  if (!inUse) return children
  const answerable = canWrite && (ask.from.id !== id || ask.needsApproval)
  return (
    (canWrite || !ask.purpose || !open) && (
      <div ref={keepHeight} className={`answering stack tight ${className}`} data-decides={open || 'done'}>
        {answerable ? (
          <Controls ask={ask} />
        ) : (
          open && ask.choices.length > 0 && <p className="muted">Choices: {ask.choices.join(' · ')}</p>
        )}
        {open ? <Prospects ask={ask} /> : children}
      </div>
    )
  )
}
