import { Activity, Braces, Check, CheckCheck, CodeXml, CornerDownRight, EyeOff } from 'lucide-react'
import { memo, useState, type ReactNode } from 'react'
import { AnswerForm } from '../asks/answer-form'
import { Grounds, PriorityBadge } from '../asks/ask-card'
import { stoodText } from '../asks/overtaken'
import { Attachments } from '../content/attachments'
import { Code, Json } from '../content/code'
import { isProgram, Text } from '../content/text'
import type { MessageDetailFragment, MessageType, WhoFragment } from '../generated/operations'
import { Avatar } from '../ui/actor'
import { CopyButton } from '../ui/form'
import { askState, Badge, Progress, StateBadge, STATES, VERDICTS, type Tone } from '../ui/status'
import { Ago } from '../ui/time'
import { counted, excerpt, label } from '../ui/words'

const TONES: Partial<Record<MessageType, Tone>> = {
  QUESTION: 'accent',
  COMPLETION: 'good',
  ERROR: 'bad',
  ESCALATION: 'bad',
  ABORT: 'bad',
}

export function Sender({ who }: { who: WhoFragment }): ReactNode {
  return (
    <>
      <bdi className="strong clip">{who.name}</bdi>
      {who.__typename === 'Person' && <span className="badge human">Person</span>}
    </>
  )
}

function Missed({ deliveries }: Pick<MessageDetailFragment, 'deliveries'>): ReactNode {
  const names = deliveries.flatMap(({ missedAt, to }) => (missedAt ? to.name : []))
  if (names.length === 0) return null
  return (
    <p className="row small toned warn">
      <EyeOff />
      <span>
        Not seen: <bdi>{names.join(', ')}</bdi> stopped working here before it was given this message.
      </span>
    </p>
  )
}

function Seen({ deliveries }: Pick<MessageDetailFragment, 'deliveries'>): ReactNode {
  if (deliveries.length === 0) return null
  const names = (seen: boolean): string[] => [
    ...new Set(deliveries.filter(({ acknowledgedAt }) => !!acknowledgedAt === seen).map(({ to }) => to.name)),
  ]
  const [seen, unseen] = [names(true), names(false)]
  const title = [
    seen.length > 0 && `Seen by ${seen.join(', ')}`,
    unseen.length > 0 && `Not yet seen by ${unseen.join(', ')}`,
  ]
    .filter(Boolean)
    .join('. ')
  return (
    <span className="row seen" title={title}>
      {unseen.length === 0 ? <CheckCheck className="toned accent" /> : <Check />}
      {unseen.length === 0
        ? 'Seen'
        : seen.length === 0
          ? 'Not seen yet'
          : `Seen by ${seen.length} of ${seen.length + unseen.length}`}
    </span>
  )
}

interface MessageProps {
  message: MessageDetailFragment
  /** For a question: the sequence of its answer, if that is loaded. */
  answerAt: number | undefined
  marked: boolean
  /** Whether it is the result that waits for a verdict. */
  inReview: boolean
  jumpTo(sequence: number): void
}

function AskStanding({ message: { ask }, answerAt, jumpTo }: Omit<MessageProps, 'marked' | 'inReview'>): ReactNode {
  if (!ask) return null
  const stood = <bdi>{stoodText(ask)}</bdi>
  return (
    <AnswerForm ask={ask} className="open-ask">
      <div className="row small muted">
        <CornerDownRight />
        {answerAt ? (
          <button className="link quiet" onClick={() => jumpTo(answerAt)}>
            {stood}
          </button>
        ) : (
          <span className="clip">
            {stood}
            {ask.answer && `: ${excerpt(ask.answer)}`}
          </span>
        )}
      </div>
    </AnswerForm>
  )
}

export const Message = memo(function Message({ marked, inReview, ...props }: MessageProps): ReactNode {
  const { message, jumpTo } = props
  const { type, from, to, ask, content } = message
  const [source, setSource] = useState(false)
  const [metadata, setMetadata] = useState(false)
  const otherView = isProgram(from) ? 'Show as Markdown' : 'Show as sent'
  const answers = type === 'ANSWER' ? ask : null
  return (
    <article
      className={`message ${marked ? 'marked' : ''}`}
      data-sequence={message.sequence}
      data-row
      tabIndex={-1}
      aria-label={`${label(type)} from ${from.name}`}
    >
      <Avatar who={from} large />
      <div className="stack tight">
        <div className="row wrap byline">
          <Sender who={from} />
          {message.verdict ? (
            <StateBadge state={VERDICTS[message.verdict]} />
          ) : inReview ? (
            <StateBadge state={STATES.IN_REVIEW} />
          ) : type === 'CHAT' ? (
            to && (
              <span className="muted clip">
                to <bdi>{to.name}</bdi>
              </span>
            )
          ) : answers?.decision ? (
            <StateBadge state={askState(answers)} />
          ) : (
            <Badge tone={TONES[type]}>{ask?.needsApproval ? 'Approval' : label(type)}</Badge>
          )}
          {ask && !ask.resolvedAt && <PriorityBadge priority={ask.priority} />}
          <span className="small muted">
            <Ago at={message.createdAt} />
          </span>
          <span className="row push small muted">
            <span className="row tools">
              <button
                className="button icon"
                aria-label={otherView}
                title={otherView}
                aria-pressed={source}
                onClick={() => setSource(!source)}
              >
                <CodeXml />
              </button>
              <CopyButton text={content} what="message" />
            </span>
            {message.metadata != null && (
              <button
                className="button icon slight"
                aria-label="Metadata"
                title="Metadata"
                aria-expanded={metadata}
                onClick={() => setMetadata(!metadata)}
              >
                <Braces />
              </button>
            )}
            <Seen deliveries={message.deliveries.filter(({ missedAt }) => !missedAt)} />
          </span>
        </div>
        {answers && (
          <button className="quote clip" title="Go to the question" onClick={() => jumpTo(answers.message.sequence)}>
            <bdi className="strong">{answers.from.name}</bdi> {excerpt(answers.question)}
          </button>
        )}
        {source && !isProgram(from) ? (
          <Code text={content} />
        ) : (
          <Text text={content} verbatim={isProgram(from) && !source} />
        )}
        <Attachments files={message.attachments} />
        <Missed deliveries={message.deliveries} />
        {metadata && <Code text={JSON.stringify(message.metadata, null, 2)} language="json" />}
        {answers ? <Grounds ask={answers} /> : <AskStanding {...props} />}
      </div>
    </article>
  )
})

/** STATUS messages in a row, as the latest of them and one bar. */
export function StatusFold({
  messages,
  markedAt,
  partial,
}: {
  messages: MessageDetailFragment[]
  markedAt?: number | 'end'
  /** Whether the row may go on in messages that are not loaded. */
  partial: boolean
}): ReactNode {
  const marked = messages.some(({ sequence }) => sequence === markedAt)
  const [opened, setOpen] = useState<boolean>()
  const open = opened ?? marked
  const latest = messages.at(-1)!
  const progress = messages.findLast((message) => message.progress != null)?.progress
  return (
    <details
      className="status-fold"
      open={open}
      data-sequence={messages[0]!.sequence}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary data-row>
        <span className="state-icon">
          <Activity />
        </span>
        <span className="clip">
          <bdi className="strong">{latest.from.name}</bdi> {excerpt(latest.content)}
        </span>
        {progress != null && <Progress value={progress} />}
        <span className="small nowrap">
          {partial && 'at least '}
          {counted(messages.length, 'update')}
        </span>
      </summary>
      {open && (
        <ol>
          {messages.map((message) => (
            <li
              key={message.id}
              className={message.sequence === markedAt ? 'marked' : undefined}
              data-sequence={message.sequence}
              tabIndex={-1}
            >
              <span className="small muted">{message.progress != null && `${message.progress}%`}</span>
              <div className="stack tight">
                <Text text={message.content} by={message.from} />
                <Attachments files={message.attachments} />
                <Json title="Metadata" value={message.metadata} />
              </div>
              <span className="small muted">
                <Ago at={message.createdAt} />
              </span>
            </li>
          ))}
        </ol>
      )}
    </details>
  )
}
