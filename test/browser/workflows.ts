import { describe, expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, confirm, openAs, sees, visit } from '../support/browser.js'
import { startWorkflows } from '../support/workflows.js'

const OPTIONS = { locale: 'en-US', reducedMotion: 'reduce' }
const STAGES = {
  plan: { agent: 'Planner', task: 'Plan' },
  audit: { agent: 'Judge', if: false, task: 'Audit' },
  build: { needs: ['plan'], agent: 'Coder', task: 'Build' },
  ship: { needs: ['audit', 'plan', 'build'], agent: 'Judge', approval: true, task: 'Ship it.\n\nTag it "v1".' },
}

describe('workflows', () => {
  test('a saved workflow shows its next time, and starts from a form of its inputs', async () => {
    const { admin } = await startWorkflows()
    const plan = { agent: 'Planner', task: '{{ inputs.goal }} in {{ inputs.most }}, {{ inputs.fast }}' }
    const inputs = { goal: { description: 'What to build' }, most: { default: 6 }, fast: { default: true } }
    const feature = { description: 'Ship a feature', inputs, budget: { cost: 20 }, stages: { ...STAGES, plan } }
    await admin.mutate('saveWorkflow', { name: 'feature', definition: feature })
    await admin.mutate('saveWorkflow', {
      name: 'nightly',
      definition: { schedule: { cron: '0 3 * * *' }, stages: STAGES },
    })
    const page = await openAs(admin, '/workflows', { ...OPTIONS, timezoneId: 'UTC' })
    await sees(page.getByRole('listitem').filter({ hasText: 'nightly' }), /Next run in .*3:00:00/)
    await checkAccess(page, 'the workflows')

    await page.getByRole('link', { name: 'Start feature' }).click()
    await page.getByLabel('goal').fill('A {{ login }} page')
    await page.reload()
    await page.getByLabel('fast').selectOption('No')
    await checkAccess(page, "a workflow's form")
    await button(page, 'Start a run').click()
    await sees(page.getByRole('region', { name: 'Timeline' }), 'A {{ login }} page in 6, false')
  })

  test('a run follows what its stages need, says why it stopped, and goes on from there or from a chosen stage', async () => {
    const { admin, clock, start, finish, statuses } = await startWorkflows()
    await start({ stages: STAGES })
    await finish('plan', 'A plan')
    await finish('build', new Error())
    const page = await openAs(admin, '/runs', OPTIONS)
    const row = page.getByRole('link', { name: /night/ })
    await row.getByRole('img', { name: 'Failed' }).click()
    const [stages, graph] = ['Timeline', 'Graph'].map((name) => page.getByRole('region', { name }))
    await sees(stages, 'Cancelled · The stage "build" before it finished as FAILED.')
    await sees(stages, /^Skipped/)
    await checkAccess(page, 'a failed workflow')
    await button(page, 'Graph').click()
    const [build, ship] = await Promise.all(
      ['build', 'ship'].map((name) => graph.getByText(name, { exact: true }).boundingBox()),
    )
    // That ship needs plan follows from its need of build, and gets no line.
    expect([build.x < ship.x, await graph.locator('.graph > div > svg > path').count()]).toEqual([true, 3])

    await confirm(page, button(page, 'Run again'), 'Run again')
    await sees(graph, /^Replaced · Failed/)
    await finish('build', 'Built')
    await sees(graph, 'Awaiting approval')
    await checkAccess(page, 'a workflow that waits for an approval')
    await visit(page, '/runs?state=active')
    await row.click()
    await sees(page, 'May the stage "ship" of the run "night" start?')
    expect(await page.locator('blockquote').innerText()).toBe('Ship it.\n\nTag it "v1".')
    await clock.advance(8 * 3600)
    await button(page, 'Approve').click()
    await expect.poll(statuses).toContain('ship RUNNING')
    await finish('ship', 'Shipped')

    await visit(page, '/runs')
    await row.getByRole('img', { name: 'Succeeded' }).click()
    await sees(stages, '8h in which nothing ran is left out')
    await confirm(page, button(page, 'Run again'), 'Run again', { 'Start from': { value: 'build' } })
    expect((await statuses()).sort()).toEqual(['audit SKIPPED', 'build RUNNING', 'plan SUCCEEDED', 'ship PENDING'])
  })
})
