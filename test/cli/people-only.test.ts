// An agent with a shell runs `parley`, which finds the admin's token.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { describe, expect, test } from 'vitest'
import { startTeam } from '../support/asks.js'
import { cliOf } from '../support/cli.js'
import { scratchFolder } from '../support/parley.js'
import { MAIN } from '../support/process.js'
import { atTerminal, HAS_TERMINALS } from '../support/terminal.js'

const APPROVAL = { ask: { needsApproval: true } }

async function startAsking() {
  const team = await startTeam()
  const { admin, coder } = team
  const env = { PATH: process.env.PATH, NO_COLOR: '1', PARLEY_URL: admin.url(), PARLEY_ADMIN_TOKEN: admin.token }
  const cwd = scratchFolder()
  const shell = { cwd, env: { ...env, HOME: cwd } }
  return {
    ...team,
    shell,
    ask: await coder.consult(null, 'Deploy?', APPROVAL),
    found: cliOf({ url: admin.url, token: undefined }, env),
    typed: (line: string) => atTerminal(line.replace('parley', `'${process.execPath}' '${MAIN}'`), shell),
  }
}

test('with no terminal, a token that was found does nothing that needs a person, and one that was given does', async () => {
  const { admin, coder, ask, found } = await startAsking()
  const thread = await admin.delegate(coder)
  await found.ok('agents', 'add', 'Intern', '--grant', 'read')
  for (const args of [
    ['answer', ask.id, '--approve'],
    ['extend', thread.id, '--by', '1h'],
    ['workspace', 'set', 'maxQuestions=99'],
    ['agents', 'add', 'Intern', '--unrestricted'],
    ['tokens', 'issue', 'admin'],
    ['people', 'add', 'Dana'],
  ]) {
    const before = await admin.cursor()
    expect(await found(args, { input: 'y\n' })).toEqual({
      code: 4,
      stdout: '',
      stderr: expect.stringMatching(/^Only a person may .* leave it to a person\.\n$/),
    })
    expect(await admin.cursor()).toBe(before)
    await cliOf(admin).ok(...args)
  }
})

test('hints name a command only to those for whom it works', async () => {
  const { admin, coder, olga, ask, found } = await startAsking()
  const viewer = await admin.person('Vera', 'VIEWER')
  const hint = `parley answer ${ask.id} --approve`
  for (const args of [['inbox'], ['show', ask.id]]) {
    expect(await found.ok(...args)).toContain(`a person decides ${ask.id}`)
    expect((await found(args, { person: () => 'y' })).stdout).not.toContain(hint)
    expect((await found(args, { person: () => 'y', tty: true })).stdout).toContain(hint)
    expect(await cliOf(olga).ok(...args)).toContain(hint)
  }
  for (const actor of [coder, viewer]) expect(await cliOf(actor).ok('show', ask.id)).not.toContain('parley answer')

  const question = await coder.consult(admin, 'Which port?')
  expect(await found.ok('show', question.id)).toContain(`parley answer ${question.id} TEXT`)
  expect(await cliOf(coder).ok('show', question.id)).toContain('waits for admin to answer')
})

test('delegate --wait takes no approval from a pipe', async () => {
  const { admin, coder, found } = await startAsking()
  const waiting = found(['delegate', 'Coder', 'Ship it', '--wait'], { input: 'y\n' })
  await waiting.shows('Delegated as')
  const thread = { id: /thr_\w+/.exec(waiting.output.stderr)[0] }
  await coder.send(thread, 'QUESTION', 'Deploy?', APPROVAL)
  await waiting.shows('a person decides')
  expect((await admin.thread(thread)).openQuestions).toHaveLength(1)
})

describe.runIf(HAS_TERMINALS)('as a real process', () => {
  test('it is refused where there is no controlling terminal', async () => {
    const { admin, ask, shell } = await startAsking()
    const child = spawn(process.execPath, [MAIN, 'answer', ask.id, '--approve'], { ...shell, detached: true })
    child.stdin.end('y\n')
    const [[code], stderr] = await Promise.all([once(child, 'close'), text(child.stderr)])
    expect([code, stderr]).toEqual([4, expect.stringContaining('no terminal')])
    expect((await admin.ask(ask)).decision).toBe(null)
  })

  test('only a yes at the terminal confirms, whatever is piped in', async () => {
    const { admin, ask, typed } = await startAsking()
    for (const [keys, code, decision] of [
      ['\n', 4, null],
      ['\x04', 4, null],
      ['\x03', 130, null],
      ['y\n', 0, 'APPROVED'],
    ]) {
      const terminal = typed(`echo y | parley answer ${ask.id} --approve >out 2>&1`)
      await terminal.answer('approve the request of "Coder", "Deploy?".\nDo it as the admin? [y/N] ', keys)
      expect([(await terminal.ended).code, (await admin.ask(ask)).decision]).toEqual([code, decision])
    }
  })

  test('delegate --wait puts an approval and a review to the person, once each', async () => {
    const { admin, coder, typed } = await startAsking()
    const terminal = typed('parley delegate Coder "Ship it" --wait')
    const threads = () => cliOf(admin).json('threads')
    await expect.poll(threads, { timeout: 30_000 }).toHaveLength(1)
    const [thread] = await threads()
    await coder.send(thread, 'QUESTION', 'Deploy?', APPROVAL)
    const [ask] = (await admin.thread(thread)).openQuestions
    await terminal.answer('Approve? [y/n] ', 'y\n')
    await expect.poll(async () => (await admin.ask(ask)).decision).toBe('APPROVED')
    await coder.send(thread, 'COMPLETION', 'Shipped', { keepOpen: true })
    await terminal.answer('Accept?', 'y\n')
    expect(await terminal.ended).toEqual({ code: 0, screen: expect.stringMatching(/Shipped\n$/) })
  })
})
