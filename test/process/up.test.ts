import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parley } from '../support/cli.js'
import { isRunning, pidsIn, runParley } from '../support/process.js'
import { project } from '../support/teams.js'

const FILE = `agents:
  Slow: { command: [sh, -c, 'test -f again || { echo $$ >> pids; exec sleep 600; }; echo "$(cat) with $NODE_ENV"'] }
workflows:
  job:
    stages:
      only: { agent: Slow, task: Done }
`

test('a team that is killed with its own server goes on with its run when it is started again', async () => {
  const cwd = project({ 'parley.yaml': FILE })
  const env = { PARLEY_DATA_DIR: 'data', NODE_ENV: undefined }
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
  expect(await second.kill('SIGINT')).toMatchObject({ code: 0 })
}, 120_000)
