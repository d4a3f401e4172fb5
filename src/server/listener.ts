import { once } from 'node:events'
import { Server, type RequestListener } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { StartupError } from '../base/errors.js'
import type { Config } from './config.js'

/** Longer than common load balancers keep an idle connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 75_000

/** The HTTP server. */
export class Listener extends Server {
  private readonly sockets = new Set<Socket>()

  constructor(route: RequestListener) {
    super({ keepAliveTimeout: KEEP_ALIVE_MS }, route)
    this.on('connection', (socket: Socket) => {
      this.sockets.add(socket)
      socket.once('close', () => this.sockets.delete(socket))
    })
  }

  /** Resolves to its address. */
  async start({ host, port }: Config): Promise<string> {
    try {
      await once(this.listen({ host, port, backlog: 4096 }), 'listening')
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      if (code === 'EADDRINUSE')
        throw new StartupError(
          `Port ${port} on ${host} is already in use, so stop what is using it or choose another with --port.`,
        )
      if (code === 'EACCES')
        throw new StartupError(`This user may not listen on port ${port}, so choose one above 1023 with --port.`)
      throw new StartupError(`Cannot listen on ${host} (${code}), so set HOST (--host) to an address of this machine.`)
    }
    const shown = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host
    return `http://${shown.includes(':') ? `[${shown}]` : shown}:${(this.address() as AddressInfo).port}`
  }

  /** Node takes a connection for idle once its answer has been ended, although the answer may not have left. `close` calls this too. */
  override closeIdleConnections(): void {
    for (const socket of this.sockets) if (socket.writableLength > 0) return
    super.closeIdleConnections()
    // Nor does Node count one that has yet to send a request, such as fetch opens after an abort.
    for (const socket of this.sockets) if (socket.bytesRead === 0) socket.destroy()
  }
}
