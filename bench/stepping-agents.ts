// The agents of the `steps` benchmark, in a process of their own so that they do not hold up its stopwatch.
import { setTimeout as pause } from 'node:timers/promises'
import { Parley, type Turn } from '../src/client/index.js'
import { times } from './api.js'
import { ADMIN_TOKEN } from './servers.js'
import { realText } from './texts.js'

export interface Round {
  rate: number
  seconds: number
}

const [url, count] = process.argv.slice(2)
const admin = new Parley({ url, token: ADMIN_TOKEN })

async function startAgent(index: number): Promise<Turn> {
  const name = `Agent ${index}`
  const agent = await admin.registerAgent(name)
  await admin.delegate({ child: name, content: `Task ${index}`, run: 'night' })
  // The turn never ends, and the rounds report its steps.
  return new Promise((begun) => void agent.host(() => (turn) => new Promise(() => begun(turn)), { log() {} }))
}

const turns = await Promise.all(times(Number(count), startAgent))
let made = 0

async function work(turn: Turn, index: number, { rate, seconds }: Round): Promise<void> {
  const started = performance.now() + (index * 1000) / turns.length
  for (let i = 0; i < rate * seconds; i++) {
    await pause(Math.max(0, started + (i * 1000) / rate - performance.now()))
    const input = `grep -rn name${++made} src`
    void turn.step({
      key: `call-${made}`,
      title: input,
      kind: 'EXECUTE',
      input,
      output: realText(),
      status: 'SUCCEEDED',
    })
  }
  await turn.flush()
}

process.on('message', async (round: Round) => {
  await Promise.all(turns.map((turn, index) => work(turn, index, round)))
  process.send!(made)
})
process.on('disconnect', () => process.exit())
process.send!(turns[0]!.threadId)
