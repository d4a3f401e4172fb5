// Whom a result waits for, and the way to give a verdict on it. The result itself is in the transcript.
import { Check, Eye, Undo2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { GiveVerdictDocument } from '../../client/generated/operations.js'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { useUnsent } from '../api/unsent'
import type { ReviewDetailFragment, ThreadDetailFragment, Verdict } from '../generated/operations'
import { FormDialog } from '../ui/dialog'
import { Field, Problem, TextArea } from '../ui/form'
import type { Reading } from './reading'

interface Props {
  thread: ThreadDetailFragment
  reading: Reading
}

/** A verdict that is being written. It stays with the result that was on the screen when it was begun. */
interface Draft {
  verdict: Verdict
  resultId: string | undefined
  verdictCount: number
  insteadOf: string | undefined
}

function VerdictDialog({
  thread,
  draft: { verdict, resultId, verdictCount, insteadOf },
  onSent,
  onClose,
}: {
  thread: ThreadDetailFragment
  draft: Draft
  onSent(): void
  onClose(): void
}): ReactNode {
  const action = useAction(GiveVerdictDocument, { keyed: true })
  const [feedback, setFeedback] = useUnsent(`${verdict}.${thread.id}`)
  const accepts = verdict === 'ACCEPT'
  return (
    <FormDialog
      title={accepts ? 'Accept this result?' : 'Send this result back'}
      verb={accepts ? 'Accept' : 'Send back'}
      action={action}
      onClose={onClose}
      onSend={() =>
        action.run({ threadId: thread.id, verdict, resultId, verdictCount, feedback }, () => {
          setFeedback('')
          onSent()
          onClose()
        })
      }
    >
      <p>
        {insteadOf && (
          <>
            You decide in the place of <bdi>{insteadOf}</bdi>.{' '}
          </>
        )}
        {accepts ? (
          'An acceptance cannot be taken back.'
        ) : (
          <>
            <bdi>{thread.child?.name}</bdi> gets your words, and hands in a new result.
          </>
        )}
      </p>
      <Field label={accepts ? 'Remark (optional)' : 'What to change'}>
        <TextArea rows={4} required={!accepts} value={feedback} onChange={({ target }) => setFeedback(target.value)} />
      </Field>
    </FormDialog>
  )
}

function Standing({ thread, review, reading }: Props & { review: ReviewDetailFragment }): ReactNode {
  const me = useMe()
  const { phase, round, reviewer, why, task, result } = review
  const author = <bdi>{thread.child?.name}</bdi>
  if (phase === 'LANDING') return <>The result is accepted, and is complete once {author} has landed it.</>
  return (
    <>
      {round > 1 ? `Result ${round}` : 'The result'} from {author} waits for{' '}
      <bdi className="strong">{!reviewer ? 'any operator' : reviewer.id === me.id ? 'you' : reviewer.name}</bdi>.{' '}
      {why && (
        <>
          <bdi>{why}</bdi>{' '}
        </>
      )}
      {task && (
        <>
          <Link href={`/threads/${task.id}`} className="link">
            See the review
          </Link>
          {' · '}
        </>
      )}
      {result && (
        <button className="link" onClick={() => reading.jumpTo(result.sequence)}>
          Go to the result
        </button>
      )}
    </>
  )
}

/** It outlasts the review, so that a verdict that came too late keeps its text and shows its refusal. */
export function ReviewBar({ thread, reading }: Props): ReactNode {
  const me = useMe()
  const accepting = useAction(GiveVerdictDocument, { keyed: true })
  const [draft, setDraft] = useState<Draft>()
  const { review, reviewOfId } = thread
  const result = review?.result
  // A result that takes the place of the one being read must not inherit the click that was meant for that one.
  const [readId, setReadId] = useState<string>()
  const [answeredId, setAnsweredId] = useState<string>()
  if (result && result.id !== readId && readId === answeredId) setReadId(result.id)
  const unread = !!result && result.id !== readId
  const insteadOf = review?.reviewer?.id === me.id ? undefined : review?.reviewer?.name
  const read = { resultId: readId, verdictCount: thread.verdicts.length }
  const begin = (verdict: Verdict): void => setDraft({ verdict, ...read, insteadOf })
  return (
    <div className="column stack tight review-bar">
      {reviewOfId && (
        <p className="prompt">
          <Eye />
          <span className="what">This is a reviewer's task. It ends with a verdict on another thread's result.</span>
          <Link href={`/threads/${reviewOfId}`} className="button">
            Open the work
          </Link>
        </p>
      )}
      <Problem error={accepting.error} />
      {review && (
        <section className="prompt wrap" aria-label="Review">
          <Eye />
          <p className="what">
            {review.mayJudge && unread ? (
              <span role="status">
                <bdi>{thread.child?.name}</bdi> has handed in a new result.{' '}
                <button
                  className="link"
                  onClick={() => {
                    setReadId(result.id)
                    reading.jumpTo(result.sequence)
                  }}
                >
                  Read the new result
                </button>
              </span>
            ) : (
              <Standing thread={thread} review={review} reading={reading} />
            )}
          </p>
          {review.mayJudge && (
            <span key={`${result?.id} ${read.verdictCount}`} className="row push" data-decides>
              <button className="button" aria-haspopup="dialog" disabled={unread} onClick={() => begin('SEND_BACK')}>
                <Undo2 /> Send back
              </button>
              <button
                className="button primary"
                aria-busy={accepting.busy}
                disabled={unread}
                onClick={() =>
                  insteadOf ? begin('ACCEPT') : accepting.run({ threadId: thread.id, verdict: 'ACCEPT', ...read })
                }
              >
                <Check /> Accept
              </button>
            </span>
          )}
        </section>
      )}
      {draft && (
        <VerdictDialog
          thread={thread}
          draft={draft}
          onSent={() => draft.verdict === 'SEND_BACK' && setAnsweredId(draft.resultId)}
          onClose={() => setDraft(undefined)}
        />
      )}
    </div>
  )
}
