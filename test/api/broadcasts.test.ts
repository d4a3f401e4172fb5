import { expect, test } from 'vitest'
import { broadcast, listAsks, MINUTE, startTeam, waitFor } from '../support/asks.js'
import { refusal } from '../support/client.js'
import { reasonsOf } from '../support/inbox.js'

const ANSWERS = 'consultations { status answer }'

test('a broadcast asks each addressee for a review, and one wait returns with all the answers', async () => {
  const { architect, coder, tester, security, beginWait } = await startTeam()
  const sent = await broadcast(architect, [tester, coder, security])
  expect(sent.consultations).toMatchObject(
    ['Tester', 'Coder', 'Security'].map((name) => ({ type: 'REVIEW', broadcastId: sent.id, to: { name } })),
  )

  await security.answer(sent.consultations[2], 'Safe')
  await tester.answer(sent.consultations[0], 'Tested')
  expect((await waitFor(architect, 'Broadcast', sent, '', 0)).outcome).toBe('TIMED_OUT')
  const { ended } = await beginWait(architect, 'Broadcast', sent, ANSWERS)
  await coder.answer(sent.consultations[1], 'Clean')

  expect(await ended).toEqual({
    outcome: 'READY',
    consultations: ['Tested', 'Clean', 'Safe'].map((answer) => ({ status: 'ANSWERED', answer })),
  })
})

test('a broadcast is ready when one addressee answers, one retires and one never speaks', async () => {
  const { admin, architect, coder, tester, security, goTo } = await startTeam()
  const sent = await broadcast(architect, [coder, tester, security])
  await coder.answer(sent.consultations[0])
  await admin.mutate('retireAgent', { name: 'Tester' })
  await goTo(30 * MINUTE)

  expect(await waitFor(architect, 'Broadcast', sent, ANSWERS)).toEqual({
    outcome: 'READY',
    consultations: [
      { status: 'ANSWERED', answer: 'Yes' },
      { status: 'CANCELLED', answer: null },
      { status: 'EXPIRED', answer: null },
    ],
  })
})

test('a broadcast that cannot go to everybody goes to nobody', async () => {
  const { admin, architect, coder, tester, security } = await startTeam()
  const unanswered = await security.consult(architect)
  const crowd = Array.from({ length: 501 }, (_, i) => ({ name: `Agent ${i}` }))

  for (const [to, code, input] of [
    [[coder, { name: 'Nobody' }], 'NOT_FOUND'],
    [[coder, { name: 'CODER' }], 'INVALID_INPUT'],
    [[coder, architect], 'CONSULTATION_LOOP'],
    [[coder, security], 'DEADLOCK'],
    [[coder, tester], 'INVALID_INPUT', { type: 'ESCALATION' }],
    [[], 'INVALID_INPUT'],
    [crowd, 'TOO_LARGE'],
    [crowd.slice(1), 'TOO_LARGE', { context: 'x'.repeat(100_000) }],
  ]) {
    expect((await refusal(broadcast(architect, to, input))).code).toBe(code)
  }
  expect(await listAsks(admin)).toEqual([unanswered.id])
  expect(await reasonsOf(coder)).toEqual([])
  // The refused broadcasts left no edge behind either.
  expect((await coder.consult(architect)).status).toBe('OPEN')
})

test('an addressee sees only its own part of a broadcast, and a bystander none', async () => {
  const { architect, coder, tester, security } = await startTeam()
  const sent = await broadcast(architect, [coder, tester])
  await architect.consult(coder)

  expect(await listAsks(architect, { broadcastId: sent.id })).toEqual(sent.consultations.map(({ id }) => id))
  expect(await listAsks(coder, { broadcastId: sent.id })).toEqual([sent.consultations[0].id])
  expect((await waitFor(coder, 'Broadcast', sent, ANSWERS, 0)).consultations).toHaveLength(1)
  expect((await refusal(waitFor(security, 'Broadcast', sent))).code).toBe('NOT_FOUND')
})

test('a broadcast sent again with its key is the same broadcast, also after a restart', async () => {
  const { parley, architect, coder, tester } = await startTeam()
  const sent = await broadcast(architect, [tester, coder], { idempotencyKey: 'review' })
  await parley.restart()

  expect(await broadcast(architect, [tester, coder], { idempotencyKey: 'review' })).toEqual(sent)
  expect(await reasonsOf(coder)).toEqual(['ASK'])
})
