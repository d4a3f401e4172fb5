import type { IncomingMessage, ServerResponse } from 'node:http'
import { invalid, quote, Refusal } from '../base/errors.js'
import { sendRefusal, WrongMethod } from '../base/http.js'
import { asRefusal } from '../core/operations/refusals.js'
import { serveGraphql } from '../graphql/http.js'
import type { Pipeline } from '../graphql/pipeline.js'
import type { Services } from '../services/services.js'
import type { Assembly } from './assemble.js'
import { serveAttachment } from './attachments.js'
import type { Config } from './config.js'
import { isDashboardPath, serveDashboard } from './dashboard.js'
import type { Metrics } from './metrics.js'
import { checkSource } from './origins.js'
import type { ReadinessProbe } from './readiness.js'

interface Parts {
  config: Config
  services: Assembly
  pipeline: Pipeline
  metrics: Metrics
  readiness: ReadinessProbe
}

interface Door {
  serve(services: Services, req: IncomingMessage, res: ServerResponse, url: URL): Promise<void>
}

/** By the first segment of the path. Each is loaded when first used, which keeps start-up quick. */
const DOORS = new Map<string | undefined, () => Promise<Door>>([
  ['mcp', () => import('../doors/mcp/door.js')],
  ['agent_chat', () => import('../doors/rest/door.js')],
  ['a2a', () => import('../doors/a2a/door.js')],
])

const API = new URL('http://localhost/graphql')

export function urlOf(req: IncomingMessage): Readonly<URL> {
  if (req.url === API.pathname) return API
  try {
    return new URL(req.url ?? '/', 'http://localhost')
  } catch {
    throw invalid('The request has a malformed path. The API is at /graphql.')
  }
}

export function noSuchRoute(path: string): Refusal {
  return new Refusal('NOT_FOUND', `There is nothing at ${quote(path)}. The API is at /graphql.`)
}

function sendJson(res: ServerResponse, status: number, body: object): void {
  res.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' }).end(JSON.stringify(body))
}

export function createRouter({
  config,
  services,
  pipeline,
  metrics,
  readiness,
}: Parts): (req: IncomingMessage, res: ServerResponse) => void {
  async function route(req: IncomingMessage, res: ServerResponse): Promise<void> {
    checkSource(req, config)
    if (req.headers.origin !== undefined)
      res.setHeader('access-control-allow-origin', req.headers.origin).setHeader('vary', 'origin')
    if (req.method === 'OPTIONS') {
      res.writeHead(204, {
        'access-control-allow-methods': 'GET, POST',
        'access-control-allow-headers':
          'authorization, content-type, idempotency-key, last-event-id, a2a-version, a2a-extensions, mcp-protocol-version, mcp-method, mcp-name',
        'access-control-max-age': '600',
      })
      return void res.end()
    }
    const url = urlOf(req)
    const path = url.pathname
    if (path === '/graphql') return serveGraphql(pipeline, services.limits.maxRequestBytes, req, res, url)
    const door = await DOORS.get(path.split('/')[1])?.()
    if (door) return door.serve(services, req, res, url)
    if (path === '/export') return (await import('./export.js')).serve(services, req, res, url)
    if (isDashboardPath(path)) return serveDashboard(req, res, path)

    const attachment = /^\/attachments\/([^/]+)$/.exec(path)?.[1]
    if (!attachment && !['/healthz', '/readyz', '/metrics'].includes(path)) throw noSuchRoute(path)
    if (req.method !== 'GET' && req.method !== 'HEAD') throw new WrongMethod('GET, HEAD')
    if (attachment) return serveAttachment(services, attachment, req, res)
    if (path === '/healthz') return sendJson(res, 200, { status: 'alive' })
    if (path === '/readyz') {
      const { ready, ...report } = await readiness.check()
      return sendJson(res, ready ? 200 : 503, report)
    }
    if (path === '/metrics') {
      const { contentType, body } = await metrics.render(services, req.headers.authorization)
      return void res.writeHead(200, { 'content-type': contentType }).end(body)
    }
  }

  return (req, res) => {
    // Moves clients to another node without their having to meet a closed connection.
    if (readiness.draining) res.setHeader('connection', 'close')
    route(req, res).catch((error: unknown) => {
      const refusal = asRefusal(error, services.log)
      if (res.headersSent) res.destroy()
      else sendRefusal(res, refusal)
    })
  }
}
