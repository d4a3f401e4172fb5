import { expect, test } from 'vitest'
import { EventKind } from '../../src/store/models.js'
import { refusal } from '../support/client.js'
import { sendAll, startHooked, startReceiver, subscribe, toldTo, verified } from '../support/webhooks.js'
import { worker } from '../support/workers.js'

async function startChannel(kinds: string[], settings = {}) {
  const world = await startHooked(settings)
  const channel = await startReceiver(200)
  return { ...world, channel, hook: await subscribe(world.admin, channel, { kinds, format: 'SLACK' }) }
}

const textsOf = ({ blocks }) => blocks.flatMap((block) => block.elements ?? block.text)

test('a person reads who asks whom what, what happens next, and how it ended', async () => {
  const { admin, architect, coder, clock, channel, hook } = await startChannel(['ASK_ESCALATED', 'ASK_RESOLVED'])
  const thread = await architect.delegate(coder, 'Add a login page')
  const expiry = new Date(clock.now() + 1_800_000).toISOString()
  const { ask } = await coder.send(thread, 'QUESTION', 'Passwords?\nOr SSO?', {
    ask: { choices: ['passwords', 'SSO'] },
  })
  await clock.advance(120)
  await hook.reaches({ lastDeliveredAt: expect.any(String) })
  await admin.answer(ask, 'SSO')
  await sendAll(clock, hook)

  const [asked, answered] = (await channel.got(2)).map((request) => verified(hook.secret, request))
  expect(asked.text.split('\n')).toEqual([
    'A person is needed. Coder asks Architect:',
    '│ Passwords?',
    '│ Or SSO?',
    'Choices: passwords | SSO',
    `Coder waits for an answer from Architect. It has not been acknowledged. It expires at ${expiry}, and the asker then goes on with its best guess.`,
    `default · “Add a login page” · MEDIUM · ${ask.id}`,
  ])
  expect(
    textsOf(asked)
      .map(({ text }) => text)
      .join('\n'),
  ).toBe(asked.text)
  expect(answered.text).toContain('Coder asked Architect:\n│ Passwords?\n│ Or SSO?\nadmin answered: “SSO”')
})

test("users' text mentions nobody, links nowhere, passes for nobody, and fits Slack's limits", async () => {
  const { admin, architect, channel } = await startChannel(['ASK_ESCALATED'])
  const markup = '<!channel> <@U1> <https://a.test|click> @here [click](https://a.test) &lt;'
  const sly = await admin.agent(markup)
  const thread = await architect.delegate(sly, markup)
  await sly.send(thread, 'ESCALATION', `${markup}\rFORGED\u2028FORGED${'&'.repeat(5000)}`, {
    ask: { choices: [`${markup}\nFORGED`] },
  })

  const [{ json }] = await channel.got(1)
  expect(json).toMatchObject({ mrkdwn: false, unfurl_links: false, text: expect.stringContaining('&lt;!channel&gt;') })
  for (const { type, text } of textsOf(json)) expect([type, text.length <= 3000]).toEqual(['plain_text', true])
  for (const { text } of [json, ...textsOf(json)]) expect(text).not.toMatch(/[<>]|@\w|\]\(|&(?!amp;|lt;|gt;)|^FORGED/m)
})

test('every kind of event is told in words, also once its thread is deleted', async () => {
  // Those about storage carry their own words.
  const kinds = Object.values(EventKind).filter((kind) => !/^(QUOTA|RETENTION)_/.test(kind))
  const { admin, architect, coder, clock, channel, hook } = await startChannel(kinds)
  const sent = () => sendAll(clock, hook)
  const start = await admin.cursor()
  await admin.mutate('updateWorkspace', { settings: { maxLapsedClaims: 1 } })
  await admin.agent('Temp')
  await admin.mutate('registerAgent', { name: 'Temp', description: 'Helps', capabilities: [{ name: 'help' }] })
  await admin.mutate('retireAgent', { name: 'Temp' })
  await refusal(coder.person('Olga'))
  await admin.person('Vic', 'VIEWER')
  const tasks = [{ child: 'Coder', content: 'Build it' }]
  const { stage } = await architect.mutate('startStage', { name: 'Build', tasks }, 'stage { threads { nodes { id } } }')
  const [thread] = stage.threads.nodes
  await coder.mutate('claimInbox', {})
  await architect.mutate('addParticipant', { threadId: thread.id, name: 'admin' })
  await sent()
  await clock.advance(90)
  await coder.consult(admin, 'Ship it?', { ask: { needsApproval: true } })
  await architect.answer((await coder.send(thread, 'QUESTION', 'Which?')).ask)
  await coder.send(thread, 'COMPLETION', 'Built')
  await sent()
  const other = await architect.delegate(coder)
  const builder = worker(coder, 'a')
  await builder.finish(await builder.take(), { release: true })
  await architect.send(other, 'CHAT', 'Hurry')
  await builder.finish(await builder.take(), { reply: 'Done' })
  await sent()
  await architect.mutate('deleteThread', { threadId: thread.id })
  await sent()
  const events = await admin.events({}, start)
  expect(new Set(events.map(({ kind }) => kind))).toEqual(new Set(kinds))
  await hook.call('retryWebhook', { fromEventId: events[0].id })

  await sent()
  const texts = toldTo(channel)
  expect(texts).toHaveLength(events.length * 2)
  expect(texts.join('\n')).not.toMatch(/null|undefined/)
  expect(texts.slice(events.length).join('\n')).not.toMatch(/Which\?|Built/)
  expect(texts.map((text) => text.split('\n')[0])).toEqual(
    expect.arrayContaining([
      'Architect delegates work to Coder:',
      'Coder has gone quiet in the thread “Build it”.',
      'A person is needed. The workers of Coder keep failing on an inbox item, and have stopped trying.',
      'Coder asks for an approval:',
      "Coder's work for Architect is complete.",
      'The stage “Build” succeeded: 1 of its 1 tasks completed.',
    ]),
  )
})

const chats = (thread, count: number, content = (i: number) => `note ${i}`) =>
  Array.from({ length: count }, (_, i) => ({ threadId: thread.id, type: 'CHAT', content: content(i) }))

test('webhooks that share an address post once a second between them, and tell a burst whole and in order', async () => {
  const { admin, architect, coder, clock, channel, hook } = await startChannel(['MESSAGE_SENT'])
  const times = []
  channel.answer = (response) => times.push(clock.now()) && response.end()
  const other = await subscribe(admin, channel, { kinds: ['THREAD_CREATED'], format: 'SLACK' })
  const thread = await architect.delegate(coder)
  await coder.mutate('sendMessages', { messages: chats(thread, 25, (i) => `note ${i} ${'&'.repeat(3000)}`) })
  await sendAll(clock, hook, other)

  expect(times.length).toBeLessThanOrEqual(5)
  for (const [i, time] of times.slice(1).entries()) expect(time - times[i]).toBeGreaterThanOrEqual(1000)
  expect(toldTo(channel).flatMap((text) => /note (\d+)/.exec(text)?.[1] ?? [])).toEqual(
    [...Array(25).keys()].map(String),
  )
  expect(toldTo(channel)).toHaveLength(27)
  for (const { json } of channel.requests)
    expect([json.blocks.length <= 50, json.text.length < 13_000]).toEqual([true, true])
})

test.for([{ kinds: ['MESSAGE_SENT', 'CONSULTATION_OPENED'] }, { inbox: 'admin' }])(
  'an approval behind a flood is in the next post, which counts the rest: %j',
  async (follows) => {
    const { admin, architect, coder } = await startHooked()
    const channel = await startReceiver(200)
    const thread = await admin.delegate(coder)
    const hook = await subscribe(admin, channel, { ...follows, format: 'SLACK' })
    await hook.call('updateWebhook', { paused: true })
    await coder.mutate('sendMessages', { messages: chats(thread, 300) })
    await architect.consult(admin, 'Drop the table?', { ask: { needsApproval: true } })
    await coder.send(thread, 'QUESTION', 'Which colour?')
    await hook.call('updateWebhook', { paused: false })

    await hook.reaches({ pendingCount: 0 })
    expect(channel.requests).toHaveLength(1)
    expect(toldTo(channel)).toEqual([
      expect.stringContaining('Architect asks for an approval:\n│ Drop the table?'),
      expect.stringContaining('Which colour?'),
      expect.stringMatching(/^More happened.*\n(message sent|chat): 300\n/),
    ])
  },
)

test('Retry-After holds every webhook of the address, and no longer than it asks', async () => {
  const { admin, architect, coder, clock, channel, hook } = await startChannel(['AGENT_REGISTERED'])
  const other = await subscribe(admin, channel, { kinds: ['MESSAGE_SENT'], format: 'SLACK' })
  const times = []
  channel.answer = (response) =>
    response.writeHead(times.push(clock.now()) === 1 ? 429 : 200, { 'retry-after': 3 }).end()
  await admin.agent('Tester')
  await hook.reaches({ failureCount: 1 })
  await architect.delegate(coder)
  for (let second = 0; second < 3; second++) await other.state().then(() => clock.advance(1))
  // The clock stands still until a post has been answered, since the rest before the next is counted from then.
  await expect
    .poll(async () => (await hook.state()).lastDeliveredAt ?? (await other.state()).lastDeliveredAt)
    .toBeTruthy()
  await clock.advance(1)
  await channel.got(3)
  expect(times.map((time) => time - times[0])).toEqual([0, 3000, 4000])
})

test('when a post of several events is refused, only the one at fault is skipped', async () => {
  const { architect, coder, clock, channel, hook } = await startChannel(['MESSAGE_SENT'])
  const taken = []
  channel.answer = (response, { json }) => {
    if (!json.text.includes('note 1')) taken.push(...(json.text.match(/note \d/g) ?? []))
    response.writeHead(json.text.includes('note 1') ? 400 : 200).end()
  }
  const thread = await architect.delegate(coder)
  await coder.mutate('sendMessages', { messages: chats(thread, 3) })
  await expect
    .poll(async () => {
      const { nextAttemptAt, pendingCount, skippedCount } = await hook.state()
      if (clock.hasTimerIn(1)) await clock.advance(1)
      else if (Date.parse(nextAttemptAt) > clock.now())
        await clock.advance((Date.parse(nextAttemptAt) - clock.now()) / 1000)
      return [pendingCount, skippedCount]
    })
    .toEqual([0, 1])
  expect(taken).toEqual(['note 0', 'note 2'])
})
