import { expect, test } from 'vitest'
import { button, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'

test('every failed read says so, and has a Retry', async () => {
  const { admin, architect, coder, thread } = await startTeam()
  await coder.delegate(await admin.agent('Tester'), 'Test the form', {}, { outerThreadId: thread.id })
  const page = await openAs(admin, '/threads')
  await sees(page, 'Add a login page')
  let failing
  await page.route(/\/(graphql|export)/, (route) =>
    failing?.test(route.request().postData() ?? route.request().url())
      ? route.fulfill({ status: 502, body: 'Bad gateway' })
      : route.continue(),
  )
  async function recovers(within = page) {
    await sees(within.getByRole('alert'), 'status 502')
    await button(within, 'Retry').focus()
    failing = undefined
    await page.keyboard.press('Enter')
    await seesNo(page, 'status 502')
  }

  // A list that can no longer be kept current.
  failing = /query Threads\(/
  await architect.delegate(coder, 'Add a logout page')
  await sees(page.getByRole('alert'), 'out of date')
  await recovers()
  await sees(page, 'Add a logout page')

  // A part of a page.
  failing = /query ThreadLinks\(/
  await visit(page, `/threads/${thread.id}`)
  await recovers()
  await sees(page, 'Test the form')

  failing = /\/export/
  await button(page, 'Export').click()
  await button(page, 'Download').click()
  await Promise.all([page.waitForEvent('download'), recovers(page.getByRole('dialog'))])

  await visit(page, '/analytics')
  await sees(page, '3 active')
  failing = /query AnalyticsOverview\(/
  await page.evaluate(() => globalThis.dispatchEvent(new Event('visibilitychange')))
  await seesNo(page, '3 active')
  await recovers()
  await sees(page, '3 active')
  expect(await page.getByRole('alert').count()).toBe(0)
})
