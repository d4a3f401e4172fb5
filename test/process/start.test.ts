import { exec } from 'node:child_process'
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { scratchFolder } from '../support/parley.js'
import { runParley, spawnParley } from '../support/process.js'

/** Runs the banner's curl command as printed, and resolves to its answer. */
async function runCurl({ output, cwd }, env = {}) {
  const command = output.stdout.slice(output.stdout.indexOf('  curl '))
  const options = { cwd, env: { ...process.env, no_proxy: '127.0.0.1', ...env } }
  return JSON.parse((await promisify(exec)(command, options)).stdout)
}

const REGISTERED = { data: { registerAgent: { token: expect.any(String) } } }
const modeOf = (path) => statSync(path).mode & 0o777

async function expectOneSentence(run, sentence) {
  const { code, stdout, stderr } = await run.ended
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' })
  expect(stderr).toMatch(/^[^\n]+\.\n$/)
  expect(stderr).toMatch(sentence)
}

test('a first start makes private data, prints its addresses and a command that works, and is healthy', async () => {
  const parley = await spawnParley()
  const { url, dataDir, output, admin } = parley
  expect(output.stdout).toContain(`${url}/graphql`)
  expect(output.stdout).toContain(`${url.replace('http', 'ws')}/graphql`)
  expect(await runCurl(parley)).toEqual(REGISTERED)
  expect(['', 'admin-token', 'parley.db'].map((name) => modeOf(join(dataDir, name)))).toEqual([0o700, 0o600, 0o600])

  for (const [path, status] of [
    ['/healthz', 'alive'],
    ['/readyz', 'ready'],
  ]) {
    const response = await fetch(`${url}${path}`)
    expect([response.status, await response.json()]).toMatchObject([200, { status }])
  }

  const { stdout, stderr } = await parley.kill('SIGTERM')
  expect(JSON.parse(stderr)).toMatchObject({ operation: 'registerAgent', actor: 'admin' })
  expect(stdout + stderr).not.toContain(admin.token)
})

test('the token survives a restart and an editor that adds a byte order mark and CRLF, in any folder', async () => {
  const args = ['--data-dir', "Zoë's data"]
  const first = await spawnParley({ args })
  await first.kill('SIGTERM')
  writeFileSync(first.tokenFile, `\uFEFF${first.admin.token}\r\n`)

  const second = await spawnParley({ args, cwd: first.cwd })
  expect(readFileSync(second.tokenFile, 'utf8')).toBe(`${first.admin.token}\n`)
  expect(modeOf(second.tokenFile)).toBe(0o600)
  expect(await runCurl(second)).toEqual(REGISTERED)
})

test('an admin token given as a setting is neither saved nor printed', async () => {
  const env = { PARLEY_ADMIN_TOKEN: 'chosen-by-the-operator' }
  const parley = await spawnParley({ env })
  expect(await runCurl(parley, env)).toEqual(REGISTERED)
  expect(existsSync(parley.tokenFile)).toBe(false)
  expect(parley.output.stdout).not.toContain(env.PARLEY_ADMIN_TOKEN)
})

test('the log can be written for people to read', async () => {
  const parley = await spawnParley({ args: ['--log-format', 'pretty'] })
  await parley.admin.agent('Coder')
  expect((await parley.kill('SIGTERM')).stderr).toMatch(/^\[[\d:.]+\] INFO: done .*registerAgent.*\n$/)
})

test('a second server on the same port or SQLite file gets one sentence, and the first goes on', async () => {
  const { url, cwd, admin } = await spawnParley()
  const { port } = new URL(url)
  await Promise.all([
    expectOneSentence(runParley(['serve', '--port', port]), `Port ${port} on 127.0.0.1 is already in use`),
    expectOneSentence(runParley(['serve'], { cwd }), /Another Parley server is using .*parley\.db/),
  ])
  expect((await admin.agent('Coder')).token).toBeTruthy()
})

test.for([
  [{ PORT: 'http' }, /^PORT \(--port\) must be a whole number from 0 to 65535, not "http"/],
  [{ PARLEY_LOG_LEVEL: 'loud' }, /--log-level.*debug, info/],
  [{ PARLEY_MAX_CONTENT_BYTES: '1MB' }, /--max-content-bytes.*whole number/],
  [{ PARLEY_ALLOWED_ORIGINS: '*' }, /must list origins/],
  [{ DATABASE_URL: 'mysql://root:hunter2@127.0.0.1/parley' }, /^(?!.*hunter2).*must be a postgresql:/],
  [{ DATABASE_URL: 'file:///data%2Fparley.db' }, /path of a SQLite file/],
  [{ REDIS_URL: 'localhost' }, /must be a redis:/],
])('the bad setting %j gets one sentence', ([env, sentence]) =>
  expectOneSentence(runParley(['serve'], { env }), sentence),
)

test('a file that is not a database gets one sentence, and is left as it was', async () => {
  const cwd = scratchFolder()
  const notes = 'These are my notes.\n'.repeat(100)
  writeFileSync(join(cwd, 'notes'), notes)
  await expectOneSentence(runParley(['serve', '--database-url', 'file:notes'], { cwd }), /Cannot open the database/)
  expect(readFileSync(join(cwd, 'notes'), 'utf8')).toBe(notes)
})

test('a database from a newer release gets one sentence', async () => {
  const { cwd, dataDir, kill } = await spawnParley()
  await kill('SIGTERM')
  new Sqlite(join(dataDir, 'parley.db')).exec(`INSERT INTO "_parley_migrations" VALUES ('9999_later')`).close()
  await expectOneSentence(runParley(['serve'], { cwd }), /newer release.*upgrade Parley/)
})
