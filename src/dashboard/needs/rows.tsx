import { HardDrive, Hourglass, MailWarning, ShieldX, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { AcknowledgeDocument } from '../../client/generated/operations.js'
import { useAction, useLive } from '../api/hooks'
import { useMe } from '../api/session'
import {
  ThreadEndingDocument,
  WaitsDocument,
  type NoticeFragment,
  type ThreadEndingQuery,
} from '../generated/operations'
import { ActionButton } from '../threads/actions'
import { Actor } from '../ui/actor'
import { Problem } from '../ui/form'
import { STALLED, StateBadge, StateIcon, STATES, threadState, VERDICTS } from '../ui/status'
import { keepHeight, type Kept } from '../ui/steady'
import { Ago, Until } from '../ui/time'
import { counted, excerpt, titleOf } from '../ui/words'
import { dismissEarlier, dismissed, type Attention, type Denial, type Inbox, type Update } from '../attention/attention'
import { endingOf, isFailedTask, NEWS, storageNews, subjectOf, undeliveredOf, type Subject } from '../attention/notices'

interface ItemProps {
  icon: ReactNode
  title: ReactNode
  detail: ReactNode
  /** The thread that has stopped needing the person. The row then keeps its room, and says what became of it. */
  goneId?: string | false
  children?: ReactNode
}

function Item({ icon, title, detail, goneId, children }: ItemProps): ReactNode {
  return (
    <li ref={keepHeight} className="item" data-row data-decides={!goneId || 'done'} tabIndex={-1}>
      {goneId ? <Became id={goneId} title={title} /> : <Words {...{ icon, title, detail }} />}
      {!goneId && <div className="row wrap">{children}</div>}
    </li>
  )
}

function Words({ icon, title, detail }: ItemProps): ReactNode {
  return (
    <>
      {icon}
      <div className="what">
        <div className="clip strong">{title}</div>
        <div className="small muted">{detail}</div>
      </div>
    </>
  )
}

/** The latest that was done to a thread, if that is how it came to need nobody. */
function lastAct({ notes, verdicts }: NonNullable<ThreadEndingQuery['thread']>): string {
  const [note, given] = [notes.nodes[0], verdicts.at(-1)]
  if (given && (!note || given.createdAt > note.at)) return `${VERDICTS[given.verdict!].text} by ${given.from.name}.`
  return note && note.kind !== 'STALLED' ? note.text : ''
}

function Became({ id, title }: { id: string; title: ReactNode }): ReactNode {
  const thread = useLive(ThreadEndingDocument, { id }, { on: ['THREAD_UPDATED', 'THREAD_CLOSED'] }).data?.thread
  const state = thread ? threadState(thread) : { ...STATES.PENDING, text: 'No longer needs you' }
  const detail = (
    <span className="row" role="status">
      <bdi className="clip">
        {state.text}. {thread && lastAct(thread)}
      </bdi>
    </span>
  )
  return <Words icon={<StateIcon state={state} />} title={title} detail={detail} />
}

function SubjectLink({ href, title }: Subject): ReactNode {
  return href ? (
    <Link href={href} dir="auto">
      {title}
    </Link>
  ) : (
    title
  )
}

function Left({ at }: { at: string | null | undefined }): ReactNode {
  return (
    at && (
      <span className="row small muted left">
        <Hourglass /> <Until at={at} left />
      </span>
    )
  )
}

export function StalledItem({ value: thread, gone }: Omit<Kept<Attention['stalled'][number]>, 'key'>): ReactNode {
  const filter = { threadId: thread.id, forAsk: false }
  const waits = useLive(WaitsDocument, { filter, first: 1 }, {}).data?.waits.nodes
  return (
    <Item
      goneId={gone && thread.id}
      icon={<StateIcon state={STALLED} />}
      title={<SubjectLink href={`/threads/${thread.id}`} title={titleOf(thread)} />}
      detail={
        <>
          <bdi>{thread.child?.name}</bdi> has gone quiet · flagged {thread.stalledAt && <Ago at={thread.stalledAt} />}
        </>
      }
    >
      <Left at={waits?.find(({ kind }) => kind === 'THREAD')?.nextAt} />
      {useMe().canWrite &&
        (['Restart', 'Reassign', 'Abort'] as const).map((verb) => (
          <ActionButton key={verb} verb={verb} thread={thread} />
        ))}
    </Item>
  )
}

export function YourMoveItem({ value: thread, gone }: Omit<Kept<Attention['yourMove'][number]>, 'key'>): ReactNode {
  const href = `/threads/${thread.id}`
  return (
    <Item
      goneId={gone && thread.id}
      icon={<StateIcon state={thread.review ? STATES.IN_REVIEW : STATES.ACTIVE} />}
      title={<SubjectLink href={href} title={titleOf(thread)} />}
      detail={
        thread.review ? (
          <>
            <bdi>{thread.child?.name}</bdi> has finished, and waits for{' '}
            {thread.review.why ? 'any operator. ' : 'your review'}
            <bdi>{thread.review.why}</bdi>
          </>
        ) : (
          <>
            <bdi>{thread.parent.name}</bdi> delegated this to you
          </>
        )
      }
    >
      {thread.state === 'PAUSED' ? <StateBadge state={STATES.PAUSED} /> : <Left at={thread.deadlineAt} />}
      <Link href={href} className="button">
        {thread.review ? 'Review' : 'Open'}
      </Link>
    </Item>
  )
}

/** With `rest`, it also dismisses the older news that was not read. */
export function Dismiss({
  items,
  rest,
  children,
}: {
  items: NoticeFragment[]
  rest?: Inbox
  children?: ReactNode
}): ReactNode {
  const action = useAction(AcknowledgeDocument)
  async function input(): Promise<{ ids: string[] }> {
    if (rest) await dismissEarlier(rest)
    return { ids: items.map(({ id }) => id) }
  }
  return (
    <>
      <Problem error={action.error} />
      <DismissButton onClick={() => action.run(input)}>{children}</DismissButton>
    </>
  )
}

function DismissButton({ onClick, children }: { onClick(): void; children?: ReactNode }): ReactNode {
  return children ? (
    <button className="button quiet" data-decides onClick={onClick}>
      {children}
    </button>
  ) : (
    <button className="button icon" aria-label="Dismiss" title="Dismiss" onClick={onClick}>
      <X />
    </button>
  )
}

export function UndeliverableItem({ notice }: { notice: NoticeFragment }): ReactNode {
  const item = undeliveredOf(notice)
  const subject = subjectOf(notice)
  return (
    <Item
      icon={
        <span className="state-icon bad">
          <MailWarning />
        </span>
      }
      title={subject.href ? <SubjectLink {...subject} /> : 'An inbox item'}
      detail={
        <>
          {item && isFailedTask(notice) ? (
            <>
              This task has failed, because <bdi>{item.recipient.name}</bdi> lost{' '}
              {counted(item.lapsedClaims, 'attempt')} at it in a row ·{' '}
            </>
          ) : (
            item && (
              <>
                The workers of <bdi>{item.recipient.name}</bdi> took this {item.reason.toLowerCase()}{' '}
                {counted(item.lapsedClaims, 'time')} and never finished ·{' '}
              </>
            )
          )}
          <Ago at={notice.event.at} />
        </>
      }
    >
      <Dismiss items={[notice]} />
    </Item>
  )
}

export function StorageItem({ notice }: { notice: NoticeFragment }): ReactNode {
  const { title, reason, mild } = storageNews(notice)
  return (
    <Item
      icon={
        <span className={`state-icon ${mild ? 'warn' : 'bad'}`}>
          <HardDrive />
        </span>
      }
      title={title}
      detail={
        <>
          {reason} · <Ago at={notice.event.at} />
        </>
      }
    >
      {useMe().isAdmin && (
        <Link href="/settings/workspace" className="button">
          See storage
        </Link>
      )}
      <Dismiss items={[notice]} />
    </Item>
  )
}

const REMEMBERED = 500

export function DismissDenials({ denials, children }: { denials: Denial[]; children?: ReactNode }): ReactNode {
  const dismiss = (): void => dismissed.set([...dismissed.get(), ...denials.map(({ id }) => id)].slice(-REMEMBERED))
  return <DismissButton onClick={dismiss}>{children}</DismissButton>
}

export function DenialItem({ denial }: { denial: Denial }): ReactNode {
  return (
    <Item
      icon={
        <span className="state-icon bad">
          <ShieldX />
        </span>
      }
      title={denial.actor && <Actor who={denial.actor} />}
      detail={
        <>
          {denial.reason} · <Ago at={denial.at} />
        </>
      }
    >
      <DismissDenials denials={[denial]} />
    </Item>
  )
}

export function UpdateItem({ update: { items }, partial }: { update: Update; partial: boolean }): ReactNode {
  // Later news must not hide that a message was missed, nor how something ended, least of all a failure.
  const endings = items.filter(endingOf)
  const ended = endings.find((item) => endingOf(item)!.tone === 'bad') ?? endings[0]
  const told = items.find((item) => item.reason === 'MISSED') ?? ended ?? items[0]!
  const { reason, event } = told
  const missed = event.__typename === 'ThreadEvent' ? event.missed : undefined
  return (
    <Item
      icon={
        ended ? (
          <StateIcon state={endingOf(ended)!} />
        ) : (
          <span className="state-icon">
            <span className="dot accent" />
          </span>
        )
      }
      title={<SubjectLink {...subjectOf(told)} />}
      detail={
        <>
          {endingOf(told)?.text ?? NEWS[reason]}
          {missed && (
            <>
              : “<bdi>{excerpt(missed.content)}</bdi>”
            </>
          )}
          {!missed && event.actor && (
            <>
              {' '}
              · <bdi>{event.actor.name}</bdi>
            </>
          )}{' '}
          · <Ago at={event.at} />
          {items.length > 1 && ` · and ${partial ? 'at least ' : ''}${items.length - 1} more`}
        </>
      }
    >
      <Dismiss items={items} />
    </Item>
  )
}
