import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Event } from '../../store/models.js'
import { visibleEvents } from '../identity/visibility.js'
import { checkDuration, type Maybe } from '../input/checks.js'
import { pageSize } from '../input/paging.js'
import type { Call } from '../operations/call.js'
import { readHead } from './cursor.js'
import { SCAN, selectionOf, type EventFilter } from './read.js'

const DAY_SECONDS = 86_400

/** The latest visible, selected events, newest first. The time limit is what bounds the search for a rare kind. */
export async function readRecentEvents(
  call: Call,
  args: { filter?: Maybe<EventFilter>; first?: Maybe<number>; withinSeconds?: Maybe<number> },
): Promise<Event[]> {
  const { caller } = call
  checkDuration('withinSeconds', args.withinSeconds)
  const size = pageSize(call.limits, args.first)
  const since = new Date(call.clock.now() - (args.withinSeconds ?? DAY_SECONDS) * 1000)
  const { kinds, runId, threadId } = selectionOf(call, args.filter)
  const events: Event[] = []
  for (let until = (await readHead(call)).position; until > 0n && events.length < size; until -= SCAN) {
    const newest = await call.reader.event.findUnique({
      where: { workspaceId_position: { workspaceId: caller.workspaceId, position: until } },
      select: { at: true },
    })
    if (!newest || newest.at < since) break
    events.push(
      ...(await call.reader.event.findMany({
        where: {
          ...visibleEvents(caller),
          position: { gt: until - SCAN, lte: until },
          at: { gte: since },
          kind: kinds && { in: kinds },
          runId,
          threadId,
        },
        orderBy: { position: 'desc' },
        take: size - events.length,
      })),
    )
    await nextTurn()
  }
  return events
}
