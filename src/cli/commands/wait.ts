import type { Command } from 'commander'
import {
  acknowledgeAbout,
  isOpen,
  readAsk,
  threadNeeds,
  waitForAsk,
  waitForStage,
} from '../../client/connection/reading.js'
import { unlessAborted } from '../../client/base/signals.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import { examples, seconds } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { kindOf } from '../session/input.js'
import type { Io } from '../terminal/io.js'
import { readStage, reportAsk, reportStage, reportThread } from '../session/outcomes.js'
import { act, type Session } from '../session/session.js'
import { withTaskNews } from '../session/task-news.js'
import { rounds, timedOut, until, withTimeout } from '../session/waiting.js'
import { readInbox, showInbox } from './inbox.js'

interface Flags {
  timeout?: number
  untilEnd?: boolean
  ack?: boolean
}

const DOCUMENTS = { thread: api.WaitForThreadDocument, ask: api.WaitForAskDocument, stage: api.WaitForStageDocument }

export function addWait(program: Command, io: Io): void {
  const command = program
    .command('wait')
    .description('block until your inbox has something, or a thread, ask or stage ends')
    .argument('[id]', 'the thread, ask or stage (default: your inbox)')
    .option('--timeout <time>', 'give up with exit code 124; 0 looks once', seconds)
    .option('--until-end', 'with an id: do not stop, with exit code 6, when something needs you')
    .option('--ack', 'acknowledge the inbox items that are printed')
    .addHelpText('after', examples('parley wait --timeout 10m', 'parley wait thr_… > result.md'))
  act(command, io, async (session, flags: Flags, id: string | undefined) => {
    if (id === undefined && flags.untilEnd) throw usage('--until-end needs the id of a thread, ask or stage.')
    if (id !== undefined) kindOf(id)
    // Only a server that has answered once is waited for when it goes away.
    await session.parley.me(session)
    const waiting = (): Promise<void> =>
      withTimeout(flags.timeout, session.signal, (deadline, signal) =>
        id === undefined
          ? waitForInbox(session, flags, deadline, signal)
          : waitForEnd(session, id, flags, deadline, signal),
      )
    await (id !== undefined && kindOf(id) === 'thread' ? withTaskNews(session, id, waiting) : waiting())
  })
}

async function waitForInbox(session: Session, { ack }: Flags, deadline: number, signal: AbortSignal): Promise<void> {
  const { connection } = session.parley
  for (;;) {
    await rounds(deadline, (seconds) => connection.request(api.WaitForInboxDocument, { seconds }, { signal }))
    // Somebody else may have answered in between.
    const items = await readInbox(session)
    if (items.length > 0) return showInbox(session, items, ack)
  }
}

async function waitForEnd(
  session: Session,
  id: string,
  flags: Flags,
  deadline: number,
  signal: AbortSignal,
): Promise<void> {
  const { connection } = session.parley
  const kind = kindOf(id)
  if (!flags.untilEnd)
    await rounds(deadline, (seconds) => connection.request(DOCUMENTS[kind], { id, seconds }, { signal }))
  else if (performance.now() < deadline)
    // The look below decides, so that an end which the stream had yet to bring still counts.
    await until(deadline, signal, (following) => followToEnd(session, id, following)).catch((error: unknown) => {
      if (!(error instanceof Exit && error.code === EXIT.timedOut)) throw error
    })

  const report = await unlessAborted(outcomeOf(session, id), signal)
  if (!report) {
    if (flags.untilEnd) throw timedOut()
    await showInbox(session, await readInbox(session), flags.ack)
    throw new Exit(
      EXIT.needed,
      `The ${kind} has not ended, but something needs you first. Deal with it, and wait again.`,
    )
  }
  // Its end is known now, and must not wake the next wait.
  await acknowledgeAbout(connection, [id], session.signal)
  report()
}

async function followToEnd({ parley: { connection } }: Session, id: string, signal: AbortSignal): Promise<void> {
  const kind = kindOf(id)
  if (kind === 'ask') await waitForAsk(connection, id, signal)
  else if (kind === 'stage') await waitForStage(connection, id, ({ finishedAt }) => finishedAt != null, signal)
  // Not `follow`, which would accept a review on the parent's behalf.
  else
    for await (const { threadEvents } of threadNeeds(connection, { threadId: id }, signal))
      if (threadEvents.kind === 'THREAD_CLOSED') return
}

/** The way to report its end, if it has ended. */
async function outcomeOf(session: Session, id: string): Promise<(() => void) | false> {
  const { parley, signal } = session
  switch (kindOf(id)) {
    case 'thread': {
      const thread = await parley.thread(id, { signal })
      return thread.status !== 'ACTIVE' && (() => reportThread(session, thread))
    }
    case 'ask': {
      const ask = await readAsk(parley.connection, id, signal)
      return !isOpen(ask) && (() => reportAsk(session, ask))
    }
    case 'stage': {
      const outcome = await readStage(session, id)
      return outcome.stage.finishedAt != null && (() => reportStage(session, outcome))
    }
  }
}
