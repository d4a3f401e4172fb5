import { expect } from 'vitest'
import type { Client } from './client.js'
import { sdk } from './sdk.js'

/**
 * Checks a demo that has reached its approval: three tiers, a review, a loop and a pipeline. `approve` resolves when
 * the story has ended.
 */
export async function expectStory(admin: Client, approve: () => Promise<void>) {
  const all = (await admin.query('{ threads { nodes { id child { name } } } }')).threads.nodes
  const conversation = all.find(({ child }) => !child)
  const stages = async () =>
    (await admin.query('{ stages { nodes { name status } } }')).stages.nodes.map((one) => `${one.name} ${one.status}`)
  const said = async () =>
    (await admin.thread(conversation, 'messages { nodes { content } }')).messages.nodes
      .map(({ content }) => content)
      .join('\n')

  const { agents, threads, asks } = await admin.query(`{
    agents { nodes { description } }
    threads { nodes { parent { name } child { name } outerThread { parent { name } } messages { nodes { attachments { name url } } } } }
    asks(filter: { type: REVIEW }) { nodes { status to { name } } }
  }`)
  expect(agents.nodes.filter(({ description }) => !description.startsWith('Scripted.'))).toEqual([])
  expect(threads.nodes.find(({ child }) => child?.name === 'Backend')).toMatchObject({
    parent: { name: 'Dir-Code' },
    outerThread: { parent: { name: 'Architect' } },
  })
  expect(asks.nodes.map(({ status }) => status)).toEqual(['ANSWERED', 'ANSWERED', 'ANSWERED'])
  expect(await said()).toContain('Dir-Code → Security → Platform → Dir-Code')
  expect(await stages()).toEqual(['Build SUCCEEDED', 'Verify SUCCEEDED', 'Deploy RUNNING', 'Announce PENDING'])
  const files = threads.nodes.flatMap(({ messages }) => messages.nodes.flatMap(({ attachments }) => attachments))
  expect(files.map(({ name }) => name).sort()).toEqual(['latency.csv', 'latency.png', 'rate-limit.diff'])

  const drafts = admin.subscribe(`subscription { drafts(threadId: "${conversation.id}") { delta } }`)
  await admin.query('{ cursor }', {}, 'websocket')
  await admin.send(conversation, 'CHAT', 'Why is everybody waiting?')
  await expect.poll(said).toContain('parley why')
  expect(drafts.values.map(({ delta }) => delta).join('')).toContain('who waits on whom')

  await approve()
  expect((await stages()).slice(2)).toEqual(['Deploy SUCCEEDED', 'Announce SUCCEEDED'])
  expect((await admin.query('{ waits { nodes { kind } } }')).waits.nodes).toEqual([])

  const own = await sdk(admin).delegate({ child: 'Backend', content: 'Paint the shed', onQuestion: () => 'Thorough' })
  expect(await own.result()).toMatch(/scripted.*Thorough/)
}
