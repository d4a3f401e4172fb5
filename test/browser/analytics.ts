import { readFileSync } from 'node:fs'
import axe from 'axe-core'
import { expect, test } from 'vitest'
import { button, openAs, sees, seesNo, startTeam } from '../support/browser.js'
import { cliOf } from '../support/cli.js'

test('a person reads the charts by keyboard, narrows them, saves CSV and follows a repeated question', async () => {
  const { parley, admin, architect, coder, thread } = await startTeam()
  const question = '=<b>어느</b> 쪽?'
  const { ask } = await coder.send(thread, 'QUESTION', question)
  await parley.clock.advance(40)
  await architect.answer(ask)
  await coder.send(thread, 'COMPLETION', 'Done')
  await parley.clock.advance(4 * 86_400)
  const later = await architect.delegate(await admin.agent('Tester'), 'Test it', {}, { run: 'nightly' })
  await architect.close(later, 'FAILED')
  await coder.consult(architect, question)

  const page = await openAs(admin, '/analytics', {
    timezoneId: 'America/New_York',
    locale: 'en-US',
    reducedMotion: 'reduce',
  })
  await sees(page, '1 of 2 closed')
  const chart = page.getByRole('slider', { name: 'Threads by status' })
  await chart.press('Home')
  await expect.poll(() => chart.getAttribute('aria-valuetext')).toMatch(/^Mon, Dec 31, 2029: Completed 1, .*Failed 0$/)
  await chart.press('End')
  await expect.poll(() => chart.getAttribute('aria-valuetext')).toMatch(/^Fri, Jan 4, 2030: Completed 0, .*Failed 1$/)

  await page.getByText(question).click()
  await page.evaluate(axe.source)
  const findings = (runOnly?) =>
    page.evaluate(
      async (only) => (await globalThis.axe.run('main', { runOnly: only, preload: false })).violations,
      runOnly,
    )
  expect(await findings()).toEqual([])
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.setViewportSize({ width: 360, height: 740 })
  expect(await findings(['color-contrast'])).toEqual([])
  expect(await page.locator('main .scroll').evaluate((one) => one.scrollWidth - one.clientWidth)).toBe(0)

  await page.getByRole('link', { name: 'release-42', exact: true }).click()
  await sees(page, '1 of 1 closed')
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV by agent').click()])
  expect(readFileSync(await download.path(), 'utf8')).toBe(
    await cliOf(admin).ok('analytics', '--run', 'release-42', '--by', 'agent', '--csv'),
  )
  await page.getByRole('combobox', { name: 'Time' }).selectOption('24h')
  await sees(page, 'No thread or ask matches')
  expect(new URL(page.url()).search).toBe('?range=24h&run=release-42')
  await button(page, 'Clear filters').click()
  await seesNo(page, 'No thread or ask matches')

  await page.getByText(question).click()
  await page.getByRole('link', { name: /Thread ·/ }).click()
  await page.waitForURL(`**/threads/${thread.id}`)
})
