import type { Ask, Stage, Thread } from '../../../store/models.js'
import type { View } from '../../identity/view.js'
import type { Call } from '../../operations/call.js'
import { explainUnseen, pauseOf, type Pause } from '../threads/scopes.js'

/** With no `threadId` it is on a run, or on a thread that the caller cannot see. */
export type PlacedPause = Pause & { threadId?: string }

async function loadPauses({ find }: Call, ids: readonly string[]): Promise<(Pause | null)[]> {
  const query = { where: { id: { in: [...ids] } }, select: { id: true, pause: true } as const }
  const scopes = (await Promise.all([find('Thread', query), find('Run', query)])).flat()
  const pauses = new Map(scopes.map((scope) => [scope.id, pauseOf(scope)]))
  return ids.map((id) => pauses.get(id) ?? null)
}

/** The pause that holds a visible thread or stage. An agent is not told what is said of a thread that it cannot see. */
export async function pauseOver(
  view: View,
  { pausedById }: Pick<Thread | Stage, 'pausedById'>,
): Promise<PlacedPause | null> {
  const pause = pausedById === null ? null : await view.loader(loadPauses).load(pausedById)
  if (!pause || pausedById!.startsWith('run_')) return pause
  if (await view.find('thread', pausedById)) return { ...pause, threadId: pausedById! }
  return { ...pause, offer: undefined, explanation: explainUnseen(pause.reason) }
}

/** The pause that waits for this approval to be decided. */
export async function pauseAskedBy(view: View, ask: Ask): Promise<PlacedPause | null> {
  if (ask.purpose !== 'PAUSE' || ask.resolvedAt) return null
  const pause = await pauseOver(view, { pausedById: ask.threadId ?? ask.runId })
  return pause?.askId === ask.id ? pause : null
}
