import { LIVE } from '../../../store/imported.js'
import { MAX_KEYS } from '../../../store/rows.js'
import { idOfName } from '../../identity/directory.js'
import { requireAdmin } from '../../identity/roles.js'
import type { Call } from '../../operations/call.js'

/** What an admin should know before retiring or removing somebody, or making them a viewer. */
export interface Dependents {
  /** The agents that retire with it, each with how many of `tasks` are its own. */
  spawned: { name: string; tasks: number }[]
  tasks: number
  delegated: number
  asks: number
  reviews: number
}

export async function dependentsOf(call: Call, name: string): Promise<Dependents> {
  const { reader, caller } = call
  requireAdmin(caller, 'see what depends on somebody')
  const select = { id: true, name: true, kind: true, activeThreads: true }
  const actor = await reader.actor.findUniqueOrThrow({ where: { id: await idOfName(call, name) }, select })
  const leaving = [actor]
  const found: Omit<Dependents, 'spawned'> = { tasks: 0, delegated: 0, asks: 0, reviews: 0 }
  const children = []
  for (let done = 0; done < leaving.length;) {
    const ids = { in: leaving.slice(done, done + MAX_KEYS).map(({ id }) => id) }
    done += ids.in.length
    const active = { status: 'ACTIVE', ...LIVE } as const
    found.tasks += await reader.thread.count({ where: { childId: ids, ...active } })
    found.reviews += await reader.thread.count({ where: { waitingOnId: ids, inReview: true, ...active } })
    found.asks += await reader.ask.count({ where: { toId: ids, resolvedAt: null, ...LIVE } })
    children.push(await reader.thread.groupBy({ by: 'childId', where: { parentId: ids, ...active }, _count: true }))
    if (actor.kind === 'PERSON') break
    const where = { registrarId: ids, retiredAt: null }
    for (const agent of await reader.actor.findMany({ where, select, orderBy: { id: 'asc' } })) leaving.push(agent)
  }
  const among = new Set(leaving.map(({ id }) => id))
  for (const { childId, _count } of children.flat()) if (childId && !among.has(childId)) found.delegated += _count
  return { ...found, spawned: leaving.slice(1).map((agent) => ({ name: agent.name, tasks: agent.activeThreads })) }
}
