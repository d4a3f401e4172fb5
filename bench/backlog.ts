import { call, mutate, register, times, type Data } from './api.js'
import { alternate, atMost, figure, median, milliseconds, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley, type Running } from './servers.js'
import { connect } from './socket.js'
import { text } from './texts.js'

const SIZES = [1000, 100_000]
const STAGE = 100
const ROUNDS = 9
const CLAIMS = 20
/** Five pages of the stream. */
const REPLAYED = 500

/** Queues so many tasks for one agent, and gives what is timed on them, in milliseconds. */
async function prepare({ url }: Running, size: number): Promise<Record<string, () => Promise<number>>> {
  const token = await register(url, 'Child')
  const worker = 'one'
  // The worker is there from the start, since an agent's first has its whole queue reviewed in the background.
  await mutate(url, ADMIN_TOKEN, 'updateWorkspace', { settings: { workerLeaseSeconds: 600 } })
  await mutate(url, token, 'claimTurns', { worker, first: 0 })
  const add = (count: number): Promise<Data> =>
    mutate(url, ADMIN_TOKEN, 'startStage', {
      name: 'Backlog',
      tasks: times(count, () => ({ child: 'Child', content: text() })),
    })
  for (let queued = 0; queued < size; queued += STAGE) await add(STAGE)

  async function claim(): Promise<number> {
    let turns: Data[] = []
    const taken = await milliseconds(async () => {
      const claimed = await mutate(url, token, 'claimTurns', { worker, first: 1 }, 'turns { turnId: id attemptId }')
      turns = claimed.turns
    })
    if (turns.length !== 1) throw new Error('A claim was given nothing.')
    await mutate(url, token, 'finishTurns', { worker, turns: [{ ...turns[0], reply: 'Done' }] })
    return taken
  }
  return {
    async 'a claim'() {
      const all: number[] = []
      for (let i = 0; i < CLAIMS; i++) all.push(await claim())
      await add(CLAIMS)
      return median(all)
    },
    async "the start of an inbox's replay"() {
      const socket = await connect(url, token)
      let count = 0
      const taken = await milliseconds(
        () =>
          new Promise<void>((resolve) =>
            socket.subscribe('subscription { inbox { id } }', {}, () => ++count === REPLAYED && resolve()),
          ),
      )
      socket.close()
      // The server has noticed by the time that it answers this.
      await call(url, token, '{ me { id } }')
      return taken
    },
  }
}

/** Two servers, one with a hundred times the other's queue, in alternating rounds. */
export async function backlog(backend: Backend): Promise<Finding[]> {
  const servers = await Promise.all(SIZES.map(async () => startParley(await backend())))
  try {
    const sides = await Promise.all(servers.map((server, i) => prepare(server, SIZES[i]!)))
    const findings: Finding[] = []
    for (const name of Object.keys(sides[0]!)) {
      const [small, large] = await alternate(sides, ROUNDS, (side) => side[name]!())
      const detail = `${figure(large)} ms against ${figure(small)} ms`
      findings.push(atMost(`${name}, with 100,000 tasks queued against 1,000`, large / small, 'times', 1.2, detail))
    }
    return findings
  } finally {
    await Promise.all(servers.map((server) => server.stop()))
  }
}
