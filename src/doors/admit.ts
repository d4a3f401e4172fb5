import type { IncomingMessage, ServerResponse } from 'node:http'
import { departureOf } from '../base/http.js'
import { apiCall, type ApiCall, type Services } from '../services/services.js'

/** The call that an HTTP request makes, by its bearer token. Its waits and streams end when the response closes. */
export async function admit(services: Services, req: IncomingMessage, res: ServerResponse): Promise<ApiCall> {
  services.gate.requireOpen()
  return apiCall(services, await services.gate.admit(req.headers.authorization), departureOf(res).onGone)
}
