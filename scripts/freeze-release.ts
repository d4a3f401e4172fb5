// npm run freeze: saves what this version promises to later ones, in test/releases/VERSION.
import { execFileSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { call, mutate, register } from '../bench/api.js'
import { ADMIN_TOKEN, startParley } from '../bench/servers.js'
import { createDatabaseOn, postgresProgram, startPostgres } from '../test/support/services.js'
import { bundleSdk } from './bundle-sdk.js'

const SECRET_KEY = 'the-secret-key-of-a-frozen-release-0123456789'
const ASK = 'id status question answer priority confidence sources from { name } to { name } createdAt resolvedAt'
/** Every later release must answer these as this one does. */
const QUERIES = {
  threads: `{ threads { nodes {
    id title status result error metadata capability arguments files createdAt completedAt run { key } parent { name } child { name }
    participants { name } outerThread { id } stage { name status }
    messages { nodes { id sequence type content progress metadata createdAt from { name } attachments { id name contentType size } } }
  } } }`,
  asks: `{ asks { nodes { ${ASK} ... on Consultation { type context } } } }`,
  agents: '{ agents { nodes { id name description capabilities { name tags inputSchema } } } }',
  events: '{ events(first: 500) { nodes { id kind cursor at } } }',
  inbox: '{ inbox { nodes { id reason priority } } }',
  search: '{ search(text: "배송") { nodes { message { id } consultation { id } } } }',
  webhooks: '{ webhooks { nodes { id url status } } }',
  work: `{ threads { nodes {
    id state retries outputSchema reviewers { name } attempts { number worker outcome }
    steps { nodes { title kind status output } } usage { cost inputTokens } run { workflow inputs budget { cost } }
  } } }`,
  workflow: '{ workflow(name: "ship") { id definition } }',
  workspace: '{ workspace { id name settings { maxQuestions } } }',
}

/** One of everything, some of it unfinished. Resolves to a write that a later release must know by its key. */
async function tellStory(url: string): Promise<{ token: string; input: object; messageId: string }> {
  const as = (token: string) => (name: string, input: object, selection?: string) =>
    mutate(url, token, name, input, selection)
  const admin = as(ADMIN_TOKEN)
  const capabilities = [{ name: 'build', tags: ['code'], inputSchema: { type: 'object' } }]
  const { token } = await admin('registerAgent', { name: '분석가', description: 'Builds', capabilities }, 'token')
  const [architect, analyst] = [as(await register(url, 'Architect')), as(token)]
  await admin('updateWorkspace', { settings: { maxQuestions: 7 } })

  const attachments = [{ name: 'plan.txt', contentType: 'text/plain', base64: btoa('Step 1') }]
  const task = {
    capability: 'build',
    arguments: { z: 1, a: [null] },
    files: ['src/a.ts'],
    metadata: { n: 1.5 },
    attachments,
  }
  const { thread } = await architect(
    'createThread',
    { run: 'first', task: { ...task, content: '배송 비용을 <b>계산</b> 🚀' } },
    'thread { id }',
  )
  const threadId = thread.id
  await analyst('sendMessage', { threadId, type: 'QUESTION', content: 'In won?' })
  await architect('sendMessage', { threadId, type: 'ANSWER', content: 'Yes' })
  await analyst('sendMessage', { threadId, type: 'STATUS', content: 'Half way', progress: 50 })
  const consulting = { to: 'Architect', question: '배송은 무료입니까?', context: 'Pricing', threadId }
  const { consultation } = await analyst('consult', consulting, 'consultation { id }')
  await architect('answer', { askId: consultation.id, answer: 'No', confidence: 0.75, sources: ['prices.pdf'] })
  await analyst('sendMessage', { threadId, type: 'COMPLETION', content: '3,000' })

  const tasks = [{ child: '분석가', content: 'Check it' }]
  const { stage } = await architect(
    'startStage',
    { name: 'Check', run: 'first', tasks },
    'stage { threads { nodes { id } } }',
  )
  const input = {
    threadId: stage.threads.nodes[0].id,
    type: 'ESCALATION',
    content: 'The totals differ',
    idempotencyKey: 'once',
  }
  const { message } = await analyst('sendMessage', input, 'message { id }')
  await admin('startConversation', { participants: ['Architect'], content: 'How is it going?' })
  await beginWorkflow(url)
  // Nothing follows it, so it is never called.
  await admin('createWebhook', { url: 'http://127.0.0.1:9/parley', kinds: ['AGENT_RETIRED'] })
  return { token, input, messageId: message.id }
}

/** A run whose first task a worker holds, with a step and its cost. */
async function beginWorkflow(url: string): Promise<void> {
  const coder = await register(url, 'Coder')
  const build = {
    agent: 'Coder',
    task: '{{ inputs.goal }}',
    retries: 1,
    reviewers: ['Architect'],
    outputSchema: { type: 'string' },
  }
  const stages = { build, announce: { needs: ['build'], approval: true, agent: 'Coder', task: 'Announce it' } }
  const definition = { inputs: { goal: {} }, budget: { cost: 5 }, stages }
  await mutate(url, ADMIN_TOKEN, 'saveWorkflow', { name: 'ship', definition })
  await mutate(url, ADMIN_TOKEN, 'startWorkflow', { name: 'ship', run: 'second', inputs: { goal: 'A cart' } })
  const claim = { worker: 'laptop', sequence: 1 }
  const { turns } = await mutate(url, coder, 'claimTurns', claim, 'turns { token thread { id } }')
  const [{ token, thread }] = turns
  const steps = [{ key: 'test', kind: 'EXECUTE', title: 'npm test', status: 'SUCCEEDED', output: 'All pass' }]
  await mutate(url, token, 'reportSteps', { threadId: thread.id, steps })
  await mutate(url, token, 'reportUsage', { threadId: thread.id, model: 'small', inputTokens: 900, cost: 0.25 })
}

const { version } = JSON.parse(readFileSync('package.json', 'utf8'))
const folder = join('test', 'releases', version)
if (existsSync(folder)) {
  console.error(`${folder} exists, and a release never changes. Raise the version in package.json first.`)
  process.exit(1)
}

const scratch = mkdtempSync(join(tmpdir(), 'parley-freeze-'))
const server = await startParley({
  PARLEY_DATA_DIR: scratch,
  PARLEY_SECRET_KEY: SECRET_KEY,
  PARLEY_WEBHOOK_NETWORKS: 'loopback',
})
const postgres = await startPostgres({ durable: false })
const parley = (...args: string[]): Buffer =>
  execFileSync(process.execPath, ['dist/cli/main.js', ...args], {
    env: { PARLEY_URL: server.url, PARLEY_TOKEN: ADMIN_TOKEN, PARLEY_SECRET_KEY: SECRET_KEY, PARLEY_DATA_DIR: scratch },
  })
try {
  const keyed = await tellStory(server.url)
  const answers: Record<string, object> = {}
  for (const [name, query] of Object.entries(QUERIES))
    answers[name] = { query, data: await call(server.url, ADMIN_TOKEN, query) }
  const exported = parley('export')
  await server.stop()
  parley('backup', join(scratch, 'copy.db'))
  const url = await createDatabaseOn(postgres.url)
  parley('move', url)
  const dump = execFileSync(postgresProgram('pg_dump'), ['--inserts', '--no-owner', url], { encoding: 'utf8' })

  mkdirSync(folder, { recursive: true })
  const story = { at: new Date().toISOString(), adminToken: ADMIN_TOKEN, secretKey: SECRET_KEY, keyed, answers }
  writeFileSync(join(folder, 'answers.json'), `${JSON.stringify(story)}\n`)
  writeFileSync(join(folder, 'export.jsonl'), exported)
  writeFileSync(join(folder, 'sqlite.db.gz'), gzipSync(readFileSync(join(scratch, 'copy.db'))))
  // Without the lines that only psql understands.
  writeFileSync(join(folder, 'postgresql.sql.gz'), gzipSync(dump.replace(/^\\(un)?restrict .*$/gm, '')))
  writeFileSync(join(folder, 'sdk.js.gz'), gzipSync(await bundleSdk('dist/client/index.js')))
  copyFileSync('schema/schema.graphql', join(folder, 'schema.graphql'))
  console.log(`Wrote ${folder}`)
} finally {
  await Promise.all([server.stop(), postgres.stop()])
  rmSync(scratch, { recursive: true, force: true })
}
