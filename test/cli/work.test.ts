import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { isRunning, pidsIn, runParley } from '../support/process.js'
import { working } from '../support/working.js'

test('the program gets exactly the task and its own arguments, with no shell, and its output is the result', async () => {
  const text = '  $(touch hacked) 분석 👩‍💻\r\n\n'.repeat(5000)
  const { run, worker, cwd } = await working(['cat', '/dev/stdin'])
  expect(await run(text)).toMatchObject({ status: 'COMPLETED', result: text })
  expect((await run('')).result).toBe('')
  expect(worker.output.stdout).not.toContain('hacked')
  expect(existsSync(join(cwd, 'hacked'))).toBe(false)

  const deaf = await working(['printf', '%s|', '$HOME', '*', '--json', 'a b'])
  expect((await deaf.run('x'.repeat(1_000_000))).result).toBe('$HOME|*|--json|a b|')
})

test('instructions come before each task', async () => {
  const { run } = await working(['cat'], { flags: ['--instructions', 'Be brief.'] })
  expect((await run('Explain monads')).result).toBe('Be brief.\n\nExplain monads')
})

test('a missing program is one sentence, and nothing is registered', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  const cwd = scratchFolder()
  writeFileSync(join(cwd, 'script.sh'), 'echo hi')
  const advice = {
    'no-such-program': 'on the PATH',
    './script.sh': 'chmod +x',
    'script.sh': './script.sh',
    'cat -n': 'no shell',
  }
  for (const [name, words] of Object.entries(advice)) {
    const { code, stderr } = await cli(['work', '--as', 'Worker', '--', name], { cwd })
    expect([code, stderr.split('\n')]).toEqual([127, [expect.stringContaining(words), '']])
  }
  expect(await cli.json('agents')).toEqual([])
})

test('a non-zero exit, a signal and a missing interpreter fail the task, and the agent goes on', async () => {
  const script = join(scratchFolder(), 'script')
  writeFileSync(script, '#!/bin/sh\neval "$(cat)"\n', { mode: 0o755 })
  const { run } = await working([script])
  expect(await run('echo half; echo No disk > /dev/stderr; exit 3')).toMatchObject({
    status: 'FAILED',
    error: `${script} exited with code 3.\n\nNo disk\n\nIts standard output ended:\nhalf`,
  })
  expect((await run('kill -KILL $$')).error).toContain('ended by SIGKILL')
  expect((await run('echo fine')).result).toBe('fine\n')
  writeFileSync(script, '#!/no/such/interpreter\n')
  expect((await run('')).error).toContain('interpreter')
})

test('standard error becomes a few statuses, each with the latest line', async () => {
  const script = 'seq 5000 >&2; printf "10%%\\r\\033[32m99%%\\033[0m\\n\\n" >&2; until [ -e go ]; do sleep 0.02; done'
  const { start, end, cli, cwd } = await working(script, { flags: ['--status-interval', '0.2'] })
  const thread = await start()
  await expect
    .poll(async () => (await cli.json('show', thread.id)).messages.at(-1))
    .toMatchObject({ type: 'STATUS', content: '99%' })
  writeFileSync(join(cwd, 'go'), '')
  expect((await end(thread)).messages.length).toBeLessThan(20)
})

test("the program gets its attempt's token and its task, and none of the caller's secrets", async () => {
  const env = {
    PARLEY_ADMIN_TOKEN: 'a-secret-of-the-server',
    PARLEY_METRICS_TOKEN: 'short',
    HEADER: 'Bearer the-admin-token-of-a-test',
    DATABASE_URL: 'postgresql://parley:hunter2@127.0.0.1/parley',
    REDIS_URL: 'redis://127.0.0.1/own',
    PARLEY_ATTEMPT: '7',
    MODEL_API_KEY: 'its-own',
  }
  // Not as its result, in which the token would be hidden.
  const { run, cli, cwd, admin, worker } = await working(
    [process.execPath, '-e', 'fs.writeFileSync("env", JSON.stringify(process.env))'],
    {
      env,
      flags: ['--capability', 'code', '--keep-env', 'REDIS_URL'],
    },
  )
  const { id } = await run('Go', { capability: 'code', arguments: { n: 1 } })
  const given = JSON.parse(readFileSync(join(cwd, 'env'), 'utf8'))

  expect(given).toEqual({
    PATH: expect.any(String),
    PWD: cwd,
    MODEL_API_KEY: 'its-own',
    REDIS_URL: env.REDIS_URL,
    PARLEY_URL: admin.url(),
    PARLEY_TOKEN: expect.any(String),
    PARLEY_AGENT: 'Worker',
    PARLEY_THREAD_ID: id,
    PARLEY_ATTEMPT: '1',
    PARLEY_CAPABILITY: 'code',
    PARLEY_ARGUMENTS: '{"n":1}',
    PARLEY_TASK_FILE: expect.any(String),
    PARLEY_ATTACHMENTS_DIR: expect.any(String),
  })
  expect(await cli(['status', 'Late'], { env: given })).toEqual({
    code: 4,
    stdout: '',
    stderr: "This program's attempt at its task is over (COMPLETED), and its token with it, so stop this work.\n",
  })
  expect(worker.output.stderr).toContain('DATABASE_URL may be')
})

test("the manual's script asks, reports and delegates from inside its task", async () => {
  const [, script] = /```sh\n(#!.*?)```/s.exec(readFileSync('docs/workers.md', 'utf8'))
  const { cli, admin } = await working(script)
  await cli(['work', '--as', 'Shouter', '--', 'tr', 'a-z', 'A-Z']).shows('is ready')
  const { stdout, stderr } = await cli(['delegate', 'Worker', 'hello', '--wait'], { input: 'loud\n' })

  expect([stdout, stderr]).toEqual(['HELLO\n', expect.stringContaining('50% Writing it in a loud tone')])
  const [outer, inner] = (await admin.query('{ threads { nodes { id parent { name } outerThread { id } } } }')).threads
    .nodes
  expect(inner).toMatchObject({ parent: { name: 'Worker' }, outerThread: { id: outer.id } })
})

test('output that a result cannot hold is attached whole, and endless output is stopped', async () => {
  const { run, admin } = await working('eval "$(cat)"')
  const attached = async ({ messages }) => {
    const response = await fetch(new URL(messages.at(-1).attachments[0].url, admin.url()), { headers: admin.headers })
    return Buffer.from(await response.arrayBuffer())
  }
  const binary = await run('printf "caf\\351"')
  expect([binary.result, await attached(binary)]).toEqual(['caf\uFFFD', Buffer.from('caf\xe9', 'latin1')])

  const long = await run('seq 300000')
  expect(long.result).toMatch(/^\[The output is 1988895 bytes.*\n\n1\n2\n/)
  expect((await attached(long)).equals(execFileSync('seq', ['300000'], { maxBuffer: Infinity }))).toBe(true)
  expect((await run('yes')).error).toContain('wrote more than 5242880 bytes')

  const strict = await working('eval "$(cat)"', {
    settings: { PARLEY_MAX_CONTENT_BYTES: '300', PARLEY_MAX_ATTACHMENT_BYTES: '1000' },
  })
  expect((await strict.run('seq 200')).result).toMatch(/^\[The output is 692 bytes.*\]$/)
  expect((await strict.run('seq 1000')).error).toContain('wrote more than 1000 bytes')
  const { error } = await strict.run('yes 분 | head -n 200; exit 1')
  expect([error.slice(0, 22), Buffer.byteLength(error) > 290]).toEqual(['sh exited with code 1.', true])
})

test('a grandchild that holds the pipes does not hold the task, and does not outlive it', async () => {
  const { run, cwd } = await working('sleep 60 & echo $! >> pids; timeout 60 sleep 60 & echo $! >> pids; echo done')
  expect((await run('Go')).result).toBe('done\n')
  expect((await pidsIn(cwd, 2)).filter(isRunning)).toEqual([])
})

test('an abort or restart ends the whole group, with SIGKILL for what ignores SIGTERM', async () => {
  const script = `trap 'echo $PARLEY_ATTEMPT >> warned' TERM; (trap '' TERM; exec sleep 60) & printf '%s\\n' $$ $! >> pids; while :; do wait; done`
  const { start, cli, cwd, worker } = await working(script, { flags: ['--grace', '0.5'] })
  const { id } = await start()
  await pidsIn(cwd, 2)
  await cli.ok('restart', id)
  await pidsIn(cwd, 4)
  await cli.ok('abort', id)
  await worker.shows('The thread has closed')

  await expect.poll(async () => (await pidsIn(cwd, 4)).filter(isRunning)).toEqual([])
  expect(readFileSync(join(cwd, 'warned'), 'utf8')).toBe('1\n2\n')
})

test('--concurrency says how many tasks run at once', async () => {
  const script = 'echo $$ >> pids; until [ -e go ]; do sleep 0.02; done'
  const { start, end, cwd, worker } = await working(script, { flags: ['--concurrency', '2'] })
  const threads = [await start(), await start(), await start()]
  await pidsIn(cwd, 2)
  writeFileSync(join(cwd, 'go'), '')
  for (const thread of threads) expect((await end(thread)).status).toBe('COMPLETED')
  expect(worker.output.stdout.match(/STARTED|COMPLETED/g).slice(0, 3)).toEqual(['STARTED', 'STARTED', 'COMPLETED'])
})

test("Ctrl-C ends the program and keeps its task, which the next start finishes with the agent's own token", async () => {
  const { url, admin } = await startParley()
  const agent = await admin.agent('Worker')
  const thread = await admin.delegate(agent, 'Go')
  const command = ['work', '--as', 'worker', '--', 'sh', '-c', 'echo $$ >> pids; exec sleep 60']
  const { cwd, kill } = runParley(command, { env: { PARLEY_URL: url, PARLEY_TOKEN: admin.token } })
  const [pid] = await pidsIn(cwd, 1)
  expect(await kill('SIGINT')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('goes back to the queue'),
  })
  expect(isRunning(pid)).toBe(false)

  const next = cliOf(agent)(['work', '--as', 'worker', '--capability', 'echo', '--', 'cat'])
  expect(await cliOf(admin).ok('wait', thread.id)).toBe('Go\n')
  const chat = (await cliOf(admin).ok('chat', 'Worker', 'Hello?')).trim()
  await cliOf(admin)(['tail', chat]).shows('only runs tasks')
  await admin.mutate('retireAgent', { name: 'Worker' })
  expect(await next).toMatchObject({ code: 4, stderr: expect.stringContaining('was retired') })
})

test('a worker revokes the token that it was issued when it stops, and no other', async () => {
  const server = await startParley()
  const agent = await server.admin.agent('Worker')
  const cli = cliOf(server.admin)
  const started = async (by) => {
    const worker = by(['work', '--as', 'Worker', '--', 'cat'])
    await worker.shows('is ready')
    return { interrupt: worker.interrupt }
  }
  const valid = async () => (await cli.json('tokens', '--actor', 'Worker')).filter(({ revokedAt }) => !revokedAt)
  const before = await valid()
  for (const by of [cli, cliOf(agent)]) {
    expect(await (await started(by)).interrupt()).toMatchObject({ code: 0, stderr: '' })
    expect(await valid()).toEqual(before)
  }

  const stranded = await started(cli)
  const { id } = (await valid()).find((token) => token.id !== before[0].id)
  await server.stop()
  expect(await stranded.interrupt()).toMatchObject({ code: 0, stderr: expect.stringContaining(`tokens revoke ${id}`) })
})
