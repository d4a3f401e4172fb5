import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { placeInQueue } from '../../client/reports/queue.js'
import { useAction } from '../api/hooks'
import { useMe } from '../api/session'
import { awaited, keyOfWait, useWaits, WaitFacts } from '../asks/waits'
import { ThreadSpending } from '../budgets/spending'
import { Json } from '../content/code'
import { RemoveParticipantDocument, type ThreadDetailFragment, type WhoFragment } from '../generated/operations'
import { Actor } from '../ui/actor'
import { Problem } from '../ui/form'
import { More } from '../ui/page'
import { askState, StateBadge, StateIcon, ThreadProgress, threadState, waitsOnPeople, type State } from '../ui/status'
import { useKept } from '../ui/steady'
import { Ago, Until } from '../ui/time'
import { excerpt, titleOf } from '../ui/words'
import { ActionButton, type Verb } from './actions'
import { Attempts } from './attempts'
import { useLinks } from './reading'

type Props = { thread: ThreadDetailFragment }

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    children && (
      <>
        <dt>{name}</dt>
        <dd>{children}</dd>
      </>
    )
  )
}

function Facts({ thread }: Props): ReactNode {
  const active = thread.status === 'ACTIVE'
  return (
    <dl className="facts">
      <Fact name="Status">
        <StateBadge state={threadState(thread)} />
      </Fact>
      <Fact name="Queue">{!thread.notBefore && placeInQueue(thread)}</Fact>
      <Fact name="Progress">
        {thread.progress != null && thread.status !== 'COMPLETED' && <ThreadProgress thread={thread} />}
      </Fact>
      <Fact name="Waiting on">
        {thread.waitingOn ? <Actor who={thread.waitingOn} /> : waitsOnPeople(thread) && 'Any person'}
      </Fact>
      <Fact name="Run">
        <Link href={`/runs/${thread.run.id}`} className="clip">
          {thread.run.key}
        </Link>
      </Fact>
      <Fact name="Stage">{thread.stage?.name}</Fact>
      <Fact name="Part of">
        {thread.outerThread && (
          <Link href={`/threads/${thread.outerThread.id}`} className="clip">
            {titleOf(thread.outerThread)}
          </Link>
        )}
      </Fact>
      <Fact name="Reviewers">{thread.reviewers.map(({ name }) => name).join(', then ')}</Fact>
      <Fact name="Retries">{thread.retries > 0 && `Up to ${thread.retries}`}</Fact>
      <Fact name="Capability">{thread.capability}</Fact>
      <Fact name="Topics">{thread.topics.join(', ')}</Fact>
      <Fact name="Files">{thread.files.length > 0 && <code>{thread.files.join('\n')}</code>}</Fact>
      <Fact name="Opened">
        <Ago at={thread.createdAt} />
      </Fact>
      <Fact name="Imported">{thread.importedAt && <Ago at={thread.importedAt} />}</Fact>
      <Fact name="Source id">{thread.sourceId && <code>{thread.sourceId}</code>}</Fact>
      <Fact name="Deadline">
        {active && thread.deadlineAt && (thread.pause ? 'Stopped while paused' : <Until at={thread.deadlineAt} />)}
      </Fact>
      <Fact name="Attempt">{thread.attempt > 1 && thread.attempt}</Fact>
      <Fact name="Questions">{thread.maxQuestions != null && `${thread.questionCount} of ${thread.maxQuestions}`}</Fact>
      <Fact name="Messages">{thread.messageCount.toLocaleString()}</Fact>
    </dl>
  )
}

function Waits({ thread }: Props): ReactNode {
  const { data: waits, more } = useWaits({ threadId: thread.id })
  if (thread.importedAt)
    return (
      <section className="stack tight">
        <h2>Why nothing happens</h2>
        <p>
          It was active where it came from. Here nobody has been told of it and no timer runs, until somebody acts on
          it.
        </p>
      </section>
    )
  if (!waits?.length) return null
  return (
    <section className="stack tight">
      <h2>Why it is waiting</h2>
      {waits.map((wait) => (
        <div key={keyOfWait(wait)}>
          <p>
            <bdi className="strong">{wait.waiter.name}</bdi> waits for {awaited(wait)}.
          </p>
          <WaitFacts wait={wait} />
        </div>
      ))}
      <More more={more} />
    </section>
  )
}

function Participant({ thread, who, gone }: Props & { who: WhoFragment; gone: boolean }): ReactNode {
  const removing = useAction(RemoveParticipantDocument)
  const removable = useMe().canWrite && thread.status === 'ACTIVE'
  const part = gone
    ? 'no longer here'
    : who.id === thread.child?.id
      ? 'child'
      : who.id === thread.parent.id && (thread.child ? 'parent' : 'started it')
  return (
    <li>
      <div className="row">
        <Actor who={who} />
        {part ? (
          <span className="push small muted nowrap">{part}</span>
        ) : (
          removable && (
            <button
              className="button icon push"
              data-decides
              aria-label={`Remove ${who.name}`}
              title="Remove"
              onClick={() => removing.run({ threadId: thread.id, name: who.name })}
            >
              <X />
            </button>
          )
        )}
      </div>
      <Problem error={removing.error} />
    </li>
  )
}

function Links({
  title,
  links,
  more,
}: {
  title: string
  more: boolean | undefined
  links: { href: string; text: string; state: State }[] | undefined
}): ReactNode {
  if (!links?.length) return null
  return (
    <section>
      <h2>
        {title}
        {more && ` (the latest ${links.length})`}
      </h2>
      {links.map(({ href, text, state }) => (
        <Link key={href} href={href} className="nav-link">
          <StateIcon state={state} /> <bdi className="clip">{text}</bdi>
        </Link>
      ))}
    </section>
  )
}

function verbsFor({ status, child }: ThreadDetailFragment): Verb[] {
  if (status !== 'ACTIVE') return ['Delete']
  return child ? ['Extend', 'Restart', 'Reassign', 'Invite', 'Close', 'Abort'] : ['Invite', 'Close']
}

export function Details({ thread }: Props): ReactNode {
  const { canWrite } = useMe()
  const links = useLinks(thread.id)
  const participants = useKept(thread.participants).rows
  return (
    <aside className="details" aria-label="Details" tabIndex={0}>
      <section className="stack tight">
        <Facts thread={thread} />
        <Json title="Arguments" value={thread.arguments} />
        <Json title="Metadata" value={thread.metadata} />
      </section>
      {canWrite && (
        <section className="verbs" aria-label="Step in">
          {verbsFor(thread).map((verb) => (
            <ActionButton key={verb} verb={verb} thread={thread} />
          ))}
        </section>
      )}
      {thread.status === 'ACTIVE' && <Waits thread={thread} />}
      <ThreadSpending thread={thread} />
      <Attempts thread={thread} />
      <section>
        <h2>Participants</h2>
        <ul className="people">
          {participants.map(({ key, value, gone }) => (
            <Participant key={key} thread={thread} who={value} gone={gone} />
          ))}
        </ul>
      </section>
      <Links
        title="Sub-threads"
        more={links?.thread?.subThreads.pageInfo.more}
        links={links?.thread?.subThreads.nodes.map((one) => ({
          href: `/threads/${one.id}`,
          text: titleOf(one),
          state: threadState(one),
        }))}
      />
      <Links
        title="Consultations"
        more={links?.asks.more}
        links={links?.asks.nodes.map((ask) => ({
          href: `/consultations/${ask.id}`,
          text: excerpt(ask.question),
          state: askState(ask),
        }))}
      />
    </aside>
  )
}
