// A lean client of the graphql-transport-ws protocol, so that the load generator is not what is being measured.
import { once } from 'node:events'
import WebSocket from 'ws'
import type { Data } from './api.js'

export interface Socket {
  call(query: string, variables?: object): Promise<Data>
  subscribe(query: string, variables: object, onData: (data: Data) => void): void
  close(): void
}

export async function connect(url: string, token: string): Promise<Socket> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws')
  await once(socket, 'open')
  socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${token}` } }))
  await once(socket, 'message')

  const operations = new Map<string, (data: Data) => void>()
  let last = 0
  socket.on('message', (frame: Buffer) => {
    const { id, type, payload } = JSON.parse(frame.toString())
    if (type === 'complete') operations.delete(id)
    else if (type === 'next' && !payload.errors) operations.get(id)?.(payload.data)
    else throw new Error(`An operation failed: ${JSON.stringify(payload)}`)
  })
  function subscribe(query: string, variables: object, onData: (data: Data) => void): void {
    const id = String(++last)
    operations.set(id, onData)
    socket.send(JSON.stringify({ id, type: 'subscribe', payload: { query, variables } }))
  }
  return {
    subscribe,
    call: (query, variables = {}) => new Promise((resolve) => subscribe(query, variables, resolve)),
    close: () => socket.terminate(),
  }
}
