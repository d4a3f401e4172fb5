// Clients that send exactly what they are told, which the ordinary ones would refuse to.
import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import WebSocket from 'ws'

/** Resolves to the response, unread. Unless told otherwise it is a POST of JSON to /graphql, as the client's actor. */
export async function open(client, { path = '/graphql', method = 'POST', headers = {}, body = undefined } = {}) {
  const req = request(`${client.url()}${path}`, {
    method,
    agent: false,
    headers: { connection: 'keep-alive', 'content-type': 'application/json', ...client.headers, ...headers },
  })
  onTestFinished(() => void req.destroy())
  req.end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body)
  const [response] = await once(req, 'response')
  req.on('error', () => {})
  return response
}

export async function exchange(client, options = {}) {
  return read(await open(client, options))
}

async function read(response) {
  const body = await text(response)
  const json = body && response.headers['content-type']?.includes('json') ? JSON.parse(body) : undefined
  const error = json?.errors && { message: json.errors[0].message, ...json.errors[0].extensions }
  return { status: response.statusCode, headers: response.headers, body, json, error }
}

function dial(client, headers = {}, path = '/graphql') {
  const socket = new WebSocket(`${client.url().replace('http', 'ws')}${path}`, 'graphql-transport-ws', { headers })
  socket.on('error', () => {})
  onTestFinished(() => socket.terminate())
  return socket
}

/** The answer to a WebSocket handshake. */
export function handshake(client, headers, path?) {
  const socket = dial(client, headers, path)
  return new Promise((resolve) => {
    socket.once('open', () => resolve({ status: 101 }))
    socket.once('unexpected-response', (_request, response) => resolve(read(response)))
  })
}

/** An acknowledged socket. `frames` grows with what the server sends. */
export async function openSocket(client, upgradeHeaders = {}) {
  const socket = dial(client, upgradeHeaders)
  const frames = []
  socket.on('message', (data) => frames.push(JSON.parse(String(data))))
  const closed = new Promise((resolve) => socket.once('close', resolve))
  const send = (frame) => socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame))
  await once(socket, 'open')
  send({ type: 'connection_init', payload: client.headers })
  await once(socket, 'message')
  frames.length = 0
  return {
    socket,
    frames,
    /** Resolves to the close code. */
    closed,
    send,
    start: (id, query, variables = {}) => send({ id, type: 'subscribe', payload: { query, variables } }),
    /** The first frame of a type for an operation, once it has come. */
    async frame(id, type) {
      const find = () => frames.find((frame) => frame.id === id && frame.type === type)
      await expect.poll(find).toBeDefined()
      return find()
    },
  }
}
