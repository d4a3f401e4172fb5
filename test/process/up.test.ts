import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { systemClock } from '../../src/base/clock.js'
import { parley } from '../support/cli.js'
import { startParley } from '../support/parley.js'
import { isRunning, MAIN, pidsIn, runParley } from '../support/process.js'
import { project } from '../support/teams.js'
import { atTerminal, HAS_TERMINALS } from '../support/terminal.js'

const FILE = `agents:
  Slow: { command: [sh, -c, 'test -f again || { echo $$ >> pids; exec sleep 600; }; echo "$(cat) with $NODE_ENV"'] }
workflows:
  job:
    stages:
      only: { agent: Slow, task: Done }
`

test('a team that is killed with its own server goes on with its run when it is started again', async () => {
  const cwd = project({ 'parley.yaml': FILE })
  const env = { PARLEY_DATA_DIR: 'data', NODE_ENV: undefined, DATABASE_URL: 'file:shop.db' }
  const cli = (...args: string[]) => parley(args, { cwd, person: () => 'y' })
  async function up() {
    const running = runParley(['up'], { cwd, env })
    await expect
      .poll(() => running.output, { timeout: 40_000 })
      .toMatchObject({ stdout: expect.stringContaining('The team is ready') })
    return running
  }
  const first = await up()
  expect((await cli('workspace', 'set', 'workerLeaseSeconds=3')).stderr).toBe('')
  const key = (await cli('run', 'job')).stdout.trim()
  const [pid] = await pidsIn(cwd, 1)
  await first.kill('SIGKILL')
  await expect.poll(() => isRunning(pid)).toBe(false)

  writeFileSync(join(cwd, 'again'), '')
  const second = await up()
  const read = async () => JSON.parse((await cli('show', key, '--json')).stdout)
  await expect.poll(async () => (await read()).outcome, { timeout: 40_000, interval: 200 }).toBe('SUCCEEDED')
  const [{ id, attempts }] = (await read()).stages[0].tasks
  expect(attempts.map(({ outcome }) => outcome)).toEqual(['LOST', 'COMPLETED'])
  // The server's own NODE_ENV is not the programs'.
  expect((await cli('wait', id)).stdout).toBe('Done with \n')
  expect(existsSync(join(cwd, 'shop.db'))).toBe(false)
  expect(await second.kill('SIGINT')).toMatchObject({ code: 0 })
}, 120_000)

test.runIf(HAS_TERMINALS)('at a real terminal, a verdict and a raised budget need no second confirmation', async () => {
  const cwd = project({
    'parley.yaml': `agents: { Echo: { command: [cat] } }
workflows:
  job:
    stages:
      first: { agent: Echo, task: One, reviewers: [admin] }
      second: { needs: [first], agent: Echo, task: Two }
`,
  })
  await startParley({ PARLEY_DATA_DIR: join(cwd, 'data'), PARLEY_ADMIN_TOKEN: '' }, { clock: systemClock })
  const up = parley(['up'], { cwd, env: { PORT: '0' } })
  await up.shows('The team is ready')
  expect(up.output.stdout).not.toContain('Parley is ready')
  const env = { PATH: process.env.PATH, PARLEY_DATA_DIR: 'data', NO_COLOR: '1' }
  const terminal = atTerminal(`${MAIN} run job --budget 1threads --wait`, { cwd, env })
  await terminal.answer('Accept?', 'y\n')
  await terminal.answer('Approve?', 'y\n')
  expect(await terminal.ended).toEqual({ code: 0, screen: expect.stringMatching(/budget.*Two\n$/s) })
})
