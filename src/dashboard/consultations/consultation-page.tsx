import { SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { readUpTo, useLiveRead } from '../api/hooks'
import { request } from '../api/request'
import { AskBody, AskCard, AskThread, kindOfAsk, Outcome } from '../asks/ask-card'
import { AskDocument, RelatedAsksDocument, type AskDetailFragment, type AskFilter } from '../generated/operations'
import { MarkSeen } from '../attention/attention'
import { ShowSought } from '../search/sought'
import { Actor, Between } from '../ui/actor'
import { Empty, Loaded, Page, Section } from '../ui/page'
import { askState, Badge, StateBadge } from '../ui/status'
import { Ago } from '../ui/time'
import { excerpt } from '../ui/words'
import { ASK_EVENTS, broadcastOf, byBroadcast, tallyOf, tallyState, tallyText } from './consultation-list'

/** One ask or one broadcast, and what it led to. */
interface Step {
  asks: AskDetailFragment[]
  next: Step[]
}

interface Chain {
  ask: AskDetailFragment
  root: Step
  cut: boolean
}

/** Each costs a request, and a chain has no limit of its own. */
const MAX_FOLLOWED = 40

async function related(filter: AskFilter): Promise<AskDetailFragment[]> {
  return (
    await readUpTo(500, async (after, first) => (await request(RelatedAsksDocument, { filter, after, first })).asks)
  ).nodes
}

/** What led to the ask, in a line, and everything that it led to. */
async function readChain(id: string): Promise<Chain | null> {
  const { ask } = await request(AskDocument, { id })
  if (!ask) return null
  const broadcastId = broadcastOf(ask)
  let root: Step = { asks: broadcastId ? await related({ broadcastId }) : [ask], next: [] }

  const queue = root.asks.map((one) => ({ id: one.id, step: root }))
  for (let i = 0; i < Math.min(queue.length, MAX_FOLLOWED); i++) {
    for (const asks of byBroadcast(await related({ causedBy: queue[i]!.id }))) {
      const step = { asks, next: [] }
      queue[i]!.step.next.push(step)
      queue.push(...asks.map((one) => ({ id: one.id, step })))
    }
  }
  let causeId = ask.causedBy?.id
  for (let i = 0; causeId && i < MAX_FOLLOWED; i++) {
    const { ask: cause } = await request(AskDocument, { id: causeId })
    if (cause) root = { asks: [cause], next: [root] }
    causeId = cause?.causedBy?.id
  }
  return { ask, root, cut: queue.length > MAX_FOLLOWED || causeId !== undefined }
}

function Broadcast({ asks }: { asks: AskDetailFragment[] }): ReactNode {
  const first = asks[0]!
  const tally = tallyOf(first)!
  return (
    <div className="stack">
      <article className="card stack tight" aria-label={`Broadcast from ${first.from.name}`}>
        <div className="row wrap">
          <Between from={first.from} otherwise={`${tally.count} consultants`} />
          <Badge>{kindOfAsk(first)}</Badge>
          <span className="row push small muted">
            <StateBadge state={{ ...tallyState(tally), text: tallyText(tally) }} />
            <Ago at={first.createdAt} />
          </span>
        </div>
        <AskThread ask={first} />
        <AskBody ask={first} />
      </article>
      <div className="side-by-side">
        {asks.map((ask) => (
          <article
            key={ask.id}
            className="card stack tight"
            data-row
            tabIndex={-1}
            aria-label={`Answer of ${ask.to?.name}`}
          >
            <div className="row">
              {ask.to && <Actor who={ask.to} />}
              <span className="push" />
              <StateBadge state={askState(ask)} />
            </div>
            <Outcome ask={ask} />
          </article>
        ))}
      </div>
    </div>
  )
}

function Steps({ step, currentId }: { step: Step; currentId: string | undefined }): ReactNode {
  const ask = step.asks[0]!
  return (
    <li>
      {tallyOf(ask) ? <Broadcast asks={step.asks} /> : <AskCard ask={ask} current={ask.id === currentId} />}
      {step.next.length > 0 && (
        <ol className="chain" aria-label="Asked in order to answer that">
          {step.next.map((next) => (
            <Steps key={next.asks[0]!.id} step={next} currentId={currentId} />
          ))}
        </ol>
      )}
    </li>
  )
}

export function ConsultationPage({ id }: { id: string }): ReactNode {
  const query = useLiveRead(['Chain', id], () => readChain(id), { on: ASK_EVENTS })
  return (
    <Page
      title={query.data ? excerpt(query.data.ask.question) : 'Consultation'}
      up={{ href: '/consultations', text: 'Consultations' }}
    >
      <MarkSeen href={`/consultations/${id}`} />
      <Loaded from={query}>
        {(chain) => {
          if (!chain)
            return (
              <Empty
                Icon={SearchX}
                title="There is no such consultation"
                actions={
                  <Link href="/consultations" className="button">
                    All consultations
                  </Link>
                }
              />
            )
          const linked = chain.root.next.length > 0
          return (
            <div className="scroll">
              <div className={`column ${broadcastOf(chain.ask) ? 'full' : ''}`}>
                <Section
                  title={linked ? 'Chain' : broadcastOf(chain.ask) ? 'Broadcast' : 'Consultation'}
                  actions={chain.cut && <span className="small muted">It goes on further than is shown.</span>}
                >
                  <ol>
                    <Steps step={chain.root} currentId={linked ? id : undefined} />
                  </ol>
                </Section>
                <ShowSought />
              </div>
            </div>
          )
        }}
      </Loaded>
    </Page>
  )
}
