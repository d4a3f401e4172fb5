import { useCallback, useMemo, type ReactNode } from 'react'
import { Link } from 'wouter'
import { duration } from '../../client/reports/format.js'
import type { RunThreadFragment } from '../generated/operations'
import { Avatar, Between } from '../ui/actor'
import { StateIcon, standingOf, ThreadProgress, threadState } from '../ui/status'
import { titleOf } from '../ui/words'
import { SMALL_RUN, stateOf, tallyOf, useFolding, type Folding } from './outline'
import type { Work } from './reading'
import { CancelStageButton, summaryOf } from './stages'
import { growTree, layOut, SIZE, type Box } from './tree'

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

interface BoxProps {
  box: Box
  folding: Folding
}

function ShowMore({ box, folding, height }: BoxProps & { height: number }): ReactNode {
  return (
    <button
      className="link task small clip"
      style={{ height }}
      title={tallyOf(box.hidden)}
      onClick={() => folding.showMore(box.branch)}
    >
      Show more: {tallyOf(box.hidden)}
    </button>
  )
}

function StageBox({ box, folding }: BoxProps): ReactNode {
  const stage = box.branch.stage!
  const summary = summaryOf(stage)
  return (
    <>
      <div className="stage-head" style={{ height: SIZE.stageHead }}>
        <div className="row">
          <StateIcon state={stateOf(box.branch)} /> <bdi className="clip strong">{stage.name}</bdi>
          <CancelStageButton stage={stage} />
        </div>
        <div
          className="small muted clip"
          title={[summary, ...stage.skippedTasks.map(({ reason }) => reason)].join('\n')}
        >
          {summary}
        </div>
      </div>
      {box.tasks
        .flatMap(({ thread }) => thread ?? [])
        .map((task) => (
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
      {box.hidden.length > 0 && <ShowMore box={box} folding={folding} height={SIZE.task} />}
    </>
  )
}

function Inside({ box, folding }: BoxProps): ReactNode {
  if (box.counts) return <ShowMore box={box} folding={folding} height={SIZE.count - 2} />
  return box.branch.thread ? <ThreadBox thread={box.branch.thread} /> : <StageBox box={box} folding={folding} />
}

function lookOf({ branch, counts }: Box): string {
  if (counts) return 'pending'
  const { tone } = stateOf(branch)
  const pending = branch.stage && (branch.stage.replaced || !branch.stage.startedAt)
  return `${tone === 'accent' || tone === 'warn' ? `live ${tone}` : ''} ${pending ? 'pending' : ''}`
}

function showWhatGoesOn(graph: HTMLDivElement | null): void {
  const box = graph?.querySelector<HTMLElement>('.box.warn') ?? graph?.querySelector<HTMLElement>('.box.live')
  if (box) graph!.scrollLeft = box.offsetLeft + SIZE.width + SIZE.pad - graph!.clientWidth
}

export function Graph({ work: { root, threads } }: { work: Work }): ReactNode {
  const small = threads.length <= SMALL_RUN
  const folding = useFolding(useCallback(() => small, [small]))
  const { placed, width, height } = useMemo(() => layOut(growTree(root, folding)), [root, folding])
  return (
    <div ref={showWhatGoesOn} className="graph" tabIndex={0} role="group" aria-label="Threads and stages">
      <div style={{ width, height }}>
        <svg width={width} height={height} aria-hidden>
          {placed.flatMap(({ box, edges }) =>
            edges.map((edge) => <path key={edge} d={edge} className={lookOf(box)} />),
          )}
        </svg>
        {placed.map(({ box, x, y, height }) => (
          <div key={box.id} className={`box ${lookOf(box)}`} style={{ left: x, top: y, width: SIZE.width, height }}>
            <Inside box={box} folding={folding} />
          </div>
        ))}
      </div>
    </div>
  )
}
