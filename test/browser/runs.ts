import { describe, expect, test } from 'vitest'
import { checkAccess } from '../support/accessibility.js'
import { button, confirm, file, openAs, sees, seesNo, startTeam, visit } from '../support/browser.js'
import { startStage } from '../support/stages.js'
import { worker } from '../support/workers.js'

const OPTIONS = { locale: 'en-US', reducedMotion: 'reduce' }
const RUN = { run: 'release-42' }
const region = (page, name) => page.getByRole('region', { name, exact: true })
const pathOf = async (admin, thread) => `/runs/${(await admin.thread(thread, 'run { id }')).run.id}`

describe("a run's page", () => {
  test('its timeline, graph and waits follow a pipeline', async () => {
    const { admin, architect, coder, thread } = await startTeam()
    const tester = await admin.agent('Tester')
    const build = await startStage(coder, 'build', [tester], { outerThreadId: thread.id })
    await startStage(coder, 'check', [tester], { followsStageId: build.id })
    const [task] = build.threads
    await tester.delegate(architect, 'A piece of the build', {}, { outerThreadId: task.id })
    const { ask } = await tester.send(task, 'QUESTION', 'Which compiler?')
    await coder.consult(architect, 'Which do we license?', { ask: { causedBy: ask.id } })

    const page = await openAs(admin, '/runs')
    await page.getByRole('link', { name: /release-42.*Running · 3 active/ }).click()
    await sees(region(page, 'What it is waiting for'), 'Tester has asked Dir-Code.')
    await expect
      .poll(() => region(page, 'Timeline').locator('bdi').allTextContents())
      .toEqual([
        ...['Add a login page', 'Dir-Code', 'build', 'Do the build', 'Tester'],
        ...['A piece of the build', 'Architect', 'check'],
      ])
    await button(page, 'Who waits on whom').click()
    await expect
      .poll(() => region(page, 'Who waits on whom').innerText())
      .toMatch(/Tester.*Dir-Code.*Which compiler\?.*not seen yet · goes to people in.*Which do we license\?/s)

    await button(page, 'Graph').click()
    const graph = region(page, 'Graph')
    const [root, first, second, piece] = await Promise.all(
      ['Add a login page', 'build', 'check', 'A piece of the build'].map((text) =>
        graph.getByText(text, { exact: true }).boundingBox(),
      ),
    )
    expect([root.x < first.x, first.x < second.x, first.y === second.y, piece.y > second.y]).not.toContain(false)
    await tester.send(task, 'COMPLETION', 'Built')
    await sees(graph, 'Do the check')
    await confirm(page, button(graph, 'Cancel the stage check'), 'Cancel stage')
    await graph.getByRole('img', { name: 'Cancelled' }).waitFor()
  })

  test("among 1,000 threads the blocker is on a phone's first screen, and the rest is folded", async () => {
    const { admin, coder, thread } = await startTeam()
    const tester = await admin.agent('Tester')
    const tasks = []
    for (const [name, count] of Object.entries({ early: 500, late: 499 })) {
      const parts = Array.from({ length: count }, (_, i) => ({ child: 'Tester', content: `Part ${i} ${name}` }))
      const input = { name, tasks: parts, outerThreadId: thread.id }
      tasks.push(
        ...(await coder.mutate('startStage', input, 'stage { threads(first: 500) { nodes { id } } }')).stage.threads
          .nodes,
      )
    }
    const messages = tasks.slice(0, 500).map(({ id }) => ({ threadId: id, type: 'COMPLETION', content: 'Done' }))
    await tester.mutate('sendMessages', { messages })
    const { ask } = await tester.send(tasks.at(-1), 'ESCALATION', 'May I drop the table?', {
      ask: { needsApproval: true },
    })

    const page = await openAs(admin, await pathOf(admin, thread), { ...OPTIONS, viewport: { width: 360, height: 640 } })
    const approve = button(region(page, 'What holds it up'), 'Approve')
    const { y, height } = await approve.boundingBox()
    expect(y + height).toBeLessThan(640)
    await sees(region(page, 'Outcome'), 'Waiting for an approval')
    await sees(page, 'Threads: 500 completed · 500 active')
    await sees(page, '1 to approve · 498 queued')

    const timeline = region(page, 'Timeline')
    await sees(timeline, 'Part 498 late')
    expect(await timeline.getByRole('listitem').count()).toBeLessThan(15)
    await button(timeline, 'Show more: 491 queued').click()
    await button(timeline, 'Show more: 441 queued').scrollIntoViewIfNeeded()
    expect((await timeline.locator('.axis').boundingBox()).y).toBe((await page.locator('.scroll').boundingBox()).y)
    await button(timeline, 'What is inside early').click()
    await sees(timeline, 'Part 49 early')

    await button(page, 'Who waits on whom').click()
    const waits = region(page, 'Who waits on whom')
    await sees(waits.getByRole('listitem').first(), 'May I drop the table?')
    await button(waits, 'Show more').click()
    await expect.poll(() => waits.getByRole('listitem').count()).toBe(100)
    await approve.click()
    await sees(region(page, 'What held it up'), 'Approved by admin')
    expect(await admin.ask(ask, 'decision')).toEqual({ decision: 'APPROVED' })
  })

  test('each thing that holds it up has its action, and then it tells its result and what to merge', async () => {
    const { parley, admin, architect, coder, thread } = await startTeam()
    await parley.clock.advance(90)
    const manual = await architect.delegate(admin, 'Sign the release', {}, RUN)
    const paused = await architect.delegate(coder, 'Write the notes', {}, RUN)
    await admin.mutate('pause', { threadId: paused.id })
    const page = await openAs(admin, '/runs', OPTIONS)
    await page.getByRole('link', { name: /Partly paused/ }).click()
    const held = region(page, 'What holds it up')
    await sees(held, /Architect has given it to admin.*times out in (1d|23h 59m)/)
    await sees(held, /Dir-Code has not taken it up\. No worker is connected.*times out in 28m/)
    await checkAccess(page, 'a run that is held up')
    await confirm(page, button(held, 'Extend'), 'Extend')
    expect(await admin.thread(thread, 'idleTimeoutSeconds')).toEqual({ idleTimeoutSeconds: 5400 })
    await button(held, 'Resume').click()
    await sees(region(page, 'Outcome'), 'Waiting for a person')

    const diff =
      'diff --git a/login.ts b/login.ts\n--- a/login.ts\n+++ b/login.ts\n@@ -1 +1,2 @@\n--- old\n+new\n+newer\n'
    const changed = (runBranch) => ({
      metadata: { git: { runBranch } },
      attachments: [file('changes.diff', 'text/x-diff', diff)],
    })
    await admin.send(manual, 'COMPLETION', 'Signed')
    await coder.send(thread, 'COMPLETION', 'It is at /login', changed('parley/x; rm -rf ~'))
    await coder.send(paused, 'COMPLETION', 'The notes are written', changed('parley/release-42'))
    await sees(region(page, 'Outcome'), 'Succeeded')
    await sees(region(page, 'Result'), 'The notes are written')
    await expect
      .poll(() => region(page, 'What changed').innerText())
      .toMatch(/login\.ts\s+\+2\s+−1.*accepted work is on parley\/release-42\.\s+parley merge release-42/s)
    await button(page, 'See 2 diffs').click()
    await sees(region(page, 'Diffs'), '+newer')
    await sees(region(page, 'Diffs'), 'git diff HEAD...parley/release-42')
    await checkAccess(page, 'a run that has succeeded')

    const link = new URL(await page.getByRole('link', { name: 'Open in GraphiQL' }).getAttribute('href'), page.url())
    expect(link.pathname).toBe('/graphql')
    expect(await admin.query(link.searchParams.get('query'))).toMatchObject({ run: { outcome: 'SUCCEEDED' } })
  })

  test('the list of runs goes by the outcome of their stages, and not of each task', async () => {
    const { admin, architect, coder } = await startTeam()
    const tester = await admin.agent('Tester')
    for (const [run, quorum] of Object.entries({ met: 1, missed: 2 })) {
      const { threads } = await startStage(architect, 'vote', [coder, tester], { run, quorum, graceSeconds: 60 })
      await coder.send(threads[0], 'COMPLETION', 'Aye')
      await tester.close(threads[1], 'FAILED', { error: 'No opinion' })
    }
    await coder.send(await architect.delegate(coder, 'Prepare', {}, { run: 'dropped' }), 'COMPLETION', 'Ready')
    const ship = await startStage(architect, 'ship', [coder], { run: 'dropped', needsApproval: true })
    const page = await openAs(admin, '/runs', OPTIONS)
    await sees(page.getByRole('link', { name: /dropped/ }), 'Waiting for an approval')
    await admin.mutate('cancelStage', { stageId: ship.id })
    for (const [name, outcome] of Object.entries({ met: 'Succeeded', dropped: 'Cancelled', missed: 'Failed' }))
      await sees(page.getByRole('link', { name: `${outcome} ${name}` }), outcome)
    await page.getByRole('link', { name: /missed/ }).click()
    await sees(region(page, 'What went wrong'), 'No opinion')
  })
})

test('an agent that has been stopped is no longer writing', async () => {
  const { parley, admin, coder, thread } = await startTeam()
  const chat = (
    await admin.mutate('startConversation', { participants: ['Dir-Code'], content: 'Hello' }, 'thread { id }')
  ).thread
  const laptop = worker(coder, 'laptop')
  const turn = await laptop.take()
  const page = await openAs(admin)
  const stops = [
    [thread, () => laptop.finish(turn, { release: true })],
    [thread, () => admin.mutate('restartThread', { threadId: thread.id })],
    [chat, () => admin.send(chat, 'ABORT', 'Stop')],
  ]
  for (const [{ id }, stop] of stops) {
    await visit(page, `/threads/${id}`)
    await expect
      .poll(async () => {
        await coder.mutate('sendDraft', { threadId: id, delta: `About ${id}`, offset: 0 })
        return page.getByText(`About ${id}`).count()
      })
      .toBe(1)
    await sees(page, 'is writing…')
    await expect.poll(() => parley.services.gate.subscribers).toBe(4)
    await stop()
    await seesNo(page, `About ${id}`)
  }
})
