import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, question, startTeam } from '../support/asks.js'
import { refusal } from '../support/client.js'
import { startStage } from '../support/stages.js'
import { worker } from '../support/workers.js'

const NIGHT = { run: 'night' }
const runOf = async (client, fields, key = 'night') => (await client.query(`{ run(key: "${key}") { ${fields} } }`)).run

/** Each as "KIND subject", read two at a time. */
async function blockers(client) {
  const found = []
  for (let after = 'null', more = true; more;) {
    const fields = 'nodes { kind pause { reason } wait { ask { question } thread { title } } }'
    const { nodes, pageInfo } = (
      await runOf(client, `blockers(first: 2, after: ${after}) { ${fields} pageInfo { hasNextPage endCursor } }`)
    ).blockers
    for (const { kind, wait, pause } of nodes)
      found.push(`${kind} ${(wait?.ask?.question ?? wait?.thread.title ?? pause.reason).split(' ')[0]}`)
    ;[after, more] = [JSON.stringify(pageInfo.endCursor), pageInfo.hasNextPage]
  }
  return found
}

test("a run's blockers are the ends of its chains, with what needs a person first", async () => {
  const { admin, architect, coder, tester, security, olga, goTo } = await startTeam()
  const task = (title, options = {}, child = coder) => architect.delegate(child, title, options, NIGHT)
  await task('quiet')
  await goTo(90)
  const outer = await task('outer')
  const inner = await coder.delegate(tester, 'working', {}, { outerThreadId: outer.id })
  await tester.send(inner, 'STATUS', 'Under way')
  await task('queued')
  await question(coder, await task('asking'), 'ordinary')
  await coder.consult(null, 'urgent', { threadId: (await task('escalating')).id })
  await coder.send(await task('judged', { reviewers: ['Olga'] }), 'COMPLETION', 'Done')
  await coder.send(await task('checked', { reviewers: ['Tester'] }), 'COMPLETION', 'Done')
  await task('manual', {}, olga)
  await task('limited', {}, security)
  const laptop = worker(security, 'laptop')
  await laptop.finish(await laptop.take(), { release: true, retryAfterSeconds: 600 })
  await startStage(architect, 'ship', [coder], { ...NIGHT, needsApproval: true })
  await admin.mutate('pause', { threadId: (await task('held')).id })
  await coder.send(await task('finished'), 'COMPLETION', 'Done')

  const all = [
    ...['PAUSE held', 'APPROVAL May', 'QUESTION urgent', 'REVIEW judged', 'PERSON_TASK manual', 'STALL quiet'],
    ...['AGENT_QUESTION ordinary', 'RETRY limited', 'AGENT_REVIEW checked', 'WORK working', 'QUEUE queued'],
  ]
  expect(await blockers(admin)).toEqual(all)
  expect((await runOf(admin, 'blockerCounts { kind needsPerson count }')).blockerCounts).toEqual(
    all.map((one, i) => ({ kind: one.split(' ')[0], needsPerson: i < 6, count: 1 })),
  )
  expect(await blockers(tester)).toEqual(['WORK working'])
  expect(await refusal(runOf(admin, 'blockers(after: "x") { nodes { kind } }'))).toMatchObject({
    code: 'INVALID_INPUT',
  })

  await admin.mutate('pause', NIGHT)
  await expect
    .poll(() => blockers(admin))
    .toEqual(['PAUSE REQUESTED', 'PAUSE held', 'APPROVAL May', 'QUESTION urgent', 'AGENT_QUESTION ordinary'])
})

test("a run's ending names the work that accounts for its outcome", async () => {
  const { admin, architect, coder, tester, at, goTo } = await startTeam()
  const ending = (key) => runOf(admin, 'outcome ending { at stage { name } thread { result error } }', key)
  const [met, failed, cancelled] = [
    await startStage(architect, 'vote', [coder, tester], { run: 'met', quorum: 1 }),
    await startStage(architect, 'build', [coder], { run: 'failed' }),
    await startStage(architect, 'ship', [coder], { run: 'cancelled' }),
  ]
  await startStage(architect, 'after', [coder], { followsStageId: failed.id })
  for (const run of ['failed', 'cancelled'])
    await coder.send(await architect.delegate(coder, 'Beside it', {}, { run }), 'COMPLETION', 'Fine')
  expect(await ending('met')).toEqual({ outcome: null, ending: null })

  await goTo(10)
  await tester.close(met.threads[1], 'FAILED', { error: 'No opinion' })
  await coder.close(failed.threads[0], 'FAILED', { error: 'No compiler' })
  await admin.mutate('cancelStage', { stageId: cancelled.id })
  await goTo(20)
  await coder.send(met.threads[0], 'COMPLETION', 'Aye')
  expect(await Promise.all(['met', 'failed', 'cancelled'].map(ending))).toMatchObject([
    { outcome: 'SUCCEEDED', ending: { at: at(20), stage: { name: 'vote' }, thread: { result: 'Aye' } } },
    { outcome: 'FAILED', ending: { at: at(10), stage: { name: 'build' }, thread: { error: 'No compiler' } } },
    { outcome: 'CANCELLED', ending: { stage: { name: 'ship' } } },
  ])
})

test("a run's changes are the diffs of its accepted results", async () => {
  const { admin, architect, coder, tester, olga } = await startTeam()
  const handIn = (thread, name) =>
    coder.send(thread, 'COMPLETION', name, { attachments: [{ name, contentType: 'text/x-diff', base64: 'Kw==' }] })
  const thread = await architect.delegate(coder, 'Build it', { reviewers: ['Olga'] }, NIGHT)
  const first = await handIn(thread, 'first.diff')
  await olga.mutate('giveVerdict', { threadId: thread.id, verdict: 'SEND_BACK', feedback: 'Again', resultId: first.id })
  const { id: resultId } = await handIn(thread, 'second.diff')
  await tester.send(await architect.delegate(tester, 'Look', {}, NIGHT), 'COMPLETION', 'Nothing to change')
  const changes = (client) => runOf(client, 'changeCount changes { nodes { diff { name } } }')
  const none = { changeCount: 0, changes: { nodes: [] } }
  expect(await changes(admin)).toEqual(none)

  await olga.mutate('giveVerdict', { threadId: thread.id, verdict: 'ACCEPT', resultId })
  expect(await changes(admin)).toEqual({ changeCount: 1, changes: { nodes: [{ diff: { name: 'second.diff' } }] } })
  expect(await changes(tester)).toEqual(none)
})

test('a consultation that is passed on stays in its run, and the asks before it tell their true expiry', async () => {
  const { admin, architect, coder, tester, olga, at, goTo } = await startTeam()
  const first = await question(coder, await architect.delegate(coder, 'Build it', {}, NIGHT), 'first')
  const second = await architect.consult(tester, 'second', { ask: { causedBy: first.id } })
  const third = await tester.consult(olga, 'third', { ask: { causedBy: second.id, expireAfterSeconds: HOUR } })
  const { waits } = await admin.query('{ waits(filter: { run: "night", forAsk: true }) { nodes { ask { id } } } }')
  expect(waits.nodes.map(({ ask }) => ask.id)).toEqual([first.id, second.id, third.id])
  expect((await blockers(admin))[0]).toBe('QUESTION third')
  const expiries = () => Promise.all([first, second].map(async (ask) => (await admin.ask(ask, 'expiresAt')).expiresAt))
  expect(await expiries()).toEqual([at(HOUR + 120), at(HOUR + 60)])

  await goTo(40 * MINUTE)
  await olga.answer(third)
  expect(await expiries()).toEqual([at(42 * MINUTE), at(41 * MINUTE)])
})

test('a person has until the deadline, and a stalled agent gets all the time by which it is extended', async () => {
  const { admin, architect, coder, olga, at, goTo } = await startTeam()
  const [manual, quiet] = [await architect.delegate(olga), await architect.delegate(coder)]
  const waitOf = async ({ id }) =>
    (await admin.query(`{ waits(filter: { threadId: "${id}" }) { nodes { next nextAt explanation } } }`)).waits.nodes[0]
  await goTo(20 * MINUTE)
  await admin.mutate('extendThread', { threadId: quiet.id, seconds: HOUR })
  await goTo(110 * MINUTE - 1)
  expect(await waitOf(quiet)).toMatchObject({ next: 'TIMEOUT', nextAt: at(110 * MINUTE) })
  expect(await waitOf(manual)).toEqual({
    next: 'TIMEOUT',
    nextAt: at(DAY),
    explanation: expect.not.stringContaining('worker'),
  })
  const state = 'status stalledAt idleTimeoutSeconds'
  expect(await admin.thread(manual, state)).toEqual({ status: 'ACTIVE', stalledAt: null, idleTimeoutSeconds: null })

  await admin.mutate('reassignThread', { threadId: manual.id, child: 'Coder' })
  await goTo(140 * MINUTE)
  expect((await admin.thread(manual, state)).status).toBe('TIMEOUT')
})
