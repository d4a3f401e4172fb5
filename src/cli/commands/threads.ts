import type { Command } from 'commander'
import { CursorDocument } from '../../client/generated/operations.js'
import type { ThreadStatus } from '../../client/base/types.js'
import { usage } from '../terminal/exit.js'
import { each, examples, listed, oneOf } from '../session/flags.js'
import * as api from '../generated/operations.js'
import { MOST_AT_ONCE, noteMore, paged } from '../session/lists.js'
import type { Io } from '../terminal/io.js'
import { act, type Session } from '../session/session.js'
import { printEvent, printMessage, type Event, threadTag } from '../terminal/events.js'
import { styled, type Output } from '../terminal/output.js'
import { costCell } from '../terminal/spending.js'
import { relative } from '../terminal/text.js'

const STATUSES = ['ACTIVE', 'COMPLETED', 'FAILED', 'TIMEOUT', 'ABANDONED'] as const

type Listed = api.ThreadsQuery['threads']['nodes']

interface ListFlags {
  status?: ThreadStatus[]
  participant?: string
  waitingOn?: string
  stalled?: boolean
  run?: string
  limit: number
}

export function addThreads(program: Command, io: Io): void {
  const command = program
    .command('threads')
    .description('list the latest threads')
    .option('--status <status>', `${listed(STATUSES)} (repeatable)`, each(oneOf(STATUSES)))
    .option('--participant <name>', 'those that this agent or person takes part in')
    .option('--waiting-on <name>', 'those in which it is their move')
    .option('--stalled', 'those whose child has gone quiet')
    .option('--run <key>', "one run's")
    .addHelpText(
      'after',
      examples('parley threads --status active', "parley threads --stalled --json | jq -r '.[].id'"),
    )
  act(paged(command), io, async (session, flags: ListFlags) => {
    const { status, waitingOn, stalled, run, limit } = flags
    const filter = { status, participant: flags.participant, waitingOn, stalled, run }
    const threads: Listed = []
    let page: api.ThreadsQuery['threads']['pageInfo'] = { hasPreviousPage: true, startCursor: null }
    while (page.hasPreviousPage && threads.length < limit) {
      const read: api.ThreadsQuery = await session.request(api.ThreadsDocument, {
        filter,
        last: Math.min(MOST_AT_ONCE, limit - threads.length),
        before: page.startCursor,
      })
      threads.unshift(...read.threads.nodes)
      page = read.threads.pageInfo
    }
    session.print(threads, printThreads)
    if (threads.length === 0) session.remark('There are no such threads.')
    if (threads.some(({ state, notBefore }) => state === 'PAUSED' || notBefore))
      session.remark('"parley why" says what holds work that is paused or put off.')
    if (page.hasPreviousPage) noteMore(session, `the latest ${limit}`)
  })
}

function printThreads(out: Output, threads: Listed): void {
  if (threads.length === 0) return
  const costs = threads.some(({ usage }) => costCell(usage))
  const rows = threads.map((thread) => {
    const { id, status, progress, parent, child, updatedAt, title } = thread
    return [
      styled('dim', id),
      threadTag(thread),
      status === 'ACTIVE' && progress != null ? `${progress}%` : '',
      child ? `${parent.name} → ${child.name}` : `${parent.name} (chat)`,
      relative(updatedAt),
      ...(costs ? [costCell(thread.usage)] : []),
      title,
    ]
  })
  out.table(['ID', 'STATUS', '', 'WHO', 'CHANGED', ...(costs ? ['COST'] : []), 'TITLE'], rows)
}

export function addTail(program: Command, io: Io): void {
  const command = program
    .command('tail')
    .description('follow one thread from its start, or everything from now on')
    .argument('[thread]', "the thread's id; the command ends when it closes")
    .option('--run <key>', 'only one run')
    .option('--after <cursor>', "go on from an event's cursor, as --json gives it")
    .addHelpText('after', examples('parley tail', 'parley tail thr_…', 'parley tail --json | jq -r .kind'))
  act(command, io, async (session, flags: { run?: string; after?: string }, threadId: string | undefined) => {
    if (threadId !== undefined && flags.run) throw usage('Give a thread or --run, not both.')
    const { out, parley, signal } = session
    const { cursor } = await session.request(CursorDocument, {})
    const options = { signal, cursorOf: ({ events }: api.TailSubscription) => events.cursor }
    if (threadId === undefined) session.remark('Following events. Ctrl-C stops.')
    else if ((await session.request(api.ThreadDetailsDocument, { id: threadId })).thread?.sourceId)
      session.remark(`Imported messages are not replayed. "parley show ${threadId}" prints them.`)
    const results =
      threadId === undefined
        ? parley.connection.follow(
            api.TailDocument,
            { filter: { run: flags.run }, after: flags.after ?? cursor },
            options,
          )
        : parley.connection.follow(api.TailThreadDocument, { threadId, after: flags.after }, options)
    for await (const { events } of results) {
      printTailed(session, events, threadId !== undefined)
      await out.flushed()
    }
  })
}

function printTailed({ out, json }: Session, event: Event, inOneThread: boolean): void {
  // The first message, an answer, and the opening of an approval say the same.
  const repeats =
    event.kind === 'THREAD_CREATED' ||
    (event.kind === 'ASK_ESCALATED' && event.ask?.__typename === 'Consultation' && event.ask.needsApproval) ||
    (event.ask?.__typename === 'Question' && event.kind === 'ASK_RESOLVED' && event.ask.status === 'ANSWERED')
  if (json) out.json(event, { compact: true })
  else if (inOneThread && event.message) printMessage(out, event.message)
  else if (!repeats) printEvent(out, event, { ids: !inOneThread })
}
