import { expect, test } from 'vitest'
import { button, confirm, openAs, sees, seesNo, startTeam } from '../support/browser.js'
import { refusal } from '../support/client.js'

const answerTo = async (agent, { id }) =>
  (
    await agent.query('query ($id: ID!) { waitForAsk(id: $id) { ask { answer decision answeredBy { name } } } }', {
      id,
    })
  ).waitForAsk.ask

test('a child asks, the question appears with no reload, a person answers, and the child finishes', async () => {
  const { parley, admin, coder, thread } = await startTeam()
  const page = await openAs(admin)
  await sees(page, 'Nothing needs you')
  const { ask } = await coder.send(thread, 'QUESTION', 'Passwords or single sign-on?')
  await parley.clock.advance(120)

  const card = page.getByRole('article', { name: 'Question from Dir-Code' })
  await sees(card, /2[78]m left/)
  await expect.poll(() => page.title()).toBe('(1) Needs you · Parley')
  const child = answerTo(coder, ask).then(({ answer }) => coder.send(thread, 'COMPLETION', `Built with ${answer}`))
  await card.getByLabel('Your answer').fill('single sign-on')
  await button(card, 'Answer').click()
  await child
  await expect.poll(() => page.title()).toBe('Needs you · Parley')

  await page.getByRole('link', { name: 'Threads', exact: true }).click()
  await page.getByRole('link', { name: /Completed.*Add a login page/ }).click()
  await sees(page.getByRole('article', { name: 'Completion from Dir-Code' }), 'Built with single sign-on')
  const answer = page.getByRole('article', { name: 'Answer from admin' })
  expect(await answer.innerText()).toMatch(/Person.*Passwords or single sign-on\?.*single sign-on/s)
})

test('an offer to allow the like is taken in one click, and any other choice only fills in the reason', async () => {
  const { admin, coder } = await startTeam()
  const offer = 'Approve, and for the rest of this task allow running git add *'
  const ask = await coder.consult(null, 'May I?', { ask: { needsApproval: true, choices: [offer, 'Not now'] } })
  const page = await openAs(admin)
  await button(page, 'Not now').click()
  expect(await page.getByLabel('Reason').inputValue()).toBe('Not now')
  await page.getByLabel('Reason').fill('Ask Dana.')
  await button(page, 'Not now').click()
  await expect.poll(() => page.getByLabel('Reason').inputValue()).toBe('Ask Dana.\nNot now')
  await button(page, offer).click()
  expect(await answerTo(coder, ask)).toMatchObject({ decision: 'APPROVED', answer: offer })
})

test('asks stand by urgency, and in place an approval is rejected, another given, and a choice picked', async () => {
  const { admin, architect, coder, thread } = await startTeam()
  const colour = await architect.consult(null, 'Which colour?', { ask: { priority: 'LOW', choices: ['Red', 'Blue'] } })
  const spend = await architect.consult(null, 'May I spend more?', { ask: { needsApproval: true } })
  const { ask: drop } = await coder.send(thread, 'QUESTION', 'May I drop the table?', {
    ask: { needsApproval: true, priority: 'URGENT' },
  })
  const page = await openAs(admin)
  const cards = page.getByRole('article')
  await expect
    .poll(() => cards.locator('.prose').allInnerTexts())
    .toEqual(['May I drop the table?', 'May I spend more?', 'Which colour?'])

  const card = (text) => cards.filter({ hasText: text })
  await card('drop the table').getByLabel('Reason').fill('Back it up first')
  await button(card('drop the table'), 'Reject').click()
  expect(await answerTo(coder, drop)).toEqual({
    answer: 'Back it up first',
    decision: 'REJECTED',
    answeredBy: { name: 'admin' },
  })
  await button(card('spend more'), 'Approve').click()
  expect(await answerTo(architect, spend)).toMatchObject({ decision: 'APPROVED' })
  await sees(card('spend more'), 'Approved by admin')
  await button(page, 'Clear finished').click()
  const late = await coder.consult(null, 'May I start now?', { ask: { needsApproval: true, priority: 'URGENT' } })
  await expect.poll(() => cards.locator('.prose').allInnerTexts()).toEqual(['Which colour?', 'May I start now?'])
  await button(page, 'Blue').click()
  expect(await answerTo(architect, colour)).toMatchObject({ answer: 'Blue' })
  await confirm(page, button(card('start now'), 'Withdraw'), 'Withdraw')
  expect(await coder.ask(late)).toMatchObject({ status: 'CANCELLED' })
  await sees(page, 'Nothing needs you')
})

test('a stalled thread, an undeliverable item, a denial and a review each show, and each can be dealt with', async () => {
  const { parley, admin, architect, coder, thread } = await startTeam()
  await admin.mutate('updateWorkspace', { settings: { maxLapsedClaims: 1 } })
  const page = await openAs(admin)
  await coder.mutate('claimInbox', {})
  await refusal(coder.agent('Helper'))
  const own = await admin.delegate(architect, 'Draft the plan')
  await architect.send(own, 'COMPLETION', 'Here it is', { keepOpen: true })
  await parley.clock.advance(91)
  await expect.poll(() => page.title()).toBe('(4) Needs you · Parley')
  const section = (name) => page.getByRole('region', { name })

  await sees(section('Undeliverable'), /Dir-Code took this delegation 1 time/)
  await button(section('Undeliverable'), 'Dismiss').click()
  await sees(section('Access denied'), 'may register agents')
  await button(section('Access denied'), 'Dismiss').click()
  await sees(section('Stalled'), /2[78]m left/)
  await confirm(page, button(section('Stalled'), 'Restart'), 'Restart')
  await seesNo(page, 'has gone quiet')
  expect(await admin.thread(thread)).toMatchObject({ attempt: 2 })
  await section('Your move').getByRole('link', { name: 'Review' }).click()
  await button(page, 'Accept').click()
  await expect.poll(() => admin.thread(own)).toMatchObject({ status: 'COMPLETED', result: 'Here it is' })
  await page.reload()
  await expect.poll(() => page.title()).toBe('Draft the plan · Parley')
})

test('with notifications on, what is new is announced while the person looks elsewhere', async () => {
  const { admin, architect, coder } = await startTeam()
  await architect.consult(null, 'An old question?')
  const page = await openAs(admin)
  await sees(page, 'An old question?')
  // A headless browser has nowhere to show one, and never loses focus.
  await page.evaluate(() => {
    globalThis.document.hasFocus = () => false
    globalThis.shown = []
    globalThis.Notification = class {
      static requestPermission = async () => 'granted'
      constructor(title, { body }) {
        globalThis.shown.push(`${title}: ${body}`)
      }
    }
  })
  await button(page, 'Notifications off').click()
  await button(page, 'Notifications on').waitFor()
  await coder.consult(null, 'May I deploy?', { ask: { needsApproval: true } })
  await expect.poll(() => page.evaluate(() => globalThis.shown)).toEqual(['Dir-Code needs an approval: May I deploy?'])
})
