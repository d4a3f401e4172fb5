// What a chaos run observed, and the checker that judges it.
import { repeats, tally, type Findings } from './findings.js'

export interface Sent {
  id: string
  threadId: string
  sequence: number
  /** Unique, so it identifies the send whatever id it was stored under. */
  content: string
}

export interface Logged {
  id: string
  kind: string
  /** The message, ask or thread that it points at. */
  subjectId: string | undefined
}

export interface History {
  /** In the order in which each thread's one writer got its answers. */
  acknowledged: Sent[]
  stored: Sent[]
  log: Logged[]
  /** For each subscriber: the event ids that it got, and those that it may see. */
  subscribers: { name: string; saw: string[]; visible: string[] }[]
  /** Asks and threads that were left to run out of time. */
  deadlines: { id: string; endsWith: 'ASK_RESOLVED' | 'THREAD_CLOSED' }[]
}

/** The messages that do not follow the one before them in their thread. The DELEGATION is sequence 1. */
function gaps(messages: Sent[]): Sent[] {
  const last = new Map<string, number>()
  return messages.filter(({ threadId, sequence }) => {
    const before = last.get(threadId) ?? 1
    last.set(threadId, sequence)
    return sequence !== before + 1
  })
}

function judgeSubscriber({ name, saw, visible }: History['subscribers'][number]): Findings {
  const seen = new Set(saw)
  const place = new Map(visible.map((id, i) => [id, i]))
  const named = (ids: string[]): string[] => ids.map((id) => `${id}, for ${name}`)
  return {
    missed: named(visible.filter((id) => !seen.has(id))),
    repeated: named(repeats(saw)),
    early: named(saw.filter((id, i) => !place.has(id) || place.get(id)! < (place.get(saw[i - 1] ?? '') ?? 0))),
  }
}

/** Every list is empty when the promises held. */
export function judge({ acknowledged, stored, log, subscribers, deadlines }: History): Findings {
  const byId = new Map(stored.map((message) => [message.id, message]))
  const sent = log.filter(({ kind }) => kind === 'MESSAGE_SENT').map(({ subjectId = '' }) => subjectId)
  const announced = new Set(sent)
  const logged = tally(log.flatMap(({ kind, subjectId }) => (kind === 'MESSAGE_SENT' ? [] : `${kind} ${subjectId}`)))
  const inLogOrder = sent.flatMap((id) => byId.get(id) ?? [])
  const views = subscribers.map(judgeSubscriber)
  return {
    lost: acknowledged.filter(({ id, content, sequence }) => {
      const kept = byId.get(id)
      return kept?.content !== content || kept.sequence !== sequence || !announced.has(id)
    }),
    storedTwice: [repeats(stored, ({ content }) => content), repeats(inLogOrder)].flat(),
    outOfOrder: [gaps(acknowledged), gaps(stored), gaps(inLogOrder), ...views.map(({ early }) => early)].flat(),
    missedEvents: views.flatMap(({ missed }) => missed),
    repeatedEvents: views.flatMap(({ repeated }) => repeated),
    // An ask that is found past both of its deadlines expires without escalating.
    deadlinesNotFiredOnce: deadlines.filter(
      ({ id, endsWith }) => logged.get(`${endsWith} ${id}`) !== 1 || (logged.get(`ASK_ESCALATED ${id}`) ?? 0) > 1,
    ),
  }
}
