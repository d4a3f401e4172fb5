// Holding work to a budget, and pausing it by hand.
import type { Command } from 'commander'
import { found } from '../../client/base/errors.js'
import { parseBudget, type BudgetLimits } from '../../protocol/budget.js'
import * as api from '../generated/operations.js'
import { examples } from '../session/flags.js'
import { hintsFor, pauseLines } from '../session/hints.js'
import { act, type Session } from '../session/session.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { styled } from '../terminal/output.js'
import { budgetText, usageText } from '../terminal/spending.js'
import { oneLine } from '../terminal/text.js'

type Scope = { threadId: string } | { run: string }
type Spending = NonNullable<api.ThreadSpendingQuery['thread']> | api.RunTotalsFragment

export function addBudgets(program: Command, io: Io): void {
  const pause = program
    .command('pause')
    .description('hold a thread with its sub-tasks, or a run, until it is resumed')
    .argument('[thread]', "the thread's id")
    .option('--run <key>', 'the whole run')
    .addHelpText('after', examples('parley pause thr_…', 'parley pause --run nightly'))
  act(pause, io, async (session, { run }: { run?: string }, threadId: string | undefined) => {
    const scope = scopeOf(threadId, run)
    await session.request(api.PauseDocument, { input: scope })
    await reportPause(session, await readSpending(session, scope), 'It has ended, so there is nothing to pause.')
  })

  const resume = program
    .command('resume')
    .description('let a paused thread or run go on')
    .argument('[thread]', "the thread's id")
    .option('--run <key>', 'the whole run')
    .addHelpText('after', examples('parley resume thr_…', 'parley resume --run nightly'))
  act(resume, io, async (session, { run }: { run?: string }, threadId: string | undefined) => {
    const scope = scopeOf(threadId, run)
    await session.request(api.ResumeDocument, { input: scope })
    await reportPause(session, await readSpending(session, scope), 'It is no longer paused.')
  })

  const budget = program
    .command('budget')
    .summary('print or set the budget of a thread or run')
    .description(
      'Print or set the budget of a thread with its sub-tasks, or of a run. Limits of a kind that you do not name stay as they are.',
    )
    .argument('[thread]', "the thread's id (default: PARLEY_THREAD_ID)")
    .argument('[limits...]', 'any of 5usd, 2Mtokens, 500steps and 20threads, or "none"')
    .option('--run <key>', "the run's, in place of a thread's")
    .option('--replace', 'drop the limits that you do not name')
    .addHelpText(
      'after',
      examples('parley budget thr_…', 'parley budget thr_… 10usd', 'parley budget --run nightly 50usd,200threads'),
    )
  act(
    budget,
    io,
    async (session, flags: { run?: string; replace?: boolean }, first: string | undefined, rest: string[]) => {
      const named = first?.startsWith('thr_') ? first : undefined
      const words = first === named ? rest : [first!, ...rest]
      const limits = words.length > 0 ? limitsFrom(words) : undefined
      if (flags.replace && !limits) throw usage('--replace needs the new limits.')
      const scope = scopeOf(flags.run === undefined ? session.scope(named).threadId : named, flags.run)
      if (limits) {
        const replaces = flags.replace || Object.keys(limits).length === 0
        const basedOn = replaces ? undefined : { ...(await readSpending(session, scope)).budget }
        await session.request(api.SetBudgetDocument, {
          input: { ...scope, basedOn, budget: { ...basedOn, ...limits } },
        })
      }
      await printBudget(session, await readSpending(session, scope))
    },
  )
}

function scopeOf(threadId: string | undefined, run: string | undefined): Scope {
  if (threadId !== undefined && run !== undefined) throw usage('Give a thread or --run, not both.')
  if (run !== undefined) return { run }
  if (threadId?.startsWith('thr_')) return { threadId }
  throw usage("Give a thread's id (thr_…), or --run with a run's key.")
}

function limitsFrom(words: string[]): BudgetLimits {
  try {
    return parseBudget(words.join(' '))
  } catch (error) {
    throw usage((error as Error).message)
  }
}

async function readSpending(session: Session, scope: Scope): Promise<Spending> {
  if ('run' in scope)
    return found((await session.request(api.RunSpendingDocument, { key: scope.run })).run, 'run', scope.run)
  const id = scope.threadId
  return found((await session.request(api.ThreadSpendingDocument, { id })).thread, 'thread', id)
}

async function holdOn(session: Session, spending: Spending): Promise<string[]> {
  if (!spending.pause || session.json) return []
  return pauseLines(
    { pause: spending.pause, run: 'run' in spending ? spending.run : spending },
    await hintsFor(session),
  )
}

async function reportPause(session: Session, spending: Spending, otherwise: string): Promise<void> {
  const [why = otherwise, hint] = await holdOn(session, spending)
  session.done(spending, why)
  if (hint) session.remark(hint)
}

async function printBudget(session: Session, spending: Spending): Promise<void> {
  const hold = await holdOn(session, spending)
  session.print(spending, (out) => {
    const spent = 'run' in spending ? spending.totalUsage : spending.usage
    out.fields({
      Budget: budgetText(spending, spent) || 'none',
      Spent: usageText(spent) || 'nothing reported',
      'Run budget': 'run' in spending && budgetText(spending.run, spending.run.usage),
    })
    for (const line of hold) out.line(styled('yellow', oneLine(line)))
  })
}
