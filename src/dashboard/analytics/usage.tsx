import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { formatCost } from '../../protocol/usage.js'
import { readUpTo, useLiveRead, type Loading } from '../api/hooks'
import { request } from '../api/request'
import { hasSpent, Spent } from '../budgets/usage'
import { UsageByDocument, type SpentFragment, type UsageByQuery } from '../generated/operations'
import { Actor } from '../ui/actor'
import { TabFilter, useFilters } from '../ui/filters'
import { LoadedPart, More, Section } from '../ui/page'
import { label } from '../ui/words'
import { useNarrowed, useScope } from './scope'
import { Table } from './tables'

type Group = UsageByQuery['usageReport']['groups']['nodes'][number]

interface Report {
  by: 'AGENT' | 'MODEL' | 'DAY'
  total: SpentFragment
  groups: Group[]
  seconds: number
}

/** Polled for as the other figures are, with a rest that `restAfter` works out from how long a read took. */
export function useUsageReport(restAfter: (read: { seconds: number }) => number): Loading<Report> {
  const { filter, timeZone } = useScope()
  const by = useFilters().oneOf('usage', ['MODEL', 'DAY']) ?? 'AGENT'
  async function read(): Promise<Report> {
    const started = performance.now()
    let total!: SpentFragment
    const { nodes } = await readUpTo(Infinity, async (after) => {
      const { usageReport } = await request(UsageByDocument, { filter, by, timeZone, after })
      total = usageReport.total
      return usageReport.groups
    })
    return {
      by,
      total,
      groups: by === 'DAY' ? nodes.toReversed() : nodes,
      seconds: (performance.now() - started) / 1000,
    }
  }
  return useLiveRead(['UsageBy', filter, by], read, { keep: true, pollSeconds: restAfter })
}

const AT_FIRST = 12
const HEADINGS = ['Cost', 'Input tokens', 'Cached', 'Output tokens', 'With no price', 'Steps']

function Breakdown({ by, total, groups }: Report): ReactNode {
  const [rows, setRows] = useState(AT_FIRST)
  const narrowed = useNarrowed()
  return (
    <div className="stack tight">
      <div className="card">
        <Spent usage={total} />
      </div>
      {hasSpent(total) && (
        <Table
          name={`Usage of each ${by.toLowerCase()}`}
          headings={[label(by), ...HEADINGS]}
          rows={groups.slice(0, rows).map(({ label: name, agent, usage }) => ({
            key: agent?.id ?? name ?? '',
            head: agent ? (
              <Link href={narrowed('agent', agent.name)} className="row" data-row>
                <Actor who={agent} />
              </Link>
            ) : name ? (
              <bdi title={name}>{name}</bdi>
            ) : (
              <span className="muted">No model named</span>
            ),
            cells: [
              formatCost(usage),
              ...[usage.inputTokens, usage.cachedTokens, usage.outputTokens, usage.unpricedTokens, usage.steps].map(
                (count) => count.toLocaleString(),
              ),
            ],
          }))}
        />
      )}
      <More more={groups.length > rows ? () => setRows(rows * 4) : undefined} />
    </div>
  )
}

export function UsageSection({ from }: { from: Loading<Report> }): ReactNode {
  return (
    <Section
      title="Usage"
      actions={<TabFilter name="usage" label="Usage by" options={{ '': 'Agent', model: 'Model', day: 'Day' }} />}
    >
      <LoadedPart from={from} what="The usage">
        {(report) => <Breakdown {...report} />}
      </LoadedPart>
    </Section>
  )
}
