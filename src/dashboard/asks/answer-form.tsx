import { Check, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { AnswerDocument, CancelAskDocument } from '../../client/generated/operations.js'
import { limitsText } from '../../protocol/budget.js'
import { offerIn } from '../../protocol/offers.js'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { useUnsent } from '../api/unsent'
import type { AskStateFragment, Decision } from '../generated/operations'
import { FormDialog, Opener } from '../ui/dialog'
import { Form, ignoreSecondClick, Problem, TextArea } from '../ui/form'
import { Until } from '../ui/time'
import { excerpt } from '../ui/words'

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
  const [text, setText] = useUnsent(ask.id)
  const action = useAction(AnswerDocument, { keyed: true })
  const send = (answer: string, decision?: Decision): void =>
    action.run({ askId: ask.id, answer, decision }, () => setText(''))
  const choose = (choice: string): void => {
    if (choice === offerIn(ask)) send(choice, 'APPROVED')
    else if (ask.needsApproval) setText(choice)
    else send(choice)
  }
  const verdicts = verdictsOf(ask)
  const decide = (decision: Decision): void => send(text.trim() ? text : verdicts[decision].answer, decision)
  return (
    <Form className="answer-form" aria-busy={action.busy} onSend={() => send(text)} onClickCapture={ignoreSecondClick}>
      {ask.choices.length > 0 && (
        <div className="row wrap" role="group" aria-label="Choices">
          {ask.choices.map((choice, i) => (
            <button key={i} type="button" className="button choice" onClick={() => choose(choice)}>
              {choice}
            </button>
          ))}
        </div>
      )}
      <div className="reply">
        <TextArea
          rows={1}
          data-reply
          aria-label={ask.needsApproval ? 'Reason' : 'Your answer'}
          placeholder={
            ask.needsApproval
              ? 'Give a reason (optional)'
              : ask.choices.length > 0
                ? 'Or write your own answer'
                : 'Write an answer'
          }
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        {ask.needsApproval ? (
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
      <Problem error={action.error} />
    </Form>
  )
}

/** For an unresolved ask: the way to answer it, and what happens if nobody does. */
export function AnswerForm({ ask }: { ask: AskStateFragment }): ReactNode {
  const { canWrite, id } = useMe()
  const answerable = canWrite && (ask.from.id !== id || ask.needsApproval)
  if (ask.purpose)
    return (
      canWrite && (
        <>
          <Controls ask={ask} />
          {ask.purpose === 'STAGE' && (
            <p className="small muted">
              Approving starts the stage. Rejecting cancels it, and the stages that need it.
            </p>
          )}
        </>
      )
    )
  const paused = ask.thread?.state === 'PAUSED'
  const fallback = ask.defaultAnswer == null ? 'its best guess' : `“${excerpt(ask.defaultAnswer)}”`
  return (
    <>
      {answerable ? (
        <Controls ask={ask} />
      ) : (
        ask.choices.length > 0 && <p className="muted">Choices: {ask.choices.join(' · ')}</p>
      )}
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
    </>
  )
}
