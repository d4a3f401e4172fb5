import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { exportText } from '../support/records.js'

test('parley export prints or saves, and leaves no file that is not whole', async () => {
  const { admin } = await startParley()
  const [coder] = await admin.agents('Coder')
  const thread = await admin.delegate(coder, 'Build it', {}, { run: 'a run/1' })
  const cli = cliOf(admin)
  const cwd = scratchFolder()
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8')

  expect(await cli.ok('export')).toBe(await exportText(admin))
  expect(await cli.ok('export', '--format', 'agent_chat', '--since', '2031-01-01')).toBe('')
  expect(await cli(['export', '--run', 'a run/1', '-o', 'run.md'], { cwd })).toMatchObject({ code: 0 })
  expect(read('run.md')).toContain('\n    Build it\n')
  expect(statSync(join(cwd, 'run.md')).mode & 0o777).toBe(0o600)

  writeFileSync(join(cwd, 'kept'), 'Mine')
  const failure = async (args: string[], env = {}) => {
    const { code, stderr } = await cli(['export', ...args], { cwd, env })
    return `${code} ${stderr}`
  }
  expect(await failure(['-o', 'kept'])).toMatch(/^1 .*exists already/)
  expect(await failure(['--thread', 'thr_none', '-o', 'none'])).toMatch(/^1 .*no thread/)
  expect(await failure(['-o', 'no/folder'])).toMatch(/^1 .*ENOENT/)
  expect(await failure(['--thread', thread.id, '--run', 'x'])).toMatch(/^2 /)

  const breaking = createServer((_req, res) => res.write('{"record":"header"}\n', () => res.destroy()))
  await once(breaking.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void breaking.close())
  const PARLEY_URL = `http://127.0.0.1:${breaking.address().port}`
  expect(await failure(['-o', 'kept', '--force'], { PARLEY_URL })).toMatch(/^3 .*broke off/)
  expect([readdirSync(cwd).sort(), read('kept')]).toEqual([['kept', 'run.md'], 'Mine'])

  await cli(['export', '--thread', thread.id, '-o', 'kept', '--force'], { cwd })
  expect(read('kept')).toBe(await exportText(admin, `thread=${thread.id}`))
})
