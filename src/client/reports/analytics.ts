// Each breakdown of `analytics`, read whole and laid out in rows. The CLI and the dashboard write the same CSV from it.
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core'
import * as api from '../generated/operations.js'
import { toCsv, type Cell } from './csv.js'

export type Request = <Data, Variables extends object>(
  document: DocumentTypeDecoration<Data, Variables> & { toString(): string },
  variables: Variables,
) => Promise<Data>

export type Report =
  | { by: 'total' | 'type'; data: api.TotalsFragment }
  | { by: 'time'; data: api.SeriesFragment }
  | { by: 'run'; data: api.RunCountsFragment[]; more: boolean }
  | { by: 'agent'; data: api.AgentCountsFragment[]; more: boolean }
  | { by: 'question'; data: api.RepeatFragment[]; more: boolean }

export interface ReportOptions {
  filter: api.AnalyticsFilter
  interval?: api.TimeInterval
  timeZone: string
  /** How many runs, agents or questions. All, unless told. */
  limit?: number
}

interface Paged<Node> {
  analytics: { page: { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor?: string | null } } }
}

const PAGE_SIZE = 500

export async function readReport(request: Request, by: Report['by'], options: ReportOptions): Promise<Report> {
  const { filter, interval, timeZone, limit = Infinity } = options
  async function readPages<Node>(
    document: DocumentTypeDecoration<Paged<Node>, api.AnalyticsByRunQueryVariables>,
  ): Promise<{ data: Node[]; more: boolean }> {
    const data: Node[] = []
    let pageInfo: Paged<Node>['analytics']['page']['pageInfo'] = { hasNextPage: true }
    while (pageInfo.hasNextPage && data.length < limit) {
      const first = Math.min(PAGE_SIZE, limit - data.length)
      const { analytics }: Paged<Node> = await request(document, { filter, first, after: pageInfo.endCursor })
      data.push(...analytics.page.nodes)
      pageInfo = analytics.page.pageInfo
    }
    return { data, more: pageInfo.hasNextPage }
  }
  switch (by) {
    case 'total':
    case 'type':
      return { by, data: (await request(api.AnalyticsTotalsDocument, { filter })).analytics.totals }
    case 'time':
      return { by, data: (await request(api.AnalyticsByTimeDocument, { filter, interval, timeZone })).analytics.byTime }
    case 'run':
      return { by, ...(await readPages(api.AnalyticsByRunDocument)) }
    case 'agent':
      return { by, ...(await readPages(api.AnalyticsByAgentDocument)) }
    case 'question':
      return { by, ...(await readPages(api.RepeatedQuestionsDocument)) }
  }
}

type Columns<Figures> = Record<string, (figures: Figures) => Cell>

const rounded = (rate: number | null | undefined): Cell => rate && Number(rate.toFixed(4))

const THREAD_COLUMNS: Columns<api.ThreadCountsFragment> = {
  threads: (threads) => threads.total,
  conversations: (threads) => threads.conversations,
  active: (threads) => threads.active,
  completed: (threads) => threads.completed,
  failed: (threads) => threads.failed,
  abandoned: (threads) => threads.abandoned,
  timed_out: (threads) => threads.timedOut,
  completion_rate: (threads) => rounded(threads.completion.rate),
  closed_with_questions: (threads) => threads.withQuestions.closed,
  completion_rate_with_questions: (threads) => rounded(threads.withQuestions.rate),
  closed_without_questions: (threads) => threads.withoutQuestions.closed,
  completion_rate_without_questions: (threads) => rounded(threads.withoutQuestions.rate),
}

const ASK_COLUMNS: Columns<api.AskCountsFragment> = {
  asks: (asks) => asks.total,
  unresolved: (asks) => asks.unresolved,
  answered: (asks) => asks.answered,
  expired: (asks) => asks.expired,
  cancelled: (asks) => asks.cancelled,
  approved: (asks) => asks.approved,
  rejected: (asks) => asks.rejected,
  reached_people: (asks) => asks.reachedPeople,
  escalations: (asks) => asks.escalations,
  escalation_rate: (asks) => rounded(asks.escalationRate),
  median_answer_seconds: (asks) => asks.medianAnswerSeconds,
  p95_answer_seconds: (asks) => asks.p95AnswerSeconds,
}

const USAGE_COLUMNS: Columns<api.UsageCountsFragment> = {
  cost: (usage) => usage.cost,
  estimated_cost: (usage) => (usage.cost == null ? null : usage.estimatedCost),
  input_tokens: (usage) => usage.inputTokens,
  cached_tokens: (usage) => usage.cachedTokens,
  output_tokens: (usage) => usage.outputTokens,
  unpriced_tokens: (usage) => usage.unpricedTokens,
  steps: (usage) => usage.steps,
}

const HEADINGS = [THREAD_COLUMNS, ASK_COLUMNS, USAGE_COLUMNS].flatMap((columns) => Object.keys(columns))

function cellsIn<Figures>(columns: Columns<Figures>, figures: Figures): Cell[] {
  return Object.values(columns).map((read) => read(figures))
}

function cellsOf({ threads, asks, usage }: api.CountsFragment): Cell[] {
  return [...cellsIn(THREAD_COLUMNS, threads), ...cellsIn(ASK_COLUMNS, asks), ...cellsIn(USAGE_COLUMNS, usage)]
}

function rowsOf({ by, data }: Report): Cell[][] {
  switch (by) {
    case 'total':
      return [HEADINGS, cellsOf(data)]
    case 'type':
      return [
        ['type', ...Object.keys(ASK_COLUMNS)],
        ...data.asks.byType.map((asks) => [asks.type, ...cellsIn(ASK_COLUMNS, asks)]),
      ]
    case 'time':
      return [
        [data.interval.toLowerCase(), 'start', 'end', ...HEADINGS],
        ...data.buckets.map((bucket) => [bucket.label, bucket.start, bucket.end, ...cellsOf(bucket)]),
      ]
    case 'run':
      return [['run', ...HEADINGS], ...data.map((row) => [row.run.key, ...cellsOf(row)])]
    case 'agent':
      return [
        ['agent', 'side', ...HEADINGS],
        ...data.flatMap((row) =>
          (['received', 'sent'] as const).map((side) => [row.actor.name, side, ...cellsOf(row[side])]),
        ),
      ]
    case 'question':
      return [
        ['question', 'count', 'last_asked_at', 'last_ask_id'],
        ...data.map(({ question, count, lastAskedAt, asks }) => [question, count, lastAskedAt, asks[0]?.id]),
      ]
  }
}

export function csvOf(report: Report): string {
  return toCsv(rowsOf(report))
}
