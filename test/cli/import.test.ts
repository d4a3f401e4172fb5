import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { consultationsOf, importerOf, lines, registryAt, request, response, threadsOf } from '../support/imports.js'
import { startParley } from '../support/parley.js'
import { PNG } from '../support/records.js'

const day = (time: string) => `2025-03-14T${time}`

test('rotated consultation logs are joined in any order, and importing them twice adds nothing', async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const older = load.file(
    'log.1',
    lines(
      request('a1', day('08:00:00'), { question: 'Never answered' }),
      request('b2', day('09:00:00.250000')),
      request('c3', day('09:00:01')),
      request('c3', day('09:00:01')),
      response('c3', day('09:00:02'), { sources: ['survey.pdf'] }),
      response('c3', day('09:00:02'), { sources: ['survey.pdf'] }),
      response('c3', day('09:00:02'), { answer: 'On second thoughts' }),
    ),
  )
  const newer = load.file(
    'log',
    lines(
      response('b2', day('09:30:00')),
      request('a1', day('10:00:00'), { question: '같은 번호' }),
      response('a1', day('10:00:05')),
      response('zz', day('10:01:00')),
      request('d4', 'yesterday'),
    ),
  )
  const rehearsal = await load.json('--dry-run', newer, older)
  expect(await consultationsOf(admin)).toEqual([])
  const report = await load.json(newer, older)
  expect(rehearsal).toEqual({ ...report, dryRun: true })
  expect(report).toMatchObject({ code: 0, loaded: 4, present: 1, skipped: 3, createdActors: ['Planner', 'Analyst'] })
  expect(report.problems).toEqual([
    { file: 'log', at: 'line 5', reason: expect.stringContaining('timestamp "yesterday" is not a time') },
    { file: 'log', at: 'line 4', reason: expect.stringContaining('no unanswered REQUEST with the request_id "zz"') },
    { file: 'log.1', at: 'line 7', reason: expect.stringContaining('no unanswered REQUEST with the request_id "c3"') },
  ])
  expect(await consultationsOf(admin)).toMatchObject([
    { sourceId: 'a1', question: 'Never answered', status: 'OPEN', priority: 'HIGH', type: 'REVIEW' },
    { sourceId: 'b2', answer: 'Answer b2', createdAt: day('09:00:00.250Z'), resolvedAt: day('09:30:00.000Z') },
    { sourceId: 'c3', answer: 'Answer c3', confidence: 0.5, sources: ['survey.pdf'], answeredBy: { name: 'Analyst' } },
    { sourceId: 'a1', question: '같은 번호', answer: 'Answer a1' },
  ])

  const again = await load(['--strict', older, newer], { tty: true })
  expect(again).toMatchObject({ code: 1, stdout: expect.stringContaining('0 loaded, 5 already there, 3 skipped.') })
  expect(again.stderr).toMatch(/log, line 5: timestamp.*█+ 100%/s)
  expect(await admin.inbox()).toEqual([])
  const [open] = (await admin.query('{ asks { nodes { id } } }')).asks.nodes
  expect((await cliOf(admin).ok('show', open.id)).match(/Expires|no timer runs/g)).toEqual(['no timer runs'])
  expect((await importerOf(await admin.person('Olga'), load.cwd)([older])).code).toBe(4)
})

test("a server's own consultation log adds nothing to it, and crosses no workspace unasked", async () => {
  const { admin, settings, clock } = await startParley()
  const acme = await admin.workspace('Acme')
  for (const owner of [admin, acme]) {
    const [asker, expert] = await owner.agents('Asker', 'Expert')
    await expert.answer(await asker.consult(expert, owner === acme ? 'A secret?' : 'Ready?'))
  }
  const log = join(settings.PARLEY_DATA_DIR, 'logs/consultations.jsonl')
  const logged = () => clock.advance(1).then(() => (existsSync(log) ? readFileSync(log, 'utf8').match(/\n/g) : []))
  await expect.poll(logged).toHaveLength(4)

  const report = await importerOf(admin).json(log)
  expect(report).toMatchObject({ loaded: 0, present: 1, skipped: 2 })
  expect(report.problems[0].reason).toMatch(/"Acme".*--from-workspace/)
  const copy = await admin.workspace('Copy')
  expect(await importerOf(copy).json('--strict', '--from-workspace', 'acme', log)).toMatchObject({ code: 0, loaded: 1 })
  expect(await consultationsOf(copy)).toMatchObject([{ question: 'A secret?', answer: 'Yes' }])
})

test('a registry.db is taken as it was, in order to the microsecond, and its file is left alone', async () => {
  const { admin } = await startParley({ PARLEY_MAX_BATCH_SIZE: '5', PARLEY_MAX_CONTENT_BYTES: '1000' })
  const load = importerOf(admin)
  const { db, thread, message } = registryAt(join(load.cwd, 'data.bin'), 'WAL')
  onTestFinished(() => void db.close())
  thread('t1', day('10:00:00Z'), 'cancelled', day('11:00:00Z'), '{"budget": 5}')
  message('m3', 't1', 'Lead', 'answer', 'Blue', day('10:01:00.000900+00:00'))
  message('m2', 't1', 'Coder', 'QUESTION', 'Which colour?', day('19:01:00.000200+09:00'))
  message('m1', 't1', 'Lead', 'delegation', 'Paint it\nsoon', '2025-03-14 10:00:00')
  message('m4', 't1', 'Coder', 'status', Buffer.from('Half way'), day('10:02:00Z'), '{"progress": 50}')
  message('m5', 't1', 'Coder', 'question', 'Gloss?', day('10:03:00Z'), 'not JSON')
  message('m6', 't1', 'Stranger', 'memo', 'After the close \uFFFD', day('12:00:00Z'))
  message('m7', 't1', 'Coder', 'chat', 'x'.repeat(1001), day('12:01:00Z'))
  message('m0', 't1', 'Coder', 'chat', Buffer.from('Café', 'latin1'), day('10:04:00Z'))
  message('mA', 't1', 'Coder', 'chat', Buffer.from('Café', 'latin1'), day('10:05:00Z'))
  db.exec(`UPDATE agent_conversation_messages SET content = CAST(content AS TEXT) WHERE message_id = 'mA'`)
  thread('t2', '03/04/2025')
  message('m8', 't2', 'Lead', 'delegation', 'When?', day('10:00:00Z'))
  message('m9', 'gone', 'Coder', 'status', 'Lost', day('10:00:00Z'))
  // Its owner is in the middle of a write, and all the rows are still in the write-ahead log.
  db.exec('BEGIN IMMEDIATE')
  thread('t3', day('13:00:00Z'))
  const files = () => readdirSync(load.cwd).map((name) => [name, readFileSync(join(load.cwd, name), 'hex')])
  const before = files()

  const report = await load.json('data.bin')
  expect(files()).toEqual(before)
  expect(report).toMatchObject({ code: 0, records: { thread: { loaded: 1 }, message: { loaded: 6 } } })
  expect(report.problems.map(({ at, reason }) => `${at}: ${reason}`)).toEqual([
    expect.stringMatching(/^agent_conversation_threads "t2": created_at "03\/04\/2025" is ambiguous/),
    'agent_conversation_messages "m8": Its thread was skipped.',
    expect.stringMatching(/^agent_conversation_messages "m0": content is not text in UTF-8/),
    expect.stringMatching(/^agent_conversation_messages "mA": content is not text in UTF-8/),
    expect.stringMatching(/^agent_conversation_messages "m7": .*1001 bytes/),
    'agent_conversation_messages "m9": Its thread "gone" is not in agent_conversation_threads.',
  ])
  expect(await threadsOf(admin)).toMatchObject([
    {
      sourceId: 't1',
      title: 'Paint it',
      status: 'ABANDONED',
      metadata: { budget: 5, sourceStatus: 'cancelled' },
      messages: [
        { sourceId: 'm1', type: 'DELEGATION', createdAt: day('10:00:00.000Z') },
        { sourceId: 'm2', type: 'QUESTION', ask: { status: 'ANSWERED', answer: 'Blue' } },
        { sourceId: 'm3', type: 'ANSWER', ask: { answer: 'Blue' } },
        { sourceId: 'm4', content: 'Half way', progress: 50 },
        { sourceId: 'm5', ask: { status: 'CANCELLED' }, metadata: { sourceMetadata: 'not JSON' } },
        { sourceId: 'm6', type: 'CHAT', from: { name: 'Stranger' }, metadata: { sourceType: 'memo' } },
      ],
    },
  ])

  db.exec('COMMIT')
  db.pragma('journal_mode = DELETE')
  const piped = await load(['-'], { input: gzipSync(readFileSync(join(load.cwd, 'data.bin'))) })
  expect(piped.stdout).toContain('1 loaded, 7 already there, 6 skipped.')

  const cli = cliOf(admin)
  const [, closed, active] = /(thr_\w+) +ABANDONED.*(thr_\w+) +IMPORTED/s.exec(await cli.ok('threads'))
  expect(await cli.ok('show', active)).toMatch(/Status:? +IMPORTED/)
  expect(await cli.ok('show', active)).toMatch(/Source id +t3\nImported .*no timer runs/)
  expect((await cli(['tail', closed])).stderr).toContain(`"parley show ${closed}" prints them`)
})

test("Personaut's histories, folders and exports become conversations, each once", async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const time = Date.UTC(2025, 0, 5)
  const greeting = [
    { role: 'user', text: 'What is this?', images: ['data:image/png;base64,iVBORw0KGgo=', '/9j/4AAQ', 7] },
    { role: 'model', text: 'A cat.' },
  ]
  const history = [
    { id: 'one', title: 'A picture', timestamp: time, messages: greeting },
    {
      version: 2,
      id: 'two',
      title: 'A debate',
      timestamp: time + 1000,
      metadata: { participatingAgents: ['pro', 'con', 'judge'], tags: ['work'], archived: true },
      messages: [
        { role: 'user', text: 'Yes', metadata: { senderId: 'pro', senderType: 'agent', timestamp: time + 2000 } },
        { role: 'model', text: 'No', personaName: 'con' },
        { text: 'Who said this?' },
      ],
    },
    { id: 'three', title: 'Broken', timestamp: time },
  ]
  expect((await load.json(load.file('state.json', { conversationHistory: history }))).problems).toMatchObject([
    { at: 'line 1, $.conversationHistory[0].messages[0].images[2]' },
    { at: 'line 1, $.conversationHistory[1].messages[2]', reason: 'It has no role.' },
    { at: 'line 1, $.conversationHistory[2]', reason: 'It has no list of messages.' },
  ])
  expect(await load.json(load.file('bare.json', history))).toMatchObject({ loaded: 0, present: 8, skipped: 3 })
  const exported = { exportedAt: time, conversationId: 'one', title: 'A picture', timestamp: time, messages: greeting }
  expect(await load.json(load.file('export.json', exported))).toMatchObject({ loaded: 0, present: 5 })

  load.file('conversations/index.json', { version: 1, conversations: [{ id: 'one' }] })
  load.file('conversations/torn/conversation.json', '{"version": 1, "metadata": {')
  load.file('conversations/one/conversation.json', {
    version: 1,
    metadata: { id: 'one', title: 'A picture', createdAt: time, lastUpdated: time + 9000 },
    messages: [...greeting, { role: 'error', text: 'Out of tokens' }],
  })
  expect(await load.json('conversations')).toMatchObject({
    code: 0,
    records: { message: { loaded: 1, present: 2 } },
    files: [{ error: null, format: null }, { format: 'personaut' }, { error: expect.stringContaining('cut off') }],
  })
  const [picture, debate] = await threadsOf(admin)
  expect(picture.participants).toContainEqual({ __typename: 'Person', name: 'User' })
  expect(picture.messages).toMatchObject([
    { from: { name: 'User' }, attachments: [{ name: 'image-1.png', size: 8 }, { contentType: 'image/jpeg' }] },
    { from: { name: 'Assistant' }, content: 'A cat.' },
    { type: 'ERROR', content: 'Out of tokens' },
  ])
  expect(debate).toMatchObject({
    status: 'COMPLETED',
    metadata: { tags: ['work'] },
    messages: [{ from: { name: 'pro' } }, { from: { name: 'con' }, createdAt: '2025-01-05T00:00:02.000Z' }],
  })
  expect(debate.participants).toHaveLength(3)
})

test("agent cards and tool lists become agents' capabilities", async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const tools = [{ name: 'grep', description: 'Finds', inputSchema: { type: 'object' } }, { title: 'Nameless' }]
  const skills = [{ id: 'convert', name: 'Convert money', tags: ['fx'], inputModes: null }]
  const report = await load.json(
    load.file('a', { name: 'Banker', protocolVersion: '1.0', capabilities: { streaming: 'True' }, skills }),
    load.file('b', { name: 'Poet', description: 'Rhymes', capabilities: ['streaming', 'sonnets'] }),
    load.file('c', { name: 'Idler', supportedInterfaces: [] }),
    load.file('d', { server_info: { name: 'files' }, tools }),
    load.file('Searcher.json', { jsonrpc: '2.0', id: 1, result: { tools } }),
  )
  expect(report.problems[1]).toEqual({
    file: 'Searcher.json',
    at: 'line 1, $.result.tools[1]',
    reason: 'It has no name.',
  })
  const input = JSON.stringify({ tools })
  expect(await load([], { input })).toMatchObject({ code: 1, stderr: expect.stringContaining('--agent') })
  expect((await load(['--agent', 'poet'], { input })).code).toBe(0)

  const { agents } = await admin.query('{ agents { nodes { name capabilities { name tags tools inputSchema } } } }')
  const grep = { name: 'grep', tools: ['grep'], inputSchema: { type: 'object' } }
  expect(Object.fromEntries(agents.nodes.map(({ name, capabilities }) => [name, capabilities]))).toMatchObject({
    Banker: [{ name: 'convert', tags: ['fx'] }],
    Poet: expect.arrayContaining([expect.objectContaining({ name: 'sonnets' }), expect.objectContaining(grep)]),
    Idler: [],
    files: [grep],
    Searcher: [grep],
  })
})

test('two cards of one name are kept apart in one import, and a later one says what it adds to', async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const card = (name, host, skills) => ({ name, url: `https://${host}.example.com/a2a`, skills })
  const bank = card('Helper', 'bank', [{ id: 'search', description: 'Finds accounts' }])
  const shop = card('helper', 'shop', [{ id: 'search', description: 'Finds goods' }, { id: 'order' }])
  const held = async () =>
    (await admin.query('{ agents { nodes { name capabilities { name } } } }')).agents.nodes.map(
      ({ name, capabilities }) => [name, ...capabilities.map(({ name }) => name).sort()],
    )

  expect(await load.json(load.file('bank', bank), load.file('copy', bank), load.file('shop', shop))).toMatchObject({
    problems: [{ file: 'shop', reason: expect.stringMatching(/in bank .* also named "helper".*--agent/) }],
    files: [{ notes: [] }, { notes: [] }, { notes: [] }],
  })
  await load.json('--agent', 'Shop', 'shop')
  expect(await held()).toEqual([
    ['Helper', 'search'],
    ['Shop', 'order', 'search'],
  ])

  for (const flags of [['--dry-run'], []]) {
    const { stderr } = await load([...flags, 'shop'])
    expect(stderr).toContain('already an agent named helper, and this file adds')
    expect(stderr).toContain('already has a different capability named "search"')
  }
})

test('files as people really save them give the same result as clean ones', async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const values = [
    request('a1', day('09:00:00'), { question: 'Café “crème” for 5 €?' }),
    response('a1', day('09:00:07.5')),
  ]
  const clean = lines(...values)
  const forms = {
    marked: `\uFEFF${clean.replaceAll('\n', '\r\n\r\n')}`,
    oldMac: clean.replaceAll('\n', '\r'),
    wide: Buffer.from(`\uFEFF${clean}`, 'utf16le'),
    wideAndSwapped: Buffer.from(`\uFEFF${clean}`, 'utf16le').swap16(),
    crashed: clean.replace('\n', `\n${'\0'.repeat(99)}`),
    pretty: values.map((value) => JSON.stringify(value, null, 2)).join(''),
    listed: `// From the wiki\n\`\`\`json\n[${clean.replaceAll('}\n', ',},\n')}]\n\`\`\``,
    shouted: clean
      .replace(/"\w+":/g, (key) => key.toUpperCase())
      .replace(/"(REQUEST|HIGH)"/g, (word) => word.toLowerCase()),
    respelled: clean.replace(day('09:00:00'), '14 Mar 2025 6:00 PM +09:00').replace(day('09:00:07.5'), '1741942807500'),
    zipped: gzipSync(clean),
    cutTwice: `{"type": "REQ\n${clean}{"type": "REQUEST", "sources": [`,
  }
  for (const [name, content] of Object.entries(forms)) {
    const fresh = await admin.workspace(name)
    const report = await importerOf(fresh, load.cwd).json(load.file(name, content))
    expect(
      report.problems.map(({ at }) => at),
      name,
    ).toEqual(name === 'cutTwice' ? ['line 1', 'line 4'] : [])
    expect(await consultationsOf(fresh), name).toMatchObject([
      {
        question: values[0].question,
        priority: 'HIGH',
        answer: 'Answer a1',
        createdAt: day('09:00:00.000Z'),
        resolvedAt: day('09:00:07.500Z'),
      },
    ])
  }
})

test('a file that cannot be imported gets a message that names the cause', async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const korean = Buffer.from(
    lines(request('k', day('09:00:00'), { question: '\xb9\xe8\xbc\xdb \xbd\xc3\xc0\xe5' })),
    'latin1',
  )
  const causes = [
    ['PK\x03\x04\x14\0', 'Unpack any archive'],
    ['-- A dump\nCREATE TABLE t (a);', 'sqlite3 registry.db <'],
    [lines({ type: 'CHAT', message_id: 'm', thread_id: 't' }), 'agent_chat.jsonl'],
    ['<!doctype html>', "line 1, column 1: invalid character '<'"],
    ['a,b\n1,2\n', 'not valid JSON'],
    [{ hello: 1 }, 'an object with "hello"'],
    ['', 'empty'],
    [korean, 'Save it again as UTF-8'],
    [Buffer.from(lines(request('w', day('09:00:00'), { question: 'Café?' })), 'latin1'), 'Save it again as UTF-8'],
    [Buffer.from(lines(request('u', day('09:00:00'))), 'utf16le'), 'UTF-16 with a byte order mark'],
    [Buffer.from('SQLite format 3\0 and no more'), 'database cannot be read'],
    [lines({ record: 'header', format: 'parley', version: 99 }), 'version 99'],
  ]
  const { code, files } = await load.json(...causes.map(([content], i) => load.file(`${i}`, content)), 'absent')
  expect(code).toBe(1)
  expect(files.map(({ error }) => error)).toEqual(
    [...causes.map(([, cause]) => cause), 'no such file'].map((cause) => expect.stringContaining(cause)),
  )
})

test("Python's NaN and Infinity load as null, and the report says so", async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const log = lines(
    request('a', day('09:00:00'), { question: 'Is NaN a number?', limit: 7 }),
    response('a', day('09:00:01')),
  )
  const { stderr } = await load(['--strict', load.file('log', log.replace('0.5', 'NaN').replace('7', '-Infinity'))])
  expect(stderr).toMatch(/log: -Infinity became null.*log: NaN became null/s)
  expect(await consultationsOf(admin)).toMatchObject([{ question: 'Is NaN a number?', confidence: null }])
})

test('a syntax error gets one message, and in a folder JSON in another encoding is a fault while a picture is none', async () => {
  const { admin } = await startParley()
  const load = importerOf(admin)
  const card = JSON.stringify({ name: 'Café', skills: [{ id: 'brew' }, { id: 'pour' }], version: '1' }, null, 2)
  load.file('cards/broken', card.replace('{\n      "id": "brew"', '\n      "id": "brew"'))
  load.file('cards/picture', PNG)
  load.file('cards/western', Buffer.from(card, 'latin1'))
  expect(await load.json('cards')).toMatchObject({
    problems: [],
    files: [
      { error: "It is not valid JSON at line 5, column 11: invalid character ':'." },
      { error: null, notes: [expect.stringContaining('Passed over')] },
      { error: expect.stringContaining('Save it again as UTF-8') },
    ],
  })
})

test('an export that is cut off loads as far as it goes, and says so', async () => {
  const { admin } = await startParley()
  const [lead, coder] = await admin.agents('Lead', 'Coder')
  const thread = await lead.delegate(coder)
  await coder.send(thread, 'COMPLETION', 'Built')
  const whole = await cliOf(admin).ok('export')
  const other = await admin.workspace('Other')
  const load = importerOf(other)

  const cut = await load.json(load.file('cut', whole.slice(0, whole.lastIndexOf('{"record":"message"'))))
  expect(cut).toMatchObject({ code: 0, problems: [{ reason: expect.stringContaining('is cut off') }] })
  const zipped = gzipSync(whole)
  expect((await load.json(load.file('cut.gz', zipped.subarray(0, 100)))).files[0].error).toContain('cut off')
  expect(await load.json('--strict', load.file('whole.gz', zipped))).toMatchObject({ code: 0, loaded: 1 })
  expect(await threadsOf(other)).toMatchObject([{ messages: [{ content: 'Build it' }, { content: 'Built' }] }])
})

test("batches fit the server's published limits, so that none is refused", async () => {
  const source = await startParley()
  const agent = await source.admin.agent('Coder')
  for (let i = 0; i < 12; i++) await source.admin.delegate(agent, `${i} ${'분'.repeat(i < 6 ? 1 : 3000)}`)
  const { admin, logs } = await startParley({ PARLEY_MAX_BATCH_SIZE: '5', PARLEY_MAX_REQUEST_BYTES: '16384' })
  const load = importerOf(admin)
  const file = load.file('all.jsonl', await cliOf(source.admin).ok('export'))

  expect(await load.json('--strict', file)).toMatchObject({ code: 0, records: { message: { loaded: 12 } } })
  expect(logs.filter(({ code }) => code === 'TOO_LARGE')).toEqual([])
})
