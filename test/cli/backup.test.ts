import { copyFileSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { auditLines } from '../support/audit.js'
import { parley as cli } from '../support/cli.js'
import { refusal } from '../support/client.js'
import { contents } from '../support/faults.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { runParley, spawnParley } from '../support/process.js'
import { standing, worker } from '../support/workers.js'

test('a backup taken while writes go on is whole, and a server restored from it carries on', async () => {
  const parley = await startParley()
  const dataDir = parley.settings.PARLEY_DATA_DIR
  const [architect, coder] = await parley.admin.agents('Architect', 'Coder')
  const erased = await architect.delegate(coder, 'a-deleted-secret '.repeat(2000))
  await architect.close(erased, 'ABANDONED')
  await architect.mutate('deleteThread', { threadId: erased.id })
  const thread = await architect.delegate(coder)
  const sent = []
  const send = async () => sent.push((await coder.send(thread, 'STATUS', `step ${sent.length}`)).content)
  await send()

  const backup = runParley(['backup', "it's.db", '--data-dir', dataDir, '--json'])
  while (backup.child.exitCode === null && sent.length < 450) await send()
  const { code, stdout, stderr } = await backup.ended
  expect([code, stderr]).toEqual([0, ''])
  const file = join(backup.cwd, "it's.db")
  expect(readdirSync(backup.cwd)).toEqual(["it's.db"])
  expect(statSync(file).mode & 0o777).toBe(0o600)
  expect(readFileSync(file).includes('a-deleted-secret')).toBe(false)
  await parley.clock.advance(1)
  await send()

  await parley.restart(async () => {
    expect((await cli(['restore', file, '--data-dir', dataDir])).code).toBe(0)
    await parley.clock.advance(60)
  })
  const { messages, bytes } = JSON.parse(stdout)
  expect(bytes).toBe(statSync(file).size)
  expect(messages).toBeGreaterThan(1)
  expect(await contents(architect, thread)).toEqual(sent.slice(0, messages - 1))
  expect((await coder.inbox()).map(({ reason }) => reason)).toContain('DELEGATION')

  // The audit log keeps what the restore lost, and misses nothing that takes the same positions.
  const fresh = sent.slice(messages - 2).map((text) => `new ${text}`)
  await coder.mutate('sendMessages', {
    messages: fresh.map((content) => ({ threadId: thread.id, type: 'STATUS', content })),
  })
  await parley.stop()
  expect(auditLines(dataDir).map(({ content }) => content)).toEqual([null, 'Build it', ...sent, ...fresh])
})

test('after a restore, an attempt that the backup has running is lost with its worker, and runs again', async () => {
  const parley = await startParley()
  const { admin, clock } = parley
  const dataDir = parley.settings.PARLEY_DATA_DIR
  const coder = await admin.agent('Coder')
  const thread = await admin.delegate(coder)
  const old = worker(coder, 'old')
  const turn = await old.take()
  const file = join(scratchFolder(), 'backup.db')
  expect((await cli(['backup', file, '--data-dir', dataDir])).code).toBe(0)
  await old.finish(turn, { reply: 'Done' })

  await parley.restart(async () => void (await cli(['restore', file, '--data-dir', dataDir])))
  expect(await standing(admin, thread)).toEqual(['RUNNING', '1 old null'])
  await clock.advance(16)
  await worker(coder, 'new').take()
  expect(await standing(admin, thread)).toEqual(['RUNNING', '1 old LOST', '2 new null'])
})

test('a token that was revoked after the backup does not work again after a restore', async () => {
  const parley = await startParley()
  const here = (...args: string[]) => cli([...args, '--data-dir', parley.settings.PARLEY_DATA_DIR])
  const [leaky, honest] = await parley.admin.agents('Leaky', 'Honest')
  const file = join(scratchFolder(), 'backup.db')
  await here('backup', file)
  await parley.admin.mutate('retireAgent', { name: 'Leaky' })

  await parley.restart(async () => expect((await here('restore', file)).stdout).toContain('stays revoked: 1 token.'))
  expect(await refusal(leaky.inbox())).toMatchObject({ code: 'UNAUTHENTICATED' })
  expect(await honest.inbox()).toEqual([])
})

test('a backup replaces nothing unasked, and says why it cannot be made', async () => {
  const parley = await startParley()
  const dataDir = parley.settings.PARLEY_DATA_DIR
  const cwd = scratchFolder()
  const backUp = (args: string[], env = {}) =>
    cli(['backup', ...args], { cwd, env: { PARLEY_DATA_DIR: dataDir, ...env } })
  writeFileSync(join(cwd, 'old.db'), 'an earlier backup')
  symlinkSync(dataDir, join(cwd, 'link'))
  const refusals = [
    [['old.db'], 'pass --force'],
    [['link/parley.db', '--force'], 'belongs to the database itself'],
    [['link/parley.db-wal', '--force'], 'belongs to the database itself'],
    [['link', '--force'], 'is not a file'],
    [['missing/new.db'], 'its folder does not exist'],
    [['new.db', '--data-dir', 'nowhere'], 'There is no database at'],
    [['new.db', '--database-url', 'file:old.db'], 'file is not a database'],
    [['new.db', '--database-url', 'postgresql://me:hush@127.0.0.1:1/parley'], 'pg_dump'],
  ]
  for (const [args, advice] of refusals) {
    const ended = await backUp(args)
    expect(ended).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(advice) })
    expect(ended.stderr).not.toContain('hush')
  }
  expect((await cli(['--url', parley.url, 'backup', 'new.db'], { cwd })).stderr).toContain('takes no --url')
  expect((await backUp(['old.db', '--force']).interrupt()).code).toBe(130)
  expect(readdirSync(cwd)).toEqual(['link', 'old.db'])
  expect(readFileSync(join(cwd, 'old.db'), 'utf8')).toBe('an earlier backup')

  await parley.stop()
  expect((await backUp(['old.db', '--force'])).stdout).toContain('checked the copy: 1 workspace, 0 messages')
  expect(readFileSync(join(cwd, 'old.db'), 'latin1')).toMatch(/^SQLite format 3/)
})

test('a restore is not spoiled by the log of a killed server, and what it replaces can be restored', async () => {
  const { cwd, dataDir, admin, kill } = await spawnParley()
  const here = (...args: string[]) => cli([...args, '--data-dir', dataDir], { cwd })
  const agentsAfterStart = async () => {
    const server = await spawnParley({ cwd })
    const { agents } = await server.admin.query('{ agents { nodes { name } } }')
    await server.kill('SIGKILL')
    return agents.nodes.map(({ name }) => name).sort()
  }
  await admin.agent('Before')
  await here('backup', 'backup.db')
  await admin.agent('After')
  expect((await here('restore', 'backup.db')).stderr).toContain('so stop it first')
  await kill('SIGKILL')
  expect(statSync(join(dataDir, 'parley.db-wal')).size).toBeGreaterThan(0)

  const { stdout } = await here('restore', 'backup.db')
  expect(await agentsAfterStart()).toEqual(['Before'])
  await here('restore', /is now (.*)\. Restore that/.exec(stdout)[1])
  expect(await agentsAfterStart()).toEqual(['After', 'Before'])
})

test('a restore refuses what is no good backup, and mends a damaged or missing database', async () => {
  const parley = await startParley()
  const dataDir = parley.settings.PARLEY_DATA_DIR
  const [cwd, database] = [scratchFolder(), join(dataDir, 'parley.db')]
  const here = (...args: string[]) => cli(args, { cwd, env: { PARLEY_DATA_DIR: dataDir } })
  await here('backup', 'good.db')
  await parley.stop()
  writeFileSync(join(cwd, 'cut.db'), readFileSync(join(cwd, 'good.db')).subarray(0, 50_000))
  copyFileSync(join(cwd, 'good.db'), join(cwd, 'newer.db'))
  new Sqlite(join(cwd, 'newer.db')).exec(`INSERT INTO "_parley_migrations" VALUES ('9999_later')`).close()
  const before = readFileSync(database)
  for (const [args, advice] of [
    [['missing.db'], 'There is no file'],
    [['cut.db'], 'malformed'],
    [['newer.db'], 'newer release'],
    [[database], 'is the database itself'],
    [['good.db', '--database-url', 'postgresql://127.0.0.1:1/parley'], 'pg_restore'],
  ])
    expect(await here('restore', ...args)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(advice) })
  expect(readFileSync(database).equals(before)).toBe(true)

  writeFileSync(database, 'damaged '.repeat(1000))
  const { kept } = JSON.parse((await here('restore', 'good.db', '--json')).stdout)
  expect(readFileSync(kept, 'utf8')).toMatch(/^damaged/)
  await parley.restart()
  expect((await parley.admin.agent('Coder')).token).toBeTruthy()
  expect(JSON.parse((await here('restore', 'good.db', '--data-dir', 'new', '--json')).stdout).kept).toBe(null)
})
