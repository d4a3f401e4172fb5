import { describe, expect, test } from 'vitest'
import { broadcast } from '../support/asks.js'
import { button, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'
import { cliOf } from '../support/cli.js'

describe('counts and the record', () => {
  test('a broadcast is counted whole under a filter, and Updates shows the latest, each with its outcome', async () => {
    const { admin, architect, coder } = await startTeam()
    const asked = [coder, ...(await admin.agents('Ann', 'Bob', 'Cy'))]
    const { consultations } = await broadcast(architect, asked, { question: 'Is it ready?' })
    for (const i of [0, 1]) await asked[i].answer(consultations[i])
    const vote = await broadcast(architect, asked.slice(1), { question: 'Ship it?', ask: { needsApproval: true } })
    for (const [i, decision] of ['APPROVED', 'REJECTED', 'REJECTED'].entries())
      await admin.answer(vote.consultations[i], '', { decision })
    const page = await openAs(admin, '/consultations?status=answered')
    await page.getByRole('link', { name: /Open.*Is it ready.*4 consultants.*2 of 4 answered/ }).waitFor()
    await page.getByRole('link', { name: /Rejected.*Ship it.*2 of 3 rejected/ }).waitFor()

    const chatty = await admin.delegate(coder, 'Keep me posted')
    const messages = Array.from({ length: 250 }, () => ({ threadId: chatty.id, type: 'CHAT', content: 'Still here' }))
    await coder.mutate('sendMessages', { messages })
    await coder.send(await admin.delegate(coder, 'Bake'), 'COMPLETION', 'Done')
    await coder.close(await admin.delegate(coder, 'Brew'), 'FAILED')
    await visit(page, '/')
    const rows = page.getByRole('region', { name: 'Updates' }).getByRole('listitem')
    await sees(rows.filter({ hasText: 'Bake' }), /^Completed/)
    await sees(rows.filter({ hasText: 'Brew' }), /^Failed/)
    await sees(page, 'The latest of 252 unread items')
    await button(page, 'Dismiss all').click()
    await seesNo(page, 'Keep me posted')
    expect(await admin.inbox()).toEqual([])
  })

  test("the transcript says who did what, and shows a program's output as it is", async () => {
    const { parley, admin, architect, coder, thread } = await startTeam()
    const threadId = thread.id
    await coder.send(thread, 'CHAT', 'In __init__.py, 2*3*4 is **wrong**')
    await admin.answer(await coder.consult(null, 'May I run make?', { threadId, ask: { needsApproval: true } }), '', {
      decision: 'APPROVED',
    })
    await parley.clock.advance(1)
    const page = await openAs(admin, `/threads/${threadId}`)
    const log = page.getByRole('log')
    await sees(log, 'In __init__.py, 2*3*4 is wrong')

    const output = '# total\n- **/*.py  *a*  \\_'
    const working = cliOf(admin)(['work', '--as', 'Printer', '--', process.execPath, '-p', JSON.stringify(output)])
    await working.shows('is ready')
    await admin.mutate('extendThread', { threadId, seconds: 600 })
    await architect.mutate('reassignThread', { threadId, child: 'Printer' })
    await expect.poll(() => log.getByRole('article').last().locator('.prose').textContent()).toBe(output)
    await expect
      .poll(() => log.getByRole('note').allInnerTexts())
      .toEqual(
        [
          'admin approved the request of Dir-Code: May I run make?',
          'admin extended the deadline by 10m.',
          'Architect reassigned the task from Dir-Code to Printer.',
        ].map((line) => expect.stringContaining(line)),
      )
  })
})
