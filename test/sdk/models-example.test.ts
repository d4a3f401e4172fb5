import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { startParley } from '../support/parley.js'

/** Each reply is made from the last thing that the model was shown, so it is right only if that arrived. */
const SCRIPTS = {
  Editor: [
    () => ['find_agents', {}],
    (seen) => ['delegate', { child: /agent "(W\w+)"/.exec(seen)[1], task: 'Write a slogan', arguments: { words: 2 } }],
    (seen) => ['answer', { askId: /askId "(\w+)"/.exec(seen)[1], answer: 'Rye' }],
    (seen) => /> (.*)$/.exec(seen)[1],
  ],
  Writer: [
    (seen) => ['ask_parent', { question: `Which bread, in ${/"words":(\d)/.exec(seen)[1]} words?` }],
    (seen) => ['complete', { slogan: /> (.*)$/.exec(seen)[1] }],
    (seen, all) => ['complete', { [/takes: (\w+)/.exec(seen)[1]]: `${/> (.*)$/.exec(all.at(-3).content)[1]} not?` }],
  ],
}

async function mockEndpoint() {
  const requests = []
  const server = createServer(async (req, res) => {
    const { model, messages, tools } = await json(req)
    requests.push({ path: req.url, key: req.headers.authorization, model, tools })
    const step = messages.filter(({ role }) => role === 'assistant').length
    const reply = SCRIPTS[/^You are (\w+)/.exec(messages[0].content)[1]][step](messages.at(-1).content, messages)
    const call = { id: `call_${step}`, function: { name: reply[0], arguments: JSON.stringify(reply[1]) } }
    const choice =
      typeof reply === 'string'
        ? { message: { role: 'assistant', content: reply }, finish_reason: 'stop' }
        : { message: { role: 'assistant', tool_calls: [call] }, finish_reason: 'tool_calls' }
    res.setHeader('content-type', 'application/json').end(JSON.stringify({ choices: [choice] }))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests }
}

const runExample = (env) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/models.ts'], { env: { ...process.env, ...env } })

test("the example's parent answers its child through a mock of an OpenAI-compatible endpoint", async () => {
  const { url, admin } = await startParley()
  const endpoint = await mockEndpoint()
  const { stdout } = await runExample({
    PARLEY_URL: url,
    PARLEY_TOKEN: admin.token,
    MODEL_URL: endpoint.url,
    MODEL_NAME: 'scripted',
    MODEL_API_KEY: 'a-key',
  })

  expect(stdout).toContain('Writer called ask_parent {"question":"Which bread, in 2 words?"}')
  expect(stdout).toMatch(/Editor says "Rye not\?"\n/)
  expect(endpoint.requests).toHaveLength(7)
  const [{ tools, ...request }] = endpoint.requests
  expect(request).toEqual({ path: '/v1/chat/completions', key: 'Bearer a-key', model: 'scripted' })
  const { properties } = tools.find((tool) => tool.function.name === 'delegate').function.parameters
  expect(properties.arguments.additionalProperties).not.toBe(false)
})

test('the example has no endpoint of its own', async () => {
  await expect(runExample({ MODEL_URL: '', MODEL_NAME: 'any' })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Set MODEL_URL.*\n$/),
  })
})
