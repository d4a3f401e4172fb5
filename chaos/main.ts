// npm run chaos [-- --seed N --messages N --faults N --tasks N --lease SECONDS]
import { once } from 'node:events'
import { setTimeout as pause } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { missingPrograms } from '../test/support/services.js'
import { startCluster } from './cluster.js'
import { deckOf, FAULTS } from './faults.js'
import { judge } from './history.js'
import { startOffice } from './office.js'
import { checkTasks } from './task-run.js'
import { startWorkload, until, type Workload } from './workload.js'

const MAX_RECOVERY_MS = 5000
const MAX_DELIVERY_MS = 1000
const MAX_RUN_MS = 40 * 60_000

const DEFAULTS = { seed: 1, messages: 100_000, faults: 50, tasks: 10_000, lease: 15 }
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: 'string' } as const])),
})
const sizes = { ...DEFAULTS, ...Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)])) }
const { seed, messages, faults, tasks, lease } = sizes
const missing = missingPrograms()
const problem = [
  missing.length > 0 && `The chaos run needs ${missing.join(' and ')} installed.`,
  !Object.values(sizes).every((value) => Number.isInteger(value) && value >= 0) && 'Each option is a whole number.',
  tasks > 0 && process.platform !== 'linux' && 'Processes left behind are found only on Linux. Pass --tasks 0.',
].find(Boolean)
if (problem) {
  console.error(problem)
  process.exit(2)
}

/** A linear congruential generator. The seed fixes the faults and their lengths; timing still differs between runs. */
function seeded(start: number): () => number {
  // Spread out, so that neighbouring seeds do not begin alike.
  let state = Math.imul(start, 0x9e3779b1)
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
}

const cluster = await startCluster()
const urls: [string, string] = [cluster.nodes[0].url, cluster.nodes[1].url]
const recoveries = [0]
const deliveries = [0]

async function injectFaults(workload: Workload | undefined): Promise<void> {
  const random = seeded(seed)
  const draw = deckOf(FAULTS, random)
  for (let i = 1; i <= faults; i++) {
    await pause(500 + random() * 1000)
    const name = draw()
    const ms = 300 + random() * 2200
    await FAULTS[name]!({
      cluster,
      victim: cluster.nodes[random() < 0.5 ? 0 : 1],
      lasting: () => pause(ms),
      async timeDelivery() {
        if (!workload) return
        deliveries.push(await workload.timeDelivery())
        console.log(`   Without Redis, delivery took at most ${Math.round(deliveries.at(-1)!)} ms.`)
      },
    })
    if (!workload) {
      console.log(`${i}. ${name}`)
      continue
    }
    const ended = performance.now()
    await Promise.all(urls.map((url) => workload.probe(url)))
    recoveries.push(performance.now() - ended)
    console.log(
      `${i}. ${name}: both nodes wrote ${Math.round(recoveries.at(-1)!)} ms after it ended; ${workload.acknowledged.length} messages so far`,
    )
  }
}

async function checkMessages(workload: Workload, injected: Promise<void>): Promise<boolean> {
  const enough = injected.then(() => until(MAX_RUN_MS, () => workload.acknowledged.length >= messages))
  await Promise.race([enough, workload.working])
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

/** Messages and tasks go on side by side, each in a workspace of its own, and meet the same faults. */
async function run(): Promise<boolean> {
  const office = tasks > 0 ? await startOffice(urls, lease) : undefined
  const workload = messages > 0 ? await startWorkload(urls, seeded(seed + 1)) : undefined
  const injected = injectFaults(workload)
  const held = await Promise.all([
    workload && checkMessages(workload, injected),
    office && checkTasks(office, tasks, injected, (stream) => seeded(seed + 2 + stream)),
    injected,
  ])
  return !held.includes(false)
}

const overtime = pause(MAX_RUN_MS).then(() => Promise.reject(new Error('The run took too long.')))
// Workers that are frozen would otherwise stay so.
const interrupted = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]).then(() => false)
const held = await Promise.race([run(), overtime, interrupted]).catch((error: unknown) => console.error(error))
const unexpected = await cluster.stop()
for (const line of unexpected.slice(0, 5)) console.error(line)
const passed = held && unexpected.length === 0
console.log(passed ? 'Every promise held.' : 'FAILED')
process.exit(passed ? 0 : 1)
