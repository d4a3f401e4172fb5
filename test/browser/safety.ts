import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { button, file, openAs, sees, startTeam, visit } from '../support/browser.js'

const SCRIPT = '<img src=x onerror=alert(1)><script>alert(2)</script>'

test('script in a name, message, metadata or attachment stays text, in every view', async () => {
  const { parley, admin, architect } = await startTeam()
  const agent = await admin.agent(SCRIPT, { description: SCRIPT, capabilities: [{ name: SCRIPT, tags: [SCRIPT] }] })
  const page = await openAs(admin)
  const asked = []
  page.on('request', (request) => asked.push(request.url()))
  const thread = await architect.delegate(agent, SCRIPT, { metadata: { [SCRIPT]: SCRIPT } }, { run: SCRIPT })
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"/>'
  const content = [
    SCRIPT,
    '[one](javascript:alert(4)) [two](data:text/html,x) [three](/graphql) [four](//localhost/x) [five](https://example.com/)',
    `![tracker](${parley.url}/healthz)`,
    `\`\`\`html\n${SCRIPT}\n\`\`\``,
  ].join('\n\n')
  const attachments = [
    file(`${SCRIPT}.html`, 'text/html', SCRIPT),
    file('a.svg', 'image/svg+xml', svg),
    file('b.png', 'image/png', svg),
  ]
  await agent.send(thread, 'ESCALATION', content, {
    attachments,
    metadata: { note: SCRIPT },
    ask: { choices: [SCRIPT] },
  })
  const consultation = await architect.consult(agent, SCRIPT, { context: SCRIPT })
  await agent.answer(consultation, SCRIPT, { sources: [SCRIPT] })
  const { run } = await admin.thread(thread, 'run { id }')

  const main = page.getByRole('main')
  const live = () => main.locator('script, iframe, object, [onerror], [onload], img:not([src^="blob:"])').count()
  for (const path of [
    '/',
    '/threads',
    '/runs',
    `/runs/${run.id}`,
    '/consultations',
    `/consultations/${consultation.id}`,
    '/agents',
    '/settings/tokens',
    `/threads/${thread.id}`,
  ]) {
    await visit(page, path)
    await sees(main, SCRIPT)
    expect(await live(), path).toBe(0)
  }

  const message = page.getByRole('article', { name: 'Escalation' })
  await button(message, 'Metadata').click()
  await sees(message, `"note": "${SCRIPT}"`)
  await button(message, 'Preview').first().click()
  await button(message, 'Preview').click()
  await sees(message.locator('.attachment pre'), SCRIPT)
  await sees(message, svg)
  expect(await live()).toBe(0)
  expect(await message.getByRole('link').evaluateAll((links) => links.map(({ href, rel }) => [href, rel]))).toEqual(
    ['https://example.com/', `${parley.url}/healthz`].map((href) => [href, 'noopener noreferrer nofollow']),
  )
  expect(asked.filter((url) => !/^blob:|\/(graphql|assets\/.+|attachments\/att_\w+)$/.test(url))).toEqual([])

  const [download] = await Promise.all([page.waitForEvent('download'), button(message, 'Download a.svg').click()])
  expect([download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]).toEqual(['a.svg', svg])
})

test('a huge or endlessly nested message is folded, and the thread stays readable', async () => {
  const { admin, coder, thread } = await startTeam()
  for (const content of ['>'.repeat(4000), '['.repeat(4000), `${'*word* '.repeat(100_000)}the end`, 'Still here'])
    await coder.send(thread, 'CHAT', content)
  const page = await openAs(admin, `/threads/${thread.id}`)
  await sees(page, 'Still here')
  expect((await page.getByRole('log').innerText()).length).toBeLessThan(15_000)
  await page.getByRole('button', { name: /^Show all 700.007 characters/ }).click()
  await expect
    .poll(() =>
      page
        .locator('.prose')
        .nth(3)
        .evaluate(({ textContent }) => textContent.slice(-7)),
    )
    .toBe('the end')
})
