import { InvalidArgumentError, type Command } from 'commander'
import { readIsoTime } from '../../base/iso-time.js'
import { TimeZone } from '../../base/time-zone.js'
import { csvOf, readReport, type Report, type Request } from '../../client/analytics/reports.js'
import { AnalyticsOverviewDocument, type TimeInterval } from '../../client/generated/operations.js'
import { usage } from '../exit.js'
import { examples, listed, oneOf, whole } from '../flags.js'
import * as api from '../generated/operations.js'
import type { Io } from '../io.js'
import { act, type Session } from '../session.js'
import { printOverview, printReport } from '../terminal/figures.js'

const GROUPINGS = ['hour', 'day', 'week', 'month', 'run', 'agent', 'type', 'question'] as const
const INTERVALS: Record<string, TimeInterval> = { hour: 'HOUR', day: 'DAY', week: 'WEEK', month: 'MONTH' }
const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 }
const DAY = 86_400_000
const OVERVIEW_ROWS = 10
const TABLE_ROWS = 50

/** A time as it was typed. What it means can depend on the zone, and on the server's clock. */
type Moment = { ago: number } | { daysBack: number } | NonNullable<ReturnType<typeof readIsoTime>>

interface Flags {
  since?: Moment
  until?: Moment
  run?: string
  agent?: string
  by?: (typeof GROUPINGS)[number]
  timeZone?: TimeZone
  limit?: number
  csv?: boolean
}

function moment(typed: string): Moment {
  const text = typed.trim().toLowerCase()
  if (text === 'today' || text === 'yesterday') return { daysBack: Number(text === 'yesterday') }
  const [, amount, unit = ''] = /^(\d{1,4}(?:\.\d+)?) ?([smhdw])$/.exec(text) ?? []
  const time = amount === undefined ? readIsoTime(text) : { ago: Number(amount) * (UNITS[unit] ?? 0) }
  if (time) return time
  throw new InvalidArgumentError(
    'It must be a time ago such as 30m, 12h, 7d or 4w, today, yesterday, or a real date such as 2030-01-31 or "2030-01-31 09:30".',
  )
}

function timeZone(name: string): TimeZone {
  const zone = TimeZone.named(name.trim())
  if (zone) return zone
  throw new InvalidArgumentError('It must be an IANA name, such as Asia/Seoul or UTC.')
}

function localZone({ env }: Io): TimeZone {
  const named = (name: string | undefined): TimeZone | undefined => (name ? TimeZone.named(name) : undefined)
  return named(env.TZ) ?? named(Intl.DateTimeFormat().resolvedOptions().timeZone) ?? timeZone('UTC')
}

/** A day that ends a range is part of it. */
async function instantOf(session: Session, time: Moment, zone: TimeZone, { ending = false } = {}): Promise<string> {
  const now = async (): Promise<number> => Date.parse((await session.request(api.ServerTimeDocument, {})).now)
  const midnight = (wall: number): number => zone.instantAt(Math.floor(wall / DAY + Number(ending)) * DAY)
  let instant: number
  if ('ago' in time) instant = (await now()) - time.ago
  else if ('daysBack' in time) instant = midnight(zone.wallAt(await now()) - time.daysBack * DAY)
  else if (time.dateOnly) instant = midnight(time.wall)
  else instant = time.offset === undefined ? zone.instantAt(time.wall) : time.wall - time.offset
  return new Date(instant).toISOString()
}

export function addAnalytics(program: Command, io: Io): void {
  const command = program
    .command('analytics')
    .description('count threads and asks, and see how they ended')
    .option(
      '--since <time>',
      'from this time on: 12h, 7d, 4w, today, yesterday, 2030-01-31, "2030-01-31 09:30"',
      moment,
    )
    .option('--until <time>', 'up to this time, or to the end of this day', moment)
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
    const since = flags.since && (await instantOf(session, flags.since, zone))
    const until = flags.until && (await instantOf(session, flags.until, zone, { ending: true }))
    if (since && until && since >= until) throw usage(`--since (${since}) must be earlier than --until (${until}).`)
    const filter = { since, until, run, agent }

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
