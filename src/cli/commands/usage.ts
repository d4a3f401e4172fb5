import { Option, type Command } from 'commander'
import type { TimeZone } from '../../base/time-zone.js'
import { newKey } from '../../client/base/keys.js'
import { pause } from '../../client/base/signals.js'
import { ReportUsageDocument } from '../../client/generated/operations.js'
import * as api from '../generated/operations.js'
import { examples, listed, number, oneOf, whole } from '../session/flags.js'
import { MOST_AT_ONCE, noteMore, paged, type PageFlags } from '../session/lists.js'
import { localZone, readPeriod, sinceOption, timeZone, untilOption, type Period } from '../session/period.js'
import { act, type Session } from '../session/session.js'
import { usage } from '../terminal/exit.js'
import { count, printTable } from '../terminal/figures.js'
import type { Io } from '../terminal/io.js'
import type { Output } from '../terminal/output.js'
import { costCell, usageText } from '../terminal/spending.js'

const GROUPINGS = ['THREAD', 'RUN', 'AGENT', 'MODEL', 'DAY'] as const
const AMOUNTS = ['cost', 'inputTokens', 'cachedTokens', 'outputTokens'] as const
const LOOKING = ['by', 'run', 'agent', 'alone', 'since', 'until', 'timeZone']
const OVERVIEW_ROWS = 10
const PAUSE_LOOK_MS = 1000

type Group = api.UsageGroupsQuery['usageReport']['groups']['nodes'][number]

interface LookFlags extends Period, PageFlags {
  by?: api.UsageGrouping
  run?: string
  agent?: string
  alone?: boolean
  timeZone?: TimeZone
}

interface ReportFlags extends Partial<Record<(typeof AMOUNTS)[number], number>> {
  model?: string
  key?: string
  wait: boolean
}

export function addUsage(program: Command, io: Io): void {
  const tokens = whole(0, Number.MAX_SAFE_INTEGER)
  const reporting = (flags: string, description: string): Option => new Option(flags, description).conflicts(LOOKING)
  const command = program
    .command('usage')
    .summary('print what was spent, or report what a task has spent')
    .description(
      'Print what was spent. With --cost or a count of tokens, add that to what a task has spent instead. A report that reaches a budget returns when the pause has ended.',
    )
    .argument('[thread]', 'a thread, with its sub-tasks (default: everything; for a report, PARLEY_THREAD_ID)')
    .option('--by <grouping>', listed(GROUPINGS), oneOf(GROUPINGS))
    .option('--alone', 'the thread without its sub-tasks')
    .option('--run <key>', "one run's")
    .option('--agent <name>', "one agent's")
    .addOption(sinceOption())
    .addOption(untilOption())
    .option('--time-zone <name>', "for dates and days (default: this machine's)", timeZone)
  paged(command)
    .addOption(reporting('--cost <dollars>', 'report this cost, with no "$"').argParser(number(0)))
    .addOption(reporting('--input-tokens <count>', 'report these, with the cached ones').argParser(tokens))
    .addOption(reporting('--cached-tokens <count>', 'the part of those that came from a cache').argParser(tokens))
    .addOption(reporting('--output-tokens <count>', 'report these').argParser(tokens))
    .addOption(reporting('--model <name>', 'the model that they were spent on, which prices them'))
    .addOption(reporting('--key <key>', 'replace the last report that had this key'))
    .addOption(reporting('--no-wait', 'return even if the task is paused'))
    .addHelpText(
      'after',
      examples(
        'parley usage --since yesterday',
        'parley usage thr_… --by thread',
        'parley usage --model gpt-5 --input-tokens 12000 --output-tokens 800',
      ),
    )
  act(command, io, (session, flags: LookFlags & ReportFlags, threadId: string | undefined) => {
    if (AMOUNTS.some((name) => flags[name] !== undefined)) return report(session, flags, threadId)
    if ((flags.model ?? flags.key) !== undefined)
      throw usage('A report needs --cost or a count of tokens. For the totals of each model, use --by model.')
    return printTotals(session, flags, threadId)
  })
}

/** Silent unless asked for JSON, since inside `parley work` whatever it printed would join the result. */
async function report(session: Session, flags: ReportFlags, given: string | undefined): Promise<void> {
  const { threadId: id, attempt } = session.scope(given)
  if (id === undefined) throw usage('Name the thread that it was spent in, or run this inside "parley work".')
  const { model, key, cost, inputTokens, cachedTokens, outputTokens } = flags
  const input = { threadId: id, attempt, model, key, cost, inputTokens, cachedTokens, outputTokens }
  const { reportUsage } = await session.request(ReportUsageDocument, { input: { ...input, idempotencyKey: newKey() } })
  const read = async (): Promise<api.ThreadSpendingQuery['thread']> =>
    (await session.request(api.ThreadSpendingDocument, { id })).thread
  if (flags.wait && reportUsage.thread.state === 'PAUSED') {
    // Inside `parley work` it would become the task's status, and be out of date by then.
    if (attempt === undefined)
      session.remark('The usage is recorded. The task is paused, so this waits until it goes on.')
    while ((await read())?.pause) await pause(PAUSE_LOOK_MS, session.signal)
  }
  if (session.json) session.out.json(await read())
}

async function printTotals(session: Session, flags: LookFlags, threadId: string | undefined): Promise<void> {
  const { by, run, agent, alone, limit } = flags
  if (alone && threadId === undefined) throw usage("--alone needs a thread's id.")
  const zone = flags.timeZone ?? localZone(session.io)
  const filter = { ...(await readPeriod(session, flags, zone)), threadId, subThreads: !alone, run, agent }
  const { total } = (await session.request(api.UsageTotalDocument, { filter })).usageReport
  const usual: api.UsageGrouping[] = [(threadId ?? run) === undefined ? 'RUN' : 'THREAD', 'AGENT', 'MODEL']
  const rows = by || limit === Infinity ? limit : Math.min(limit, OVERVIEW_ROWS)
  const tables = []
  for (const one of by ? [by] : usual)
    tables.push({ by: one, ...(await readGroups(session, { filter, by: one, timeZone: zone.name }, rows)) })

  if (session.json) {
    const named = tables.map((table) => [`by${table.by[0]}${table.by.slice(1).toLowerCase()}`, table.groups])
    session.out.json({ total, ...Object.fromEntries(named) })
  } else {
    session.out.line(usageText(total) ? `In all: ${usageText(total)}` : 'No usage was reported.')
    for (const table of tables) printGroups(session.out, table.by, table.groups)
    if (by === 'DAY') session.remark(`Days are in ${zone.name}.`)
  }
  for (const table of tables.filter(({ more }) => more)) {
    const name = table.by.toLowerCase()
    noteMore(session, `the first ${rows} ${name}s`, by ? undefined : `See more with --by ${name}.`)
  }
}

async function readGroups(
  session: Session,
  variables: Omit<api.UsageGroupsQueryVariables, 'first'>,
  limit: number,
): Promise<{ groups: Group[]; more: boolean }> {
  const groups: Group[] = []
  for (let after: string | null | undefined; ;) {
    const first = Math.min(MOST_AT_ONCE, limit - groups.length)
    const read: api.UsageGroupsQuery = await session.request(api.UsageGroupsDocument, { ...variables, first, after })
    const { nodes, pageInfo } = read.usageReport.groups
    groups.push(...nodes)
    if (!pageInfo.hasNextPage || groups.length >= limit) return { groups, more: pageInfo.hasNextPage }
    after = pageInfo.endCursor
  }
}

function printGroups(out: Output, by: api.UsageGrouping, groups: Group[]): void {
  if (groups.length === 0) return
  const names = by === 'THREAD' ? ['THREAD', 'TITLE'] : [by]
  const rows = groups.map(({ label, thread, usage: spent }) => [
    ...(by === 'THREAD' ? [thread?.id ?? ''] : []),
    label ?? '(none)',
    costCell(spent) || '–',
    ...[spent.inputTokens, spent.cachedTokens, spent.outputTokens, spent.steps].map(count),
  ])
  out.line()
  printTable(out, [...names, 'COST', 'INPUT', 'CACHED', 'OUTPUT', 'STEPS'], rows, names.length)
}
