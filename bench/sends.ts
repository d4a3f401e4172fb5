import { randomUUID } from 'node:crypto'
import { call, mutate, mutationText, register, times } from './api.js'
import { load, median, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley, startStockYoga } from './servers.js'

const CLIENTS = 64
const ROUNDS = 5
const SECONDS = 3
const CONTENT = 'x'.repeat(200)
const SEND = mutationText('sendMessage', 'message { id sequence }')

/** Durable sends over HTTP against N, in alternating rounds. Each client is an agent with a thread of its own. */
export async function sends(backend: Backend, target: number | undefined): Promise<Finding[]> {
  const [parley, yoga] = await Promise.all([backend().then(startParley), startStockYoga()])
  try {
    const parent = await register(parley.url, 'Parent')
    const children = await Promise.all(
      times(CLIENTS, async (i) => {
        const token = await register(parley.url, `Child ${i}`)
        const { thread } = await mutate(
          parley.url,
          parent,
          'createThread',
          { task: { child: `Child ${i}`, content: 'Work' } },
          'thread { id }',
        )
        return { token, threadId: thread.id as string }
      }),
    )
    const sending = (extra: () => object) =>
      children.map(
        ({ token, threadId }) =>
          () =>
            call(parley.url, token, SEND, { input: { threadId, content: CONTENT, ...extra() } }),
      )
    const loads = [
      {
        name: 'N',
        clients: times(
          CLIENTS,
          () => () =>
            call(yoga.url, parent, 'mutation ($content: String!) { noop(content: $content) }', { content: CONTENT }),
        ),
      },
      { name: 'STATUS', clients: sending(() => ({ type: 'STATUS' })) },
      {
        name: 'CHAT with an idempotency key',
        clients: sending(() => ({ type: 'CHAT', idempotencyKey: randomUUID() })),
      },
    ].map((one) => ({ ...one, rates: [] as number[] }))

    let acknowledged = 0
    // The first round is the warm-up.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const { name, clients, rates } of loads) {
        const { count, rate } = await load(clients, SECONDS)
        if (name !== 'N') acknowledged += count
        if (round > 0) rates.push(rate)
      }
    }
    const { threads } = await call(
      parley.url,
      ADMIN_TOKEN,
      `{ threads(first: ${CLIENTS}) { nodes { messages(last: 1) { nodes { sequence } } } } }`,
    )
    let stored = 0
    for (const { messages } of threads.nodes) stored += messages.nodes[0].sequence - 1
    if (stored !== acknowledged) throw new Error(`${acknowledged} sends were acknowledged, but ${stored} are stored.`)

    const n = median(loads[0]!.rates)
    return loads.slice(1).map(({ name, rates }) => ({
      measure: `sendMessage over HTTP, ${CLIENTS} clients: ${name}`,
      value: `${(median(rates) / n).toFixed(2)} N (${Math.round(median(rates))}/s, N = ${Math.round(n)}/s)`,
      target: target ? `≥ ${target} N` : '',
      met: median(rates) / n >= (target ?? 0),
    }))
  } finally {
    await Promise.all([parley.stop(), yoga.stop()])
  }
}
