// The `read` tool.
import { invalid, notFound } from '../../base/errors.js'
import { prefixOf } from '../../base/ids.js'
import { View } from '../../core/identity/view.js'
import { titleOf } from '../../core/input/text.js'
import { asksWhere } from '../../core/work/asks/read.js'
import { readAttachment } from '../../core/work/threads/attachments.js'
import { priorResultsOf, threadsWhere } from '../../core/work/threads/read.js'
import { textOf } from '../../protocol/text.js'
import type { ApiView } from '../../services/services.js'
import { LIVE } from '../../store/imported.js'
import { bytesOf, withTexts } from '../../store/texts.js'
import { leanView } from '../memory.js'
import type { Input } from './definitions.js'
import { agentEntry, answerEntry, messageEntry, outcomeEntry, partyOf, questionEntry, threadEntry } from './entries.js'
import { itemEntry, PAGE_SIZE } from './inbox.js'
import { askReport, threadReport } from './outcomes.js'
import { nameOf, type Entry, type Report } from './report.js'
import { entriesOf } from './large-entries.js'

export async function read(view: ApiView, { id, offset = 0 }: Input<'read'>): Promise<Report> {
  if (!id) return readWork(view, offset)
  if (/^thr_\w+$/.test(id)) return readThread(view, id, offset)
  if (/^ask_\w+$/.test(id)) {
    const ask = await view.require('ask', id)
    const report = await askReport(view, ask)
    return { ...report, entries: [await questionEntry(view, ask), ...(report.entries ?? [])] }
  }
  const entry = await entryAt(view, id)
  const text = entry.words?.text ?? ''
  if (offset > text.length) throw invalid(`offset is past the end: this text has ${text.length} characters.`)
  const start = /[\udc00-\udfff]/.test(text.charAt(offset)) ? offset - 1 : offset
  return {
    summary: `This text has ${text.length} characters, and is shown from offset ${start}.`,
    entries: [{ ...entry, words: entry.words && { ...entry.words, offset: start } }],
  }
}

/** The entry whose words have this `source`. */
async function entryAt(view: ApiView, source: string): Promise<Entry> {
  const [id = '', part = '', index] = source.split('/')
  switch (`${prefixOf(id)}/${part}`) {
    case 'msg/':
      return messageEntry(view, await view.require('message', id))
    case 'ask/question':
      return questionEntry(view, await view.require('ask', id))
    case 'ask/answer': {
      const ask = await view.require('ask', id)
      if (ask.answeredById) return answerEntry(view, ask)
      throw notFound('answer', source)
    }
    case 'thr/result': {
      const thread = await view.require('thread', id)
      if (thread.status !== 'ACTIVE' || thread.inReview) return outcomeEntry(view, thread)
      throw notFound('result', source)
    }
    case 'thr/prior': {
      const prior = (await priorResultsOf(leanView(view.call), await view.require('thread', id)))[Number(index)]
      if (!prior) throw notFound('result', source)
      const [whole] = await withTexts(view.call, [prior])
      return { kind: 'RESULT', from: await partyOf(view, prior.childId), words: { text: whole!.result ?? '', source } }
    }
    case 'agt/':
      return agentEntry(view, await view.require('actor', id))
    case 'inb/':
      return itemEntry(view, await view.require('item', id))
    case 'att/':
      return attachmentEntry(view, id)
    default:
      throw notFound('thread, message, ask or attachment', source)
  }
}

async function attachmentEntry(view: ApiView, id: string): Promise<Entry> {
  const { name, contentType, size, messageId, data } = await readAttachment(view.call, id)
  const from = await partyOf(view, (await view.require('message', messageId)).fromId)
  const entry = { kind: 'ATTACHMENT', from, facts: { name, contentType, bytes: size } }
  const text = textOf(data)
  if (text !== undefined) return { ...entry, words: { text, source: id } }
  return {
    ...entry,
    note: `This is not text. It can be downloaded from the server's /attachments/${id}, with a token.`,
  }
}

/** `offset` is the number of the last message that has been read. */
async function readThread(view: ApiView, threadId: string, offset: number): Promise<Report> {
  const thread = await view.require('thread', threadId)
  const { summary, status, entries: state = [] } = await threadReport(view, thread)
  const messages = await view.call.find('Message', {
    where: { threadId, sequence: { gt: offset }, type: { not: 'STATUS' } },
    orderBy: { sequence: 'asc' },
    take: PAGE_SIZE + 1,
    lean: true,
  })
  const entries = await entriesOf(view.call, messages.slice(0, PAGE_SIZE), async (message) =>
    messageEntry(view, (await withTexts(view.call, [message]))[0]!),
  )
  const told = messages.some(
    ({ type, content }, i) =>
      type === 'COMPLETION' &&
      bytesOf(content) === bytesOf(thread.result) &&
      entries[i]?.words?.text.startsWith(thread.result ?? ''),
  )
  // How it stands comes after its last message, unless that message has said it.
  if (messages.length === entries.length && !told) entries.push(...state.filter(({ facts }) => !facts?.askId))
  return {
    summary,
    status,
    threadId,
    entries,
    more: (shown) =>
      shown < Math.max(messages.length, entries.length) && messages.length > 0
        ? `There is more: call read with id "${threadId}" and offset ${messages.slice(0, shown).at(-1)?.sequence}.`
        : undefined,
  }
}

async function readWork(view: ApiView, offset: number): Promise<Report> {
  const { call } = view
  const { reader } = call
  const { name } = call.caller
  const window = { orderBy: { id: 'asc' }, take: PAGE_SIZE + 1, select: { id: true } } as const
  const where = await threadsWhere(call, { participant: name, status: ['ACTIVE'], imported: false })
  const count = await reader.thread.count({ where })
  const threads = await leanView(call).findAll('thread', reader.thread.findMany({ where, skip: offset, ...window }))
  const asks = await reader.ask.findMany({
    where: {
      ...(await asksWhere(call, null)),
      resolvedAt: null,
      ...LIVE,
      OR: [{ fromId: call.caller.id }, { toId: call.caller.id }],
    },
    skip: Math.max(0, offset - count),
    ...window,
  })
  const entries = await Promise.all(threads.map((thread) => threadEntry(view, thread)))
  for (const { id: askId } of asks) {
    // Through a view of its own, so that each question is let go before the next is read.
    const ask = await new View(call).find('ask', askId)
    if (!ask) continue
    const [from, to] = await Promise.all([partyOf(view, ask.fromId), partyOf(view, ask.toId)])
    entries.push({ kind: 'OPEN_ASK', from, to, facts: { askId, question: titleOf(ask.question) } })
  }
  const todo =
    entries.length > 0
      ? 'These are your active threads and open asks. Call read or wait with the id of one.'
      : `You have no ${offset > 0 ? 'more ' : ''}active threads or open asks.`
  return {
    summary: `You are ${nameOf(call.caller)}. ${todo}`,
    entries: entries.slice(0, PAGE_SIZE),
    more: (shown) => (shown < entries.length ? `There are more: call read with offset ${offset + shown}.` : undefined),
  }
}
