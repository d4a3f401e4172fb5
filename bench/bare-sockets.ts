// The floor for a fan-out: a server that only passes each frame on to every other socket.
import type { AddressInfo } from 'node:net'
import { WebSocketServer } from 'ws'

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () =>
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
)
server.on('connection', (sender) =>
  sender.on('message', (frame: Buffer) => {
    for (const socket of server.clients) if (socket !== sender) socket.send(frame, { binary: false })
  }),
)
