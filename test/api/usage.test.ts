import { expect, test } from 'vitest'
import { runOf, spend, USAGE } from '../support/budgets.js'
import { refusal } from '../support/client.js'
import { codeOf, startDelegation } from '../support/delegation.js'

const MILLION = 1_000_000

test('usage adds up in its thread, in the threads above it and in its run', async () => {
  const { admin, architect, coder, thread } = await startDelegation()
  const inner = await coder.delegate(architect, 'Part', {}, { outerThreadId: thread.id })
  await spend(coder, thread, { inputTokens: 100, cachedTokens: 40, outputTokens: 10, cost: 0.1 })
  await spend(architect, inner, { inputTokens: 5, cost: 0.2 })
  const { usage, totalUsage } = await admin.thread(thread, `usage { ${USAGE} } totalUsage { ${USAGE} }`)
  expect(usage).toMatchObject({ inputTokens: 100, cachedTokens: 40, outputTokens: 10, cost: 0.1, estimatedCost: 0 })
  expect(totalUsage).toMatchObject({ inputTokens: 105, cost: 0.3 })
  expect((await runOf(admin, thread.run.key)).usage).toEqual(totalUsage)
})

test('an unknown cost is null, and its tokens are counted apart', async () => {
  const { admin, coder, thread } = await startDelegation()
  expect((await runOf(admin, thread.run.key)).usage.cost).toBeNull()
  expect(await spend(coder, thread, { model: 'home-made', cost: 0, inputTokens: 7, outputTokens: 3 })).toMatchObject({
    cost: null,
    unpricedTokens: 10,
  })
  expect(await spend(coder, thread, { cost: 2 })).toMatchObject({ cost: 2, unpricedTokens: 10 })
})

test.each([
  ['claude-sonnet-4-5', undefined],
  ['anthropic/claude-sonnet-4-5', undefined],
  ['claude-sonnet-4-5', 0],
])('tokens of %s with a cost of %s are priced as an estimate', async (model, cost) => {
  const { coder, thread } = await startDelegation()
  const usage = await spend(coder, thread, { model, cost, inputTokens: 1e5, cachedTokens: 5e4, outputTokens: 1e4 })
  // 50,000 at $3 a million, 50,000 at $0.30 and 10,000 at $15.
  expect(usage).toMatchObject({ cost: 0.315, estimatedCost: 0.315, unpricedTokens: 0 })
})

test("the workspace's price list comes first", async () => {
  const { admin, coder, thread } = await startDelegation()
  const prices = [{ model: 'Claude-Sonnet-4-5', input: 1, cached: 0.5, output: 2 }]
  await admin.mutate('updateWorkspace', { prices })
  const tokens = { inputTokens: 3 * MILLION, cachedTokens: MILLION, outputTokens: MILLION }
  expect((await spend(coder, thread, { model: 'claude-sonnet-4-5', ...tokens })).cost).toBe(4.5)
  expect(await codeOf(admin.mutate('updateWorkspace', { prices: [...prices, ...prices] }))).toBe('INVALID_INPUT')
})

test('a report counts once for its idempotency key, and one with a key replaces the one before', async () => {
  const { coder, thread } = await startDelegation()
  for (let i = 0; i < 2; i++) await spend(coder, thread, { outputTokens: 5, idempotencyKey: 'once' })
  await spend(coder, thread, { key: 'turn', outputTokens: 900, cost: 9 })
  expect(await spend(coder, thread, { key: 'turn', outputTokens: 100 })).toMatchObject({
    outputTokens: 105,
    cost: null,
    unpricedTokens: 105,
  })
})

test('a closed thread still takes usage, and its run keeps the total when it is deleted', async () => {
  const { parley, admin, coder, thread } = await startDelegation()
  await coder.send(thread, 'COMPLETION', 'Done')
  await spend(coder, thread, { cost: 1 })
  await admin.mutate('deleteThread', { threadId: thread.id })
  expect((await runOf(admin, thread.run.key)).usage.cost).toBe(1)
  expect(await parley.services.reader.usageEntry.count()).toBe(0)
})

test('what an answer costs counts for the thread that asked, and only the addressee reports it', async () => {
  const { admin, coder, thread } = await startDelegation()
  const expert = await admin.agent('Expert')
  const { id } = await coder.consult(expert, 'Which way?', { threadId: thread.id })
  await expert.mutate('reportConsultationUsage', { consultationId: id, cost: 0.5 })
  expect((await runOf(admin, thread.run.key)).usage.cost).toBe(0.5)
  expect(await codeOf(coder.mutate('reportConsultationUsage', { consultationId: id, cost: 1 }))).toBe('FORBIDDEN')
})

test('an outsider, an old attempt and impossible amounts are refused', async () => {
  const { admin, coder, thread } = await startDelegation()
  expect(await codeOf(spend(await admin.agent('Outsider'), thread, { cost: 1 }))).toBe('NOT_FOUND')
  expect(await codeOf(spend(coder, thread, { cost: 1, attempt: 2 }))).toBe('CONFLICT')
  for (const amounts of [{ cost: -1 }, { outputTokens: -1 }, { inputTokens: 0.5 }])
    expect(await codeOf(spend(coder, thread, amounts))).toBe('INVALID_INPUT')
  expect((await refusal(spend(coder, thread, { cachedTokens: 5 }))).message).toContain('part of inputTokens')
})
