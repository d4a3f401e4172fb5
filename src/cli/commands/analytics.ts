import type { Command } from 'commander'
import type { TimeZone } from '../../base/time-zone.js'
import { csvOf, readReport, type Report, type Request } from '../../client/reports/analytics.js'
import { AnalyticsOverviewDocument, type TimeInterval } from '../../client/generated/operations.js'
import { usage } from '../terminal/exit.js'
import { examples, listed, oneOf, whole } from '../session/flags.js'
import type { Io } from '../terminal/io.js'
import { localZone, readPeriod, sinceOption, timeZone, untilOption, type Period } from '../session/period.js'
import { act } from '../session/session.js'
import { printOverview, printReport } from '../terminal/figures.js'

const GROUPINGS = ['hour', 'day', 'week', 'month', 'run', 'agent', 'type', 'question'] as const
const INTERVALS: Record<string, TimeInterval> = { hour: 'HOUR', day: 'DAY', week: 'WEEK', month: 'MONTH' }
const OVERVIEW_ROWS = 10
const TABLE_ROWS = 50

interface Flags extends Period {
  run?: string
  agent?: string
  by?: (typeof GROUPINGS)[number]
  timeZone?: TimeZone
  limit?: number
  csv?: boolean
}

export function addAnalytics(program: Command, io: Io): void {
  const command = program
    .command('analytics')
    .description('count threads and asks, and see how they ended and what they cost')
    .addOption(sinceOption())
    .addOption(untilOption())
    .option('--run <key>', "one run's")
    .option('--agent <name>', 'what this agent or person sent or received')
    .option('--by <grouping>', listed(GROUPINGS), oneOf(GROUPINGS))
    .option('--time-zone <name>', "for dates and groupings (default: this machine's)", timeZone)
    .option(
      '-n, --limit <count>',
      'how many runs, agents or questions (default: all, in CSV or JSON with --by)',
      whole(1),
    )
    .option('--csv', 'print CSV, for a spreadsheet')
    .addHelpText(
      'after',
      examples(
        'parley analytics --since 7d',
        'parley analytics --by question --agent Architect',
        'parley analytics --since 2030-01-01 --until 2030-01-31 --by day --csv > january.csv',
      ),
    )
  act(command, io, async (session, flags: Flags) => {
    const { by, csv, run, agent } = flags
    if (csv && session.json) throw usage('Give --csv or --json, not both.')
    const zone = flags.timeZone ?? localZone(io)
    const filter = { ...(await readPeriod(session, flags, zone)), run, agent }

    if (!by && !csv) {
      const rows = flags.limit ?? OVERVIEW_ROWS
      const variables = { filter, overTime: false, agents: rows, runs: rows, questions: rows }
      const { totals, byAgent, byRun, repeatedQuestions } = (
        await session.request(AnalyticsOverviewDocument, variables)
      ).analytics
      const overview = {
        totals,
        byAgent: byAgent.nodes,
        byRun: byRun.nodes,
        repeatedQuestions: repeatedQuestions.nodes,
      }
      session.print(overview, printOverview)
      if (totals.threads.total + totals.asks.total === 0) session.remark('There are no such threads or asks.')
      const cut = Object.entries({ agent: byAgent, run: byRun, question: repeatedQuestions })
      const flagsForMore = cut.filter(([, page]) => page.pageInfo.hasNextPage).map(([name]) => `--by ${name}`)
      if (flagsForMore.length > 0) session.remark(`There are more: see ${flagsForMore.join(', ')}.`)
      return
    }

    const interval = INTERVALS[by ?? '']
    const limit = flags.limit ?? (csv || session.json ? undefined : TABLE_ROWS)
    const request: Request = (document, variables) => session.request(document, variables)
    const grouping = interval ? 'time' : ((by ?? 'total') as Report['by'])
    const report = await readReport(request, grouping, { filter, interval, timeZone: zone.name, limit })
    if (csv) session.out.write(csvOf(report))
    else session.print(report.by === 'type' ? report.data.asks.byType : report.data, (out) => printReport(out, report))
    if (report.by === 'time' && !csv) session.remark(`Times are in ${zone.name}.`)
    if ('more' in report && report.more) session.remark(`These are the first ${limit}. Raise --limit for more.`)
    if ('more' in report && report.data.length === 0)
      session.remark(by === 'question' ? 'No question was asked twice.' : `No ${by} has such threads or asks.`)
  })
}
