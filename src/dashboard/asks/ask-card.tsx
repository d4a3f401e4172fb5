import { Hourglass, MessagesSquare, Workflow } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { Link } from 'wouter'
import { duration } from '../../client/reports/format.js'
import { Attachments } from '../content/attachments'
import { Text } from '../content/text'
import type { AskDetailFragment, AskStateFragment, Priority } from '../generated/operations'
import { Actor, Between } from '../ui/actor'
import { askState, Badge, pauseState, StateBadge } from '../ui/status'
import { Ago, Until } from '../ui/time'
import { label, titleOf } from '../ui/words'
import { AnswerForm } from './answer-form'
import { Stood } from './overtaken'

export function kindOfAsk(ask: AskDetailFragment): string {
  if (ask.purpose === 'PAUSE') return ask.pause ? pauseState(ask.pause).text : 'Pause'
  if (ask.purpose === 'STAGE') return 'Stage approval'
  return ask.needsApproval ? 'Approval' : label(ask.__typename === 'Question' ? ask.message.type : ask.type)
}

export function PriorityBadge({ priority }: { priority: Priority }): ReactNode {
  if (priority === 'MEDIUM') return null
  return (
    <Badge tone={priority === 'URGENT' ? 'bad' : priority === 'HIGH' ? 'warn' : 'neutral'}>{label(priority)}</Badge>
  )
}

export function Grounds({ ask }: { ask: AskStateFragment }): ReactNode {
  if (ask.confidence == null && ask.sources.length === 0) return null
  return (
    <div className="row wrap small muted">
      {ask.confidence != null && <span>{Math.round(ask.confidence * 100)}% confident</span>}
      {ask.sources.map((source, i) => (
        <bdi key={i} className="chip source">
          {source}
        </bdi>
      ))}
    </div>
  )
}

/** The answer, or else the way to give one, or why there will be none. */
export function Outcome({ ask }: { ask: AskStateFragment }): ReactNode {
  return <AnswerForm ask={ask}>{ask.resolvedAt && <Answer ask={ask} resolvedAt={ask.resolvedAt} />}</AnswerForm>
}

function Answer({ ask, resolvedAt }: { ask: AskStateFragment; resolvedAt: string }): ReactNode {
  if (!ask.answeredBy)
    return (
      <p className="muted">
        {label(ask.status)} <Ago at={resolvedAt} />, with no answer.
      </p>
    )
  return (
    <div className="outcome stack tight">
      <div className="row wrap small muted">
        {ask.answeredBy.id === ask.to?.id ? (
          askState(ask).text
        ) : (
          <>
            <Actor who={ask.answeredBy} /> {askState(ask).text.toLowerCase()}
          </>
        )}{' '}
        after {duration(Date.parse(resolvedAt) - Date.parse(ask.createdAt))}
      </div>
      <Text text={ask.answer ?? ''} by={ask.answeredBy} />
      <Grounds ask={ask} />
    </div>
  )
}

/** The question, and then each task, whose lines the server has marked as a quotation. */
function StageRequest({ question }: { question: string }): ReactNode {
  return (
    <div className="prose">
      {question.split('\n\n').map((paragraph, i) => {
        const [lead, ...quoted] = paragraph.split('\n> ')
        return (
          <Fragment key={i}>
            <p className={i === 0 ? 'strong' : undefined}>{lead}</p>
            {quoted.length > 0 && (
              <blockquote>
                <p dir="auto">{quoted.join('\n')}</p>
              </blockquote>
            )}
          </Fragment>
        )
      })}
    </div>
  )
}

export function AskBody({ ask }: { ask: AskDetailFragment }): ReactNode {
  if (ask.purpose === 'STAGE') return <StageRequest question={ask.question} />
  // The server's own words quote commands and titles, which are no Markdown.
  if (ask.purpose)
    return (
      <div className="prose">
        <p>{ask.pause?.explanation ?? ask.question}</p>
      </div>
    )
  return (
    <>
      <Text text={ask.question} by={ask.from} />
      {ask.__typename === 'Question' ? (
        <Attachments files={ask.message.attachments} />
      ) : (
        ask.context && (
          <div className="context">
            <Text text={ask.context} by={ask.from} />
          </div>
        )
      )}
    </>
  )
}

export function AskThread({ ask }: { ask: AskDetailFragment }): ReactNode {
  const at = ask.__typename === 'Question' ? `?at=${ask.message.sequence}` : ''
  if (ask.purpose && !ask.thread && ask.run)
    return (
      <Link href={`/runs/${ask.run.id}`} className="about small">
        <Workflow /> <bdi className="clip">{ask.run.key}</bdi>
      </Link>
    )
  return (
    ask.thread && (
      <Link href={`/threads/${ask.thread.id}${at}`} className="about small">
        <MessagesSquare /> <bdi className="clip">{titleOf(ask.thread)}</bdi>
      </Link>
    )
  )
}

export function AskCard({
  ask,
  showState = true,
  current = false,
}: {
  ask: AskDetailFragment
  showState?: boolean
  current?: boolean
}): ReactNode {
  return (
    <article
      className="card stack tight"
      data-row
      tabIndex={-1}
      aria-current={current || undefined}
      aria-label={`${kindOfAsk(ask)} from ${ask.from.name}`}
    >
      <div className="row wrap">
        <Between from={ask.from} to={ask.to} otherwise="people" />
        <Badge tone={ask.purpose === 'PAUSE' ? 'warn' : ask.needsApproval ? 'accent' : 'neutral'}>
          {kindOfAsk(ask)}
        </Badge>
        {!ask.purpose && <PriorityBadge priority={ask.priority} />}
        <span className="row push small muted">
          {showState && <StateBadge state={askState(ask)} />}
          {ask.resolvedAt || ask.purpose || ask.thread?.state === 'PAUSED' ? (
            <Ago at={ask.createdAt} />
          ) : (
            <>
              <Hourglass /> <Until at={ask.expiresAt} left />
            </>
          )}
        </span>
      </div>
      <div className="row">
        <AskThread ask={ask} />
        {!showState && ask.causedBy && (
          <Link href={`/consultations/${ask.id}`} className="about small nowrap">
            See what led to this
          </Link>
        )}
      </div>
      <AskBody ask={ask} />
      {showState ? (
        <Outcome ask={ask} />
      ) : (
        <AnswerForm ask={ask}>
          <Stood ask={ask} />
        </AnswerForm>
      )}
    </article>
  )
}
