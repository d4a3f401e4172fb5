// The other end of the door, for `parley mcp`: passes a tool call on to a server, through a restart if need be.
import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import {
  CLIENT_CAPABILITIES_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  type CallToolResult,
} from '@modelcontextprotocol/server'
import { fromServer, hasCode, ParleyError, type ReportedError } from '../../client/base/errors.js'
import { linked } from '../../client/base/signals.js'
import { MCP_TOOLS, type McpToolName } from '../../doors/mcp/definitions.js'
import { refusalReport, toResult } from '../../doors/mcp/report.js'
import type { ToolCaller } from '../../doors/mcp/server.js'

export interface RelayOptions {
  url: string
  token: string
}

/** The revision in which a call needs no handshake. */
const REVISION = '2026-07-28'
/** A call ends within this, whatever the server does, and so before its client gives up. */
const CALL_MS = 28_000
const RETRY_MS = 20_000
/** A server that has never answered is more likely to be stopped than restarting. */
const FIRST_RETRY_MS = 2000

interface Reply {
  result?: CallToolResult
  error?: { message: string; data?: ReportedError['extensions'] }
  /** From the server's router, before the request reached the door. */
  errors?: ReportedError[]
}

export function createRelay(options: RelayOptions): ToolCaller {
  let reached = false
  return (name, input, cancelled) =>
    linked([cancelled], async (call) => {
      const started = Date.now()
      const timer = setTimeout(() => call.abort(), CALL_MS)
      const key = randomUUID()
      try {
        for (let failures = 0; ; failures++) {
          // The time for waiting has gone on the fault, and the result will say how to go on.
          const hurried = failures > 0 && 'waitSeconds' in MCP_TOOLS[name].input.shape
          const outcome = await post(options, name, hurried ? { ...input, waitSeconds: 0 } : input, key, call.signal)
          reached ||= !hasCode(outcome, 'UNREACHABLE')
          const last = call.signal.aborted || Date.now() - started > (reached ? RETRY_MS : FIRST_RETRY_MS)
          if (outcome instanceof ParleyError) {
            if (last || !outcome.retryable) return toResult(refusalReport(outcome))
          } else if (last || !isRetryable(outcome)) return outcome
          await pause(Math.min(1000, 50 * 2 ** failures) * (0.5 + Math.random() / 2))
        }
      } finally {
        clearTimeout(timer)
      }
    })
}

function isRetryable({ structuredContent }: CallToolResult): boolean {
  return (structuredContent as { error?: { retryable?: boolean } } | undefined)?.error?.retryable === true
}

async function post(
  { url, token }: RelayOptions,
  name: McpToolName,
  input: object,
  idempotencyKey: string,
  signal: AbortSignal,
): Promise<CallToolResult | ParleyError> {
  const unreachable = (why: string, retryable: boolean): ParleyError =>
    new ParleyError(
      'UNREACHABLE',
      `No Parley server answers at ${url} (${why}). A person can start one with "parley serve", or correct the address.`,
      {},
      retryable,
    )
  const _meta = { [PROTOCOL_VERSION_META_KEY]: REVISION, [CLIENT_CAPABILITIES_META_KEY]: {} }
  let response: Response
  let text: string
  try {
    response = await fetch(`${url}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'idempotency-key': idempotencyKey,
        'mcp-protocol-version': REVISION,
        'mcp-method': 'tools/call',
        'mcp-name': name,
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input, _meta } }),
      signal,
    })
    text = await response.text()
  } catch (error) {
    const { cause } = error as { cause?: { code?: string; message?: string } }
    return unreachable(signal.aborted ? 'no answer in time' : (cause?.code ?? cause?.message ?? 'no connection'), true)
  }
  // The door sends no notifications, so in this revision it answers with plain JSON and never a stream.
  const { result, error, errors } = parse(text)
  if (Array.isArray(result?.content))
    return { content: result.content, structuredContent: result.structuredContent, isError: result.isError }
  const refusal = error?.data?.code ? { message: error.message, extensions: error.data } : errors?.[0]
  if (refusal?.extensions?.code) return fromServer(refusal)
  const { status } = response
  return unreachable(error?.message ?? `HTTP status ${status}`, status >= 500 || status === 408 || status === 429)
}

/** A proxy's error page is no reply. */
function parse(text: string): Reply {
  try {
    return (JSON.parse(text) as Reply | null) ?? {}
  } catch {
    return {}
  }
}
