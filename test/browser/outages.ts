import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { button, loseAnswerTo, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'
import { Client } from '../support/client.js'
import { startParley } from '../support/parley.js'

test('the server restarts under an open page, which says so, keeps a failed send, and misses nothing', async () => {
  const { parley, admin, coder, thread } = await startTeam()
  const page = await openAs(admin, `/threads/${thread.id}`)
  const message = page.getByLabel('Message', { exact: true })
  await message.fill('Carry on')
  await parley.restart(async () => {
    await sees(page.getByRole('status'), 'Connection lost')
    await button(page, 'Send').click()
    await sees(page.getByRole('alert'), 'The server cannot be reached')
    // The same data on another port, where the page cannot hear it.
    const elsewhere = await startParley({ ...parley.settings, PORT: '0' })
    await coder.via(elsewhere).send(thread, 'ESCALATION', 'Said while you were away')
    await elsewhere.stop()
  })
  await sees(page.getByRole('log'), 'Said while you were away')
  await seesNo(page, 'Connection lost')
  await expect.poll(() => page.title()).toBe('(1) Add a login page · Parley')
  expect(await message.inputValue()).toBe('Carry on')
  await button(page, 'Send').click()
  await page.getByRole('article', { name: 'Chat from admin' }).waitFor()
  expect(await message.inputValue()).toBe('')
})

test('a page whose cursor the server no longer knows reads everything afresh', async () => {
  const { parley, admin } = await startTeam()
  const page = await openAs(admin, '/threads')
  await sees(page, 'Add a login page')
  await parley.restart(async () => rmSync(parley.settings.PARLEY_DATA_DIR, { recursive: true }))
  await sees(page, 'No threads yet')
  const fresh = new Client(() => parley.url, admin.token)
  await fresh.delegate(await fresh.agent('Newcomer'), 'A new start')
  await sees(page, 'A new start')
})

test('a send whose answer was lost is stored once, and one that is refused gives the reason', async () => {
  const { admin, architect, thread } = await startTeam()
  const page = await openAs(admin, `/threads/${thread.id}`)
  await loseAnswerTo(page, 'SendMessage')
  const message = page.getByLabel('Message', { exact: true })
  await message.fill('Only once')
  await button(page, 'Send').click()
  await sees(page.getByRole('alert'), 'cannot be reached')
  await button(page, 'Send').click()
  await expect.poll(() => message.inputValue()).toBe('')
  expect(await admin.thread(thread)).toMatchObject({ messageCount: 2 })

  await message.fill('Too late')
  await architect.close(thread, 'ABANDONED')
  await sees(page.getByRole('alert'), 'This thread has closed')
  expect(await message.inputValue()).toBe('Too late')
})

test('a failed load offers a retry and a new conversation', async () => {
  const { admin, thread } = await startTeam()
  const page = await openAs(admin)
  await sees(page, 'Nothing needs you')
  let failing = true
  await page.route('**/graphql', (route) =>
    failing && route.request().postData().includes('query Thread(')
      ? route.fulfill({ status: 502, body: '<h1>Bad gateway</h1>' })
      : route.continue(),
  )
  await visit(page, `/threads/${thread.id}`)
  await sees(page.getByRole('alert'), 'status 502')
  expect(await page.getByRole('link', { name: 'New conversation' }).getAttribute('href')).toBe('/new?kind=conversation')
  failing = false
  await button(page, 'Retry').click()
  await sees(page.getByRole('log'), 'Add a login page')
})
