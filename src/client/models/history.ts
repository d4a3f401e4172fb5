import { detailsOf } from '../../protocol/tools/descriptions.js'
import { checkBudget, defuse, frame, literal, shorten, who } from '../../protocol/tools/framing.js'
import type { Message, Thread } from '../base/types.js'

/** As the Vercel AI SDK and the chat APIs of OpenAI and Anthropic take it. */
export type ModelMessage = { role: 'user'; content: string } | { role: 'assistant'; content: string }

export interface HistoryOptions {
  /** The name of the agent that the model plays. */
  me: string
  /** Adds the task's capability, arguments and files, and the results of the stage before. */
  thread?: Thread
  /** What the model is to respond to. It is repeated at the end if the model has spoken since. */
  message?: Message
  /** For all the messages together: 60,000, which is about 15,000 tokens of English. */
  maxCharacters?: number
}

interface Entry {
  role: ModelMessage['role']
  within(room: number): string
}

/** Room for the longest heading, and a few lines under it. */
const LEAST_ROOM = 700
const SEPARATOR = '\n\n'
const GO_ON = '[It is your turn again. Go on with whatever above you have not yet answered or done.]'
const omission = (count: number): string => `[${count} earlier messages are left out here.]`

/**
 * A thread as messages for a model. Only the latest status is kept. What is still too long loses its oldest
 * exchanges, but never the first message, which is the task, nor the latest. It always ends with the user's turn.
 */
export function toModelMessages(
  messages: readonly Message[],
  { me, thread, message: current, maxCharacters = 60_000 }: HistoryOptions,
): ModelMessage[] {
  const budget = checkBudget('maxCharacters', maxCharacters)
  const status = messages.findLast(({ type }) => type === 'STATUS')
  const [first, ...rest] = messages.filter((message) => message.type !== 'STATUS' || message === status)
  if (!first) return []

  const entries = rest.map((message) => entryOf(message, me))
  if (entries.at(-1)?.role === 'assistant') entries.push(cueFor(current, me))
  let needed = 0
  for (const entry of entries.toReversed()) if (needed <= budget) needed += sizeOf(entry)
  // Chat APIs want the user's turn first, so the first message is framed even if it is the model's own.
  const opening = frame(
    headingOf(first, me),
    contentOf(first) + (thread && first.type === 'DELEGATION' ? detailsOf(thread) : ''),
    Math.max(Math.floor(budget / 2), budget - needed),
  )
  const latest = fitLatest(entries, budget - opening.length, needed)
  return alternating([{ role: 'user', content: opening }, ...latest])
}

function sizeOf(entry: Entry): number {
  return SEPARATOR.length + entry.within(Infinity).length
}

function fitLatest(entries: Entry[], room: number, needed: number): ModelMessage[] {
  if (needed <= room) return entries.map(({ role, within }) => ({ role, content: within(Infinity) }))
  const kept: ModelMessage[] = []
  let left = room - SEPARATOR.length - omission(entries.length).length
  for (const [index, { role, within }] of [...entries.entries()].reverse()) {
    // A long message leaves a share for what led to it.
    const content = within(Math.max(LEAST_ROOM, index === 0 ? left : Math.floor(left * 0.75)) - SEPARATOR.length)
    left -= SEPARATOR.length + content.length
    if (left < 0) return [{ role: 'user', content: omission(index + 1) }, ...kept]
    kept.unshift({ role, content })
  }
  return kept
}

/** What the model said as plain text is its own turn. The rest is framed, or it would learn to write frames. */
function entryOf(message: Message, me: string): Entry {
  const { from, type, content } = message
  if (from.name === me && (type === 'CHAT' || type === 'ANSWER') && content.trim())
    return { role: 'assistant', within: (room) => shorten(defuse(content), room) }
  return { role: 'user', within: (room) => frame(headingOf(message, me), contentOf(message), room) }
}

/**
 * The model's own words come last when it replied to one message after the next had arrived, or when its task runs
 * again. A model would take them for the start of its reply, and Claude refuses such a request.
 */
function cueFor(message: Message | undefined, me: string): Entry {
  if (!message || message.type === 'DELEGATION') return { role: 'user', within: () => GO_ON }
  const heading = `Respond now to this earlier ${headingOf(message, me)}`
  return { role: 'user', within: (room) => frame(heading, contentOf(message), room) }
}

function headingOf({ type, from, to, progress, ask }: Message, me: string): string {
  const sender = from.name === me ? 'you' : who(from)
  const addressee = to ? ` to ${to.name === me ? 'you' : who(to)}` : ''
  const percent = progress == null ? '' : `, ${progress}% done`
  return `${type} from ${sender}${addressee}${percent}${ask ? `, askId "${ask.id}"` : ''}`
}

function contentOf({ content, attachments }: Message): string {
  return attachments.length > 0 ? `${content}\n\nAttached: ${literal(attachments.map(({ name }) => name))}` : content
}

/** Some chat templates refuse two turns of one role in a row. */
function alternating(messages: ModelMessage[]): ModelMessage[] {
  const turns: ModelMessage[] = []
  for (const message of messages) {
    const last = turns.at(-1)
    if (last?.role === message.role) last.content += SEPARATOR + message.content
    else turns.push(message)
  }
  return turns
}
