import { expect, test } from 'vitest'
import { signInLink } from '../../src/server/sign-in-link.js'
import { button, newPage, openAs, sees, startTeam, visit } from '../support/browser.js'
import { startParley } from '../support/parley.js'

test('the link signs the admin in once and leaves the address, and signing out revokes its token', async () => {
  const parley = await startParley()
  const link = await signInLink(parley)
  const page = await newPage()
  const asked = []
  page.on('request', (request) => asked.push(request.url()))
  await page.goto(link)
  await sees(page, 'Welcome to Parley')
  expect(page.url()).toBe(`${parley.url}/`)
  await page.reload()
  await sees(page, 'Add your first agent')
  expect(asked.filter((url) => !url.startsWith(`${parley.url}/`) || /parley_|\?/.test(url))).toEqual([])

  await button(page, 'Sign out').click()
  const signIns = async () =>
    (await parley.admin.query('{ tokens { nodes { label revokedAt } } }')).tokens.nodes.slice(1)
  await expect.poll(signIns).toEqual([{ label: 'dashboard sign-in', revokedAt: expect.any(String) }])
  await page.goto(link)
  await sees(page, 'already used')
})

test("a person pastes a token, where an agent's or a wrong one is refused, and is signed out when it is revoked", async () => {
  const { parley, admin, coder, thread } = await startTeam()
  const dana = await admin.person('Dana')
  const page = await newPage()
  await page.goto(`${parley.url}/threads/${thread.id}`)
  for (const [token, outcome] of [
    ['parley_wrong', 'unknown, expired or revoked'],
    ['“quoted”', 'characters that no token has'],
    [coder.token, 'the token of the agent Dir-Code'],
    [` Bearer ${dana.token} `, 'Add a login page'],
  ]) {
    await page.getByLabel('Token').fill(token)
    await page.keyboard.press('Enter')
    await sees(page.getByRole('main'), outcome)
  }
  expect(await page.getByRole('link', { name: 'Settings' }).count()).toBe(0)
  await admin.mutate('removePerson', { name: 'Dana' })
  await page.getByRole('heading', { name: 'Sign in to Parley' }).waitFor()
  await sees(page, 'unknown, expired or revoked')
})

test('a viewer sees everything and gets no controls', async () => {
  const { parley, admin, architect, coder, thread } = await startTeam()
  await architect.delegate(coder, 'A quiet one')
  await coder.send(thread, 'QUESTION', 'May I deploy?', { ask: { needsApproval: true } })
  await parley.clock.advance(91)
  const page = await openAs(await admin.person('Vic', 'VIEWER'))
  const controls = () =>
    page
      .getByRole('main')
      .locator('button:visible, textarea, a[href^="/new"]')
      .evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent.trim()))

  await sees(page, 'A quiet one')
  await sees(page, 'May I deploy?')
  expect(await controls()).toEqual(['Notifications off'])
  await visit(page, `/threads/${thread.id}`)
  await sees(page, 'Participants')
  expect(new Set(await controls())).toEqual(new Set(['Export', 'Show as sent', 'Copy message']))
  await visit(page, '/agents')
  await page.getByText('Dir-Code').click()
  await sees(page, 'Its threads')
  expect(await controls()).toEqual(['All', 'Online', 'Offline'])
  await visit(page, '/settings')
  await sees(page, 'Settings are for admins')
  expect(await page.getByRole('link', { name: 'New thread' }).count()).toBe(0)
})
