// Stepping into work that is under way.
import type { Command } from 'commander'
import * as sdk from '../../client/generated/operations.js'
import { newKey } from '../../client/base/keys.js'
import { readAsk } from '../../client/connection/reading.js'
import { Work } from '../../client/actions/work.js'
import { examples, listed, oneOf, seconds, texts, whole } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { attachmentsFrom, kindOf, optionalTextFrom, textFrom } from '../session/input.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { readStage } from '../session/outcomes.js'
import { act, type Session } from '../session/session.js'
import { relative } from '../terminal/text.js'

const OUTCOMES = ['COMPLETED', 'FAILED', 'ABANDONED', 'TIMEOUT'] as const

export function addSteering(program: Command, io: Io): void {
  const chat = program
    .command('chat')
    .description('start a conversation, and print its id')
    .argument('<name>', 'an agent or person')
    .argument('[text...]', 'the first message (default: standard input)')
    .option('--also <name>', 'another participant (repeatable)', texts)
    .option('--attach <file>', 'a file to send along (repeatable)', texts)
    .addHelpText('after', examples('parley tail $(parley chat Architect "Why Redis?" --also Platform)'))
  act(chat, io, async (session, flags: { also?: string[]; attach?: string[] }, name: string, words: string[]) => {
    const { parley, signal } = session
    const attachments = attachmentsFrom(session, flags.attach)
    const content = await textFrom(session, words, 'the message')
    const { id } = await parley.startConversation([name, ...(flags.also ?? [])], content, { attachments, signal })
    session.print(await parley.thread(id, { signal }), (out) => out.line(id))
  })

  const send = program
    .command('send')
    .description('write in a thread: guidance, a correction, or chat')
    .argument('<thread>', "the thread's id")
    .argument('[text...]', 'the message (default: standard input)')
    .option('--to <name>', 'one participant (default: all)')
    .option('--attach <file>', 'a file to send along (repeatable)', texts)
    .addHelpText('after', examples('parley send thr_… "Leave the old endpoint in place."'))
  act(send, io, async (session, flags: { to?: string; attach?: string[] }, threadId: string, words: string[]) => {
    const work = new Work(session.parley.connection, session.threadScope(threadId))
    const attachments = attachmentsFrom(session, flags.attach)
    const content = await textFrom(session, words, 'the message')
    const { id, sequence } = await work.send({ type: 'CHAT', content, to: flags.to, attachments })
    session.print({ id, threadId, sequence }, () => {})
  })

  const abort = program
    .command('abort')
    .description("stop a task, a run or a conversation's turn, or cancel an ask or stage")
    .argument('[id]', 'the thread, ask or stage')
    .argument('[reason...]', 'for a thread or run: why (- for standard input)')
    .option('--run <key>', 'the whole run, in place of an id')
    .addHelpText('after', examples('parley abort thr_… "No longer needed."', 'parley abort --run nightly'))
  act(abort, io, async (session, { run }: { run?: string }, id: string | undefined, words: string[]) => {
    const { parley, signal } = session
    if (run !== undefined) return abortRun(session, run, id === undefined ? [] : [id, ...words])
    if (id === undefined) throw usage("Give the id of a thread, ask or stage, or --run with a run's key.")
    const kind = kindOf(id)
    if (kind === 'ask') {
      await session.request(sdk.CancelAskDocument, { input: { askId: id } })
      session.done(await readAsk(parley.connection, id, signal), 'The ask is CANCELLED.')
    } else if (kind === 'stage') {
      await session.request(sdk.CancelStageDocument, { input: { stageId: id } })
      const { stage } = await readStage(session, id)
      session.done(stage, `The stage is ${stage.status}.`)
    } else {
      await parley.follow(id).abort(await optionalTextFrom(session, words, 'the reason'), { signal })
      await reportState(session, id)
    }
  })

  const close = program
    .command('close')
    .description('close a thread, which accepts work that is in review')
    .argument('<thread>', "the thread's id")
    .argument('[text...]', 'the result, a remark on one in review, or what went wrong (- for standard input)')
    .option('--outcome <outcome>', `${listed(OUTCOMES)} (default: completed)`, oneOf(OUTCOMES))
    .addHelpText(
      'after',
      examples('parley close thr_…', 'parley close thr_… --outcome failed "The tests do not pass."'),
    )
  act(close, io, async (session, flags: { outcome?: sdk.ThreadOutcome }, threadId: string, words: string[]) => {
    const { outcome = 'COMPLETED' } = flags
    const given = await optionalTextFrom(session, words, 'the text')
    const text = { [outcome === 'COMPLETED' ? 'result' : 'error']: given || undefined }
    await session.request(sdk.CloseThreadDocument, { input: { threadId, outcome, ...text } })
    await reportState(session, threadId)
  })

  const restart = program
    .command('restart')
    .description('have a task begun again, by its child or by another')
    .argument('<thread>', "the thread's id")
    .option('--child <name>', 'give it to this agent')
    .addHelpText('after', examples('parley restart thr_… --child Backend-2'))
  act(restart, io, async (session, { child }: { child?: string }, threadId: string) => {
    const input = { threadId, idempotencyKey: newKey() }
    if (child === undefined) await session.request(sdk.RestartThreadDocument, { input })
    else await session.request(api.ReassignThreadDocument, { input: { ...input, child } })
    const thread = await session.parley.thread(threadId, session)
    session.done(thread, `${thread.child?.name} has attempt ${thread.attempt}.`)
  })

  const extend = program
    .command('extend')
    .description('give a task more time, or more questions')
    .argument('<thread>', "the thread's id")
    .option('--by <time>', 'added to its deadline, and to its idle time-out if it has stalled', seconds)
    .option('--idle-timeout <time>', 'how long the child may be silent from now on', seconds)
    .option('--max-questions <count>', 'how many questions the child may ask in all', whole(0))
    .addHelpText('after', examples('parley extend thr_… --by 2h --max-questions 10'))
  type ExtendFlags = { by?: number; idleTimeout?: number; maxQuestions?: number }
  act(extend, io, async (session, { by, idleTimeout, maxQuestions }: ExtendFlags, threadId: string) => {
    const input = { threadId, seconds: by, idleTimeoutSeconds: idleTimeout, maxQuestions, idempotencyKey: newKey() }
    const { thread } = (await session.request(api.ExtendThreadDocument, { input })).extendThread
    const deadline = thread.deadlineAt ? `, and its deadline is ${relative(thread.deadlineAt)}` : ''
    session.done(thread, `The task allows ${thread.maxQuestions} questions${deadline}.`)
  })
}

async function abortRun(session: Session, run: string, words: string[]): Promise<void> {
  if (/^(thr|ask|stg)_\w+$/.test(words[0] ?? '')) throw usage('Give an id or --run, not both.')
  const reason = await optionalTextFrom(session, words, 'the reason')
  await session.request(sdk.AbortRunDocument, { input: { run, reason } })
  session.done({ key: run }, `The run ${run} is aborted.`)
}

async function reportState(session: Session, id: string): Promise<void> {
  const thread = await session.parley.thread(id, session)
  const goesOn = thread.child
    ? `The thread is ${thread.state}.`
    : 'The turn is stopped, and the conversation stays open.'
  session.done(thread, thread.status === 'ACTIVE' ? goesOn : `The thread is ${thread.status}.`)
}
