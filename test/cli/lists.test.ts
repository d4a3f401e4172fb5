import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { startParley } from '../support/parley.js'

test('the inbox prints one page, acknowledges only that, and says how to get more', async () => {
  const { admin } = await startParley()
  const coder = await admin.agent('Coder')
  const thread = await admin.delegate(coder)
  await Promise.all(Array.from({ length: 119 }, (_, i) => admin.send(thread, 'CHAT', `Note ${i}`)))
  const cli = cliOf(coder)

  for (const args of [['inbox', '--ack'], ['wait']]) {
    const { stdout, stderr } = await cli(args)
    expect(stdout.match(/inb_/g)).toHaveLength(50)
    expect(stderr).toMatch(/^These are the first 50\. .*--all\.\n$/)
  }
  expect(await cli.json('inbox', '--all')).toHaveLength(70)
  expect(await cli.json('ack', '--all')).toEqual({ count: 70 })

  const shown = await cli(['show', thread.id, '--json'])
  expect(JSON.parse(shown.stdout).messages.map(({ sequence }) => sequence)).toEqual(
    Array.from({ length: 50 }, (_, i) => 71 + i),
  )
  expect((await cli.json('show', thread.id, '--all')).messages).toHaveLength(120)
})

test('every list stops at --limit, and says so only if there is more', async () => {
  const { admin } = await startParley({ PARLEY_WEBHOOK_NETWORKS: 'loopback' })
  const cli = cliOf(admin)
  const agents = await admin.agents('Ann', 'Bob', 'Cy')
  const tasks = agents.map(({ name }) => ({ child: name, content: 'Plan it' }))
  const { stage } = await admin.mutate('startStage', { name: 'plan', tasks }, 'stage { id }')
  for (const agent of agents) await agent.consult(admin, 'Plan what?')
  for (const name of ['Dana', 'Eli']) await admin.person(name)
  for (const path of ['a', 'b']) await cli.ok('webhooks', 'add', `${admin.url()}/${path}`, '--on', 'agent_retired')
  await expect.poll(() => cli.json('search', 'plan')).toHaveLength(6)

  const count = (json) => (json.threads ?? json).reduce((sum, { because = [] }) => sum + 1 + count(because), 0)
  const lists = [['inbox'], ['threads'], ['why'], ['search', 'plan'], ['show', stage.id]]
  for (const args of [...lists, ['agents'], ['people'], ['tokens'], ['webhooks']]) {
    const all = count(await cli.json(...args, '--all'))
    const page = await cli([...args, '--json', '--limit', String(all - 1)])
    expect([count(JSON.parse(page.stdout)), JSON.parse(page.stderr).more], args[0]).toEqual([all - 1, true])
    expect((await cli([...args, '-n', '1'])).stderr, args[0]).toContain('--limit')
    expect(await cli([...args, '-n', String(all)]), args[0]).toMatchObject({ code: 0, stderr: '' })
  }
})
