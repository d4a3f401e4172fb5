// npm run chaos [-- --seed N --messages N --faults N]
import { setTimeout as pause } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { missingPrograms } from '../test/support/services.js'
import { startCluster } from './cluster.js'
import { FAULTS } from './faults.js'
import { judge } from './history.js'
import { startWorkload, until } from './workload.js'

const MAX_RECOVERY_MS = 5000
const MAX_DELIVERY_MS = 1000
const MAX_RUN_MS = 20 * 60_000

const number = (fallback: number) => ({ type: 'string', default: String(fallback) }) as const
const { values } = parseArgs({ options: { seed: number(1), messages: number(100_000), faults: number(50) } })
const [seed, messages, faults] = [values.seed, values.messages, values.faults].map(Number) as [number, number, number]
const missing = missingPrograms()
if (missing.length > 0 || ![seed, messages, faults].every((value) => Number.isInteger(value) && value >= 0)) {
  console.error(
    missing.length > 0
      ? `The chaos run needs ${missing.join(' and ')} installed.`
      : 'The seed, messages and faults are whole numbers.',
  )
  process.exit(2)
}

/** A linear congruential generator. The seed fixes the faults and their lengths; timing still differs between runs. */
function seeded(state: number): () => number {
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
}

const cluster = await startCluster()

async function run(): Promise<boolean> {
  const random = seeded(seed)
  const workload = await startWorkload([cluster.nodes[0].url, cluster.nodes[1].url], seeded(seed + 1))
  const recoveries = [0]
  const deliveries = [0]

  async function injectFaults(): Promise<void> {
    const deck: string[] = []
    for (let i = 1; i <= faults; i++) {
      await pause(500 + random() * 1000)
      // Drawn without putting back, so that even a short run meets every kind.
      if (deck.length === 0) deck.push(...Object.keys(FAULTS))
      const [name] = deck.splice(Math.floor(random() * deck.length), 1) as [string]
      const ms = 300 + random() * 2200
      await FAULTS[name]!({
        cluster,
        victim: cluster.nodes[random() < 0.5 ? 0 : 1],
        lasting: () => pause(ms),
        async timeDelivery() {
          deliveries.push(await workload.timeDelivery())
          console.log(`   Without Redis, delivery took at most ${Math.round(deliveries.at(-1)!)} ms.`)
        },
      })
      const ended = performance.now()
      await Promise.all(cluster.nodes.map(({ url }) => workload.probe(url)))
      recoveries.push(performance.now() - ended)
      console.log(
        `${i}. ${name}: both nodes wrote ${Math.round(recoveries.at(-1)!)} ms after it ended; ${workload.acknowledged.length} messages so far`,
      )
    }
    await until(MAX_RUN_MS, () => workload.acknowledged.length >= messages)
  }
  await Promise.race([injectFaults(), workload.working])

  const history = await workload.finish()
  const verdict = judge(history)
  const [recovery, delivery] = [Math.max(...recoveries), Math.max(...deliveries)]
  console.log(
    `\nSeed ${seed}: ${history.acknowledged.length} messages, ${history.log.length} events, ${history.deadlines.length} deadlines, ${faults} faults`,
  )
  console.table(verdict)
  console.log(`Slowest return of writes: ${Math.round(recovery)} ms (limit ${MAX_RECOVERY_MS})`)
  console.log(`Slowest delivery without Redis: ${Math.round(delivery)} ms (limit ${MAX_DELIVERY_MS})`)
  return (
    Object.values(verdict).every((count) => count === 0) && recovery <= MAX_RECOVERY_MS && delivery <= MAX_DELIVERY_MS
  )
}

const overtime = pause(MAX_RUN_MS).then(() => Promise.reject(new Error('The run took too long.')))
const held = await Promise.race([run(), overtime]).catch((error: unknown) => console.error(error))
const unexpected = await cluster.stop()
for (const line of unexpected.slice(0, 5)) console.error(line)
const passed = held && unexpected.length === 0
console.log(passed ? 'Every promise held.' : 'FAILED')
process.exit(passed ? 0 : 1)
