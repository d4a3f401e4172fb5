import { describe, expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, confirm, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'
import { report, runOf, spend } from '../support/budgets.js'

const OPTIONS = { locale: 'en-US', timezoneId: 'UTC', reducedMotion: 'reduce' }
const PRICES = [{ model: 'priced', input: 1, output: 2 }]

describe('usage and budgets', () => {
  test('usage shows on threads, runs and analytics, with unknown costs and estimates marked', async () => {
    const { parley, admin, coder, thread } = await startTeam()
    await admin.mutate('updateWorkspace', { prices: PRICES })
    const tester = await admin.agent('Tester')
    const inner = await coder.delegate(tester, 'Test it', { timeoutSeconds: 86_400 }, { outerThreadId: thread.id })
    const page = await openAs(admin, `/threads/${thread.id}`, OPTIONS)
    const usage = page.getByRole('region', { name: 'Usage' })
    await sees(usage, 'No usage was reported.')
    await spend(coder, thread, { model: 'home-made', inputTokens: 1200, cachedTokens: 200, outputTokens: 300 })
    await sees(usage, 'Cost unknown · 1.5K tokens')
    expect(await usage.innerText()).not.toContain('$')

    await parley.clock.advance(86_400)
    await spend(tester, inner, { model: 'priced', inputTokens: 1e6 })
    await spend(tester, inner, { model: 'billed', outputTokens: 10, cost: 0.5 })
    await visit(page, '/runs')
    await sees(page.getByRole('link', { name: /release-42/ }), 'over $1.50 (estimated)')
    await checkAccess(page, 'costs of runs')
    await page.getByRole('link', { name: /release-42/ }).click()
    await sees(page, '$1.00 of it comes from a price list. No price is known for 1,500 tokens.')
    await visit(page, `/threads/${thread.id}`)
    await expect
      .poll(() => usage.innerText())
      .toMatch(/Cost unknown.*With its sub-threads\s+over \$1\.50 \(estimated\)/s)

    await visit(page, '/analytics')
    const rows = async () =>
      (await usage.locator('tbody tr').allInnerTexts()).map((row) => row.trim().split(/\s*\t/).slice(0, 2))
    await expect.poll(rows).toEqual([
      ['Tester', '$1.50 (estimated)'],
      ['Dir-Code', 'unknown'],
    ])
    await button(usage, 'Model').click()
    await expect.poll(rows).toEqual([
      ['priced', '$1.00 (estimated)'],
      ['billed', '$0.50'],
      ['home-made', 'unknown'],
    ])
    await checkAccess(page, 'usage by model')
    await button(usage, 'Day').click()
    await expect.poll(rows).toEqual([
      ['2030-01-02', '$1.50 (estimated)'],
      ['2030-01-01', 'unknown'],
    ])
  })

  test("a budget is set when delegating and changed later, and a colleague's change to another limit stands", async () => {
    const { admin, coder } = await startTeam()
    const page = await openAs(admin, '/new?to=Dir-Code', OPTIONS)
    await page.getByLabel('Task').fill('Tidy up')
    await page.getByText('Options').click()
    await page.getByLabel('Dollars').fill('2')
    await page.getByLabel('Steps').fill('2.5')
    await checkAccess(page, 'a budget for a new task')
    await page.getByText('Options').click()
    await button(page, 'Delegate').click()
    await page.getByLabel('Steps').fill('20')
    await button(page, 'Delegate').click()
    await page.waitForURL('**/threads/*')
    const thread = { id: page.url().split('/').at(-1) }
    await sees(page, 'No cost reported, of $2.00')
    await spend(coder, thread, { cost: 1.7 })
    await report(coder, thread, { key: 'a' })
    await sees(page, '$1.70 of $2.00')
    await sees(page, '1 of 20 steps')

    await button(page, 'Change budget').click()
    await page.getByLabel('Dollars').fill('')
    await page.getByLabel('Threads').fill('3')
    await checkAccess(page, "a budget's dialog")
    await admin.mutate('setBudget', { threadId: thread.id, budget: { cost: 2, steps: 30 } })
    await button(page, 'Save budget').click()
    await sees(page, '1 of 3 threads')
    const { budget, run } = await admin.thread(thread, 'budget { cost steps threads } run { id }')
    expect(budget).toEqual({ cost: null, steps: 30, threads: 3 })

    await visit(page, `/runs/${run.id}`)
    await confirm(page, button(page, 'Set budget'), 'Save budget', { Dollars: '2', Tokens: '1000' })
    await sees(page, '$1.70 of $2.00')
    await checkAccess(page, "a run's budget")
    await visit(page, `/threads/${thread.id}`)
    await sees(page, 'Budget of its run')
    await checkAccess(page, "a thread's budget")
  })

  test("an admin sets each new run's budget and keeps a price list, beside another admin", async () => {
    const { admin, architect, coder } = await startTeam()
    const page = await openAs(admin, '/settings/workspace', OPTIONS)
    await confirm(page, button(page, 'Set budget'), 'Save budget', { Dollars: '25' })
    await sees(page, '$25.00')
    await admin.mutate('updateWorkspace', { prices: PRICES })
    await button(page, 'Add price').click()
    for (const [label, value] of Object.entries({ Model: 'own', Input: '0.125', Output: '4' }))
      await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(value)
    await button(page, 'Save price').click()
    await sees(page, '$0.125 in, $4.00 out')
    await sees(page, '$1.00 in, $2.00 out')
    await checkAccess(page, 'prices')
    await confirm(page, button(page, 'Change the price of own'), 'Save price', { Output: '3' })
    await confirm(page, button(page, 'Remove the price of priced'), 'Remove')
    await seesNo(page, '$1.00 in')

    const thread = await architect.delegate(coder, 'Again', {}, { run: 'next' })
    await spend(coder, thread, { model: 'own', outputTokens: 1e6 })
    expect(await runOf(admin, 'next')).toMatchObject({ budget: { cost: 25 }, usage: { estimatedCost: 3 } })
  })
})
