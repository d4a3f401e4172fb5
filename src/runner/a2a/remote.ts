// Finds a remote A2A agent by its card, and makes a client for it.
import { AGENT_CARD_PATH, type AgentCard } from '@a2a-js/sdk'
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type Client,
} from '@a2a-js/sdk/client'
import { linked } from '../../client/base/signals.js'
import type { CapabilityInput } from '../../client/generated/operations.js'
import { describe } from '../../client/host/options.js'
import { inert } from '../../protocol/inert.js'

export interface Remote {
  client: Client
  description: string | undefined
  capabilities: CapabilityInput[]
}

/** An answer that is HTTP's own, whatever its body says. */
export class HttpRefusal extends Error {
  constructor(
    readonly status: number,
    readonly retryAfter = 0,
  ) {
    const advice = status === 401 || status === 403 ? ' It needs a token that it accepts.' : ''
    super(`It answered with the HTTP status ${status}.${advice}`)
  }
}

const CARD_MS = 30_000
const MAX_ANSWER_BYTES = 64 * 1024 * 1024
const REFUSALS = [401, 403, 429, 502, 503, 504]
const legacyCompat = { enabled: true }

/** `url` is the agent's address or its card's. */
export async function findRemote(url: URL, token: string | undefined, signal: AbortSignal): Promise<Remote> {
  const cardUrl = new URL(url)
  if (!url.pathname.endsWith('.json')) cardUrl.pathname = `${url.pathname.replace(/\/$/, '')}/${AGENT_CARD_PATH}`
  const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {})
  return linked([signal, AbortSignal.timeout(CARD_MS)], async ({ signal: both }) => {
    const fetchImpl = fetching(headers, url.origin)
    const cardResolver = new DefaultAgentCardResolver({
      fetchImpl: (input, init) => fetchImpl(input, { ...init, signal: both }),
      legacyCompat,
    })
    const card = await cardResolver.resolve(cardUrl.href, cardUrl.href)
    if (!Array.isArray(card?.supportedInterfaces)) throw new Error(`${cardUrl.href} is no agent's card.`)
    const other =
      token &&
      card.supportedInterfaces.find((one) => one.protocolBinding !== 'GRPC' && new URL(one.url).origin !== url.origin)
    if (other) throw new Error(`Its card leads to ${other.url}. A token goes only to the address that you give.`)
    const keyHeader = token && keyHeaderOf(card)
    if (keyHeader) headers.set(keyHeader, token)

    const options = { fetchImpl, legacyCompat }
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)]
    const client = await new ClientFactory({ transports, cardResolver }).createFromAgentCard(card)
    // The card for those who have signed in may list more skills.
    const fuller = token ? await client.getAgentCard({ signal: both }).catch(() => card) : card
    return { client, ...profileOf(fuller) }
  })
}

/** With the cause that `fetch` hides, and safe to print. */
export function explain(error: unknown): string {
  const { cause } = Object(error) as { cause?: unknown }
  return inert(describe(error instanceof TypeError && cause instanceof Error ? cause : error))
}

function profileOf({ description, skills }: AgentCard): Omit<Remote, 'client'> {
  const capabilities = (skills ?? []).map(({ id, name, description, tags }) => ({
    name: id || name,
    description: description || name,
    tags,
  }))
  return { description: description || undefined, capabilities }
}

function keyHeaderOf({ securitySchemes }: AgentCard): string | undefined {
  for (const { scheme } of Object.values(securitySchemes ?? {}))
    if (scheme?.$case === 'apiKeySecurityScheme' && scheme.value.location === 'header') return scheme.value.name
  return undefined
}

/** The `secrets` go to one origin only, so no redirect is followed with them. */
function fetching(secrets: Headers, origin: string): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init)
    const added = new URL(request.url).origin === origin ? [...secrets] : []
    for (const [name, value] of added) request.headers.set(name, value)
    const response = await fetch(request, { signal: init?.signal, redirect: added.length > 0 ? 'error' : 'follow' })
    if (REFUSALS.includes(response.status)) {
      await response.body?.cancel()
      throw new HttpRefusal(response.status, Number(response.headers.get('retry-after')) || 0)
    }
    let room = MAX_ANSWER_BYTES
    const bounded = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        if ((room -= chunk.length) < 0) throw new Error(`Its answer is longer than ${MAX_ANSWER_BYTES} bytes.`)
        controller.enqueue(chunk)
      },
    })
    return new Response(response.body?.pipeThrough(bounded), response)
  }
}
