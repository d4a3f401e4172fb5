import type { Command } from 'commander'
import { Work } from '../../client/actions/work.js'
import { found } from '../../client/base/errors.js'
import type { Message } from '../../client/base/types.js'
import { CursorDocument, ReadGuidanceDocument } from '../../client/generated/operations.js'
import { WaitForInboxDocument } from '../generated/operations.js'
import { examples, seconds } from '../session/flags.js'
import { noteMore } from '../session/lists.js'
import { act, type Session } from '../session/session.js'
import { rounds, withTimeout } from '../session/waiting.js'
import { printAttachments } from '../terminal/events.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'

interface Flags {
  thread?: string
  wait?: boolean
  timeout?: number
}

/** A thread can close without a word to its child's inbox, as when the child closes it. */
const RECHECK_SECONDS = 5

export function addGuidance(program: Command, io: Io): void {
  const command = program
    .command('guidance')
    .description('print what has been said to you in the task and not yet seen, and mark it as seen')
    .option('-w, --wait', 'if there is none, wait for some')
    .option('--timeout <time>', 'with --wait: give up with exit code 124', seconds)
    .option('--thread <id>', 'the task (default: PARLEY_THREAD_ID)')
    .addHelpText('after', examples('news=$(parley guidance)', 'parley guidance --wait --timeout 5m'))
  act(command, io, async (session, { thread, wait, timeout }: Flags) => {
    if (timeout !== undefined && !wait) throw usage('--timeout needs --wait.')
    const { threadId } = session.threadScope(thread)
    const guidance = wait
      ? await withTimeout(timeout, session.signal, (deadline, signal) => next(session, threadId, deadline, signal))
      : await unseenIn(session, threadId)
    session.print(guidance, (out) => {
      for (const { content, attachments } of guidance) {
        out.text(content)
        printAttachments(out, attachments)
      }
    })
    await markSeen(session, threadId, guidance)
    const printed = new Set(guidance.map(({ id }) => id))
    if (printed.size > 0 && (await unseenIn(session, threadId)).some(({ id }) => !printed.has(id)))
      noteMore(session, `the first ${printed.size}`, 'Run "parley guidance" again for more.')
  })
}

/** For a command that has printed these messages. In the caller's own task, the guidance among them is now seen. */
export async function markShown(session: Session, threadId: string, printed: Message[]): Promise<void> {
  if (threadId !== session.scope().threadId) return
  const ids = new Set(printed.map(({ id }) => id))
  const shown = (await unseenIn(session, threadId)).filter(({ id }) => ids.has(id))
  await markSeen(session, threadId, shown)
}

async function unseenIn(session: Session, id: string, signal = session.signal): Promise<Message[]> {
  const { thread } = await session.parley.connection.request(ReadGuidanceDocument, { id }, { signal })
  return found(thread, 'thread', id).guidance
}

/** Only if it has really been written out. */
async function markSeen(session: Session, threadId: string, guidance: Message[]): Promise<void> {
  if (await session.out.flushed())
    await new Work(session.parley.connection, session.threadScope(threadId)).markSeen(guidance)
}

async function next(session: Session, id: string, deadline: number, signal: AbortSignal): Promise<Message[]> {
  const { parley } = session
  let guidance: Message[] = []
  await rounds(deadline, async (left) => {
    const { cursor: after } = await parley.connection.request(CursorDocument, {}, { signal })
    guidance = await unseenIn(session, id, signal)
    if (guidance.length > 0) return { wait: { outcome: 'READY' } }
    const { status } = await parley.thread(id, { signal })
    if (status !== 'ACTIVE') throw new Exit(EXIT.refused, `The thread is ${status}, so no guidance will come.`)
    const seconds = Math.min(left, RECHECK_SECONDS)
    await parley.connection.request(WaitForInboxDocument, { seconds, after }, { signal })
    return { wait: { outcome: 'TIMED_OUT' } }
  })
  return guidance
}
