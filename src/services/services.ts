import type { LiveCall } from '../core/events/subscriber.js'
import { Gate } from '../core/identity/gate.js'
import { SchemaChecker } from '../core/identity/schema-checker.js'
import { View } from '../core/identity/view.js'
import type { Platform } from '../core/operations/call.js'
import type { Caller } from '../core/operations/caller.js'
import { Denials } from '../core/operations/denials.js'
import type { Hooks } from '../core/operations/operation.js'
import { ReadPool } from '../core/operations/read-pool.js'
import { Retention } from '../features/retention/retention.js'
import type { Tracer } from '../features/tracing/tracer.js'
import type { Provider } from '../features/single-sign-on/provider.js'
import { WebhookDispatcher } from '../features/webhooks/dispatcher.js'
import type { Draft } from '../live/bus.js'
import { Presence } from '../live/presence.js'
import { LogTail } from '../live/tail.js'
import { Topics } from '../live/topics.js'
import type { Wakeups } from '../live/wakeups.js'

/** Every part of one running node, as the server has assembled it. Only the doors see it whole. */
export interface Services extends Platform {
  denials: Denials
  hooks: Hooks
  gate: Gate
  presence: Presence
  tail: LogTail
  wakeups: Wakeups
  schemas: SchemaChecker
  readPool: ReadPool
  /** By thread id. */
  drafts: Topics<Draft>
  webhooks: WebhookDispatcher
  retention: Retention
  /** Undefined while traces are off. */
  tracer: Tracer | undefined
  /** Undefined unless single sign-on is set up. */
  identityProvider: Provider | undefined
}

/** What a door hands to the rules, each of which takes the part that its type names. */
export interface ApiCall extends Services, LiveCall {}

export type ApiView = View<ApiCall>

/** V8 gives a copy that gains keys a hidden class of its own, which takes memory and slows every read of it. These have the keys. */
const blanks = new WeakMap<Services, Services>()

export function apiCall(services: Services, caller: Caller, onGone: LiveCall['onGone']): ApiCall {
  let blank = blanks.get(services)
  if (!blank) blanks.set(services, (blank = { ...services, caller: undefined, onGone: undefined } as Services))
  return { ...blank, caller, onGone }
}
