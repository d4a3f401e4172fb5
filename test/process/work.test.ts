// `parley work` and `parley serve` as processes that are killed, frozen and restarted.
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { scratchFolder } from '../support/parley.js'
import { isRunning, pidsIn, runParley, spawnParley } from '../support/process.js'
import { standing } from '../support/workers.js'
import { untilFile } from '../support/working.js'

const HELD = `echo $$ >> pids; ${untilFile('go')}; echo "attempt $PARLEY_ATTEMPT"`

async function startWorkspace(settings = {}) {
  const server = await spawnParley()
  const { admin, url } = server
  await admin.mutate('updateWorkspace', { settings: { workerLeaseSeconds: 3, ...settings } })
  await admin.agent('Worker')
  const [cwd, TMPDIR] = [scratchFolder(), scratchFolder()]
  const env = { PARLEY_URL: url, PARLEY_TOKEN: admin.token, TMPDIR }
  return {
    server,
    admin,
    cwd,
    cli: cliOf(admin),
    folders: () => readdirSync(TMPDIR),
    go: () => writeFileSync(join(cwd, 'go'), ''),
    lines: (name: string) => (existsSync(join(cwd, name)) && readFileSync(join(cwd, name), 'utf8').match(/.+/g)) || [],
    delegate: (text = 'Go', task = {}) => admin.delegate({ name: 'Worker' }, text, task),
    /** Its state, and each attempt as "number worker outcome" without the worker's random ending. */
    standing: async (thread) => (await standing(admin, thread)).map((line) => line.replace(/:\S+/, '')),
    work(name: string, script: string, ...flags: string[]) {
      const worker = runParley(['work', '--as', 'Worker', '--worker', name, ...flags, '--', 'sh', '-c', script], {
        cwd,
        env,
      })
      const shows = (text: string) => expect.poll(() => worker.output.stdout + worker.output.stderr).toContain(text)
      return { ...worker, shows }
    },
  }
}

test('two workers of one name run each task once between them', async () => {
  const { work, delegate, cli, cwd, go, lines } = await startWorkspace()
  const workers = ['a', 'b'].map((name) => work(name, `echo "$(cat)" >> ran; ${HELD}`))
  const texts = ['1', '2', '3', '4', '5', '6']
  const threads = await Promise.all(texts.map((text) => delegate(text)))
  await pidsIn(cwd, 2)
  go()
  for (const { id } of threads) expect(await cli.ok('wait', id)).toBe('attempt 1\n')
  expect(lines('ran').sort()).toEqual(texts)
  for (const { output } of workers) expect(output.stdout).toContain('STARTED')
})

test("a killed worker's program, token and folder end, and another worker makes the next attempt", async () => {
  const { work, cli, cwd, go, lines, folders } = await startWorkspace()
  const first = work('a', `echo "$PARLEY_TOKEN" >> tokens; ${HELD}`)
  const waiting = cli(['delegate', 'Worker', 'Go', '--wait'])
  const [pid] = await pidsIn(cwd, 1)
  expect(folders()).toHaveLength(1)
  await first.kill('SIGKILL')
  await expect.poll(() => [isRunning(pid), folders()]).toEqual([false, []])

  await work('b', HELD).shows('as attempt 2, on b:')
  expect((await cli(['whoami', '--token', lines('tokens')[0]])).code).toBe(4)
  go()
  expect(await waiting).toMatchObject({
    stdout: 'attempt 2\n',
    stderr: expect.stringMatching(/Attempt 1 was lost\. Its worker a:\S+ stopped answering/),
  })
})

test("a frozen worker's program ends with its attempt, and the worker goes on when it thaws", async () => {
  const { work, delegate, standing, cli, cwd, go } = await startWorkspace()
  const worker = work('a', `trap 'echo unfinished; exit 0' TERM; ${HELD}`)
  const thread = await delegate()
  const [pid] = await pidsIn(cwd, 1)
  worker.child.kill('SIGSTOP')
  await expect.poll(() => isRunning(pid)).toBe(false)
  expect(await standing(thread)).toEqual(['QUEUED', '1 a LOST'])

  go()
  worker.child.kill('SIGCONT')
  expect(await cli.ok('wait', thread.id)).toBe('attempt 2\n')
  await worker.shows('has lost its lease')
})

test('time in which the server is frozen or stopped ends no program, no attempt and no task', async () => {
  const { server, work, delegate, standing, cli, cwd, go, lines } = await startWorkspace()
  const worker = work(
    'a',
    `echo $$ >> pids; until [ -e go ]; do echo . | tee -a ticks >&2; sleep 0.5; done; echo done`,
    '--status-interval',
    '0.5',
  )
  await worker.shows('is ready')
  const thread = await delegate('Go', { idleTimeoutSeconds: 4 })
  const [pid] = await pidsIn(cwd, 1)
  const pastEveryDeadline = () => expect.poll(() => lines('ticks').length).toBeGreaterThan(lines('ticks').length + 10)

  // As when a laptop sleeps, but that the supervisor is awake to ask.
  for (const { child } of [server, worker]) child.kill('SIGSTOP')
  await pastEveryDeadline()
  for (const { child } of [server, worker]) child.kill('SIGCONT')
  expect([isRunning(pid), await standing(thread)]).toEqual([true, ['RUNNING', '1 a null']])

  await server.kill('SIGTERM')
  await pastEveryDeadline()
  go()
  await expect.poll(() => isRunning(pid)).toBe(false)
  await spawnParley({ cwd: server.cwd, env: { PORT: new URL(server.url).port } })
  expect(await cli.ok('wait', thread.id)).toBe('done\n')
  expect(await standing(thread)).toEqual(['ENDED', '1 a COMPLETED'])
})

test("a program's `parley` waits for a server that is away when it starts", async () => {
  const { server, work, delegate, cli, cwd, go } = await startWorkspace({ workerLeaseSeconds: 15 })
  work('a', `echo $$ >> pids; ${untilFile('go')}; parley status Busy && echo done`)
  const thread = await delegate()
  await pidsIn(cwd, 1)
  await server.kill('SIGTERM')
  const { port } = new URL(server.url)
  let heard = ''
  const away = createServer((socket) =>
    socket.on('error', () => {}).once('data', (data) => ((heard += data), socket.destroy())),
  )
  await once(away.listen(Number(port), '127.0.0.1'), 'listening')
  go()
  await expect.poll(() => heard, { timeout: 40_000 }).toContain('Busy')
  away.close()
  await spawnParley({ cwd: server.cwd, env: { PORT: port } })
  expect(await cli.ok('wait', thread.id)).toBe('done\n')
})

test('a task that is queued behind a silent program neither stalls nor times out', async () => {
  const { work, delegate, admin, cli, cwd, go } = await startWorkspace({ stallSeconds: 1 })
  work('a', HELD)
  const silent = await delegate()
  await pidsIn(cwd, 1)
  const queued = await delegate('Next', { idleTimeoutSeconds: 2 })
  const late = await delegate('Ends at its deadline', { timeoutSeconds: 3 })
  expect((await cli(['wait', late.id, '--until-end'])).code).toBe(5)
  expect((await admin.thread(silent, 'stalledAt')).stalledAt).not.toBeNull()
  expect(await admin.thread(queued, 'state stalledAt')).toEqual({ state: 'QUEUED', stalledAt: null })
  go()
  expect(await cli.ok('wait', queued.id, '--until-end')).toBe('attempt 1\n')
})

test('Ctrl-C hands the task back before its program is signalled, and a second one cuts the grace short', async () => {
  const { work, delegate, standing, cwd, lines, folders } = await startWorkspace()
  const script = `trap 'parley fail Interrupted; echo $? >> codes' TERM; echo $$ >> pids; while :; do sleep 60 & wait; done`
  const worker = work('a', script, '--grace', '10m')
  const thread = await delegate()
  const [pid] = await pidsIn(cwd, 1)
  worker.child.kill('SIGINT')
  await expect.poll(() => lines('codes')).toEqual(['4'])
  expect([isRunning(pid), await standing(thread)]).toEqual([true, ['QUEUED', '1 a RELEASED']])

  await expect.poll(() => (worker.child.kill('SIGINT'), isRunning(pid))).toBe(false)
  expect([(await worker.ended).stdout, folders()]).toEqual([expect.stringContaining('goes back to the queue'), []])
})

test('a task goes back, and does not fail, when a service manager signals its worker and program together', async () => {
  const { work, delegate, standing, cwd } = await startWorkspace()
  const worker = work('a', HELD)
  const thread = await delegate()
  const [pid] = await pidsIn(cwd, 1)
  const ended = worker.kill('SIGTERM')
  process.kill(pid, 'SIGTERM')
  await ended
  expect(await standing(thread)).toEqual(['QUEUED', '1 a RELEASED'])
})

test.each(['SIGTERM', 'SIGKILL'] as const)(
  'after %s, a program finds its answers and sub-tasks, and asks again for an approval that it used',
  async (signal) => {
    const { work, delegate, admin, cli, lines } = await startWorkspace()
    const helper = await admin.agent('Helper')
    const script = `set -e
      colour=$(parley ask "Which colour?")
      parley request-approval "Paint?" > /dev/null; echo painted >> acts
      parley delegate Helper "Mix $colour" --wait > mixed &
      size=$(parley ask "Which size?")
      wait $!; echo "$(cat mixed) $size"`
    const first = work('a', script)
    const thread = await delegate()
    const open = async (question: string) => {
      const find = async () =>
        (await admin.query('{ asks { nodes { id question status } } }')).asks.nodes.find(
          (ask) => ask.question === question && ['OPEN', 'ESCALATED'].includes(ask.status),
        )
      await expect.poll(find).toBeDefined()
      return find()
    }
    const subTasks = async () => (await admin.thread(thread, 'subThreads { nodes { id status } }')).subThreads.nodes
    await admin.answer(await open('Which colour?'), 'red')
    await admin.answer(await open('Paint?'), '', { decision: 'APPROVED' })
    const before = await open('Which size?')
    await expect.poll(subTasks).toHaveLength(1)
    await first.kill(signal)

    work('b', script)
    const again = await open('Paint?')
    expect(lines('acts')).toEqual(['painted'])
    await admin.answer(again, '', { decision: 'APPROVED' })
    const size = await open('Which size?')
    if (signal === 'SIGTERM') expect(size).toEqual(before)
    await admin.answer(size, 'large')
    await helper.send((await subTasks())[0], 'COMPLETION', 'crimson')
    expect(await cli.ok('wait', thread.id, '--until-end')).toBe('crimson large\n')
    expect(await subTasks()).toHaveLength(1)
  },
)

test('a task that kills its worker fails after three attempts, and the task behind it runs', async () => {
  const { work, delegate, standing, admin, cli, cwd } = await startWorkspace({ workerLeaseSeconds: 2 })
  const fatal = await delegate(
    `${untilFile('worker$PARLEY_ATTEMPT')}; kill -KILL $(cat worker$PARLEY_ATTEMPT); sleep 60`,
  )
  for (const attempt of [1, 2, 3]) {
    const worker = work('a', 'eval "$(cat)"')
    writeFileSync(join(cwd, `worker${attempt}`), String(worker.child.pid))
    expect((await worker.ended).signal).toBe('SIGKILL')
  }
  const next = await delegate('echo fine')
  work('a', 'eval "$(cat)"')
  expect(await cli(['wait', fatal.id, '--until-end'])).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('3 attempts in a row were lost'),
  })
  expect(await standing(fatal)).toEqual(['ENDED', '1 a LOST', '2 a LOST', '3 a LOST'])
  expect((await admin.inbox()).map(({ reason }) => reason)).toContain('UNDELIVERABLE')
  expect(await cli.ok('wait', next.id, '--until-end')).toBe('fine\n')
})
