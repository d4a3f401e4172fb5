import { Option, type Command } from 'commander'
import { Actions, type AskingOptions } from '../../client/actions/actions.js'
import { found, hasCode } from '../../client/base/errors.js'
import { readAsk } from '../../client/connection/reading.js'
import type { Ask, ConsultationType, Priority } from '../../client/base/types.js'
import { Work } from '../../client/actions/work.js'
import { allowedBy, offerIn } from '../../protocol/offers.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import { examples, listed, number, oneOf, seconds, texts } from '../session/flags.js'
import { ThreadDetailsDocument } from '../generated/operations.js'
import { attachmentsFrom, optionalTextFrom, textFrom } from '../session/input.js'
import type { Io } from '../terminal/io.js'
import { reportAsk, reportBroadcast } from '../session/outcomes.js'
import { act, type Session } from '../session/session.js'

interface AskFlags {
  wait: boolean
  thread?: string
  causedBy?: string
  priority?: Priority
  choice?: string[]
  default?: string
  expires?: number
  idempotencyKey?: string
  context?: string
}

const PRIORITIES = ['LOW', 'MEDIUM', 'HIGH', 'URGENT'] as const
const TYPES = ['CLARIFICATION', 'REVIEW', 'DEPENDENCY'] as const

function asking(command: Command, { choices = true } = {}): Command {
  if (choices) {
    command
      .option('--choice <answer>', 'an answer to offer (repeatable)', texts)
      .option('--default <answer>', 'what you will assume if nobody answers')
  }
  return command
    .option('--expires <time>', 'when to give up', seconds)
    .option('--no-wait', 'print the id at once, for "parley wait"')
    .option('--thread <id>', 'the thread that it belongs to (default: PARLEY_THREAD_ID)')
    .option('--caused-by <ask>', 'the ask that you need this for')
    .option('--idempotency-key <key>', 'the same command with the same key finds the same ask')
}

const priority = (): Option => new Option('--priority <priority>', listed(PRIORITIES)).argParser(oneOf(PRIORITIES))
const context = (): Option => new Option('--context <text>', 'background for whoever answers')

function optionsOf(flags: AskFlags): AskingOptions {
  return {
    priority: flags.priority,
    choices: flags.choice,
    defaultAnswer: flags.default,
    expireAfterSeconds: flags.expires,
    causedBy: flags.causedBy,
    idempotencyKey: flags.idempotencyKey,
    wait: flags.wait,
  }
}

function actionsOf(session: Session, { thread }: AskFlags): Actions {
  return new Actions(session.parley.connection, session.scope(thread))
}

async function report(session: Session, { wait }: AskFlags, asking: Promise<Ask | Ask[]>): Promise<void> {
  // Not in a pipe: `parley work` would pass it on as a status.
  if (wait && !session.json && session.err.live)
    session.err.transient('Waiting for an answer. Ctrl-C withdraws the ask.')
  const asked = await asking.finally(() => session.err.transient(''))
  if (!wait) session.print(asked, (out) => [asked].flat().forEach(({ id }) => out.line(id)))
  else if (Array.isArray(asked)) reportBroadcast(session, asked)
  else reportAsk(session, asked)
}

export function addConsulting(program: Command, io: Io): void {
  const consult = program
    .command('consult')
    .description('ask an agent or person, and print the answer')
    .argument('<name>', 'whom to ask')
    .argument('[text...]', 'the question (default: standard input)')
    .option('--also <name>', 'ask this one too, and wait for all (repeatable)', texts)
    .option('--type <type>', listed(TYPES), oneOf(TYPES))
    .addOption(context())
    .addOption(priority())
    .addHelpText(
      'after',
      examples(
        'parley consult Security "May tokens go into localStorage?" --priority high',
        'git diff | parley consult Security --also Tester',
      ),
    )
  type ConsultFlags = AskFlags & { also?: string[]; type?: ConsultationType }
  act(asking(consult), io, async (session, flags: ConsultFlags, to: string, words: string[]) => {
    const question = await textFrom(session, words, 'the question')
    const me = actionsOf(session, flags)
    const options = { ...optionsOf(flags), context: flags.context, type: flags.type }
    const asked = flags.also ? me.broadcast([to, ...flags.also], question, options) : me.consult(to, question, options)
    await report(session, flags, asked)
  })

  const escalate = program
    .command('escalate')
    .description('take a conflict to the dispatcher, or to people')
    .argument('[text...]', 'the conflict (default: standard input)')
    .addOption(context())
    .addHelpText('after', examples('parley escalate "Security forbids what the task requires."'))
  act(asking(escalate, { choices: false }), io, async (session, flags: AskFlags, words: string[]) => {
    const conflict = await textFrom(session, words, 'the conflict')
    const options = { ...optionsOf(flags), context: flags.context }
    await report(session, flags, actionsOf(session, flags).escalate(conflict, options))
  })

  const approval = program
    .command('request-approval')
    .description('succeed only if a person approves')
    .argument('[text...]', 'what is to be approved (default: standard input)')
    .addOption(context())
    .addHelpText('after', examples('parley request-approval "Deploy to production?" && ./deploy'))
  act(asking(approval, { choices: false }), io, async (session, flags: AskFlags, words: string[]) => {
    const question = await textFrom(session, words, 'the request')
    const options = { ...optionsOf(flags), context: flags.context, needsApproval: true }
    await report(session, flags, actionsOf(session, flags).consult(null, question, options))
  })
}

export function addAsk(program: Command, io: Io): void {
  const command = program
    .command('ask')
    .description("ask the task's parent, and print the answer")
    .argument('[text...]', 'the question (default: standard input)')
    .option('--error', 'report an error that the parent may be able to mend')
    .option('--to <name>', 'in a conversation: whom to ask')
    .option('--attach <file>', 'a file to send along (repeatable)', texts)
    .addOption(priority())
    .addHelpText(
      'after',
      examples('db=$(parley ask "Which database?" --choice SQLite --choice PostgreSQL) || db=SQLite'),
    )
  type Flags = AskFlags & { error?: boolean; to?: string; attach?: string[] }
  act(asking(command), io, async (session, flags: Flags, words: string[]) => {
    const work = new Work(session.parley.connection, session.threadScope(flags.thread))
    const options = { ...optionsOf(flags), to: flags.to, attachments: attachmentsFrom(session, flags.attach) }
    const text = await textFrom(session, words, 'the question')
    const asked = (flags.error ? work.reportError(text, options) : work.ask(text, options)).catch((error: unknown) => {
      // A program that runs again after a crash finds its question still open.
      const twin = hasCode(error, 'CONFLICT') && String(error.details.existingId)
      if (!twin || !twin.startsWith('ask_')) throw error
      return flags.wait ? work.waitForAsk(twin) : readAsk(work.connection, twin, session.signal)
    })
    await report(session, flags, asked)
  })
}

export function addAnswer(program: Command, io: Io): void {
  const command = program
    .command('answer')
    .description('answer a question, or decide an approval')
    .argument('<id>', 'the ask, or a thread that has one open question')
    .argument('[text...]', 'the answer (default: standard input; a decision needs none)')
    .addOption(new Option('--approve', 'approve the request').conflicts('reject'))
    .addOption(
      new Option('--always', 'approve, and allow the like for the rest of the task, where that is offered')
        .implies({ approve: true })
        .conflicts('reject'),
    )
    .option('--reject', 'reject the request')
    .option('--confidence <0-1>', 'how sure you are', number(0, 1))
    .option('--source <source>', 'what the answer rests on (repeatable)', texts)
    .addHelpText(
      'after',
      examples('parley answer ask_… "Use PostgreSQL."', 'parley answer ask_… --reject "Not on a Friday."'),
    )
  type Flags = { approve?: boolean; always?: boolean; reject?: boolean; confidence?: number; source?: string[] }
  act(command, io, async (session, flags: Flags, id: string, words: string[]) => {
    const { parley, signal } = session
    const decision = flags.approve ? 'APPROVED' : flags.reject ? 'REJECTED' : undefined
    const ask = id.startsWith('thr_') ? await onlyQuestion(session, id) : await readAsk(parley.connection, id, signal)
    if (ask.needsApproval && !decision) throw usage('This ask is an approval, so pass --approve or --reject.')
    if (decision && !ask.needsApproval) throw usage('This ask is not an approval, so answer it with text alone.')
    const answer = flags.always
      ? offerTaken(ask, words)
      : await (decision ? optionalTextFrom : textFrom)(session, words, 'the answer')
    const reply = { answer, decision, confidence: flags.confidence, sources: flags.source } as const
    const verb = flags.approve ? 'Approved' : flags.reject ? 'Rejected' : 'Answered'
    const answered = await parley.answer(ask, reply, { signal })
    const like = flags.always ? ` For the rest of this task, that allows ${allowedBy(answered)}` : ''
    session.done(answered, `${verb}, and ${ask.from.name} has been told.${like}`)
  })
}

function offerTaken(ask: Ask, words: string[]): string {
  const offer = offerIn(ask)
  if (!offer) throw usage('This approval is for one action only, so pass --approve or --reject.')
  if (words.length > 0) throw usage('--always takes no text. Use "parley send" to say something to the agent.')
  return offer
}

async function onlyQuestion(session: Session, id: string): Promise<Ask> {
  const { openQuestions } = found((await session.request(ThreadDetailsDocument, { id })).thread, 'thread', id)
  const [only, ...others] = openQuestions
  if (only && others.length === 0) return only
  if (!only) throw new Exit(EXIT.refused, 'No question is open in this thread, so use "parley send" to write in it.')
  throw usage(`Several questions are open, so name one: ${openQuestions.map((ask) => ask.id).join(', ')}.`)
}
