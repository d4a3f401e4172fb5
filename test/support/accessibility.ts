import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { expect } from 'vitest'

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

async function seriousFindings(page, only) {
  await page.evaluate(() => Promise.all(globalThis.document.getAnimations().map((one) => one.finished)))
  const { violations } = await page.evaluate(
    (runOnly) => globalThis.axe.run({ runOnly, preload: false, resultTypes: ['violations'] }),
    only,
  )
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))
}

/** Expects axe to find nothing serious in what the page shows, light or dark, and that it fits a phone's width. */
export async function checkAccess(page, where: string) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(AXE)
  expect.soft(await seriousFindings(page), where).toEqual([])
  await page.emulateMedia({ colorScheme: 'dark' })
  expect.soft(await seriousFindings(page, ['color-contrast']), `${where}, dark`).toEqual([])
  await page.setViewportSize({ width: 360, height: 740 })
  await page.emulateMedia({ colorScheme: 'light' })
  const wide = await page
    .locator('html, main, .details, .scroll, .transcript, .banner, dialog')
    .evaluateAll((all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName + one.className),
    )
  expect.soft(wide, `${where}, on a phone`).toEqual([])
  await page.setViewportSize({ width: 1280, height: 800 })
}
