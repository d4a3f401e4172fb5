import { Client as NewClient, StreamableHTTPClientTransport as NewHttp } from '@modelcontextprotocol/client'
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { onTestFinished } from 'vitest'
import { ApiError, type Client } from './client.js'

const INFO = { name: 'test', version: '1' }

/** The official clients, by the name of their package and the protocol revision that they speak. */
export const MCP_CLIENTS = {
  'client 2, revision 2026': () => new NewClient(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
  'client 2, revision 2025': () => new NewClient(INFO),
  'sdk 1': () => new OldClient(INFO),
}

/** A result's structured content, with its text as `text`. A refusal is thrown as an ApiError, for `refusal`. */
export function reportOf({ content, structuredContent, isError }) {
  const { text } = content[0]
  if (!isError) return { ...structuredContent, text }
  const { message, ...extensions } = structuredContent.error
  throw new ApiError({ message, extensions: { ...extensions, text, inbox: structuredContent.inbox } })
}

/**
 * Calls tools at /mcp as an actor, through an official client: `await mcp(writer).call('complete', { … })`.
 * It connects at its first call, and follows the actor's `url` to another node. A refusal of the HTTP request itself,
 * as for a revoked token, is an ApiError too, with its `status`.
 */
export function mcp(actor: Client, kind: keyof typeof MCP_CLIENTS = 'client 2, revision 2026') {
  let refused: ApiError | undefined
  const send = async (_url, init) => {
    const response = await fetch(`${actor.url()}/mcp`, init)
    const { error, errors } = response.ok || init.method !== 'POST' ? {} : await response.clone().json()
    const { message, data, extensions = data } = error ?? errors?.[0] ?? {}
    if (extensions?.code) refused = new ApiError({ message, extensions: { ...extensions, status: response.status } })
    return response
  }
  const client = MCP_CLIENTS[kind]()
  onTestFinished(() => client.close())
  let connecting: Promise<void> | undefined
  async function connected() {
    const options = { requestInit: { headers: actor.headers }, fetch: send }
    await (connecting ??= client.connect(new (kind === 'sdk 1' ? OldHttp : NewHttp)(new URL(actor.url()), options)))
    return client
  }
  async function raw(name: string, input = {}) {
    refused = undefined
    try {
      return await (await connected()).callTool({ name, arguments: input })
    } catch (error) {
      throw refused ?? error
    }
  }
  return { connected, raw, call: async (name: string, input = {}) => reportOf(await raw(name, input)) }
}
