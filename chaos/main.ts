// npm run chaos [-- --seed N --messages N --faults N --tasks N --lease SECONDS --only WORD --without fence|keys]
import { once } from 'node:events'
import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { retries } from './clients.js'
import { startCluster } from './cluster.js'
import { deckOf, FAULTS, FILL_THE_DISK, picked } from './faults.js'
import { announce, printFindings } from './findings.js'
import { judge } from './history.js'
import { startOffice } from './office.js'
import { options } from './options.js'
import { runTasks } from './task-run.js'
import { startWorkload, until, type Workload } from './workload.js'

const MAX_RECOVERY_MS = 5000
const MAX_DELIVERY_MS = 1000
const MAX_RUN_MS = 40 * 60_000

const { seed, messages, faults, tasks, lease } = options

/** A linear congruential generator. The seed fixes the faults and their lengths; timing still differs between runs. */
function seeded(start: number): () => number {
  // Spread out, so that neighbouring seeds do not begin alike.
  let state = Math.imul(start, 0x9e3779b1)
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
}

const cluster = await startCluster()
const urls: [string, string] = [cluster.nodes[0].url, cluster.nodes[1].url]
/** What took how long, and after which fault. */
type Timing = { fault: string; ms: number }
const recoveries: Timing[] = []
const deliveries: Timing[] = []
let faultsBegun = 0

async function injectFaults(workload: Workload | undefined): Promise<void> {
  const random = seeded(seed)
  if (!cluster.disk) console.log('The full disk is left out, since it needs Linux with user namespaces.')
  const names = Object.keys(FAULTS).filter((name) => cluster.disk || name !== FILL_THE_DISK)
  const draw = deckOf(picked(names), random)
  while (faultsBegun < faults) {
    await pause(500 + random() * 1000)
    const name = draw()
    const ms = 300 + random() * 2200
    const victim = cluster.nodes[random() < 0.5 ? 0 : 1]
    const fault = `${++faultsBegun}. ${name.replace('a node', victim.name)}`
    announce(`${fault}; ${workload?.acknowledged.length ?? 0} messages so far`)
    await FAULTS[name]!({
      cluster,
      victim,
      lasting: () => pause(ms),
      async timeDelivery() {
        if (workload) deliveries.push({ fault, ms: Math.round(await workload.timeDelivery()) })
      },
    })
    if (!workload) continue
    const ended = performance.now()
    await Promise.all(urls.map((url) => workload.probe(url)))
    recoveries.push({ fault, ms: Math.round(performance.now() - ended) })
  }
}

/** The result judges what happened. */
async function runMessages(workload: Workload, injected: Promise<void>): Promise<() => boolean> {
  const enough = injected.then(() => until(MAX_RUN_MS, () => workload.acknowledged.length >= messages))
  await Promise.race([enough, workload.working])
  announce(`Reading ${workload.acknowledged.length} messages back`)
  const history = await workload.finish()
  return () => {
    const slowest = (timings: Timing[]): number => Math.max(0, ...timings.map(({ ms }) => ms))
    console.log(
      `\nSeed ${seed}: ${history.acknowledged.length} messages, ${history.log.length} events, ${history.deadlines.length} deadlines, ${faults} faults`,
    )
    console.log(`Slowest return of writes: ${slowest(recoveries)} ms (limit ${MAX_RECOVERY_MS})`)
    console.log(`Slowest delivery without Redis: ${slowest(deliveries)} ms (limit ${MAX_DELIVERY_MS})`)
    return printFindings({
      ...judge(history),
      slowReturns: recoveries.filter(({ ms }) => ms > MAX_RECOVERY_MS),
      slowDeliveries: deliveries.filter(({ ms }) => ms > MAX_DELIVERY_MS),
    })
  }
}

/** Messages and tasks go on side by side, each in a workspace of its own, and meet the same faults. */
async function run(): Promise<boolean> {
  const office = tasks > 0 ? await startOffice(urls, lease) : undefined
  const due = (): number => messages * (faults > 0 ? faultsBegun / faults : 1)
  const workload = messages > 0 ? await startWorkload(urls, seeded(seed + 1), due) : undefined
  const injected = injectFaults(workload)
  const [judgeMessages, judgeTasks] = await Promise.all([
    workload && runMessages(workload, injected),
    office && runTasks(office, tasks, injected, (stream) => seeded(seed + 2 + stream)),
    injected,
  ])
  // Judging holds up this process, and so the proxies in it. It therefore waits until all has been read.
  announce(
    `Clients tried again after: ${[...retries].map(([code, count]) => `${code} ${count}`).join(', ') || 'nothing'}`,
  )
  return ![judgeMessages?.(), judgeTasks?.()].includes(false)
}

const overtime = pause(MAX_RUN_MS).then(() => Promise.reject(new Error('The run took too long.')))
// Workers that are frozen would otherwise stay so.
const interrupted = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]).then(() => false)
const held = await Promise.race([run(), overtime, interrupted]).catch((error: unknown) => console.error(error))
const { logged, unexpected } = await cluster.stop()
for (const line of unexpected.slice(0, 5)) console.error(line)
const passed = held && unexpected.length === 0
if (!passed) {
  const file = join(mkdtempSync(join(tmpdir(), 'parley-chaos-')), 'nodes.log')
  writeFileSync(file, logged.join('\n'))
  console.error(`The nodes' warnings and errors are in ${file}.`)
}
if (passed && options.without)
  console.error(`The run was too short to miss the ${options.without}, or did not take that out.`)
console.log(passed ? 'Every promise held.' : 'FAILED')
process.exit(passed ? 0 : 1)
