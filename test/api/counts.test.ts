import { expect, test } from 'vitest'
import { broadcast, startTeam } from '../support/asks.js'

test('a broadcast is approved only by all, and each caller counts what it may see', async () => {
  const { admin, architect, coder, tester, security, olga } = await startTeam()
  const { consultations } = await broadcast(architect, [coder, tester, security], { ask: { needsApproval: true } })
  const tally = async (client) =>
    (await client.ask(consultations[0], '... on Consultation { broadcast { count answeredCount status decision } }'))
      .broadcast
  await olga.answer(consultations[0], '', { decision: 'APPROVED' })
  expect(await tally(architect)).toEqual({ count: 3, answeredCount: 1, status: 'ESCALATED', decision: null })
  expect(await tally(coder)).toMatchObject({ count: 1, status: 'ANSWERED' })
  for (const ask of consultations.slice(1)) await olga.answer(ask, '', { decision: 'REJECTED' })
  expect(await tally(admin)).toEqual({ count: 3, answeredCount: 3, status: 'ANSWERED', decision: 'REJECTED' })
})

test('an inbox is counted, and read from its newest item however urgent the others are', async () => {
  const { architect, coder } = await startTeam()
  await architect.delegate(coder)
  for (const priority of ['LOW', 'URGENT', 'HIGH']) await architect.consult(coder, priority, { ask: { priority } })
  const read = (before?: string) =>
    coder.query(
      `query ($before: String) {
        inboxCount(reasons: [ASK])
        askCount(filter: { needsApproval: false })
        inbox(reasons: [ASK], byArrival: true, last: 2, before: $before) { nodes { priority } pageInfo { startCursor } }
      }`,
      { before },
    )
  const latest = await read()
  expect(latest).toMatchObject({
    inboxCount: 3,
    askCount: 3,
    inbox: { nodes: [{ priority: 'URGENT' }, { priority: 'HIGH' }] },
  })
  expect((await read(latest.inbox.pageInfo.startCursor)).inbox.nodes).toEqual([{ priority: 'LOW' }])

  // In the order of urgency, any two cursors have the right items between them.
  await architect.consult(coder, 'Again', { ask: { priority: 'HIGH' } })
  const between = async (after?: string, before?: string) => {
    const query =
      'query ($after: String, $before: String) { inbox(after: $after, before: $before) { edges { cursor } } }'
    return (await coder.query(query, { after, before })).inbox.edges.map(({ cursor }) => cursor)
  }
  const all = await between()
  expect(all.map((cursor) => cursor[0])).toEqual(['0', '1', '1', '2', '3'])
  for (const [i, after] of all.entries())
    for (const [j, before] of all.entries()) expect(await between(after, before)).toEqual(all.slice(i + 1, j))
})
