import { expect, test } from 'vitest'
import { RecordLoader } from '../../src/client/connection/import.js'
import { a2a } from '../support/a2a.js'
import { DAY, listAsks, MINUTE, startTeam, statusOf } from '../support/asks.js'
import { refusal } from '../support/client.js'
import { reasonsOf } from '../support/inbox.js'
import { mcp } from '../support/mcp.js'
import { exportRecords, importRecords } from '../support/records.js'
import { rest } from '../support/rest.js'
import { hosted, sdk } from '../support/sdk.js'
import { storedRows } from '../support/stored.js'

const at = (sourceId: string, second = 0) => ({
  sourceId,
  createdAt: new Date(Date.UTC(2020, 0, 1, 0, 0, second)).toISOString(),
})
const thread = (source, more = {}) => ({
  record: 'thread',
  ...source,
  title: source.sourceId,
  parent: 'Architect',
  child: 'Coder',
  ...more,
})
const message = (of, n: number, more = {}) => ({
  record: 'message',
  ...at(String(n), n),
  thread: of,
  from: 'Coder',
  content: `Message ${n}`,
  ...more,
})
const consultation = (source, more = {}) => ({
  record: 'consultation',
  ...source,
  from: 'Coder',
  to: 'Tester',
  question: 'Why?',
  ...more,
})
const asked = (of, n: number, more = {}) => [
  message(of, n, { type: 'QUESTION' }),
  {
    ...consultation(at(`${of.sourceId}/${n}`, n), { to: 'Architect', ...more }),
    record: 'question',
    thread: of,
    message: at(String(n), n),
  },
]
const statuses = (outcomes) => outcomes.map(({ status }) => status).join(' ')

test('history is taken as it was, a bad record is skipped with its reason, and a dry run says the same', async () => {
  const { parley, admin, olga } = await startTeam()
  await admin.mutate('retireAgent', { name: 'Security' })
  const [old, older] = [at('old', 50), at('older', 5)]
  const batches = [
    [
      thread(old, { status: 'COMPLETED', maxQuestions: 0 }),
      thread(older, { parent: { name: 'Uma', kind: 'PERSON' }, child: null }),
    ],
    [
      ...asked(old, 9, { answer: 'Because' }),
      message(old, 3, { from: 'security' }),
      message(old, 4, { from: 'Stranger' }),
    ],
    [
      message(old, 4),
      message(older, 4, { from: 'STRANGER', content: 'a\0b' }),
      { record: 'attachment', thread: old, message: at('3', 3), index: 0, name: 'a.txt', base64: 'aGk=' },
      { record: 'actor', name: 'stranger' },
      { record: 'capability', agent: 'Librarian', name: 'find' },
      consultation(at('c')),
    ],
    [
      consultation(at('c'), { answer: 'Late' }),
      consultation(at('c')),
      { record: 'capability', agent: 'Librarian', name: 'FIND' },
    ],
    [
      message(at('lost'), 1, { from: 'Ghost' }),
      message(old, 5, { type: 'SHOUT' }),
      message(old, 6, { from: undefined }),
      message(old, 7, { createdAt: '2020-02-30T00:00:00Z' }),
      message(old, 8, { metadata: JSON.parse('['.repeat(300) + ']'.repeat(300)) }),
      message(old, 10, { content: 'x'.repeat(1024 * 1024 + 1) }),
      { record: 'capability', agent: 'Olga', name: 'find' },
      { record: 'packed', gzip: 'AAAA' },
      { record: 'constructor' },
      7,
      message(old, 11),
    ],
  ]
  async function load(dryRun: boolean) {
    const loader = new RecordLoader(sdk(admin).connection, { dryRun })
    const outcomes = []
    for (const batch of batches) outcomes.push(await loader.load(batch))
    return outcomes
  }
  const before = await storedRows(parley)
  const rehearsed = await load(true)
  expect(await storedRows(parley)).toEqual(before)
  const outcomes = await load(false)
  expect(rehearsed).toEqual(outcomes)

  expect(outcomes.slice(0, 4).map(statuses)).toEqual([
    'LOADED LOADED',
    'LOADED LOADED LOADED LOADED',
    'PRESENT LOADED LOADED PRESENT LOADED LOADED',
    'LOADED PRESENT PRESENT',
  ])
  expect(outcomes[4].map(({ reason }) => reason)).toEqual(
    [
      'Its thread "lost" is missing',
      'type: Invalid option',
      'from is missing.',
      'createdAt must be a time',
      'nested too deeply',
      'content is 1048577 bytes',
      '"Olga" is a person',
      'gzip is damaged',
      '"constructor" is not a kind of record',
      'It is not a record',
    ]
      .map((part) => expect.stringContaining(part))
      .concat(null),
  )
  expect(outcomes.flat().flatMap(({ createdActors }) => createdActors)).toEqual(['Uma', 'Stranger', 'Librarian'])

  const { threads, asks } = await admin.query(`{
    threads { nodes { sourceId createdAt questionCount parent { __typename } messages { nodes { sourceId content from { name } ask { answer } } } } }
    asks { nodes { sourceId answer answeredBy { name } } }
  }`)
  expect(threads.nodes).toMatchObject([
    { ...older, parent: { __typename: 'Person' }, messages: { nodes: [{ content: 'a\uFFFDb' }] } },
    {
      ...old,
      questionCount: 1,
      messages: {
        nodes: [{ ask: { answer: 'Because' } }, { from: { name: 'Security' } }, { sourceId: '4' }, { sourceId: '11' }],
      },
    },
  ])
  expect(asks.nodes[0]).toEqual({ sourceId: 'c', answer: 'Late', answeredBy: { name: 'Tester' } })

  const after = await storedRows(parley)
  expect([after.event, after.inboxItem, after.token]).toEqual([before.event, before.inboxItem, before.token])
  expect(statuses((await load(false)).flat())).not.toContain('LOADED')
  expect(await storedRows(parley)).toEqual(after)

  expect(await refusal(importRecords(olga, [thread(at('hers'))]))).toMatchObject({ code: 'FORBIDDEN' })
  const newer = [{ record: 'header', format: 'parley', version: 2 }, thread(at('newer'))]
  expect((await refusal(importRecords(admin, newer))).message).toMatch(/version 2 .* Upgrade Parley/)
})

test('a source that has grown adds only what is new, and an import changes nothing live and revives nothing deleted', async () => {
  const { admin, architect, coder, tester, clock } = await startTeam()
  const source = at('growing')
  const first = [thread(source), ...asked(source, 1)]
  const [{ id }] = await importRecords(admin, first)
  const grown = [
    thread(source, { status: 'COMPLETED', result: 'Done' }),
    ...asked(source, 1, { answer: 'So' }),
    message(source, 2),
  ]
  expect(statuses(await importRecords(admin, grown))).toBe('LOADED PRESENT LOADED LOADED')
  expect(statuses(await importRecords(admin, first))).toBe('PRESENT PRESENT PRESENT')
  expect(await admin.thread({ id })).toMatchObject({ status: 'COMPLETED', messageCount: 2, openQuestions: [] })

  const [open, ...twins] = await importRecords(admin, [
    consultation(at('twin')),
    consultation(at('twin'), { question: 'Who?', answer: 'Me' }),
    thread(source, { parent: 'Tester' }),
  ])
  for (const { reason } of twins) expect(reason).toContain('has the same source id and time')
  expect(await statusOf(admin, open)).toBe('OPEN')

  await admin.mutate('deleteThread', { threadId: id })
  for (const { reason } of await importRecords(admin, grown)) expect(reason).toContain('was deleted')

  const live = await architect.delegate(coder)
  const advice = await coder.consult(tester)
  const before = await exportRecords(admin)
  await clock.advance(1)
  const outcomes = await importRecords(admin, [
    thread(at(live.id), { status: 'FAILED' }),
    message(live.id, 1),
    consultation(at(advice.id), { answer: 'Forged' }),
    { record: 'actor', name: 'Olga', kind: 'PERSON', role: 'ADMIN' },
    { record: 'settings', settings: { maxQuestions: 1 } },
  ])
  expect(statuses(outcomes)).toBe('PRESENT SKIPPED PRESENT PRESENT SKIPPED')
  expect((await exportRecords(admin)).slice(1)).toEqual(before.slice(1))
})

test('unfinished history wakes nobody and starts no timer, until somebody acts in it', async () => {
  const { admin, architect, coder, tester, security, olga, clock } = await startTeam()
  const [task, closed, other, stage] = [at('task', 1), at('closed', 2), at('other', 3), at('stage')]
  const [running, active, , question, ended, , , , , untouched, advice, escalated] = await importRecords(admin, [
    {
      record: 'stage',
      ...stage,
      run: 'r',
      name: 'plan',
      owner: 'Architect',
      status: 'RUNNING',
      taskCount: 1,
      quorum: 1,
    },
    thread(task, { run: 'r', stage }),
    ...asked(task, 1),
    thread(closed, { status: 'COMPLETED', result: 'Done' }),
    message(closed, 0, { from: 'Architect', type: 'DELEGATION' }),
    ...asked(closed, 1, { answer: 'So' }),
    message(closed, 2, { type: 'QUESTION', ask: at('skipped') }),
    thread(other, { child: 'Security' }),
    consultation(at('advice'), { blocking: true }),
    consultation(at('escalated'), { status: 'ESCALATED', to: 'Security' }),
  ])
  const state = () =>
    admin.query(
      `{ waits { nodes { kind } } agent(name: "Coder") { activeThreadCount } threadCount(filter: { waitingOn: "Coder" }) }`,
    )
  const idle = { waits: { nodes: [] }, agent: { activeThreadCount: 0 }, threadCount: 0 }

  await clock.advance(2 * DAY)
  expect(await state()).toEqual(idle)
  expect(await listAsks(olga, { needsPerson: true })).toEqual([])
  expect([(await admin.thread(active)).status, await statusOf(admin, advice)]).toEqual(['ACTIVE', 'OPEN'])
  for (const client of [architect, coder, tester, security, olga]) expect(await client.inbox()).toEqual([])
  expect(JSON.stringify(await mcp(coder).call('read'))).toContain('no active threads or open asks')

  // A host finds its unfinished work before it takes anything new, so the first turn shows what it found.
  const turns = []
  const { host } = await hosted(coder, () => (turn) => (turns.push(turn.content), 'Done'), { maxInstances: 1 })
  const fresh = await architect.delegate(coder, 'Fresh')
  await expect.poll(async () => (await admin.thread(fresh)).status).toBe('COMPLETED')
  expect(turns).toEqual(['Fresh'])
  await host.close()

  const remote = await a2a(architect, coder)
  expect(await remote.get(ended)).toMatchObject({ status: { state: 'TASK_STATE_COMPLETED' }, history: [{}, {}, {}] })
  expect((await remote.get(active)).status.state).toBe('TASK_STATE_INPUT_REQUIRED')
  const stream = await rest(architect).stream(ended)
  await stream.finished
  expect(stream.values).toMatchObject([{ event: 'complete', data: { result: 'Done' } }])

  const reverse = await tester.consult(coder)
  await tester.mutate('cancelAsk', { askId: reverse.id })
  await admin.mutate('retireAgent', { name: 'Security' })
  expect([(await admin.thread(untouched)).status, await statusOf(admin, escalated)]).toEqual(['ACTIVE', 'ESCALATED'])
  const following = architect.mutate('startStage', {
    name: 'next',
    tasks: [{ child: 'Coder', content: 'Go' }],
    followsStageId: running.id,
  })
  expect(await refusal(following)).toMatchObject({ code: 'CONFLICT' })
  expect(await refusal(coder.send(active, 'ABORT'))).toMatchObject({ code: 'FORBIDDEN' })
  expect(await state()).toEqual(idle)

  await architect.answer(question, 'At last')
  expect(await reasonsOf(coder)).toContain('ANSWER')
  expect(await state()).toEqual({
    waits: { nodes: [{ kind: 'THREAD' }] },
    agent: { activeThreadCount: 1 },
    threadCount: 1,
  })
  expect(await admin.thread(active, 'sourceId importedAt')).toEqual({ sourceId: 'task', importedAt: null })
  expect(statuses(await importRecords(admin, [...asked(task, 1), message(task, 2)]))).toBe('PRESENT PRESENT SKIPPED')
  await clock.advance(30 * MINUTE)
  expect((await admin.thread(active)).status).toBe('TIMEOUT')
  expect((await olga.close(untouched, 'ABANDONED')).status).toBe('ABANDONED')
  expect(await state()).toEqual(idle)
  expect((await admin.query('{ agent(name: "Security") { activeThreadCount } }')).agent.activeThreadCount).toBe(0)
})
