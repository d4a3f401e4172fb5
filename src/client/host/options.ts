import { notify } from '../base/errors.js'
import type { Abortable, Ask, Awaitable, Clock, InboxItem, Message, Reply, Thread } from '../base/types.js'
import type { Consulting } from './consulting.js'
import type { Turn } from './turn.js'

/** Text that it returns is the reply: a task's result, a question's answer, or else the next chat message. */
export type Handler = (turn: Turn) => Awaitable<string | null | void>

export interface Instance {
  handle: Handler
  dispose?(): Awaitable<void>
  /** The memory that it holds besides the thread's messages, to count against `maxBytes`. */
  bytes?(): number
}

export interface Opening {
  /** The name of the agent that is hosted. */
  agent: string
  thread: Thread
  /** The thread so far, without what the instance is about to be handed. */
  history: Message[]
  /** Aborts when the instance is stopped or disposed. */
  signal: AbortSignal
}

export type Factory = (opening: Opening) => Awaitable<Handler | Instance>

export interface HostLog {
  event: 'created' | 'handled' | 'refused' | 'failed' | 'disposed' | 'lost'
  /** The id of the thread, consultation or inbox item, or the agent's name if it is about the host. */
  about: string
  /** How long the factory or handler took. */
  durationMs?: number
  /** Why it was disposed or refused, or what was thrown. */
  why?: string
}

export interface HostOptions extends Abortable {
  /** Answers consultations. Returning nothing, or having no handler, leaves one to people. */
  onConsultation?(consultation: Ask, me: Consulting): Awaitable<Reply | null | void>
  /** Only what a handler returns, or completes with `lands` set, ends a task. A program that has its token cannot. */
  handsIn?: boolean
  /** Whether the agent's texts are a program's output, which the dashboard then does not read as Markdown. */
  plainText?: boolean
  /** Hears inbox items that are for no instance, such as the closing of a task that this agent delegated. */
  onItem?(item: InboxItem): Awaitable<void>
  /** What this worker is called in attempts, with a random ending. Unless given: the machine and the process id. */
  worker?: string
  /** How many threads, and how many consultations, it handles at once: 100. The rest stay in the queue. */
  maxInstances?: number
  /** Past this much memory in instances and their histories, idle ones are disposed and no more are claimed: 256 MiB. */
  maxBytes?: number
  /** How long an instance with nothing to do is kept: 600 s. */
  idleSeconds?: number
  /** The longest that a handler's activity goes unreported: 25 s. */
  heartbeatSeconds?: number
  /** How long a stopped handler, or `dispose`, gets to finish before the host goes on without it: 5 s. */
  graceSeconds?: number
  /**
   * Whether guidance counts as seen once the factory or a handler has had it in a history: true. A handler that only
   * passes work on, as to a program, sets it to false, and calls `markSeen` for what it has passed on.
   */
  historyIsSeen?: boolean
  /** Unless given, each entry is a JSON line on standard error. */
  log?(entry: HostLog): void
  clock?: Clock
}

export type Settings = Required<
  Omit<HostOptions, 'signal' | 'worker' | 'onConsultation' | 'onItem' | 'handsIn' | 'plainText'>
>

const DEFAULTS: Settings = {
  maxInstances: 100,
  maxBytes: 256 * 1024 * 1024,
  idleSeconds: 600,
  heartbeatSeconds: 25,
  graceSeconds: 5,
  historyIsSeen: true,
  log: (entry) => console.error(JSON.stringify(entry)),
  clock: {
    now: () => Math.round(performance.now()),
    after(ms, fire) {
      // A longer delay would fire at once.
      const timer = setTimeout(fire, Math.min(ms, 2 ** 31 - 1))
      return () => clearTimeout(timer)
    },
  },
}

export function settingsOf(options: HostOptions): Settings {
  const settings: Record<string, unknown> = {}
  for (const [name, fallback] of Object.entries(DEFAULTS)) {
    const value = (settings[name] = options[name as keyof Settings] ?? fallback)
    const least = name.startsWith('max') ? 1 : 0
    if (typeof fallback === 'number' && !(typeof value === 'number' && value >= least))
      throw new RangeError(`${name} must be a number of at least ${least}, not ${String(value)}.`)
  }
  const { log } = settings as Settings
  return { ...(settings as Settings), log: (entry) => notify(log, entry) }
}

/** Resolves when `work` has settled, or has had its grace. */
export function withinGrace({ clock, graceSeconds }: Settings, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const cancel = clock.after(graceSeconds * 1000, resolve)
    void Promise.allSettled([work]).then(cancel).then(resolve)
  })
}

const MAX_ERROR_LENGTH = 10_000

/** Whatever was thrown, as a sentence without a stack. */
export function describe(error: unknown): string {
  const { message } = Object(error) as { message?: unknown }
  try {
    const text =
      typeof message === 'string' && message
        ? message
        : typeof error === 'object' && !(error instanceof Error)
          ? JSON.stringify(error)
          : String(error)
    return text.slice(0, MAX_ERROR_LENGTH)
  } catch {
    return 'Something was thrown that cannot be shown.'
  }
}
