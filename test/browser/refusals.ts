import { expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'

test('a refusal stands beside its field, in its label and unit', async () => {
  const { admin, thread } = await startTeam()
  const page = await openAs(admin, '/settings/workspace', { locale: 'en-US', reducedMotion: 'reduce' })
  async function refuses(label, value, verb, words, before = async () => {}) {
    const field = page.getByLabel(label, { exact: true })
    await field.fill(value)
    await before()
    await button(page, verb).last().click()
    await sees(field.locator('..').getByRole('alert'), words)
    expect(await page.getByRole('alert').count()).toBe(1)
    await field.and(page.locator(':focus[aria-invalid]')).waitFor()
    await field.clear()
    await seesNo(page, words)
  }
  await refuses('Max questions', '2.5', 'Save changes', 'Max questions must be a whole number, not 2.5.')
  await refuses('Retention in days', '9999', 'Save changes', 'Retention in days must be at most 3,660.')
  await refuses('Max depth', '0', 'Save changes', 'Max depth must be at least 1.')

  await visit(page, '/new?to=Dir-Code')
  await page.getByLabel('Task').fill('Build it')
  const toggle = () => page.getByText('Options').click()
  await toggle()
  await refuses('Deadline in minutes', '0', 'Delegate', 'Deadline in minutes must be above 0.', toggle)
  await refuses('Dollars', '-1', 'Delegate', 'Dollars must be above 0', toggle)

  await visit(page, `/threads/${thread.id}`)
  await button(page, 'Extend').click()
  await refuses('Idle time-out in minutes', '9999999', 'Extend', 'Idle time-out in minutes must be at most 5,270,400.')
  await page.getByLabel('Questions allowed').fill('-1')
  await button(page.getByRole('dialog'), 'Extend').click()
  await sees(page, 'Questions allowed must be at least 0.')
  await checkAccess(page, 'a refused field')
})
