import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { describe, expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../support/parley.js'
import { homeAt, runParley, spawnParley } from '../support/process.js'

const RELEASE = 'test/releases/0.1.0'
const { adminToken } = JSON.parse(fs.readFileSync(`${RELEASE}/answers.json`, 'utf8'))
const FILES = { 'archive/old.jsonl.gz': 'an archive', 'logs/agent_chat.000001.jsonl': '{"old":true}\n' }
const OTHER_DISK = ['/dev/shm', '/var/tmp'].find(
  (folder) => fs.existsSync(folder) && fs.statSync(folder).dev !== fs.statSync(tmpdir()).dev,
)

/** A project as 0.1.0 leaves it when it is killed: its last commit, which names an agent, is only in the WAL. */
function oldProject(cwd = scratchFolder()) {
  const [live, old] = [join(scratchFolder(), 'parley.db'), join(cwd, '.parley')]
  fs.writeFileSync(live, gunzipSync(fs.readFileSync(`${RELEASE}/sqlite.db.gz`)))
  const db = new Sqlite(live)
  db.pragma('journal_mode = WAL')
  db.exec(`UPDATE Actor SET description = 'Only in the WAL' WHERE kind = 'AGENT'`)
  for (const folder of ['archive', 'logs']) fs.mkdirSync(join(old, folder), { recursive: true })
  for (const suffix of ['', '-wal', '-shm']) fs.copyFileSync(live + suffix, join(old, `parley.db${suffix}`))
  db.close()
  for (const [name, text] of Object.entries({ ...FILES, 'admin-token': `${adminToken}\n` }))
    fs.writeFileSync(join(old, name), text)
  return cwd
}

async function expectWhole({ admin, dataDir, cwd }) {
  expect(admin.token).toBe(adminToken)
  expect(JSON.stringify(await admin.query('{ agents { nodes { description } } }'))).toContain('Only in the WAL')
  for (const [name, text] of Object.entries(FILES)) expect(fs.readFileSync(join(dataDir, name), 'utf8')).toBe(text)
  expect(fs.statSync(dataDir).mode & 0o777).toBe(0o700)
  expect(fs.readdirSync(cwd)).toEqual([])
}

function contentsOf(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => !name.endsWith('.lock'))
  return names.map((name) => [name, fs.statSync(join(folder, name)).mtimeMs])
}

test('nothing is written into the project, and any folder finds the server on its port', async () => {
  const env = homeAt(scratchFolder())
  const { url, cwd, dataDir, kill } = await spawnParley({ env })
  expect(dataDir.startsWith(env.HOME)).toBe(true)
  const { stdout } = await runParley(['whoami', '--json'], { env }).ended
  expect(JSON.parse(stdout)).toMatchObject({ name: 'admin', url })
  await kill('SIGTERM')
  expect(fs.readdirSync(cwd)).toEqual([])
  expect(fs.readdirSync(dataDir)).not.toContain('server-url')
})

test.for(['data', '.'])('the data folder %j in a repository stays out of git, and hides nothing else', async (name) => {
  const cwd = scratchFolder()
  const env = { ...homeAt(scratchFolder()), PATH: process.env.PATH }
  const git = (...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8' })
  git('init', '--quiet')
  fs.writeFileSync(join(cwd, '.gitignore'), 'mine')
  for (const file of ['mine', 'logs.md']) fs.writeFileSync(join(cwd, file), '')
  const { admin, dataDir } = await spawnParley({ cwd, env, args: ['--data-dir', name] })
  await admin.delegate(await admin.agent('Coder'))
  await expect.poll(() => fs.existsSync(join(dataDir, 'audit.json'))).toBe(true)
  git('add', '--all')
  expect(git('ls-files')).toBe('.gitignore\nlogs.md\n')
})

describe('a folder from 0.1.0', () => {
  test('moves whole at the first start, and until then the commands say where it is', async () => {
    const [cwd, env] = [oldProject(), homeAt(scratchFolder())]
    expect((await runParley(['inbox'], { cwd, env }).ended).stderr).toContain('run "parley serve" here, which moves')
    expect((await runParley(['backup', 'a.db'], { cwd, env }).ended).stderr).toContain('say with --data-dir')
    const server = await spawnParley({ cwd, env })
    expect(server.output.stdout).toContain(`has moved to ${server.dataDir}`)
    await expectWhole(server)
  })

  test("is never merged with the user's data, and can be served where it is", async () => {
    const env = homeAt(scratchFolder())
    const first = await spawnParley({ cwd: oldProject(), env })
    await first.kill('SIGTERM')
    const cwd = oldProject()
    const before = [contentsOf(cwd), contentsOf(first.dataDir)]
    const { code, stderr } = await runParley(['serve'], { cwd, env }).ended
    expect([code, stderr]).toEqual([1, expect.stringContaining('never merged')])
    expect([contentsOf(cwd), contentsOf(first.dataDir)]).toEqual(before)
    const advised = JSON.parse(/--data-dir (".*?")/.exec(stderr)[1])
    expect((await spawnParley({ cwd, env, args: ['--data-dir', advised] })).admin.token).toBe(adminToken)
  })

  test('stays while a server uses it, or a setting points into it', async () => {
    const [cwd, env] = [oldProject(), homeAt(scratchFolder())]
    const pointed = await runParley(['serve', '--database-url', 'file:.parley/parley.db'], { cwd, env }).ended
    expect(pointed.stderr).toContain('a setting points into it')
    const { admin } = await spawnParley({ cwd, env, args: ['--data-dir', '.parley'] })
    expect((await runParley(['serve'], { cwd, env }).ended).stderr).toMatch(/^Another Parley server is using/)
    expect(fs.readdirSync(cwd)).toEqual(['.parley'])
    expect((await admin.agent('Still here')).token).toBeTruthy()
  })

  test.runIf(OTHER_DISK)(
    'reaches another file system whole, after a crash at any step',
    { timeout: 300_000 },
    async () => {
      const disk = fs.mkdtempSync(join(OTHER_DISK, 'parley-test-'))
      onTestFinished(() => fs.rmSync(disk, { recursive: true }))
      const crash = join(scratchFolder(), 'crash.cjs')
      fs.writeFileSync(
        crash,
        `const fs = require('node:fs'), [name, count] = process.env.CRASH_AFTER.split(' '), real = fs[name]
      let calls = 0
      fs[name] = (from, ...rest) => {
        real(from, ...rest)
        if (/\\.(parley|moving|partial)$/.test(from) && ++calls == count) process.kill(process.pid, 'SIGKILL')
      }
      require('node:module').syncBuiltinESMExports()`,
      )
      for (const step of ['renameSync 1', 'cpSync 1', 'renameSync 2', 'rmSync 3']) {
        const [cwd, env] = [oldProject(fs.mkdtempSync(join(disk, 'project-'))), homeAt(scratchFolder())]
        const crashing = { ...env, NODE_OPTIONS: `--require ${crash}`, CRASH_AFTER: step }
        expect((await runParley(['serve'], { cwd, env: crashing }).ended).signal, step).toBe('SIGKILL')
        const server = await spawnParley({ cwd, env })
        await expectWhole(server)
        expect(fs.readdirSync(join(server.dataDir, '..'))).toHaveLength(1)
        await server.kill('SIGTERM')
      }
    },
  )
})
