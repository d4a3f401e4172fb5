import { expect, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { startParley } from '../support/parley.js'

async function nextAsk(admin, count = 1) {
  const open = async () =>
    (await admin.query('{ asks(filter: { status: [OPEN, ESCALATED] }) { nodes { id } } }')).asks.nodes
  await expect.poll(open).toHaveLength(count)
  return open()
}

test('an idle agent is woken by a consultation and by a task, and deals with both from the command line', async () => {
  const { admin, clock } = await startParley()
  const [asker, coder] = await admin.agents('Asker', 'Coder')
  const cli = cliOf(coder)
  expect(await cli(['wait', '--timeout', '0'])).toMatchObject({ code: 124, stdout: '' })

  const waiting = cli(['wait'])
  await expect.poll(() => clock.hasTimerIn(25)).toBe(true)
  const consulting = cliOf(asker)(['consult', 'Coder', 'Tabs?', '--context', 'For Go', '--priority', 'high'])
  const { stdout } = await waiting
  expect(stdout).toMatch(/CONSULTATION +HIGH +Asker → Coder.*Tabs\?.*For Go/s)
  expect((await cli(['answer', /parley answer (\w+)/.exec(stdout)[1]], { input: 'Tabs.\n' })).code).toBe(0)
  expect(await consulting).toEqual({ code: 0, stdout: 'Tabs.\n', stderr: '' })

  const thread = await asker.delegate(coder, 'Indent it')
  expect(await cli.ok('wait')).toContain(`parley complete --thread ${thread.id}`)
  expect(await cli.ok('status', '--thread', thread.id, '-p', '40')).toBe('')
  expect((await asker.thread(thread)).progress).toBe(40)
  await cli.ok('fail', '--thread', thread.id, 'No tab key')
  expect(await cliOf(asker).ok('inbox')).toMatch(/FAILED.*No tab key/s)
  expect(await cli.json('inbox')).toEqual([])
})

test('items stay until they are acknowledged: by id, by subject, or as they are printed', async () => {
  const { admin } = await startParley()
  const child = await admin.agent('Child')
  const cli = cliOf(child)
  const thread = await admin.delegate(child)
  await admin.send(thread, 'CHAT', 'And quickly')
  for (const task of 'ab') await admin.delegate(child, task)

  expect(await cli.json('ack', thread.id)).toEqual({ count: 2 })
  const [first] = await cli.json('inbox')
  expect(await cli.ok('ack', first.id)).toBe('Acknowledged 1 item.\n')
  expect(await cli.json('inbox', '--ack')).toMatchObject([{ event: { message: { content: 'b' } } }])
  expect(await cli.json('ack', '--all')).toEqual({ count: 0 })
})

test('an approval succeeds only if a person approves', async () => {
  const { admin } = await startParley()
  const [cli, agent] = [cliOf(admin), cliOf(await admin.agent('Deployer'))]
  for (const [flag, code] of [
    ['--approve', 0],
    ['--reject', 5],
  ]) {
    const request = agent(['request-approval', 'Deploy?'])
    const [{ id }] = await nextAsk(admin)
    expect(await cli(['answer', id, 'yes'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--approve') })
    await cli.ok('answer', id, flag)
    expect((await request).code).toBe(code)
  }
})

test('silence is never printed as an answer, and Ctrl-C withdraws the ask', async () => {
  const { admin, clock } = await startParley()
  const [parent, child] = await admin.agents('Parent', 'Child')
  const cli = cliOf(child, { PARLEY_THREAD_ID: (await parent.delegate(child)).id })
  const id = (await cli.ok('ask', 'Which?', '--default', 'The first', '--expires', '1m', '--no-wait')).trim()
  expect(await cli.ok('ask', 'Which?', '--no-wait')).toBe(`${id}\n`)
  await clock.advance(61)
  expect(await cli(['wait', id])).toEqual({
    code: 5,
    stdout: '',
    stderr: expect.stringContaining('best guess: The first'),
  })

  const escalating = cli(['escalate', 'We disagree'])
  const [ask] = await nextAsk(admin)
  expect((await escalating.interrupt()).code).toBe(130)
  expect((await admin.ask(ask)).status).toBe('CANCELLED')
})

test('a broadcast prints every answer, and fails if one is missing', async () => {
  const { admin } = await startParley()
  await admin.agents('Security', 'Tester')
  const cli = cliOf(admin)
  const asking = cli(['consult', 'Security', 'Safe?', '--also', 'Tester'])
  const [first, second] = await nextAsk(admin, 2)
  await admin.answer(first, 'Safe.')
  await cli.ok('abort', second.id)
  expect(await asking).toEqual({
    code: 5,
    stdout: 'Security  ANSWERED\n    Safe.\nTester  CANCELLED\n',
    stderr: '1 of 2 did not answer.\n',
  })
})

test('why prints the chain of waits, and wait stops for a question unless told to see the end', async () => {
  const { admin } = await startParley()
  const [lead, coder, security] = await admin.agents('Lead', 'Coder', 'Security')
  const cli = cliOf(admin)
  expect(await cli.ok('why')).toBe('Nobody is waiting.\n')
  const { stage } = await admin.mutate(
    'startStage',
    { name: 'Build', tasks: [{ child: 'Lead', content: 'Lead it' }] },
    'stage { id threads { nodes { id } } }',
  )
  const [outer] = stage.threads.nodes
  const inner = await lead.delegate(coder, 'Code it', {}, { outerThreadId: outer.id })
  await coder.consult(security, 'Is it safe?', { threadId: inner.id })
  const headings = async (...args) => (await cli.ok('why', ...args)).match(/^.* waits for .*(?= {2})/gm)

  expect(await headings()).toEqual([
    'admin waits for the stage Build',
    '└─ admin waits for Lead to finish',
    '   └─ Lead waits for Coder to finish',
    '      └─ Coder waits for Security to answer',
  ])
  expect(await headings('lead')).toEqual(['Lead waits for Coder to finish', '└─ Coder waits for Security to answer'])
  expect(await headings(inner.id)).toEqual(await headings('Lead'))
  expect(await cli.ok('why', '--waiting-on', 'Security')).toMatch(/Is it safe\?\n.*not yet seen\. It goes to people/)

  const { ask } = await lead.send(outer, 'QUESTION', 'By when?')
  await admin.consult(security, 'When can you?', { ask: { causedBy: ask.id } })
  const { key } = (await admin.thread(outer, 'run { key }')).run
  expect((await headings('--run', key)).at(-1)).toBe('      └─ admin waits for Security to answer')
  expect(await cli.ok('runs')).toContain('BLOCKED')
  expect(await cli(['wait', stage.id])).toMatchObject({ code: 6, stdout: expect.stringContaining('By when?') })
  const patient = [cli(['wait', stage.id, '--until-end']), cli(['wait', outer.id, '--until-end'])]
  await lead.send(outer, 'COMPLETION', 'Built')
  for (const one of patient) expect(await one).toMatchObject({ code: 0, stdout: expect.stringContaining('Built') })
  expect(await cli.ok('show', stage.id)).toMatch(/SUCCEEDED.*1 of 1 completed/s)
})

test('wait --until-end gives up at its time-out, and with none left still sees an end', async () => {
  const { admin } = await startParley()
  const coder = await admin.agent('Coder')
  const cli = cliOf(admin)
  const { stage } = await admin.mutate(
    'startStage',
    { name: 'Build', tasks: [{ child: 'Coder', content: 'Code it' }] },
    'stage { id threads { nodes { id } } }',
  )
  const [thread] = stage.threads.nodes
  const { ask } = await coder.send(thread, 'QUESTION', 'By when?')

  for (const { id } of [thread, ask, stage]) {
    const start = performance.now()
    expect(await cli(['wait', id, '--until-end', '--timeout', '0.05'])).toMatchObject({ code: 124, stdout: '' })
    // Only a server that is silent gets two seconds more.
    expect(performance.now() - start).toBeLessThan(2000)
  }

  await cli.ok('answer', ask.id, 'Today')
  await coder.send(thread, 'COMPLETION', 'Built')
  for (const { id } of [thread, ask, stage])
    expect(await cli.ok('wait', id, '--until-end', '--timeout', '0')).toMatch(/Built|Today/)
})
