import { STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { setTimeout as pause } from 'node:timers/promises'
import type { DestinationStream } from 'pino'
import { systemClock, type Clock } from '../base/clock.js'
import { Refusal, shuttingDown, StartupError } from '../base/errors.js'
import { HTTP_STATUS, refusalBody } from '../base/http.js'
import type { Log } from '../base/log.js'
import { AuditLogs } from '../core/audit/audit-logs.js'
import { Hub } from '../core/hub.js'
import { asRefusal } from '../core/refusals.js'
import { ensureDefaultWorkspace } from '../core/workspaces/bootstrap.js'
import { Guard, systemResolver, type Resolver } from '../doors/webhooks/guard.js'
import { HttpSender } from '../doors/webhooks/http-sender.js'
import { Pipeline } from '../graphql/pipeline.js'
import { SocketDoor } from '../graphql/websocket.js'
import { MemoryBus, type Bus } from '../live/bus.js'
import type { DatabaseOptions } from '../store/database.js'
import { openDatabase } from '../store/open.js'
import { ensureAdminToken } from './admin-token.js'
import type { Config } from './config.js'
import { Listener } from './listener.js'
import { createLogger } from './logger.js'
import { Metrics } from './metrics.js'
import { checkSource } from './origins.js'
import { ReadinessProbe } from './readiness.js'
import { createRouter, noSuchRoute, urlOf } from './routes.js'

export interface ServerOptions extends DatabaseOptions {
  clock?: Clock
  /** Takes the log's JSON lines in place of standard error. */
  logTo?: DestinationStream
  /** Looks up the names of webhooks' receivers. */
  resolver?: Resolver
}

export interface Server {
  /** Such as http://127.0.0.1:4000. */
  url: string
  /** Where the admin token is, unless it was given as a setting. */
  adminTokenFile: string | undefined
  hub: Hub
  /** Drains and stops. Every write that was accepted is finished first. */
  close(): Promise<void>
}

/** How long a client gets to read its last answers before its connection is cut. */
const GRACE_MS = 3000

export async function startServer(
  config: Config,
  { clock = systemClock, logTo, onQuery, resolver = systemResolver }: ServerOptions = {},
): Promise<Server> {
  const log = await createLogger(config, logTo)
  const opened: { close(): Promise<void> }[] = []
  const closeParts = async (): Promise<void> => {
    for (const part of opened.splice(0).reverse()) await part.close()
  }
  try {
    const database = await openDatabase(config.database, { onQuery })
    opened.push(database)
    const { id: workspaceId } = await ensureDefaultWorkspace(database, clock)
    const bus = await openBus(config, workspaceId, log)
    opened.push(bus)
    const metrics = new Metrics(config.metricsToken)
    const hub = new Hub({
      database,
      bus,
      clock,
      log,
      limits: config.limits,
      archiveDir: config.archiveDir,
      webhookSender: new HttpSender(new Guard(config.webhookNetworks, resolver), clock),
      onWrite(report) {
        metrics.countWrite(report)
        log.info(report, report.code ? 'refused' : 'done')
      },
    })
    // It closes after the hub, so that it has every write.
    const audit = config.auditLogs && new AuditLogs(hub, config.dataDir, config.auditLogs)
    if (audit) opened.push((metrics.audit = audit))
    opened.push(hub)
    const adminTokenFile = await ensureAdminToken(hub, workspaceId, config)

    const pipeline = new Pipeline(hub)
    const readiness = new ReadinessProbe(hub, workspaceId, config.redisUrl !== undefined)
    const sockets = new SocketDoor(pipeline)
    const http = new Listener(createRouter({ config, hub, pipeline, metrics, readiness }))
    http.on('upgrade', (req, socket, head) => {
      try {
        checkSource(req, config)
        const { pathname } = urlOf(req)
        if (pathname !== '/graphql') throw noSuchRoute(pathname)
        if (pipeline.closing) throw shuttingDown()
        sockets.upgrade(req, socket, head)
      } catch (error) {
        refuseUpgrade(socket, asRefusal(error, log))
      }
    })
    const url = await http.start(config)
    http.on('error', (err) => log.error({ err }, 'accepting a connection failed'))

    async function drain(): Promise<void> {
      readiness.draining = true
      if (config.drainSeconds > 0) await pause(config.drainSeconds * 1000)
      pipeline.closing = true
      const finished = Promise.all([new Promise((resolve) => http.close(resolve)), sockets.close(), hub.gate.close()])
      // A connection that was busy when the listener closed is otherwise kept alive.
      const sweeper = setInterval(() => http.closeIdleConnections(), 20)
      await hub.writer.idle()
      await Promise.race([finished, pause(GRACE_MS, undefined, { ref: false })])
      clearInterval(sweeper)
      http.closeAllConnections()
      sockets.terminate()
      await closeParts()
    }
    let closing: Promise<void> | undefined
    return { url, adminTokenFile, hub, close: () => (closing ??= drain()) }
  } catch (error) {
    await closeParts()
    throw error instanceof Refusal ? new StartupError(error.message) : error
  }
}

/** The default workspace's id names the deployment: every node on one database has the same. */
async function openBus({ redisUrl }: Config, deploymentId: string, log: Log): Promise<Bus> {
  if (redisUrl === undefined) return new MemoryBus()
  const { RedisBus } = await import('../live/redis-bus.js')
  const bus = new RedisBus(redisUrl, deploymentId, log)
  await bus.started
  return bus
}

function refuseUpgrade(socket: Duplex, refusal: Refusal): void {
  const status = HTTP_STATUS[refusal.code]
  const body = refusalBody(refusal)
  const headers = `Connection: close\r\nContent-Type: application/json; charset=utf-8\r\nContent-Length: ${Buffer.byteLength(body)}`
  socket.on('error', () => {})
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`, () => socket.destroy())
}
