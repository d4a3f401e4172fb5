import type { Command } from 'commander'
import { AcknowledgeDocument } from '../../client/generated/operations.js'
import { allPages, isOpen } from '../../client/connection/reading.js'
import type { Ask, InboxItem } from '../../client/base/types.js'
import { usage } from '../terminal/exit.js'
import { examples } from '../session/flags.js'
import { InboxDocument } from '../generated/operations.js'
import { hintsFor, type Hints } from '../session/hints.js'
import { kindOf } from '../session/input.js'
import { noteMore, PAGE_SIZE, paged, type PageFlags } from '../session/lists.js'
import type { Io } from '../terminal/io.js'
import { act, type Session } from '../session/session.js'
import { describeEvent, printAttachments, tag, type Event } from '../terminal/events.js'
import { styled, type Output } from '../terminal/output.js'
import { oneLine, relative } from '../terminal/text.js'

type Item = Omit<InboxItem, 'event'> & { event: Event & { message?: { ask?: Ask | null } | null } }

const BATCH = 100

export function addInbox(program: Command, io: Io): void {
  const inbox = program
    .command('inbox')
    .description('print what needs you')
    .option('--ack', 'acknowledge what was printed')
    .addHelpText('after', examples('parley inbox', 'parley inbox --ack'))
  act(paged(inbox), io, async (session, { ack, limit }: PageFlags & { ack?: boolean }) => {
    const items = await readInbox(session, limit)
    await showInbox(session, items, ack, limit)
    if (items.length === 0) session.remark('Your inbox is empty.')
  })

  const ack = program
    .command('ack')
    .description('take items out of your inbox')
    .argument('[id...]', 'inbox items, or the threads, asks or stages that they are about')
    .option('--all', 'every item')
    .addHelpText('after', examples('parley ack inb_…', 'parley ack --all'))
  act(ack, io, async (session, { all = false }: { all?: boolean }, ids: string[]) => {
    if (all === ids.length > 0) throw usage('Give either the ids of items or --all.')
    const others = ids.filter((id) => !id.startsWith('inb_') && kindOf(id))
    const about = (item: Item): boolean => subjectsOf(item.event).some((id) => others.includes(id ?? ''))
    const listed = all || others.length > 0 ? await readInbox(session, Infinity) : []
    const chosen = listed.filter((item) => all || about(item)).map(({ id }) => id)
    const count = await acknowledge(session, [...ids.filter((id) => id.startsWith('inb_')), ...chosen])
    session.done({ count }, `Acknowledged ${count} ${count === 1 ? 'item' : 'items'}.`)
  })
}

function subjectsOf({ threadId, message, ask, stage, item }: Event): (string | undefined)[] {
  return [threadId, message?.threadId, message?.ask?.id, ask?.id, stage?.id, item?.thread?.id]
}

/** Reads further than `limit` if there is more. */
export function readInbox(session: Session, limit = PAGE_SIZE): Promise<Item[]> {
  return allPages<Item>(async (after) => (await session.request(InboxDocument, { after })).inbox, limit)
}

/** With `ack`, only what has really been written out leaves the inbox. */
export async function showInbox(session: Session, read: Item[], ack = false, limit = PAGE_SIZE): Promise<void> {
  const items = read.slice(0, limit)
  const hints = await hintsFor(session)
  session.print(items, (out) => items.forEach((item) => printItem(out, item, hints)))
  if (read.length > limit)
    noteMore(session, `the first ${limit}`, 'For more, acknowledge these, or run "parley inbox" with --limit or --all.')
  const ids = items.map(({ id }) => id)
  if (ack && (await session.out.flushed())) await acknowledge(session, ids)
}

async function acknowledge(session: Session, ids: string[]): Promise<number> {
  let count = 0
  for (let start = 0; start < ids.length; start += BATCH) {
    const input = { ids: ids.slice(start, start + BATCH) }
    count += (await session.request(AcknowledgeDocument, { input })).acknowledge.count
  }
  return count
}

function printItem(out: Output, { id, reason, priority, event }: Item, hints: Hints): void {
  const { who, what, text, id: subject } = describeEvent(event)
  const ask: Ask | null | undefined = event.ask ?? event.message?.ask
  const urgency = priority === 'URGENT' || priority === 'HIGH' ? [tag(priority)] : []
  const heading = [styled('dim', id), tag(what), ...urgency, styled('bold', who), styled('dim', relative(event.at))]
  out.row([...heading, styled('dim', subject)], [], { cut: false })
  out.quote(text)
  if (reason === 'CLOSING') out.quote(event.thread?.result ?? '')
  printAttachments(out, event.message?.attachments ?? [])
  const hint = (words: string): void => out.line(styled('dim', `  ${oneLine(words)}`))
  if (ask && isOpen(ask)) {
    out.quote(ask.context ?? '')
    if (ask.choices.length > 0) hint(`Choices: ${ask.choices.join(' | ')}`)
    hint(`Next: ${hints.next(ask)}`)
  } else if (reason === 'DELEGATION') hint(`Next: parley complete --thread ${subject} TEXT`)
  else if (reason === 'UNDELIVERABLE' && subject) hint(`Next: parley show ${subject}`)
  else if (reason === 'REVIEW') hint(`Next: parley review ${subject}`)
}
