import { Ban } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { Link } from 'wouter'
import { CancelStageDocument } from '../../client/generated/operations.js'
import { duration } from '../../client/reports/format.js'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import type { RunStageFragment, RunThreadFragment } from '../generated/operations'
import { Avatar, Between } from '../ui/actor'
import { FormDialog, Opener } from '../ui/dialog'
import { stageState, StateIcon, standingOf, ThreadProgress, threadState } from '../ui/status'
import { titleOf } from '../ui/words'
import { summaryOf } from './stages'
import { layOut, MAX_TASKS_SHOWN, SIZE, type Box } from './tree'

function standing(thread: RunThreadFragment): string {
  const { text } = threadState(thread)
  if (thread.completedAt)
    return `${text} after ${duration(Date.parse(thread.completedAt) - Date.parse(thread.createdAt))}`
  const { words, who } = standingOf(thread)
  return who && who.id !== thread.child?.id ? `${words} ${who.name}` : who ? text : words
}

function ThreadBox({ thread }: { thread: RunThreadFragment }): ReactNode {
  return (
    <Link href={`/threads/${thread.id}`} className="thread-box" title={thread.title}>
      <span className="row">
        <StateIcon state={threadState(thread)} /> <bdi className="clip strong">{titleOf(thread)}</bdi>
      </span>
      <span className="small">
        <Between from={thread.parent} to={thread.child} otherwise="conversation" />
      </span>
      <span className="row small muted">
        <span className="clip what">{standing(thread)}</span>
        {thread.status === 'ACTIVE' && <ThreadProgress thread={thread} />}
      </span>
    </Link>
  )
}

function CancelStage({ stage, onClose }: { stage: RunStageFragment; onClose(): void }): ReactNode {
  const action = useAction(CancelStageDocument)
  return (
    <FormDialog
      title="Cancel this stage?"
      verb="Cancel stage"
      danger
      action={action}
      onClose={onClose}
      onSend={() => action.run({ stageId: stage.id }, onClose)}
    >
      <p>
        The running tasks of <bdi>{stage.name}</bdi> are abandoned, and the stages that need it are cancelled.
      </p>
    </FormDialog>
  )
}

function StageBox({ stage, tasks }: { stage: RunStageFragment; tasks: RunThreadFragment[] }): ReactNode {
  const { canWrite } = useMe()
  const summary = summaryOf(stage)
  return (
    <>
      <div className="stage-head" style={{ height: SIZE.stageHead }}>
        <div className="row">
          <StateIcon state={stageState(stage)} /> <bdi className="clip strong">{stage.name}</bdi>
          {canWrite && !stage.finishedAt && (
            <Opener
              className="button icon push"
              label={`Cancel the stage ${stage.name}`}
              dialog={(onClose) => <CancelStage stage={stage} onClose={onClose} />}
            >
              <Ban />
            </Opener>
          )}
        </div>
        <div
          className="small muted clip"
          title={[summary, ...stage.skippedTasks.map(({ reason }) => reason)].join('\n')}
        >
          {summary}
        </div>
      </div>
      {tasks.slice(0, MAX_TASKS_SHOWN).map((task) => (
        <Link
          key={task.id}
          href={`/threads/${task.id}`}
          className="row task small"
          style={{ height: SIZE.task }}
          title={`${task.title}\n${task.child?.name}: ${standing(task)}`}
        >
          <StateIcon state={threadState(task)} /> <bdi className="clip what">{titleOf(task)}</bdi>{' '}
          {task.child && <Avatar who={task.child} />}
        </Link>
      ))}
      {tasks.length > MAX_TASKS_SHOWN && (
        <div className="row task small muted" style={{ height: SIZE.task }}>
          and {tasks.length - MAX_TASKS_SHOWN} more
        </div>
      )}
    </>
  )
}

function toneOf(box: Box): string {
  const { tone } = box.stage ? stageState(box.stage) : threadState(box.thread)
  return tone === 'accent' || tone === 'warn' ? `live ${tone}` : ''
}

export function Graph({ roots }: { roots: Box[] }): ReactNode {
  const { placed, width, height } = useMemo(() => layOut(roots), [roots])
  return (
    <div className="graph" tabIndex={0} role="group" aria-label="Threads and stages">
      <div style={{ width, height }}>
        <svg width={width} height={height} aria-hidden>
          {placed.flatMap(({ box, edges }) =>
            edges.map((edge) => <path key={edge} d={edge} className={toneOf(box)} />),
          )}
        </svg>
        {placed.map(({ box, x, y, height }) => (
          <div
            key={box.id}
            className={`box ${toneOf(box)} ${box.stage && (box.stage.replaced || !box.stage.startedAt) ? 'pending' : ''}`}
            style={{ left: x, top: y, width: SIZE.width, height }}
          >
            {box.stage ? <StageBox stage={box.stage} tasks={box.tasks} /> : <ThreadBox thread={box.thread} />}
          </div>
        ))}
      </div>
    </div>
  )
}
