import { expect, test } from 'vitest'
import { openAs, sees, startTeam } from '../support/browser.js'

test('a person searches, and lands on the message', async () => {
  const { admin, architect, coder, thread } = await startTeam()
  await coder.send(thread, 'CHAT', 'The <img src=x> form needs a captcha')
  await coder.consult(architect, 'Is a captcha allowed?')
  const page = await openAs(admin, '/search')
  await page.getByRole('searchbox').fill('CAPTCHA')
  await expect.poll(() => page.locator('mark').allTextContents()).toEqual(['captcha', 'captcha'])
  await page.getByLabel('From').selectOption('Architect')
  await sees(page, 'Nothing matches')
  await page.getByLabel('From').selectOption('Dir-Code')
  await page.getByRole('link', { name: /The <img src=x> form/ }).click()
  await page.waitForURL(`**/threads/${thread.id}?at=2`)
})
