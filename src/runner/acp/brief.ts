// What an agent has to be told in one turn, and what it has been told. This outlasts the agent's processes.
import { join } from 'node:path'
import type { Ask, Message } from '../../client/base/types.js'
import type { Turn } from '../../client/host/turn.js'
import { frame } from '../../protocol/tools/framing.js'
import { amountAt, at, textAt } from '../loose.js'
import { consultationOf, continuationOf, GO_ON, guidanceOf, isTask, openingOf, wordsOf } from './prompts.js'
import type { Session } from './session.js'

/** Something to say, and the messages that it passes on. */
export interface Prompt {
  text: string
  messages: Message[]
}

/** What is kept for the thread's later turns and attempts. */
interface Memory {
  sessionId: string | undefined
  /** The sequence of the last message that the session is known to hold. */
  heard: number
  /** How many rate limits have been met in a row. */
  limited: number
  /** The agent's running total of what the session has cost. */
  cost: number
  /** The size of the session, in tokens. */
  context: number
}

/** A turn is run again when its work fails a check, and its own checkpoint is from before the first time. */
const remembered = new WeakMap<Turn, Memory>()

export class Brief {
  readonly memory: Memory
  /** Parley's own words, such as why a request was rejected. */
  readonly notes: string[] = []
  onGuidance = (): void => {}
  private readonly waiting = new Map<string, { message: Message; given(): void; missed(error: Error): void }>()
  private readonly given = new Set<string>()
  private closed = false
  private saving: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly about: Turn | Ask,
    private readonly agent: string,
    private readonly instructions: string | undefined,
    private readonly feedback: string | undefined,
  ) {
    const { turn } = this
    const saved = at(turn?.checkpoint, 'acp')
    this.memory = (turn && remembered.get(turn)) ?? {
      sessionId: textAt(saved, 'sessionId'),
      heard: amountAt(saved, 'heard'),
      limited: amountAt(saved, 'limited'),
      cost: amountAt(saved, 'cost'),
      context: amountAt(saved, 'context'),
    }
    if (!turn) return
    remembered.set(turn, this.memory)
    if (isTask(turn)) turn.onGuidance((message) => this.receive(message))
  }

  get turn(): Turn | undefined {
    return 'threadId' in this.about ? this.about : undefined
  }

  get hasGuidance(): boolean {
    return this.waiting.size > 0
  }

  /** The first prompt for a process. `folder` is its own, and takes the attachments. */
  async opening({ resumed }: Session, folder: string): Promise<Prompt> {
    const { turn, memory, agent, instructions, feedback } = this
    if (!turn) return { text: resumed ? GO_ON : consultationOf(this.about as Ask, instructions), messages: [] }
    if (!resumed) Object.assign(memory, { heard: 0, cost: 0, context: 0 })
    const isNews = ({ type, sequence, from, to }: Message): boolean =>
      type !== 'STATUS' &&
      sequence > memory.heard &&
      (!resumed || from.name !== agent) &&
      // Later chat has a turn of its own.
      (isTask(turn) ? (to?.name ?? agent) === agent || from.name === agent : sequence <= turn.message.sequence)
    const history = await turn.history()
    const messages = history.filter(isNews)
    // The files that an earlier process was given have gone with it.
    const withFiles = history.filter((one) => one.sequence <= memory.heard).concat(messages)
    const said = await wordsOf(turn, messages, join(folder, 'attachments'), agent, withFiles)
    const words = [said, feedback && frame('From the worker that runs you', feedback)].filter(Boolean).join('\n\n')
    const isNew = turn.message.sequence > memory.heard || feedback !== undefined
    return { text: resumed ? continuationOf(turn, isNew, words) : openingOf(turn, instructions, words), messages }
  }

  /** The guidance that has not been given, after any that must be given `again`. */
  async guidance(folder: string, again: Message[] = []): Promise<Prompt> {
    const messages = [...again, ...[...this.waiting.values()].map(({ message }) => message)]
    if (messages.length === 0) return { text: '', messages }
    return { text: guidanceOf(await wordsOf(this.turn!, messages, join(folder, 'attachments'), this.agent)), messages }
  }

  /** The agent has been given these, so their senders see them as seen. */
  markGiven(messages: Message[]): void {
    const unannounced = messages.filter(
      ({ id, type }) => type === 'CHAT' && !this.waiting.has(id) && !this.given.has(id),
    )
    const { turn } = this
    const others = unannounced.filter(({ id }) => id !== turn?.message.id)
    if (turn && isTask(turn) && others.length > 0) turn.markSeen(others).catch(() => {})
    for (const { id } of messages) {
      this.given.add(id)
      this.waiting.get(id)?.given()
      this.waiting.delete(id)
    }
  }

  /** The session holds these, so whoever resumes it need not say them again. */
  markHeard(sessionId: string, messages: Message[]): void {
    const heard = messages.reduce((last, { sequence }) => Math.max(last, sequence), this.memory.heard)
    this.remember({ sessionId, heard })
  }

  remember(changes: Partial<Memory>): void {
    const before = JSON.stringify(this.memory)
    if (JSON.stringify(Object.assign(this.memory, changes)) === before) return
    // Without it, the next attempt only has to start afresh.
    this.saving = this.saving.then(() => this.turn?.saveCheckpoint({ acp: this.memory })).catch(() => {})
  }

  /** Guidance that is still waiting, or comes from now on, is reported as missed. */
  async close(): Promise<void> {
    this.closed = true
    for (const { missed } of this.waiting.values()) missed(new Error('The agent had finished.'))
    await this.saving
  }

  private async receive(message: Message): Promise<void> {
    if (this.given.has(message.id)) return
    if (this.closed) throw new Error('The agent had finished.')
    return new Promise((given, missed) => {
      this.waiting.set(message.id, { message, given, missed })
      this.onGuidance()
    })
  }
}
