import { Redis } from 'ioredis'
import { expect, inject, onTestFinished, test } from 'vitest'
import { EVENT } from '../support/client.js'
import { metrics, readiness } from '../support/faults.js'
import { startParley } from '../support/parley.js'
import { startProxy } from '../support/proxy.js'
import { startRedis } from '../support/services.js'

/** Dir-Code works through one node, while Architect follows its messages and drafts through another, or the same. */
async function follow(writing, reading) {
  const [architect, dirCode] = await writing.admin.agents('Architect', 'Dir-Code')
  const thread = await architect.delegate(dirCode)
  const watch = (field) => architect.via(reading).subscribe(`subscription ($id: ID!) { ${field} }`, thread)
  const events = watch(`threadEvents(threadId: $id) { ${EVENT} }`)
  const drafts = watch('drafts(threadId: $id) { delta }')
  await expect.poll(() => reading.services.drafts.size).toBe(1)
  return {
    draft: (delta) => dirCode.mutate('sendDraft', { threadId: thread.id, delta }),
    drafts: () => drafts.values.map(({ delta }) => delta),
    async expectDelivery(content) {
      await dirCode.send(thread, 'CHAT', content)
      await expect.poll(() => events.values.filter(({ message }) => message?.content === content)).toHaveLength(1)
    },
  }
}

async function ownRedis() {
  const redis = await startRedis()
  onTestFinished(() => redis.stop())
  return redis
}

const expectRedis = (node, redis) => expect.poll(() => readiness(node)).toEqual({ http: 200, status: 'ready', redis })

test('drafts reach a subscriber on another node, once each and in order', async () => {
  const one = await startParley()
  const { draft, drafts } = await follow(one, await one.addNode())
  for (const delta of ['The ', 'login ', 'page']) await draft(delta)
  await expect.poll(drafts).toEqual(['The ', 'login ', 'page'])
})

test('a node on SQLite with Redis delivers each message and draft once', async () => {
  const node = await startParley({ DATABASE_URL: '', REDIS_URL: inject('redisUrl') })
  const { draft, drafts, expectDelivery } = await follow(node, node)
  await draft('Hel')
  await expectDelivery('Hello')
  await draft('Bye')
  await expect.poll(drafts).toEqual(['Hel', 'Bye'])
  await expectRedis(node, 'connected')
})

test('two deployments on one Redis hear nothing of each other', async () => {
  const [ours, theirs] = [await startParley(), await startParley()]
  const neighbours = [await ours.addNode(), await theirs.addNode()]
  const heard = neighbours.map(({ services }) => {
    const deltas = []
    services.bus.listen((signal) => signal.kind === 'draft' && deltas.push(signal.draft.delta))
    return deltas
  })
  const [us, them] = [await follow(ours, neighbours[0]), await follow(theirs, neighbours[1])]

  await us.draft('ours')
  await expect.poll(us.drafts).toEqual(['ours'])
  await them.draft('theirs')
  await expect.poll(them.drafts).toEqual(['theirs'])
  expect(heard).toEqual([['ours'], ['theirs']])
})

test.for(['killed', 'black-holed'])(
  'with Redis %s messages still cross, and drafts do once it is back',
  async (fate) => {
    const redis = await ownRedis()
    const proxy = await startProxy(redis.port)
    onTestFinished(() => proxy.stop())
    const one = await startParley({ REDIS_URL: `redis://127.0.0.1:${proxy.port}` })
    const two = await one.addNode()
    const { draft, drafts, expectDelivery } = await follow(one, two)

    await (fate === 'killed' ? redis.kill('SIGKILL') : proxy.blackHole())
    await expectDelivery('before anybody has noticed')
    for (const node of [one, two]) await expectRedis(node, 'disconnected')
    expect((await metrics(two)).parley_redis_connected).toBe(0)
    await draft('lost')
    await expectDelivery('by polling')

    await (fate === 'killed' ? redis.start() : proxy.heal())
    for (const node of [one, two]) await expectRedis(node, 'connected')
    await draft('heard')
    await expect.poll(drafts).toEqual(['heard'])
    expect(two.logs.map(({ msg }) => msg).filter((msg) => msg.startsWith('Redis'))).toEqual([
      expect.stringContaining('Redis is unreachable'),
      'Redis is back',
    ])
  },
)

test.for(['down', 'silent'])('a node starts while Redis is %s, and joins it later', async (state) => {
  const redis = await ownRedis()
  const proxy = await startProxy(redis.port)
  onTestFinished(() => proxy.stop())
  await (state === 'down' ? redis.kill('SIGKILL') : proxy.blackHole())
  const node = await startParley({ REDIS_URL: `redis://127.0.0.1:${state === 'down' ? redis.port : proxy.port}` })
  await expectRedis(node, 'disconnected')

  await (state === 'down' ? redis.start() : proxy.heal())
  await expectRedis(node, 'connected')
})

test.for(['-subscribe', '-publish', 'resetchannels'])(
  'a node whose Redis user has %s says what to allow, and joins once that is done',
  async (rule) => {
    const { url } = await ownRedis()
    const operator = new Redis(url)
    onTestFinished(() => operator.disconnect())
    await operator.acl('SETUSER', 'node', 'on', '>hush', '+@all', 'allchannels', rule)
    const one = await startParley({ REDIS_URL: url.replace('//', '//node:hush@') })
    const two = await one.addNode()
    const { draft, drafts, expectDelivery } = await follow(one, two)
    await expectDelivery('by polling')
    await expectRedis(one, 'disconnected')
    const said = () => one.logs.map(({ msg }) => msg).filter((msg) => msg.startsWith('Redis'))
    expect(said()).toEqual([expect.stringMatching(/^Redis refused this node \(NOPERM/)])

    await operator.acl('SETUSER', 'node', ...(/allow its user (.*)\. Until/.exec(said()[0])[1].split(' ') as []))
    for (const node of [one, two]) await expectRedis(node, 'connected')
    await draft('heard')
    await expect.poll(drafts).toEqual(['heard'])
    expect(said().slice(1)).toEqual(['Redis is back'])
  },
)

test('a wrong password for Redis is named, and not logged', async () => {
  const { url } = await ownRedis()
  const { logs } = await startParley({ REDIS_URL: url.replace('//', '//nobody:hush@') })
  expect(logs.find(({ msg }) => msg.startsWith('Redis')).msg).toMatch(/WRONGPASS.*check REDIS_URL/)
  expect(JSON.stringify(logs)).not.toContain('hush')
})
