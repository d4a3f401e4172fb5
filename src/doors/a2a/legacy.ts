// Version 0.3 of the protocol. The SDK translates, and the methods of 1.0 do the work.
import { AgentCard, SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk'
import { isLegacyJsonRpcMethod, legacyJsonRpcToV1Method } from '@a2a-js/sdk/compat/v0_3'
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server'
import type { A2ARequestHandler, ServerCallContext } from '@a2a-js/sdk/server'
import { z } from 'zod'
import { invalid, quote } from '../../base/errors.js'
import { checkShape } from '../shape.js'
import type { SseBatch } from '../sse.js'
import { ProtocolRefusal } from './errors.js'
import { methodNamed, type Method } from './methods.js'

type Json = Record<string, unknown>

/** What the SDK would trip over, or would get wrong. */
const Sending = z.object({
  message: z.object({
    role: z.literal('user', 'must be "user"'),
    parts: z.array(
      z.discriminatedUnion('kind', [
        z.object({ kind: z.literal(['text', 'data']) }),
        z.object({ kind: z.literal('file'), file: z.object({ bytes: z.string().optional() }) }),
      ]),
    ),
  }),
  configuration: z.object({ blocking: z.boolean().nullish() }).nullish(),
})

export function legacyMethodNamed(name: string): Method {
  if (!isLegacyJsonRpcMethod(name))
    throw new ProtocolRefusal('METHOD_NOT_FOUND', invalid(`A2A 0.3 has no method ${quote(name)}.`))
  const method = methodNamed(legacyJsonRpcToV1Method(name))
  // The other methods have the same parameters in both versions.
  const current = async (params: unknown): Promise<unknown> =>
    name.startsWith('message/') ? sendingOf(params) : params
  if ('stream' in method)
    return {
      stream: async (request, params) =>
        legacyUpdates(await method.stream(request, await current(params)), name === 'message/stream'),
    }
  return {
    async call(request, params) {
      const result = (await method.call(request, await current(params))) as Json
      if (name.startsWith('agent/')) return cardForBoth(result)
      return translate('tasks/get', {}, { getTask: async () => Task.fromJSON(result.task ?? result) })
    },
  }
}

/** A client that names no version may know either, so it gets the fields of both. */
export async function cardForBoth(json: object): Promise<object> {
  const card = json as { securitySchemes: Record<string, object> }
  const getAuthenticatedExtendedAgentCard = async (): Promise<AgentCard> => AgentCard.fromJSON(card)
  const old = (await translate(
    'agent/getAuthenticatedExtendedCard',
    {},
    { getAuthenticatedExtendedAgentCard },
  )) as typeof card
  const schemes = Object.entries(card.securitySchemes).map(([id, one]) => [id, { ...old.securitySchemes[id], ...one }])
  return { ...old, ...card, securitySchemes: Object.fromEntries(schemes) }
}

async function sendingOf(params: unknown): Promise<object> {
  const { message, configuration } = checkShape(Sending, params, 'params')
  let json!: { message: { parts?: Json[] }; configuration?: Json }
  await translate('message/send', params, {
    async sendMessage(request) {
      json = SendMessageRequest.toJSON(request) as typeof json
      return Task.fromJSON({})
    },
  })
  // The SDK skips what is not base64, where Parley refuses it.
  for (const [i, part] of message.parts.entries())
    if (part.kind === 'file' && part.file.bytes !== undefined) json.message.parts![i]!.raw = part.file.bytes
  // The servers of 0.3 wait unless they are told not to.
  return { ...json, configuration: { ...json.configuration, returnImmediately: configuration?.blocking === false } }
}

async function* legacyUpdates(batches: AsyncIterable<SseBatch>, endsAtQuestion: boolean): AsyncGenerator<SseBatch> {
  const legacyOf = async (data: unknown): Promise<Json> => {
    const update = await translate(
      'tasks/resubscribe',
      {},
      {
        getAgentCard: async () => AgentCard.fromJSON({ capabilities: { streaming: true } }),
        async *resubscribe() {
          yield StreamResponse.fromJSON(data)
        },
      },
    )
    const { status } = update as { status?: { state: string; message?: { metadata?: { parley?: Json } } } }
    // After a result that is in review, the stream may still bring the end.
    const asks = status?.state === 'input-required' && status.message?.metadata?.parley?.type !== 'COMPLETION'
    return endsAtQuestion && asks && 'final' in update ? { ...update, final: true } : update
  }
  for await (const batch of batches)
    yield {
      ...batch,
      make: async () =>
        Promise.all((await batch.make()).map(async ({ id, data }) => ({ id, data: await legacyOf(data) }))),
    }
}

/** The SDK exports its translation only around a handler. This gives the first result that a call of 0.3 would have. */
async function translate(method: string, params: unknown, handler: Partial<A2ARequestHandler>): Promise<Json> {
  const transport = new LegacyJsonRpcTransportHandler(handler as A2ARequestHandler)
  const answer = await transport.handle({ jsonrpc: '2.0', id: 0, method, params }, {} as ServerCallContext)
  const { result, error } = (Symbol.asyncIterator in answer ? (await answer.next()).value : answer) as {
    result: Json
    error?: { message: string }
  }
  if (error) throw method === 'message/send' ? invalid(error.message) : new Error(error.message)
  return result
}
