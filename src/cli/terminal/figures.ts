// Analytics as tables.
import { percent, timeSpan } from '../../client/reports/format.js'
import type { Report } from '../../client/reports/analytics.js'
import type * as api from '../../client/generated/operations.js'
import { formatCost } from '../../protocol/usage.js'
import { styled, type Output } from './output.js'
import { oneLine, relative, shorten, widthOf } from './text.js'

const NAME_COLUMNS = 32
const QUESTION_COLUMNS = 200
const HEADINGS = ['THREADS', 'ACTIVE', 'COMPLETION', 'ASKS', 'ANSWERED', 'MEDIAN', 'P95', 'ESCALATION']

export interface Overview {
  totals: api.TotalsFragment
  byAgent: api.AgentCountsFragment[]
  byRun: api.RunCountsFragment[]
  repeatedQuestions: api.RepeatFragment[]
}

export const count = (value: number): string => value.toLocaleString('en-US')

function timesOf(asks: api.AskCountsFragment): string[] {
  return [timeSpan(asks.medianAnswerSeconds), timeSpan(asks.p95AnswerSeconds), percent(asks.escalationRate)]
}

function cellsOf({ threads, asks }: api.CountsFragment): string[] {
  const { total, active, completion } = threads
  return [
    count(total),
    count(active),
    percent(completion.rate),
    count(asks.total),
    count(asks.answered),
    ...timesOf(asks),
  ]
}

const tokensOf = (usage: api.UsageCountsFragment): number => usage.inputTokens + usage.outputTokens

function hasSpent({ usage }: api.CountsFragment): boolean {
  return usage.cost != null || tokensOf(usage) + usage.steps > 0
}

/** It has columns for usage only if any was reported. */
function printCounts(out: Output, headings: string[], rows: [names: string[], counts: api.CountsFragment][]): void {
  const spending = rows.some(([, counts]) => hasSpent(counts))
  const spent = (counts: api.CountsFragment): string[] =>
    spending ? [count(tokensOf(counts.usage)), hasSpent(counts) ? formatCost(counts.usage) : '–'] : []
  printTable(
    out,
    [...headings, ...HEADINGS, ...(spending ? ['TOKENS', 'COST'] : [])],
    rows.map(([names, counts]) => [...names, ...cellsOf(counts), ...spent(counts)]),
    headings.length,
  )
}

/** The first `names` columns are text. The rest are figures, which line up on the right. */
export function printTable(out: Output, headings: string[], rows: string[][], names = 1): void {
  if (rows.length === 0) return
  const room = out.columns < Infinity ? NAME_COLUMNS : Infinity
  const all = [headings, ...rows].map((row) => row.map((cell) => shorten(oneLine(cell), room)))
  const widths = headings.map((_, i) => all.reduce((widest, row) => Math.max(widest, widthOf(row[i] ?? '')), 0))
  for (const [place, row] of all.entries()) {
    const cells = row.map((cell, i) => {
      const space = ' '.repeat((widths[i] ?? 0) - widthOf(cell))
      return i < names ? cell + space : space + cell
    })
    out.line(styled(place === 0 ? 'dim' : undefined, cells.join('  ')))
  }
}

function printTotals(out: Output, totals: api.TotalsFragment): void {
  const { threads, asks, usage } = totals
  const parts = (total: number, counts: Record<string, number>): string => {
    const some = Object.entries(counts).flatMap(([name, value]) => (value > 0 ? `${count(value)} ${name}` : []))
    return some.length > 0 ? `${count(total)}: ${some.join(', ')}` : count(total)
  }
  const completed = ({ rate, completed, closed }: api.CompletedFragment): string =>
    closed > 0 ? `${percent(rate)} (${count(completed)} of ${count(closed)} closed)` : percent(rate)
  const { active, failed, abandoned } = threads
  const { answered, unresolved, expired, cancelled, escalations } = asks
  out.fields({
    Threads: parts(threads.total, {
      active,
      completed: threads.completed,
      failed,
      abandoned,
      'timed out': threads.timedOut,
    }),
    Conversations: threads.conversations > 0 && `${count(threads.conversations)} of those`,
    'Completion rate': completed(threads.completion),
    'With questions': completed(threads.withQuestions),
    'Without questions': completed(threads.withoutQuestions),
    Asks: parts(asks.total, { unresolved, answered, expired, cancelled }),
    'Time to answer':
      answered > 0
        ? `median ${timeSpan(asks.medianAnswerSeconds)}, 95th percentile ${timeSpan(asks.p95AnswerSeconds)}`
        : timeSpan(null),
    'Escalation rate':
      percent(asks.escalationRate) + (asks.total > 0 ? ` (${count(escalations)} of ${count(asks.total)})` : ''),
    Cost: hasSpent(totals) && formatCost(usage),
    Tokens: tokensOf(usage) > 0 && `${count(usage.inputTokens)} in, ${count(usage.outputTokens)} out`,
    Steps: usage.steps > 0 && count(usage.steps),
  })
}

function printTypes(out: Output, types: api.TotalsFragment['asks']['byType']): void {
  printTable(
    out,
    ['TYPE', 'ASKS', 'UNRESOLVED', 'ANSWERED', 'EXPIRED', 'CANCELLED', 'MEDIAN', 'P95', 'ESCALATION'],
    types.map((asks) => [
      asks.type.toLowerCase(),
      ...[asks.total, asks.unresolved, asks.answered, asks.expired, asks.cancelled].map(count),
      ...timesOf(asks),
    ]),
  )
}

function printQuestions(out: Output, repeats: api.RepeatFragment[]): void {
  if (repeats.length === 0) return
  const rows = repeats.map(({ count: times, lastAskedAt, asks, question }) => [
    `${count(times)}×`,
    relative(lastAskedAt),
    styled('dim', asks[0]?.id ?? ''),
    shorten(oneLine(question), QUESTION_COLUMNS),
  ])
  out.table(['ASKED', 'LAST', 'LAST ASK', 'QUESTION'], rows)
}

export function printReport(out: Output, { by, data }: Report): void {
  switch (by) {
    case 'total':
      return printTotals(out, data)
    case 'type':
      return printTypes(out, data.asks.byType)
    case 'question':
      return printQuestions(out, data)
    case 'time':
      return printCounts(
        out,
        [data.interval],
        data.buckets.map((bucket) => [[bucket.label], bucket]),
      )
    case 'run':
      return printCounts(
        out,
        ['RUN'],
        data.map((row) => [[row.run.key], row]),
      )
    case 'agent': {
      const rows = data.flatMap((row) =>
        (['received', 'sent'] as const)
          .filter((side) => row[side].threads.total + row[side].asks.total > 0 || hasSpent(row[side]))
          .map((side): [string[], api.CountsFragment] => [[row.actor.name, side], row[side]]),
      )
      return printCounts(out, ['AGENT', 'SIDE'], rows)
    }
  }
}

export function printOverview(out: Output, { totals, byAgent, byRun, repeatedQuestions }: Overview): void {
  printTotals(out, totals)
  const types = totals.asks.byType.filter(({ total }) => total > 0)
  if (types.length > 0) out.line()
  printTypes(out, types)
  const reports = [
    { by: 'agent', data: byAgent, more: false },
    { by: 'run', data: byRun, more: false },
    { by: 'question', data: repeatedQuestions, more: false },
  ] satisfies Report[]
  for (const report of reports) {
    if (report.data.length > 0) out.line()
    printReport(out, report)
  }
}
