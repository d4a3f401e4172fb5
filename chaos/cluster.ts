import { startParley, type Running } from '../bench/servers.js'
import { startProxy } from '../test/support/proxy.js'
import { freePort, startPostgres, startRedis } from '../test/support/services.js'
import { CLOCK, ownClock, type OwnClock } from './clocks.js'
import { giveOwnDisk } from './disk.js'
import { options } from './options.js'

const NO_FENCE = `--import=${import.meta.resolve('./preload/no-fence.mjs')}`

export interface Node {
  /** Also its application_name in PostgreSQL. */
  name: string
  url: string
  process: Running
  clock: OwnClock
  /** Ends the process, and starts another on the same port once `whileDown` has resolved. */
  restart(signal: NodeJS.Signals, whileDown: () => Promise<unknown>): Promise<void>
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>

/** Two nodes on one PostgreSQL, all on loopback. Both reach Redis through a proxy, and the first PostgreSQL too. */
export async function startCluster() {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()])
  const [redisProxy, postgresProxy] = await Promise.all([startProxy(redis.port), startProxy(postgres.port)])
  const logged: string[] = []
  const unexpected: string[] = []
  const harvest = ({ name, process }: Node): void => {
    for (const line of process.log().split('\n').filter(Boolean)) {
      logged.push(`${name} ${line}`)
      if (line.includes('"unexpected error"')) unexpected.push(line)
    }
    if (process.child.exitCode !== null) unexpected.push(`A node ended by itself: ${process.log().slice(-2000)}`)
  }

  async function startNode(name: string, postgresPort: number): Promise<Node> {
    const clock = ownClock()
    const settings = {
      PORT: String(await freePort()),
      DATABASE_URL: `${postgres.url.replace(`:${postgres.port}`, `:${postgresPort}`)}?application_name=${name}`,
      REDIS_URL: `redis://127.0.0.1:${redisProxy.port}`,
      PARLEY_LOG_LEVEL: 'warn',
      NODE_OPTIONS: options.without === 'fence' ? `${CLOCK} ${NO_FENCE}` : CLOCK,
      ...clock.env,
    }
    const process = await startParley(settings)
    const node: Node = {
      name,
      url: process.url,
      process,
      clock,
      async restart(signal, whileDown) {
        harvest(node)
        await node.process.stop(signal)
        await whileDown()
        node.process = await startParley(settings)
      },
    }
    return node
  }
  const stopServices = (): Promise<unknown> =>
    Promise.all([postgres.stop(), redis.stop(), redisProxy.stop(), postgresProxy.stop()])
  const nodes = await Promise.all([
    startNode('parley-1', postgresProxy.port),
    startNode('parley-2', postgres.port),
  ]).catch(async (error: unknown) => {
    await stopServices()
    throw error
  })
  return {
    postgres,
    redis,
    redisProxy,
    postgresProxy,
    disk: await giveOwnDisk(postgres),
    nodes,
    /** Resolves to all that the nodes logged, and the errors that they did not expect. */
    async stop(): Promise<{ logged: string[]; unexpected: string[] }> {
      nodes.forEach(harvest)
      await Promise.all(nodes.map((node) => node.process.stop('SIGKILL')))
      await stopServices()
      return { logged, unexpected }
    },
  }
}
