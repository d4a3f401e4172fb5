import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { button, confirm, openAs, sees, startTeam, visit } from '../support/browser.js'
import { threadsOf } from '../support/imports.js'

test('an admin rehearses an import, runs it, and exports what it brought', async () => {
  const { admin } = await startTeam()
  const history = [
    { id: 'conv_1', title: 'An old chat', timestamp: 1733000000000, messages: [{ role: 'user', text: 'Hello there' }] },
    { id: 'conv_2', title: 'Broken', timestamp: 1733000000000 },
  ]
  const page = await openAs(admin, '/settings/records')
  await page.locator('input[type=file]').setInputFiles([
    { name: 'history.json.gz', mimeType: 'application/gzip', buffer: gzipSync(JSON.stringify(history)) },
    { name: '<b>registry.db', mimeType: 'text/plain', buffer: Buffer.from('SQLite format 3\0') },
  ])
  await button(page, 'Dry run').click()
  await sees(page, '2 to load, 0 already there, 1 skipped')
  await sees(page.getByRole('list', { name: 'Skipped records' }), /line 1, \$\[1\].*It has no list of messages/)
  await sees(page.getByRole('list', { name: 'Files' }), /<b>registry.db.*only "parley import" can read/)
  expect(await threadsOf(admin)).toHaveLength(1)
  await button(page, 'Import').click()
  await sees(page, '2 loaded, 0 already there, 1 skipped')

  async function exported(format) {
    const download = page.waitForEvent('download')
    await confirm(page, button(page, 'Export'), 'Download', { Format: { value: format } })
    return [(await download).suggestedFilename(), readFileSync(await (await download).path(), 'utf8')]
  }
  expect(await exported('jsonl')).toEqual([
    expect.stringMatching(/\.jsonl$/),
    expect.stringMatching(/Hello there.*Add a login page.*"end"/s),
  ])
  await visit(page, '/threads')
  await page.getByRole('link', { name: /An old chat.*Imported/ }).click()
  await sees(page, 'no timer runs')
  const [name, transcript] = await exported('markdown')
  expect([name, transcript]).toEqual([expect.stringMatching(/\.md$/), expect.stringContaining('Hello there')])
  expect(transcript).not.toContain('login page')
  await visit(page, '/runs')
  await page.getByRole('link', { name: /release-42/ }).click()
  const [, run] = await exported('jsonl')
  expect([run.includes('login page'), run.includes('Hello there')]).toEqual([true, false])
})
