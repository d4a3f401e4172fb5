import { expect, test } from 'vitest'
import { button, confirm, file, openAs, PIXEL, sees, seesNo, startTeam, visit } from '../support/browser.js'
import { large, startLargeThread, upTo } from '../support/large.js'

const sendAll = (sender, thread, from, to) =>
  sender.mutate('sendMessages', {
    messages: Array.from({ length: to - from + 1 }, (_, i) => ({
      threadId: thread.id,
      type: 'CHAT',
      content: `Line ${from + i}.`,
    })),
  })

test('the list is live, pages as it scrolls, and keeps its filters in the address', async () => {
  const { admin, architect, coder, thread } = await startTeam()
  const page = await openAs(admin, '/threads')
  const row = page.getByRole('link', { name: /Add a login page/ })
  await coder.send(thread, 'STATUS', 'Halfway', { progress: 50 })
  await coder.send(thread, 'QUESTION', 'Which colour?')
  await expect.poll(() => row.innerText()).toMatch(/Waiting on\s+Architect\s+50%\s+3/)

  const tasks = Array.from({ length: 70 }, (_, i) => ({ child: 'Dir-Code', content: `Task ${i}` }))
  await architect.mutate('startStage', { name: 'Many', tasks })
  await sees(page, 'Task 69')
  await expect
    .poll(async () => {
      await page.locator('.scroll').evaluate((list) => list.scrollTo(0, list.scrollHeight))
      return row.count()
    })
    .toBe(1)

  // Only the rows in view are drawn, so this one is back only if the list is where it was left.
  await row.click()
  await page.getByRole('main').getByRole('link', { name: 'Threads', exact: true }).click()
  await row.waitFor()

  await page.getByLabel('Waiting on').selectOption('Architect')
  expect(new URL(page.url()).search).toBe('?waitingOn=Architect')
  await page.reload()
  await expect.poll(() => page.locator('[data-row] > bdi').allInnerTexts()).toEqual(['Add a login page'])
  await page.getByLabel('Status').selectOption('Failed')
  await sees(page, 'No thread matches')
})

test('a thread shows folded status, Markdown, code, diffs, images, drafts, and what was seen', async () => {
  const { parley, admin, coder, thread } = await startTeam()
  const page = await openAs(admin, `/threads/${thread.id}`)
  const log = page.getByRole('log')
  for (const progress of [10, 40, 70]) await coder.send(thread, 'STATUS', `At ${progress}`, { progress })
  await sees(log, '3 updates')
  expect(await log.getByRole('progressbar').getAttribute('aria-valuenow')).toBe('70')
  await log.getByText('3 updates').click()
  await sees(log, 'At 10')

  const attachments = [
    file('shot.png', 'image/png', PIXEL),
    file('fix.diff', 'text/x-diff', '--- a/x\r\n+++ b/x\r\n@@ -1 +1 @@\r\n-old\r\n+new\r\n'),
    file('notes.txt', 'text/plain', Buffer.from('\ufeffSaved as UTF-16', 'utf16le')),
  ]
  await coder.send(thread, 'CHAT', 'It is **done** &amp; tested:\n```js\nconst a = 1\n```', { attachments })
  await sees(log, 'It is done & tested:')
  expect(await log.locator('strong').innerText()).toBe('done')
  expect(await log.locator('.hljs-keyword').innerText()).toBe('const')
  expect((await log.locator('.diff .added').innerText()).trim()).toBe('+new')
  await expect.poll(() => log.getByAltText('shot.png').evaluate((image) => image.naturalWidth)).toBe(1)
  await button(log, 'Preview').click()
  await sees(log, 'Saved as UTF-16')

  // The page follows the log, the thread and its drafts, and waits for steps.
  await expect.poll(() => parley.services.gate.subscribers).toBe(4)
  for (const delta of ['Let me ', 'think']) await coder.mutate('sendDraft', { threadId: thread.id, delta })
  await sees(page.getByRole('article', { name: 'Draft from Dir-Code' }), 'Let me think')
  await coder.send(thread, 'CHAT', 'I have thought.')
  await sees(log, 'I have thought.')
  await seesNo(log, 'Let me think')

  await page.getByLabel('Message', { exact: true }).fill('Use the blue one')
  await page.getByRole('combobox', { name: 'To' }).selectOption('Dir-Code')
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'blue.txt', mimeType: 'text/plain', buffer: Buffer.from('#00f') })
  await button(page, 'Send').click()
  const mine = page.getByRole('article', { name: 'Chat from admin' })
  await sees(mine, 'Not seen yet')
  await sees(mine, 'blue.txt')
  await coder.mutate('acknowledge', { ids: (await coder.inbox()).map(({ id }) => id) })
  await sees(mine, /^Seen$/)
})

test('an operator watches, extends, invites, reassigns, aborts and deletes a thread', async () => {
  const { admin, thread } = await startTeam()
  await admin.agents('Tester', 'Spare')
  const page = await openAs(await admin.person('Dana'), `/threads/${thread.id}`)
  const step = (verb, fields) => confirm(page, button(page.getByRole('complementary'), verb), verb, fields)
  await button(page, 'Watch').click()
  await button(page, 'Stop watching').waitFor()
  await step('Extend', { 'Minutes to add': '90', 'Questions allowed': '9' })
  await step('Invite', { 'Agent or person': ['Tester'] })
  await step('Reassign', { 'New child': ['Spare'] })
  await sees(page.getByRole('log'), 'Attempt 2')
  await step('Abort', { Reason: 'No longer wanted' })
  await sees(page.getByRole('log'), 'Abandoned')
  expect(
    await admin.thread(thread, 'status error deadlineAt maxQuestions watchers { name } participants { name }'),
  ).toMatchObject({
    status: 'ABANDONED',
    error: 'No longer wanted',
    deadlineAt: '2030-01-02T01:30:00.000Z',
    maxQuestions: 9,
    watchers: [{ name: 'Dana' }],
    participants: [{ name: 'Architect' }, { name: 'Tester' }, { name: 'Spare' }],
  })
  await step('Delete')
  await sees(page, 'No threads yet')
  await visit(page, `/threads/${thread.id}`)
  await sees(page, 'There is no such thread')
})

test('a person delegates by capability, starts a conversation, and comes back to its reply', async () => {
  const { admin, architect } = await startTeam()
  const inputSchema = { type: 'object', required: ['suite'] }
  const tester = await admin.agent('Tester', { capabilities: [{ name: 'run-tests', inputSchema }] })
  const page = await openAs(admin, '/new')
  await page.getByLabel('Capability').selectOption('run-tests')
  await page.getByLabel('Task').fill('Test the login page')
  for (const [text, outcome] of [
    ['{suite', 'not valid JSON'],
    ['{"id": 1234567890123456789}', 'at id cannot be kept'],
    ['{}', 'suite'],
    ['{"suite": "login"}'],
  ]) {
    await page.getByLabel('Arguments').fill(text)
    await button(page, 'Delegate').click()
    if (outcome) await sees(page.getByRole('alert'), outcome)
  }
  await page.getByRole('heading', { name: 'Test the login page' }).waitFor()
  expect(await tester.thread({ id: page.url().split('/').at(-1) }, 'arguments')).toEqual({
    arguments: { suite: 'login' },
  })

  await page.getByRole('link', { name: 'New thread' }).click()
  await button(page, 'Conversation').click()
  await page.getByRole('checkbox', { name: 'Architect' }).check()
  await page.getByLabel('First message').fill('What is left?')
  await page.keyboard.press('Control+Enter')
  await page.getByRole('heading', { name: 'What is left?' }).waitFor()
  const conversation = { id: page.url().split('/').at(-1) }
  await page.getByLabel('Message', { exact: true }).fill('Half a thought')
  await page.getByRole('link', { name: 'Needs you' }).click()
  await sees(page, 'Nothing needs you')
  await architect.send(conversation, 'CHAT', 'Only the tests.')
  await page.getByRole('navigation').getByRole('link', { name: 'What is left? has news' }).click()
  await sees(page.getByRole('log'), 'Only the tests.')
  expect(await page.getByLabel('Message', { exact: true }).inputValue()).toBe('Half a thought')
  await expect.poll(() => admin.inbox()).toEqual([])
})

test('a long thread opens at its end, holds still while one reads back, and reaches any message', async () => {
  const { admin, architect, coder, thread } = await startTeam()
  await coder.send(thread, 'QUESTION', 'An early question?')
  await sendAll(architect, thread, 3, 400)
  const page = await openAs(admin, `/threads/${thread.id}`)
  const log = page.getByRole('log')
  const top = async (text) => (await log.getByText(text, { exact: true }).boundingBox()).y
  const inView = (text) => expect.poll(async () => (await top(text)) > 50 && (await top(text)) < 700).toBe(true)
  await expect.poll(() => log.getByRole('article').count()).toBe(50)
  await inView('Line 400.')

  await log.getByText('Line 360.').evaluate((line) => line.scrollIntoView({ block: 'center' }))
  await button(page, 'Latest').waitFor()
  const before = await top('Line 360.')
  await sendAll(architect, thread, 401, 480)
  await sees(log, 'Line 480.')
  expect(await top('Line 360.')).toBeCloseTo(before, -1)

  await log.getByRole('button', { name: 'Show earlier' }).click()
  await sees(log, 'Line 251.')
  await inView('Line 351.')
  await button(page, 'Go to question').click()
  await inView('An early question?')
  await page.keyboard.type('Yes')
  await page.keyboard.press('Control+Enter')
  await button(page, '281 later messages').click()
  await inView('Yes')
})

test('pages that end early hide no message and no question', async () => {
  const { admin, architect, thread } = await startLargeThread()
  const page = await openAs(admin, `/threads/${thread.id}`)
  const log = page.getByRole('log')
  await expect.poll(() => log.getByRole('article').count()).toBe(3)
  await button(log, 'Show earlier (8)').click()
  await button(log, 'Show earlier (5)').waitFor()
  await button(log, 'Show later (3)').click()
  await button(log, 'Show earlier (8)').waitFor()

  for (const label of upTo(5)) await architect.consult(admin, `Question ${label}?`, { context: large(label) })
  await page.getByRole('link', { name: 'Needs you' }).click()
  await expect.poll(() => page.title()).toBe('(5) Needs you · Parley')
})
