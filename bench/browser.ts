import { chromium, type Page } from 'playwright-core'
import { findChromium } from '../test/support/chromium.js'
import { ADMIN_TOKEN } from './servers.js'

/** The dashboard in real Chromium, signed in as the admin. `script` runs in each page before the page's own. */
export async function openDashboard(url: string, script = ''): Promise<{ page: Page; close(): Promise<void> }> {
  const executablePath = findChromium()
  if (!executablePath) throw new Error('This benchmark needs Chromium, on the PATH or in PARLEY_TEST_CHROMIUM.')
  const browser = await chromium.launch({ executablePath })
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } })
  await page.addInitScript(script)
  await page.goto(url)
  await page.getByLabel('Token').fill(ADMIN_TOKEN)
  await page.keyboard.press('Enter')
  await page.getByRole('navigation').waitFor()
  return { page, close: () => browser.close() }
}
