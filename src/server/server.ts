import { STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { setTimeout as pause } from 'node:timers/promises'
import type { Plugin } from 'graphql-yoga'
import type { DestinationStream } from 'pino'
import { keepTimeOf, systemClock, type Clock } from '../base/clock.js'
import { Refusal, StartupError } from '../base/errors.js'
import { HTTP_STATUS, refusalBody } from '../base/http.js'
import type { Log } from '../base/log.js'
import { ensureDefaultWorkspace } from '../core/identity/bootstrap.js'
import { asRefusal } from '../core/operations/refusals.js'
import { Guard, systemResolver, type Resolver } from '../doors/webhooks/guard.js'
import { HttpTransport } from '../doors/webhooks/http-transport.js'
import { traceSettingsOf } from '../features/tracing/settings.js'
import type { Tracer } from '../features/tracing/tracer.js'
import { encryptWebhooks } from '../features/webhooks/secrets.js'
import { createPipeline } from '../graphql/pipeline.js'
import { SocketServer } from '../graphql/websocket.js'
import { MemoryBus, type Bus } from '../live/bus.js'
import type { DatabaseOptions } from '../store/database.js'
import { requireNotMoved } from '../store/moved.js'
import { openDatabase } from '../store/open.js'
import { readTime } from '../store/uptime.js'
import { ensureAdminToken } from './admin-token.js'
import { assemble, type Assembly } from './assemble.js'
import type { Config } from './config.js'
import { ifWritable, prepareDataFolder, publishAddress } from './data-folder.js'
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
  /** Envelop plugins. They see GraphQL operations over HTTP, SSE and WebSocket alike. */
  plugins?: Plugin[]
}

export interface Server {
  /** Such as http://127.0.0.1:4000. */
  url: string
  /** Where the admin token is, unless it was given as a setting. */
  adminTokenFile: string | undefined
  services: Assembly
  /** Drains and stops. Every write that was accepted is finished first. */
  close(): Promise<void>
}

/** How long a client gets to read its last answers before its connection is cut. */
const GRACE_MS = 3000

export async function startServer(
  config: Config,
  { clock = systemClock, logTo, onQuery, resolver = systemResolver, plugins = [] }: ServerOptions = {},
): Promise<Server> {
  const log = await createLogger(config, logTo)
  const opened: { close(): Promise<void> }[] = []
  const closeParts = async (): Promise<void> => {
    for (const part of opened.splice(0).reverse()) await part.close()
  }
  try {
    ifWritable(log, () => prepareDataFolder(config.dataDir))
    requireNotMoved(config.database)
    const database = await openDatabase(config.database, { onQuery })
    opened.push(database)
    // Any node may fire a deadline that another has set, so all go by one clock.
    if (database.shared && clock === systemClock) opened.push(await keepTimeOf(() => readTime(database)))
    const { id: workspaceId } = await ensureDefaultWorkspace(database, clock)
    const bus = await openBus(config, workspaceId, log)
    opened.push(bus)
    const metrics = new Metrics(config.metricsToken)
    const tracer = await openTracer(log)
    if (tracer) opened.push(tracer)
    const services = assemble(
      config,
      { database, bus, clock, log },
      {
        tracer,
        webhookTransport: new HttpTransport(new Guard(config.webhookNetworks, resolver), clock),
        afterCharge: ({ added, replaced }) => metrics.countUsage(added, replaced),
        afterWrite(report) {
          metrics.countWrite(report)
          log[report.routine && !report.code ? 'debug' : 'info'](report, report.code ? 'refused' : 'done')
        },
      },
    )
    opened.push(services)
    const adminTokenFile = await ensureAdminToken(services.writer, workspaceId, config)
    await encryptWebhooks(services, services.webhooks.keys)

    const pipeline = createPipeline(services, plugins)
    const readiness = new ReadinessProbe(services, workspaceId, config.redisUrl !== undefined)
    const sockets = new SocketServer(pipeline, services)
    const http = new Listener(createRouter({ config, services, pipeline, metrics, readiness }))
    http.on('upgrade', (req, socket, head) => {
      try {
        checkSource(req, config)
        const { pathname } = urlOf(req)
        if (pathname !== '/graphql') throw noSuchRoute(pathname)
        services.gate.requireOpen()
        sockets.upgrade(req, socket, head)
      } catch (error) {
        refuseUpgrade(socket, asRefusal(error, log))
      }
    })
    const url = await http.start(config)
    opened.push(publishAddress(config.dataDir, url, log))
    http.on('error', (err) => log.error({ err }, 'accepting a connection failed'))

    async function drain(): Promise<void> {
      readiness.draining = true
      if (config.drainSeconds > 0) await pause(config.drainSeconds * 1000)
      const finished = Promise.all([
        new Promise((resolve) => http.close(resolve)),
        sockets.close(),
        services.gate.close(),
      ])
      // A connection that was busy when the listener closed is otherwise kept alive.
      const sweeper = setInterval(() => http.closeIdleConnections(), 20)
      await services.writer.idle()
      await Promise.race([finished, pause(GRACE_MS, undefined, { ref: false })])
      clearInterval(sweeper)
      http.closeAllConnections()
      sockets.terminate()
      await closeParts()
    }
    let closing: Promise<void> | undefined
    return { url, adminTokenFile, services, close: () => (closing ??= drain()) }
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

/** OpenTelemetry's SDK reads its variables from the process, so these do not come through the server's settings. */
async function openTracer(log: Log): Promise<Tracer | undefined> {
  const settings = traceSettingsOf(process.env, log)
  return settings && (await import('../features/tracing/tracer.js')).startTracer(settings, log)
}

function refuseUpgrade(socket: Duplex, refusal: Refusal): void {
  const status = HTTP_STATUS[refusal.code]
  const body = refusalBody(refusal)
  const headers = `Connection: close\r\nContent-Type: application/json; charset=utf-8\r\nContent-Length: ${Buffer.byteLength(body)}`
  socket.on('error', () => {})
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`, () => socket.destroy())
}
