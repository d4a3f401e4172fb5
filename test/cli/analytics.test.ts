import { expect, test } from 'vitest'
import { DAY, startTeam } from '../support/asks.js'
import { spend } from '../support/budgets.js'
import { cliOf } from '../support/cli.js'

test('parley analytics prints tables, JSON, and CSV in which no text is a formula', async () => {
  const { admin, clock, architect, coder } = await startTeam()
  const cli = cliOf(admin, { TZ: 'America/Los_Angeles' })
  expect((await cli(['analytics'])).stderr).toContain('There are no such threads or asks.')

  const analyst = await admin.agent('분석가')
  const question = '\x1b=HYPERLINK("x"), 어느\n쪽?'
  for (const [child, run] of [
    [coder, '@old'],
    [analyst, '-new; "2"'],
  ] as const) {
    const thread = await architect.delegate(child, 'Build it', {}, { run })
    const { ask } = await child.send(thread, 'QUESTION', question)
    await clock.advance(child === coder ? 10 : 80)
    await architect.answer(ask)
    await child.close(thread, child === coder ? 'COMPLETED' : 'FAILED')
    if (child === coder) await clock.advance(10 * DAY)
  }

  const overview = await cli.ok('analytics')
  expect(overview).toMatch(/Completion rate +50% \(1 of 2 closed\)\nWith questions +50% .*\nWithout questions +–\n/)
  expect(overview).toMatch(/Time to answer +median 45s, 95th percentile 1m 17s/)
  expect(overview).toMatch(/\n분석가 {5}received +1 +0 +0% /)
  expect(overview).not.toContain('\x1b')

  const runs = async (...flags) => (await cli.json('analytics', '--by', 'run', ...flags)).map(({ run }) => run.key)
  expect(await runs('--since', '7d', '--until', '9999-12-31')).toEqual(['-new; "2"'])
  expect(await runs('--since', 'today')).toEqual(['-new; "2"'])
  expect(await runs('--until', 'yesterday')).toEqual(['@old'])
  expect(await runs('--since', '2029-12-31', '--until', '2029-12-31')).toEqual(['@old'])
  expect(await runs('--until', '2029-12-31', '--time-zone', 'Asia/Seoul')).toEqual([])
  expect(await runs('--until', '2029-12-31 16:00')).toEqual([])
  expect(await runs('--until', '2030-01-01T00:00:01Z', '--agent', 'coder')).toEqual(['@old'])
  expect((await cli.json('analytics', '--run', '@old')).totals.asks.medianAnswerSeconds).toBe(10)
  expect((await cli(['analytics', '--by', 'agent', '-n', '1'])).stderr).toContain('Raise --limit')

  const csv = (...flags) => cli.ok('analytics', '--csv', ...flags)
  const days = (await csv('--by', 'day')).split('\r\n')
  expect(days[0]).toMatch(/^\uFEFFday,start,end,threads,conversations,active,completed,/)
  expect(days.slice(1, 3)).toEqual([
    '2029-12-31,2029-12-31T08:00:00.000Z,2030-01-01T08:00:00.000Z,1,0,0,1,0,0,0,1,1,1,0,,1,0,1,0,0,0,0,0,0,0,10,10,,,0,0,0,0,0',
    '2030-01-01,2030-01-01T08:00:00.000Z,2030-01-02T08:00:00.000Z,0,0,0,0,0,0,0,,0,,0,,0,0,0,0,0,0,0,0,0,,,,,,0,0,0,0,0',
  ])
  expect(await csv()).toContain('\r\n2,0,0,1,1,0,0,0.5,')
  expect(await csv('--by', 'type')).toContain('\r\nQUESTION,2,0,2,')
  expect(await csv('--by', 'agent')).toContain('\r\n분석가,received,1,')
  expect(await csv('--by', 'run')).toContain(`\r\n"'-new; ""2""",1,`)
  expect(await csv('--by', 'run')).toContain(`\r\n'@old,1,`)
  expect(await csv('--by', 'question')).toContain(`\r\n"'=HYPERLINK(""x""), 어느\n쪽?",2,2030-01-11T00:00:10.000Z,ask_`)

  const mistakes = {
    '--since 2030-02-30': 'real date',
    '--since 7': 'such as 30m',
    '--since 1d --until 2d': 'must be earlier than --until',
    '--time-zone Mars': 'IANA',
    '--by year': 'one of hour, day',
    '--csv --json': 'not both',
  }
  for (const [flags, advice] of Object.entries(mistakes))
    expect(await cli(['analytics', ...flags.split(' ')])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(advice),
    })
})

test('parley analytics shows what was spent, and tells an estimate and an unknown cost from a known one', async () => {
  const { admin, clock, architect, coder } = await startTeam()
  const cli = cliOf(admin)
  const [priced, unpriced] = [
    await architect.delegate(coder, 'Build it', {}, { run: 'priced' }),
    await architect.delegate(coder, 'Build it', {}, { run: 'unpriced' }),
  ]
  await clock.advance(DAY)
  await spend(coder, priced, { model: 'claude-sonnet-4-5', inputTokens: 100_000 })
  await spend(coder, unpriced, { model: 'home-made', outputTokens: 50 })

  expect(await cli.ok('analytics')).toMatch(/Cost +over \$0\.30 \(estimated\)\nTokens +100,000 in, 50 out/)
  // The threads are older than the period, and what they have spent in it still counts.
  const byRun = await cli.ok('analytics', '--by', 'run', '--since', '1h')
  expect(byRun).toMatch(/\npriced +0 .* 100,000 +\$0\.30 \(estimated\)/)
  expect(byRun).toMatch(/\nunpriced +0 .* 50 +unknown/)
  expect(await cli.ok('analytics', '--by', 'agent')).toMatch(/\nCoder +received .* 100,050 +over/)
  expect((await cli.json('analytics', '--by', 'day')).buckets.map(({ usage }) => usage.cost)).toEqual([null, 0.3])
  expect(await cli.ok('analytics', '--csv', '--run', 'unpriced')).toContain(',,,0,0,50,50,0')
})
