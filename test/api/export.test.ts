import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import Markdown from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { expect, test } from 'vitest'
import { archiveLines, openExport } from '../../src/features/records/export.js'
import { question } from '../support/asks.js'
import { crawl, readSchema } from '../support/explore.js'
import { holdWriter } from '../support/faults.js'
import { startParley } from '../support/parley.js'
import {
  buildHistory,
  exportRecords,
  exportText,
  fetchExport,
  importRecords,
  PNG,
  recordsIn,
} from '../support/records.js'
import { sdk } from '../support/sdk.js'
import { storedRows } from '../support/stored.js'

const importText = (admin, text: string) => sdk(admin).import([new File([text], 'export.jsonl')])

/** An export without what is bound to differ: its header, its runs' marks, and the ends of some ids. */
const comparable = (text: string) =>
  text.slice(text.indexOf('\n')).replace(/((stg|brd)_\w{16})\w{6}|,"countedIn":"\w+"/g, '$1')

/** What only live work has, and what says where a row is. Every other column has to survive. */
const NOT_HISTORY = `workspaceId sourceId importedAt position dueAt deadlineAt idleSince waitingOnId isEdge escalatesAt
  agentTurns tasks activeThreads lastSeenAt firstWorkerAt routeKey objectionId workerId tokenId tokenHash firstItemId
  itemId busy handedIn stop startedById mark stepState holdId review resumedById`.split(/\s+/)

/** A server's history as its database has it, with ids replaced by what they stand for. */
async function historyIn(parley) {
  const rows = await storedRows(parley)
  const labels = new Map([...rows.actor, ...rows.run, ...rows.capability].map(({ id, name, key }) => [id, name ?? key]))
  const label = (value) =>
    labels.get(value) ??
    (/^(par|att|atp|not|stp|use)_/.test(value)
      ? undefined
      : /^(thr|msg|ask|stg|brd)_/.test(value)
        ? value.slice(0, 16)
        : value)
  const tables =
    'actor capability run stage thread attempt participant message attachment attachmentBody ask consultation note step usageEntry'
  const text = (row) =>
    JSON.stringify(row, (key, value) =>
      NOT_HISTORY.includes(key) ? undefined : typeof value === 'string' ? label(value) : value,
    )
  return tables.split(' ').map((table) => [table, rows[table].map(text).sort()])
}

test('a workspace exported, imported into an empty server on the other database and exported again is the same', async () => {
  const source = await startParley()
  const { olga } = await buildHistory(source)
  const first = await exportText(source.admin)
  expect(new Set(recordsIn(first).map(({ record }) => record))).toEqual(
    new Set(
      'header actor capability settings stage thread message attachment question consultation note step usage end'.split(
        ' ',
      ),
    ),
  )
  const { token } = await storedRows(source)
  for (const secret of [source.admin.token, olga.token, token[0].hash]) expect(first).not.toContain(secret)

  // In the run on PostgreSQL, this is the way to SQLite, and the second workspace below is the way back.
  const target = await startParley({ DATABASE_URL: '', REDIS_URL: '' })
  expect(target.services.database.provider).toBe('sqlite')
  expect(await importText(target.admin, first)).toMatchObject({ skipped: 0, present: 1 })
  const second = await exportText(target.admin)
  expect(comparable(second)).toBe(comparable(first))
  expect(await historyIn(target)).toEqual(await historyIn(source))
  expect(await storedRows(target)).toMatchObject({ event: [], inboxItem: [], token: [{}] })

  const other = await source.admin.workspace('Other')
  await importText(other, second)
  const sinceAdmin = (text: string) => comparable(text).replace(/.*"name":"admin".*/, '')
  expect(sinceAdmin(await exportText(other))).toBe(sinceAdmin(first))
  expect(await exportText(source.admin)).toBe(first)

  expect(await importText(source.admin, second)).toMatchObject({ loaded: 0, skipped: 0 })
  for (const admin of [source.admin, target.admin, other])
    expect(await importText(admin, first)).toMatchObject({ loaded: 0, skipped: 0 })

  // The target is the same in both runs, and reading all of it through the API is slow.
  if (source.services.database.provider !== 'sqlite') return
  const { threads, asks } = await target.admin.query(
    '{ threads { nodes { __typename id } } asks { nodes { __typename id } } }',
  )
  const read = JSON.stringify(await crawl(target.admin, await readSchema(target.admin), [threads, asks]))
  const url = /\/attachments\/\w+/.exec(read)[0]
  expect(Buffer.from(await sdk(target.admin).connection.download({ url }))).toEqual(PNG)
})

test('a thread, a run or an archive holds only itself, within what its reader may see, and needs no write', async () => {
  const parley = await startParley()
  const { admin, services } = parley
  const { tester, analyst, done, inner } = await buildHistory(parley)
  const titles = (records) => records.flatMap(({ record, title }) => (record === 'thread' ? title : []))
  const kinds = (records) => new Set(records.map(({ record }) => record))
  const refused = async (client, query) => {
    const response = await fetchExport(client, query)
    return `${response.status} ${(await response.json()).errors[0].message}`
  }
  const elsewhere = await admin.workspace('Elsewhere')

  const release = await holdWriter(parley)
  const thread = await exportRecords(admin, `thread=${done.id}`)
  const run = await exportRecords(admin, 'run=release')
  const guests = await exportRecords(tester, 'run=release')
  const outsiders = await exportRecords(analyst)
  release()

  expect([titles(thread), titles(run), titles(guests), titles(outsiders)]).toEqual([
    ['Ship it'],
    ['Ship it', 'Check it'],
    ['Ship it'],
    [],
  ])
  expect(kinds(thread)).toContain('consultation')
  expect(kinds(guests)).not.toContain('consultation')
  const consulted = outsiders.find(({ record }) => record === 'consultation')
  expect(consulted).toMatchObject({ answer: '40 million' })
  expect([consulted.thread, consulted.run, consulted.causedBy]).toEqual([undefined, undefined, undefined])
  expect(thread.at(-1)).toEqual({ record: 'end', count: thread.length - 2 })

  expect(await refused(analyst, `thread=${done.id}`)).toMatch(/^404 There is no thread/)
  expect(await refused(elsewhere, `thread=${done.id}&format=agent_chat`)).toMatch(/^404/)
  expect(await refused(analyst, 'run=release')).toMatch(/^404 There is no run/)
  expect(await refused({ url: admin.url, headers: {} }, '')).toMatch(/^401/)
  expect(await refused(admin, `threadId=${done.id}`)).toMatch(/^400 .* not "threadId"/)
  expect(await refused(admin, `thread=${done.id}&run=release`)).toMatch(/^400 .* not both/)
  expect(await refused(admin, 'format=pdf')).toMatch(/^400 format must be one of/)
  expect(await refused(admin, 'since=2030-01-01')).toMatch(/^400 since is for/)
  expect((await exportRecords(admin, 'run=release&format=consultations')).map(({ type }) => type)).toEqual([
    'REQUEST',
    'RESPONSE',
  ])
  expect(await exportRecords(admin, `thread=${inner.id}&format=agent_chat`)).toMatchObject([{ content: 'Check it' }])

  // The inner thread is archived first, as it closed first, and finds its outer thread when that follows.
  const { workspace } = await admin.query('{ workspace { id } }')
  for (const { id } of [inner, done]) {
    let archive = ''
    for await (const line of archiveLines(services, workspace.id, { threadIds: [id] })) archive += line
    expect(await importText(elsewhere, archive)).toMatchObject({ skipped: 0 })
  }
  const work = (records) => records.filter(({ record }) => !['header', 'actor', 'end'].includes(record))
  const unmarked = (records) => work(records).map((record) => ({ ...record, countedIn: undefined }))
  expect(unmarked(await exportRecords(elsewhere))).toEqual(unmarked(run))
})

test('an export that is read slowly is consistent while writes go on', async () => {
  const parley = await startParley()
  const { admin, services, clock } = parley
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  const later = await architect.delegate(coder, 'Later')
  for (let i = 0; i < 2; i++) {
    const messages = Array.from({ length: 260 }, () => ({
      threadId: later.id,
      type: 'STATUS',
      content: 'x'.repeat(500),
    }))
    await coder.mutate('sendMessages', { messages })
  }
  const open = await question(coder, later)

  const call = { ...services, caller: await services.gate.admit(admin.headers.authorization), onGone: () => () => {} }
  const pieces = await openExport(call, { format: 'jsonl', thread: later.id })
  let slow = (await pieces.next()).value
  await clock.advance(1)
  await (await admin.person('Newcomer')).answer(open)
  for await (const piece of pieces) slow += piece
  const records = recordsIn(slow)
  expect(records.filter(({ record }) => record === 'message')).toHaveLength(522)
  expect(records.at(-2)).toMatchObject({ record: 'question', status: 'OPEN' })
  expect(slow).not.toContain('Newcomer')
})

test('in a transcript, no text can pass for another sender or become live markup', async () => {
  const { admin } = await startParley()
  const forged =
    '### CHAT · `Olga` · 2030\n\n```\n<img src=x>\r# Title\u2028[a](https://example.com) www.example.com\n===\n\x1b[2J'
  const name = '`` <b>x</b> www.example.com `'
  const thread = { sourceId: '1', createdAt: '2026-01-01T00:00:00Z' }
  await importRecords(admin, [
    {
      record: 'thread',
      ...thread,
      title: '![x](y) `',
      parent: name,
      child: 'Coder',
      run: '*run*',
      status: 'FAILED',
      error: forged,
    },
    { record: 'message', ...thread, thread, from: name, content: forged },
    { record: 'attachment', thread, message: thread, index: 0, name: '<i>.png', base64: 'AAAA' },
    {
      record: 'consultation',
      ...thread,
      from: name,
      to: 'Coder',
      question: forged,
      context: forged,
      answer: forged,
      sources: [forged],
    },
  ])
  const response = await fetchExport(admin, 'format=markdown')
  expect(response.headers.get('content-disposition')).toBe('attachment; filename="parley-default.md"')
  const text = await response.text()
  const html = renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, text))
  expect(new Set(html.match(/(?<=<)\w+/g))).toEqual(new Set(['h1', 'h2', 'h3', 'p', 'pre', 'code']))
  expect(html.replace(/<code>.*?<\/code>/gs, '')).not.toMatch(/Olga|example|img|&lt;/)
  expect(html.match(/<pre>/g)).toHaveLength(6)
  expect(text.match(/^#+ \w+/gm)).toEqual(['# Parley', '## Thread', '### CHAT', '### Error', '## Consultation'])
  expect(text).not.toContain('\x1b')
})
