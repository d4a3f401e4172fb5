import { expect, test } from 'vitest'
import { refusal } from '../support/client.js'
import { startParley } from '../support/parley.js'

async function startRuns() {
  const parley = await startParley()
  const [architect, coder, tester] = await parley.admin.agents('Architect', 'Coder', 'Tester')
  await architect.close(await architect.delegate(coder, 'Old', {}, { run: 'monday' }), 'FAILED')
  await parley.clock.advance(1)
  await architect.delegate(coder, 'Build', {}, { run: 'tuesday' })
  await architect.close(await architect.delegate(tester, 'Test', {}, { run: 'tuesday' }), 'COMPLETED')
  await parley.clock.advance(1)
  await architect.delegate(tester, 'More', {}, { run: 'wednesday' })
  return { parley, admin: parley.admin, architect, coder, tester }
}

const keys = async (client, args = 'first: 50') =>
  (await client.query(`{ runs(${args}) { nodes { key } } }`)).runs.nodes.map(({ key }) => key)

test('runs are listed by age, and an agent sees and counts only its own part', async () => {
  const { admin, tester } = await startRuns()
  expect(await keys(admin)).toEqual(['monday', 'tuesday', 'wednesday'])
  expect(await keys(admin, 'active: true')).toEqual(['tuesday', 'wednesday'])
  expect(await keys(admin, 'active: false')).toEqual(['monday'])
  expect(await keys(tester)).toEqual(['tuesday', 'wednesday'])
  expect(await keys(tester, 'active: true')).toEqual(['wednesday'])

  const counts =
    '{ run(key: "tuesday") { threadCounts { status count } } all: threadCount active: threadCount(filter: { status: [ACTIVE] }) }'
  const completed = { status: 'COMPLETED', count: 1 }
  expect(await admin.query(counts)).toEqual({
    run: { threadCounts: [{ status: 'ACTIVE', count: 1 }, completed] },
    all: 4,
    active: 2,
  })
  expect(await tester.query(counts)).toEqual({ run: { threadCounts: [completed] }, all: 2, active: 1 })
})

test('paging through runs made in the same instant misses and repeats none', async () => {
  const { admin, architect, coder } = await startRuns()
  for (const run of ['a', 'b', 'c', 'd']) await architect.delegate(coder, 'Work', {}, { run })
  const query =
    'query ($before: String) { runs(last: 2, before: $before) { nodes { key } pageInfo { startCursor hasPreviousPage } } }'
  const seen = []
  for (let page = { hasPreviousPage: true, startCursor: null }; page.hasPreviousPage;) {
    const { runs } = await admin.query(query, { before: page.startCursor })
    seen.unshift(...runs.nodes.map(({ key }) => key))
    page = runs.pageInfo
  }
  expect(seen).toHaveLength(7)
  expect(seen).toEqual(await keys(admin))
  expect(await refusal(keys(admin, 'after: "monday"'))).toMatchObject({ code: 'INVALID_INPUT' })
})

test('recent events come newest first, as far back as asked, and denials only to people', async () => {
  const { parley, admin, coder, tester } = await startRuns()
  await refusal(coder.agent('Helper'))
  await parley.clock.advance(60)
  await refusal(tester.agent('Helper'))
  const denied = async (client, args = '') =>
    (
      await client.query(`{ recentEvents(filter: { kinds: [ACCESS_DENIED] } ${args}) { actor { name } } }`)
    ).recentEvents.map(({ actor }) => actor.name)
  expect(await denied(admin)).toEqual(['Tester', 'Coder'])
  expect(await denied(admin, 'first: 1')).toEqual(['Tester'])
  expect(await denied(admin, 'withinSeconds: 59')).toEqual(['Tester'])
  expect(await denied(coder)).toEqual([])
  expect(await refusal(denied(admin, 'withinSeconds: -1'))).toMatchObject({ code: 'INVALID_INPUT' })
  await parley.clock.advance(86_401)
  expect(await denied(admin)).toEqual([])
  expect(await admin.query('{ now }')).toEqual({ now: '2030-01-02T00:01:03.000Z' })
})
