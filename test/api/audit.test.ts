import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DAY } from '../support/asks.js'
import { auditFiles, auditLines, auditText, parseLines } from '../support/audit.js'
import { cliOf } from '../support/cli.js'
import { metrics, onPostgres, openSql } from '../support/faults.js'
import { startParley } from '../support/parley.js'

/** A server that keeps audit logs, with one thread. `say` sends each text, and lets the logs catch up. */
async function startAudited(settings = {}, options = {}) {
  const parley = await startParley({ PARLEY_AUDIT_LOGS: 'on', ...settings }, options)
  const [architect, coder] = await parley.admin.agents('02/Architect', '분석가')
  const thread = await architect.delegate(coder, 'Build it', {}, { run: 'release-1' })
  const dataDir = parley.settings.PARLEY_DATA_DIR
  const { workspace } = await parley.admin.query('{ workspace { id } }')
  return {
    parley,
    architect,
    coder,
    thread,
    dataDir,
    workspaceId: workspace.id,
    chatFile: join(dataDir, 'logs', 'agent_chat.jsonl'),
    contents: () => auditLines(dataDir).map(({ content }) => content),
    heldAt: () => Math.min(...[...parley.services.logReaders].map((reader) => Number(reader(workspace.id)))),
    async say(...texts: string[]) {
      for (const text of texts) await coder.send(thread, 'CHAT', text)
      await parley.clock.advance(5)
    },
  }
}

function exported(client, log: string, scope = {}) {
  const flags = Object.entries(scope).flatMap(([name, value]) => [`--${name}`, value])
  return cliOf(client).ok('export', '--format', log, ...flags)
}

const sorted = (text: string) => text.split('\n').sort()

test('the audit logs hold each message and consultation, and an export gives the same lines', async () => {
  const { parley, architect, coder, thread, dataDir, chatFile } = await startAudited()
  const { admin, clock } = parley
  const odd = 'two\nlines\u2028and \u009b31m "quotes"'
  const long = `긴 글${' '.repeat(750_000)}`
  const attachments = [{ name: 'a.txt', contentType: 'text/plain', base64: 'aGk=' }]
  const status = await coder.send(thread, 'STATUS', odd, { progress: 40, metadata: { z: 1, a: [2] }, attachments })
  for (let i = 0; i < 3; i++) await coder.send(thread, 'CHAT', long + i)
  const { ask: question } = await coder.send(thread, 'QUESTION', 'Which way?')
  await architect.answer(question, 'Left')
  const sizing = await architect.consult(coder, '규모는?', { context: long, ask: { priority: 'HIGH' } })
  const approval = await coder.consult(null, 'Ship it?', { threadId: thread.id, ask: { needsApproval: true } })
  await clock.advance(2)
  const since = new Date(clock.now()).toISOString()
  await coder.answer(sizing, '40 million', { confidence: 0.6, sources: ['survey.pdf'] })
  await admin.answer(approval, 'Not yet', { decision: 'REJECTED' })
  const ignored = await architect.consult(coder, 'Tabs?', { ask: { defaultAnswer: 'Spaces' } })
  const other = await admin.workspace('Other team')
  const [lead, hand] = await other.agents('Lead', 'Hand')
  await lead.delegate(hand, 'Elsewhere')
  await clock.advance(DAY)
  await clock.advance(1)
  expect((await architect.ask(ignored)).status).toBe('EXPIRED')

  const chat = auditLines(dataDir)
  expect(chat.map(({ workspace, type }) => `${workspace} ${type}`).sort()).toEqual([
    'Other team DELEGATION',
    ...['ANSWER', 'CHAT', 'CHAT', 'CHAT', 'DELEGATION', 'QUESTION', 'STATUS'].map((type) => `default ${type}`),
  ])
  expect(chat[1]).toEqual({
    type: 'STATUS',
    message_id: status.id,
    thread_id: thread.id,
    run_id: 'release-1',
    sequence: 2,
    from_agent: '분석가',
    to_agent: '02/Architect',
    content: odd,
    progress: 40,
    metadata: { z: 1, a: [2] },
    attachments: ['a.txt'],
    timestamp: '2030-01-01T00:00:00.000+00:00',
    workspace: 'default',
  })
  expect(chat.slice(2, 5).every(({ content }, i) => content === long + i)).toBe(true)
  expect(chat.slice(5, 7).map(({ ask_id }) => ask_id)).toEqual([question.id, question.id])
  expect(/[\u2028\u009b]/.test(auditText(dataDir))).toBe(false)

  const [request, ...rest] = auditLines(dataDir, 'consultations')
  expect({ ...request, context: request.context === long }).toEqual({
    type: 'REQUEST',
    from_agent: '02/Architect',
    to_agent: '분석가',
    question: '규모는?',
    context: true,
    priority: 'HIGH',
    consultation_type: 'CLARIFICATION',
    request_id: sizing.id,
    timestamp: '2030-01-01T00:00:00.000+00:00',
    workspace: 'default',
  })
  expect(rest).toEqual([
    expect.objectContaining({ request_id: approval.id, to_agent: null, thread_id: thread.id, run_id: 'release-1' }),
    {
      type: 'RESPONSE',
      request_id: sizing.id,
      from_agent: '분석가',
      to_agent: '02/Architect',
      answer: '40 million',
      confidence: 0.6,
      sources: ['survey.pdf'],
      timestamp: '2030-01-01T00:00:02.000+00:00',
      workspace: 'default',
    },
    expect.objectContaining({ type: 'RESPONSE', from_agent: 'admin', decision: 'REJECTED', confidence: null }),
    expect.objectContaining({ type: 'REQUEST', request_id: ignored.id, context: '' }),
  ])
  const modes = [join(dataDir, 'logs'), chatFile, join(dataDir, 'audit.json')].map((path) => fs.statSync(path).mode)
  expect(modes.map((mode) => mode & 0o777)).toEqual([0o700, 0o600, 0o600])

  for (const log of ['agent_chat', 'consultations']) {
    const both = (await exported(admin, log)) + (await exported(other, log))
    expect(sorted(both).join() === sorted(auditText(dataDir, log)).join(), log).toBe(true)
  }
  const types = async (client, log, scope) => parseLines(await exported(client, log, scope)).map(({ type }) => type)
  expect(await types(admin, 'consultations', { since })).toEqual(['RESPONSE', 'RESPONSE', 'REQUEST'])
  expect(await types(admin, 'consultations', { run: 'release-1' })).toEqual(['REQUEST', 'RESPONSE'])
  expect(await types(architect, 'consultations', { thread: thread.id })).toEqual([])
  expect(await types(coder, 'agent_chat', { thread: thread.id })).toHaveLength(7)
  expect(await types(admin, 'agent_chat', { since })).toEqual([])
  expect(await types(await admin.agent('Outsider'), 'agent_chat', {})).toEqual([])
})

test('a long backlog rotates through whole files in order, and only the newest are kept', async () => {
  const { parley, architect, coder, thread, dataDir, contents, say } = await startAudited({
    PARLEY_AUDIT_FILE_BYTES: '100000',
  })
  const texts = Array.from({ length: 1200 }, (_, i) => `step ${i}`)
  for (let i = 0; i < texts.length; i += 400) {
    const messages = texts.slice(i, i + 400).map((content) => ({ threadId: thread.id, type: 'STATUS', content }))
    await coder.mutate('sendMessages', { messages })
  }
  await architect.delegate(coder, 'Another')
  await say()
  expect(contents()).toEqual(['Build it', ...texts, 'Another'])
  expect(await exported(parley.admin, 'agent_chat')).toBe(auditText(dataDir))
  const files = auditFiles(dataDir)
  expect(files).toEqual([...[1, 2, 3].map((n) => `agent_chat.00000${n}.jsonl`), 'agent_chat.jsonl'])
  for (const name of files) expect(fs.statSync(join(dataDir, 'logs', name)).size).toBeLessThanOrEqual(100_000)

  parley.settings.PARLEY_AUDIT_FILES = '2'
  await parley.restart()
  await say('x'.repeat(150_000), 'after')
  expect(auditFiles(dataDir)).toEqual(['agent_chat.000004.jsonl', 'agent_chat.000005.jsonl', 'agent_chat.jsonl'])
  expect(contents().slice(-3)).toEqual(['Another', 'x'.repeat(150_000), 'after'])
})

test("deleting a thread erases its text from every file, and leaves the files' lengths and other lines alone", async () => {
  const { parley, architect, coder, thread, dataDir, say } = await startAudited({ PARLEY_AUDIT_FILE_BYTES: '1024' })
  const other = await architect.delegate(coder, 'Another', { metadata: { thread_id: thread.id } })
  await coder.send(thread, 'CHAT', 'secret 비밀', { metadata: { a: 1, timestamp: 'secret', content: 'secret' } })
  await say('secret', `a long secret ${'.'.repeat(2000)}`, 'the last secret, which has room for a mark')
  const sizes = () => auditFiles(dataDir).map((name) => fs.statSync(join(dataDir, 'logs', name)).size)
  const [sizesBefore, linesBefore] = [sizes(), auditLines(dataDir)]
  await architect.close(thread, 'ABANDONED')
  await architect.mutate('deleteThread', { threadId: thread.id })
  await say()
  expect(auditText(dataDir)).not.toMatch(/secret|비밀|Build it/)
  expect(sizes()).toEqual(sizesBefore)
  expect(sizesBefore.length).toBeGreaterThan(2)
  const { content: _content, ...last } = linesBefore.at(-1)
  expect(auditLines(dataDir).at(-1)).toEqual({ ...last, content: null, deleted: true })
  expect(auditLines(dataDir)[1]).toEqual(linesBefore[1])

  await parley.restart()
  await coder.send(other, 'CHAT', 'Next')
  await say()
  expect(auditLines(dataDir).map(({ content }) => content)).toEqual(['', 'Another', null, '', null, null, 'Next'])
})

test('wherever a crash cuts the audit logs, they go on with no gap, repeat or torn line', async () => {
  const { parley, architect, coder, dataDir, chatFile, contents, say } = await startAudited()
  const checkpoint = join(dataDir, 'audit.json')
  const expected = ['Build it']
  const cut = (bytes: number) => fs.truncateSync(chatFile, fs.statSync(chatFile).size - bytes)
  const crashes = {
    'before the checkpoint': () => {},
    'inside a line': () => cut(30),
    'before a line break': () => cut(1),
    'and the file is then renamed': () => (cut(30), fs.renameSync(chatFile, chatFile.replace('.j', '.000001.j'))),
  }
  await say()
  for (const [when, damage] of Object.entries(crashes)) {
    const before = fs.readFileSync(checkpoint)
    await coder.answer(await architect.consult(coder, when))
    await say(`${when} 1`, `${when} 2`)
    await parley.restart(async () => (fs.writeFileSync(checkpoint, before), damage()))
    await say(`${when} 3`)
    expected.push(`${when} 1`, `${when} 2`, `${when} 3`)
    expect(contents()).toEqual(expected)
  }
  await parley.restart(async () => fs.writeFileSync(checkpoint, '{"agent'))
  await say('last')
  expect(contents()).toEqual([...expected, 'last'])
  expect(auditLines(dataDir, 'consultations')).toHaveLength(8)
})

test('audit logs that cannot be written fail no write, hold retention back, and catch up', async () => {
  const { parley, architect, thread, dataDir, chatFile, contents, heldAt, say } = await startAudited(
    {},
    { expectErrors: true },
  )
  const folder = join(dataDir, 'logs')
  expect(heldAt()).toBe(0)
  await say('one')
  fs.renameSync(chatFile, `${chatFile}.1`)
  await say('moved')
  expect(contents()).toEqual(['moved'])
  fs.truncateSync(chatFile)
  await say('emptied')
  expect(contents()).toEqual(['emptied'])

  const held = heldAt()
  fs.rmSync(folder, { recursive: true })
  fs.writeFileSync(folder, 'in the way')
  await say('secret')
  await architect.close(thread, 'ABANDONED')
  await architect.mutate('deleteThread', { threadId: thread.id })
  await say()
  expect(heldAt()).toBe(held)
  expect(await metrics(parley)).toMatchObject({ parley_audit_logs_failing: 1 })
  expect(parley.logs.filter(({ level }) => level >= 50).map(({ msg }) => msg)).toEqual([
    'the audit logs cannot be written, and will catch up when they can',
  ])

  fs.rmSync(folder)
  await say()
  expect(auditLines(dataDir)).toEqual([
    expect.objectContaining({ type: 'CHAT', thread_id: thread.id, from_agent: '분석가', content: null, deleted: true }),
  ])
  expect(heldAt()).toBe(parseInt(await parley.admin.cursor()))
  expect(await metrics(parley)).toMatchObject({ parley_audit_logs_failing: 0 })
})

test('audit logs turned on late start at the oldest event left, and a stopping server finishes them', async () => {
  const { parley, coder, thread, dataDir, contents, say } = await startAudited({
    PARLEY_AUDIT_LOGS: onPostgres() ? 'auto' : 'off',
  })
  const sql = await openSql(parley)
  const prune = () =>
    sql('DELETE FROM "Event"; UPDATE "Workspace" SET "prunedPosition" = "position", "prunedMark" = "mark"')
  const turn = (value: string) => parley.restart(async () => void (parley.settings.PARLEY_AUDIT_LOGS = value))
  await prune()
  await say('kept')
  expect(parley.services.logReaders.size).toBe(0)
  await turn('on')
  expect(fs.existsSync(join(dataDir, 'logs'))).toBe(false)
  await coder.send(thread, 'CHAT', 'at the last moment')
  await turn('off')
  expect(contents()).toEqual(['kept', 'at the last moment'])

  await say('pruned unseen')
  await prune()
  await turn('on')
  await say()
  await say('on again')
  expect(contents()).toEqual(['kept', 'at the last moment', 'on again'])
  expect(parley.logs).toContainEqual(
    expect.objectContaining({ msg: 'events were pruned before the audit log had them', events: 1 }),
  )
})

test.runIf(onPostgres())('of two nodes that share a data folder one writes, and the other takes over', async () => {
  const { parley, coder, thread, contents, say } = await startAudited()
  await say('first')
  const second = await parley.addNode({ REDIS_URL: '' })
  await coder.via(second).send(thread, 'CHAT', 'second')
  await say()
  expect(contents()).toEqual(['Build it', 'first', 'second'])
  await parley.stop()
  await coder.via(second).send(thread, 'CHAT', 'third')
  await say()
  expect(contents()).toEqual(['Build it', 'first', 'second', 'third'])
})
