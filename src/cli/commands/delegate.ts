import type { Command } from 'commander'
import { Actions } from '../../client/actions/actions.js'
import type { Delegation } from '../../client/actions/delegation.js'
import { type Ask, type Thread } from '../../client/base/types.js'
import type { BudgetLimits } from '../../protocol/budget.js'
import { Desk } from '../runs/desk.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import { budget, examples, json, seconds, texts, whole } from '../session/flags.js'
import { hintsFor } from '../session/hints.js'
import { attachmentsFrom, jsonFrom, textFrom } from '../session/input.js'
import type { Io } from '../terminal/io.js'
import { reportThread } from '../session/outcomes.js'
import { act, type Session } from '../session/session.js'
import { withTaskNews } from '../session/task-news.js'
import { printAttachments, printEvent } from '../terminal/events.js'
import type { Prompter } from '../terminal/prompter.js'

interface Flags {
  wait?: boolean
  input: boolean
  any?: boolean
  capability?: string
  arguments?: unknown
  file?: string[]
  attach?: string[]
  topic?: string[]
  metadata?: unknown
  budget?: BudgetLimits
  retries?: number
  reviewer?: string[]
  maxRounds?: number
  outputSchema?: string
  maxQuestions?: number
  timeout?: number
  idleTimeout?: number
  run?: string
  thread?: string
  idempotencyKey?: string
}

const BAR_WIDTH = 20

export function addDelegate(program: Command, io: Io): void {
  const command = program
    .command('delegate')
    .description('give an agent a task')
    .argument('<child>', "the agent's name; with --any, a capability's")
    .argument('[text...]', 'the task (default: standard input)')
    .option('-w, --wait', "show progress, put the child's questions and reviews to you, and print the result")
    .option('--no-input', 'with --wait: leave questions to "parley answer", and stop at a review')
    .option('--any', 'give it to whichever agent with this capability is free first')
    .option('--capability <name>', 'which of its capabilities the child is to use')
    .option('--arguments <json>', "the capability's arguments", json)
    .option('--file <path>', "a path in the agents' working directory (repeatable)", texts)
    .option('--attach <file>', 'a file to send along (repeatable)', texts)
    .option('--topic <topic>', 'a topic that may require a consultant (repeatable)', texts)
    .option('--metadata <json>', 'anything else that the child should have', json)
    .option('--budget <limits>', 'for the task with its sub-tasks, as in 5usd,2Mtokens,500steps,20threads', budget)
    .option('--retries <count>', 'how many more attempts follow one that fails or goes idle', whole(0))
    .option('--reviewer <name>', 'an agent or person who must accept the result (repeatable, in order)', texts)
    .option('--max-rounds <count>', 'how often agents may send it back before people decide', whole(0))
    .option('--output-schema <file>', 'a JSON Schema that the result must fit')
    .option('--max-questions <count>', 'how many questions the child may ask', whole(0))
    .option('--timeout <time>', 'when the task times out in any case', seconds)
    .option('--idle-timeout <time>', 'how long the child may be silent', seconds)
    .option('--run <key>', 'the run that it belongs to')
    .option('--thread <id>', 'the thread that it is part of (default: PARLEY_THREAD_ID)')
    .option('--idempotency-key <key>', 'the same command with the same key finds the same thread')
    .addHelpText(
      'after',
      examples(
        'parley delegate Dir-Code "Add a login page" --wait',
        'git diff | parley delegate --any review --wait',
        'id=$(parley delegate Tester "Run the suite" --timeout 10m --budget 2usd)',
      ),
    )
  act(command, io, async (session, flags: Flags, name: string, words: string[]) => {
    if (flags.any && flags.capability)
      throw usage('With --any the first argument is the capability, so leave --capability out.')
    const scope = session.scope(flags.thread)
    const me = new Actions(session.parley.connection, scope)
    const { id } = await me.delegate({
      ...(flags.any ? { capability: name } : { child: name, capability: flags.capability }),
      attachments: attachmentsFrom(session, flags.attach),
      content: await textFrom(session, words, 'the task'),
      arguments: flags.arguments,
      files: flags.file,
      topics: flags.topic,
      metadata: flags.metadata,
      budget: flags.budget,
      retries: flags.retries,
      reviewers: flags.reviewer,
      maxRounds: flags.maxRounds,
      outputSchema: flags.outputSchema && jsonFrom(session, flags.outputSchema),
      maxQuestions: flags.maxQuestions,
      timeoutSeconds: flags.timeout,
      idleTimeoutSeconds: flags.idleTimeout,
      run: flags.run,
      idempotencyKey: flags.idempotencyKey,
    })
    if (!flags.wait) return session.print(await session.parley.thread(id, scope), (out) => out.line(id))
    // Inside `parley work`, standard input holds the outer task, whose lines are no answers.
    const input = flags.input && !io.env.PARLEY_THREAD_ID
    reportThread(session, await followToClose(session, me, id, input))
  })
}

async function followToClose(session: Session, me: Actions, id: string, input: boolean): Promise<Thread> {
  const over = new AbortController()
  const desk = new Desk(session, { input, hints: await hintsFor(session) }, (error) => over.abort(error))
  session.remark(`Delegated as ${id}.`)
  const follow = async (): Promise<Thread> => {
    const delegation = new Actions(desk.connection, me.scope).follow(id, {
      signal: over.signal,
      onQuestion: (question, { scope }) => desk.answer(question, scope.signal),
      onReview: (result, { scope }) => review(session, desk.prompter, id, result, scope.signal),
    })
    const [thread] = await Promise.all([
      delegation.ended(),
      session.json || showProgress(session, delegation, desk.prompter),
    ]).finally(() => (over.abort(), session.err.transient('')))
    return thread
  }
  // Lines in a pipe were written before there was anything to approve.
  const onApprovals = input && session.io.stdin.isTTY ? (asks: Ask[]) => desk.update({ asks, reviews: [] }) : undefined
  try {
    return await withTaskNews(session, id, follow, onApprovals)
  } catch (error) {
    if (session.signal.aborted)
      session.remark(`The task goes on. Follow it with "parley wait ${id}", or "parley abort" it.`)
    throw error
  } finally {
    desk.close()
  }
}

/** Resolves to the objection, or to '' for work that is accepted. With nobody to judge it, the command ends. */
async function review(
  session: Session,
  prompter: Prompter,
  id: string,
  result: string,
  signal: AbortSignal | undefined,
): Promise<string> {
  const thread = await session.parley.thread(id, { signal })
  const verdict = await prompter.review(thread.child?.name ?? 'The child', result, signal)
  if (verdict !== undefined) return verdict
  session.print(thread, () => {})
  throw new Exit(
    EXIT.needed,
    `The work awaits your review. Give it with "parley review ${id} --accept", or with --send-back TEXT.`,
  )
}

/** A bar on a terminal, and a line for each status elsewhere. */
async function showProgress({ err }: Session, delegation: Delegation, prompter: Prompter): Promise<void> {
  let percent: number | null = null
  let note = 'Waiting for the child'
  for await (const event of delegation) {
    const { kind, message } = event
    percent = message?.progress ?? percent
    if (message?.type === 'STATUS') note = message.content
    if (kind === 'THREAD_STALLED') note = 'The child has gone quiet'
    const news = message
      ? message.type === 'CHAT' || (message.type === 'STATUS' && !err.live)
      : kind === 'THREAD_STALLED'
    if (news) printEvent(err, event, { ids: false })
    if (message?.type === 'COMPLETION') printAttachments(err, message.attachments)
    if (err.live && !prompter.busy) err.transient(`${bar(percent)} ${note}`)
  }
}

function bar(percent: number | null): string {
  const filled = Math.round(((percent ?? 0) / 100) * BAR_WIDTH)
  return `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)}${percent === null ? '' : ` ${percent}%`}`
}
