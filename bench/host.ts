import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { Parley } from '../src/client/index.js'
import { times } from './api.js'
import type { Backend, Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'

const INSTANCES = 50
const ROUNDS = 5
const CONVERSATIONS_A_ROUND = 200
const CONTENT = 'x'.repeat(10_000)
const STATE_BYTES = 1024 * 1024

setFlagsFromString('--expose-gc')
const collect = runInNewContext('gc') as () => void

function liveMegabytes(): number {
  // Buffers are freed one collection after their owners.
  collect()
  collect()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return (heapUsed + arrayBuffers) / 1e6
}

/** Conversations that stay open, through a host whose instances each hold a megabyte. The host runs in this process. */
export async function host(backend: Backend): Promise<Finding[]> {
  const server = await startParley(await backend())
  try {
    const admin = new Parley({ url: server.url, token: ADMIN_TOKEN })
    const replies = admin.inbox()
    let [alive, most] = [0, 0]
    const running = await (
      await admin.registerAgent('Assistant')
    ).host(
      () => {
        const state = Buffer.alloc(STATE_BYTES, 1)
        most = Math.max(most, ++alive)
        return { handle: ({ content }) => content + state.length, dispose: () => void alive-- }
      },
      { maxInstances: INSTANCES, log() {} },
    )
    const sizes: number[] = []
    for (let round = 0; round < ROUNDS; round++) {
      await Promise.all(times(CONVERSATIONS_A_ROUND, () => admin.startConversation(['Assistant'], CONTENT)))
      for (let i = 0; i < CONVERSATIONS_A_ROUND; i++) await replies.next()
      sizes.push(liveMegabytes())
    }
    await Promise.all([replies.return(), running.close()])
    const [first, last] = [sizes[0]!, sizes.at(-1)!]
    return [
      {
        measure: `a host of ${INSTANCES} instances after ${ROUNDS * CONVERSATIONS_A_ROUND} conversations, against ${CONVERSATIONS_A_ROUND}`,
        value: `${(last / first).toFixed(2)} times the memory (${sizes.map((size) => size.toFixed(1)).join(', ')} MB), at most ${most} instances`,
        target: '≤ 1.1 times',
        met: last / first <= 1.1 && most <= INSTANCES,
      },
    ]
  } finally {
    await server.stop()
  }
}
