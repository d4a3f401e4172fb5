import { expect, test } from 'vitest'
import { button, openAs, sees, startTeam, visit } from '../support/browser.js'

test('a person searches, and lands on the message', async () => {
  const { admin, architect, coder, thread } = await startTeam()
  await coder.send(thread, 'CHAT', 'The <img src=x> form needs a captcha')
  await coder.consult(architect, 'Is a captcha allowed?')
  const page = await openAs(admin, '/search')
  await page.getByRole('searchbox').fill('CAPTCHA')
  await expect.poll(() => page.locator('mark').allTextContents()).toEqual(['captcha', 'captcha'])
  await page.getByLabel('From').selectOption('Architect')
  await sees(page, 'Nothing matches')
  await page.getByLabel('From').selectOption('Dir-Code')
  await page.getByRole('link', { name: /The <img src=x> form/ }).click()
  await page.waitForURL(`**/threads/${thread.id}?at=2&find=captcha`)
})

test('a hit is shown wherever it lies, and Back finds the hits and the dates as they were', async () => {
  const { admin, architect, coder, thread } = await startTeam()
  const long = (word) => `${'Nothing much to say. '.repeat(900)}The ${word} is here. ${'And so on. '.repeat(900)}`
  await coder.consult(architect, 'Is it fine?', { context: long('needle') })
  await coder.send(thread, 'CHAT', long('needle'))
  const statuses = Array.from({ length: 60 }, (_, i) => ({
    threadId: thread.id,
    type: 'STATUS',
    content: `Needle ${i}`,
  }))
  await coder.mutate('sendMessages', { messages: statuses })
  const page = await openAs(admin, '/search?q=needle')
  const hits = page.locator('.hit-line')
  const markedInView = () =>
    page.evaluate(() => {
      const { CSS, document } = globalThis
      const [range] = CSS.highlights.get('sought') ?? []
      const { x, y } = range?.getBoundingClientRect() ?? { x: 0, y: 0 }
      const there = document.elementFromPoint(x + 2, y + 2)
      return there === range?.startContainer.parentElement && there.textContent.substr(range.startOffset, 9)
    })
  while ((await hits.first().waitFor(), await hits.count()) < 62) {
    const loaded = await hits.count()
    await button(page, 'Show more').click()
    await hits.nth(loaded).waitFor()
  }
  for (const [nth, text] of [
    [56, 'Needle 3'],
    [60, 'needle is'],
    [61, 'needle is'],
  ] as const) {
    await hits.nth(nth).click()
    await expect.poll(markedInView).toBe(text)
    await page.goBack()
    await hits.nth(nth).and(page.locator(':focus')).waitFor()
    expect(await page.locator('main .scroll').evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(1000)
  }

  await visit(page, '/analytics?range=dates&since=2029-01-01')
  await page.getByRole('link', { name: 'release-42', exact: true }).click()
  const from = page.getByLabel('From', { exact: true })
  await from.fill('2029-06-01')
  await page.waitForURL(/2029-06-01/)
  await page.goBack()
  await expect.poll(() => from.inputValue()).toBe('2029-01-01')
})
