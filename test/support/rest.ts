import { createInterface } from 'node:readline'
import { ApiError } from './client.js'
import { exchange, open } from './wire.js'

function failure(status, { errors: [{ message, extensions }] }) {
  return new ApiError({ message, extensions: { ...extensions, http: status } })
}

/**
 * A client's actor at the REST door. A refusal throws an ApiError with `code` and `http`, so `refusal` reads it.
 * Where a thread is wanted, anything with its `id` will do.
 */
export function rest(client) {
  async function call(method, path, body?, headers = {}) {
    const { status, json } = await exchange(client, { method, path: `/agent_chat/${path}`, body, headers })
    if (status !== 200) throw failure(status, json)
    return json
  }
  const post = (path, body, headers?) => call('POST', path, body, headers)
  return {
    name: client.name,
    post,
    async delegate(child, content = 'Build it', more = {}) {
      const made = await post('create', { child_agent_id: child.name, initial_message: content, ...more })
      return { id: made.thread_id }
    },
    send: (thread, type, content = '', more = {}) =>
      post('send', { thread_id: thread.id, from_agent: client.name, message_type: type, content, ...more }),
    close: (thread, status, more = {}) => post('close', { thread_id: thread.id, status, ...more }),
    thread: (thread) => call('GET', `thread/${thread.id}`),
    status: (thread) => call('GET', `thread/${thread.id}/status`),

    /** Resolves once the stream is open. A paused one is not read until `read` is called. */
    async stream(thread, { after = undefined, paused = false } = {}) {
      const headers = after ? { 'last-event-id': after } : {}
      const response = await open(client, { method: 'GET', path: `/agent_chat/stream/${thread.id}`, headers })
      if (response.statusCode !== 200)
        throw failure(response.statusCode, JSON.parse(Buffer.concat(await response.toArray()).toString()))
      const stream = {
        headers: response.headers,
        /** Grows with `{ id, event, data }`. */
        values: [],
        comments: [],
        finished: new Promise((resolve) => response.once('close', resolve)),
        stop: () => response.destroy(),
        read() {
          let fields = {}
          createInterface({ input: response })
            .on('error', () => {})
            .on('line', (line) => {
              const [, name, value] = /^(\w*): (.*)$/s.exec(line) ?? []
              if (name) fields[name] = name === 'data' ? JSON.parse(value) : value
              else if (line) stream.comments.push(value)
              else if ('data' in fields) {
                stream.values.push(fields)
                fields = {}
              }
            })
        },
      }
      if (!paused) stream.read()
      return stream
    },
  }
}
