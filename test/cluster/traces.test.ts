import { expect, test } from 'vitest'
import { report, spend } from '../support/budgets.js'
import { outline, startCollector, traceparentOf } from '../support/collector.js'
import { startParley } from '../support/parley.js'
import { worker } from '../support/workers.js'

test('tasks that begin on one node and race to their ends on two make one trace, with each span once', async () => {
  const { spans } = await startCollector()
  const one = await startParley()
  const two = await one.addNode()
  const coder = await one.admin.agent('Coder')
  for (let i = 0; i < 6; i++) await one.admin.delegate(coder, `Task ${i}`, {}, { run: 'night' })
  const turns = await worker(coder.via(two), 'a').claim({ first: 6 })
  await one.clock.advance(1)
  await Promise.all(
    turns.map(async (turn, i) => {
      const [here, there] = i % 2 ? [one, two] : [two, one]
      await spend(turn.me.via(here), turn.thread, { inputTokens: 10 })
      await report(turn.me.via(there), turn.thread, { key: 'read', kind: 'READ', status: 'SUCCEEDED' })
      await worker(coder.via(there), 'a').finish(turn, { reply: 'Done' })
    }),
  )
  await Promise.all([one.stop(), two.stop()])

  const task = [
    '  task 1s COMPLETED',
    '    queued 0s',
    '    invoke_agent Coder 1s COMPLETED',
    '      execute_tool read 0s SUCCEEDED',
  ]
  expect(outline(spans)).toEqual(['invoke_workflow 1s SUCCEEDED', ...turns.flatMap(() => task)])
  expect([spans.length, new Set(spans.map(({ traceId }) => traceId)).size]).toEqual([25, 1])
  const attempts = spans.filter(({ name }) => name === 'invoke_agent Coder')
  expect(attempts.map(traceparentOf).sort()).toEqual(turns.map(({ traceparent }) => traceparent).sort())
  expect(attempts.map(({ attributes }) => attributes['gen_ai.usage.input_tokens'])).toEqual(Array(6).fill(10))
})
