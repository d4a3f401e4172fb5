// What holds it up, and the action that frees it.
import { useMemo, type ReactNode } from 'react'
import { Link } from 'wouter'
import { placeInQueue } from '../../client/reports/queue.js'
import { useMe } from '../api/session'
import { KeptAsk } from '../asks/kept-ask'
import { hrefOfWait, WaitFacts } from '../asks/waits'
import type { BlockerFragment } from '../generated/operations'
import { PauseBanner } from '../pauses/pause'
import { ActionButton } from '../threads/actions'
import { More, Section } from '../ui/page'
import { StateIcon, STATES, ThreadProgress, threadState } from '../ui/status'
import { useKept, type Kept } from '../ui/steady'
import { Ago } from '../ui/time'
import { excerpt, titleOf } from '../ui/words'
import type { Run } from './reading'
import { BLOCKERS } from './standing'

type Wait = NonNullable<BlockerFragment['wait']>

function sentenceOf(kind: BlockerFragment['kind'], { thread, waiter, waitingOn }: Wait): string {
  const [child, whom] = [thread?.child?.name, waitingOn?.name]
  const queue = thread && placeInQueue(thread)
  switch (kind) {
    case 'REVIEW':
      return `${child} has finished, and waits for ${whom ?? 'any operator'}. ${thread?.review?.why ?? ''}`
    case 'PERSON_TASK':
      return `${waiter.name} has given it to ${child}.`
    case 'STALL':
      return thread?.state === 'QUEUED' ? `${child} has not taken it up. ${queue ?? ''}` : `${child} has gone quiet.`
    case 'RETRY':
      return `${child} has put it off. ${excerpt(thread?.notBeforeReason ?? '')}`
    case 'AGENT_REVIEW':
      return thread?.review?.phase === 'LANDING'
        ? `${child} is landing it.`
        : `${whom} is reviewing the work of ${child}.`
    case 'WORK':
      return `${child} is at work on it.`
    case 'QUEUE':
      return queue ?? `It is in the queue of ${child}.`
    case 'PAUSE':
      return 'It is paused.'
    case 'APPROVAL':
    case 'QUESTION':
    case 'AGENT_QUESTION':
      return `${waiter.name} has asked ${whom ?? 'any participant'}.`
  }
}

function Actions({ kind, wait }: Pick<BlockerFragment, 'kind'> & { wait: Wait }): ReactNode {
  const { canWrite } = useMe()
  const { thread } = wait
  if (!thread) return null
  if (kind === 'WORK') return <ThreadProgress thread={thread} />
  if (kind === 'STALL' && canWrite)
    return (['Extend', 'Restart', 'Reassign'] as const).map((verb) => (
      <ActionButton key={verb} verb={verb} thread={thread} />
    ))
  return (
    (kind === 'REVIEW' || kind === 'PERSON_TASK') && (
      <Link href={`/threads/${thread.id}`} className={`button ${thread.review?.mayJudge ? 'primary' : ''}`}>
        {thread.review?.mayJudge ? 'Review' : 'Open'}
      </Link>
    )
  )
}

function Line({ kind, wait }: Pick<BlockerFragment, 'kind'> & { wait: Wait }): ReactNode {
  const { ask, thread } = wait
  const timed = !['WORK', 'QUEUE', 'AGENT_REVIEW'].includes(kind)
  return (
    <div className="item" data-row tabIndex={-1}>
      <StateIcon state={ask ? STATES.OPEN : threadState(thread!)} />
      <div className="what">
        <div className="clip strong">
          <Link href={hrefOfWait(wait)!} dir="auto">
            {ask ? excerpt(ask.question) : titleOf(thread!)}
          </Link>
        </div>
        <div className="small muted">
          <bdi>{sentenceOf(kind, wait)}</bdi>{' '}
          {timed ? (
            <WaitFacts wait={wait} />
          ) : (
            <>
              Began <Ago at={wait.since} />
            </>
          )}
        </div>
      </div>
      <div className="row wrap">
        <Actions kind={kind} wait={wait} />
      </div>
    </div>
  )
}

function Blocker({
  run,
  value: { kind, pause, wait },
  gone,
}: { run: Run } & Omit<Kept<BlockerFragment>, 'key'>): ReactNode {
  const thread = wait?.thread
  if (pause)
    return (
      <PauseBanner pause={pause} scope={thread ? { threadId: thread.id } : { run: run.key }} runId={run.id}>
        {thread && (
          <Link href={`/threads/${thread.id}`} className="link small" dir="auto">
            {titleOf(thread)}
          </Link>
        )}
      </PauseBanner>
    )
  if (wait?.ask) return <KeptAsk value={wait.ask} gone={gone} />
  return thread && <Line kind={kind} wait={wait} />
}

/** While anything needs a person, the work that goes on by itself is only counted. */
export function Blockers({ run, onMore }: { run: Run; onMore: (() => void) | undefined }): ReactNode {
  const { blockers, blockerCounts, outcome } = run
  const listed = useMemo(
    () => blockers.nodes.map((one) => ({ ...one, id: `${one.kind} ${(one.wait?.ask ?? one.wait?.thread)?.id}` })),
    [blockers],
  )
  const held = blockerCounts[0]?.needsPerson ?? false
  const shown = listed.filter(({ needsPerson }) => needsPerson === held)
  const total = blockerCounts.reduce((sum, { needsPerson, count }) => sum + (needsPerson === held ? count : 0), 0)
  const kept = useKept(held ? shown : [])
  // An ask stays to say how it ended.
  const rows = kept.rows.filter(({ gone, value }) => !gone || value.wait?.ask)
  const counts = (total > 1 || blockerCounts.length > 1) && (
    <span className="small muted">
      {blockerCounts.map(({ kind, count }) => `${count.toLocaleString()} ${BLOCKERS[kind].counted}`).join(' · ')}
    </span>
  )
  const more = <More more={total > shown.length ? onMore : undefined} />
  const clear = rows.some(({ gone }) => gone) && (
    <button className="link small nowrap" onClick={kept.tidy}>
      Clear finished
    </button>
  )
  return (
    <>
      {rows.length > 0 && (
        <Section
          title={held ? 'What holds it up' : 'What held it up'}
          actions={
            <>
              {held && counts} {clear}
            </>
          }
        >
          <div className={`blockers stack tight ${held ? 'held' : ''}`}>
            {rows.map(({ key, ...row }) => (
              <Blocker key={key} run={run} {...row} />
            ))}
          </div>
          {held && more}
        </Section>
      )}
      {!held && !outcome && (
        <Section title="What it is waiting for" actions={counts}>
          <div className="items">
            {shown.map(
              ({ id, kind, wait }) => (wait?.ask ?? wait?.thread) && <Line key={id} kind={kind} wait={wait} />,
            )}
            {total === 0 && (
              <p className="item muted">No task or question is waiting. It ends when its open threads close.</p>
            )}
          </div>
          {more}
        </Section>
      )}
    </>
  )
}
