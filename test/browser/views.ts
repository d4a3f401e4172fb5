import { exec } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { button, confirm, openAs, sees, startTeam } from '../support/browser.js'
import { Client, refusal } from '../support/client.js'

test("the log of consultations leads to a chain, and to a broadcast's answers side by side", async () => {
  const { admin, architect, coder, thread } = await startTeam()
  const [security, legal] = await admin.agents('Security', 'Legal')
  const { ask } = await coder.send(thread, 'QUESTION', 'Which provider?')
  const middle = await architect.consult(security, 'Is this one safe?', { ask: { causedBy: ask.id } })
  await security.consult(legal, 'Is it licensed?', { ask: { causedBy: middle.id } })
  const { consultations } = await admin.mutate(
    'broadcast',
    { to: ['Security', 'Legal'], question: 'Ship on Friday?' },
    'consultations { id }',
  )
  await security.answer(consultations[0], 'Ship it', { confidence: 0.9 })

  const page = await openAs(admin, '/consultations')
  await page.getByRole('link', { name: /Is this one safe/ }).click()
  await expect
    .poll(() => page.locator('.prose').allInnerTexts())
    .toEqual(['Which provider?', 'Is this one safe?', 'Is it licensed?'])
  await page.goBack()
  await page.getByRole('link', { name: /Ship on Friday.*1 of 2 answered/ }).click()
  const [left, right] = ['Security', 'Legal'].map((name) => page.getByRole('article', { name: `Answer of ${name}` }))
  await sees(left, '90% confident')
  await legal.answer(consultations[1], 'Wait a week')
  await sees(right, 'Wait a week')
  expect((await left.boundingBox()).y).toBe((await right.boundingBox()).y)
})

test('an admin registers an agent, whose snippet works as copied, and finds it by capability', async () => {
  const { admin } = await startTeam()
  const page = await openAs(admin, '/agents', { permissions: ['clipboard-read', 'clipboard-write'] })
  await sees(page.locator('summary', { hasText: 'Dir-Code' }), '1 thread')
  await confirm(page, button(page, 'Register agent'), 'Register', {
    Name: "O'Brien $(x)",
    Capabilities: 'translate, proofread',
  })
  await button(page, 'Copy code').click()
  await button(page, 'Copied').waitFor()
  const snippet = await page.evaluate(() => globalThis.navigator.clipboard.readText())
  const { stdout } = await promisify(exec)(snippet, { env: { PATH: process.env.PATH } })
  expect(JSON.parse(stdout).data.me).toEqual({ name: "O'Brien $(x)" })
  await button(page, 'Program').click()
  const echoed = await promisify(exec)(`parley() { echo "$2"; }\n${await page.locator('dialog pre').innerText()}`)
  expect(echoed.stdout).toBe("--as=O'Brien $(x)\n")
  await button(page, 'Done').click()

  await page.getByRole('searchbox').fill('PROOF')
  await expect.poll(() => page.locator('summary .strong').allInnerTexts()).toEqual(["O'Brien $(x)"])
  await page.reload()
  await page.locator('summary').getByText('Online').click()
  await confirm(page, button(page, 'Retire'), 'Retire')
  await sees(page, 'No agent matches')
})

test("an admin manages people, tokens and the workspace's settings", async () => {
  const { parley, admin } = await startTeam()
  const page = await openAs(admin, '/settings')
  await confirm(page, button(page, 'Add person'), 'Add', { Name: 'Dana', Role: ['Viewer'] })
  const dana = new Client(() => parley.url, await page.getByRole('textbox', { name: 'Token' }).inputValue())
  await page.keyboard.press('Escape')
  await confirm(page, button(page, 'Edit Dana'), 'Save', { Role: ['Operator'] })
  await expect.poll(() => dana.query('{ me { ... on Person { role } } }')).toEqual({ me: { role: 'OPERATOR' } })

  await button(page, 'Tokens').click()
  await confirm(page, button(page.getByRole('listitem').filter({ hasText: 'Dana' }), 'Revoke'), 'Revoke')
  await sees(page, 'Revoked')
  expect(await refusal(dana.query('{ me { name } }'))).toMatchObject({ code: 'UNAUTHENTICATED' })

  await button(page, 'Workspace').click()
  await page.getByLabel('Dispatcher', { exact: true }).selectOption('Architect')
  await button(page, 'Add topic').click()
  await page.getByLabel('Topic', { exact: true }).fill('security')
  await page.getByLabel('Consultant', { exact: true }).selectOption('Dir-Code')
  await page.getByLabel('Stall seconds').fill('0')
  await button(page, 'Save changes').click()
  await sees(page.getByRole('alert'), 'Stall seconds must be above 0')
  await page.getByLabel('Stall seconds').fill('300')
  await button(page, 'Save changes').click()
  await sees(page, 'Saved.')
  const { workspace } = await admin.query(
    '{ workspace { dispatcher { name } requiredConsultants { topic } settings { stallSeconds } } }',
  )
  expect(workspace).toEqual({
    dispatcher: { name: 'Architect' },
    requiredConsultants: [{ topic: 'security' }],
    settings: { stallSeconds: 300 },
  })
})
