import { expect, test } from 'vitest'
import { RetryLater } from '../../src/client/index.js'
import { report, runOf, spend, statesOf } from '../support/budgets.js'
import { cliOf } from '../support/cli.js'
import { startDelegation } from '../support/delegation.js'
import { startParley } from '../support/parley.js'
import { hosted } from '../support/sdk.js'
import { working } from '../support/working.js'

/** The arguments of the command that a text advises. */
const advised = (text: string, name: string) => new RegExp(`"parley (${name} [^"]*)"`).exec(text)[1].split(' ')

test("a program's reports stop it at its budget, and whoever waits is told how to let it go on", async () => {
  const { cli, admin } = await working('for i in 1 2 3; do parley usage --cost 1 --output-tokens 10; done; echo done')
  const waiting = cli(['delegate', 'Worker', 'Go', '--budget', '2usd', '--wait'])
  await waiting.shows('parley budget')
  const [{ id }] = await cli.json('threads')
  expect(waiting.output.stderr).toContain('it has used $2.00 of $2.00')
  expect(await cli.ok('threads')).toMatch(/PAUSED.*\$2\.00/)
  expect(await cli.ok('show', id)).toMatch(/Budget +\$2\.00 of \$2\.00[^]*is reached[^]*parley budget thr_/)
  const why = await cli.ok('why')
  expect(why).toMatch(/is reached[^]*parley budget thr_[^]*waits for the pause to end\./)
  expect(await cli(['resume', id])).toMatchObject({ code: 1, stderr: expect.stringContaining('Raise the budget') })

  await cli.ok(...advised(why, 'answer'))
  const { code, stdout, stderr } = await waiting
  expect([code, stdout, stderr]).toEqual([
    0,
    'done\n',
    expect.stringContaining('Spent: $3.00, 0 tokens in and 30 out.'),
  ])
  expect((await admin.thread({ id }, 'budget { cost }')).budget.cost).toBe(4)
  expect((await cli.ok('tail', id)).match(/APPROVAL/g)).toHaveLength(1)
})

test('totals are by thread, tree, run, agent, model and day, with estimates marked and no unknown cost as $0', async () => {
  const { admin, coder, thread } = await startDelegation()
  const cli = cliOf(admin)
  expect(await cli.ok('usage')).toBe('No usage was reported.\n')
  const tester = await admin.agent('Tester')
  const inner = await cliOf(coder).json('delegate', 'Tester', 'Test it', '--thread', thread.id)
  await cliOf(tester).ok('usage', inner.id, '--model', 'home-made', '--input-tokens', '5000')
  const unknown = [await cli.ok('usage'), await cli.ok('show', inner.id), await cli.ok('threads')]
  for (const text of unknown) expect([text.includes('unknown'), text.includes('$')]).toEqual([true, false])

  await cli.ok('workspace', 'set', 'price.mine-1.5=2in,10out')
  await spend(coder, thread, { model: 'mine-1.5', inputTokens: 1_000_000, outputTokens: 100_000 })
  await report(coder, thread, { key: 'a' })
  expect(await cli.ok('usage', thread.id)).toMatch(
    /^In all: over \$3\.00 \(estimated\),.* 5,000 of them without a price, 1 step\n/,
  )
  expect(await cli.ok('usage', thread.id, '--alone')).toMatch(/^In all: \$3\.00 \(estimated\)/)
  expect(await cli.ok('usage', '--by', 'agent')).toMatch(
    /Coder +\$3\.00 \(estimated\) +1,000,000 .*\nTester +unknown +5,000/,
  )
  expect(await cli.ok('show', thread.id)).toMatch(
    /Spent +\$3\.00.*\nWith sub-tasks +over \$3\.00.*\nSteps +parley logs thr_/,
  )
  const labels = async (by: string, ...flags) =>
    (await cli.json('usage', '--by', by, ...flags))[`by${by}`].map(({ label }) => label)
  expect(await labels('Thread')).toEqual(['Build it', 'Test it'])
  expect(await labels('Run')).toEqual([thread.run.key])
  expect(await labels('Model', '--agent', 'Tester')).toEqual(['home-made'])
  expect(await labels('Day', '--since', '1h')).toEqual([expect.stringMatching(/^\d{4}-\d\d-\d\d$/)])
  expect((await cli(['usage', '--by', 'thread', '-n', '1'])).stderr).toContain('the first 1')
})

test('a budget keeps the limits that are not named, and nothing that a shell has mangled changes it', async () => {
  const { admin, coder, thread } = await startDelegation({ budget: { steps: 10 } })
  const cli = cliOf(admin)
  await spend(coder, thread, { cost: 1 })
  expect(await cli.ok('budget', thread.id, '5', 'usd')).toMatch(/^Budget +\$1\.00 of \$5\.00, 0 of 10 steps\n/)
  const bad = [
    ['budget', thread.id, ''],
    ['budget', thread.id, '5'],
    ['budget', thread.id, '--run', 'a', '5usd'],
    ['budget', '5usd'],
    ['delegate', 'Coder', '--budget', '$5', 'Go'],
    ['workspace', 'set', 'runBudget='],
    ['workspace', 'set', 'price.m=in,5out'],
    ['usage', thread.id, '--cost', '$5'],
    ['usage', thread.id, '--model', 'm'],
    ['usage', thread.id, '--cost', '1', '--by', 'day'],
    ['usage', '--cost', '1'],
    ['pause'],
    ['abort'],
    ['abort', '--run', thread.run.key, thread.id],
  ]
  for (const args of bad) expect((await cli(args)).code, args.join(' ')).toBe(2)
  expect((await cli(['budget', thread.id, '50usd'], { env: { PARLEY_TOKEN: coder.token } })).code).toBe(4)
  expect((await cli.json('budget', thread.id)).budget).toMatchObject({ cost: 5, steps: 10 })
  expect((await cli.json('budget', thread.id, '9steps', '--replace')).budget).toMatchObject({ cost: null, steps: 9 })

  await cli.ok('budget', '--run', thread.run.key, '3threads')
  expect(await cli.ok('budget', thread.id, 'none')).toMatch(/^Budget +none\n[^]*Run budget +1 of 3 threads\n$/)
})

test('the workspace has a budget for new runs and a price list, which it prints as they are typed', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  const set = (...pairs) => cli.ok('workspace', 'set', ...pairs)
  await set('runBudget=20usd,1Mtokens', 'price.a=3in,15out,0.3cached', 'price.b=1in,2out')
  const thread = await admin.delegate(await admin.agent('Coder'), 'Go')
  expect((await runOf(admin, thread.run.key)).budget).toMatchObject({ cost: 20, tokens: 1_000_000 })
  expect(await set('price.B=')).toMatch(/runBudget +20usd,1000000tokens\nprice.a +3in,15out,0.3cached\n(?!price)/)
  expect(await set('runBudget=none')).toMatch(/runBudget +none/)
})

test('a thread or a run is paused, resumed and aborted, and a hint is for those who may follow it', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  const coder = await admin.agent('Coder')
  const start = () => cli.json('delegate', 'Coder', 'Go', '--run', 'night')
  const threads = [await start(), await start()]
  const states = expect.poll(() => statesOf(admin, ...threads))

  const { stderr } = await cli(['pause', threads[0].id])
  await states.toEqual(['PAUSED', 'QUEUED'])
  expect(await cliOf(coder).ok('show', threads[0].id)).toContain('A person can let it go on.')
  await cli.ok(...advised(stderr, 'resume'))
  await states.toEqual(['QUEUED', 'QUEUED'])

  await cli.ok('pause', '--run', 'night')
  await states.toEqual(['PAUSED', 'PAUSED'])
  await cli.ok(...advised(await cli.ok('show', threads[1].id), 'resume'))
  await states.toEqual(['QUEUED', 'QUEUED'])

  await cli.ok('abort', '--run', 'night', 'Not', 'needed')
  await expect.poll(() => admin.thread(threads[1])).toMatchObject({ status: 'ABANDONED', error: 'Not needed' })
  expect((await cli(['pause', '--run', 'nigth'])).code).toBe(1)
})

test('a task that is put off says until when, and why', async () => {
  const { admin, coder, thread } = await startDelegation()
  const cli = cliOf(admin)
  await hosted(coder, () => () => Promise.reject(new RetryLater(600, 'The provider has a rate limit.')))
  await cli(['wait', thread.id]).shows('It is put off until')
  expect(await cli.ok('threads')).toContain('PUT OFF')
  expect(await cli.ok('show', thread.id)).toMatch(/Queue +It is put off until .*rate limit/)
  expect(await cli.ok('why')).toMatch(/rate limit[^]*It is put off[^]*It is tried again/)
})
