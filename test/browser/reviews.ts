import { describe, expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, confirm, file, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'

const OPTIONS = { locale: 'en-US', reducedMotion: 'reduce' }
const DIFF = 'diff --git a/login.ts b/login.ts\n@@ -1 +1 @@\n-const open = true\n+const open = false\n'
const barOf = (page) => page.getByRole('region', { name: 'Review', exact: true })

async function say(page, text) {
  await page.getByLabel('Message', { exact: true }).fill(text)
  await page.keyboard.press('Control+Enter')
  await sees(page.getByRole('log'), text)
}

describe('reviews', () => {
  test('a new task takes retries, and reviewers in the order in which they are ticked', async () => {
    const { admin } = await startTeam()
    await admin.person('Alice')
    const page = await openAs(admin, '/new?to=Dir-Code', OPTIONS)
    await page.getByLabel('Task').fill('Lock the door')
    await page.getByText('Options').click()
    await page.getByLabel('Retries').fill('2')
    for (const name of [/Alice/, /Architect/]) await page.getByRole('checkbox', { name }).check()
    await sees(page, 'The result goes to Alice, then Architect.')
    await checkAccess(page, 'the form with reviewers')
    await button(page, 'Delegate').click()
    await page.waitForURL(/threads/)
    const thread = { id: page.url().split('/').at(-1) }
    expect(await admin.thread(thread, 'retries reviewers { name }')).toEqual({
      retries: 2,
      reviewers: [{ name: 'Alice' }, { name: 'Architect' }],
    })
  })

  test('only the reviewer whose turn it is can judge, and only the result that they read', async () => {
    const { admin, architect, coder } = await startTeam()
    const alice = await admin.person('Alice')
    const thread = await architect.delegate(coder, 'Lock the door', { reviewers: ['admin', 'Alice'] })
    const page = await openAs(admin, `/threads/${thread.id}`, OPTIONS)
    await coder.send(thread, 'COMPLETION', 'First try', { attachments: [file('changes.diff', 'text/x-diff', DIFF)] })
    const bar = barOf(page)
    await sees(bar, 'The result from Dir-Code waits for you.')
    await sees(page, '+const open = false')
    await say(page, 'Reading it now')
    await sees(page, 'A message is only a remark')
    await checkAccess(page, 'a result in review')

    await button(bar, 'Send back').click()
    const dialog = page.getByRole('dialog')
    await dialog.getByLabel('What to change').fill('Add tests')
    await coder.send(thread, 'COMPLETION', 'Second try')
    await sees(page, 'has handed in a new result')
    await button(dialog, 'Send back').click()
    await sees(dialog, 'The result has changed since you read it.')
    await button(dialog, 'Cancel').click()
    expect(await button(bar, 'Accept').isDisabled()).toBe(true)
    await button(bar, 'Read the new result').click()
    await confirm(page, button(bar, 'Send back'), 'Send back')
    await sees(page.getByRole('article').filter({ hasText: 'Add tests' }), 'Changes requested')

    await coder.send(thread, 'COMPLETION', 'Third try')
    await button(bar, 'Accept').dblclick()
    await sees(bar, 'Result 3 from Dir-Code waits for Alice.')
    expect(await bar.getByRole('button', { name: /Accept|Send back/ }).count()).toBe(0)
    const hers = await openAs(alice)
    await hers.getByRole('link', { name: 'Review', exact: true }).click()
    await button(hers, 'Accept').click()
    await expect.poll(() => admin.thread(thread)).toMatchObject({ status: 'COMPLETED', result: 'Third try' })
  })

  test('a result that its reviewer leaves to people is in Needs you for each operator, and says why', async () => {
    const { admin, architect, coder } = await startTeam()
    const [critic] = await admin.agents('Critic', 'Tester')
    const thread = await architect.delegate(coder, 'Lock the door', { reviewers: ['Critic', 'Tester'], maxRounds: 0 })
    await coder.send(thread, 'COMPLETION', 'Locked')
    const page = await openAs(admin, `/threads/${thread.id}`, OPTIONS)
    await page.getByRole('link', { name: 'See the review' }).click()
    await sees(page, "This is a reviewer's task.")
    const threadId = page.url().split('/').at(-1)
    await critic.mutate('giveVerdict', { threadId, verdict: 'SEND_BACK', feedback: 'The key is in it' })

    await visit(page, '/threads')
    await sees(page, 'In review by any operator')
    await visit(page, '/')
    await sees(page.getByRole('region', { name: 'Your move' }), /any operator.*"Critic" does not accept it/)
    await checkAccess(page, 'a result for any operator')
    const viewer = await openAs(await admin.person('Vera', 'VIEWER'), `/threads/${thread.id}`)
    await sees(barOf(viewer), /waits for any operator.*does not accept it/)
    expect([await button(viewer, 'Accept').count(), await viewer.title()]).toEqual([0, 'Lock the door · Parley'])

    await page.getByRole('link', { name: 'Review', exact: true }).click()
    await button(page, 'Accept').click()
    await sees(barOf(page), 'waits for Tester')
    await button(page, 'Accept').click()
    await sees(page.getByRole('dialog'), 'You decide in the place of Tester.')
    await checkAccess(page, 'standing in for a reviewer')
    await button(page.getByRole('dialog'), 'Accept').click()
    await expect.poll(() => admin.thread(thread)).toMatchObject({ status: 'COMPLETED', result: 'Locked' })
  })

  test('without named reviewers a message sends the work back, and an acceptance that comes late is refused', async () => {
    const { admin, coder } = await startTeam()
    const thread = await admin.delegate(coder, 'Lock the door')
    await coder.send(thread, 'COMPLETION', 'Locked', { keepOpen: true })
    const page = await openAs(admin, `/threads/${thread.id}`, OPTIONS)
    await sees(page, 'A message to Dir-Code sends the work back.')
    let release
    const crossed = new Promise((resolve) => (release = resolve))
    await page.route('**/graphql', async (route) => {
      if (route.request().postData()?.includes('giveVerdict')) await crossed
      await route.continue()
    })
    await button(page, 'Accept').click()
    await say(page, 'And the window')
    await seesNo(page, 'waits for you')
    release()
    await sees(page.getByRole('alert'), '"admin" has asked for changes.')
    await sees(page, 'Changes requested')
  })
})
