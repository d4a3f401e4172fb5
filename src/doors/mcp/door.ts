// MCP over Streamable HTTP. Each request gets a server of its own and there are no sessions, so any node serves any.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { invalid, quote, Refusal } from '../../base/errors.js'
import { NotJson, parseJson, readJsonText, sendRefusal, WrongMethod } from '../../base/http.js'
import { checkList } from '../../core/input/checks.js'
import { cleanInput } from '../../core/input/text.js'
import { asRefusal } from '../../core/operations/refusals.js'
import type { Services } from '../../services/services.js'
import { admit } from '../admit.js'
import { SERVER_ERROR } from '../json-rpc.js'
import { InexactCalls } from './inexact-calls.js'
import { createServer } from './server.js'
import { callTool } from './tools.js'

export async function serve(
  services: Services,
  req: IncomingMessage,
  res: ServerResponse,
  { pathname }: URL,
): Promise<void> {
  try {
    if (!/^\/mcp\/?$/.test(pathname))
      throw new Refusal('NOT_FOUND', `There is nothing at ${quote(pathname)}. MCP is at /mcp, over Streamable HTTP.`)
    if (req.method !== 'POST') throw new WrongMethod('POST')
    const call = await admit(services, req, res)
    const text = await readJsonText(req, services.limits.maxRequestBytes)
    const { value: body } = cleanInput(parseJson(text, 'The body'))
    const inexact = new InexactCalls()
    inexact.read(text)
    const key = req.headers['idempotency-key']?.toString()
    if (Array.isArray(body)) {
      if (key !== undefined) throw invalid('An Idempotency-Key is for one call, and this is a batch. Leave it out.')
      // Each message of a batch counts against the rate limit.
      const { length } = checkList(services.limits, 'The batch', body)
      for (let admitted = 1; admitted < length; admitted++) await services.gate.admit(req.headers.authorization)
    }
    // The tools never change, so a stream that listens for changes would only hold a connection.
    const handler = createMcpHandler(() => createServer((name, input) => callTool(call, name, input, key), inexact), {
      maxSubscriptions: 0,
    })
    await toNodeHandler(handler)(req, res, body)
  } catch (thrown) {
    if (res.headersSent) throw thrown
    const refusal = asRefusal(thrown, services.log)
    const { message, code, retryable, details } = refusal
    const number = refusal instanceof NotJson ? ProtocolErrorCode.ParseError : SERVER_ERROR
    const error = { code: number, message, data: { ...details, code, retryable } }
    sendRefusal(res, refusal, { body: JSON.stringify({ jsonrpc: '2.0', id: null, error }) })
  }
}
