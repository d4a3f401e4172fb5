import { expect, test } from 'vitest'
import { escalate, startTeam, waitFor } from '../support/asks.js'
import { refusal } from '../support/client.js'

const TIMES = 'escalatesAt expiresAt'

test("a workspace sets every ask's times, for new asks and for itself alone", async () => {
  const { admin, coder, security, configure, at } = await startTeam()
  const earlier = await coder.consult(security)
  await configure({
    dispatcher: 'Architect',
    settings: {
      urgentEscalationSeconds: 1,
      highEscalationSeconds: 2,
      mediumEscalationSeconds: 3,
      dispatcherEscalationSeconds: 4,
      askExpirySeconds: 10,
      lowAskExpirySeconds: 20,
      peopleAskExpirySeconds: 30,
    },
  })
  const consult = (priority) => coder.consult(security, 'Well?', { ask: { priority } })

  for (const [ask, escalatesAt, expiresAt] of [
    [earlier, at(120), at(1800)],
    [await consult('URGENT'), at(1), at(10)],
    [await consult('HIGH'), at(2), at(10)],
    [await consult('MEDIUM'), at(3), at(10)],
    [await consult('LOW'), null, at(20)],
    [await escalate(coder), at(4), at(30)],
    [await coder.consult(null), at(0), at(30)],
  ]) {
    expect(await coder.ask(ask, TIMES)).toEqual({ escalatesAt, expiresAt })
  }
  const stranger = await admin.workspace('elsewhere')
  expect(await stranger.ask(await stranger.consult(await stranger.agent('Coder')), TIMES)).toEqual({
    escalatesAt: at(120),
    expiresAt: at(1800),
  })
})

test('a workspace sets the time left to relay an answer', async () => {
  const { architect, coder, tester, configure, at, goTo } = await startTeam()
  await configure({ settings: { relaySeconds: 5 } })
  const held = await architect.consult(coder, 'Well?', { ask: { expireAfterSeconds: 10 } })
  const relayed = await coder.consult(tester, 'Well?', { ask: { causedBy: held.id } })
  await goTo(100)
  await tester.answer(relayed)

  expect(await architect.ask(held, 'expiresAt')).toEqual({ expiresAt: at(105) })
})

test('a workspace sets when threads stall and time out', async () => {
  const { architect, coder, configure, at, goTo } = await startTeam()
  await configure({ settings: { stallSeconds: 5, idleTimeoutSeconds: 10, timeoutSeconds: 15 } })
  const thread = await architect.delegate(coder)

  await goTo(5)
  expect(await architect.thread(thread, 'stalledAt deadlineAt')).toEqual({ stalledAt: at(5), deadlineAt: at(15) })
  await goTo(10)
  expect((await architect.thread(thread)).status).toBe('TIMEOUT')
})

test('a workspace sets how long waits last', async () => {
  const { clock, coder, security, configure } = await startTeam()
  await configure({ settings: { waitSeconds: 13, maxWaitSeconds: 17 } })
  const ask = await coder.consult(security)

  for (const [asked, lasts] of [
    [undefined, 13],
    [50, 17],
  ]) {
    const ended = waitFor(coder, 'Ask', ask, '', asked)
    await expect.poll(() => clock.hasTimerIn(lasts)).toBe(true)
    await clock.advance(lasts)
    expect(await ended).toEqual({ outcome: 'TIMED_OUT' })
  }
})

test('a workspace sets the uncertainties, and null restores a default', async () => {
  const { architect, coder, configure } = await startTeam()
  const thread = await architect.delegate(coder)
  const complete = () => coder.close(thread, 'COMPLETED', { uncertainty: 0.25 })
  await configure({ settings: { optionalUncertainty: 0.1, mandatoryUncertainty: 0.2 } })
  expect((await refusal(complete())).code).toBe('CONSULTATION_REQUIRED')

  await configure({ settings: { mandatoryUncertainty: null } })
  expect((await coder.query('{ consultationAdvice(uncertainty: 0.1) { need } }')).consultationAdvice.need).toBe(
    'OPTIONAL',
  )
  expect((await complete()).status).toBe('COMPLETED')
})

test('a setting that makes no sense is refused by name, and changes nothing', async () => {
  const { admin, configure } = await startTeam()
  for (const [name, value] of [
    ['stallSeconds', 0],
    ['askExpirySeconds', -1],
    ['timeoutSeconds', 1e300],
    ['mandatoryUncertainty', 2],
    ['optionalUncertainty', 0.9],
  ]) {
    expect(await refusal(configure({ dispatcher: 'Architect', settings: { [name]: value } }))).toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringContaining(name),
    })
  }
  expect((await admin.query('{ workspace { dispatcher { name } settings { stallSeconds } } }')).workspace).toEqual({
    dispatcher: null,
    settings: { stallSeconds: 90 },
  })
})
