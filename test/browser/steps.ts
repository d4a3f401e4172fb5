import { describe, expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, openAs, sees, seesNo, startTeam } from '../support/browser.js'
import { report } from '../support/budgets.js'
import { worker } from '../support/workers.js'

const outline = (page) => page.getByRole('log').locator('.message .prose, .steps > summary, .divider').allInnerTexts()
const lines = (page) => page.getByRole('list', { name: 'Steps' }).getByRole('listitem')
const asks = (request, name) => request.postData()?.includes(`query ${name}(`)

describe('steps', () => {
  test('show live between the messages, as text, and their texts are read only when opened', async () => {
    const { admin, coder, thread } = await startTeam()
    const page = await openAs(admin, `/threads/${thread.id}`, { reducedMotion: 'reduce' })
    let reads = 0
    page.on('request', (request) => asks(request, 'StepTexts') && reads++)
    await sees(page, 'No usage was reported.')
    const diff = '--- a/login.ts\n+++ b/login.ts\n@@ -1 +1 @@\n-old\n+new\n'
    await report(
      coder,
      thread,
      { key: 'a', title: 'Read __init__.py <img src=x>', kind: 'READ', status: 'SUCCEEDED' },
      { key: 'b', title: 'Edit login.ts', kind: 'EDIT', status: 'SUCCEEDED', input: diff, files: ['src/login.ts'] },
      { key: 'c', title: 'Run the tests', kind: 'EXECUTE', input: 'npm test' },
    )
    await sees(page, '1 running')
    await coder.send(thread, 'CHAT', 'Nearly there')
    await report(coder, thread, { key: 'd', title: `grep ${'a-long-pattern'.repeat(20)}`, kind: 'SEARCH' })
    await expect
      .poll(() => outline(page))
      .toEqual([
        'Add a login page',
        expect.stringMatching(/^3 steps\s+Run the tests\s+1 running$/),
        'Nearly there',
        expect.stringMatching(/^1 step\s+grep/),
      ])

    await page.getByRole('log').getByText('3 steps').click()
    await sees(lines(page), 'Read __init__.py <img src=x>')
    expect(reads).toBe(0)
    await lines(page).getByText('Edit login.ts').click()
    expect(await page.locator('.diff .added').innerText()).toContain('+new')
    await lines(page).getByText('Run the tests').click()
    await sees(page, 'No output yet.')
    await report(coder, thread, { key: 'c', status: 'FAILED', output: '\x1b[31m2*3*4\x1b[0m <b>is</b> not 25' })
    await sees(page.getByRole('group', { name: 'Output' }), '2*3*4 <b>is</b> not 25')
    await sees(page, '1 failed')
    await checkAccess(page, 'steps')
  })

  test("a program's log grows in view, stays with its attempt, and says when it cannot be read", async () => {
    const { parley, admin, coder, thread } = await startTeam()
    const first = await worker(coder, 'a').take()
    await report(first.me, thread, { key: 'log', title: 'First try', log: true, output: 'Out of memory' })
    await parley.clock.advance(15)
    const { me } = await worker(coder, 'b').take()
    const start = 'Compiling\n'.repeat(500)
    await report(me, thread, { key: 'log', title: 'Second try', log: true, output: start, outputAt: 0 })
    const page = await openAs(admin, `/threads/${thread.id}`, { reducedMotion: 'reduce' })
    await expect
      .poll(() => outline(page))
      .toEqual([
        'Add a login page',
        expect.stringMatching(/^Log\s+First try/),
        'Attempt 2',
        expect.stringMatching(/^Log\s+Second try/),
      ])

    await page.route('**/graphql', (route) => (asks(route.request(), 'StepTexts') ? route.abort() : route.continue()))
    await page.getByText('Second try').click()
    await sees(page, 'The log could not be read.')
    await page.unroute('**/graphql')
    await button(page, 'Retry').click()
    await sees(page, 'Compiling')
    await report(me, thread, { key: 'log', output: 'Linked at last', outputAt: start.length })
    await sees(page, 'Linked at last')
    const [text, frame] = await Promise.all(['code', 'pre'].map((part) => page.locator(`.step ${part}`).boundingBox()))
    expect(text.y).toBeLessThan(frame.y)
    expect(text.y + text.height).toBeLessThanOrEqual(frame.y + frame.height)
    await checkAccess(page, 'a log')

    for (let i = 1; i <= 55; i++) await me.send(thread, 'STATUS', `Part ${i}`)
    await sees(page, 'Show earlier (6)')
    await report(me, thread, { key: 'log', output: ', and packed', outputAt: start.length + 14 })
    await sees(page, 'Linked at last, and packed')
  })

  test(
    '10,000 are drawn a page at a time, any can be reached, and an opened one stays',
    { timeout: 120_000 },
    async () => {
      const { admin, coder, thread } = await startTeam()
      const add = (from, length) =>
        report(
          coder,
          thread,
          ...Array.from({ length }, (_, i) => ({
            key: `Call ${from + i}.`,
            status: from + i === 4321 ? 'FAILED' : 'SUCCEEDED',
          })),
        )
      for (let from = 1; from <= 10_000; from += 500) await add(from, 500)
      const page = await openAs(admin, `/threads/${thread.id}`, { locale: 'en-US', reducedMotion: 'reduce' })
      await page.getByRole('log').getByText('10,000 steps').click()
      await sees(page, '9,951 to 10,000')
      expect(await lines(page).count()).toBe(50)
      await add(10_001, 10)
      await sees(page, '9,961 to 10,010')
      await checkAccess(page, 'many steps')

      await lines(page).getByText('Call 10010.').click()
      await add(10_011, 500)
      await sees(page, '9,961 to 10,060')
      await sees(page, 'Number 10,010')
      for (const [move, range] of [
        ['Later', '10,061 to 10,160'],
        ['Earlier', '10,011 to 10,060'],
        ['First', /1 to 100(?!\d)/],
        ['Last', '10,461 to 10,510'],
      ]) {
        await button(page, move).click()
        await sees(page.getByRole('group', { name: 'Which steps' }), range)
      }
      await page.getByLabel('Only failed').check()
      await seesNo(lines(page), 'Call 10510.')
      expect(await lines(page).allInnerTexts()).toEqual([expect.stringMatching(/^Call 4321\.\s+Failed/)])
    },
  )
})
