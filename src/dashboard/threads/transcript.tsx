import { ArrowDown } from 'lucide-react'
import { Fragment, useDeferredValue, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { duration } from '../../client/reports/format.js'
import { isProgram, Text } from '../content/text'
import {
  type MessageDetailFragment,
  type StepGroupFragment,
  type ThreadDetailFragment,
  type ThreadQuery,
} from '../generated/operations'
import { showSought, useSought } from '../search/sought'
import { useStepGroups } from '../steps/reading'
import { StepFold } from '../steps/step-fold'
import { ReadFailure } from '../ui/page'
import { StateBadge, threadState } from '../ui/status'
import { Ago } from '../ui/time'
import { counted } from '../ui/words'
import { AsideLine, ofDecision, ofNote, type Aside } from './asides'
import { LiveDrafts, type Drafts } from './drafts'
import { Message, StatusFold } from './message'
import { useDecisions, type Reading } from './reading'

/** One message, one sender's STATUS messages in a row, the steps that follow a message, or a line between them. */
interface Entry {
  attempt: number
  messages?: MessageDetailFragment[]
  steps?: StepGroupFragment
  aside?: Aside
}

const timeOf = (one: StepGroupFragment | Aside): string => ('at' in one ? one.at : one.latest.startedAt)

function entriesOf(messages: MessageDetailFragment[], groups: StepGroupFragment[], asides: Aside[]): Entry[] {
  // A log goes on beside the messages that follow it, so it stays in view when they have pushed out its start.
  const earlier = groups.findLast(({ afterMessage }) => afterMessage < (messages[0]?.sequence ?? 0))
  const entries: Entry[] = earlier?.logs ? [{ attempt: earlier.attempt, steps: earlier }] : []
  const between = [...groups, ...asides].sort((a, b) => timeOf(a).localeCompare(timeOf(b)))
  const following = Map.groupBy(between, ({ afterMessage }) => afterMessage)
  for (const message of messages) {
    const before = entries.at(-1)?.messages
    const last = before?.[0]
    const folds =
      message.type === 'STATUS' &&
      last?.type === 'STATUS' &&
      last.from.id === message.from.id &&
      last.attempt === message.attempt
    if (folds) before!.push(message)
    else entries.push({ attempt: message.attempt, messages: [message] })
    for (const one of following.get(message.sequence) ?? [])
      entries.push(
        'at' in one ? { attempt: entries.at(-1)!.attempt, aside: one } : { attempt: one.attempt, steps: one },
      )
  }
  return entries
}

/** The window's first fold loses messages as it slides, and must not close for that. */
function keyOf({ messages, steps, aside }: Entry, first: number): string {
  if (aside) return aside.key
  if (steps) return `steps ${steps.firstSequence}`
  const { id, sequence, type } = messages![0]!
  return sequence === first && type === 'STATUS' ? 'first' : id
}

function Ending({
  thread,
  last,
}: {
  thread: ThreadDetailFragment
  last: MessageDetailFragment | undefined
}): ReactNode {
  if (!thread.completedAt) return null
  const note = thread.error ?? thread.result
  return (
    <div className="ending stack tight">
      <div className="row small muted">
        <StateBadge state={threadState(thread)} />
        <span>
          <Ago at={thread.completedAt} />, after{' '}
          {duration(Date.parse(thread.completedAt) - Date.parse(thread.createdAt))}
        </span>
      </div>
      {note && note !== last?.content && (
        <Text text={note} verbatim={thread.error != null || isProgram(thread.child)} />
      )}
    </div>
  )
}

const AT_END_PX = 40
/** About a screenful, which is drawn before the rest. */
const FIRST_DRAWN = 6

interface TranscriptProps {
  thread: NonNullable<ThreadQuery['thread']>
  messages: MessageDetailFragment[]
  reading: Reading
  drafts: Drafts
}

/** Laid out from the bottom, so the browser itself keeps the newest in view until the reader scrolls away. */
export function Transcript({ reading, drafts, ...given }: TranscriptProps): ReactNode {
  const { jumpTo } = reading
  const sought = useSought()
  const current = useMemo(
    () => ({ thread: given.thread, messages: given.messages, target: reading.target, moving: reading.moving }),
    [given.thread, given.messages, reading.target, reading.moving],
  )
  // Drawn in the background, so that a flood of messages never holds up a key press.
  const { thread, messages, target, moving } = useDeferredValue(
    current,
    current.target ? current : { ...current, messages: current.messages.slice(-FIRST_DRAWN), moving: true },
  )
  const scroller = useRef<HTMLDivElement>(null)
  const reached = useRef<typeof target>(undefined)
  const [away, setAway] = useState(false)
  const first = messages[0]?.sequence ?? 1
  const last = messages.at(-1)?.sequence ?? thread.messageCount
  const later = thread.messageCount - last
  const upTo = given.messages.at(-1)?.sequence ?? 0
  const outline = useStepGroups(
    thread.id,
    given.messages[0]?.sequence ?? 1,
    upTo < given.thread.messageCount ? upTo : undefined,
  )
  const notes = thread.notes.nodes
  const decided = useDecisions(thread.id)
  const decisions = decided.decisions
    .map((ask) => ofDecision(ask, messages))
    .filter(({ afterMessage }) => later === 0 || afterMessage !== last)
  const entries = entriesOf(messages, outline.data ?? [], [...notes.map(ofNote), ...decisions])
  const answers = new Map(
    messages.flatMap(({ type, ask, sequence }) => (type === 'ANSWER' && ask ? [[ask.id, sequence] as const] : [])),
  )

  useLayoutEffect(() => {
    if (!target || reached.current === target || moving) return
    reached.current = target
    if (target.sequence === 'end') return void scroller.current!.scrollTo({ top: 0 })
    const { sequence } = target
    const entry = [...scroller.current!.querySelectorAll<HTMLElement>('[data-sequence]')].findLast(
      ({ dataset }) => Number(dataset.sequence) <= sequence,
    )
    entry?.scrollIntoView({ block: 'center' })
    if (target.mark) (entry?.querySelector<HTMLElement>('[data-reply]') ?? entry)?.focus({ preventScroll: true })
    if (target.mark && entry) showSought(entry, sought)
  })

  return (
    <div className="transcript-frame">
      <div
        ref={scroller}
        className="transcript"
        role="log"
        aria-label="Messages"
        tabIndex={0}
        onScroll={({ currentTarget }) => {
          const above = currentTarget.scrollTop < -AT_END_PX
          setAway(above)
          // Until a jump has landed, this is the old window scrolling, and says nothing of where the reader wants to be.
          if (moving || reading.moving || reading.target !== reached.current) return
          if (above) reading.hold(first)
          else if (later === 0) reading.follow()
        }}
      >
        <div className="column">
          {first > 1 && given.messages[0]?.sequence !== 1 && (
            <div className="more row">
              <button className="button" onClick={() => reading.earlier(first, messages.length)}>
                Show earlier ({(first - 1).toLocaleString()})
              </button>
              <button className="button quiet" onClick={() => jumpTo(1)}>
                Go to the start
              </button>
            </div>
          )}
          {decided.more && <p className="more small muted">Only the latest {decisions.length} approvals show here.</p>}
          {notes[0] && notes[0].sequence > 1 && notes[0].afterMessage >= first && (
            <p className="more small muted">
              Of what was done to this thread, only the latest {notes.length} lines show here.
            </p>
          )}
          {entries.map((entry, i) => {
            const message = entry.messages?.[0]
            return (
              <Fragment key={keyOf(entry, first)}>
                {i > 0 && entries[i - 1]!.attempt !== entry.attempt && (
                  <div className="divider">Attempt {entry.attempt}</div>
                )}
                {entry.aside ? (
                  <AsideLine aside={entry.aside} />
                ) : !message ? (
                  <StepFold threadId={thread.id} group={entry.steps!} />
                ) : message.type === 'STATUS' ? (
                  <StatusFold
                    partial={(first > 1 && message.sequence === first) || (later > 0 && entry === entries.at(-1))}
                    messages={entry.messages!}
                    markedAt={target?.mark ? target.sequence : undefined}
                  />
                ) : (
                  <Message
                    message={message}
                    answerAt={answers.get(message.ask?.id ?? '')}
                    marked={target?.mark === true && target.sequence === message.sequence}
                    inReview={thread.review?.phase !== 'LANDING' && thread.review?.result?.id === message.id}
                    jumpTo={jumpTo}
                  />
                )}
              </Fragment>
            )
          })}
          <ReadFailure error={outline.error} what="The steps" retry={outline.refetch} />
          {later > 0 ? (
            <div className="more">
              <button className="button" onClick={() => reading.later(first, last)}>
                Show later ({later.toLocaleString()})
              </button>
            </div>
          ) : (
            <>
              {thread.attempt > (entries.at(-1)?.attempt ?? thread.attempt) && (
                <div className="divider">Attempt {thread.attempt}</div>
              )}
              {thread.status === 'ACTIVE' && <LiveDrafts threadId={thread.id} drafts={drafts} shownUpTo={last} />}
              <Ending thread={thread} last={messages.at(-1)} />
            </>
          )}
        </div>
      </div>
      {(later > 0 || away) && (
        <button className="button to-end" onClick={reading.toEnd}>
          <ArrowDown /> {later > 0 ? counted(later, 'later message') : 'Latest'}
        </button>
      )}
    </div>
  )
}
