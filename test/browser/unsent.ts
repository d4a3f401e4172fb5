import { describe, expect, test } from 'vitest'
import { button, loseAnswerTo, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'
import { threadsOf } from '../support/imports.js'

const NOTES = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Some notes') }
const holds = (field, value) => expect.poll(() => field.inputValue()).toBe(value)
const place = (page, name) => page.getByRole('navigation').getByRole('link', { name })

describe('what is typed', () => {
  test('a draft keeps its addressee and files, is stored once over a reload, and is nobody else’s', async () => {
    const { admin, thread } = await startTeam()
    const [dana, eve] = [await admin.person('Dana'), await admin.person('Eve')]
    const page = await openAs(dana, `/threads/${thread.id}`)
    const message = page.getByLabel('Message', { exact: true })
    const sent = async () =>
      (
        await admin.thread(thread, 'messages { nodes { content to { name } attachments { name size } } }')
      ).messages.nodes.slice(1)
    async function sendUnanswered() {
      await loseAnswerTo(page, 'SendMessage')
      await button(page, 'Send').click()
      await sees(page.getByRole('alert'), 'cannot be reached')
    }
    await page.locator('input[type=file]').setInputFiles(NOTES)
    await page.getByRole('combobox', { name: 'To' }).selectOption('Architect')
    await message.fill('For your eyes')
    await sendUnanswered()
    await page.reload()
    await button(page, 'Remove notes.txt').waitFor()
    await button(page, 'Send').click()
    await holds(message, '')
    const attachments = [{ name: 'notes.txt', size: 10 }]
    expect(await sent()).toEqual([{ content: 'For your eyes', to: { name: 'Architect' }, attachments }])

    // The same words, written afresh, are another message.
    await message.fill('Yes')
    await sendUnanswered()
    await message.clear()
    await message.fill('Yes')
    await button(page, 'Send').click()
    await holds(message, '')
    expect(await sent()).toHaveLength(3)

    await page.locator('input[type=file]').setInputFiles(NOTES)
    await message.fill('A private thought')
    async function signInAfterRevoking(name, token) {
      const { tokens } = await admin.query('query ($name: String) { tokens(actor: $name) { nodes { id } } }', { name })
      await admin.mutate('revokeToken', { tokenId: tokens.nodes.at(-1).id })
      await page.getByLabel('Token').fill(token ?? (await admin.mutate('issueToken', { actor: name }, 'token')).token)
      await page.keyboard.press('Enter')
    }
    await signInAfterRevoking('Dana', undefined)
    await holds(message, 'A private thought')
    await signInAfterRevoking('Dana', eve.token)
    await holds(message, '')
    await seesNo(page.locator('.composer'), 'notes.txt')
    expect(await page.evaluate(() => JSON.stringify(globalThis.sessionStorage))).not.toContain('private')
  })

  test('a new task keeps every choice over a reload, and is started once', async () => {
    const { admin } = await startTeam()
    const page = await openAs(admin, '/new?to=Architect')
    await page.getByLabel('To', { exact: true }).selectOption('Dir-Code')
    await page.locator('input[type=file]').setInputFiles(NOTES)
    await page.getByLabel('Task').fill('Add a logout page')
    await page.getByText('Options').click()
    await page.getByLabel('Questions allowed').fill('2')
    await page.getByLabel('Dollars').fill('7')
    await page.getByRole('checkbox', { name: 'Architect' }).check()
    await page.getByLabel('Review rounds').fill('4')
    await loseAnswerTo(page, 'CreateThread')
    await button(page, 'Delegate').click()
    await sees(page.getByRole('alert'), 'cannot be reached')
    await page.reload()
    await sees(page, 'The result goes to Architect.')
    await button(page, 'Delegate').click()
    await sees(page.getByRole('log'), 'notes.txt')
    expect(await threadsOf(admin)).toHaveLength(2)
    expect(await admin.thread({ id: page.url().split('/').at(-1) }, 'child { name } maxQuestions')).toEqual({
      child: { name: 'Dir-Code' },
      maxQuestions: 2,
    })
    await visit(page, '/new')
    await holds(page.getByLabel('Task'), '')
    await holds(page.getByLabel('Dollars'), '')
  })

  test('a dialog outlasts its button and Back, and keys meant for a field that has gone press nothing', async () => {
    const { admin, architect, coder, thread } = await startTeam()
    const page = await openAs(admin, `/threads/${thread.id}`)
    const dialog = page.getByRole('dialog')
    await button(page, 'Abort').click()
    await dialog.getByLabel('Reason').fill('It is the wrong')
    await coder.send(thread, 'COMPLETION', 'All done')
    await sees(page.getByRole('log'), 'All done')
    await page.keyboard.type(' page')
    await button(dialog, 'Abort').click()
    await dialog.getByRole('alert').waitFor()
    await holds(dialog.getByLabel('Reason'), 'It is the wrong page')
    await page.keyboard.press('Escape')

    await place(page, 'Agents').click()
    await page.locator('summary', { hasText: 'Dir-Code' }).click()
    await button(page, 'New token').click()
    await button(dialog, 'Issue token').click()
    const token = dialog.getByLabel('Token', { exact: true })
    const secret = await token.inputValue()
    await admin.mutate('retireAgent', { name: 'Dir-Code' })
    await page.locator('summary', { hasText: 'Dir-Code' }).waitFor({ state: 'detached' })
    await page.goBack()
    await sees(dialog, 'You opened this on the page “Agents”')
    await holds(token, secret)
    await button(dialog, 'Done').click()

    const doomed = await architect.delegate(await admin.agent('Tester'), 'Soon gone')
    await visit(page, `/threads/${doomed.id}`)
    await page.getByLabel('Message', { exact: true }).fill('Please')
    await architect.close(doomed, 'ABANDONED')
    await admin.mutate('deleteThread', { threadId: doomed.id })
    await sees(page, 'There is no such thread')
    await page.keyboard.type(' go to c')
    expect(page.url()).toContain(doomed.id)
    await holds(page.getByLabel('Unsent text', { exact: true }), 'Please')
    await page.keyboard.press('Escape')
    await page.keyboard.type('gt')
    await page.waitForURL('**/threads')
  })

  test('settings keep their edits, and an import goes on, while another page shows', async () => {
    const { admin } = await startTeam()
    const page = await openAs(admin, '/settings/workspace')
    await page.getByLabel('Max depth').fill('9')
    await button(page, 'Records').click()
    const history = [
      { id: 'conv_1', title: 'An old chat', timestamp: 1733e9, messages: [{ role: 'user', text: 'Hi' }] },
    ]
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'old.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(history)) })
    let release
    const held = new Promise((resolve) => (release = resolve))
    // Its requests go over the page's socket, so it is the reading of the file that is held up.
    await page.exposeFunction('held', () => held)
    await page.evaluate(() => {
      const { held } = globalThis
      const { stream } = Blob.prototype
      Blob.prototype.stream = function () {
        return stream.call(this).pipeThrough(new TransformStream({ start: held }))
      }
    })
    await button(page, 'Import').click()
    await place(page, 'Threads').click()
    await sees(page.getByRole('status'), 'The import goes on.')
    release()
    await sees(page, 'An old chat')
    await page.getByRole('link', { name: 'See its report' }).click()
    await sees(page, '2 loaded')
    await button(page, 'Workspace').click()
    await holds(page.getByLabel('Max depth'), '9')
    await seesNo(page, 'The import has ended')
    await button(page, 'Discard').click()
    await holds(page.getByLabel('Max depth'), '16')
  })
})
