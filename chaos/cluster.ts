import { startParley, type Running } from '../bench/servers.js'
import { startProxy } from '../test/support/proxy.js'
import { freePort, startPostgres, startRedis } from '../test/support/services.js'

export interface Node {
  /** Also its application_name in PostgreSQL. */
  name: string
  url: string
  process: Running
  /** Ends the process, and starts another on the same port once `whileDown` has resolved. */
  restart(signal: NodeJS.Signals, whileDown: () => Promise<unknown>): Promise<void>
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>

/** Two nodes on one PostgreSQL, with Redis behind a proxy that can go silent. All on loopback. */
export async function startCluster() {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()])
  const proxy = await startProxy(redis.port)
  const unexpected: string[] = []
  const harvest = ({ process }: Node): void => {
    unexpected.push(
      ...process
        .log()
        .split('\n')
        .filter((line) => line.includes('"unexpected error"')),
    )
    if (process.child.exitCode !== null) unexpected.push(`A node ended by itself: ${process.log().slice(-2000)}`)
  }

  async function startNode(name: string): Promise<Node> {
    const settings = {
      PORT: String(await freePort()),
      DATABASE_URL: `${postgres.url}?application_name=${name}`,
      REDIS_URL: `redis://127.0.0.1:${proxy.port}`,
      PARLEY_LOG_LEVEL: 'warn',
    }
    const process = await startParley(settings)
    const node: Node = {
      name,
      url: process.url,
      process,
      async restart(signal, whileDown) {
        harvest(node)
        await node.process.stop(signal)
        await whileDown()
        node.process = await startParley(settings)
      },
    }
    return node
  }
  const stopServices = (): Promise<unknown> => Promise.all([postgres.stop(), redis.stop(), proxy.stop()])
  const nodes = await Promise.all([startNode('parley-1'), startNode('parley-2')]).catch(async (error: unknown) => {
    await stopServices()
    throw error
  })
  return {
    postgres,
    redis,
    proxy,
    nodes,
    /** Resolves to the errors that the nodes did not expect. */
    async stop(): Promise<string[]> {
      nodes.forEach(harvest)
      await Promise.all(nodes.map((node) => node.process.stop('SIGKILL')))
      await stopServices()
      return unexpected
    },
  }
}
