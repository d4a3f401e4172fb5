// What a chaos run observed, and the checker that judges it.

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

export type Verdict = Record<
  'lost' | 'storedTwice' | 'outOfOrder' | 'missedEvents' | 'repeatedEvents' | 'deadlinesNotFiredOnce',
  number
>

export function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

function repeats(keys: string[]): number {
  return keys.length - new Set(keys).size
}

/** How many messages do not follow the one before them in their thread. The DELEGATION is sequence 1. */
function gaps(messages: Sent[]): number {
  const last = new Map<string, number>()
  return messages.filter(({ threadId, sequence }) => {
    const before = last.get(threadId) ?? 1
    last.set(threadId, sequence)
    return sequence !== before + 1
  }).length
}

/** Every count is 0 when the promises held. */
export function judge({ acknowledged, stored, log, subscribers, deadlines }: History): Verdict {
  const byId = new Map(stored.map((message) => [message.id, message]))
  const logged = tally(log.map(({ kind, subjectId }) => `${kind} ${subjectId}`))
  const inLogOrder = log.flatMap(({ kind, subjectId = '' }) =>
    kind === 'MESSAGE_SENT' ? (byId.get(subjectId) ?? []) : [],
  )
  const verdict: Verdict = {
    lost: acknowledged.filter(({ id, content, sequence }) => {
      const kept = byId.get(id)
      return kept?.content !== content || kept.sequence !== sequence || !logged.has(`MESSAGE_SENT ${id}`)
    }).length,
    storedTwice: repeats(stored.map(({ content }) => content)) + repeats(inLogOrder.map(({ id }) => id)),
    outOfOrder: gaps(acknowledged) + gaps(stored) + gaps(inLogOrder),
    missedEvents: 0,
    repeatedEvents: 0,
    // An ask that is found past both of its deadlines expires without escalating.
    deadlinesNotFiredOnce: deadlines.filter(
      ({ id, endsWith }) => logged.get(`${endsWith} ${id}`) !== 1 || (logged.get(`ASK_ESCALATED ${id}`) ?? 0) > 1,
    ).length,
  }
  for (const { saw, visible } of subscribers) {
    const seen = new Set(saw)
    const place = new Map(visible.map((id, i) => [id, i]))
    verdict.missedEvents += visible.filter((id) => !seen.has(id)).length
    verdict.repeatedEvents += repeats(saw)
    verdict.outOfOrder += saw.filter(
      (id, i) => !place.has(id) || (place.get(id) ?? 0) < (place.get(saw[i - 1] ?? '') ?? 0),
    ).length
  }
  return verdict
}
