import { Ban, Pause, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { AnswerForm } from '../asks/answer-form'
import type { Scope } from '../budgets/budget'
import {
  AbortRunDocument,
  PauseDocument,
  ResumeDocument,
  type PauseDetailFragment,
  type ThreadDetailFragment,
} from '../generated/operations'
import { FormDialog, Opener } from '../ui/dialog'
import { Field, Problem, TextArea } from '../ui/form'
import { pauseState, StateIcon, threadState, type State } from '../ui/status'
import { Ago, Until } from '../ui/time'

/** It never turns into Resume, so that a second click, or one that crosses a colleague's, undoes nothing. */
export function PauseButton({ scope, paused }: { scope: Scope; paused: boolean }): ReactNode {
  const action = useAction(PauseDocument)
  return (
    <>
      <Problem error={action.error} />
      <button
        className="button quiet"
        aria-label="Pause"
        title={`Pause ${'run' in scope ? 'the whole run' : 'this thread and its sub-threads'}`}
        aria-busy={action.busy}
        disabled={paused}
        onClick={() => action.run(scope)}
      >
        <Pause /> <span className="wide-only">Pause</span>
      </button>
    </>
  )
}

function AbortRun({ run, onClose }: { run: string; onClose(): void }): ReactNode {
  const action = useAction(AbortRunDocument)
  return (
    <FormDialog
      title="Abort this run?"
      verb="Abort run"
      danger
      action={action}
      onClose={onClose}
      onSend={(form) => action.run({ run, reason: form.text('reason') }, onClose)}
    >
      <p>
        Its stages are cancelled, its active threads are abandoned, and their agents are told to stop. None of them can
        be reopened.
      </p>
      <Field label="Reason (optional)">
        <TextArea name="reason" rows={2} />
      </Field>
    </FormDialog>
  )
}

export function AbortRunButton({ run }: { run: string }): ReactNode {
  return (
    <Opener className="button quiet" label="Abort" dialog={(onClose) => <AbortRun run={run} onClose={onClose} />}>
      <Ban /> <span className="wide-only">Abort</span>
    </Opener>
  )
}

function Banner({
  state,
  when,
  action,
  children,
}: {
  state: State
  when: ReactNode
  action?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <section className={`banner stack tight ${state.tone}`} aria-label={state.text} tabIndex={0}>
      <div className="row">
        <StateIcon state={state} />
        <p className="what">
          <span className="strong">{state.text}</span> <span className="small muted">{when}</span>
          <br />
          <bdi>{state.why}</bdi>
        </p>
        {action}
      </div>
      {children}
    </section>
  )
}

interface PauseBannerProps {
  pause: PauseDetailFragment
  /** What the page shows, which may be only a part of what is paused. */
  scope: Scope
  runId: string
  children?: ReactNode
}

/** Why work is paused, and the way to let it go on. */
export function PauseBanner({ pause, scope, runId, children }: PauseBannerProps): ReactNode {
  const { canWrite } = useMe()
  const resuming = useAction(ResumeDocument)
  const own = 'run' in scope || scope.threadId === pause.thread?.id
  const action = own ? (
    canWrite &&
    !pause.ask && (
      <button className="button primary" data-decides aria-busy={resuming.busy} onClick={() => resuming.run(scope)}>
        <Play /> Resume
      </button>
    )
  ) : (
    <Link href={pause.thread ? `/threads/${pause.thread.id}` : `/runs/${runId}`} className="button">
      {pause.thread ? 'Open that thread' : 'Open the run'}
    </Link>
  )
  return (
    <Banner state={pauseState(pause)} when={<Ago at={pause.since} />} action={action}>
      {children}
      {own && pause.ask && !pause.ask.resolvedAt && <AnswerForm key={pause.ask.id} ask={pause.ask} />}
      <Problem error={resuming.error} />
    </Banner>
  )
}

/** For a thread that is paused or put off. */
export function HeldBack({ thread }: { thread: ThreadDetailFragment }): ReactNode {
  const { id, status, pause, notBefore, run } = thread
  if (status !== 'ACTIVE') return null
  if (pause) return <PauseBanner pause={pause} scope={{ threadId: id }} runId={run.id} />
  return (
    notBefore && (
      <Banner
        state={threadState(thread)}
        when={
          <>
            and tried again <Until at={notBefore} />
          </>
        }
      />
    )
  )
}
