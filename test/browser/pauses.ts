import { describe, expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, confirm, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'
import { report, runOf, spend, statesOf } from '../support/budgets.js'
import { startStage, statusesOf } from '../support/stages.js'
import { worker } from '../support/workers.js'

const OPTIONS = { locale: 'en-US', reducedMotion: 'reduce' }

describe('pauses', () => {
  test('one click pauses a thread and one resumes it, and a double click undoes nothing', async () => {
    const { admin, architect, coder, thread } = await startTeam()
    const inner = await coder.delegate(architect, 'Check it', {}, { outerThreadId: thread.id })
    await coder.send(thread, 'QUESTION', 'Which colour?')
    const page = await openAs(admin, `/threads/${thread.id}`, OPTIONS)
    await button(page, 'Pause').dblclick()
    await sees(page, 'It goes on when it is resumed.')
    await sees(page, 'Stopped while paused')
    await sees(page, 'its clock stands still')
    expect(await statesOf(admin, thread, inner)).toEqual(['PAUSED', 'PAUSED'])
    await checkAccess(page, 'a paused thread')

    await visit(page, '/threads')
    await page
      .getByRole('link', { name: /Check it/ })
      .getByText('Paused by admin')
      .click()
    await page.getByRole('link', { name: 'Open that thread' }).click()
    await button(page, 'Resume').click()
    await seesNo(page, 'Paused by admin')
    expect(await statesOf(admin, thread, inner)).not.toContain('PAUSED')
  })

  test('a whole run is paused, resumed and aborted, and a viewer only sees that', async () => {
    const { admin, architect, coder, thread } = await startTeam()
    await startStage(architect, 'verify', [coder], { run: 'release-42' })
    const { run } = await admin.thread(thread, 'run { id }')
    const page = await openAs(admin, `/runs/${run.id}`, OPTIONS)
    await button(page, 'Pause').click()
    await sees(page, 'admin paused the run')
    await sees(page, 'Paused by admin · 0 of 1 done')
    await checkAccess(page, 'a paused run')

    const viewer = await openAs(await admin.person('Vera', 'VIEWER'), '/runs')
    await viewer.getByText('Paused by admin ·').click()
    await sees(viewer, 'admin paused the run')
    expect(await viewer.getByRole('button', { name: /^(Pause|Resume|Abort|Set budget)$/ }).count()).toBe(0)

    await button(page, 'Resume').click()
    await seesNo(viewer, 'admin paused the run')
    await confirm(page, button(page, 'Abort'), 'Abort run', { Reason: 'Wrong branch' })
    await sees(page, '2 abandoned')
    expect(await admin.thread(thread, 'error')).toEqual({ error: 'Wrong branch' })
  })

  test("Needs you says what a run's budget and a loop have paused, and what each button does", async () => {
    const { admin, architect, coder, thread } = await startTeam()
    await admin.mutate('setBudget', { run: 'release-42', budget: { cost: 1 } })
    const looping = await architect.delegate(coder, 'Fix the build')
    const page = await openAs(admin, '/', OPTIONS)
    await spend(coder, thread, { cost: 1.25 })
    await report(
      coder,
      looping,
      ...[...'0123456789'].map((key) => ({ key, title: 'cat __init__.py', status: 'FAILED' })),
    )
    const [budget, loop] = [/^Paused at its budget/, /^Paused in a loop/].map((name) =>
      page.getByRole('article', { name }),
    )
    await sees(budget, 'it has used $1.25 of $1.00')
    await sees(loop, /cat __init__\.py. 10 times in a row/)
    await button(loop, 'Let it go on').waitFor()
    expect(await budget.innerText()).not.toMatch(/left|expires|Withdraw/)
    await checkAccess(page, 'pauses in Needs you')

    await loop.getByLabel('Reason').fill('It is stuck')
    await button(loop, 'Abort the work').click()
    await expect.poll(() => admin.thread(looping, 'error')).toEqual({ error: expect.stringContaining('It is stuck') })
    await budget.getByRole('link', { name: 'release-42' }).click()
    await sees(page, '$1.25 of $1.00')
    await checkAccess(page, 'a run at its budget')
    await button(page, 'Raise to $2.00').click()
    await sees(page, '$1.25 of $2.00')
    expect((await runOf(admin, 'release-42')).pause).toBeNull()
  })

  test("a stage's approval, which the server also asks for, is not taken for a pause", async () => {
    const { admin, architect, coder } = await startTeam()
    const stage = await startStage(architect, 'release', [coder], { needsApproval: true })
    const page = await openAs(admin)
    const card = page.getByRole('article', { name: 'Stage approval from Architect' })
    await sees(card, 'Do the release')
    expect(await card.innerText()).not.toMatch(/Pause|Abort|left|Withdraw/)
    await button(card, 'Approve').click()
    await expect.poll(() => statusesOf(admin, stage)).toEqual(['RUNNING'])
  })

  test('a task that is put off says why, and until when', async () => {
    const { admin, coder, thread } = await startTeam()
    const laptop = worker(coder, 'laptop')
    const turn = await laptop.take()
    const page = await openAs(admin, '/threads', OPTIONS)
    await laptop.finish(turn, { release: true, retryAfterSeconds: 600, error: 'The provider has a rate limit.' })
    await sees(page, 'Put off: The provider has a rate limit.')
    await checkAccess(page, 'a list with a task that is put off')
    await visit(page, `/threads/${thread.id}`)
    await sees(page.getByRole('region', { name: 'Put off' }), /tried again in (9|10)m.*rate limit/s)
    await checkAccess(page, 'a task that is put off')
  })
})
