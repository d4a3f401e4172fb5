import { HardDrive, Hourglass, MailWarning, ShieldX, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { AcknowledgeDocument } from '../../client/generated/operations.js'
import { useAction, useLiveRead } from '../api/hooks'
import { useMe } from '../api/session'
import { readWaits } from '../asks/waits'
import type { NoticeFragment } from '../generated/operations'
import { ActionButton } from '../threads/actions'
import { Actor } from '../ui/actor'
import { Problem } from '../ui/form'
import { STALLED, StateBadge, StateIcon, STATES } from '../ui/status'
import { Ago, Until } from '../ui/time'
import { counted, excerpt, titleOf } from '../ui/words'
import { dismissed, type Attention, type Denial, type Update } from '../attention/attention'
import { isFailedTask, NEWS, storageNews, subjectOf, undeliveredOf, type Subject } from '../attention/notices'

interface ItemProps {
  icon: ReactNode
  title: ReactNode
  detail: ReactNode
  children?: ReactNode
}

function Item({ icon, title, detail, children }: ItemProps): ReactNode {
  return (
    <li className="item" data-row tabIndex={-1}>
      {icon}
      <div className="what">
        <div className="clip strong">{title}</div>
        <div className="small muted">{detail}</div>
      </div>
      <div className="row wrap">{children}</div>
    </li>
  )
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

export function StalledItem({ thread }: { thread: Attention['stalled'][number] }): ReactNode {
  const filter = { threadId: thread.id }
  const waits = useLiveRead(['Waits', { filter }], () => readWaits(filter), {}).data
  return (
    <Item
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

export function YourMoveItem({ thread }: { thread: Attention['yourMove'][number] }): ReactNode {
  const href = `/threads/${thread.id}`
  return (
    <Item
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

export function Dismiss({ items, children }: { items: NoticeFragment[]; children?: ReactNode }): ReactNode {
  const action = useAction(AcknowledgeDocument)
  return (
    <>
      <Problem error={action.error} />
      <DismissButton onClick={() => action.run({ ids: items.map(({ id }) => id) })}>{children}</DismissButton>
    </>
  )
}

function DismissButton({ onClick, children }: { onClick(): void; children?: ReactNode }): ReactNode {
  return children ? (
    <button className="button quiet" onClick={onClick}>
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

export function UpdateItem({ update }: { update: Update }): ReactNode {
  // Later news of the thread, such as its closing, must not hide that a message was missed.
  const { reason, event } = update.items.find((item) => item.reason === 'MISSED') ?? update.items[0]!
  const missed = event.__typename === 'ThreadEvent' ? event.missed : undefined
  return (
    <Item
      icon={
        <span className="state-icon">
          <span className="dot accent" />
        </span>
      }
      title={<SubjectLink {...update} />}
      detail={
        <>
          {NEWS[reason]}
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
          {update.items.length > 1 && ` · and ${update.items.length - 1} more`}
        </>
      }
    >
      <Dismiss items={update.items} />
    </Item>
  )
}
