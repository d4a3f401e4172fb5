import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { question } from '../support/asks.js'
import { cliOf } from '../support/cli.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { exportText } from '../support/records.js'
import { sdk } from '../support/sdk.js'

const MiB = 1024 * 1024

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

test('every line of an export fits in a request, and one breaks off when its reader is removed', async () => {
  const { admin } = await startParley()
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  const bytes = randomBytes(5 * MiB)
  const large = await architect.delegate(coder, 'Look', {
    attachments: [{ name: 'core', base64: bytes.toString('base64') }],
  })
  const escaped = '\x01'.repeat(MiB - 1)
  await architect.answer(await question(coder, large, `Q${escaped}`), escaped)

  const text = await exportText(admin, `thread=${large.id}`)
  expect(Math.max(...text.split('\n').map((line) => Buffer.byteLength(line)))).toBeLessThan(8 * MiB - 1000)
  const copy = await admin.workspace('Copy')
  expect(await sdk(copy).import([new File([text], 'export.jsonl')])).toMatchObject({ skipped: 0 })
  const { asks, threads } = await copy.query(
    '{ asks { nodes { answer } } threads { nodes { messages(first: 1) { nodes { attachments { url } } } } } }',
  )
  expect(asks.nodes[0].answer === escaped).toBe(true)
  expect(bytes.equals(await sdk(copy).connection.download(threads.nodes[0].messages.nodes[0].attachments[0]))).toBe(
    true,
  )

  const reader = await admin.person('Reader', 'VIEWER')
  const download = sdk(reader).export()
  await download.next()
  await admin.mutate('removePerson', { name: 'Reader' })
  await expect(async () => {
    for await (const chunk of download) expect(Buffer.from(chunk).includes('"record":"end"')).toBe(false)
  }).rejects.toThrow('broke off')
})
