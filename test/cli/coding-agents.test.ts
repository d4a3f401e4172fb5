import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { RequestError } from '@agentclientprotocol/sdk/unstable'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { expect, onTestFinished, test } from 'vitest'
import { cliOf } from '../support/cli.js'
import { coding, scriptedAgent } from '../support/coding-agent.js'
import { scratchFolder, startParley } from '../support/parley.js'
import { isRunning, pidsIn } from '../support/process.js'
import { working } from '../support/working.js'

const missed = (admin) => admin.events({ kinds: ['GUIDANCE_MISSED'] })

test('the agent is given its task, its text is a draft, its plan is progress, and its last words are the result', async () => {
  const { agent, admin, start, end, cwd } = await coding({ flags: ['--instructions', 'Use tabs.'] })
  const attachments = [{ name: 'spec.txt', contentType: 'text/plain', base64: btoa('Make it blue.') }]
  const thread = await start('/clear the page', { attachments, files: ['page.css'] })
  const prompt = await agent.next()
  for (const part of ['Use tabs.', '> /clear the page', 'page.css', thread.id]) expect(prompt.text).toContain(part)
  expect(readFileSync(/is the file "(.*)"/.exec(prompt.text)[1], 'utf8')).toBe('Make it blue.')
  expect(agent.asked('session/new')).toMatchObject([{ cwd }])
  expect(agent.asked('session/set_mode')).toMatchObject([{ modeId: 'default' }])

  const drafts = admin.subscribe(`subscription { drafts(threadId: "${thread.id}") { delta } }`)
  await expect.poll(async () => (await prompt.say('Looking. '), JSON.stringify(drafts.values))).toContain('Looking.')
  const entries = ['completed', 'in_progress', 'pending', 'pending'].map((status, i) => ({
    status,
    content: `Part ${i}`,
    priority: 'low',
  }))
  await prompt.update('plan', { entries })
  await expect.poll(() => admin.thread(thread, 'progress')).toEqual({ progress: 25 })
  await prompt.use({ kind: 'read' })
  await prompt.say('It is ')
  await prompt.finish('blue now.')
  const shown = await end(thread)
  expect(shown).toMatchObject({ status: 'COMPLETED', result: 'It is blue now.' })
  expect(shown.messages.map(({ content }) => content)).toContain('1 of 4 done. Now: Part 1')
})

test("Parley's tools act as the attempt, also as a later one", async () => {
  const { agent, admin, cli, start, end } = await coding()
  const thread = await start()
  await agent.next()
  await cli.ok('restart', thread.id)
  const prompt = await agent.next()
  const [{ url, headers }] = agent.asked('session/new')[1].mcpServers
  const tools = new Client({ name: 'agent', version: '1' })
  const requestInit = { headers: { authorization: headers[0].value } }
  await tools.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
  onTestFinished(() => tools.close())
  const asking = tools.callTool({ name: 'ask_parent', arguments: { threadId: thread.id, question: 'Which blue?' } })
  await expect
    .poll(() => admin.thread(thread, 'openQuestions { question }'))
    .toEqual({ openQuestions: [{ question: 'Which blue?' }] })
  await cli.ok('answer', thread.id, 'Navy')
  expect(JSON.stringify(await asking)).toContain('Navy')
  await prompt.finish('Done.')
  await end(thread)
  await expect(tools.callTool({ name: 'inbox', arguments: {} })).rejects.toThrow()
})

test('an agent that cannot reach MCP over HTTP gets the relay', async () => {
  const { agent, start } = await coding({ http: false })
  await start()
  await agent.next()
  const [{ args, env }] = agent.asked('session/new')[0].mcpServers
  expect([args.at(-1), ...env.map(({ name }) => name)]).toEqual(['mcp', 'PARLEY_URL', 'PARLEY_TOKEN'])
})

test('it answers consultations, and replies to chat', async () => {
  const { agent, admin, cli } = await coding()
  const asking = cli(['consult', 'Worker', 'Is MD5 safe?', '--context', 'For passwords'])
  const consulted = await agent.next()
  expect(consulted.text).toMatch(/> Is MD5 safe\?[^]*> For passwords/)
  await consulted.finish('No.')
  expect((await asking).stdout).toBe('No.\n')

  const { thread } = await admin.mutate(
    'startConversation',
    { participants: ['Worker'], content: 'How is it going?' },
    'thread { id }',
  )
  const chat = await agent.next()
  expect(chat.text).toContain('> How is it going?')
  await chat.finish('Well.')
  await expect
    .poll(async () => (await cli.json('show', thread.id)).messages.at(-1))
    .toMatchObject({ type: 'CHAT', content: 'Well.' })
})

test('a refusal, a turn that is cut off, silence and an error are no completion', async () => {
  const { agent, start, end } = await coding()
  const endings = {
    'refused to go on.\n\nIt said last:\nI would rather not.': (prompt) =>
      prompt.finish('I would rather not.', { stopReason: 'refusal' }),
    'cut off': (prompt) => prompt.finish('First, I', { stopReason: 'max_tokens' }),
    'without saying or doing anything': (prompt) => prompt.respond({ stopReason: 'end_turn' }),
    'is not signed in': (prompt) => prompt.refuse(RequestError.authRequired()),
    'exited with code 3.\n\nOut of memory.': (prompt) => prompt.socket.destroy(),
    // As Codex does.
    'failed: The model is gone.': async (prompt) => {
      await prompt.update('session_info_update', { _meta: { codex: { threadStatus: { type: 'systemError' } } } })
      await prompt.finish('The model is gone.')
    },
  }
  for (const [error, act] of Object.entries(endings)) {
    const thread = await start()
    await act(await agent.next())
    expect(await end(thread)).toMatchObject({ status: 'FAILED', error: expect.stringContaining(error) })
  }
})

test('rubbish between messages is passed over, and a program that writes nothing else fails its task', async () => {
  const { agent, start, end } = await coding({ before: 'echo Welcome!' })
  const thread = await start()
  const prompt = await agent.next()
  prompt.socket.write(Buffer.from('{"half":\n\xff\xfe\n', 'latin1'))
  await prompt.finish('Done.')
  expect((await end(thread)).result).toBe('Done.')

  const { run } = await working('echo Usage: agent FILE; exit 2', { flags: ['--acp'] })
  expect((await run()).error).toMatch(/exited with code 2[^]*never began to speak[^]*Usage: agent FILE/)
})

test('guidance is slipped into the turn of an agent that can be steered', async () => {
  const { agent, admin, cli, start, end } = await coding({ steers: true })
  const thread = await start()
  const prompt = await agent.next()
  await cli.ok('send', thread.id, 'Use tabs.')
  await expect.poll(() => prompt.steered).toEqual([expect.stringContaining('> Use tabs.')])
  await prompt.finish('With tabs.')
  expect((await end(thread)).result).toBe('With tabs.')
  expect([prompt.cancelled, agent.prompts.length, await missed(admin)]).toEqual([false, 1, []])
})

test('any other agent is cancelled, and prompted again in the same session', async () => {
  const { agent, admin, cli, start, end } = await coding()
  const thread = await start()
  const first = await agent.next()
  await first.say('With spaces')
  await cli.ok('send', thread.id, 'Use tabs.')
  const second = await agent.next()
  expect([first.cancelled, second.socket === first.socket]).toEqual([true, true])
  expect(second.text).toContain('> Use tabs.')
  await second.finish('With tabs.')
  expect((await end(thread)).result).toBe('With tabs.')
  expect(await missed(admin)).toEqual([])
})

test('an agent that hangs is ended with all that it started, and another process hears the guidance', async () => {
  const before = 'setsid sleep 300 >/dev/null & echo $! >> pids'
  const { agent, cli, start, cwd } = await coding({ deaf: true, resumes: null, before })
  const thread = await start('Paint it')
  await agent.next()
  await cli.ok('send', thread.id, 'Use tabs.')
  expect((await agent.next()).text).toMatch(/> Paint it[^]*> Use tabs\./)
  const pids = await pidsIn(cwd, 2)
  expect(pids.map(isRunning)).toEqual([false, true])
  await cli.ok('close', thread.id, '--outcome', 'abandoned')
  await expect.poll(() => pids.filter(isRunning)).toEqual([])
  expect(agent.prompts[1].cancelled).toBe(true)
})

test('--agent says how to install or sign in what it names, and flags that cannot work register nothing', async () => {
  const { admin } = await startParley()
  const cli = cliOf(admin)
  const bin = scratchFolder()
  const work = (...args) => cli(['work', '--as', 'Coder', ...args], { env: { PATH: bin } })
  const refused = (code, text) => ({ code, stderr: expect.stringContaining(text) })
  const install = async (name, hello) => {
    const words = (await scriptedAgent({ hello })).command
    writeFileSync(join(bin, `${name}.cjs`), words[2].replace('process.argv[1]', JSON.stringify(words[3])))
    writeFileSync(join(bin, name), `#!/bin/sh\nexec "${words[0]}" "$0.cjs"\n`, { mode: 0o755 })
  }
  expect(await work('--agent', 'codex')).toMatchObject(
    refused(127, 'npm install --global @agentclientprotocol/codex-acp@'),
  )
  await install('codex-acp', { agentCapabilities: { auth: { status: {} } } })
  expect(await work('--agent', 'codex')).toMatchObject(refused(1, 'Codex is not signed in. Run'))
  expect(await work('--agent', 'clippy')).toMatchObject(refused(2, 'claude, codex, gemini, opencode'))
  expect(await work('--acp')).toMatchObject(refused(2, 'Give the program'))
  expect(await work('--allow-all', '--', 'cat')).toMatchObject(refused(2, '--acp'))
  expect(await work('--agent', 'codex', '--allow', 'echo $HOME')).toMatchObject(refused(2, 'plain words'))
  expect(await cli.json('agents')).toEqual([])

  await install('gemini', { agentInfo: { name: 'gemini', version: '0.1.0' } })
  const worker = work('--agent', 'gemini')
  await worker.shows('is ready')
  expect(worker.output.stderr).toContain('gemini has version 0.1.0, and Parley was tried with')
})
