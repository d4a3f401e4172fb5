import type { Stage, Thread } from '../../../store/models.js'
import type { View } from '../../identity/view.js'
import type { Call } from '../../operations/call.js'
import { pauseOf, type Pause } from '../threads/scopes.js'

async function loadPauses({ find }: Call, ids: readonly string[]): Promise<(Pause | null)[]> {
  const query = { where: { id: { in: [...ids] } }, select: { id: true, pause: true } as const }
  const scopes = (await Promise.all([find('Thread', query), find('Run', query)])).flat()
  const pauses = new Map(scopes.map((scope) => [scope.id, pauseOf(scope)]))
  return ids.map((id) => pauses.get(id) ?? null)
}

/** The pause that holds a visible thread or stage. An agent is not told what is said of a thread that it cannot see. */
export async function pauseOver(view: View, { pausedById }: Thread | Stage): Promise<Pause | null> {
  const pause = pausedById === null ? null : await view.loader(loadPauses).load(pausedById)
  if (!pause || pausedById!.startsWith('run_') || (await view.find('thread', pausedById))) return pause
  const why = { REQUESTED: 'has been paused', BUDGET: 'has reached its budget', REPEATING: 'is going round in a loop' }
  return { ...pause, explanation: `The work that this is a part of ${why[pause.reason]}.` }
}
