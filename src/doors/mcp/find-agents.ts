import { agentsWhere, searchCapabilities } from '../../core/identity/registry.js'
import { pageById } from '../../core/input/paging.js'
import type { ApiView } from '../../services/services.js'
import type { Input } from './definitions.js'
import { agentEntry } from './entries.js'
import { PAGE_SIZE } from './inbox.js'
import type { Report } from './report.js'
import { entriesOf } from './large-entries.js'

/** More holders than this of what was searched for would pass the database's limit on values. */
const MAX_MATCHES = 900

export async function findAgents(view: ApiView, { search, capability, after }: Input<'find_agents'>): Promise<Report> {
  const { reader, limits, caller } = view.call
  const where = await agentsWhere(view, { capability })
  let capped = false
  if (search?.trim()) {
    const matches = await searchCapabilities(view.call, search, {
      where: { AND: [{ workspaceId: caller.workspaceId, agent: where }, { id: {} }] },
      orderBy: { id: 'asc' },
      take: MAX_MATCHES,
    })
    capped = matches.length >= MAX_MATCHES
    where.id = { in: [...new Set(matches.slice(0, MAX_MATCHES).map(({ agentId }) => agentId))] }
  }
  const page = { first: PAGE_SIZE, after }
  const { edges, hasNextPage } = await pageById(limits, page, where, (query) =>
    reader.actor.findMany({ ...query, select: { id: true } }),
  )
  const found = capped ? 'Too many agents match to list them all. Add words to the search.' : 'These agents match.'
  return {
    summary: edges.length > 0 ? found : 'No agent matches. Call find_agents with fewer words, or with none.',
    entries: await entriesOf(view.call, edges, async ({ node }) =>
      agentEntry(view, await view.require('actor', node.id)),
    ),
    more: (shown) =>
      hasNextPage || shown < edges.length
        ? `There are more: call find_agents with the same search and after "${edges[shown - 1]?.cursor}".`
        : undefined,
  }
}
