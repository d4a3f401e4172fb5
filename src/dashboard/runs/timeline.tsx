import { ChevronDown, ChevronRight } from 'lucide-react'
import { useCallback, type ReactNode } from 'react'
import { Link } from 'wouter'
import { duration, timeSpan } from '../../client/reports/format.js'
import { Cost } from '../budgets/usage'
import type { RunAskFragment, RunStageFragment, RunThreadFragment } from '../generated/operations'
import { Actor } from '../ui/actor'
import { stageState, StateIcon, STATES, threadState } from '../ui/status'
import { useNow } from '../ui/time'
import { titleOf } from '../ui/words'
import { SMALL_RUN, tallyOf, useFolding, type Branch, type Folding } from './outline'
import type { Work } from './reading'
import { Scale, type When } from './scale'
import { CancelStageButton, summaryOf } from './stages'

function Axis({ scale }: { scale: Scale }): ReactNode {
  const { tick } = scale
  // A label at the very end would run into the next column.
  const ticks = Array.from({ length: Math.ceil((0.97 * scale.whole) / tick) }, (_, i) => i * tick)
  return (
    <div className="timeline-row axis small muted" aria-hidden>
      <span className="name">Task</span>
      <span className="agent-name">Agent</span>
      <span className="bars">
        {ticks.map((ms) => (
          <span key={ms} style={{ left: scale.shareOf(ms) }}>
            {timeSpan(ms / 1000)}
          </span>
        ))}
      </span>
      <span className="when took">Time</span>
      <span className="when cost">Cost</span>
    </div>
  )
}

function Took({ scale, from, to }: { scale: Scale; from: string; to: When }): ReactNode {
  return <span className="muted when took">{duration(scale.lengthOf(from, to))}</span>
}

interface LineProps {
  scale: Scale
  /** The indent, and the button that folds it. */
  lead: ReactNode
}

function StageLine({ stage, scale, lead }: LineProps & { stage: RunStageFragment }): ReactNode {
  const { name, startedAt, finishedAt } = stage
  const [state, summary] = [stageState(stage), summaryOf(stage)]
  return (
    <li className={`timeline-row stage ${startedAt ? '' : 'unstarted'}`}>
      <span className="row name">
        {lead}
        <StateIcon state={state} />
        <bdi className="clip strong">{name}</bdi>
        <span className={`clip small what ${state.tone === 'warn' ? 'toned warn' : 'muted'}`} title={summary}>
          {summary}
        </span>
        <CancelStageButton stage={stage} />
      </span>
      {startedAt && (
        <>
          <span className="bars">
            <span className={`bar thin ${state.tone}`} style={scale.place(startedAt, finishedAt)} />
          </span>
          <Took scale={scale} from={startedAt} to={finishedAt} />
        </>
      )}
    </li>
  )
}

interface ThreadLineProps extends LineProps {
  thread: RunThreadFragment
  asks: RunAskFragment[] | undefined
}

function ThreadLine({ thread, asks = [], scale, lead }: ThreadLineProps): ReactNode {
  const { id, child, parent, createdAt, completedAt, attempts, totalUsage } = thread
  const state = threadState(thread)
  const tone = thread.status === 'ACTIVE' ? 'accent' : state.tone
  const toneOf = ({ outcome }: (typeof attempts)[number]): string => (outcome ? STATES[outcome].tone : tone)
  return (
    <li className="timeline-row" data-row tabIndex={-1}>
      <span className="row name">
        {lead}
        <StateIcon state={state} />
        <Link href={`/threads/${id}`} className="clip" title={thread.title}>
          <bdi>{titleOf(thread)}</bdi>
        </Link>
      </span>
      <span className="row small agent-name">
        <Actor who={child ?? parent} />
      </span>
      <span className="bars">
        <span
          className={`bar ${attempts.length > 0 || (thread.status === 'ACTIVE' && thread.state) ? 'faint neutral' : tone}`}
          style={scale.place(createdAt, completedAt)}
        />
        {attempts.map((attempt, i) => (
          <span key={i} className={`bar ${toneOf(attempt)}`} style={scale.place(attempt.startedAt, attempt.endedAt)} />
        ))}
        {asks.map((ask) => (
          <span
            key={ask.id}
            className="bar warn"
            style={scale.place(ask.createdAt, ask.resolvedAt ?? completedAt)}
            title={`${ask.from.name} waited on ${ask.to?.name ?? 'people'} for ${duration(scale.lengthOf(ask.createdAt, ask.resolvedAt))}`}
          />
        ))}
      </span>
      <Took scale={scale} from={createdAt} to={completedAt} />
      <span className="muted when cost clip">{totalUsage.cost != null && <Cost usage={totalUsage} brief />}</span>
    </li>
  )
}

const MAX_INDENT = 6

function Indent({ depth }: { depth: number }): ReactNode {
  return <span className="indent" style={{ '--depth': Math.min(depth, MAX_INDENT) } as object} />
}

interface LinesProps {
  outer: Branch
  depth: number
  scale: Scale
  folding: Folding
  asks: Map<string | undefined, RunAskFragment[]>
}

/** What is inside a branch. */
function Lines({ outer, depth, ...shared }: LinesProps): ReactNode {
  const { scale, folding, asks } = shared
  const { shown, hidden } = folding.split(outer)
  const lines = shown.flatMap((branch) => {
    const { id, stage, thread, children } = branch
    const open = folding.split(branch).shown.length > 0
    const lead = (
      <>
        <Indent depth={depth} />
        {children.length > 0 ? (
          <button
            className="folder"
            aria-expanded={open}
            aria-label={`What is inside ${stage?.name ?? titleOf(thread!)}`}
            title={tallyOf(children)}
            onClick={() => folding.toggle(branch)}
          >
            {open ? <ChevronDown /> : <ChevronRight />}
          </button>
        ) : (
          <span className="folder" />
        )}
      </>
    )
    return [
      stage ? (
        <StageLine key={id} stage={stage} scale={scale} lead={lead} />
      ) : (
        <ThreadLine key={id} thread={thread!} asks={asks.get(id)} scale={scale} lead={lead} />
      ),
      (open || branch.urgency > 0) && <Lines key={`in ${id}`} outer={branch} depth={depth + 1} {...shared} />,
    ]
  })
  return (
    <>
      {lines}
      {hidden.length > 0 && (
        <li className="timeline-row rest">
          <span className="row name">
            <Indent depth={depth} />
            <span className="folder" />
            <button className="link small clip" onClick={() => folding.showMore(outer)}>
              Show more: {tallyOf(hidden)}
            </button>
          </span>
        </li>
      )}
    </>
  )
}

const KEY = {
  accent: 'At work',
  good: 'Handed in',
  bad: 'Failed',
  warn: 'Waiting for an answer',
  'faint neutral': 'Queued or in review',
}

export function Timeline({ work: { root, threads, stages, asks } }: { work: Work }): ReactNode {
  const small = threads.length <= SMALL_RUN
  const folding = useFolding(useCallback(({ stage }) => small && !!stage && !stage.replaced, [small]))
  const spans = [
    ...threads.map(({ createdAt, completedAt }): [string, When] => [createdAt, completedAt]),
    ...stages.flatMap(({ startedAt, finishedAt }): [string, When][] => (startedAt ? [[startedAt, finishedAt]] : [])),
  ]
  const times = spans.flat().flatMap((at) => (at ? [Date.parse(at)] : []))
  const going = spans.some(([, to]) => !to)
  const end = useNow((now) => Math.max(...times, going ? now : 0))
  const scale = new Scale(spans, end)
  return (
    <div className="timeline" style={{ '--tick': scale.shareOf(scale.tick) } as object}>
      <Axis scale={scale} />
      <ul>
        <Lines
          outer={root}
          depth={0}
          scale={scale}
          folding={folding}
          asks={Map.groupBy(asks, ({ thread }) => thread?.id)}
        />
      </ul>
      <p className="row wrap small muted key">
        {Object.entries(KEY).map(([look, text]) => (
          <span key={look} className="row">
            <span className={`bar ${look}`} /> {text}
          </span>
        ))}
        {scale.gaps.map(({ from, ms }) => (
          <span key={from}>
            At {timeSpan(scale.offsetOf(from) / 1000)}, {duration(ms)} in which nothing ran is left out.
          </span>
        ))}
      </p>
    </div>
  )
}
