import { randomUUID } from 'node:crypto'
import { Message, StreamResponse, Task } from '@a2a-js/sdk'
import { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } from '@a2a-js/sdk/client'
import { expect, onTestFinished } from 'vitest'
import { ApiError } from './client.js'
import { startParley } from './parley.js'

/** The SDK's error as an ApiError, with core's `code`, the JSON-RPC code as `rpc`, and the SDK's class as `kind`. */
function translate(thrown) {
  const error = thrown.data ? thrown : thrown.cause
  if (!error?.data) return thrown
  const extensions = { ...error.data[0].metadata, rpc: error.envelopeCode, kind: error.name }
  return new ApiError({ message: error.message, extensions })
}

/** `content` is a text, or a list of parts as JSON. */
function requestOf(content, { configuration, ...more }) {
  const parts = typeof content === 'string' ? [{ text: content }] : content
  return { message: Message.fromJSON({ messageId: randomUUID(), role: 'ROLE_USER', parts, ...more }), configuration }
}

/** The SDK's client for an agent, found by its card. It follows `client` across a restart. */
export function connect(client, agent: { name: string }) {
  const fetchImpl = (url, init) =>
    fetch(client.url() + new URL(url).pathname, { ...init, headers: { ...init?.headers, ...client.headers } })
  return new ClientFactory({
    transports: [new JsonRpcTransportFactory({ fetchImpl })],
    // The public card is enough to connect with, so a bad token is refused by the call that it is used for.
    cardResolver: new DefaultAgentCardResolver(),
  }).createFromUrl(`${client.url()}/a2a/${encodeURIComponent(agent.name)}/`)
}

/**
 * A client's actor as the parent of an agent's tasks, through the SDK. Results are in their JSON form, and a
 * refusal throws an ApiError, so `refusal` reads it. A task is a thread, and anything with its `id` will do.
 */
export async function a2a(client, agent: { name: string }) {
  const sdk = await connect(client, agent)
  const call = (result) => result.catch((error) => Promise.reject(translate(error)))
  const task = async (result) => Task.toJSON(await call(result))
  const send = (content, more = {}) => task(sdk.sendMessage(requestOf(content, more)))
  const configuration = { returnImmediately: true }

  /** `values` grows with each response. `finished` resolves to the error that ended it, if one did. */
  function follow(start) {
    const stopper = new AbortController()
    const stream = { values: [], finished: undefined, stop: () => stopper.abort() }
    stream.finished = (async () => {
      for await (const response of start(stopper.signal)) stream.values.push(StreamResponse.toJSON(response))
    })().catch(translate)
    onTestFinished(stream.stop)
    return stream
  }
  return {
    sdk,
    /** Waits until the task ends or needs input. `more` is fields of the message, and `configuration`. */
    send,
    /** Starts a task, and does not wait. */
    delegate: (content = 'Build it', more = {}) => send(content, { configuration, ...more }),
    /** Answers the task's open question, or else chats, and does not wait. */
    reply: ({ id }, content, more = {}) => send(content, { configuration, taskId: id, ...more }),
    get: ({ id }, historyLength?) => task(sdk.getTask({ id, historyLength })),
    cancel: ({ id }) => task(sdk.cancelTask({ id })),
    async list(params = {}) {
      const page = await call(sdk.listTasks(params))
      return { ...page, tasks: page.tasks.map(Task.toJSON) }
    },
    stream: (content, more = {}) => follow((signal) => sdk.sendMessageStream(requestOf(content, more), { signal })),
    subscribe: ({ id }, after?) =>
      follow((signal) =>
        sdk.resubscribeTask({ id }, { signal, serviceParameters: after && { 'Last-Event-ID': after } }),
      ),
  }
}

/** A task's or an update's state and message in a few words, such as "INPUT_REQUIRED Which one?". */
export function gist({ task, statusUpdate, artifactUpdate, status = (task ?? statusUpdate)?.status }) {
  if (artifactUpdate) return `artifact ${artifactUpdate.artifact.name}`
  return [status.state.replace('TASK_STATE_', ''), status.message?.parts[0].text].filter(Boolean).join(' ')
}

/** What to resume from after a response of a stream. */
export function cursorIn({ task, statusUpdate }) {
  return (task ?? statusUpdate)?.metadata.parley.cursor
}

/** A server on which `remote` is Architect, as an A2A client of Coder. */
export async function startRemote(...options) {
  const parley = await startParley(...options)
  const { admin } = parley
  const [architect, coder] = await admin.agents('Architect', 'Coder')
  return { parley, admin, architect, coder, remote: await a2a(architect, coder) }
}

/** The thread of the latest task in a child's inbox, once there is one. */
export async function taskFor(child) {
  const find = async () => (await child.inbox()).findLast(({ reason }) => reason === 'DELEGATION')
  await expect.poll(find).toBeDefined()
  return (await child.query('{ threads(last: 1) { nodes { id } } }')).threads.nodes[0]
}
