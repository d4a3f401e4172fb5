import { expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, file, openAs, sees, startTeam, visit } from '../support/browser.js'
import { refusal } from '../support/client.js'
import { loseAttempts, worker } from '../support/workers.js'

/** One of everything, and each view's path with a text that shows it has loaded. */
async function startBusyTeam() {
  const { parley, admin, architect, coder, thread } = await startTeam()
  const tester = await admin.agent('A tester with a rather long name', {
    description: 'Tests',
    capabilities: [{ name: 'run-tests' }],
  })
  await coder.mutate('startStage', {
    name: 'verify',
    outerThreadId: thread.id,
    tasks: [{ child: tester.name, content: 'Run the suite' }],
  })
  const { ask } = await coder.send(thread, 'QUESTION', 'Which provider?')
  await admin.answer(ask, 'See [this](https://example.com/)', { confidence: 0.8, sources: ['RFC 7636'] })
  await coder.send(thread, 'STATUS', 'Going well', { progress: 40 })
  await coder.send(thread, 'ESCALATION', '# Plan\n- [x] a\n\n| a |\n|-|\n| b |\n```js\nreturn f("a", 1) // b\n```', {
    ask: { needsApproval: true },
    attachments: [file('a.diff', 'text/x-diff', '@@ -1 +1 @@\n-old\n+new')],
  })
  const { consultations } = await architect.mutate(
    'broadcast',
    { to: [coder.name, tester.name], question: 'Ship it?', ask: { choices: ['Yes'] } },
    'consultations { id }',
  )
  await refusal(tester.agent('Helper'))
  const runner = await admin.agent('Runner')
  const lost = await admin.delegate(runner, 'Render the film')
  await admin.send(lost, 'CHAT', 'In colour')
  await loseAttempts(runner, parley.clock, 'laptop', 'server', 'a-very-long-name-'.repeat(10))
  await parley.clock.advance(46)
  await worker(runner, 'a-very-long-name-'.repeat(11)).claim()
  const { run } = await admin.thread(thread, 'run { id }')
  const views = {
    '/': 'Access denied',
    '/threads': 'Run the suite',
    [`/threads/${thread.id}`]: '+new',
    [`/threads/${lost.id}`]: 'Not seen:',
    '/new': 'The first line becomes the title',
    '/runs': 'release-42',
    [`/runs/${run.id}`]: 'Who waits on whom',
    '/consultations': 'Ship it?',
    [`/consultations/${consultations[0].id}`]: 'Goes to people',
    '/agents': 'run-tests',
    '/settings/people': 'Joined',
    '/settings/tokens': 'Issued',
    '/settings/records': 'Choose files',
    '/settings/workspace': 'Required consultants',
  }
  return { admin, views }
}

test(
  "axe finds nothing serious in any view, light or dark, and each fits a phone's width",
  { timeout: 180_000 },
  async () => {
    const { admin, views } = await startBusyTeam()
    const page = await openAs(admin, '/', { reducedMotion: 'reduce' })
    const check = (where) => checkAccess(page, where)
    for (const [path, text] of Object.entries(views)) {
      await visit(page, path)
      await sees(page.getByRole('main'), text)
      await check(path)
    }
    await visit(page, '/agents')
    await page.getByText('1 worker').click()
    await sees(page, 'has room')
    await check("an agent's workers")
    await button(page, 'Register agent').click()
    await check('a dialog')
    await page.keyboard.press('Escape')
    await button(page, 'Sign out').click()
    await sees(page, 'Sign in to Parley')
    await check('signing in')
  },
)

test('the keyboard alone answers a question, opens a thread, and writes into it', async () => {
  const { admin, coder, thread } = await startTeam()
  const { ask } = await coder.send(thread, 'ESCALATION', 'What now?')
  const page = await openAs(admin)
  const { keyboard } = page
  await sees(page, 'What now?')
  await keyboard.type('jrjust carry on')
  await keyboard.press('Control+Enter')
  await expect.poll(() => admin.ask(ask)).toMatchObject({ answer: 'just carry on' })
  await sees(page, 'Nothing needs you')

  await keyboard.type('gt')
  await sees(page, 'Add a login page')
  await keyboard.type('j\n')
  await page.getByRole('log').waitFor()
  await keyboard.type('rgood')
  await keyboard.press('Control+Enter')
  await sees(page.getByRole('article', { name: 'Chat from admin' }), 'good')
  await keyboard.press('Escape')

  await button(page, 'Abort').press('Enter')
  await page.getByRole('dialog').waitFor()
  await keyboard.press('Escape')
  await expect.poll(() => page.locator(':focus').innerText()).toBe('Abort')
  await keyboard.type('u?')
  await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor()
  expect(new URL(page.url()).pathname).toBe('/threads')
})

test("on a phone the menu and a thread's details open, and the chosen theme is kept", async () => {
  const { admin } = await startTeam()
  const page = await openAs(admin, '/', { viewport: { width: 360, height: 740 }, hasTouch: true })
  const background = () => page.locator('main').evaluate((main) => globalThis.getComputedStyle(main).backgroundColor)
  const light = await background()
  await button(page, 'Menu').tap()
  await page.getByRole('button', { name: 'Switch to light' }).tap()
  await page.getByRole('button', { name: 'Switch to dark' }).tap()
  await page.getByRole('link', { name: 'Threads', exact: true }).tap()
  await page.getByText('Add a login page').tap()
  await page.reload()
  await button(page, 'Details').tap()
  await button(page, 'Reassign').waitFor()
  expect(await background()).not.toBe(light)
})
