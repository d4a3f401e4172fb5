import type { Command } from 'commander'
import { newKey } from '../../client/base/keys.js'
import { CursorDocument } from '../../client/generated/operations.js'
import type { BudgetLimits } from '../../protocol/budget.js'
import * as api from '../generated/operations.js'
import { followRun } from '../runs/follow.js'
import { readRun } from '../runs/reading.js'
import { runTag, tasksText } from '../runs/report.js'
import { budget, examples, texts } from '../session/flags.js'
import { MOST_AT_ONCE, noteMore, paged, type PageFlags } from '../session/lists.js'
import { act, type Session } from '../session/session.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { costCell } from '../terminal/spending.js'
import { relative } from '../terminal/text.js'
import { FILE_FLAG } from './up.js'

interface WaitFlags {
  wait?: boolean
  /** False after --no-input. */
  input?: unknown
}

interface RunFlags extends WaitFlags {
  file?: string
  run?: string
  budget?: BudgetLimits
  idempotencyKey?: string
}

const WAIT_FLAG = [
  '-w, --wait',
  'show the stages, put questions, approvals and reviews to you, and print the last result',
] as const
const NO_INPUT_FLAG = ['--no-input', 'with --wait: leave questions to "parley answer", and stop at a review'] as const

export function addRun(program: Command, io: Io): void {
  // Commander keeps --input and --no-input under one name, where each would undo the other.
  let pairs: string[] = []
  let input = true
  const run = program
    .command('run')
    .description("start a workflow, from the team's file or as the server has saved it")
    .argument('<workflow>', "the workflow's name")
    .option(
      '-i, --input <name=value>',
      'the value of one of its inputs (repeatable)',
      (pair) => (pairs = texts(pair, pairs)),
    )
    .option(...WAIT_FLAG)
    .option(...NO_INPUT_FLAG)
    .on('option:no-input', () => (input = false))
    .option('--run <key>', "the run's key (default: one that is made up)")
    .option('--budget <limits>', "in place of the workflow's own of each kind, as in 5usd,2Mtokens", budget)
    .option(...FILE_FLAG)
    .option('--idempotency-key <key>', 'the same command with the same key finds the same run')
    .addHelpText(
      'after',
      examples('parley run feature --input goal="Add a login page" --wait', 'key=$(parley run nightly --budget 5usd)'),
    )
  act(run, io, async (session, flags: RunFlags, name: string) => {
    const inputs = inputsOf(pairs)
    const { startRun } = await import('./run-start.js')
    await thenReport(session, { wait: flags.wait, input }, () => startRun(session, name, { ...flags, inputs }))
  })

  const rerun = program
    .command('rerun')
    .description('go on with a run from its failure, and keep what succeeded')
    .argument('<run>', "the run's key")
    .option('--from <stage>', 'also do this stage afresh, and all that come after it')
    .option(...WAIT_FLAG)
    .option(...NO_INPUT_FLAG)
    .addHelpText('after', examples('parley rerun feature-x7k2 --wait', 'parley rerun feature-x7k2 --from plan'))
  act(rerun, io, (session, flags: WaitFlags & { from?: string }, key: string) =>
    thenReport(session, flags, async () => {
      const input = { run: key, from: flags.from, idempotencyKey: newKey() }
      return (await session.request(api.RerunWorkflowDocument, { input })).rerunWorkflow.run.key
    }),
  )
}

function inputsOf(pairs: string[]): Record<string, string> {
  const inputs = new Map<string, string>()
  for (const pair of pairs) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
    if (!name)
      throw usage(`--input takes a name and its value, as in goal="Add a page", and not ${JSON.stringify(pair)}.`)
    if (inputs.has(name)) throw usage(`The input ${JSON.stringify(name)} is given twice.`)
    inputs.set(name, value!)
  }
  return Object.fromEntries(inputs)
}

/** `start` resolves to the run's key. */
async function thenReport(session: Session, { wait, input }: WaitFlags, start: () => Promise<string>): Promise<void> {
  const { cursor } = await session.request(CursorDocument, {})
  const key = await start()
  // Inside `parley work`, standard input holds the outer task, whose lines are no answers.
  if (wait)
    return followRun(session, key, { after: cursor, input: input !== false && !session.io.env.PARLEY_THREAD_ID })
  session.print(await readRun(session, key), (out) => out.line(key))
}

export function addRuns(program: Command, io: Io): void {
  const command = program
    .command('runs')
    .description('list runs, newest first')
    .addHelpText('after', examples('parley runs', 'parley runs --json | jq -r .[0].key'))
  act(paged(command), io, async (session, { limit }: PageFlags) => {
    const runs: api.RunSummaryFragment[] = []
    let page: api.RunsQuery['runs'] | undefined
    do {
      const last = Math.min(MOST_AT_ONCE, limit - runs.length)
      page = (await session.request(api.RunsDocument, { last, before: page?.pageInfo.startCursor })).runs
      runs.push(...page.nodes.toReversed())
    } while (page.pageInfo.hasPreviousPage && runs.length < limit)
    session.print(runs, (out) => {
      const rows = runs.map((run) => [
        run.key,
        run.workflow ?? '',
        runTag(run),
        relative(run.createdAt),
        costCell(run.usage),
        tasksText(run),
      ])
      if (rows.length > 0) out.table(['RUN', 'WORKFLOW', 'STATUS', 'STARTED', 'COST', 'TASKS'], rows)
    })
    if (runs.length === 0) session.remark('There are no runs. "parley run" and "parley delegate" start one.')
    if (page.pageInfo.hasPreviousPage) noteMore(session, `the latest ${runs.length}`)
  })
}
