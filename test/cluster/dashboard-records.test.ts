import { readFileSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { button, closeBrowser, confirm, openAs, sees, startTeam, visit } from '../support/browser.js'
import { findChromium } from '../support/chromium.js'

afterAll(closeBrowser)

test.runIf(findChromium())('a browser searches and exports on one node, and imports that on the other', async () => {
  const { parley, admin, architect, coder, thread } = await startTeam()
  const two = await parley.addNode({ PORT: '0' })
  await coder.send(thread, 'CHAT', 'The form needs a captcha, 시장에서')
  await architect.answer(await coder.consult(architect, 'Is a captcha allowed?'), 'Only an easy one')
  await coder.send(thread, 'COMPLETION', 'Done')

  async function findsBoth(page) {
    await visit(page, '/search?q=captcha')
    await expect.poll(() => page.locator('mark').allTextContents()).toEqual(['captcha', 'captcha'])
    await page.getByRole('searchbox').fill('시장')
    await expect.poll(() => page.locator('mark').allTextContents()).toEqual(['시장'])
    await page.locator('mark').click()
    await sees(page.locator('.marked'), 'The form needs a captcha')
  }
  async function exported(page) {
    await visit(page, '/settings/records')
    await sees(page, /leaves out .*retention and the quota/)
    const download = page.waitForEvent('download')
    await confirm(page, button(page, 'Export'), 'Download')
    return readFileSync(await (await download).path())
  }
  const history = (file) =>
    String(file)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ record }) => ['thread', 'message', 'consultation'].includes(record))

  const source = await openAs(admin.via(two))
  await findsBoth(source)
  const buffer = await exported(source)
  expect(history(buffer)).toHaveLength(5)

  const owner = await admin.workspace('copy')
  const [importer, reader] = [await openAs(owner, '/settings/records'), await openAs(owner.via(two))]
  await importer.locator('input[type=file]').setInputFiles({ name: 'all.jsonl', mimeType: 'text/plain', buffer })
  await button(importer, 'Import').click()
  await sees(importer.locator('[aria-busy=false]'), /loaded, .* 0 skipped/)
  await findsBoth(reader)
  expect(history(await exported(reader))).toEqual(history(buffer))
})
