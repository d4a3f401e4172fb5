import { expect, test } from 'vitest'
import { decide, pauseOf, spend, statesOf } from '../support/budgets.js'
import { startDelegation } from '../support/delegation.js'

async function startOnTwoNodes(budget: object) {
  const started = await startDelegation({ budget })
  const two = await started.parley.addNode()
  const coders = [started.coder, started.coder.via(two)]
  const atOnce = (count: number, act: (coder) => Promise<unknown>) =>
    Promise.allSettled(Array.from({ length: count }, (_, i) => act(coders[i % 2])))
  return { ...started, two, atOnce }
}

test('reports that race on two nodes all count, the one that reaches the limit pauses, and people are asked once', async () => {
  const { admin, two, thread, atOnce } = await startOnTwoNodes({ cost: 4 })
  await atOnce(39, (coder) => spend(coder, thread, { cost: 0.1 }))
  expect(await admin.thread(thread, 'state totalUsage { cost }')).toEqual({
    state: 'RUNNING',
    totalUsage: { cost: 3.9 },
  })
  await atOnce(11, (coder) => spend(coder, thread, { cost: 0.1 }))
  expect((await pauseOf(admin.via(two), thread)).explanation).toContain('used $4.00 of $4.00')
  expect(await admin.query('{ usageReport { total { cost } } asks { nodes { status } } }')).toEqual({
    usageReport: { total: { cost: 5 } },
    asks: { nodes: [{ status: 'ESCALATED' }] },
  })
  await decide(admin.via(two), await pauseOf(admin, thread))
  expect(await statesOf(admin, thread)).toEqual(['RUNNING'])
})

test('of sub-tasks that race on two nodes, exactly as many as fit are made', async () => {
  const { admin, architect, thread, atOnce } = await startOnTwoNodes({ threads: 8 })
  const made = await atOnce(40, (coder) => coder.delegate(architect, 'Part', {}, { outerThreadId: thread.id }))
  const codes = made.map((one) => (one.status === 'rejected' ? one.reason.code : 'OK')).sort()
  expect(codes).toEqual([...Array(7).fill('OK'), ...Array(33).fill('PAUSED')])
  expect((await admin.query('{ threads { nodes { id } } }')).threads.nodes).toHaveLength(8)
  expect(await admin.inbox()).toHaveLength(1)
})
