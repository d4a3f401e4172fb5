import { expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, confirm, newPage, openAs, sees } from '../support/browser.js'
import { startNodes } from '../support/nodes.js'
import { startProvider, verified } from '../support/oidc.js'

test('single sign-on lets in whom an admin lists, and not a wrong state, a replayed code or an unverified address', async () => {
  const provider = await startProvider({
    dana: verified('dana@example.org'),
    bob: verified('bob@example.com'),
    mallory: { email: 'mallory@example.com', email_verified: false },
  })
  const [{ admin }, node] = await startNodes(provider.settings)
  provider.register(node)
  const settings = await openAs(admin, '/settings')
  await confirm(settings, button(settings, 'Add person'), 'Add', { Name: 'Dana', Address: 'dana@example.org' })
  await confirm(settings, button(settings, 'Add rule'), 'Save rule', { 'Domain or group': 'example.com' })
  await sees(settings, 'dana@example.org · not signed in yet')

  const page = await newPage()
  const answers = []
  page.on('request', (request) => request.url().includes('/sign-in?') && answers.push(request.url()))
  async function leave() {
    await page.context().clearCookies()
    await button(page, 'Continue with 127.0.0.1').click()
    await page.getByLabel('User').waitFor()
  }
  async function signInAs(user) {
    await leave()
    await page.getByLabel('User').fill(user)
    await page.keyboard.press('Enter')
  }
  await page.goto(`${node.url}/agents?q=x`)
  await signInAs('mallory')
  await sees(page, 'has not verified the address "mallory@example.com"')
  await checkAccess(page, 'signing in')
  const begun = page.waitForRequest((request) => request.postData()?.includes('FinishSingleSignOn'))
  await signInAs('dana')
  await sees(page, 'No agents yet')
  expect(page.url()).toBe(`${node.url}/agents?q=x`)

  await confirm(settings, button(settings.getByRole('listitem').filter({ hasText: 'Dana' }), 'Remove'), 'Remove')
  // A node with no Redis trusts a token for two seconds, unless a page of its own is following the log by then.
  await node.clock.advance(2)
  await sees(page, 'unknown, expired or revoked')
  await sees(settings, 'barred whatever the rules say')

  // The tab has begun a sign-in of its own, and is led to another's answer.
  const stolen = answers.at(-1)
  await leave()
  await page.goto(stolen)
  await sees(page, 'not the sign-in that this tab began')
  const { verifier } = (await begun).postDataJSON().variables.input
  await page.evaluate(
    (kept) => globalThis.sessionStorage.setItem('parley.signing-in', kept),
    JSON.stringify({ verifier }),
  )
  await page.goto(stolen)
  await sees(page, 'already used')

  await signInAs('bob')
  await sees(page, 'bob@example.com')
  await sees(settings, '· let in by a rule')
  await checkAccess(settings, 'people and rules')
  await confirm(settings, button(settings, 'Remove the rule for example.com'), 'Remove')
  await node.clock.advance(2)
  await sees(page, 'Sign in to Parley')
})
