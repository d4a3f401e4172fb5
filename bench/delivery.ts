import { once } from 'node:events'
import WebSocket from 'ws'
import { call, mutate, mutationText, register, startWork, times, untilSubscribed } from './api.js'
import { atMost, figure, isCluster, median, percentile, timings, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley, startScript } from './servers.js'
import { connect, type Socket } from './socket.js'
import { text } from './texts.js'
import { noop, startStockYoga } from './yardstick.js'

const CROWD = 1000
const ROUNDS = 5
const WARM_UP = 4000
const SEND = mutationText('sendMessage', 'message { id sequence }')
const WATCH = `subscription ($threadId: ID!) {
  events(filter: { threadId: $threadId }) { cursor ... on MessageEvent { message { id content from { name } } } }
}`

/** How long the sockets alone take to bring one frame to the crowd. */
async function floor(): Promise<number> {
  const { url, stop } = await startScript('bench/bare-sockets.ts')
  const sockets = times(CROWD + 1, () => new WebSocket(url.replace('http', 'ws')))
  try {
    await Promise.all(sockets.map((socket) => once(socket, 'open')))
    const expected = { left: 0, done: (): void => {} }
    for (const socket of sockets)
      socket.on('message', (frame: Buffer) => JSON.parse(frame.toString()) && --expected.left === 0 && expected.done())
    const pass = (): Promise<void> =>
      new Promise((done) => {
        Object.assign(expected, { left: CROWD, done })
        sockets[0]!.send(JSON.stringify({ content: text(330) }))
      })
    return median((await timings(180, pass)).slice(30))
  } finally {
    for (const socket of sockets) socket.terminate()
    await stop()
  }
}

/**
 * From the start of a send over HTTP until the last subscriber has its text, against R. In a cluster the
 * subscribers are on another node.
 */
export async function delivery(backend: Backend): Promise<Finding[]> {
  const settings = await backend()
  const cluster = isCluster(settings)
  const [sender, yoga] = await Promise.all([startParley(settings), startStockYoga()])
  const receiver = cluster ? await startParley(settings) : sender
  try {
    const parent = await register(sender.url, 'Parent')
    const { token, threadId } = await startWork(sender.url, parent, 'Child')
    const watchers: string[] = []
    for (let i = 0; i < CROWD; i++)
      watchers.push(
        (await mutate(sender.url, ADMIN_TOKEN, 'addPerson', { name: `Watcher ${i}`, role: 'VIEWER' }, 'token')).token,
      )

    /** `tokens` each get a socket, with so many subscriptions. The rounds alternate with R's. */
    async function measure(tokens: string[], each: number, sendsARound: number, warmUp: number) {
      const expected = { content: '', left: 0, done: (): void => {} }
      const sockets: Socket[] = []
      for (const one of tokens) sockets.push(await connect(receiver.url, one))
      for (const socket of sockets)
        times(each, () =>
          socket.subscribe(WATCH, { threadId }, ({ events }) => {
            if (events.message.content !== expected.content) throw new Error('A subscriber got the wrong message.')
            if (--expected.left === 0) expected.done()
          }),
        )
      await untilSubscribed(receiver.url, sockets.length * each)
      async function deliver(count: number): Promise<number[]> {
        const all: number[] = []
        for (let i = 0; i < count; i++) {
          const content = text()
          const arrival = new Promise<number>((resolve) =>
            Object.assign(expected, { content, left: sockets.length * each, done: () => resolve(performance.now()) }),
          )
          const started = performance.now()
          await call(sender.url, token, SEND, { input: { threadId, type: 'STATUS', content } })
          all.push((await arrival) - started)
        }
        return all
      }
      await deliver(warmUp)
      const [trips, deliveries]: [number[], number[]] = [[], []]
      for (let round = 0; round < ROUNDS; round++) {
        trips.push(...(await timings(500, () => noop(yoga))))
        deliveries.push(...(await deliver(sendsARound)))
      }
      for (const socket of sockets) socket.close()
      await untilSubscribed(receiver.url, 0)
      const [r, middle] = [median(trips), median(deliveries)]
      return { ratio: middle / r, detail: `${figure(middle)} ms, R = ${figure(r)} ms`, deliveries, trips }
    }

    await timings(WARM_UP, () => noop(yoga))
    const one = await measure([parent], 1, 500, WARM_UP)
    const apart = await measure(watchers, 1, 30, 30)
    const together = await measure(watchers.slice(0, 10), CROWD / 10, 30, 30)
    const tail = (values: number[]): number => percentile(values, 0.99) / median(values)
    return [
      atMost('send to subscriber, median', one.ratio, 'R', cluster ? 6 : 4, one.detail),
      atMost('its 99th percentile', tail(one.deliveries), 'times', 3, `R's own is ${figure(tail(one.trips))} times`),
      atMost(
        'one event to 1,000 subscribers, a socket each',
        apart.ratio,
        'R',
        cluster ? 25 : 20,
        `${apart.detail}; bare sockets take ${figure(await floor())} ms`,
      ),
      atMost('the same on 10 sockets', together.ratio, 'R', cluster ? 25 : 20, together.detail),
    ]
  } finally {
    await Promise.all([...new Set([sender, receiver, yoga])].map((server) => server.stop()))
  }
}
