import { chromium } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { findChromium } from './chromium.js'
import { startParley } from './parley.js'
import { freePort } from './services.js'

let launched

export async function closeBrowser() {
  await (await launched)?.close()
  launched = undefined
}

/** A page with storage of its own. When the test ends it must have thrown nothing, and broken no rule of its policy. */
export async function newPage(options = {}) {
  launched ??= chromium.launch({ executablePath: findChromium() })
  const context = await (await launched).newContext({ viewport: { width: 1280, height: 800 }, ...options })
  context.setDefaultTimeout(20_000)
  const page = await context.newPage()
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('dialog', (dialog) => faults.push(`a dialog: ${dialog.message()}`))
  page.on('console', (message) => {
    // The browser logs every failed request, and some tests bring those about.
    if (message.type() === 'error' && !/^(Failed to load resource|WebSocket connection)/.test(message.text()))
      faults.push(message.text())
  })
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  return page
}

/** The dashboard at `path`, signed in as this person, once it is following the log. */
export async function openAs(person, path = '/', options = {}) {
  const page = await newPage(options)
  // Playwright's `storageState` would open a second page to do this.
  const signIn = (token) => globalThis.localStorage.setItem('parley.session', JSON.stringify({ token }))
  const signingIn = await page.addInitScript(signIn, person.token)
  await page.goto(person.url() + path)
  await signingIn.dispose()
  await page.getByText('Live', { exact: true }).waitFor({ state: 'attached' })
  return page
}

/** A server that keeps its port over a restart, with a parent, a child and one thread between them. */
export async function startTeam() {
  const parley = await startParley({ PORT: String(await freePort()) })
  const [architect, coder] = await parley.admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(coder, 'Add a login page', {}, { run: 'release-42' })
  return { parley, admin: parley.admin, architect, coder, thread }
}

export const button = (within, name) => within.getByRole('button', { name, exact: true })
export const sees = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor()
export const seesNo = (within, text) => within.getByText(text).first().waitFor({ state: 'detached' })

/** Moves within the page, as a link does. */
export const visit = (page, path) => page.evaluate((to) => globalThis.history.pushState(null, '', to), path)

/** Opens a dialog by its button, fills it in by its labels, and confirms it. */
export async function confirm(page, opener, verb, fields = {}) {
  await opener.click()
  const dialog = page.getByRole('dialog')
  for (const [label, value] of Object.entries(fields)) {
    const field = dialog.getByLabel(label)
    if (typeof value === 'string') await field.fill(value)
    else await field.selectOption(value)
  }
  await button(dialog, verb).click()
  await button(dialog, verb).waitFor({ state: 'detached' })
}

export const file = (name, contentType, content) => ({
  name,
  contentType,
  base64: Buffer.from(content).toString('base64'),
})

export const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)

/** The next mutation of this name is stored, and its answer never arrives. */
export async function loseAnswerTo(page, mutation) {
  let lost = false
  await page.route('**/graphql', async (route) => {
    if (lost || !route.request().postData().includes(`mutation ${mutation}(`)) return route.fallback()
    lost = true
    await route.fetch()
    await route.abort()
  })
}
