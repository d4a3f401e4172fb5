import { once } from 'node:events'
import { connect, createServer, type Socket } from 'node:net'

/** A TCP proxy on loopback, to put between a node and a service whose network should fail. */
export async function startProxy(targetPort: number) {
  const links = new Set<{ sockets: Socket[]; dead: boolean }>()
  let swallowing = false
  let loses: ((answer: Buffer) => boolean) | undefined
  const server = createServer((client) => {
    const upstream = connect(targetPort, '127.0.0.1')
    const link = { sockets: [client, upstream], dead: swallowing }
    links.add(link)
    for (const [from, to] of [link.sockets, link.sockets.toReversed()]) {
      from.setNoDelay().on('error', () => {})
      from.on('data', (data: Buffer) => {
        if (link.dead) return
        if (from === upstream && loses?.(data)) for (const socket of link.sockets) socket.destroy()
        else to.write(data)
      })
      from.on('close', () => {
        if (link.dead && from === upstream) return
        links.delete(link)
        to.end()
      })
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const cut = () => {
    for (const { sockets } of links) for (const socket of sockets) socket.destroy()
    links.clear()
  }
  return {
    port: (server.address() as { port: number }).port,
    /** Every connection, open or new, stays up and goes silent. */
    blackHole() {
      swallowing = true
      for (const link of links) link.dead = true
    },
    /** New connections work again. Those that went silent stay so, as after a firewall has forgotten them. */
    heal() {
      swallowing = false
    },
    /** Closes a connection in place of passing on an answer that `test` picks. With no test, all get through again. */
    loseAnswers(test?: typeof loses) {
      loses = test
    },
    /** Closes every open connection. */
    cut,
    async stop() {
      cut()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}
