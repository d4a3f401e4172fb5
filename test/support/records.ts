import { expect } from 'vitest'
import { broadcast, escalate, question, startGroup } from './asks.js'
import { report, spend } from './budgets.js'
import { completeTask, startStage } from './stages.js'
import { worker } from './workers.js'

export function fetchExport(client, query = '') {
  return fetch(`${client.url()}/export?${query}`, { headers: client.headers })
}

export async function exportText(client, query = '') {
  const response = await fetchExport(client, query)
  const text = await response.text()
  expect(response.status, text.slice(0, 200)).toBe(200)
  return text
}

export function recordsIn(text: string) {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
}

export async function exportRecords(client, query = '') {
  return recordsIn(await exportText(client, query))
}

export async function importRecords(admin, records: unknown[]) {
  return (await admin.mutate('importRecords', { records }, 'outcomes { status reason id createdActors }')).outcomes
}

export const PNG = Buffer.from('89504e470d0a1a0a00ff', 'hex')

/** A workspace with some of everything, finished and not. */
export async function buildHistory({ admin, clock }) {
  const capabilities = [
    { name: 'build', description: 'Builds', tags: ['ci'], tools: ['make'], inputSchema: { type: 'object' } },
  ]
  const architect = await admin.agent('Architect', { description: 'Plans', canSpawn: true, concurrent: true })
  const coder = await architect.agent('02/Coder', { capabilities })
  const analyst = await admin.agent('분석가', { grants: ['build'] })
  const [tester, leaver] = await admin.agents('Tester', 'Leaver')
  const olga = await admin.person('Olga')
  await admin.mutate('updateWorkspace', {
    dispatcher: 'Architect',
    requiredConsultants: [
      { topic: 'legal', agent: '분석가' },
      { topic: 'tax', agent: 'Leaver' },
    ],
    settings: { maxQuestions: 7 },
    prices: [{ model: 'home-made', input: 1, output: 2 }],
  })

  const attachments = [
    { name: 'shot.png', contentType: 'image/png', base64: PNG.toString('base64') },
    { name: 'empty.txt', base64: '' },
  ]
  const task = { capability: 'build', arguments: { z: 1, a: [null] }, files: ['src/a.ts'], topics: ['ux'] }
  const done = await architect.delegate(
    coder,
    'Ship it\n<b>now</b>\u2028\x9b',
    { ...task, attachments, metadata: { b: 1, a: 2 } },
    { run: 'release' },
  )
  await olga.mutate('watchThread', { threadId: done.id })
  await architect.mutate('addParticipant', { threadId: done.id, name: 'Tester' })
  await clock.advance(1)
  const asked = await question(coder, done, 'Which way?', { choices: ['left', 'right'], defaultAnswer: 'left' })
  const passedOn = await architect.consult(analyst, '배송 시장의 규모는?', {
    context: 'Pricing',
    threadId: done.id,
    ask: { causedBy: asked.id },
  })
  await clock.advance(2)
  await analyst.answer(passedOn, '40 million', { confidence: 0.6, sources: ['survey.pdf'] })
  await architect.answer(asked, 'Right')
  await olga.answer(await question(coder, done, 'May I deploy?', { needsApproval: true }), 'Go', {
    decision: 'APPROVED',
  })
  const inner = await coder.delegate(leaver, 'Check it', {}, { outerThreadId: done.id })
  await report(coder, done, { key: 'make', kind: 'EXECUTE', input: 'make', output: 'ok', status: 'SUCCEEDED' })
  await spend(coder, done, { model: 'home-made', inputTokens: 500, cachedTokens: 100 })
  await spend(leaver, inner, { key: 'turn', outputTokens: 7 })
  await admin.mutate('retireAgent', { name: 'Leaver' })
  await coder.send(done, 'STATUS', '', { progress: 40 })
  await coder.send(done, 'COMPLETION', 'Shipped', { uncertainty: 0.1 })

  await clock.advance(1)
  const plan = await startStage(architect, 'plan', [coder], { run: 'pipeline', phase: 'one' })
  const build = await startStage(architect, 'build', [tester, coder], {
    followsStageId: plan.id,
    quorum: 1,
    graceSeconds: 5,
  })
  await startStage(architect, 'ship', [tester], { followsStageId: build.id })
  await completeTask(coder, plan)

  const working = await architect.delegate(tester, 'Still going')
  await architect.mutate('reassignThread', { threadId: working.id, child: coder.name })
  await coder.send(working, 'ESCALATION', 'Stuck')
  const offered = await olga.delegate(tester, 'Draft it')
  await tester.send(offered, 'COMPLETION', 'A draft', { keepOpen: true })
  const group = await startGroup(olga, [coder, tester])
  await tester.send(group, 'CHAT', 'Hi', { to: 'Olga' })
  await broadcast(architect, [coder, tester])
  await escalate(tester)

  const runner = await admin.agent('Runner')
  await olga.delegate(runner, 'Run it')
  const [first, second] = [worker(runner, 'laptop `1`'), worker(runner, 'server')]
  const turn = await first.take()
  await clock.advance(1)
  await first.beat({ leaving: true })
  await first.finish(turn)
  await second.take()
  return { architect, coder, analyst, tester, olga, done, inner, working }
}
