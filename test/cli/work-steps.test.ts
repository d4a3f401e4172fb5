import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { stepsOf } from '../support/budgets.js'
import { isRunning, isSuspended, pidsIn } from '../support/process.js'
import { untilFile, working } from '../support/working.js'

const LOG = 'title log status output outputLength version'

test('all of standard error is a log, while the program runs and without its token', async () => {
  const script = `seq 3000 >&2; ${untilFile('go')}; printf 'a\\0b\\377 😀 %s' "$PARLEY_TOKEN" >&2; exit 1`
  const { admin, cwd, start, end } = await working(script)
  const thread = await start()
  const lines = Array.from({ length: 3000 }, (_, i) => `${i + 1}\n`).join('')
  await expect
    .poll(() => stepsOf(admin, thread, LOG))
    .toMatchObject([{ title: 'Standard error of sh', log: true, status: 'RUNNING', output: lines }])
  writeFileSync(join(cwd, 'go'), '')
  await end(thread)
  const [{ status, output }] = await stepsOf(admin, thread, LOG)
  expect([status, output.slice(lines.length)]).toEqual([
    'FAILED',
    expect.stringMatching(/^a.?b\ufffd 😀 parley_\w+\*{20,}$/),
  ])
})

test('a flood keeps its start and its end in a few writes, and says exactly what was cut', async () => {
  const flood = `{ echo first; yes '😀 again' | head -n 3000000; echo last; } >&2`
  const { admin, run } = await working(flood)
  const [log] = await stepsOf(admin, await run(), LOG)
  const all = `first\n${'😀 again\n'.repeat(3_000_000)}last\n`
  const note = `\n[${(all.length - 262_144).toLocaleString('en-US')} characters were cut here.]\n`
  expect(log.outputLength).toBe(all.length)
  expect(log.output === (all.slice(0, 65_536) + note + all.slice(-196_608)).toWellFormed()).toBe(true)
  expect(log.version).toBeLessThan(40)
})

test.each(['an abort', 'a restart', 'Ctrl-C'])('what a program says as %s stops it is kept', async (how) => {
  const script = `[ -e pids ] && exit; exec 3>&2; trap 'echo last words >&3; exit 1' TERM; echo $$ >> pids; while :; do sleep 0.1; done 2> /dev/null`
  const { admin, cli, cwd, start, worker } = await working(script, { flags: ['--grace', '20'] })
  const thread = await start()
  await pidsIn(cwd, 1)
  await (how === 'Ctrl-C' ? worker.interrupt() : cli.ok(how.split(' ')[1], thread.id))
  await expect
    .poll(() => stepsOf(admin, thread, 'attempt status output'))
    .toEqual([{ attempt: 1, status: 'FAILED', output: 'last words\n' }])
})

test('a long log keeps its last line when the program closes the task itself', async () => {
  const { admin, run } = await working('seq 100000 >&2; sleep 0.2; echo last >&2; parley fail Broken')
  const thread = await run()
  await expect
    .poll(async () => (await stepsOf(admin, thread, 'output'))[0].output.slice(-20))
    .toContain('100000\nlast\n')
})

test('a quiet program has no log, and work that is sent back gets another', async () => {
  const quiet = await working(['true'])
  expect(await stepsOf(quiet.admin, await quiet.run())).toEqual([])

  const script = `if [ -e once ]; then echo second >&2; else touch once; echo first >&2; parley complete --keep-open ok; fi`
  const { admin, cli, start, end, worker } = await working(script)
  const thread = await start()
  await worker.shows('COMPLETED')
  await cli.ok('send', thread.id, 'Again')
  await end(thread)
  expect(await stepsOf(admin, thread, 'output')).toEqual([{ output: 'first\n' }, { output: 'second\n' }])
})

test('a pause suspends the program with its children, and they go on at its end', async () => {
  const script = `sh -c 'echo $$ >> pids; ${untilFile('go')}' & echo $$ >> pids; wait; echo done`
  const { admin, cwd, start, end, worker } = await working(script)
  const thread = await start()
  const pids = await pidsIn(cwd, 2)
  await admin.mutate('pause', { threadId: thread.id })
  await expect.poll(() => pids.filter(isSuspended)).toEqual(pids)
  writeFileSync(join(cwd, 'go'), '')
  await admin.mutate('resume', { threadId: thread.id })
  expect(await end(thread)).toMatchObject({ status: 'COMPLETED', result: 'done\n', attempt: 1 })
  expect(worker.output.stdout).toMatch(/STARTED[^]*PAUSED[^]*RESUMED/)
})

test.each(['an abort', 'Ctrl-C'])('%s ends a program that is suspended', async (how) => {
  const { admin, cwd, start, worker } = await working('sleep 60 & echo $! >> pids; echo $$ >> pids; wait')
  const thread = await start()
  const pids = await pidsIn(cwd, 2)
  await admin.mutate('pause', { run: thread.run.key })
  await expect.poll(() => pids.filter(isSuspended)).toEqual(pids)
  await (how === 'Ctrl-C' ? worker.interrupt() : admin.mutate('abortRun', { run: thread.run.key }))
  await expect.poll(() => pids.filter(isRunning)).toEqual([])
})
