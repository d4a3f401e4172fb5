import { expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, confirm, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'
import { Client } from '../support/client.js'
import { startNodes } from '../support/nodes.js'

const roleOf = async (person) => (await person.query('{ me { ... on Person { role } } }')).me.role

test("roles and settings are saved on purpose, keep another admin's changes, and reach open tabs on any node", async () => {
  const [{ admin }, node] = await startNodes()
  const [architect] = await admin.agents('Architect')
  const ada = await admin.person('Ada', 'ADMIN')
  await architect.delegate(ada, 'Sign the form')
  const [page, other] = await Promise.all([
    openAs(admin, '/settings/workspace'),
    openAs(ada.via(node), '/settings/workspace'),
  ])

  for (const [tab, topic] of [
    [page, 'security'],
    [other, 'law'],
  ]) {
    await button(tab, 'Add topic').click()
    await tab.getByLabel('Topic', { exact: true }).fill(topic)
    await tab.getByLabel('Consultant', { exact: true }).selectOption('Architect')
  }
  for (const tab of [page, other]) {
    await button(tab, 'Save changes').click()
    await sees(tab, 'Saved.')
  }
  const topics = () => page.getByLabel('Topic', { exact: true }).evaluateAll((all) => all.map((one) => one.value))
  await expect.poll(topics).toEqual(['security', 'law'])
  await admin.mutate('updateWorkspace', { runBudget: { cost: 12 } })
  await sees(other, '$12.00')

  await visit(other, '/settings/people')
  await button(other, 'Edit Ada').click()
  await other.getByLabel('Role').press('ArrowUp')
  await sees(other, 'only another admin can give them back')
  await other.getByLabel('Role').press('ArrowUp')
  await sees(other, '1 task will fail')
  await checkAccess(other, 'a change of role')
  await button(other, 'Cancel').click()
  expect(await roleOf(ada)).toBe('ADMIN')

  await visit(page, '/settings/people')
  await confirm(page, button(page, 'Edit Ada'), 'Save', { Role: ['Viewer'] })
  await sees(other, 'Settings are for admins')
  await seesNo(other, 'New thread')
  await admin.mutate('updatePerson', { name: 'Ada', role: 'ADMIN' })
  await button(other, 'Add person').waitFor()
})

test('editing an agent starts from what it has and keeps its schemas, and retiring it names what goes with it', async () => {
  const { parley, admin, coder } = await startTeam()
  const typed = { name: 'read, then write', inputSchema: { type: 'object' } }
  const lead = { name: 'Lead', description: 'Leads', grants: ['plan'], canSpawn: true }
  const register = async (by, input) =>
    new Client(() => parley.url, (await by.mutate('registerAgent', input, 'token')).token, input.name)
  const spawner = await register(admin, { ...lead, capabilities: [typed, { name: 'old', tags: ['x'] }] })
  const helper = await register(spawner, { name: 'Helper', canSpawn: true })
  await coder.delegate(await register(helper, { name: 'Scout' }))
  const page = await openAs(admin, '/agents')
  const read = async () =>
    (await admin.query('{ agent(name: "Lead") { description grants canSpawn capabilities { name inputSchema } } }'))
      .agent

  await confirm(page, button(page, 'Register agent'), 'Edit that agent', { Name: 'lead' })
  const values = () =>
    page
      .locator('dialog input')
      .evaluateAll((all) => all.map((one) => (one.type === 'checkbox' ? one.checked : one.value)))
  await expect.poll(values).toEqual(['Leads', 'read, then write, old', 'plan', true, true])
  await checkAccess(page, 'editing an agent')
  await page.getByRole('dialog').getByLabel('Capabilities').fill('read, then write, new')
  await page.getByLabel('Grants').fill('')
  await page.getByLabel('It may register agents').uncheck()
  await admin.mutate('updateAgent', { name: 'Lead', description: 'Leads well' })
  await button(page, 'Update agent').click()
  await expect.poll(read).toEqual({
    description: 'Leads well',
    grants: null,
    canSpawn: false,
    capabilities: [typed, { name: 'new', inputSchema: null }],
  })

  await page.locator('summary').getByText('Lead', { exact: true }).click()
  await sees(page, 'May ask others for anything')
  await button(page, 'Edit').click()
  await page.getByLabel('It may delegate work').uncheck()
  await button(page, 'Update agent').click()
  await sees(page, 'May ask others for: nothing')

  await button(page, 'Retire').click()
  await sees(page, '2 spawned agents will retire too: Scout (1 task), Helper.')
  await sees(page, '1 task will fail')
})
