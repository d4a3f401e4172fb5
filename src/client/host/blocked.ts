// A handler that blocks the event loop, as execSync does, must not cost its worker the lease. So in Node a second
// thread sends the heartbeats for as long as the first is stuck.
import { nodeModule } from '../base/node.js'
import { Connection } from '../connection/connection.js'

const TICK_MS = 200

const THREAD = `
const { parentPort, workerData: ticks } = require('node:worker_threads')
const timers = new Map()
parentPort.on('message', ({ worker, url, request, ms }) => {
  clearInterval(timers.get(worker))
  timers.delete(worker)
  let seen
  const beat = () => fetch(url, { ...request, signal: AbortSignal.timeout(4 * ms) }).then((response) => response.text())
  if (url) timers.set(worker, setInterval(() => (seen === (seen = Atomics.load(ticks, 0)) ? beat().catch(() => {}) : 0), ms))
})`

/** One for the process, however many hosts it has. */
let thread: { postMessage(message: unknown): void } | undefined

function startThread(): typeof thread {
  const threads = nodeModule('node:worker_threads')
  if (!threads) return undefined
  const ticks = new Int32Array(new SharedArrayBuffer(4))
  nodeModule('node:timers')
    ?.setInterval(() => Atomics.add(ticks, 0, 1), TICK_MS)
    .unref()
  const started = new threads.Worker(THREAD, { eval: true, execArgv: [], workerData: ticks })
  started.unref()
  return started
}

/** Returns the way to stop. */
export function beatWhileBlocked({ url, token }: Connection, worker: string, leaseSeconds: number): () => void {
  const query = 'mutation ($worker: String!) { sendHeartbeat(input: { worker: $worker }) { version } }'
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  const request = { method: 'POST', headers, body: JSON.stringify({ query, variables: { worker } }) }
  thread ??= startThread()
  thread?.postMessage({ worker, url: `${url}/graphql`, request, ms: Math.max(TICK_MS, Math.ceil(leaseSeconds * 125)) })
  return () => thread?.postMessage({ worker })
}
