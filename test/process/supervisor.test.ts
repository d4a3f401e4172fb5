import { execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startProgram } from '../../src/runner/process.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { isRunning, isSuspended, MAIN, pidsIn } from '../support/process.js'

const TSX = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href
const RUNNER = resolve(import.meta.dirname, '../../dist/runner')

/** Ways to get away from a program. Each starts the script `child` once. */
const ESCAPES = [
  'sh child &',
  'timeout 60 sh child &',
  'setsid sh child &',
  '(sh child &)',
  'nohup sh child > /dev/null 2>&1 &',
  'env -i setsid -f /bin/sh child <&- >&- 2>&-',
  `cp /bin/sh './a) S 1 (b'; setsid -f './a) S 1 (b' child`,
]
const ESCAPE_ALL = `${ESCAPES.join('\n')}\nuntil [ "$(cat pids | wc -l)" = ${ESCAPES.length} ]; do sleep 0.02; done`
const POLITE = `trap 'echo $$ >> warned; exit' TERM; sh -c 'echo $PPID >> pids; exec sleep 60' & wait`
const STUBBORN = `trap '' TERM; echo $$ >> pids; exec sleep 60`

function launchOf(script: string, { child = STUBBORN, ...options } = {}) {
  const cwd = scratchFolder()
  writeFileSync(join(cwd, 'child'), child)
  const env = { PATH: process.env.PATH }
  return { path: '/bin/sh', words: ['sh', '-c', script], cwd, env, graceSeconds: 0.2, ...options }
}

function start(script: string, options = {}) {
  const launch = launchOf(script, options)
  const program = startProgram(launch)
  onTestFinished(async () => void (await program.stop()))
  return { ...program, cwd: launch.cwd, output: text(program.stdout), errors: text(program.stderr) }
}

/** In a process group of its own. */
function startProcess(path: string, args: string[], options = {}) {
  const child = spawn(path, args, { detached: true, ...options })
  onTestFinished(() => void child.kill('SIGKILL'))
  return child
}

test('a program has pipes that it can talk over and open by name, which the sockets of Node do not allow', async () => {
  const { stdin, output, errors, ended } = start('cat /dev/stdin > /dev/stdout; echo oh > /dev/stderr; exit 3')
  stdin.end('hello')
  expect([await ended, await output, await errors]).toEqual([{ code: 3, signal: null }, 'hello', 'oh\n'])

  const echo = startProgram(launchOf('cat'))
  for (const line of ['one\n', 'two\n']) {
    echo.stdin.write(line)
    expect(String(await once(echo.stdout, 'data'))).toBe(line)
  }
  expect(await echo.stop()).toEqual({ code: null, signal: 'SIGTERM' })
})

test('a program that cannot start says why, and one that is stopped at once ends', async () => {
  expect((await start('', { path: '/no/such/program' }).ended).failedToStart).toBe('ENOENT')
  expect((await start('', { env: { LONG: 'x'.repeat(3_000_000) } }).ended).failedToStart).toBe('E2BIG')
  expect((await start('sleep 60').stop()).signal).toBe('SIGTERM')
})

test('what a program leaves behind has a moment to finish its output', async () => {
  expect(await start('(sleep 0.05; echo late) & echo early').output).toBe('early\nlate\n')
})

test('a program that signals its own group does not reach its supervisor', async () => {
  const { cwd, ended } = start('setsid sh child & until [ -s pids ]; do sleep 0.02; done; kill -KILL 0')
  expect((await ended).signal).toBe('SIGKILL')
  expect((await pidsIn(cwd, 1)).filter(isRunning)).toEqual([])
})

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('nothing outlives a program that ends, however it got away', async () => {
    const { cwd, ended } = start(ESCAPE_ALL)
    expect(await ended).toEqual({ code: 0, signal: null })
    expect((await pidsIn(cwd, ESCAPES.length)).filter(isRunning)).toEqual([])
  })

  test('a stop reaches each descendant with SIGTERM, even a suspended one or one whose parent lives on', async () => {
    const { cwd, stop } = start(`sleep 60 &\ntrap : TERM\n${ESCAPES.join('\n')}\nuntil wait; do :; done`, {
      child: POLITE,
      graceSeconds: 600,
    })
    const pids = await pidsIn(cwd, ESCAPES.length)
    process.kill(pids[0], 'SIGSTOP')
    await stop()
    expect(readFileSync(join(cwd, 'warned'), 'utf8').trim().split('\n').map(Number).sort()).toEqual(pids.sort())
  })

  test('SIGKILL comes after the grace, and reaches what keeps moving to a new process', async () => {
    const child = `trap '' TERM; echo $1 > hops; [ $1 -lt 20000 ] && exec setsid -f sh child $(($1 + 1))`
    const script = `trap '' TERM; echo $$ >> pids; sh child 0; sleep 60`
    const { cwd, stop } = start(script, { child, graceSeconds: 0.4 })
    await pidsIn(cwd, 1)
    const asked = performance.now()
    expect((await stop()).signal).toBe('SIGKILL')
    expect(performance.now() - asked).toBeGreaterThanOrEqual(400)
    const hops = () => readFileSync(join(cwd, 'hops'), 'utf8')
    const last = hops()
    await start('true').ended
    expect(hops()).toBe(last)
  })

  test('a bystander and another program survive, though they have the same command, folder and environment', async () => {
    const script = 'echo $$ >> pids; exec sleep 60'
    const launch = launchOf(script)
    const { cwd, env } = launch
    const bystander = startProcess('/bin/sh', ['-c', script], { cwd, env, detached: false })
    await pidsIn(cwd, 1)
    const other = start(script, { cwd })
    const [, otherPid] = await pidsIn(cwd, 2)
    const stopped = start(`trap '' TERM; ${script}`, { cwd })
    const pids = await pidsIn(cwd, 3)
    await stopped.stop()
    expect(pids.filter(isRunning)).toEqual([bystander.pid, otherPid])
    await other.stop()
    expect(pids.filter(isRunning)).toEqual([bystander.pid])
  })

  test('a suspension reaches each descendant and no bystander, and so does its end', async () => {
    const { cwd, setSuspended, stop } = start(`${ESCAPE_ALL}; sh child`, { child: POLITE, graceSeconds: 600 })
    const bystander = startProcess('/bin/sleep', ['60'], { cwd, detached: false })
    const pids = await pidsIn(cwd, ESCAPES.length + 1)
    const suspended = expect.poll(() => [...pids, bystander.pid].filter(isSuspended))
    for (const on of [true, false, true]) {
      setSuspended(on)
      await suspended.toEqual(on ? pids : [])
    }
    await stop()
    expect(readFileSync(join(cwd, 'warned'), 'utf8').trim().split('\n')).toHaveLength(pids.length)
  })

  test('a suspension catches what keeps moving to a new process', async () => {
    const child = `echo $$ >> pids; [ $1 -lt 20000 ] && exec setsid -f sh child $(($1 + 1))`
    const { cwd, setSuspended } = start('sh child 0; sleep 60', { child })
    const hops = () => readFileSync(join(cwd, 'pids'), 'utf8').length
    await expect.poll(hops).toBeGreaterThan(100)
    setSuspended(true)
    const isStill = async () => {
      const before = hops()
      await start('true').ended
      return hops() === before
    }
    await expect.poll(isStill).toBe(true)
    setSuspended(false)
    await expect.poll(isStill).toBe(false)
  })

  test('a shell with job control does not notice a suspension', async () => {
    const child = 'echo $$ >> pids; read line; echo $line'
    const words = ['bash', '-c', 'set -m; sh child; echo $?']
    const { cwd, setSuspended, stdin, output } = start('', { child, path: '/bin/bash', words })
    const [pid] = await pidsIn(cwd, 1)
    setSuspended(true)
    await expect.poll(() => isSuspended(pid)).toBe(true)
    setSuspended(false)
    stdin.end('on\n')
    expect(await output).toBe('on\n0\n')
  })

  test('an orphan that ends is cleared away while the program runs', async () => {
    const { cwd } = start('(sh child &); sleep 60', { child: 'echo $$ >> pids' })
    const [pid] = await pidsIn(cwd, 1)
    await expect.poll(() => existsSync(`/proc/${pid}`)).toBe(false)
  })

  test('runs leave no descriptor open, and give none to another program', async () => {
    start('sleep 60')
    const open = () => readdirSync('/proc/self/fd').length
    const before = open()
    const list = 'ls /proc/$$/fd; true'
    const { output, ended } = start(list)
    await ended
    expect(await output).toBe(execSync(list, { encoding: 'utf8' }))
    await expect.poll(open).toBeLessThanOrEqual(before)
  })

  test.each([
    ['process', 'running'],
    ['group', 'running'],
    ['process', 'paused'],
  ])('nothing outlives a `parley work` whose %s gets SIGKILL, with its task %s', async (target, state) => {
    const { url, admin } = await startParley()
    const { cwd, words } = launchOf(`${ESCAPE_ALL}; sh child`)
    const env = { PATH: process.env.PATH, TMPDIR: cwd, PARLEY_URL: url, PARLEY_TOKEN: admin.token }
    const thread = await admin.delegate(await admin.agent('Worker'), 'Go')
    const args = [MAIN, 'work', '--as', 'Worker', '--grace', '0.2', '--', ...words]
    const worker = startProcess(process.execPath, args, { cwd, env })
    const pids = await pidsIn(cwd, ESCAPES.length + 1)
    if (state === 'paused') {
      await admin.mutate('pause', { threadId: thread.id })
      await expect.poll(() => pids.filter(isSuspended)).toEqual(pids)
    }
    process.kill(target === 'group' ? -worker.pid : worker.pid, 'SIGKILL')
    await expect.poll(() => pids.filter(isRunning)).toEqual([])
  })

  test('a stop reaches the programs of a worker inside the program, whatever grace that worker gives', async () => {
    const inner = launchOf(ESCAPE_ALL + '; sleep 60', { graceSeconds: 600 })
    const { stop } = start('', { path: process.execPath, words: ['node', ...workerOf(inner)] })
    const pids = await pidsIn(inner.cwd, ESCAPES.length)
    await stop()
    expect(pids.filter(isRunning)).toEqual([])
  })
})

/** Node's arguments for a worker that runs one program. */
function workerOf(launch: object) {
  const source = `
    import { startProgram } from '${pathToFileURL(resolve('src/runner/process.ts'))}'
    await startProgram(${JSON.stringify(launch)}).ended`
  return ['--import', TSX, '--input-type=module', '-e', source]
}

test("while its worker is frozen, a program ends at the server's refusal of its token, and at no other fault", async () => {
  const refusal = (code: string) => JSON.stringify({ errors: [{ extensions: { code } }] })
  const faults = [
    (response) => response.destroy(),
    (response) => response.writeHead(401).end('A proxy wants a password'),
    (response) => response.writeHead(503).end(refusal('UNAVAILABLE')),
  ]
  const asked = []
  const server = createServer(({ headers }, response) => {
    asked.push([headers.authorization, isRunning(pid)])
    if (faults.length > 0) faults.shift()(response)
    else response.writeHead(401).end(refusal('UNAUTHENTICATED'))
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const attempt = { url: `http://127.0.0.1:${server.address().port}`, token: 'its-token' }
  const launch = launchOf('exec sh child', { child: POLITE, attempt })
  const worker = startProcess(process.execPath, workerOf(launch))
  const [pid] = await pidsIn(launch.cwd, 1)

  worker.kill('SIGSTOP')
  await expect.poll(() => asked, { timeout: 30_000 }).toEqual(Array(4).fill(['Bearer its-token', true]))
  await expect.poll(() => isRunning(pid)).toBe(false)
})

test.each([POLITE, STUBBORN])(
  'as on macOS, the process group is suspended, and ends when the worker has gone: %s',
  async (child) => {
    const launch = launchOf('(sh child &); sh child', { child, graceSeconds: child === POLITE ? 600 : 0.2 })
    const asMacOS = `data:text/javascript,Object.defineProperty(process, 'platform', { value: 'darwin' })`
    const stdio = ['ignore', 'ignore', 'inherit', 'ipc']
    const supervisor = startProcess(process.execPath, ['--import', asMacOS, join(RUNNER, 'supervisor.js')], { stdio })
    supervisor.send({ launch })
    const pids = await pidsIn(launch.cwd, 2)
    for (const suspended of [true, false, true]) {
      supervisor.send({ suspended })
      await expect.poll(() => [...pids, supervisor.pid].filter(isSuspended)).toEqual(suspended ? pids : [])
    }
    supervisor.disconnect()
    expect(await once(supervisor, 'exit')).toEqual(child === POLITE ? [0, null] : [null, 'SIGKILL'])
    await expect.poll(() => pids.filter(isRunning)).toEqual([])
  },
)
