// What a program under `parley work` is given, and what its `parley` does.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { pidsIn } from '../support/process.js'
import { untilFile, working } from '../support/working.js'

const touch = (cwd: string, name: string) => writeFileSync(join(cwd, name), '')
const missed = async (admin, { id }) => (await admin.events({ threadId: id, kinds: ['GUIDANCE_MISSED'] })).length

test('its parley acts as its attempt, whatever the environment, the folder and the PATH hold', async () => {
  const script = `set -e
    env -u PARLEY_TOKEN -u PARLEY_THREAD_ID parley status one
    env -i PATH="$PATH" parley status two
    PARLEY_TOKEN=$(cat data/admin-token) PARLEY_THREAD_ID=thr_other PARLEY_ATTEMPT=9 PARLEY_URL=nonsense:// parley status three`
  const { run, cwd, admin } = await working(script, { env: { PATH: withParley() } })
  mkdirSync(join(cwd, 'data'))
  writeFileSync(join(cwd, 'data', 'admin-token'), admin.token)
  const { result, messages } = await run('Go')
  const statuses = messages
    .filter(({ type }) => type === 'STATUS')
    .map(({ from, content }) => `${from.name} ${content}`)
  expect([result, statuses]).toEqual(['', ['Worker one', 'Worker two', 'Worker three']])
})

test("its token is in no process's arguments, and only in a private folder that goes with the attempt", async () => {
  const TMPDIR = join(scratchFolder(), "it's here")
  mkdirSync(TMPDIR)
  const script = `printf %s "$PARLEY_TOKEN" > token; echo $$ >> pids; parley guidance --wait`
  const { start, end, cwd, cli } = await working(script, { env: { TMPDIR } })
  const thread = await start()
  await pidsIn(cwd, 1)
  const everyArgument = () => execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
  await expect.poll(everyArgument).toContain('main.js guidance --wait')
  expect(everyArgument().includes(readFileSync(join(cwd, 'token'), 'utf8'))).toBe(false)
  expect(readdirSync(TMPDIR).map((name) => statSync(join(TMPDIR, name)).mode & 0o777)).toEqual([0o700])

  await cli.ok('send', thread.id, 'Enough')
  expect((await end(thread)).result).toBe('Enough\n')
  expect(readdirSync(TMPDIR)).toEqual([])
  const homeless = await cli(['work', '--as', 'Other', '--', 'cat'], { env: { TMPDIR: join(TMPDIR, 'missing') } })
  expect(homeless).toMatchObject({ code: 1, stderr: expect.stringContaining('set TMPDIR') })
})

test('attachments, files, metadata and large arguments reach it as files', async () => {
  const script = 'cp -R "$PARLEY_ATTACHMENTS_DIR" "$PARLEY_TASK_FILE" .; echo "${PARLEY_ARGUMENTS-unset}"'
  const { run, cwd } = await working(script, { flags: ['--capability', 'code'] })
  const names = ['a.txt', 'a.txt', '../../up', '..', '-rf $(x)', '.env', `${'분'.repeat(80)}.png`]
  const attachments = names.map((name, i) => ({ name, base64: Buffer.from([i, 255]).toString('base64') }))
  const given = {
    capability: 'code',
    arguments: { text: 'x'.repeat(200_000) },
    files: ['src/a.ts'],
    metadata: { n: 1 },
  }
  const { id, result } = await run('Go', { ...given, attachments })

  const task = JSON.parse(readFileSync(join(cwd, 'task.json'), 'utf8'))
  expect([result, task]).toMatchObject(['unset\n', { ...given, id, attempt: 1, parent: 'admin', priorResults: [] }])
  const saved = ['a.txt', 'a-2.txt', 'up', '_.', '_rf___x_', '_env', `${'분'.repeat(48)}.png`]
  const folder = dirname(task.attachments[0].path)
  expect(task.attachments.map(({ path }) => path)).toEqual(saved.map((name) => join(folder, name)))
  expect(saved.map((name) => [...readFileSync(join(cwd, 'attachments', name))])).toEqual(names.map((_, i) => [i, 255]))
  expect(existsSync(folder)).toBe(false)
})

test("a task of a later stage gets the earlier stage's results", async () => {
  const { admin, cli } = await working('eval "$(cat)"')
  const stage = async (name, content, more = {}) =>
    (await admin.mutate('startStage', { name, tasks: [{ child: 'Worker', content }], ...more }, 'stage { id }')).stage
      .id
  const plan = await stage('plan', 'printf "A plan"')
  const build = await stage('build', 'cat "$PARLEY_TASK_FILE"', { followsStageId: plan })
  const { threads } = await cli.json('wait', build, '--until-end')
  expect(JSON.parse(threads[0].result).priorResults).toEqual([
    { child: { name: 'Worker' }, status: 'COMPLETED', result: 'A plan' },
  ])
})

test.each([
  ['true', 1, ''],
  ['parley guidance; parley guidance', 0, 'Use tabs\n'],
  ['parley show | grep -c "Use tabs"; parley guidance', 0, '1\n'],
])('guidance is seen only if the program asked for it: %s', async (reading, misses, result) => {
  const { start, end, cli, cwd, admin } = await working(`echo $$ >> pids; ${untilFile('go')}; ${reading}`)
  const thread = await start()
  await pidsIn(cwd, 1)
  await cli.ok('send', thread.id, 'Use tabs')
  await cli.ok('show', thread.id)
  const waiting = cli(['wait', thread.id, '--until-end'])
  touch(cwd, 'go')
  expect((await end(thread)).result).toBe(result)
  expect(await missed(admin, thread)).toBe(misses)
  expect((await waiting).stderr).toBe(misses ? 'Worker was never given message 2 from admin: Use tabs\n' : '')
})

test('guidance that came while the task was queued is not in its input, and is not seen either', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  const thread = await admin.delegate(await admin.agent('Worker'), 'Go')
  await cli.ok('send', thread.id, 'Use tabs')
  void cli(['work', '--as', 'Worker', '--', 'cat'])
  expect(await cli.ok('wait', thread.id, '--until-end')).toBe('Go\n')
  expect(await missed(admin, thread)).toBe(1)
})

test('guidance that does not fit one page says how to get the rest', async () => {
  const { admin } = await startParley({ PARLEY_MAX_PAGE_BYTES: '100000' })
  const agent = await admin.agent('Worker')
  const thread = await admin.delegate(agent)
  await agent.send(thread, 'STATUS', 'Begun')
  for (const letter of 'ab') await admin.send(thread, 'CHAT', letter.repeat(80_000))
  const cli = cliOf(agent, { PARLEY_THREAD_ID: thread.id })
  const [first, second] = [await cli(['guidance']), await cli(['guidance'])]
  expect([first.stdout[0], first.stderr]).toEqual(['a', expect.stringContaining('"parley guidance" again')])
  expect([second.stdout[0], second.stderr]).toEqual(['b', ''])
})

test('guidance --wait gives up at its time-out, and when the thread has closed', async () => {
  const { admin } = await startParley()
  const agent = await admin.agent('Worker')
  const thread = await admin.delegate(agent)
  const cli = cliOf(agent, { PARLEY_THREAD_ID: thread.id })
  expect((await cli(['guidance', '--wait', '--timeout', '0'])).code).toBe(124)
  expect((await cli(['guidance', '--timeout', '1'])).code).toBe(2)
  const waiting = cli(['guidance', '--wait'])
  await admin.close(thread, 'ABANDONED')
  expect(await waiting).toMatchObject({ code: 1, stderr: expect.stringContaining('ABANDONED') })
})

test('work that is handed in stays in review, and runs again with each objection and the guidance', async () => {
  const script = `cat > input$PARLEY_ATTEMPT; parley guidance > news$PARLEY_ATTEMPT; echo $$ >> pids; ${untilFile('hand-in')}
    parley complete --keep-open "Draft $PARLEY_ATTEMPT"; ${untilFile('go')}; ls "$PARLEY_ATTACHMENTS_DIR" | tee files`
  const { start, end, cli, cwd, admin, worker } = await working(script)
  const thread = await start('Write')
  const { id } = thread
  const handedIn = (result) =>
    expect.poll(() => admin.thread(thread, 'inReview result')).toEqual({ inReview: true, result })
  await pidsIn(cwd, 1)
  await cli.ok('send', id, 'In French')
  touch(cwd, 'hand-in')
  await handedIn('Draft 1')
  await cli.ok('send', id, 'Shorter')
  touch(cwd, 'go')
  await handedIn('Draft 2')
  await admin.send(thread, 'CHAT', 'Like this', { attachments: [{ name: 'model.md', base64: 'aGk=' }] })
  await handedIn('Draft 3')
  await expect.poll(() => worker.output.stdout.match(/COMPLETED/g)).toHaveLength(3)

  expect((await cli(['wait', id])).code).toBe(6)
  expect((await cli(['wait', id, '--until-end', '--timeout', '0'])).code).toBe(124)
  await cli.ok('close', id)
  expect((await end(thread)).result).toBe('Draft 3')
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8')
  expect(['input1', 'input2', 'input3', 'news2', 'news3', 'files'].map(read)).toEqual([
    'Write',
    'Write\n\nIn French\n\nShorter',
    'Write\n\nIn French\n\nShorter\n\nLike this',
    '',
    '',
    'model.md\n',
  ])
  expect(await missed(admin, thread)).toBe(0)
})

test('whoever waits hears that no worker is connected, the place in the queue, and that an attempt went back', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  const first = await admin.delegate(await admin.agent('Worker'), 'First')
  const delegating = cli(['delegate', 'Worker', 'Second', '--wait'])
  const waiting = cli(['wait', first.id])
  await delegating.shows('number 2 in the queue of Worker, and no worker is connected')
  await waiting.shows('number 1 in the queue of Worker, and no worker is connected')

  const slow = cli(['work', '--as', 'Worker', '--worker', 'slow', '--', 'sleep', '60'])
  await slow.shows('for admin, as attempt 1, on slow:')
  await delegating.shows('The task is number 1 in the queue of Worker.\n')
  await slow.interrupt()
  await waiting.shows('Attempt 1 was released. Its worker slow:')
  void cli(['work', '--as', 'Worker', '--', 'cat'])
  expect([(await waiting).stdout, (await delegating).stdout]).toEqual(['First\n', 'Second\n'])
})

test('two programs that delegate to each other both finish, with one place each', async () => {
  const script = `task=$(cat); if [ "$task" = outer ]; then parley delegate Helper inner --wait; else echo "did $task"; fi`
  const { cli, run } = await working(script)
  await cli(['work', '--as', 'Helper', '--', 'parley', 'delegate', 'Worker', '--wait'], {
    env: { PATH: withParley() },
  }).shows('is ready')
  expect((await run('outer')).result).toBe('did inner\n')
})

/** A PATH that has some `parley`, as where it is installed. */
function withParley() {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'parley'), '#!/bin/sh\necho another parley\n', { mode: 0o755 })
  return folder + delimiter + process.env.PATH
}

test('a task given by capability moves to the holder that becomes free', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  const cwd = scratchFolder()
  const script = `echo $$ >> pids; file=$(cat); ${untilFile('"$file"')}; echo $PARLEY_AGENT`
  const give = async (...args: string[]) => (await cli.ok('delegate', ...args)).trim()
  for (const name of ['A', 'B']) {
    await cli(['work', '--as', name, '--capability', 'code', '--', 'sh', '-c', script], { cwd }).shows('is ready')
    await give(name, `free-${name}`)
  }
  await pidsIn(cwd, 2)
  const id = await give('--any', 'code', 'pids')
  const other = (await cli.json('show', id)).child.name === 'A' ? 'B' : 'A'
  touch(cwd, `free-${other}`)
  expect(await cli.ok('wait', id, '--until-end')).toBe(`${other}\n`)
})
