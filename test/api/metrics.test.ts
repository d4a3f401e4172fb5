import { expect, test } from 'vitest'
import { spend } from '../support/budgets.js'
import { Client, refusal } from '../support/client.js'
import { startDelegation } from '../support/delegation.js'
import { metrics } from '../support/faults.js'
import { ADMIN_TOKEN, startParley } from '../support/parley.js'

test('metrics count writes, subscribers and what is waiting, and name nobody', async () => {
  const parley = await startParley()
  const [architect, dirCode, reviewer] = await parley.admin.agents('Architect', 'Dir-Code', 'Reviewer')
  const thread = await architect.delegate(dirCode)
  await dirCode.send(thread, 'ESCALATION', 'The build is on fire.')
  await refusal(architect.send(thread, 'COMPLETION'))
  await architect.consult(reviewer)
  await dirCode.consult(reviewer)
  await parley.clock.advance(45)
  reviewer.subscribe('subscription { inbox { id } }')
  await expect.poll(() => parley.services.gate.subscribers).toBe(1)

  const figures = await metrics(parley)
  expect(figures).toMatchObject({
    'parley_writes_total{operation="registerAgent",outcome="OK"}': 3,
    'parley_writes_total{operation="sendMessage",outcome="OK"}': 1,
    'parley_writes_total{operation="sendMessage",outcome="FORBIDDEN"}': 1,
    'parley_write_duration_seconds_count{operation="sendMessage"}': 2,
    parley_subscribers: 1,
    parley_database_up: 1,
    parley_open_asks: 2,
    parley_escalated_asks: 1,
    parley_active_threads: 1,
    parley_oldest_unacknowledged_seconds: 45,
  })
  expect(Object.keys(figures).join()).not.toMatch(/Architect|Dir-Code|Reviewer|default/)
})

test('the oldest unacknowledged item is forgotten once it is acknowledged, or its agent retires', async () => {
  const parley = await startParley()
  const { admin, clock } = parley
  const [dirCode, reviewer] = await admin.agents('Dir-Code', 'Reviewer')
  const age = async () => (await metrics(parley)).parley_oldest_unacknowledged_seconds
  expect(await age()).toBe(0)
  await admin.delegate(dirCode)
  await clock.advance(10)
  await dirCode.close(await reviewer.delegate(dirCode), 'FAILED')
  await clock.advance(5)
  expect(await age()).toBe(15)

  await dirCode.mutate('acknowledge', { ids: (await dirCode.inbox()).map(({ id }) => id) })
  expect(await age()).toBe(5)
  await admin.mutate('retireAgent', { name: 'Reviewer' })
  expect(await age()).toBe(0)
})

test("only the metrics token and the default workspace's admin may read metrics", async () => {
  const { url, admin } = await startParley({ PARLEY_METRICS_TOKEN: 'scraper' })
  const status = async (token) => (await fetch(`${url}/metrics`, new Client(() => url, token))).status
  const outsiders = [await admin.agent('Architect'), await admin.person('Olga'), await admin.workspace('other')]

  for (const token of ['scraper', ADMIN_TOKEN]) expect(await status(token)).toBe(200)
  for (const token of [undefined, 'a guess']) expect(await status(token)).toBe(401)
  for (const { token } of outsiders) expect(await status(token)).toBe(403)
  expect(await refusal(new Client(() => url, 'scraper').inbox())).toMatchObject({ code: 'UNAUTHENTICATED' })
})

test('metrics are not open to all when no metrics token is set', async () => {
  const { url } = await startParley()
  expect((await fetch(`${url}/metrics`)).status).toBe(401)
})

test('metrics count usage, keep estimates and unknown prices apart, and count what is paused', async () => {
  const { parley, admin, coder, thread } = await startDelegation()
  await spend(coder, thread, { model: 'claude-sonnet-4-5', inputTokens: 100_000 })
  await spend(coder, thread, { key: 'turn', outputTokens: 900 })
  await spend(coder, thread, { key: 'turn', outputTokens: 100, cost: 2 })
  await refusal(spend(coder, thread, { cost: 50, attempt: 2 }))
  await admin.mutate('pause', { threadId: thread.id })
  expect(await metrics(parley)).toMatchObject({
    'parley_usage_total{measure="estimated_dollars"}': 0.3,
    'parley_usage_total{measure="reported_dollars"}': 2,
    'parley_usage_total{measure="output_tokens"}': 900,
    'parley_usage_withdrawn_total{measure="output_tokens"}': 800,
    'parley_usage_withdrawn_total{measure="unpriced_tokens"}': 900,
    parley_paused_threads: 1,
  })
})
