import { Bell, BellOff, Bot, CheckCheck, Send } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useLive } from '../api/hooks'
import { useMe } from '../api/session'
import { useWatched } from '../api/stored'
import { KeptAsk } from '../asks/kept-ask'
import { OverviewDocument } from '../generated/operations'
import { Problem } from '../ui/form'
import { Empty, Loaded, More, Page, Section } from '../ui/page'
import { useKept, type Kept } from '../ui/steady'
import { counted } from '../ui/words'
import { useAttention, type Attention } from '../attention/attention'
import { isFailedTask } from '../attention/notices'
import { notifying, turnOnNotifications } from '../attention/notifications'
import {
  DenialItem,
  Dismiss,
  DismissDenials,
  StalledItem,
  StorageItem,
  UndeliverableItem,
  UpdateItem,
  YourMoveItem,
} from './rows'

const AT_A_TIME = 20

interface GroupProps<T> {
  title: string
  of: T[]
  /** Null if the list is a part of what there is, and the whole has no count. */
  count?: number | null
  actions?: ReactNode
  children(one: T): ReactNode
}

/** For what is only read and dismissed. */
function Group<T>({ title, of, count = of.length, actions, children }: GroupProps<T>): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME)
  if (of.length === 0) return null
  return (
    <Section title={title} count={count ?? undefined} actions={actions}>
      <ul className="items">{of.slice(0, limit).map(children)}</ul>
      <More more={of.length > limit ? () => setLimit(limit + AT_A_TIME) : undefined} />
    </Section>
  )
}

interface QueueProps<T> {
  title: string
  of: T[]
  unlisted: number
  cards?: boolean
  Row(props: Omit<Kept<T>, 'key'>): ReactNode
}

/** For what is acted on. What has been dealt with stays in its place, and says how. */
function Queue<T extends { id: string }>({ title, of, unlisted, cards, Row }: QueueProps<T>): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME)
  const { rows, tidy } = useKept(of, limit)
  if (rows.length === 0) return null
  const waiting = rows.filter(({ gone }) => !gone).length
  const shown = rows.map(({ key, ...row }) => <Row key={key} {...row} />)
  const clear = waiting < rows.length && (
    <button className="button quiet" onClick={tidy}>
      Clear finished
    </button>
  )
  return (
    <Section title={title} count={of.length + unlisted} actions={clear}>
      {cards ? <div className="stack">{shown}</div> : <ul className="items">{shown}</ul>}
      <More more={of.length > waiting ? () => setLimit(waiting + AT_A_TIME) : undefined} />
      {unlisted > 0 && (
        <p className="more small muted">The latest {unlisted.toLocaleString()} show as you deal with these.</p>
      )}
    </Section>
  )
}

/** With nothing to do, it says how the team is, or how to get one. */
function AllClear(): ReactNode {
  const { isAdmin, canWrite } = useMe()
  const overview = useLive(OverviewDocument, {}, { on: ['THREAD_CREATED', 'THREAD_CLOSED', 'AGENT_REGISTERED'] })
  return (
    <Loaded from={overview}>
      {({ agents, all, active }) =>
        agents.nodes.length === 0 && all === 0 ? (
          <Empty
            Icon={Bot}
            title="Welcome to Parley"
            actions={
              isAdmin && (
                <Link href="/agents" className="button primary">
                  Add your first agent
                </Link>
              )
            }
          >
            When an agent has a question, needs an approval or goes quiet, it shows here.{' '}
            {isAdmin ? 'Start by registering one' : 'An admin registers the first one'}, or run <code>parley demo</code>{' '}
            to watch a scripted team.
          </Empty>
        ) : all === 0 ? (
          <Empty
            Icon={Send}
            title="Your agents are ready for work"
            actions={
              canWrite && (
                <Link href="/new" className="button primary">
                  Delegate a task
                </Link>
              )
            }
          >
            Once they have some, their questions and approvals show here.
          </Empty>
        ) : (
          <Empty
            Icon={CheckCheck}
            title="Nothing needs you"
            actions={
              active > 0 && (
                <Link href="/threads?status=active" className="button">
                  See {counted(active, 'active thread')}
                </Link>
              )
            }
          >
            Escalated questions, approvals and stalled threads show here as they happen.
          </Empty>
        )
      }
    </Loaded>
  )
}

function Groups(attention: Attention): ReactNode {
  const { asks, yourMove, stalled, undeliverable, storage, denials, updates, news, unlisted, count } = attention
  const partial = news.before !== undefined
  return (
    <>
      <Group title="Storage" of={storage}>
        {(notice) => <StorageItem key={notice.id} notice={notice} />}
      </Group>
      <Queue title="Questions and approvals" of={asks} unlisted={unlisted.asks} cards Row={KeptAsk} />
      <Queue title="Your move" of={yourMove} unlisted={unlisted.yourMove} Row={YourMoveItem} />
      <Queue title="Stalled" of={stalled} unlisted={unlisted.stalled} Row={StalledItem} />
      {count === 0 && <AllClear />}
      {unlisted.alerts > 0 && (
        <p className="more small muted">
          {counted(unlisted.alerts, 'older failure')} will show as you dismiss those below.
        </p>
      )}
      <Group count={unlisted.alerts ? null : undefined} title="Failed tasks" of={undeliverable.filter(isFailedTask)}>
        {(notice) => <UndeliverableItem key={notice.id} notice={notice} />}
      </Group>
      <Group
        count={unlisted.alerts ? null : undefined}
        title="Undeliverable"
        of={undeliverable.filter((notice) => !isFailedTask(notice))}
      >
        {(notice) => <UndeliverableItem key={notice.id} notice={notice} />}
      </Group>
      <Group
        title="Access denied"
        of={denials}
        count={null}
        actions={
          denials.length > 1 && (
            <>
              <span className="small muted">The latest</span>
              <DismissDenials denials={denials}>Dismiss all</DismissDenials>
            </>
          )
        }
      >
        {(denial) => <DenialItem key={denial.id} denial={denial} />}
      </Group>
      <Group
        title="Updates"
        of={updates}
        count={partial ? null : undefined}
        actions={
          <>
            {partial && <span className="small muted">The latest of {counted(news.count, 'unread item')}</span>}
            {(updates.length > 1 || partial) && (
              <Dismiss items={updates.flatMap(({ items }) => items)} rest={news}>
                Dismiss all
              </Dismiss>
            )}
          </>
        }
      >
        {(update) => <UpdateItem key={update.href ?? ''} update={update} partial={partial} />}
      </Group>
    </>
  )
}

export function NeedsYou(): ReactNode {
  const attention = useAttention()
  const on = useWatched(notifying)
  const [message, setMessage] = useState<string>()
  const toggle = (
    <button
      className="button quiet"
      onClick={async () => (on ? notifying.set(false) : setMessage(await turnOnNotifications()))}
    >
      {on ? <Bell /> : <BellOff />} Notifications {on ? 'on' : 'off'}
    </button>
  )
  return (
    <Page title="Needs you" actions={toggle}>
      <div className="scroll">
        <div className="column">
          <Problem error={message ? { message } : null} />
          <Loaded from={attention}>{(data) => <Groups {...data} />}</Loaded>
        </div>
      </div>
    </Page>
  )
}
