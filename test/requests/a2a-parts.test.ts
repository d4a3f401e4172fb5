import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { a2a, startRemote } from '../support/a2a.js'
import { refusal } from '../support/client.js'

const base64 = (bytes) => Buffer.from(bytes).toString('base64')

test('the child can read every part, the history gives them back as sent, and a URL is not fetched', async () => {
  const { coder, remote } = await startRemote()
  let fetched = 0
  const site = createServer((_, res) => res.end(String(++fetched))).listen(0, '127.0.0.1')
  onTestFinished(() => void site.close())
  await once(site, 'listening')
  const url = `http://127.0.0.1:${site.address().port}/spec.pdf`
  const parts = [
    { text: 'Review 😀\n\nthis', mediaType: 'text/markdown' },
    { raw: base64([0, 255, 1]), filename: 'shot.png', mediaType: 'image/png' },
    { data: { depth: 2, snake_case: null }, metadata: { form: 'options' } },
    { url, filename: 'spec.pdf' },
    { text: '' },
    { raw: base64('log') },
  ]
  const task = await remote.delegate(parts, { referenceTaskIds: ['thr_earlier'] })
  expect(task.history).toMatchObject([{ referenceTaskIds: ['thr_earlier'] }])
  expect(task.history[0].parts).toEqual(parts)
  expect(task).not.toHaveProperty('artifacts')
  expect(await coder.thread(task, 'arguments messages { nodes { content attachments { name size } } }')).toEqual({
    arguments: { depth: 2, snake_case: null },
    messages: {
      nodes: [
        {
          content: `Review 😀\n\nthis\n\n{"depth":2,"snake_case":null}\n\n${url}\n\n`,
          attachments: [
            { name: 'shot.png', size: 3 },
            { name: 'part-6', size: 3 },
          ],
        },
      ],
    },
  })
  expect(fetched).toBe(0)
})

test("the child's attachments are artifacts: JSON as data, a small file whole, and a large one as a link", async () => {
  const { parley, architect, coder, remote } = await startRemote()
  const task = await remote.delegate()
  const large = Buffer.alloc(600_000, 7)
  await coder.send(task, 'COMPLETION', 'Done', {
    attachments: [
      { name: 'score.json', contentType: 'application/json', base64: base64('{"passed": 12}') },
      { name: 'broken.json', contentType: 'application/json', base64: base64('{') },
      { name: 'core', base64: base64(large) },
    ],
  })
  const parts = (await remote.get(task)).artifacts.flatMap(({ parts }) => parts)
  expect(parts).toEqual([
    { text: 'Done' },
    { data: { passed: 12 }, filename: 'score.json', mediaType: 'application/json' },
    { raw: base64('{'), filename: 'broken.json', mediaType: 'application/json' },
    {
      url: expect.stringContaining(`${parley.url}/attachments/`),
      filename: 'core',
      mediaType: 'application/octet-stream',
    },
  ])
  const download = await fetch(parts[3].url, { headers: architect.headers })
  expect(large.equals(Buffer.from(await download.arrayBuffer()))).toBe(true)
})

test('metadata from another door cannot hide or garble what a message says', async () => {
  const { coder, remote } = await startRemote()
  const task = await remote.delegate()
  const layouts = [[{ kind: 'text', length: 2 }], [{ kind: 'data', length: 9 }], [{ kind: 'raw' }], 'junk']
  for (const parts of layouts)
    await coder.send(task, 'CHAT', 'All of it', { metadata: { a2a: { messageId: 'x', parts } } })
  await coder.send(task, 'CHAT', 'All of it', { metadata: [1] })
  const { history } = await remote.get(task, 5)
  expect(history.map(({ parts }) => parts)).toEqual(Array(5).fill([{ text: 'All of it' }]))
  expect(history[4].metadata.value).toEqual([1])
})

test('skillId names a capability, whose schema checks the data part and which grants may require', async () => {
  const { admin } = await startRemote()
  const inputSchema = { type: 'object', required: ['path'] }
  const linter = await admin.agent('Linter', { capabilities: [{ name: 'lint', inputSchema }] })
  const remote = await a2a(await admin.agent('Intern', { grants: ['lint', 'fix'] }), linter)
  const using = (skillId, data) => remote.delegate([{ data }], { metadata: { skillId } })
  expect(await linter.thread(await using('lint', { path: 'src' }), 'capability')).toEqual({ capability: 'lint' })
  expect(await refusal(using('lint', {}))).toMatchObject({ rpc: -32602, message: expect.stringContaining('path') })
  expect(await refusal(using('fix', {}))).toMatchObject({ rpc: -32602, code: 'CAPABILITY_MISSING', holders: '[]' })
  expect(await refusal(remote.delegate())).toMatchObject({ rpc: -32000, code: 'FORBIDDEN' })
})

test("core's limits hold for every kind of part", async () => {
  const { remote } = await startRemote({ PARLEY_MAX_CONTENT_BYTES: '100', PARLEY_MAX_ATTACHMENT_BYTES: '100' })
  const long = 'x'.repeat(101)
  const deep = JSON.parse('['.repeat(40) + ']'.repeat(40))
  for (const part of [{ text: long }, { data: [long] }, { url: long }, { raw: base64(long) }, { data: deep }])
    expect(await refusal(remote.delegate([part]))).toMatchObject({ rpc: -32602, code: 'TOO_LARGE' })
  expect((await remote.list()).totalSize).toBe(0)
})
