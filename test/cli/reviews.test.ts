import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { startParley } from '../support/parley.js'

async function startWaiting(options: object, ...flags: string[]) {
  const { admin } = await startParley()
  const coder = await admin.agent('Coder')
  const cli = cliOf(admin)
  const waiting = cli(['delegate', 'Coder', 'Write it', '--wait', ...flags], options)
  await waiting.shows('Delegated as')
  const thread = { id: /thr_\w+/.exec(waiting.output.stderr)[0] }
  const handIn = (result: string) => coder.send(thread, 'COMPLETION', result, { keepOpen: true })
  return { admin, coder, cli, waiting, thread, handIn }
}

test.for([
  ['a pipe that says yes', { input: 'y\n' }, []],
  ['--no-input', { tty: true }, ['--no-input']],
])('with %s, delegate --wait leaves a review open, and only the parent can close it', async ([, options, flags]) => {
  const { admin, coder, cli, waiting, thread, handIn } = await startWaiting(options, ...flags)
  await handIn('A draft')
  expect(await waiting).toEqual({
    code: 6,
    stdout: '',
    stderr: expect.stringMatching(/A draft[^]*"parley review thr_/),
  })

  for (const args of [
    ['close', thread.id],
    ['close', thread.id, 'Another result'],
    ['complete', '--thread', thread.id, 'Another result'],
  ])
    expect(await cliOf(coder)(args)).toMatchObject({ code: 4, stderr: expect.stringContaining('in review') })
  expect((await admin.thread(thread)).status).toBe('ACTIVE')
  await cli.ok('close', thread.id)
  expect(await cli.ok('wait', thread.id)).toBe('A draft\n')
})

test('at a terminal it shows the work, sends it back with an objection, and accepts it only on a yes', async () => {
  const { admin, cli, waiting, thread, handIn } = await startWaiting({ tty: true })
  const prompts = (count: number) => expect.poll(() => waiting.output.stderr.split('Accept?').length - 1).toBe(count)
  await handIn('A draft')
  await prompts(1)
  expect(waiting.output.stderr).toContain('A draft')
  waiting.type('')
  await prompts(2)
  waiting.type('Add tests')
  await expect.poll(() => cli.ok('show', thread.id)).toContain('Add tests')
  await handIn('With tests')
  await prompts(3)
  waiting.type('y')
  expect(await waiting).toMatchObject({ code: 0, stdout: 'With tests\n' })
  expect((await admin.thread(thread)).status).toBe('COMPLETED')
})

test('a verdict from elsewhere ends the prompt', async () => {
  const { admin, waiting, thread, handIn } = await startWaiting({ tty: true })
  await handIn('A draft')
  await waiting.shows('Accept?')
  await admin.close(thread, 'COMPLETED')
  expect(await waiting).toMatchObject({ code: 0, stdout: 'A draft\n' })
})
