import type { Find } from '../../store/find.js'
import type { Event, EventScope, InboxReason } from '../../store/models.js'
import type { Caller } from '../operations/caller.js'

/** The topics on which the log's tail announces events. */
export const topic = {
  /** Events that an audience may see, all of them or one thread's. */
  seenBy: (audience: string, threadId?: string | null): string => (threadId ? `${audience}/${threadId}` : audience),
  /** Any change to a thread, ask or stage other than a STATUS, whoever may see it. */
  changed: (id: string): string => `changed:${id}`,
  inbox: (actorId: string): string => `inbox:${actorId}`,
  asked: (actorId: string): string => `asked:${actorId}`,
  chat: (actorId: string, threadId: string): string => `chat:${actorId}/${threadId}`,
}

export function topicsSeenBy(caller: Caller, threadId?: string | null): string[] {
  return (caller.kind === 'PERSON' ? ['people'] : ['agents', caller.id]).map((audience) =>
    topic.seenBy(audience, threadId),
  )
}

export async function routeEvents(find: Find, events: Event[]): Promise<string[][]> {
  const audiences = await audiencesOf(find, events)
  return events.map((event) => {
    const { threadId, subjectId } = event
    const topics: string[] = []
    for (const audience of ['people', ...audiences(event)])
      topics.push(topic.seenBy(audience), topic.seenBy(audience, threadId))
    if (threadId && event.detail !== 'STATUS') topics.push(topic.changed(threadId))
    if (subjectId && event.kind !== 'MESSAGE_SENT') topics.push(topic.changed(subjectId))
    for (const [actorId, reason] of Object.entries(JSON.parse(event.notified ?? '{}') as Record<string, InboxReason>)) {
      topics.push(topic.inbox(actorId))
      if (reason === 'ASK') topics.push(topic.asked(actorId))
      if (reason === 'CHAT' && threadId) topics.push(topic.chat(actorId, threadId))
    }
    return topics
  })
}

/** The agents who may see each event: `visibleEvents`, asked once for a page instead of once for each subscriber. */
async function audiencesOf(find: Find, events: Event[]): Promise<(event: Event) => string[]> {
  const keyOf = (event: Event): string => (event.scope === 'THREAD' ? event.threadId : event.subjectId) ?? ''
  const keysIn = (scope: EventScope): string[] => [
    ...new Set(events.filter((event) => event.scope === scope).map(keyOf)),
  ]
  const members = new Map<string, string[]>()
  const add = (key: string, ...actorIds: (string | null)[]): void => {
    const list = members.get(key) ?? []
    members.set(key, list)
    list.push(...actorIds.filter((id) => id !== null))
  }

  const [threads, asks, stages] = [keysIn('THREAD'), keysIn('CONSULTATION'), keysIn('STAGE')]
  if (threads.length > 0) {
    for (const row of await find('Participant', {
      where: { threadId: { in: threads } },
      select: { threadId: true, actorId: true },
    }))
      add(row.threadId, row.actorId)
  }
  if (asks.length > 0) {
    for (const row of await find('Ask', {
      where: { id: { in: asks } },
      select: { id: true, fromId: true, toId: true },
    }))
      add(row.id, row.fromId, row.toId)
  }
  if (stages.length > 0) {
    for (const row of await find('Stage', { where: { id: { in: stages } }, select: { id: true, ownerId: true } })) {
      const tasks = await find('Thread', { where: { stageId: row.id }, select: { id: true } })
      const where = { threadId: { in: tasks.map(({ id }) => id) } }
      add(
        row.id,
        row.ownerId,
        ...(await find('Participant', { where, select: { actorId: true } })).map(({ actorId }) => actorId),
      )
    }
  }
  return (event) => {
    if (event.scope === 'EVERYONE') return ['agents']
    return event.scope === 'PEOPLE' ? [] : (members.get(keyOf(event)) ?? [])
  }
}
