import { Refusal } from '../../base/errors.js'
import { Presence } from '../../live/presence.js'
import type { Where } from '../../store/find.js'
import type { Actor, Capability, Prisma, Workspace } from '../../store/models.js'
import { withTexts } from '../../store/texts.js'
import type { Maybe } from '../input/checks.js'
import type { IdWindow } from '../input/paging.js'
import { keyOf } from '../input/text.js'
import type { Call } from '../operations/call.js'
import { settingsOf } from './settings.js'
import type { View } from './view.js'

const MAX_SEARCH_WORDS = 20

function onlineSince(workspace: Workspace, now: number): Date {
  return new Date(now - settingsOf(workspace).onlineSeconds * 1000)
}

export function isOnline(workspace: Workspace, agent: Actor, lastSeen: Date | null, now: number): boolean {
  return !agent.retiredAt && lastSeen !== null && lastSeen > onlineSince(workspace, now)
}

export interface AgentFilter {
  capability?: Maybe<string>
  online?: Maybe<boolean>
  includeRetired?: Maybe<boolean>
}

export async function agentsWhere(
  view: View<Call & { presence: Presence }>,
  { capability, online, includeRetired }: AgentFilter,
): Promise<Prisma.ActorWhereInput> {
  const { presence, clock, caller } = view.call
  const where: Prisma.ActorWhereInput = {
    workspaceId: caller.workspaceId,
    kind: 'AGENT',
    retiredAt: includeRetired ? undefined : null,
    capabilities: capability == null ? undefined : { some: { nameKey: keyOf(capability) } },
  }
  if (online == null) return where
  await presence.flush()
  const since = onlineSince(await view.require('workspace', caller.workspaceId), clock.now())
  if (online) return { ...where, retiredAt: null, lastSeenAt: { gt: since } }
  return { ...where, OR: [{ lastSeenAt: null }, { lastSeenAt: { lte: since } }, { retiredAt: { not: null } }] }
}

export function peopleWhere({ caller }: Call): Prisma.ActorWhereInput {
  return { workspaceId: caller.workspaceId, kind: 'PERSON', retiredAt: null }
}

export function agentNamedWhere({ caller }: Call, name: string): Where<'Actor'> {
  return { workspaceId: caller.workspaceId, kind: 'AGENT', nameKey: keyOf(name) }
}

/** A page of the capabilities whose name, description, tags or tools hold every word of the search. Its rows are lean. */
export async function searchCapabilities(
  call: Call,
  search: Maybe<string>,
  window: IdWindow<Prisma.CapabilityWhereInput>,
): Promise<Capability[]> {
  const words = keyOf(search ?? '')
    .split(/\s+/)
    .filter(Boolean)
  if (words.length > MAX_SEARCH_WORDS)
    throw new Refusal('TOO_LARGE', `search has ${words.length} words, and the limit is ${MAX_SEARCH_WORDS}. Use fewer.`)
  // LIKE's wildcards cannot be escaped alike on both databases, so it only narrows, and the match is made here.
  const narrowing = words.map((word) => ({
    searchText: {
      contains: word
        .slice(0, 100)
        .toWellFormed()
        .replace(/[%\\\uFFFD]/g, '%'),
    },
  }))
  const found: Capability[] = []
  for (let id = {}; found.length < window.take;) {
    const where = { AND: [window.where, ...narrowing, { id }] }
    const ids = (await call.reader.capability.findMany({ ...window, where, select: { id: true } })).map((row) => row.id)
    for (const row of await call.find('Capability', {
      where: { id: { in: ids } },
      orderBy: window.orderBy,
      lean: true,
    })) {
      const [whole] = words.length > 0 ? await withTexts(call, [{ searchText: row.searchText }]) : []
      if (words.every((word) => whole!.searchText.includes(word))) found.push(row)
    }
    if (ids.length < window.take) break
    id = { [window.orderBy.id === 'asc' ? 'gt' : 'lt']: ids.at(-1) }
  }
  return found
}
