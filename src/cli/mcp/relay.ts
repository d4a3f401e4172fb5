// The other end of the door, for `parley mcp`: passes a tool call on to a server, through a restart if need be.
import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type CallToolResult,
} from '@modelcontextprotocol/client'
import { causeOf, tlsError, fromServer, hasCode, isPassing, ParleyError, replyIn } from '../../client/base/errors.js'
import { MCP_TOOLS } from '../../doors/mcp/definitions.js'
import { refusalReport, toResult } from '../../doors/mcp/report.js'
import { IMPLEMENTATION, type ToolCaller } from '../../doors/mcp/server.js'

/** Saying what the server speaks spares a handshake, so the relay starts even while the server is stopped. */
const SERVER = { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }
/** A call ends within this, whatever the server does, and so before its client gives up. */
const CALL_MS = 28_000
const RETRY_MS = 20_000
/** A server that has never answered is more likely to be stopped than restarting. */
const FIRST_RETRY_MS = 2000

export async function createRelay(url: string, token: string): Promise<ToolCaller> {
  const client = new Client(IMPLEMENTATION)
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }), {
    prior: { kind: 'modern', discover: SERVER },
  })
  let reached = false
  return async (name, input, signal) => {
    const started = performance.now()
    const headers = { 'idempotency-key': randomUUID() }
    for (let failures = 0; ; failures++) {
      // The time for waiting has gone on the fault, and the result will say how to go on.
      const hurry = failures > 0 && 'waitSeconds' in MCP_TOOLS[name].input.shape ? { waitSeconds: 0 } : {}
      const timeout = started + CALL_MS - performance.now()
      const outcome = await client
        .callTool({ name, arguments: { ...input, ...hurry } }, { headers, signal, timeout })
        .catch((error: unknown) => explain(error, url))
      signal.throwIfAborted()
      reached ||= !hasCode(outcome, 'UNREACHABLE')
      const { content, structuredContent, isError } =
        outcome instanceof ParleyError ? toResult(refusalReport(outcome)) : outcome
      if (!isRetryable(structuredContent) || performance.now() - started > (reached ? RETRY_MS : FIRST_RETRY_MS))
        return { content, structuredContent, isError }
      await pause(Math.min(1000, 50 * 2 ** failures) * (0.5 + Math.random() / 2))
    }
  }
}

function isRetryable(report: CallToolResult['structuredContent']): boolean {
  return (report as { error?: { retryable?: boolean } } | undefined)?.error?.retryable === true
}

function explain(error: unknown, url: string): ParleyError {
  const unreachable = (why: string, retryable: boolean): ParleyError => {
    const advice = 'A person can start one with "parley serve", or correct the address.'
    return new ParleyError('UNREACHABLE', `No Parley server answers at ${url} (${why}). ${advice}`, {}, retryable)
  }
  if (!(error instanceof SdkHttpError)) {
    const otherProgram = error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent
    return (
      tlsError(error, url, false) ?? unreachable(causeOf(error), !otherProgram && !(error instanceof ProtocolError))
    )
  }
  // The door refuses a request in JSON-RPC's form, and the router in front of it in GraphQL's.
  const reply = replyIn<{ error: { message: string; data?: Record<string, unknown> } }>(String(error.data.text))
  const refusal = reply.error ? { message: reply.error.message, extensions: reply.error.data } : reply.errors?.[0]
  if (refusal?.extensions?.code) return fromServer(refusal)
  return unreachable(`HTTP status ${error.status}`, isPassing(error.status))
}
