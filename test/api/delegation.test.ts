import { expect, test } from 'vitest'
import { EVENT, STREAMING } from '../support/client.js'
import { startParley } from '../support/parley.js'

test.for(STREAMING)('a watcher on %s sees a whole delegation in order, and then its close', async (transport) => {
  const { admin } = await startParley()
  const [architect, dirCode] = await admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(dirCode, 'Add a login page\nIt should match the rest of the site.')
  const watcher = admin.subscribe(
    `subscription ($id: ID!) { threadEvents(threadId: $id) { ${EVENT} } }`,
    thread,
    transport,
  )

  const script = [
    [dirCode, 'QUESTION', 'Passwords or single sign-on?'],
    [architect, 'ANSWER', 'Single sign-on.'],
    [dirCode, 'STATUS', 'Reading the docs', { progress: 10 }],
    [dirCode, 'QUESTION', 'Which provider?'],
    [architect, 'ANSWER', 'The one in the config.'],
    [dirCode, 'STATUS', 'Writing the form', { progress: 40 }],
    [dirCode, 'STATUS', 'Writing the callback', { progress: 60 }],
    [dirCode, 'STATUS', 'Testing', { progress: 80 }],
    [dirCode, 'ERROR', 'The client secret is missing.'],
    [architect, 'ANSWER', 'It is in the vault.'],
    [dirCode, 'STATUS', 'Tests pass', { progress: 100 }],
    [dirCode, 'COMPLETION', 'The login page is done.'],
  ]
  for (const [sender, ...message] of script) await sender.send(thread, ...message)
  await watcher.finished

  expect(watcher.errors).toBeUndefined()
  expect(watcher.values.flatMap(({ message }) => (message ? [[message.sequence, message.type]] : []))).toEqual(
    ['DELEGATION', ...script.map(([, type]) => type)].map((type, i) => [i + 1, type]),
  )
  expect(watcher.values.at(-1)).toMatchObject({ kind: 'THREAD_CLOSED', actor: { name: 'Dir-Code' } })
  expect(await architect.thread(thread)).toMatchObject({
    title: 'Add a login page',
    status: 'COMPLETED',
    result: 'The login page is done.',
    progress: 100,
    messageCount: 13,
    waitingOn: null,
  })
  expect((await architect.inbox()).map(({ reason }) => reason)).toEqual(['CLOSING'])
  expect(await dirCode.inbox()).toEqual([])
})
