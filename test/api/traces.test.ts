import { expect, test } from 'vitest'
import { report, spend } from '../support/budgets.js'
import { outline, startCollector, traceparentOf } from '../support/collector.js'
import { startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { startAttempt, worker } from '../support/workers.js'

const named = (spans, name: string) => spans.filter((span) => span.name === name)
const distinct = (spans, id: string) => new Set(spans.map((span) => span[id])).size

test("a workflow is one trace across a restart, with its attempts, steps, waits and usage, and none of users' text", async () => {
  const { spans, requests } = await startCollector()
  const parley = await startParley()
  const { admin, clock } = parley
  const [coder, helper, expert] = await admin.agents('Coder', 'Helper', 'Expert')
  const stages = { build: { agent: 'Coder', task: 'A secret task', retries: 1, reviewers: ['admin'] } }
  await admin.mutate('startWorkflow', { name: 'ship', definition: { stages }, run: 'night' })
  await clock.advance(1)
  const a = worker(coder, 'a')
  const first = await a.take()
  const { thread } = first
  await spend(first.me, thread, { inputTokens: 7 })
  await clock.advance(1)
  await a.finish(first, { error: 'A secret error' })
  await clock.advance(30)

  const b = worker(coder, 'b')
  const turn = await b.take()
  await report(turn.me, thread, { key: 'secret', title: 'cat secret', kind: 'EXECUTE', input: 'secret' })
  await report(turn.me, thread, { key: 'log', log: true, output: 'secret' })
  await spend(turn.me, thread, { key: 'k', model: 'm1', inputTokens: 900, cost: 9 })
  await clock.advance(1)
  await parley.restart()
  await report(turn.me, thread, { key: 'secret', status: 'FAILED', output: 'secret' })
  await spend(turn.me, thread, {
    key: 'k',
    model: 'm1',
    inputTokens: 100,
    cachedTokens: 40,
    outputTokens: 5,
    cost: 0.5,
  })
  const approval = await turn.me.consult(null, 'A secret request?', { ask: { needsApproval: true } })
  await clock.advance(2)
  await admin.answer(approval, 'A secret answer', { decision: 'APPROVED' })
  const part = await turn.me.delegate(helper, 'A secret part')
  await clock.advance(1)
  await helper.send(part, 'COMPLETION', 'A secret result')
  await turn.me.consult(expert, 'A secret question?')
  const e = worker(expert, 'e')
  const consulted = await e.take({ consultations: 1 })
  await clock.advance(1)
  await e.finish(consulted, { reply: 'A secret reply' })
  await b.finish(turn, { reply: 'A secret result' })
  await clock.advance(3)
  await admin.close(thread, 'COMPLETED')
  await spend(coder, thread, { outputTokens: 2 })
  await parley.stop()

  expect(outline(spans)).toEqual([
    'invoke_workflow ship 40s SUCCEEDED',
    '  stage build 40s SUCCEEDED',
    '    task 40s COMPLETED',
    '      queued 1s',
    '      invoke_agent Coder 1s FAILED',
    '      queued 30s',
    '      invoke_agent Coder 5s COMPLETED',
    '        execute_tool execute 1s FAILED',
    '        wait_for_people 2s APPROVED',
    '        task 1s COMPLETED',
    '          queued 1s',
    '          invoke_agent Helper 0s COMPLETED',
    '        wait_for_answer 1s ANSWERED',
    '          invoke_agent Expert 1s COMPLETED',
    '      wait_for_people 3s',
    '      late_usage 0s',
  ])
  expect([spans.length, distinct(spans, 'spanId'), distinct(spans, 'traceId')]).toEqual([16, 16, 1])
  const [failed, retried] = named(spans, 'invoke_agent Coder')
  expect([first, turn, consulted].map(({ traceparent }) => traceparent)).toEqual(
    [failed, retried, ...named(spans, 'invoke_agent Expert')].map(traceparentOf),
  )
  expect(failed).toMatchObject({
    status: { code: 2 },
    attributes: { 'error.type': 'FAILED', 'gen_ai.usage.input_tokens': 7 },
  })
  expect(retried.resource['service.name']).toBe('parley')
  expect(retried.attributes).toMatchObject({
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.name': 'Coder',
    'gen_ai.conversation.id': thread.id,
    'gen_ai.request.model': 'm1',
    'gen_ai.usage.input_tokens': 100,
    'gen_ai.usage.cache_read.input_tokens': 40,
    'gen_ai.usage.output_tokens': 5,
    'parley.usage.cost': 0.5,
    'parley.attempt': 2,
  })
  expect(requests.map(({ body }) => body).join()).not.toContain('secret')
})

test('work that is sent back, paused or follows a rest has each span once, and text if a setting says so', async () => {
  const { spans } = await startCollector({ OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true' })
  const parley = await startParley()
  const { admin, clock } = parley
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  const thread = await architect.delegate(coder, 'Build it', {}, { run: 'night' })
  const after = (act: () => Promise<unknown>) => clock.advance(1).then(act)
  await after(() => coder.send(thread, 'COMPLETION', 'A draft', { keepOpen: true }))
  await after(() => architect.send(thread, 'CHAT', 'Again'))
  await after(() => admin.mutate('pause', { threadId: thread.id }))
  await after(() => admin.mutate('resume', { threadId: thread.id }))
  await after(() => coder.send(thread, 'COMPLETION', 'x'.repeat(10_000), { keepOpen: true }))
  await after(() => architect.close(thread, 'COMPLETED'))
  const next = await architect.delegate(coder, 'More', {}, { run: 'night' })
  await after(() => coder.close(next, 'FAILED'))
  const alone = await coder.consult(architect, 'Why?', { ask: { escalateAfterSeconds: 1 } })
  await clock.advance(1)
  await after(() => admin.answer(alone, 'Because'))
  await parley.stop()

  expect(outline(spans)).toEqual([
    'invoke_workflow 6s SUCCEEDED',
    '  task 6s COMPLETED',
    '    queued 1s',
    '    wait_for_review 1s',
    '    invoke_agent Coder 4s COMPLETED',
    '    paused 1s',
    '    wait_for_review 1s',
    'invoke_workflow 1s FAILED',
    '  task 1s FAILED',
    '    queued 1s',
    '    invoke_agent Coder 0s FAILED',
    'wait_for_answer 2s ANSWERED',
    '  wait_for_people 1s ANSWERED',
  ])
  expect([spans.length, distinct(spans, 'spanId'), distinct(spans, 'traceId')]).toEqual([13, 13, 2])
  expect(named(spans, 'task')[0].attributes).toMatchObject({
    'parley.title': 'Build it',
    'parley.result': 'x'.repeat(4000),
  })
})

test('a collector that is down or slow holds up no write, and only a bounded queue waits for it', async () => {
  const collector = await startCollector({
    OTEL_BSP_SCHEDULE_DELAY: '1',
    OTEL_BSP_MAX_QUEUE_SIZE: '20',
    OTEL_BSP_MAX_EXPORT_BATCH_SIZE: '20',
    OTEL_EXPORTER_OTLP_TIMEOUT: '100',
  })
  collector.mode = 'down'
  const { parley, coder, thread } = await startDelegation()
  const steps = (name: string, length: number) =>
    report(
      coder,
      thread,
      ...Array.from({ length }, (_, i) => ({ key: name + i, input: name + i, status: 'SUCCEEDED' })),
    )
  await steps('lost', 1)
  await expect
    .poll(() => parley.logs.map(({ msg }) => msg))
    .toContain('the collector takes no traces, so spans are dropped')

  // This time the exporter waits for as long as the collector takes.
  process.env.OTEL_EXPORTER_OTLP_TIMEOUT = '600000'
  await parley.restart()
  collector.mode = 'slow'
  await steps('held', 1)
  await expect.poll(() => collector.spans).toHaveLength(1)
  for (const name of 'abc') await steps(name, 100)
  expect(collector.requests).toHaveLength(1)
  collector.release()
  await expect.poll(() => collector.spans).toHaveLength(21)
  await parley.stop()
  expect(collector.spans).toHaveLength(21)
})

test.for([
  [{ OTEL_TRACES_SAMPLER: 'parentbased_always_off' }, expect.stringMatching(/^00-\w{32}-\w{16}-00$/), []],
  [{ OTEL_SDK_DISABLED: 'true' }, null, []],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, null, [expect.stringContaining('to http/protobuf or http/json')]],
] as const)('with %o nothing is sent', async ([env, traceparent, warnings]) => {
  const { requests } = await startCollector(env)
  const { parley, a, turn } = await startAttempt()
  await a.finish(turn, { reply: 'Done' })
  await parley.stop()
  expect([turn.traceparent, requests]).toEqual([traceparent, []])
  expect(parley.logs.map(({ msg }) => msg).filter((msg) => msg.includes('traces'))).toEqual(warnings)
})
