import { describe, expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, confirm, openAs, sees, startTeam } from '../support/browser.js'
import { decide, pauseOf, spend } from '../support/budgets.js'

const OPTIONS = { locale: 'en-US', reducedMotion: 'reduce' }
const PHONE = { ...OPTIONS, viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true }

const approval = (agent, question, ask = {}) => agent.consult(null, question, { ask: { needsApproval: true, ...ask } })
const cardOf = (page, text) => page.getByRole('article').filter({ hasText: text })

/** The middle of a button, once it takes clicks. */
async function aimAt(target): Promise<[number, number]> {
  await target.click({ trial: true })
  const { x, y, width, height } = await target.boundingBox()
  return [x + width / 2, y + height / 2]
}

/** Holds back the page's writes of one kind, so that somebody else's comes first. It gives the way to let them go. */
async function holdBack(page, mutation) {
  let release
  const crossed = new Promise((resolve) => (release = resolve))
  await page.route('**/graphql', async (route) => {
    if (route.request().postData()?.includes(`${mutation}(input`)) await crossed
    await route.continue()
  })
  return release
}

describe('clicks', () => {
  test('a card that ends elsewhere keeps its place and its text, and the loser of two decisions is told', async () => {
    const { parley, admin, coder } = await startTeam()
    const olga = await admin.person('Olga')
    await approval(coder, 'May I wait?', { priority: 'URGENT', expireAfterSeconds: 20 })
    const read = await approval(coder, 'May I read?', { priority: 'HIGH' })
    const drop = await approval(coder, 'May I drop the table?')
    const page = await openAs(admin, '/', OPTIONS)
    const place = await cardOf(page, 'drop').boundingBox()
    const point = await aimAt(button(cardOf(page, 'wait'), 'Approve'))

    await cardOf(page, 'read').getByLabel('Reason').fill('Only the ')
    await olga.answer(read, 'Fine by me', { decision: 'APPROVED' })
    await parley.clock.advance(21)
    await sees(cardOf(page, 'read'), 'Approved by Olga')
    await sees(cardOf(page, 'wait'), 'Expired, with no answer')
    await page.keyboard.type('configs')
    await expect.poll(() => cardOf(page, 'read').getByLabel('Reason').inputValue()).toBe('Only the configs')
    await approval(coder, 'May I start?', { priority: 'URGENT' })
    await sees(page, 'May I start?')
    expect(await cardOf(page, 'drop').boundingBox()).toEqual(place)
    await page.mouse.click(...point)

    const release = await holdBack(page, 'answer')
    await button(cardOf(page, 'drop'), 'Approve').click()
    await olga.answer(drop, '', { decision: 'REJECTED' })
    release()
    await sees(cardOf(page, 'drop'), 'Rejected by Olga')
    await sees(cardOf(page, 'drop'), 'Your approval came too late')
    await checkAccess(page, 'cards that have ended')

    // When a card does move, its buttons take no click at first.
    const hit = await button(page, 'Clear finished').evaluate(async (clear) => {
      const { document, MutationObserver } = globalThis
      await new Promise((resolve) => {
        new MutationObserver(resolve).observe(document.body, { childList: true, subtree: true })
        clear.click()
      })
      const { x, y } = document.querySelector('article .primary').getBoundingClientRect()
      return document.elementFromPoint(x + 10, y + 10).closest('button, article').tagName
    })
    expect(hit).toBe('ARTICLE')
    await button(page, 'Approve').click()
    await sees(cardOf(page, 'start'), 'Approved by admin')
  })

  test('on a phone two taps approve one request, and a double click removes one participant', async () => {
    const { admin, architect, coder, thread } = await startTeam()
    const first = await approval(coder, 'May I read?', { priority: 'HIGH' })
    const second = await approval(coder, 'May I drop?')
    const phone = await openAs(admin, '/', PHONE)
    const point = await aimAt(button(cardOf(phone, 'read'), 'Approve'))
    await phone.touchscreen.tap(...point)
    await sees(phone, 'Approved by admin')
    await aimAt(button(cardOf(phone, 'drop'), 'Approve'))
    await phone.touchscreen.tap(...point)

    for (const { name } of await admin.agents('Ann', 'Bob'))
      await architect.mutate('addParticipant', { threadId: thread.id, name })
    const page = await openAs(admin, `/threads/${thread.id}`, OPTIONS)
    await page.mouse.click(...(await aimAt(button(page, 'Remove Ann'))))
    await sees(page, 'no longer here')
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    await sees(page.getByRole('log'), 'admin removed Ann.')
    expect((await admin.thread(thread, 'participants { name }')).participants).toContainEqual({ name: 'Bob' })
    expect([(await admin.ask(first)).decision, (await admin.ask(second)).decision]).toEqual(['APPROVED', null])
  })

  test("in a transcript the button under the pointer stays there, and a pause's banner hands its text on", async () => {
    const { admin, coder, thread } = await startTeam()
    const olga = await admin.person('Olga')
    await coder.send(thread, 'CHAT', 'A line\n\n'.repeat(40))
    const ask = async (text) => (await coder.send(thread, 'QUESTION', text, { ask: { needsApproval: true } })).ask
    const [, drop] = [await ask('May I read?'), await ask('May I drop?')]
    const page = await openAs(admin, `/threads/${thread.id}`, OPTIONS)
    const approve = button(cardOf(page, 'May I read?'), 'Approve')
    await page.mouse.move(...(await aimAt(approve)))
    const { y } = await approve.boundingBox()
    await olga.answer(drop, 'Never', { decision: 'REJECTED' })
    await sees(page, 'Rejected by Olga')
    expect((await approve.boundingBox()).y).toBeCloseTo(y, -1)
    await approve.click({ trial: true })

    await admin.mutate('setBudget', { threadId: thread.id, budget: { cost: 1 } })
    await spend(coder, thread, { cost: 1 })
    const banner = page.getByRole('region', { name: 'Paused at its budget' })
    await button(banner, 'Raise to $2.00').waitFor()
    await banner.getByLabel('Reason').fill('Too dear')
    await decide(olga, await pauseOf(olga, thread))
    const notice = page.getByRole('region', { name: 'Resolved meanwhile' })
    await sees(notice, 'Approved by Olga')
    await page.keyboard.type(' gt')
    await expect.poll(() => notice.getByRole('textbox').inputValue()).toBe('Too dear')
    await sees(page.getByRole('log'), 'Olga resumed this thread.')
    await checkAccess(page, 'a notice of what stood')
  })

  test('a review says who came first, and closing it with a note keeps its result', async () => {
    const { admin, coder } = await startTeam()
    const olga = await admin.person('Olga')
    const thread = await admin.delegate(coder, 'Lock the door')
    await coder.send(thread, 'COMPLETION', 'Locked', { keepOpen: true })
    const [list, page] = [await openAs(admin), await openAs(admin, `/threads/${thread.id}`, OPTIONS)]
    const release = await holdBack(page, 'giveVerdict')
    await button(page, 'Accept').click()
    await olga.send(thread, 'CHAT', 'And the window')
    release()
    await sees(page.getByRole('alert'), '"Olga" has asked for changes.')
    await sees(list.getByRole('region', { name: 'Your move' }), 'Changes requested by Olga.')

    await coder.send(thread, 'COMPLETION', 'Both locked', { keepOpen: true })
    await button(page, 'Read the new result').click()
    await confirm(page, button(page, 'Close'), 'Close thread', { Remark: 'Looks good' })
    await expect.poll(() => admin.thread(thread)).toMatchObject({ status: 'COMPLETED', result: 'Both locked' })
    await sees(list.getByRole('region', { name: 'Your move' }), 'Completed. Accepted by admin.')
  })
})
