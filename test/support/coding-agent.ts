// A coding agent that does as a test says. Its process only joins its standard streams to a socket, at whose other end
// the test speaks the protocol through the official SDK.
import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { Duplex } from 'node:stream'
import * as acp from '@agentclientprotocol/sdk/unstable'
import { expect, onTestFinished } from 'vitest'
import { stepsOf as selectedSteps } from './budgets.js'
import { scratchFolder } from './parley.js'
import { working } from './working.js'

const RELAY = `const socket = require('net').connect(process.argv[1])
process.stdin.pipe(socket).pipe(process.stdout)
socket.on('close', () => process.stderr.write('Out of memory.\\n', () => process.exit(3)))`

const OPTIONS = ['allow_always', 'allow_once', 'reject_always', 'reject_once'].map((kind) => ({
  kind,
  name: kind,
  optionId: kind,
}))

/** One prompt, with the ways to act on it. */
export class Prompt {
  private static calls = 0
  readonly steered: string[] = []
  cancelled = false

  constructor(
    readonly text: string,
    readonly sessionId: string,
    readonly socket: Socket,
    private readonly client: acp.AgentContext,
    readonly respond: (response: object) => void,
    readonly refuse: (error: Error) => void,
  ) {}

  update(sessionUpdate: string, fields: object) {
    return this.client.notify('session/update', { sessionId: this.sessionId, update: { sessionUpdate, ...fields } })
  }

  say(text: string) {
    return this.update('agent_message_chunk', { content: { type: 'text', text } })
  }

  /** A call that needs no permission, from its start to its end. */
  async use(call: object, ending: object = {}) {
    const toolCallId = `call-${++Prompt.calls}`
    await this.update('tool_call', { toolCallId, title: 'A tool', ...call })
    await this.update('tool_call_update', { toolCallId, status: 'completed', ...ending })
  }

  /** Resolves to the kind of option that was chosen, or to "cancelled". */
  async request(call: object) {
    const toolCallId = `call-${++Prompt.calls}`
    await this.update('tool_call', { toolCallId, title: 'A tool', ...call })
    const request = { sessionId: this.sessionId, toolCall: { toolCallId }, options: OPTIONS }
    const { outcome } = await this.client.request('session/request_permission', request)
    const chosen = outcome.optionId ?? outcome.outcome
    await this.update('tool_call_update', { toolCallId, status: chosen === 'allow_once' ? 'completed' : 'failed' })
    return chosen
  }

  run(command: string) {
    return this.request({ kind: 'execute', title: command, rawInput: { command } })
  }

  async finish(text: string, response = {}) {
    await this.say(text)
    this.respond({ stopReason: 'end_turn', ...response })
  }
}

/** `resumes` is the method by which it takes a session up again, if any. One that is `deaf` ignores a cancellation. */
export async function scriptedAgent({
  steers = false,
  resumes = 'resume',
  deaf = false,
  http = true,
  hello = {},
} = {}) {
  const prompts: Prompt[] = []
  /** Each request other than a prompt, as its method and parameters. */
  const requests = []
  const sessions = new Set<string>()
  const availableModes = ['auto', 'default'].map((id) => ({ id, name: id }))
  const modes = { currentModeId: 'auto', availableModes }
  const path = join(scratchFolder(), 'agent')
  let taken = 0

  const server = createServer((socket) => {
    let current: Prompt | undefined
    const app = acp.agent()
    const on = (method: string, answer) =>
      app.onRequest(
        method,
        (params) => params,
        ({ params, client }) => (requests.push({ method, ...params }), answer(params, client)),
      )
    const takeUp = ({ sessionId }) => {
      if (!sessions.has(sessionId)) throw acp.RequestError.resourceNotFound(sessionId)
      return { modes }
    }
    on('initialize', () => ({
      protocolVersion: 1,
      agentCapabilities: {
        loadSession: resumes === 'load',
        sessionCapabilities: resumes === 'resume' ? { resume: {} } : {},
        mcpCapabilities: { http },
      },
      _meta: { steering: { supported: steers } },
      ...hello,
    }))
    on('auth/status', () => ({ state: 'unauthenticated' }))
    on('session/new', () => {
      const sessionId = `session-${requests.filter(({ method }) => method === 'session/new').length}`
      sessions.add(sessionId)
      return { sessionId, modes }
    })
    on('session/resume', takeUp)
    on('session/load', async ({ sessionId }, client) => {
      const update = { sessionUpdate: 'tool_call', toolCallId: 'old', title: 'Replayed', status: 'completed' }
      await client.notify('session/update', { sessionId, update })
      return takeUp({ sessionId })
    })
    on('session/set_mode', () => ({}))
    on('_session/steering', ({ prompt }) => (current.steered.push(prompt[0].text), { outcome: 'injected' }))
    app.onRequest(
      'session/prompt',
      ({ params: { prompt, sessionId }, client }) =>
        new Promise((respond, refuse) =>
          prompts.push((current = new Prompt(prompt[0].text, sessionId, socket, client, respond, refuse))),
        ),
    )
    app.onNotification('session/cancel', () => {
      current.cancelled = true
      if (!deaf) current.respond({ stopReason: 'cancelled' })
    })
    const { readable, writable } = Duplex.toWeb(socket.on('error', () => {}))
    app.connect(acp.ndJsonStream(writable, readable))
  })
  await once(server.listen(path), 'listening')
  onTestFinished(() => void server.close())
  return {
    command: [process.execPath, '-e', RELAY, path],
    prompts,
    sessions,
    asked: (method: string) => requests.filter((request) => request.method === method),
    /** The token that its latest session was given. */
    token: () => requests.findLast(({ mcpServers }) => mcpServers).mcpServers[0].headers[0].value.split(' ')[1],
    async next() {
      await expect.poll(() => prompts.length).toBeGreaterThan(taken)
      return prompts[taken++]
    },
  }
}

/** A server, and the scripted agent at work as Worker. The shell script `before` runs each time that it starts. */
export async function coding({ flags = [], before = '', ...abilities } = {}) {
  const agent = await scriptedAgent(abilities)
  const command = ['sh', '-c', `${before}\nexec "$@"`, 'sh', ...agent.command]
  const team = await working(command, { flags: ['--acp', ...flags] })
  return { ...team, cwd: realpathSync(team.cwd), agent, approval: () => nextApproval(team.admin) }
}

export async function openApprovals(admin) {
  const query =
    '{ asks(filter: { needsPerson: true }) { nodes { id question choices ... on Consultation { context } } } }'
  return (await admin.query(query)).asks.nodes
}

export async function nextApproval(admin) {
  await expect.poll(() => openApprovals(admin)).toHaveLength(1)
  return (await openApprovals(admin))[0]
}

export function stepsOf(admin, thread: { id: string }) {
  return selectedSteps(admin, thread, 'title kind status input output files')
}

export async function usageOf(admin, thread: { id: string }) {
  return (await admin.thread(thread, 'usage { inputTokens cachedTokens outputTokens cost }')).usage
}
