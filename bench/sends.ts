import { randomUUID } from 'node:crypto'
import { call, mutationText, register, startWork, times } from './api.js'
import { atLeast, figure, isCluster, load, median, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'
import { connect } from './socket.js'
import { text } from './texts.js'
import { noop, startStockYoga } from './yardstick.js'

const CLIENTS = 64
const BATCH = 20
const ROUNDS = 5
const SECONDS = 3
const SEND = mutationText('sendMessage', 'message { id sequence }')
const SEND_MANY = mutationText('sendMessages', 'messages { id sequence }')

/** Durable sends against N, in alternating rounds. Each client is an agent with a thread of its own. */
export async function sends(backend: Backend): Promise<Finding[]> {
  const settings = await backend()
  const [{ url, stop }, yoga] = await Promise.all([startParley(settings), startStockYoga()])
  try {
    const parent = await register(url, 'Parent')
    const children = await Promise.all(
      times(CLIENTS, async (i) => {
        const work = await startWork(url, parent, `Child ${i}`)
        return { ...work, socket: await connect(url, work.token) }
      }),
    )
    type Child = (typeof children)[number]
    const status = ({ threadId }: Child): object => ({ threadId, type: 'STATUS', content: text() })
    const [http, socket, batch] = isCluster(settings) ? [0.75, 1.2, 4] : [0.75, 1.4, 4]
    const loads = [
      { name: 'N', messages: 1, send: () => noop(yoga) },
      {
        name: 'sendMessage over HTTP',
        target: http,
        send: (child: Child) => call(url, child.token, SEND, { input: status(child) }),
      },
      {
        name: 'the same as a CHAT with an idempotency key, which also stores an inbox item and a receipt',
        send: (child: Child) =>
          call(url, child.token, SEND, { input: { ...status(child), type: 'CHAT', idempotencyKey: randomUUID() } }),
      },
      {
        name: 'sendMessage over WebSocket',
        target: socket,
        send: (child: Child) => child.socket.call(SEND, { input: status(child) }),
      },
      {
        name: `messages, ${BATCH} a request over HTTP`,
        target: batch,
        messages: BATCH,
        send: (child: Child) =>
          call(url, child.token, SEND_MANY, { input: { messages: times(BATCH, () => status(child)) } }),
      },
    ].map((one) => ({ messages: 1, ...one, rates: [] as number[] }))

    let acknowledged = 0
    // The first round is the warm-up.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const { name, send, messages, rates } of loads) {
        const { count, rate } = await load(
          children.map((child) => () => send(child)),
          SECONDS,
        )
        if (name !== 'N') acknowledged += count * messages
        if (round > 0) rates.push(rate * messages)
      }
    }
    for (const child of children) child.socket.close()
    const { threads } = await call(
      url,
      ADMIN_TOKEN,
      `{ threads(first: ${CLIENTS}) { nodes { messages(last: 1) { nodes { sequence } } } } }`,
    )
    let stored = 0
    for (const { messages } of threads.nodes) stored += messages.nodes[0].sequence - 1
    if (stored !== acknowledged) throw new Error(`${acknowledged} sends were acknowledged, but ${stored} are stored.`)

    const n = median(loads[0]!.rates)
    return loads
      .slice(1)
      .map(({ name, rates, target }) =>
        atLeast(name, median(rates) / n, 'N', target, `${figure(median(rates))}/s, N = ${figure(n)}/s`),
      )
  } finally {
    await Promise.all([stop(), yoga.stop()])
  }
}
