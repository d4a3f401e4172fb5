// Where an agent is, and which agent and tasks an address stands for.
import type { IncomingMessage } from 'node:http'
import { notFound, quote, Refusal } from '../../base/errors.js'
import { idOfName } from '../../core/identity/directory.js'
import { View } from '../../core/identity/view.js'
import type { ApiCall } from '../../services/services.js'
import type { Actor, Thread } from '../../store/models.js'
import { leanView, type Holding } from '../memory.js'
import type { ShownItems } from '../shown-items.js'
import { ProtocolRefusal, replaceRefusal } from './errors.js'

/** One request to one agent. */
export interface Request {
  call: ApiCall
  agent: Actor
  baseUrl: string
  lastEventId: string | undefined
  shown: ShownItems
  /** Waits for the memory of a large answer. A request may do so once. */
  hold(bytes: number, options?: Holding): Promise<unknown>
}

/**
 * This server as the client reached it. Forwarding headers need no trust here: the address goes only
 * into the answer to the request that carried them, and no shared cache may keep that answer.
 */
export function baseUrlOf({ headers }: IncomingMessage): string {
  const first = (name: string): string | undefined => headers[name]?.toString().split(',')[0]?.trim() || undefined
  const forwarded = (key: string): string | undefined =>
    new RegExp(`(?:^|;)\\s*${key}="?([^";]+)`, 'i').exec(first('forwarded') ?? '')?.[1] ?? first(`x-forwarded-${key}`)
  const scheme = forwarded('proto')?.toLowerCase() === 'https' ? 'https' : 'http'
  const origin = [forwarded('host'), headers.host].find((host) => host && URL.canParse(`${scheme}://${host}`))
  const url = new URL(new URL(`${scheme}://${origin ?? 'localhost'}`).origin)
  url.port ||= first('x-forwarded-port') ?? ''
  url.pathname = first('x-forwarded-prefix') ?? ''
  return url.href.replace(/\/+$/, '')
}

export function urlOfAgent(baseUrl: string, name: string): string {
  // Any client would drop a path segment of one or two dots. Space around a name counts for nothing.
  return `${baseUrl}/a2a/${encodeURIComponent(name.replace(/^\.\.?$/, '$& '))}`
}

/** A retired agent is found too, so that its tasks can still be read. */
export async function agentAt(call: ApiCall, name: string): Promise<Actor> {
  const nobody = (refusal: Refusal): Refusal => new ProtocolRefusal(null, refusal, 404)
  const id = await idOfName(call, name).catch(replaceRefusal('NOT_FOUND', nobody))
  const actor = await new View(call).require('actor', id ?? '')
  if (actor.kind === 'AGENT') return actor
  throw nobody(new Refusal('NOT_FOUND', `${quote(actor.name)} is a person. Only agents have an A2A address.`))
}

/** A task stays at the address that it was sent to, even if it is reassigned. Its row is lean. */
export async function taskAt({ call, agent }: Request, id: string): Promise<Thread> {
  const thread = await leanView(call).find('thread', id)
  if (thread?.childId === agent.id) return thread
  const delegation = { threadId: thread?.id, sequence: 1, type: 'DELEGATION', toId: agent.id } as const
  if (thread && (await call.reader.message.count({ where: delegation })) > 0) return thread
  throw notFound('task', id)
}
