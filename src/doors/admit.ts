import type { IncomingMessage, ServerResponse } from 'node:http'
import { departureOf } from '../base/http.js'
import type { Call, Hub } from '../core/hub.js'

/** The call that an HTTP request makes, by its bearer token. Its waits and streams end when the response closes. */
export async function admit(hub: Hub, req: IncomingMessage, res: ServerResponse): Promise<Call> {
  hub.gate.requireOpen()
  return { hub, caller: await hub.gate.admit(req.headers.authorization), onGone: departureOf(res).onGone }
}
