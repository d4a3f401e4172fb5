import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'

async function team(settings = {}) {
  const server = await startParley(settings)
  const child = await server.admin.agent('Child', { capabilities: [{ name: 'code' }] })
  const cli = cliOf(server.admin)
  const delegating = async (args = [], options = {}) => {
    const run = cli(['delegate', 'Child', '--wait', ...args], options)
    await run.shows('Delegated as')
    return { run, thread: { id: /thr_\w+/.exec(run.output.stderr)[0] } }
  }
  return { server, admin: server.admin, child, cli, delegating }
}

test("delegate --wait draws progress, asks the child's questions at the terminal, and prints only the result", async () => {
  const { admin, child, delegating } = await team()
  const { run, thread } = await delegating(['Add', 'a page'], { tty: true })
  await child.send(thread, 'STATUS', 'Reading', { progress: 50 })
  await run.shows('██████████░░░░░░░░░░ 50% Reading')

  const first = await child.send(thread, 'QUESTION', 'Which colour?')
  await run.shows('Answer:')
  await admin.answer(first.ask, 'From the dashboard')
  await run.shows('no longer asked here')
  const second = await child.send(thread, 'QUESTION', 'Which database?', { ask: { choices: ['SQLite', 'PostgreSQL'] } })
  await run.shows('2) PostgreSQL')
  run.type('2')
  await expect.poll(async () => (await child.ask(second.ask)).answer).toBe('PostgreSQL')
  await child.send(thread, 'COMPLETION', 'Done.')

  expect(await run).toMatchObject({ code: 0, stdout: 'Done.\n' })
  expect(await admin.inbox()).toEqual([])
})

test('a task comes exactly from standard input, whose end leaves questions to parley answer', async () => {
  const { child, cli, delegating } = await team()
  const text = '  분석 $HOME\r\n\r\n'
  const { run, thread } = await delegating([], { input: Buffer.from(`\uFEFF${text}`, 'utf16le') })
  expect((await cli.json('show', thread.id)).messages[0].content).toBe(text)
  const { ask } = await child.send(thread, 'QUESTION', 'Really?')
  await run.shows(`parley answer ${ask.id} TEXT`)
  await cli.ok('answer', thread.id, 'Yes,', 'really.', '--confidence', '0.5', '--source', 'me')
  expect(await child.ask(ask, 'answer confidence sources')).toEqual({
    answer: 'Yes, really.',
    confidence: 0.5,
    sources: ['me'],
  })

  await child.close(thread, 'FAILED', { error: 'No disk' })
  expect(await run).toMatchObject({ code: 5, stdout: '', stderr: expect.stringContaining('FAILED: No disk') })
})

test('input that is not text, or too long, is refused with its cause', async () => {
  const { cli } = await team()
  const refusal = async (input) => (await cli(['delegate', 'Child'], { input })).stderr
  expect(await refusal(Buffer.from([0x61, 0xff, 0x62]))).toContain('not text')
  expect(await refusal('x'.repeat(2 ** 20 + 1))).toContain('the limit is 1048576')
  expect(await refusal('x'.repeat(20 * 2 ** 20))).toContain('8388608 bytes at most')
})

test('Ctrl-C leaves the task running, and the same --idempotency-key finds it again', async () => {
  const { admin, cli, delegating } = await team()
  const { run, thread } = await delegating(['Go', '--idempotency-key', 'nightly'])
  expect(await run.interrupt()).toMatchObject({ code: 130, stderr: expect.stringContaining('The task goes on') })
  expect((await admin.thread(thread)).status).toBe('ACTIVE')
  expect(await cli.ok('delegate', 'Child', 'Go', '--idempotency-key', 'nightly')).toBe(`${thread.id}\n`)
})

test('a task takes a capability, arguments, limits and attachments, which come back byte for byte', async () => {
  const { admin, cli } = await team()
  const folder = scratchFolder()
  const bytes = Buffer.from([0, 27, 255, 10])
  writeFileSync(join(folder, 'dump.bin'), bytes)
  const flags = [
    '--arguments',
    '{"n":1}',
    '--file',
    'a.ts',
    '--max-questions',
    '0',
    '--attach',
    join(folder, 'dump.bin'),
  ]
  const thread = await cli.json('delegate', '--any', 'code', 'Go', '--run', 'r', ...flags)
  expect(thread).toMatchObject({ child: { name: 'Child' }, arguments: { n: 1 }, files: ['a.ts'], run: { key: 'r' } })
  expect(await admin.thread(thread, 'maxQuestions')).toEqual({ maxQuestions: 0 })

  const [, id] = /dump.bin, 4 bytes: parley download (\w+)/.exec(await cli.ok('show', thread.id))
  await cli.ok('download', id, '-o', join(folder, 'copy.bin'))
  expect(readFileSync(join(folder, 'copy.bin'))).toEqual(bytes)
  expect((await cli(['download', id, '-o', join(folder, 'dump.bin')])).stderr).toContain('exists already')
  expect(await cli(['download', id], { tty: true })).toMatchObject({ code: 2, stdout: '' })
})

test('threads lists the latest across pages, and filters', async () => {
  const { admin, child, cli } = await team({ PARLEY_MAX_PAGE_SIZE: '2' })
  const made = []
  for (const title of 'abcde') made.push(await admin.delegate(child, title))
  await child.send(made[0], 'QUESTION', 'Why?')
  await child.send(made[1], 'COMPLETION')
  const titles = async (...args) => (await cli.json('threads', ...args)).map(({ title }) => title).join('')

  expect(await titles()).toBe('abcde')
  expect(await titles('--limit', '3')).toBe('cde')
  expect(await titles('--status', 'completed')).toBe('b')
  expect(await titles('--waiting-on', 'admin')).toBe('a')
  expect((await cli(['threads', '-n', '1'])).stderr).toContain('Raise --limit')
})

test('a person steers: guidance, more questions, another child, a review, an abort and a conversation', async () => {
  const { admin, child, cli } = await team()
  const other = await admin.agent('Other')
  const [thread, doomed] = [await admin.delegate(child), await admin.delegate(child)]
  await cli.ok('send', thread.id, 'Keep it small')
  expect(await cli.ok('extend', thread.id, '--max-questions', '9')).toContain('9 questions')
  expect(await cli.ok('restart', thread.id, '--child', 'Other')).toBe('Other has attempt 2.\n')
  const stale = cliOf(other, { PARLEY_THREAD_ID: thread.id, PARLEY_ATTEMPT: '1' })
  expect((await stale(['status', 'Hi'])).stderr).toContain('attempt 2, not 1')
  await cliOf(other).ok('complete', '--thread', thread.id, '--keep-open', 'A draft')
  expect(await cli(['wait', thread.id])).toMatchObject({
    code: 6,
    stdout: expect.stringContaining(`parley review ${thread.id}`),
  })
  expect(await cli.json('close', thread.id)).toMatchObject({ status: 'COMPLETED', result: 'A draft' })
  expect(await cli.ok('tail', thread.id)).toMatch(/DELEGATION.*Keep it small.*REASSIGNED.*A draft.*COMPLETED/s)

  expect(await cli.json('abort', doomed.id, 'Not needed')).toMatchObject({ status: 'ABANDONED', error: 'Not needed' })
  const chat = (await cli.ok('chat', 'Child', 'Hello', '--also', 'Other')).trim()
  expect(await cli.ok('abort', chat)).toContain('stays open')
  expect(await cli.ok('show', chat)).toMatch(/Among +admin, Child, Other/)
})

test('delegate --wait, tail and wait ride out a restart, and say so', async () => {
  const first = await team()
  const { admin, child, cli, server } = first
  const { run, thread } = await first.delegating(['Go'])
  const tail = cli(['tail'])
  const wait = cli(['wait', thread.id])
  await tail.shows('Following')
  await expect.poll(() => server.clock.hasTimerIn(25)).toBe(true)

  server.settings.PORT = new URL(admin.url()).port
  await server.restart(
    async () => void (await Promise.all([run, tail, wait].map((one) => one.shows('Lost the server')))),
  )
  await child.send(thread, 'COMPLETION', 'Survived')

  for (const one of [run, wait])
    expect(await one).toMatchObject({ code: 0, stdout: 'Survived\n', stderr: expect.stringContaining('is back') })
  await tail.shows('COMPLETED')
  expect(tail.output.stdout.match(/Survived/g)).toHaveLength(1)
})

test('piped answers are read however they were saved, and what is not text answers nothing', async () => {
  const { child, delegating } = await team()
  const utf16 = Buffer.from('\uFEFFcafé\r\n분석', 'utf16le')
  for (const input of [utf16, Buffer.from(utf16).swap16(), '\uFEFFcafé\r\n분석\r\n']) {
    const { thread } = await delegating(['Go'], { input })
    for (const answer of ['café', '분석']) {
      const { ask } = await child.send(thread, 'QUESTION', `Is it ${answer}?`)
      await expect.poll(async () => (await child.ask(ask)).answer).toBe(answer)
    }
  }

  const { run, thread } = await delegating(['Go'], { input: Buffer.from('café\n', 'latin1') })
  const { ask } = await child.send(thread, 'QUESTION', 'Where?')
  await run.shows(`parley answer ${ask.id}`)
  expect([run.output.stderr, (await child.ask(ask)).answer]).toEqual([expect.stringContaining('not text'), null])
})

test('close and abort take "-" for standard input, and a status that comes too late is refused in plain words', async () => {
  const { admin, child, cli } = await team()
  const [done, dropped] = [await admin.delegate(child), await admin.delegate(child)]
  const piped = async (...args) => JSON.parse((await cli([...args, '-', '--json'], { input: 'Piped' })).stdout)
  expect([(await piped('close', done.id)).result, (await piped('abort', dropped.id)).error]).toEqual(['Piped', 'Piped'])
  expect(await cliOf(child)(['status', '--thread', done.id, 'Late'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^[A-Z]/),
  })
})
