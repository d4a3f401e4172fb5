import { expect, test } from 'vitest'
import { DAY } from '../support/asks.js'
import { CONFLICT, simulate } from '../support/simulation.js'

const ROUNDS = 120

/** Strips the edges to agents that wait on nobody, again and again. Only a cycle, and what waits on it, is left. */
function deadlocked(asks) {
  let edges = asks.filter(
    ({ blocking, to, needsApproval, question }) => blocking && to && !needsApproval && question !== CONFLICT,
  )
  for (;;) {
    const waiting = new Set(edges.map(({ from }) => from.name))
    const stuck = edges.filter(({ to }) => waiting.has(to.name))
    if (stuck.length === edges.length) return stuck
    edges = stuck
  }
}

async function listAll(client, list: string, selection: string, after = null) {
  const query = `query ($after: String) { ${list}(first: 500, after: $after) { nodes { ${selection} } pageInfo { hasNextPage endCursor } } }`
  const { nodes, pageInfo } = (await client.query(query, { after }))[list]
  return pageInfo.hasNextPage ? [...nodes, ...(await listAll(client, list, selection, pageInfo.endCursor))] : nodes
}

const valuesOf = (rows, field) => new Set(rows.map((row) => row[field]))
const subjectOf = (event) => event.threadId ?? event.ask?.id ?? event.stage?.id

test.for([1, 2, 3])(
  'among agents that act at random, and die, everything ends exactly once (seed %i)',
  async (seed) => {
    const { parley, look } = await simulate(seed, ROUNDS, ({ asks }) => expect(deadlocked(asks)).toEqual([]))
    const { admin, clock } = parley

    // Now nobody acts. Each tier of a pipeline, or of asks that hold each other open, can take one more step.
    for (let days = 0; Object.values(await look()).flat().length > 0; days++) {
      expect(days).toBeLessThan(30)
      await clock.advance(DAY)
    }

    const threads = await listAll(admin, 'threads', 'id status stage { id }')
    const asks = await listAll(admin, 'asks', 'id status answer')
    const stages = await listAll(admin, 'stages', 'id status quorum completedCount')
    const events = await admin.events()
    for (const [kind, rows] of [
      ['THREAD_CLOSED', threads],
      ['ASK_RESOLVED', asks],
      ['STAGE_FINISHED', stages],
    ]) {
      const ended = events.filter((event) => event.kind === kind).map(subjectOf)
      expect(ended.sort(), kind).toEqual(rows.map(({ id }) => id).sort())
    }
    const lastKinds = new Map(events.filter(subjectOf).map((event) => [subjectOf(event), event.kind]))
    expect(new Set(lastKinds.values())).toEqual(new Set(['THREAD_CLOSED', 'ASK_RESOLVED', 'STAGE_FINISHED']))

    expect(asks.filter(({ status, answer }) => (status === 'ANSWERED') !== (answer !== null))).toEqual([])
    for (const { id, status, quorum, completedCount } of stages) {
      expect(threads.filter((thread) => thread.stage?.id === id && thread.status === 'COMPLETED')).toHaveLength(
        completedCount,
      )
      if (status !== 'CANCELLED') expect(status).toBe(completedCount >= quorum ? 'SUCCEEDED' : 'FAILED')
    }
    const left = await admin.query(`{
    agents(includeRetired: true) { nodes { activeThreadCount } }
    waits { nodes { explanation } }
  }`)
    expect(valuesOf(left.agents.nodes, 'activeThreadCount')).toEqual(new Set([0]))
    expect(left.waits.nodes).toEqual([])
    expect(await admin.inbox()).toEqual([])
  },
)
