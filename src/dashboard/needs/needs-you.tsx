import { Bell, BellOff, Bot, CheckCheck, Send } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { useLive } from '../api/hooks'
import { useMe } from '../api/session'
import { useWatched } from '../api/stored'
import { AskCard } from '../asks/ask-card'
import { OverviewDocument } from '../generated/operations'
import { Problem } from '../ui/form'
import { Empty, Loaded, More, Page, Section } from '../ui/page'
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
  cards?: boolean
  actions?: ReactNode
  children(one: T): ReactNode
}

function Group<T>({ title, of, cards, actions, children }: GroupProps<T>): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME)
  if (of.length === 0) return null
  const shown = of.slice(0, limit).map(children)
  return (
    <Section title={title} count={of.length} actions={actions}>
      {cards ? <div className="stack">{shown}</div> : <ul className="items">{shown}</ul>}
      <More more={of.length > limit ? () => setLimit(limit + AT_A_TIME) : undefined} />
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

/** Under the pointer the cards keep their order and a new one goes last, so that a click lands on what was read. */
function Asks({ asks, moreAsks }: Pick<Attention, 'asks' | 'moreAsks'>): ReactNode {
  const [held, setHeld] = useState<string[]>([])
  const placeOf = ({ id }: { id: string }): number => (held.includes(id) ? held.indexOf(id) : held.length)
  if (asks.length === 0) return null
  return (
    <div
      className="section"
      onPointerEnter={() => setHeld(asks.map(({ id }) => id))}
      onPointerLeave={() => setHeld([])}
    >
      <Group
        title="Questions and approvals"
        of={asks.toSorted((a, b) => placeOf(a) - placeOf(b))}
        cards
        actions={moreAsks && <span className="small muted">These are the oldest. More are waiting.</span>}
      >
        {(ask) => <AskCard key={ask.id} ask={ask} showState={false} />}
      </Group>
    </div>
  )
}

function Groups(attention: Attention): ReactNode {
  const { asks, moreAsks, yourMove, stalled, undeliverable, storage, denials, updates, count } = attention
  return (
    <>
      {count === 0 && <AllClear />}
      <Group title="Storage" of={storage}>
        {(notice) => <StorageItem key={notice.id} notice={notice} />}
      </Group>
      <Asks asks={asks} moreAsks={moreAsks} />
      <Group title="Your move" of={yourMove}>
        {(thread) => <YourMoveItem key={thread.id} thread={thread} />}
      </Group>
      <Group title="Stalled" of={stalled}>
        {(thread) => <StalledItem key={`${thread.id} ${thread.stalledAt}`} thread={thread} />}
      </Group>
      <Group title="Failed tasks" of={undeliverable.filter(isFailedTask)}>
        {(notice) => <UndeliverableItem key={notice.id} notice={notice} />}
      </Group>
      <Group title="Undeliverable" of={undeliverable.filter((notice) => !isFailedTask(notice))}>
        {(notice) => <UndeliverableItem key={notice.id} notice={notice} />}
      </Group>
      <Group
        title="Access denied"
        of={denials}
        actions={denials.length > 1 && <DismissDenials denials={denials}>Dismiss all</DismissDenials>}
      >
        {(denial) => <DenialItem key={denial.id} denial={denial} />}
      </Group>
      <Group
        title="Updates"
        of={updates}
        actions={updates.length > 1 && <Dismiss items={updates.flatMap(({ items }) => items)}>Dismiss all</Dismiss>}
      >
        {(update) => <UpdateItem key={update.href ?? ''} update={update} />}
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
