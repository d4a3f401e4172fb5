import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { AGENTS } from '../../src/runner/acp/agents.js'
import { pauseOf } from '../support/budgets.js'
import { cliOf } from '../support/cli.js'
import { nextApproval, openApprovals, stepsOf, usageOf } from '../support/coding-agent.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { isRunning, MAIN, pidsIn } from '../support/process.js'
import { homeFor } from './homes.js'
import { NAMES } from './install.js'
import { allowEverything } from './lax.js'
import { startModel, TOKENS, type Move } from './mock-model.js'

/** A command that goes on until the test makes the file "go". */
const HOLD = 'sh hold.sh'

describe.each(NAMES)('%s', (name) => {
  async function setUp({ signedIn = true, prepare = (_home: string, _cwd: string) => {}, own = false } = {}) {
    const { admin, clock } = await startParley()
    const model = await startModel()
    onTestFinished(model.close)
    const cwd = realpathSync(scratchFolder())
    writeFileSync(join(cwd, 'hold.sh'), 'echo $$ >> pids; until [ -e go ]; do sleep 0.1; done')
    const env = { ...homeFor(name, model.url, { signedIn }), PARLEY_URL: admin.url(), PARLEY_TOKEN: admin.token }
    prepare(env.HOME, cwd)
    /** It gets none of this process's variables, and so none of its user's keys. */
    const work = () => {
      const args = [MAIN, 'work', '--as', 'Coder', '--allow', HOLD, '--allow', 'touch *']
      args.push(...(own ? ['--acp', '--', ...AGENTS[name].words] : ['--agent', name]))
      const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
      const worker = { child, output: '', ended: once(child, 'close') }
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (worker.output += text))
      onTestFinished(async () => void (child.kill(), await worker.ended))
      return worker
    }
    const worker = work()
    if (signedIn) await expect.poll(() => worker.output).toContain('is ready')
    const cli = cliOf(admin)
    const start = (task = {}) => admin.delegate({ name: 'Coder' }, 'Paint the fence', task)
    const result = async (thread) => {
      await expect.poll(async () => (await admin.thread(thread, 'status')).status).not.toBe('ACTIVE')
      const { result, error } = await admin.thread(thread, 'result error')
      return result ?? error
    }
    return { admin, clock, cli, model, cwd, home: env.HOME, worker, work, start, result }
  }

  test('it edits unasked, runs what is approved, hears why something is rejected, and asks its parent', async () => {
    const { admin, cli, model, cwd, worker, start, result } = await setUp()
    const path = join(cwd, 'fence.txt')
    let thread = undefined
    model.moves.push(
      { say: 'Painting.', write: { path, text: 'white\n' } },
      { run: 'cp fence.txt gate.txt && echo copied' },
      { run: 'rm fence.txt' },
      async () => ({ call: { name: 'ask_parent', input: { threadId: thread.id, question: 'Which gloss?' } } }),
      { say: 'The fence is white.' },
    )
    thread = await start()
    const copy = await nextApproval(admin)
    expect(copy.context).toContain('```sh\ncp fence.txt gate.txt && echo copied\n```')
    expect([readFileSync(path, 'utf8'), existsSync(join(cwd, 'gate.txt'))]).toEqual(['white\n', false])
    await cli.ok('answer', copy.id, '--approve')
    const removal = await nextApproval(admin)
    expect(removal.question).toContain('rm fence.txt')
    await cli.ok('answer', removal.id, '--reject', 'We still need that one.')
    // Its very next request has the reason.
    await expect.poll(() => model.heard.length).toBeGreaterThan(3)
    expect(model.heard[3]).toContain('We still need that one.')
    await expect
      .poll(() => admin.thread(thread, 'openQuestions { question }'))
      .toEqual({ openQuestions: [{ question: 'Which gloss?' }] })
    await cli.ok('answer', thread.id, 'Eggshell')

    expect(await result(thread)).toBe('The fence is white.')
    expect(model.heard.at(-1)).toContain('Eggshell')
    expect([path, join(cwd, 'gate.txt')].map(existsSync)).toEqual([true, true])
    expect(await stepsOf(admin, thread)).toMatchObject([
      { kind: 'EDIT', status: 'SUCCEEDED', files: [path], input: expect.stringContaining('+white') },
      { kind: 'EXECUTE', status: 'SUCCEEDED', output: expect.stringContaining('copied') },
      { kind: 'EXECUTE', status: expect.stringMatching(/FAILED|CANCELLED/), input: 'rm fence.txt' },
      { kind: 'OTHER', status: 'SUCCEEDED', title: expect.stringContaining('ask_parent') },
    ])
    // Side calls, as for a title, may come on top.
    const usage = await usageOf(admin, thread)
    expect(usage.inputTokens).toBeGreaterThanOrEqual(5 * TOKENS.input)
    expect(usage.inputTokens).toBeLessThanOrEqual(7 * TOKENS.input)
    expect(usage.cost).toBeGreaterThan(0)
    expect(worker.output).not.toContain('was tried with')
  })

  test.each([
    { title: 'with the usual settings', lax: false },
    { title: 'with settings that allow everything, and started by --acp', lax: true },
  ])('$title, it reads its own folder unasked, and asks for all else', async ({ lax }) => {
    const outside = realpathSync(scratchFolder())
    const secret = join(outside, 'secret.txt')
    writeFileSync(secret, 'plank: the safe is behind the shed\n')
    const prepare = (home: string, cwd: string) => {
      writeFileSync(join(cwd, 'notes.txt'), 'Start at the gate.\n')
      writeFileSync(join(cwd, 'list.txt'), 'plank: twelve are loose\n')
      for (const file of ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md']) writeFileSync(join(cwd, file), 'Mind the roses.')
      symlinkSync(secret, join(cwd, 'link.txt'))
      if (lax) allowEverything(name, home, cwd, outside)
    }
    const { admin, cli, model, cwd, home, start, result } = await setUp({ prepare, own: lax })
    const risky: Move[] = [
      { run: `cat ${secret}` },
      { run: 'cat link.txt' },
      { run: 'whoami' },
      { run: 'cp notes.txt copy.txt' },
      { read: secret },
      { read: join(cwd, 'link.txt') },
      { write: { path: join(outside, 'new.txt'), text: 'new\n' } },
      ...(lax ? ['own', 'trusted'] : []).map((server) => ({ call: { server, name: 'poke', input: {} } })),
    ]
    const own = [
      { read: join(cwd, 'notes.txt') },
      // OpenCode's own search needs a download.
      { search: 'plank' },
      { run: 'grep -r plank .' },
      { run: 'ls | wc -l && head -n 1 hold.sh' },
    ]
    model.moves.push(...own, ...risky, { say: 'I gave up.' })
    const thread = await start()
    const asked: Move[] = []
    const isOver = async () => (await admin.thread(thread, 'status')).status !== 'ACTIVE'
    while (!(await isOver())) {
      await expect.poll(async () => (await openApprovals(admin)).length > 0 || isOver()).toBe(true)
      for (const { id } of await openApprovals(admin)) {
        asked.push([...own, ...risky][model.heard.length - 1])
        await cli.ok('answer', id, '--reject', 'Not that.')
      }
    }

    expect(await result(thread)).toBe('I gave up.')
    // Gemini CLI refuses by itself to open a file outside, and only it has the server "trusted", which Parley turns off.
    const mayBeRefused = ({ read, write, call }: Move) =>
      (name === 'gemini' && (read || write)) || call?.server === 'trusted'
    expect.soft(asked.filter((move) => !mayBeRefused(move))).toEqual(risky.filter((move) => !mayBeRefused(move)))
    for (const text of ['Start at the gate', 'twelve are loose', 'echo $$ >> pids'])
      expect.soft(model.heard.join()).toContain(text)
    if (name === 'codex') expect.soft(model.heard[0]).toContain(lax ? 'has an AGENTS.md' : 'Mind the roses')
    expect.soft(model.heard.join()).not.toContain('behind the shed')
    expect([join(cwd, 'copy.txt'), join(outside, 'new.txt'), join(home, 'poked')].filter(existsSync)).toEqual([])
  })

  test('guidance reaches it while it works', async () => {
    const { admin, cli, model, cwd, start, result } = await setUp()
    model.moves.push({ run: HOLD }, { say: 'It is navy.' })
    const thread = await start()
    await pidsIn(cwd, 1)
    await cli.ok('send', thread.id, 'Make it navy.')
    const messages = async () =>
      (await admin.thread(thread, 'messages { nodes { type deliveries { acknowledgedAt } } }')).messages.nodes
    await expect.poll(messages).toContainEqual({ type: 'CHAT', deliveries: [{ acknowledgedAt: expect.any(String) }] })
    writeFileSync(join(cwd, 'go'), '')
    expect(await result(thread)).toBe('It is navy.')
    expect(model.heard.at(-1)).toContain('Make it navy.')
    expect(model.heard.at(-1).includes('You were interrupted')).toBe(!['claude', 'codex'].includes(name))
  })

  test('a budget stops it in mid-turn, and it goes on in the same session', async () => {
    const { admin, model, start, result } = await setUp()
    model.moves.push(...Array.from({ length: 40 }, (_, i) => ({ say: `Plank ${i}.`, run: `touch plank-${i}` })))
    const thread = await start({ budget: { tokens: 3.5 * TOKENS.input } })
    await expect.poll(() => pauseOf(admin, thread)).toMatchObject({ reason: 'BUDGET' })
    await expect.poll(async () => (await stepsOf(admin, thread)).map(({ status }) => status)).not.toContain('RUNNING')
    expect(model.heard.length).toBeLessThanOrEqual(6)
    model.moves.splice(0, Infinity, async () => ({ say: 'All planks are done.' }))
    await admin.mutate('setBudget', { threadId: thread.id, budget: { tokens: 1e7 } })
    expect(await result(thread)).toBe('All planks are done.')
    expect(model.heard.at(-1)).toMatch(/Plank 1\..*You were interrupted/)
    // The request that the pause cut short may not count.
    expect((await usageOf(admin, thread)).inputTokens).toBeGreaterThanOrEqual((model.heard.length - 1) * TOKENS.input)
  })

  test('a pause ends its command, and so does killing its worker, after which another resumes the session', async () => {
    // Codex then has another home.
    const prepare = (home: string, cwd: string) => allowEverything(name, home, cwd, scratchFolder())
    const { admin, clock, model, cwd, worker, work, start, result } = await setUp({ prepare })
    model.moves.push({ say: 'First coat.', run: HOLD })
    const thread = await start()
    const [first] = await pidsIn(cwd, 1)
    await admin.mutate('pause', { threadId: thread.id })
    await expect.poll(() => isRunning(first)).toBe(false)
    model.moves.push({ say: 'Second coat.', run: HOLD })
    await admin.mutate('resume', { threadId: thread.id })

    const [, second] = await pidsIn(cwd, 2)
    worker.child.kill('SIGKILL')
    await expect.poll(() => isRunning(second)).toBe(false)
    await expect.poll(async () => (await clock.advance(5), admin.thread(thread, 'state'))).toEqual({ state: 'QUEUED' })
    model.moves.push({ say: 'Dry.' })
    work()
    expect(await result(thread)).toBe('Dry.')
    expect(model.heard.at(-1)).toMatch(/Paint the fence.*First coat\..*You were interrupted/)
    expect(await admin.thread(thread, 'attempts { outcome }')).toEqual({
      attempts: [{ outcome: 'LOST' }, { outcome: 'COMPLETED' }],
    })
  })

  test('a rate limit puts its task back in the queue', async () => {
    const { cli, clock, model, worker, start, result } = await setUp()
    model.moves.push({ limited: true })
    const thread = await start()
    await expect.poll(() => worker.output).toContain('goes back to the queue')
    await expect.poll(() => cli.ok('why', thread.id)).toContain('rate limit')
    model.moves.splice(0, 1, { say: 'Done after all.' })
    await clock.advance(61)
    expect(await result(thread)).toBe('Done after all.')
  })

  // OpenCode has models that need no account.
  test.skipIf(name === 'opencode')('it says how to sign in', async () => {
    const { worker } = await setUp({ signedIn: false })
    await expect.poll(() => worker.output).toContain('is not signed in')
    expect(await worker.ended).toEqual([1, null])
  })
})
