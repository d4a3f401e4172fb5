// Opens a session with an agent, or takes an earlier one up again.
import * as acp from '@agentclientprotocol/sdk/unstable'
import type { Connection } from '../../client/connection/connection.js'
import { at } from '../loose.js'
import { MCP_SERVER } from './calls.js'
import { needsSignIn } from './failures.js'
import type { Link } from './link.js'

export interface Session {
  id: string
  /** Whether it is the earlier one, with all that was said in it. */
  resumed: boolean
  canResume: boolean
  canSteer: boolean
  /** What the agent calls itself. */
  agent: string | undefined
  model: string | undefined
}

export interface SessionRequest {
  hello: acp.InitializeResponse
  cwd: string
  earlier: string | undefined
  /** The first of these that the agent has is set. */
  modes: string[]
  meta: Record<string, unknown> | undefined
  /** What Parley's tools act as. */
  connection: Pick<Connection, 'url' | 'token'>
  parleyCommand: string[]
}

type Opened = Pick<acp.NewSessionResponse, 'modes' | 'configOptions'>

export async function openSession(link: Link, request: SessionRequest, signal: AbortSignal): Promise<Session> {
  const { agentCapabilities: can, agentInfo, _meta } = request.hello
  const place = {
    cwd: request.cwd,
    mcpServers: [parleyTools(request, can?.mcpCapabilities?.http)],
    _meta: request.meta,
  }
  const method = can?.sessionCapabilities?.resume ? 'session/resume' : can?.loadSession ? 'session/load' : undefined

  const takeUp = async (sessionId: string | undefined): Promise<acp.NewSessionResponse | undefined> => {
    if (!sessionId || !method) return undefined
    try {
      return { ...(await link.setUp(link.agent.request(method, { ...place, sessionId }), signal)), sessionId }
    } catch (error) {
      // It may be on another machine, or have been cleared away.
      if (error instanceof acp.RequestError && !needsSignIn(error)) return undefined
      throw error
    }
  }
  const earlier = await takeUp(request.earlier)
  const opened = earlier ?? (await link.setUp<acp.NewSessionResponse>(link.agent.request('session/new', place), signal))
  await link.setUp(setMode(link, opened.sessionId, opened, request.modes), signal)
  const model = optionOf(opened, 'model')?.currentValue ?? at(opened, 'models', 'currentModelId')
  return {
    id: opened.sessionId,
    resumed: earlier !== undefined,
    canResume: method !== undefined,
    canSteer: at(_meta, 'steering', 'supported') === true,
    agent: agentInfo?.name,
    model: typeof model === 'string' && model !== 'default' ? model : undefined,
  }
}

function parleyTools({ connection: { url, token }, parleyCommand }: SessionRequest, http = false): acp.McpServer {
  const name = MCP_SERVER
  if (http)
    return { type: 'http', name, url: `${url}/mcp`, headers: [{ name: 'Authorization', value: `Bearer ${token}` }] }
  const [command = '', ...args] = parleyCommand
  const env = Object.entries({ PARLEY_URL: url, PARLEY_TOKEN: token }).map(([name, value]) => ({ name, value }))
  return { name, command, args: [...args, 'mcp'], env }
}

function optionOf({ configOptions }: Opened, category: string): acp.SessionConfigOption | undefined {
  return configOptions?.find((option) => option.category === category)
}

async function setMode({ agent }: Link, sessionId: string, opened: Opened, wanted: string[]): Promise<unknown> {
  const modeId = wanted.find((id) => opened.modes?.availableModes.some((mode) => mode.id === id))
  if (modeId) return agent.request('session/set_mode', { sessionId, modeId })
  const option = optionOf(opened, 'mode')
  if (option?.type !== 'select') return undefined
  const choices = option.options.flatMap((choice) => ('options' in choice ? choice.options : [choice]))
  const value = wanted.find((id) => choices.some((choice) => choice.value === id))
  return value && agent.request('session/set_config_option', { sessionId, configId: option.id, value })
}
