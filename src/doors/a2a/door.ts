// The A2A door: /a2a/<agent> in the JSON-RPC binding, and the agent's card under it.
import { hash } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AGENT_CARD_PATH } from '@a2a-js/sdk'
import { A2A_LEGACY_PROTOCOL_VERSION, isV1JsonRpcMethod } from '@a2a-js/sdk/compat/v0_3'
import { z } from 'zod'
import { invalid, quote, Refusal } from '../../base/errors.js'
import {
  checkNumbers,
  JSON_HEADERS,
  parseJson,
  readJsonText,
  sendRefusal,
  statusOf,
  WrongMethod,
} from '../../base/http.js'
import { isRecord } from '../../base/json.js'
import { asRefusal } from '../../core/operations/refusals.js'
import type { ApiCall, Services } from '../../services/services.js'
import { admit } from '../admit.js'
import { holdMemory } from '../memory.js'
import { checkShape } from '../shape.js'
import { ShownItems } from '../shown-items.js'
import { keepAlive, lastEventIdOf, serveEvents, type SseBatch } from '../sse.js'
import { agentAt, baseUrlOf } from './address.js'
import { fullCard, publicCard } from './card.js'
import { httpStatusOf, ProtocolRefusal, rpcErrorOf } from './errors.js'
import { cardForBoth, legacyMethodNamed } from './legacy.js'
import { methodNamed, type Method } from './methods.js'

const CARD_SECONDS = 300

const Id = z.union([z.string(), z.number(), z.null()], 'must be a string or a number').default(null)
const Envelope = z.object({ jsonrpc: z.literal('2.0'), id: Id, method: z.string(), params: z.unknown().optional() })

export async function serve(services: Services, req: IncomingMessage, res: ServerResponse, url: URL): Promise<void> {
  const isCard = url.pathname.endsWith(`/${AGENT_CARD_PATH}`)
  const name = nameIn(url.pathname.slice('/a2a/'.length, isCard ? -AGENT_CARD_PATH.length : undefined))
  if (!isCard) return serveRpc(services, req, res, url, name)
  if (req.method !== 'GET' && req.method !== 'HEAD') throw new WrongMethod('GET, HEAD')
  const call = req.headers.authorization === undefined ? undefined : await admit(services, req, res)
  const card = call ? await fullCard(call, await agentAt(call, name), baseUrlOf(req)) : publicCard(name, baseUrlOf(req))
  sendCard(req, res, versionOf(req, url) === A2A_LEGACY_PROTOCOL_VERSION ? await cardForBoth(card) : card)
}

/** No shared cache may keep it, since it depends on the token and on forwarding headers. */
function sendCard(req: IncomingMessage, res: ServerResponse, card: object): void {
  const body = JSON.stringify(card)
  const etag = `"${hash('sha256', body, 'base64url')}"`
  const known = req.headers['if-none-match']
  res.appendHeader('vary', `Authorization, ${A2A_VERSION_HEADER}`)
  const headers = { ...JSON_HEADERS, 'cache-control': `private, max-age=${CARD_SECONDS}`, etag }
  if (known === '*' || known?.includes(etag)) res.writeHead(304, headers).end()
  else res.writeHead(200, headers).end(body)
}

/** A slash inside the name may arrive bare, because some proxies decode %2F. */
function nameIn(path: string): string {
  if (path === '' || path === '/') {
    throw new Refusal(
      'NOT_FOUND',
      `An agent is at /a2a/<name>, and its card at /a2a/<name>/${AGENT_CARD_PATH}. If your client adds the card's path, end the address that you give it with a slash.`,
    )
  }
  try {
    return decodeURIComponent(path.replace(/\/$/, ''))
  } catch {
    throw invalid("The agent's name in the path is not percent-encoded UTF-8. Write a % in it as %25.")
  }
}

async function serveRpc(
  services: Services,
  req: IncomingMessage,
  res: ServerResponse,
  url: URL,
  name: string,
): Promise<void> {
  if (req.method !== 'POST') throw new WrongMethod('POST')
  let id: z.output<typeof Id> = null
  const success = (result: unknown): object => ({ jsonrpc: '2.0', id, result })
  const failure = (refusal: Refusal): object => ({ jsonrpc: '2.0', id, error: rpcErrorOf(refusal) })
  let stopKeepingAlive = (): void => {}
  try {
    const call = await admit(services, req, res)
    const { text, body } = await readRequest(call, req)
    if (isRecord(body)) id = Id.safeParse(body.id).data ?? null
    const { method: methodName, params } = envelopeOf(body)
    const method = methodIn(versionOf(req, url), methodName)
    checkNumbers(text, ['params'])
    const agent = await agentAt(call, name)
    const shown = new ShownItems(call)
    const hold = holdMemory.bind(null, call, res)
    const request = { call, agent, shown, hold, baseUrl: baseUrlOf(req), lastEventId: lastEventIdOf(req) }
    if ('stream' in method) {
      const updates = await method.stream(request, params ?? {})
      const events = async function* (): AsyncGenerator<SseBatch> {
        for await (const batch of updates)
          yield {
            ...batch,
            make: async () => (await batch.make()).map(({ id, data }) => ({ id, data: success(data) })),
          }
      }
      return await serveEvents(call, res, events(), shown, (refusal) => ({
        event: 'error',
        data: failure(refusal),
      }))
    }
    // A blocking send can take hours. JSON may start with white space, which keeps proxies and clients waiting.
    res.setHeaders(new Map(Object.entries(JSON_HEADERS)))
    stopKeepingAlive = keepAlive(services, res, '\n')
    const result = await method.call(request, params ?? {})
    stopKeepingAlive()
    await shown.end(res, JSON.stringify(success(result)))
  } catch (error) {
    const refusal = asRefusal(error, services.log)
    const body = JSON.stringify(failure(refusal))
    if (res.headersSent) res.end(body)
    else sendRefusal(res, refusal, { body, status: httpStatusOf(refusal) })
  } finally {
    stopKeepingAlive()
  }
}

function readRequest({ limits }: ApiCall, req: IncomingMessage): Promise<{ text: string; body: unknown }> {
  return readJsonText(req, limits.maxRequestBytes)
    .then((text) => ({ text, body: parseJson(text, 'The body') }))
    .catch((refusal: Refusal) => {
      if (statusOf(refusal) === 400) throw new ProtocolRefusal('PARSE_ERROR', refusal)
      throw new ProtocolRefusal('INVALID_REQUEST', refusal, statusOf(refusal))
    })
}

function envelopeOf(body: unknown): z.output<typeof Envelope> {
  try {
    return checkShape(Envelope, body, 'The request')
  } catch (refusal) {
    throw new ProtocolRefusal('INVALID_REQUEST', refusal as Refusal)
  }
}

/** The specification has a missing version mean 0.3, and a patch number count for nothing. */
function versionOf(req: IncomingMessage, url: URL): string {
  const given = req.headers[A2A_VERSION_HEADER.toLowerCase()]?.toString() || url.searchParams.get(A2A_VERSION_HEADER)
  return given?.replace(/^(\d+\.\d+)\.\d+$/, '$1') || A2A_LEGACY_PROTOCOL_VERSION
}

function methodIn(version: string, name: string): Method {
  if (version === A2A_PROTOCOL_VERSION) return methodNamed(name)
  const isLegacy = version === A2A_LEGACY_PROTOCOL_VERSION
  if (isLegacy && !isV1JsonRpcMethod(name)) return legacyMethodNamed(name)
  const problem = isLegacy
    ? `${name} is a method of A2A ${A2A_PROTOCOL_VERSION}, and a request that names no version is taken for ${version}`
    : `This agent speaks A2A ${A2A_PROTOCOL_VERSION} and ${A2A_LEGACY_PROTOCOL_VERSION}, not ${quote(version)}`
  throw new ProtocolRefusal(
    'VERSION_NOT_SUPPORTED',
    invalid(`${problem}. Send "${A2A_VERSION_HEADER}: ${A2A_PROTOCOL_VERSION}".`),
  )
}
