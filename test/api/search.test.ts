import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pendingMigrations } from '../../src/store/migrations.js'
import { refusal } from '../support/client.js'
import { openSql } from '../support/faults.js'
import { startParley } from '../support/parley.js'

const SEARCH = `query ($text: String!, $filter: SearchFilter, $first: Int, $after: String) {
  search(text: $text, filter: $filter, first: $first, after: $after) {
    nodes { message { content attachments { id } } consultation { question type } excerpt { text matched } }
    pageInfo { hasNextPage endCursor }
  }
}`

const page = async (client, text, variables = {}) => (await client.query(SEARCH, { text, ...variables })).search
const textOf = (hit) => hit.message?.content ?? hit.consultation.question
const found = async (client, text, filter = {}) => (await page(client, text, { filter })).nodes.map(textOf)
const marked = ({ excerpt }) => excerpt.map(({ text, matched }) => (matched ? `[${text}]` : text)).join('')

async function startPair(content = 'Begin') {
  const parley = await startParley()
  const [architect, coder] = await parley.admin.agents('Architect', 'Coder')
  const thread = await architect.delegate(coder, content, {}, { run: 'release' })
  const sendAll = (contents) =>
    coder.mutate('sendMessages', {
      messages: contents.map((text) => ({ threadId: thread.id, type: 'STATUS', content: text })),
    })
  return { parley, admin: parley.admin, architect, coder, thread, sendAll }
}

test('any text is a valid query, in any script', async () => {
  const { admin, sendAll } = await startPair()
  const texts = {
    korean: '배송 시장의 규모는 얼마입니까? API는 느립니다',
    spaced: '다시 장비를 확인',
    japanese: '東京都でサーバーを再起動しました',
    thai: 'การจัดส่งล่าช้า',
    french: 'Le CAFÉ de la Straße',
    code: 'Can list() return Promise<Order[]> && stay paged? See user_id AND "x" NEAR(y)',
    apart: 'The id of a user is deployed 🚀',
    hash: `commit ${'9f8e7d6c'.repeat(12)}`,
  }
  await sendAll(Object.values(texts))
  const expected = {
    시장: ['korean'],
    ['시장'.normalize('NFD')]: ['korean'],
    '규모 배송': ['korean'],
    '"배송 시장"': ['korean'],
    장: ['spaced', 'korean'],
    api: ['korean'],
    京都: ['japanese'],
    ｻｰﾊﾞｰ: ['japanese'],
    再起動: ['japanese'],
    จัดส่ง: ['thai'],
    'cafe STRASSE': ['french'],
    'ｃａｆｅ\u0301': ['french'],
    'Promise<Order[]>': ['code'],
    user_id: ['code'],
    'user id': ['apart', 'code'],
    '"user id': ['apart', 'code'],
    '“id of a”': ['apart'],
    'AND NEAR(': ['code'],
    'deploy*': ['apart'],
    deploy: [],
    '🚀': ['apart'],
    '9f8e7d*': ['hash'],
    [texts.hash]: ['hash'],
    [`${texts.hash}0`]: [],
    _message: [],
    "' | ! & :* \\": [],
    '\0': [],
    '': [],
    ['word '.repeat(50_000)]: [],
  }
  for (const [query, names] of Object.entries(expected))
    expect(await found(admin, query), query.slice(0, 40)).toEqual(names.map((name) => texts[name]))
})

test('a text is found by itself, whatever it holds', async () => {
  const { admin, sendAll } = await startPair()
  const unit = fc.oneof(fc.string({ unit: 'binary', maxLength: 2 }), fc.constantFrom(...'"\'*_\\ 가é漢ก\u0301İß½a1'))
  const texts = fc
    .sample(fc.string({ unit, maxLength: 12 }), { seed: 8, numRuns: 20 })
    .map((text, i) => `${text} x${i}`)
  await sendAll(texts)
  for (const text of texts) expect(await found(admin, text), JSON.stringify(text)).toContain(text.replaceAll('\0', '�'))
})

test('an excerpt shows the match in its place, even at the end of the longest text', async () => {
  const { admin, sendAll } = await startPair('Add a <b>cache</b>,\n\nthen test the Cache')
  expect((await page(admin, 'cache')).nodes.map(marked)).toEqual(['Add a <b>[cache]</b>, then test the [Cache]'])

  const distinct = Array.from({ length: 140_000 }, (_, i) => `w${i}`).join(' ')
  await sendAll([`${'the same words '.repeat(60_000)}needle at last`, `first ${distinct}`])
  expect((await page(admin, 'needle')).nodes.map(marked)).toEqual([
    expect.stringMatching(/^… [a-z ]{30,50} \[needle\] at last$/),
  ])
  expect((await page(admin, 'first w139999')).nodes.map(marked)).toEqual([expect.stringMatching(/^\[first\] w0 .*…$/)])
})

test('every word is found in a text with more terms than an entry holds on PostgreSQL', async () => {
  const { admin, architect, coder } = await startPair()
  const words = (letter: string) => Array.from({ length: 10_000 }, (_, i) => letter.repeat(55) + i).join(' ')
  await coder.consult(architect, words('a'), { context: `${words('b')} needle` })
  const count = async (text, filter = {}) => (await page(admin, text, { filter, first: 1 })).nodes.length
  expect([await count('needle'), await count('need*'), await count('absent')]).toEqual([1, 1, 0])
  expect(await count('needle', { from: 'Architect' })).toBe(0)
})

test('an upgrade makes the ends of the long texts that 0.1.0 did not index findable', async () => {
  const { parley, admin, sendAll } = await startPair()
  const words = Array.from({ length: 3330 }, (_, i) => 'w'.repeat(55) + (1000 + i)).join(' ')
  await sendAll([words, 'the same words '.repeat(5000)])
  await found(admin, 'indexed')
  await sendAll([words])
  const sql = await openSql(parley)
  await sql(`UPDATE "Message" SET "content" = "content" || ' needle'`)
  const { sql: upgrade } = pendingMigrations(parley.services.database.provider, []).find(({ name }) =>
    name.endsWith('long_texts'),
  )
  await sql(upgrade)
  expect((await found(admin, 'needle')).map((text) => text.slice(-11))).toEqual(['4329 needle', '4329 needle'])
  expect(await found(admin, 'needle', { from: 'Architect' })).toEqual([])
})

test('a consultation is found by its question, context and answer, and filters narrow the search', async () => {
  const { parley, admin, architect, coder, thread } = await startPair('Plan the cache')
  const security = await admin.agent('Security')
  await parley.clock.advance(1)
  const middle = new Date(parley.clock.now()).toISOString()
  const ask = await coder.consult(security, 'Is the cache safe?', { context: 'It holds prices', threadId: thread.id })
  await parley.clock.advance(1)
  const other = await architect.delegate(security, 'Audit the cache', {}, { run: 'audit' })
  expect(await found(admin, 'encrypt')).toEqual([])
  await security.answer(ask, 'Only if you encrypt it')

  expect((await page(admin, 'safe prices encrypt')).nodes.map(marked)).toEqual([
    'Is the cache [safe]? It holds [prices] Only if you [encrypt] it',
  ])
  const [audit, safe, plan] = ['Audit the cache', 'Is the cache safe?', 'Plan the cache']
  for (const [filter, texts] of [
    [{}, [audit, safe, plan]],
    [{ kind: 'MESSAGE' }, [audit, plan]],
    [{ kind: 'CONSULTATION' }, [safe]],
    [{ run: 'release' }, [safe, plan]],
    [{ run: 'unknown' }, []],
    [{ threadId: other.id }, [audit]],
    [{ threadId: `" OR '` }, []],
    [{ from: 'architect' }, [audit, plan]],
    [{ from: 'Security' }, [safe]],
    [{ since: middle }, [audit, safe]],
    [{ until: middle }, [plan]],
  ])
    expect(await found(admin, 'cache', filter), JSON.stringify(filter)).toEqual(texts)
  expect(await refusal(found(admin, 'cache', { from: 'Archtect' }))).toMatchObject({
    message: expect.stringContaining('Architect'),
  })
  expect(await refusal(page(admin, 'cache', { after: 'x' }))).toMatchObject({ code: 'INVALID_INPUT' })
})

test('a search finds only what the caller may see now, and nothing of a deleted thread', async () => {
  const { parley, admin, architect, coder, thread } = await startPair('The secret plan')
  const [security, successor] = await admin.agents('Security', 'Successor')
  const stranger = await admin.workspace('other')
  await parley.clock.advance(1)
  await coder.consult(security, 'Is the secret safe?', { threadId: thread.id })
  const [plan, safe] = ['The secret plan', 'Is the secret safe?']
  const seenBy = (...clients) => Promise.all(clients.map((client) => found(client, 'secret')))

  expect(await seenBy(admin, architect, coder, security, successor, stranger)).toEqual([
    [safe, plan],
    [plan],
    [safe, plan],
    [safe],
    [],
    [],
  ])
  expect(await found(successor, 'secret', { threadId: thread.id, run: 'release' })).toEqual([])
  await architect.mutate('reassignThread', { threadId: thread.id, child: 'Successor' })
  expect(await seenBy(coder, successor)).toEqual([[safe], [plan]])

  await architect.close(thread, 'ABANDONED')
  await architect.mutate('deleteThread', { threadId: thread.id })
  expect(await seenBy(admin, successor)).toEqual([[safe], []])
  const { workspace } = await admin.query('{ workspace { id } }')
  const lookup = { workspaceId: workspace.id, tags: [], terms: ['secret'], prefixes: [], limit: 10 }
  expect(await parley.services.database.search(lookup)).toEqual([
    expect.objectContaining({ id: expect.stringMatching(/^ask_/) }),
  ])
})

test('matches come newest first and once each, however far apart in time they are', async () => {
  const { admin } = await startParley()
  // With gaps from a millisecond to decades.
  const times = Array.from({ length: 82 }, (_, i) => Date.UTC(2026, 0, 1) - Math.ceil(2 ** (i / 2)) - i)
  const at = (time) => new Date(time).toISOString()
  const thread = { sourceId: 'old', createdAt: at(times.at(-1)) }
  const records = [
    { record: 'thread', ...thread, parent: 'A', child: 'B', title: 'Old', status: 'COMPLETED' },
    ...times.toReversed().map((time, i) => ({
      record: 'message',
      thread,
      sourceId: `${i}`,
      createdAt: at(time),
      from: 'A',
      type: 'CHAT',
      content: 'needle',
    })),
  ]
  await admin.mutate('importRecords', { records }, 'outcomes { reason }')
  for (const first of [3, 40, 100]) {
    const found = []
    for (let page, after; page?.pageInfo.hasNextPage !== false; after = page.pageInfo.endCursor) {
      const query =
        'query ($first: Int, $after: String) { search(text: "needle", first: $first, after: $after) { nodes { message { createdAt } } pageInfo { hasNextPage endCursor } } }'
      page = (await admin.query(query, { first, after })).search
      found.push(...page.nodes.map(({ message }) => message.createdAt))
    }
    expect(found).toEqual(times.map(at))
  }
})

test('pages hold every match once, for an agent with many threads among those of others', async () => {
  const { parley, admin, architect, coder, sendAll } = await startPair()
  const busy = await admin.agent('Busy')
  const tasks = Array.from({ length: 320 }, (_, i) => ({ child: 'Busy', content: `common task ${i}` }))
  await architect.mutate('startStage', { name: 'many', tasks })
  await sendAll(Array.from({ length: 500 }, (_, i) => `common status ${i}`))
  await parley.clock.advance(1)
  await sendAll(['common at last'])

  async function everything(client, first) {
    const texts = []
    for (let after, more = true; more;) {
      const { nodes, pageInfo } = await page(client, 'common', { first, after })
      expect(nodes).toHaveLength(pageInfo.hasNextPage ? first : nodes.length)
      texts.push(...nodes.map(textOf))
      ;({ endCursor: after, hasNextPage: more } = pageInfo)
    }
    return texts
  }
  expect((await everything(busy, 150)).sort()).toEqual(tasks.map(({ content }) => content).sort())
  const all = await everything(admin, 300)
  expect([all[0], all.length, new Set(all).size]).toEqual(['common at last', 821, 821])
  expect(await found(coder, '"task common"')).toEqual([])
})

test('loud threads hide nothing from an agent with many: neither its own, nor a consultation on one that it cannot see', async () => {
  const { admin, architect, coder, thread, sendAll } = await startPair()
  const busy = await admin.agent('Busy')
  await architect.mutate('startStage', { name: 'many', tasks: Array(320).fill({ child: 'Busy', content: 'Work' }) })
  const own = await architect.delegate(busy, 'needle of its own')
  await busy.mutate('sendMessages', { messages: Array(250).fill({ threadId: own.id, type: 'STATUS', content: 'hay' }) })
  await sendAll(Array(250).fill('needle of another'))
  await coder.consult(busy, 'needle in a question', { threadId: thread.id })

  expect((await found(busy, 'needle')).sort()).toEqual(['needle in a question', 'needle of its own'])
})

test('a phrase is found behind hundreds of texts that have only its words', async () => {
  const { admin, sendAll } = await startPair('red herring')
  await sendAll(Array(300).fill('herring, not red'))
  expect(await found(admin, '"red herring"')).toEqual(['red herring'])
})
