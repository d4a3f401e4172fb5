import { CornerDownRight, ListFilter, MessageCircleQuestionMark } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { useLiveList } from '../api/hooks'
import { kindOfAsk, PriorityBadge } from '../asks/ask-card'
import { ConsultationsDocument, type AskDetailFragment, type EventKind } from '../generated/operations'
import { Between } from '../ui/actor'
import { ActorFilter, ClearFilters, SelectFilter, useFilters } from '../ui/filters'
import { Empty, Loaded, More, Page } from '../ui/page'
import { askState, Badge, StateIcon, STATES, type State } from '../ui/status'
import { Ago } from '../ui/time'
import { excerpt, label } from '../ui/words'

export const ASK_EVENTS: EventKind[] = ['CONSULTATION_OPENED', 'ASK_ESCALATED', 'ASK_RESOLVED', 'THREAD_DELETED']

const STATUSES = ['OPEN', 'ESCALATED', 'ANSWERED', 'EXPIRED', 'CANCELLED'] as const
const TYPES = ['CLARIFICATION', 'REVIEW', 'DEPENDENCY', 'ESCALATION'] as const

const optionsOf = (values: readonly string[]): Record<string, string> =>
  Object.fromEntries([['', 'any'], ...values.map((value) => [value.toLowerCase(), label(value)])])

export function broadcastOf(ask: AskDetailFragment): string | undefined {
  return (ask.__typename === 'Consultation' && ask.broadcastId) || undefined
}

/** Each broadcast's consultations together, and every other ask alone. */
export function byBroadcast(asks: AskDetailFragment[]): AskDetailFragment[][] {
  return [...Map.groupBy(asks, (ask) => broadcastOf(ask) ?? ask.id).values()]
}

type Tally = NonNullable<Extract<AskDetailFragment, { __typename: 'Consultation' }>['broadcast']>

/** How the ask's broadcast stands, if it went to several. */
export function tallyOf(ask: AskDetailFragment): Tally | undefined {
  return ask.__typename === 'Consultation' && ask.broadcast && ask.broadcast.count > 1 ? ask.broadcast : undefined
}

export function tallyText({ count, answeredCount, approvedCount, rejectedCount }: Tally): string {
  if (rejectedCount > 0) return `${rejectedCount} of ${count} rejected`
  return approvedCount > 0 ? `${approvedCount} of ${count} approved` : `${answeredCount} of ${count} answered`
}

/** It is green only if nobody's answer is missing. */
export function tallyState(tally: Tally): State {
  const short = tally.status === 'ANSWERED' && !tally.decision && tally.answeredCount < tally.count
  return short ? { ...STATES.ESCALATED, text: 'Partly answered' } : askState(tally)
}

function Row({ asks }: { asks: AskDetailFragment[] }): ReactNode {
  const ask = asks.find(({ resolvedAt }) => !resolvedAt) ?? asks[0]!
  const tally = tallyOf(ask)
  return (
    <Link href={`/consultations/${ask.id}`} className="line ask-line" data-row>
      <StateIcon state={tally ? tallyState(tally) : askState(ask)} />
      <span className="row">
        <bdi className="clip strong">{excerpt(ask.question)}</bdi>
        {ask.causedBy && (
          <Badge>
            <CornerDownRight /> Chain
          </Badge>
        )}
        {broadcastOf(ask) && <Badge>Broadcast</Badge>}
        {!ask.resolvedAt && <PriorityBadge priority={ask.priority} />}
      </span>
      <span className="who">
        <Between
          from={ask.from}
          to={tally ? null : ask.to}
          otherwise={tally ? `${tally.count} consultants` : 'people'}
        />
      </span>
      <span className="muted meter">{kindOfAsk(ask)}</span>
      <span className="muted waiting">{tally ? tallyText(tally) : askState(ask).text}</span>
      <span className="muted when">
        <Ago at={ask.createdAt} />
      </span>
    </Link>
  )
}

export function ConsultationList(): ReactNode {
  const filters = useFilters()
  const status = filters.oneOf('status', STATUSES)
  const filter = {
    status: status && [status],
    type: filters.oneOf('type', TYPES),
    from: filters.get('from'),
    to: filters.get('to'),
  }
  const log = useLiveList(
    ConsultationsDocument,
    { filter: { kind: 'CONSULTATION', ...filter } },
    { on: ASK_EVENTS, keep: true },
  )
  return (
    <Page title="Consultations">
      <div className="toolbar">
        <SelectFilter name="status" label="Status" options={optionsOf(STATUSES)} />
        <SelectFilter name="type" label="Type" options={optionsOf(TYPES)} />
        <ActorFilter name="from" label="From" />
        <ActorFilter name="to" label="To" />
        <ClearFilters quiet />
      </div>
      <Loaded from={log}>
        {(asks) =>
          asks.length > 0 ? (
            <div className="scroll">
              {byBroadcast(asks).map((group) => (
                <Row key={group[0]!.id} asks={group} />
              ))}
              <More more={log.more} />
            </div>
          ) : filters.clear ? (
            <Empty Icon={ListFilter} title="No consultation matches" actions={<ClearFilters />} />
          ) : (
            <Empty Icon={MessageCircleQuestionMark} title="No consultations yet">
              When an agent asks another for advice with <code>consult</code>, or several at once with{' '}
              <code>broadcast</code>, the question and its answers are logged here.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  )
}
