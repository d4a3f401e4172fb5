// The ways to step into a thread, each as a dialog that says what will follow.
import { Ban, CircleCheck, RotateCcw, TimerReset, Trash2, UserPlus, UserRoundCog } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { navigate } from 'wouter/use-browser-location'
import {
  CloseThreadDocument,
  GiveVerdictDocument,
  RestartThreadDocument,
  SendMessageDocument,
} from '../../client/generated/operations.js'
import { duration } from '../../client/reports/format.js'
import { useAction } from '../api/hooks'
import {
  AddParticipantDocument,
  ExtendThreadDocument,
  ReassignThreadDocument,
  type ThreadBriefFragment,
  type ThreadDetailFragment,
} from '../generated/operations'
import { FormDialog, Opener } from '../ui/dialog'
import { ActorSelect, Field, NumberInput, TextArea } from '../ui/form'
import { DeleteThread } from './delete'

interface Props {
  thread: ThreadBriefFragment & Partial<Omit<ThreadDetailFragment, 'child' | 'pause'>>
  onClose(): void
}

function Abort({ thread, onClose }: Props): ReactNode {
  const action = useAction(SendMessageDocument, { keyed: true })
  return (
    <FormDialog
      title="Abort this thread?"
      verb="Abort"
      danger
      action={action}
      onClose={onClose}
      onSend={(form) => action.run({ threadId: thread.id, type: 'ABORT', content: form.text('reason') ?? '' }, onClose)}
    >
      <p>
        <bdi>{thread.child?.name}</bdi> is told to stop, and work split from this thread is abandoned too. A closed
        thread cannot be reopened.
      </p>
      <Field label="Reason (optional)">
        <TextArea name="reason" rows={2} />
      </Field>
    </FormDialog>
  )
}

function Extend({ thread, onClose }: Props): ReactNode {
  const action = useAction(ExtendThreadDocument, { keyed: true })
  const idle = thread.idleTimeoutSeconds && duration(thread.idleTimeoutSeconds * 1000)
  return (
    <FormDialog
      title="Extend this thread"
      verb="Extend"
      action={action}
      onClose={onClose}
      onSend={(form) =>
        action.run(
          {
            threadId: thread.id,
            seconds: form.number('seconds'),
            idleTimeoutSeconds: form.number('idleTimeoutSeconds'),
            maxQuestions: form.number('maxQuestions'),
          },
          onClose,
        )
      }
    >
      <p>{idle && 'Its idle time starts afresh. '}What you leave empty stays as it is.</p>
      <Field
        label="Minutes to add"
        hint={
          thread.stalledAt
            ? 'It has stalled, so they are added both to its deadline and to the time that it may be idle.'
            : 'They are added to its deadline.'
        }
      >
        <NumberInput name="seconds" unit={60} defaultValue={60} />
      </Field>
      {idle && (
        <Field label="Idle time-out in minutes" hint={`It now times out after ${idle} without a word.`}>
          <NumberInput name="idleTimeoutSeconds" unit={60} />
        </Field>
      )}
      <Field label="Questions allowed" hint={`Now ${thread.maxQuestions}, with ${thread.questionCount} used.`}>
        <NumberInput name="maxQuestions" />
      </Field>
    </FormDialog>
  )
}

function Reassign({ thread, onClose }: Props): ReactNode {
  const action = useAction(ReassignThreadDocument, { keyed: true })
  return (
    <FormDialog
      title="Reassign this thread"
      verb="Reassign"
      action={action}
      onClose={onClose}
      onSend={(form) => action.run({ threadId: thread.id, child: form.text('child') ?? '' }, onClose)}
    >
      <p>
        The new child gets the task and its history. <bdi>{thread.child?.name}</bdi> loses the thread, and open
        questions are cancelled.
      </p>
      <Field label="New child">
        <ActorSelect name="child" required none="Choose…" except={[thread.child?.name, thread.parent.name]} />
      </Field>
    </FormDialog>
  )
}

function Restart({ thread, onClose }: Props): ReactNode {
  const action = useAction(RestartThreadDocument, { keyed: true })
  return (
    <FormDialog
      title="Restart this thread?"
      verb="Restart"
      action={action}
      onClose={onClose}
      onSend={() => action.run({ threadId: thread.id }, onClose)}
    >
      <p>
        The task is delivered to <bdi>{thread.child?.name}</bdi> again, as a new attempt. Its history stays, and open
        questions are cancelled.
      </p>
    </FormDialog>
  )
}

function Close({ thread, onClose }: Props): ReactNode {
  const action = useAction(CloseThreadDocument)
  const accepting = useAction(GiveVerdictDocument, { keyed: true })
  // What was in review when this opened is all that it may accept.
  const [read] = useState(
    thread.review?.result && { resultId: thread.review.result.id, verdictCount: thread.verdicts?.length },
  )
  const [completes, setCompletes] = useState(true)
  return (
    <FormDialog
      title={thread.child ? 'Close this thread' : 'End this conversation?'}
      verb={thread.child ? 'Close thread' : 'End conversation'}
      action={read && completes ? accepting : action}
      onClose={onClose}
      onSend={(form) => {
        const text = form.text('note')
        if (read && completes)
          return accepting.run({ threadId: thread.id, verdict: 'ACCEPT', feedback: text, ...read }, onClose)
        action.run(
          {
            threadId: thread.id,
            ...(completes ? { outcome: 'COMPLETED', result: text } : { outcome: 'FAILED', error: text }),
          },
          onClose,
        )
      }}
    >
      <p>It stays readable, takes no more messages, and cannot be reopened.</p>
      {thread.child && (
        <>
          <Field label="Outcome">
            <select name="outcome" onChange={({ target }) => setCompletes(target.value === 'COMPLETED')}>
              <option value="COMPLETED">Completed</option>
              <option value="FAILED">Failed</option>
            </select>
          </Field>
          <Field
            label={read ? 'Remark or reason (optional)' : 'Result or reason (optional)'}
            hint={
              read &&
              completes &&
              'This accepts the result in review as it is. The thread closes once nobody else has to.'
            }
          >
            <TextArea name="note" rows={2} />
          </Field>
        </>
      )}
    </FormDialog>
  )
}

function Invite({ thread, onClose }: Props): ReactNode {
  const action = useAction(AddParticipantDocument)
  return (
    <FormDialog
      title="Invite to this thread"
      verb="Invite"
      action={action}
      onClose={onClose}
      onSend={(form) => action.run({ threadId: thread.id, name: form.text('name') ?? '' }, onClose)}
    >
      <Field label="Agent or person" hint="They can read its whole history, and write in it.">
        <ActorSelect name="name" required none="Choose…" except={thread.participants?.map(({ name }) => name)} />
      </Field>
    </FormDialog>
  )
}

function Delete(props: Props): ReactNode {
  return <DeleteThread {...props} onDeleted={() => navigate('/threads', { replace: true })} />
}

const ACTIONS = {
  Abort: [Abort, Ban],
  Extend: [Extend, TimerReset],
  Reassign: [Reassign, UserRoundCog],
  Restart: [Restart, RotateCcw],
  Close: [Close, CircleCheck],
  Invite: [Invite, UserPlus],
  Delete: [Delete, Trash2],
} as const

export type Verb = keyof typeof ACTIONS

export function ActionButton({ verb, thread }: { verb: Verb; thread: Props['thread'] }): ReactNode {
  const [Dialog, Icon] = ACTIONS[verb]
  return (
    <Opener dialog={(onClose) => <Dialog thread={thread} onClose={onClose} />}>
      <Icon /> {verb}
    </Opener>
  )
}
