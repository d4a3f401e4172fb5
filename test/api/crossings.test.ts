// Two people act on the same thing, and the second is told what stood.
import { expect, test } from 'vitest'
import { question, startTeam } from '../support/asks.js'
import { refusal } from '../support/client.js'

const resultIn = async (client, thread) => (await client.thread(thread, 'review { resultId }')).review.resultId

test('the second decision on an approval is refused with the first, and who made it', async () => {
  const { admin, clock, architect, coder, olga } = await startTeam()
  const thread = await architect.delegate(coder)
  const approval = { needsApproval: true }
  const asks = [await question(coder, thread, 'May I?', approval), await coder.consult(null, 'And?', { ask: approval })]
  for (const ask of asks) await olga.answer(ask, '', { decision: 'APPROVED' })
  await coder.send(thread, 'COMPLETION', 'Done')
  for (const ask of asks)
    expect(await refusal(admin.answer(ask, '', { decision: 'REJECTED' }))).toMatchObject({
      code: 'CONFLICT',
      message: '"Olga" has already approved this, which is final.',
      decision: 'APPROVED',
      answeredBy: 'Olga',
    })

  const late = await coder.consult(null, 'Now?', { ask: { ...approval, expireAfterSeconds: 5 } })
  await clock.advance(6)
  await expect.poll(() => admin.ask(late)).toMatchObject({ status: 'EXPIRED' })
  expect((await refusal(admin.answer(late, '', { decision: 'APPROVED' }))).message).toMatch(/already expired/)
})

test('an acceptance that crosses a send-back is refused, and a remark never replaces the result', async () => {
  const { admin, architect, coder, olga } = await startTeam()
  const [thread, other] = [await architect.delegate(coder), await architect.delegate(coder)]
  await coder.send(thread, 'COMPLETION', 'First', { keepOpen: true })
  const accept = { threadId: thread.id, verdict: 'ACCEPT', resultId: await resultIn(admin, thread) }
  await olga.send(thread, 'CHAT', 'Add tests')
  for (const late of [() => admin.close(thread, 'COMPLETED'), () => admin.mutate('giveVerdict', accept)])
    expect((await refusal(late())).message).toMatch(/^"Olga" has asked for changes/)

  await coder.send(thread, 'COMPLETION', 'Second', { keepOpen: true })
  const objection = { ...accept, verdict: 'SEND_BACK', feedback: 'No', resultId: await resultIn(admin, thread) }
  expect(await admin.close(thread, 'COMPLETED', { result: 'Looks good' })).toMatchObject({ result: 'Second' })
  expect((await admin.thread(thread, 'verdicts { content }')).verdicts.at(-1)).toEqual({ content: 'Looks good' })
  for (const late of [() => olga.close(thread, 'FAILED'), () => olga.mutate('giveVerdict', objection)])
    expect((await refusal(late())).message).toMatch(/^admin accepted the result/)

  await coder.send(other, 'COMPLETION', 'Only', { keepOpen: true })
  await architect.send(other, 'CHAT', 'Thank you')
  expect(await architect.close(other, 'COMPLETED')).toMatchObject({ result: 'Only' })
})

test('two acceptances that cross do not pass two reviewers', async () => {
  const { admin, architect, coder, olga } = await startTeam()
  const thread = await architect.delegate(coder, 'Build it', { reviewers: ['Tester', 'Security'] })
  await coder.send(thread, 'COMPLETION', 'Done')
  const accept = { threadId: thread.id, verdict: 'ACCEPT', resultId: await resultIn(admin, thread), verdictCount: 0 }
  await olga.mutate('giveVerdict', accept)
  expect((await refusal(admin.mutate('giveVerdict', accept))).message).toMatch(/^"Olga" has accepted the result/)
  expect(await admin.thread(thread)).toMatchObject({ status: 'ACTIVE', waitingOn: { name: 'Security' } })
})
