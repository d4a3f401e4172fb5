import { expect, test } from 'vitest'
import { openAs, sees, startTeam, visit } from '../support/browser.js'
import { loseAttempts, worker } from '../support/workers.js'

test("a thread's page follows its attempts, workers and state as they change", async () => {
  const { parley, admin, architect, coder, thread } = await startTeam()
  const page = await openAs(admin, `/threads/${thread.id}`)
  const details = page.getByRole('complementary', { name: 'Details' })
  const attempts = () => page.getByRole('list', { name: 'Attempts' }).getByRole('listitem').allInnerTexts()
  await sees(details, 'No worker is connected for Dir-Code.')

  await loseAttempts(coder, parley.clock, '<img src=x>')
  const server = worker(coder, 'server')
  const turn = await server.take()
  await expect
    .poll(attempts)
    .toEqual([
      expect.stringMatching(/^Attempt 2\s+Running\s+Dir-Code on the worker server\s+Began/),
      expect.stringMatching(
        /^Attempt 1\s+Lost\s+Dir-Code on the worker <img src=x>\s.*ended after 15s\s.*stopped answering/s,
      ),
    ])
  // No event in this thread tells of a sub-thread.
  const inner = await turn.me.delegate(architect, 'Check it')
  await sees(page.getByRole('list', { name: 'Attempts' }), 'Waiting')
  await architect.send(inner, 'COMPLETION', 'Fine')
  await server.finish(turn, { reply: 'Done' })
  await sees(page.getByRole('list', { name: 'Attempts' }), 'Completed')
})

test("lists give each task's state, a queued task its place, and an agent its workers", async () => {
  const { admin, architect, coder, thread } = await startTeam()
  const next = await architect.delegate(coder, 'Add a logout page')
  const page = await openAs(admin, '/threads')
  const row = page.getByRole('link', { name: /Add a login page/ })
  await sees(row, 'Queued for')
  const { me } = await worker(coder, 'laptop').take({ first: 1 })
  await sees(row, 'Running')
  const { ask } = await me.send(thread, 'QUESTION', 'Which colour?')
  await sees(row, 'Waiting on')
  await architect.answer(ask, 'Blue')
  await me.send(thread, 'COMPLETION', 'A draft', { keepOpen: true })
  await sees(row, 'In review by')

  await visit(page, `/threads/${next.id}`)
  await sees(page, 'It is number 1 in the queue of Dir-Code, which has 1 worker.')
  await visit(page, '/agents')
  await page.getByText('1 worker').click()
  await sees(page.getByRole('list', { name: 'Workers' }), 'laptop')
  await page.getByRole('main').getByText('Architect').click()
  await sees(page, 'No worker is connected.')
})

test('Needs you tells of a task whose attempts were lost, and of a message that it never saw', async () => {
  const { parley, admin, coder, thread } = await startTeam()
  await admin.send(thread, 'CHAT', 'Use SSO')
  const page = await openAs(admin)
  await loseAttempts(coder, parley.clock, 'a', 'b', 'c')
  await sees(page, 'This task has failed, because Dir-Code lost 3 attempts at it in a row')
  await sees(page, 'The agent never saw your message: “Use SSO”')

  await page.getByRole('link', { name: 'Add a login page' }).first().click()
  const message = page.getByRole('article', { name: 'Chat from admin' })
  await sees(message, 'Not seen: Dir-Code stopped working here before it was given this message.')
  expect(await message.getByText('Not seen yet').getAttribute('title')).toBe('Not yet seen by Architect')
})
