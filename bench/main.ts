// npm run bench [-- NAME…] [--postgresql]
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { createDatabaseOn, startPostgres, startRedis } from '../test/support/services.js'
import { asks } from './asks.js'
import { backlog } from './backlog.js'
import { dashboard } from './dashboard.js'
import { delivery } from './delivery.js'
import { heartbeats } from './heartbeats.js'
import { host } from './host.js'
import { idle, subscriptions } from './idle.js'
import { imports } from './imports.js'
import type { Backend, Finding } from './measure.js'
import { memory } from './memory.js'
import { mixed } from './mixed.js'
import { neighbours } from './neighbours.js'
import { peer } from './peer.js'
import { queue } from './queue.js'
import { reports } from './reports.js'
import { scale } from './scale.js'
import { sends } from './sends.js'
import { steps } from './steps.js'
import { workflows } from './workflows.js'

const { values, positionals } = parseArgs({ options: { postgresql: { type: 'boolean' } }, allowPositionals: true })
const BENCHMARKS: Record<string, (backend: Backend) => Promise<Finding[]>> = {
  sends,
  delivery,
  idle,
  subscriptions,
  heartbeats,
  peer,
  queue,
  backlog,
  asks,
  host,
  dashboard,
  steps,
  workflows,
  imports,
  scale,
  reports,
  mixed,
  neighbours,
  memory,
}
const chosen = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)
if (!chosen.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  console.error(`The benchmarks are ${Object.keys(BENCHMARKS).join(', ')}.`)
  process.exit(2)
}

const services = values.postgresql ? await Promise.all([startPostgres(), startRedis()]) : undefined
const backend: Backend = async () =>
  services ? { DATABASE_URL: await createDatabaseOn(services[0].url), REDIS_URL: services[1].url } : {}
console.log(
  `${services ? 'PostgreSQL and Redis' : 'SQLite'}, Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`,
)
try {
  for (const name of chosen) {
    for (const { measure, value, target, met } of await BENCHMARKS[name]!(backend)) {
      console.log(`${measure}\n  ${value}${target && `; target ${target}: ${met ? 'met' : 'MISSED'}`}`)
      if (!met) process.exitCode = 1
    }
  }
} finally {
  await Promise.all(services?.map((service) => service.stop()) ?? [])
}
