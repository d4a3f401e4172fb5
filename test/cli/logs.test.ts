import { expect, test } from 'vitest'
import { report } from '../support/budgets.js'
import { cliOf } from '../support/cli.js'
import { startDelegation } from '../support/delegation.js'

const untimed = (text: string) => text.replace(/ +\d\d:\d\d:\d\d/g, '').replace(/(?<=\S) +/g, ' ')

test("steps are printed with their input and output, and an agent's text cannot steer the terminal or pass for a step", async () => {
  const { admin, coder, thread } = await startDelegation()
  const cli = cliOf(admin)
  expect(await cli(['logs', thread.id])).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('no steps'),
  })
  const output = '\x1b]0;title\x07ok\r#9 Coder EDIT\n\nlast'
  await report(
    coder,
    thread,
    { key: 'a', title: 'npm\ntest\x1b[2J', kind: 'EXECUTE', status: 'FAILED', input: 'npm test', output },
    { key: 'b', kind: 'READ', files: ['a.ts'] },
  )
  expect(untimed(await cli.ok('logs', thread.id))).toBe(
    '#1 Coder EXECUTE FAILED npm test\n  > npm test\n    ok\n    #9 Coder EDIT\n    \n    last\n#2 Coder READ RUNNING b (a.ts)\n',
  )
  expect((await cli.json('logs', thread.id))[0].output).toBe(output)
  expect((await cliOf(await admin.agent('Stranger'))(['logs', thread.id])).code).toBe(1)
})

test('the latest page is printed unless all are asked for', async () => {
  const { admin, coder, thread } = await startDelegation()
  await report(coder, thread, ...Array.from({ length: 230 }, (_, i) => ({ key: `s${i + 1}` })))
  const { stdout, stderr } = await cliOf(admin)(['logs', thread.id, '-n', '2'])
  expect([stdout.match(/s\d+/g), stderr]).toEqual([['s229', 's230'], expect.stringContaining('latest 2 of 230')])
  expect(await cliOf(admin).json('logs', thread.id, '--all')).toHaveLength(230)
})

test('--follow prints each line once, shows what was replaced, and ends with the thread', async () => {
  const { admin, coder, thread } = await startDelegation()
  const step = (one) => report(coder, thread, one)
  await step({ key: 'log', log: true, output: 'one\ntw' })
  const [following, asJson] = [[], ['--json']].map((flags) => cliOf(admin)(['logs', thread.id, '-f', ...flags]))
  await following.shows('one')
  await step({ key: 'log', output: 'o\nthr', outputAt: 6 })
  await following.shows('two')
  await step({ key: 'run', output: 'old\n' })
  await following.shows('old')
  await step({ key: 'run', output: 'all new\n', status: 'SUCCEEDED' })
  await following.shows('SUCCEEDED')
  await coder.send(thread, 'COMPLETION', 'Done')

  const { code, stdout } = await following
  expect([code, ...untimed(stdout).split('\n')]).toEqual([
    0,
    '#1 Coder LOG RUNNING log',
    '    one',
    '    two',
    '#2 Coder OTHER RUNNING run',
    '    old',
    '    all new',
    '#2 Coder OTHER SUCCEEDED run',
    '#1 Coder LOG SUCCEEDED log',
    '    thr',
    '',
  ])
  expect(JSON.parse((await asJson).stdout.trim().split('\n').at(-1))).toMatchObject({ output: 'one\ntwo\nthr' })
})

test('--follow goes on through a log whose middle is cut, and says what it missed of a flood', async () => {
  const { admin, coder, thread } = await startDelegation()
  let outputAt = 0
  const add = (output) =>
    report(coder, thread, { key: 'log', log: true, output, outputAt: (outputAt += output.length) - output.length })
  await add(`first\n${'a\n'.repeat(150_000)}`)
  const following = cliOf(admin)(['logs', thread.id, '-f'])
  await following.shows('first')
  const before = following.output.stdout.length
  await add('next\n')
  await following.shows('next')
  expect(following.output.stdout.slice(before)).toBe('    next\n')
  await add(`${'b\n'.repeat(150_000)}last\n`)
  await following.shows('last')
  expect(following.output.stdout.slice(before, before + 70)).toMatch(
    /^ +next\n +\[[\d,]+ characters were cut here.\]\n/,
  )
})
