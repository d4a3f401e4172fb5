import { expect, test } from 'vitest'
import * as visibility from '../../src/core/identity/visibility.js'
import { startParley } from '../support/parley.js'

const FILTERS = {
  Thread: visibility.visibleThreads,
  Message: visibility.visibleMessages,
  Attachment: visibility.visibleAttachments,
  Ask: visibility.visibleAsks,
  Stage: visibility.visibleStages,
  Run: visibility.visibleRuns,
  Event: visibility.visibleEvents,
  InboxItem: visibility.visibleItems,
  Webhook: visibility.visibleWebhooks,
}

test('a direct read gives the rows that Prisma does, for every caller and kind of filter', async () => {
  const parley = await startParley()
  const { admin, services, clock } = parley
  const [architect, coder, expert, outsider] = await admin.agents('Architect', 'Coder', 'Expert', 'Outsider')
  const thread = await architect.delegate(coder, 'Build', { attachments: [{ name: 'a', base64: 'aGk=' }] })
  await coder.send(thread, 'QUESTION', 'How?')
  await clock.advance(1.5)
  await expert.answer(await coder.consult(expert, 'Why?', { threadId: thread.id }), 'So', { confidence: 0.5 })
  await coder.mutate('startStage', { name: 'Test', tasks: [{ child: 'Expert', content: 'Test' }] })
  const stranger = await admin.workspace('other')

  async function compare(table, query) {
    const orderBy = table === 'Event' ? [{ workspaceId: 'asc' }, { position: 'desc' }] : { id: 'asc' }
    const expected = await services.reader[table[0].toLowerCase() + table.slice(1)].findMany({ ...query, orderBy })
    expect(await services.find(table, { ...query, orderBy }), table).toEqual(expected)
    return expected.length
  }
  const counts = new Set()
  for (const { token } of [admin, architect, coder, expert, outsider, stranger]) {
    const caller = await services.gate.admit(token)
    for (const [table, visible] of Object.entries(FILTERS)) counts.add(await compare(table, { where: visible(caller) }))
  }
  expect(counts.size).toBeGreaterThan(5)

  const now = new Date(clock.now())
  for (const [table, query, count] of [
    ['Event', { where: { position: { in: [1n, 2n] }, kind: { in: ['AGENT_REGISTERED', 'THREAD_CLOSED'] } } }, 2],
    ['Event', { where: { position: { gt: 2n, lte: 9n } }, select: { at: true, position: true }, take: 3 }, 3],
    ['Ask', { where: { createdAt: { lt: now }, blocking: true, messageId: { not: null } } }, 1],
    ['Ask', { where: { createdAt: now, status: { not: 'OPEN' }, runId: undefined } }, 1],
    ['Thread', { where: { id: { in: [] } } }, 0],
    ['Thread', { where: { OR: [] } }, 0],
    ['Thread', { where: { AND: [] } }, 2],
  ])
    expect(await compare(table, query)).toBe(count)
  await expect(services.find('Thread', { where: { title: { contains: 'a' } } })).rejects.toThrow('contains')
  await expect(services.find('Thread', { where: { asks: { none: {} } } })).rejects.toThrow('none')
})
