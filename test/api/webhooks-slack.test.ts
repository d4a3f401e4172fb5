import { expect, test } from 'vitest'
import { EventKind } from '../../src/store/models.js'
import { refusal } from '../support/client.js'
import { startHooked, startReceiver, subscribe, verified } from '../support/webhooks.js'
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
  const sent = () => hook.reaches({ pendingCount: 0 })
  const start = await admin.cursor()
  await admin.mutate('updateWorkspace', { settings: { maxLapsedClaims: 1 } })
  await admin.agent('Temp')
  await admin.mutate('registerAgent', { name: 'Temp', description: 'Helps', capabilities: [{ name: 'help' }] })
  await admin.mutate('retireAgent', { name: 'Temp' })
  await refusal(coder.person('Olga'))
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

  const texts = (await channel.got(events.length * 2)).map(({ json }) => json.text)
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
