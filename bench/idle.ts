import { execFileSync } from 'node:child_process'
import { setTimeout as pause } from 'node:timers/promises'
import { call, inBatches, megabytes, register, startWork, times, untilSubscribed } from './api.js'
import { atMost, figure, isCluster, median, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'
import { connect, type Socket } from './socket.js'

const STARTS = 5
const SETTLE_MS = 3000
const SOCKETS = 1000
const WATCH = `subscription ($threadId: ID!) {
  events(filter: { threadId: $threadId }) { cursor ... on MessageEvent { message { id content } } }
}`

/** The time that `parley --help` takes, against a Node that does nothing. The two take turns. */
function help(): Finding {
  const timeOf = (...args: string[]): number => {
    const started = performance.now()
    execFileSync(process.execPath, args, { env: {} })
    return performance.now() - started
  }
  const pairs = times(21, () => ({ bare: timeOf('-e', ''), help: timeOf('dist/cli/main.js', '--help') }))
  const [bare, help] = [median(pairs.map((one) => one.bare)), median(pairs.map((one) => one.help))]
  return atMost('parley --help, against a bare node', help / bare, 'times', 2, `${figure(help)} ms`)
}

/** What a server costs while it does nothing. Memory is the resident set, with no collection forced. */
export async function idle(backend: Backend): Promise<Finding[]> {
  const starts: number[] = []
  // The first start is the warm-up. Each creates its database.
  for (let i = 0; i <= STARTS; i++) {
    const settings = await backend()
    const started = performance.now()
    const { url, stop } = await startParley(settings)
    if (!(await fetch(`${url}/readyz`)).ok) throw new Error('The server is not ready.')
    if (i > 0) starts.push((performance.now() - started) / 1000)
    await stop()
  }

  const settings = await backend()
  const { atRest, before, after } = await memoryWith(settings, 10)
  const alone = !isCluster(settings)
  return [
    ...(alone ? [help()] : []),
    atMost('start to ready', median(starts), 's', alone ? 1.5 : undefined),
    atMost('idle memory', atRest, 'MB', alone ? 200 : undefined),
    atMost('10,000 idle subscriptions of 1,000 agents', after - before, 'MB more', 200, `${figure(after)} MB in all`),
  ]
}

export async function subscriptions(backend: Backend): Promise<Finding[]> {
  const { before, after } = await memoryWith(await backend(), 100)
  return [atMost('100,000 idle subscriptions of 1,000 agents', after, 'MB', 1000, `${figure(before)} MB without them`)]
}

/** A server's memory when it is empty, when it has agents with a task each, and when each has so many subscriptions. */
async function memoryWith(
  settings: Record<string, string>,
  each: number,
): Promise<{ atRest: number; before: number; after: number }> {
  const { url, stop } = await startParley(settings)
  const sockets: Socket[] = []
  try {
    // The first list loads Prisma's query compiler.
    await call(url, ADMIN_TOKEN, '{ threads { nodes { id } } }')
    await pause(SETTLE_MS)
    const atRest = await megabytes(url)
    const parent = await register(url, 'Parent')
    const agents = await inBatches(SOCKETS, (i) => startWork(url, parent, `Agent ${i}`))
    await pause(SETTLE_MS)
    const before = await megabytes(url)
    for (const { token, threadId } of agents) {
      const socket = await connect(url, token)
      sockets.push(socket)
      times(each, () => socket.subscribe(WATCH, { threadId }, () => {}))
    }
    await untilSubscribed(url, SOCKETS * each)
    await pause(SETTLE_MS)
    return { atRest, before, after: await megabytes(url) }
  } finally {
    for (const socket of sockets) socket.close()
    await stop()
  }
}
