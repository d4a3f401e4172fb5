import { setTimeout as pause } from 'node:timers/promises'
import { SendHeartbeatDocument } from '../src/client/generated/operations.js'
import { call, inBatches, mutate, register, startWork } from './api.js'
import { atMost, cpuSeconds, figure, type Backend, type Finding } from './measure.js'
import { startParley } from './servers.js'

const WORKERS = 1000
const WARM_UP_MS = 30_000
const MEASURED_MS = 30_000
/** As in the SDK. */
const BETWEEN_BEATS_MS = 20

/** What a server spends on workers that each hold a task, and send nothing but the SDK's heartbeats. */
export async function heartbeats(backend: Backend): Promise<Finding[]> {
  const { url, child, stop } = await startParley(await backend())
  const beating: Promise<void>[] = []
  let over = false
  let beats = 0

  async function beat(token: string, leaseSeconds: number): Promise<void> {
    // Workers do not start in step.
    await pause((Math.random() * leaseSeconds * 1000) / 3)
    for (let after: string | undefined; !over; beats++) {
      const input = { worker: 'busy', after, waitSeconds: leaseSeconds / 3 }
      const { sendHeartbeat } = await call(url, token, String(SendHeartbeatDocument), { input })
      if (sendHeartbeat.stops.length > 0) throw new Error('A worker lost its task.')
      after = sendHeartbeat.version
      await pause(BETWEEN_BEATS_MS)
    }
  }

  async function measure(): Promise<Finding> {
    await pause(WARM_UP_MS)
    const read = (): [number, number, number] => [cpuSeconds(child), performance.now() / 1000, beats]
    const first = read()
    await pause(MEASURED_MS)
    const [cpu, seconds, count] = read().map((value, i) => value - first[i]!) as typeof first
    over = true
    const detail = `${figure(count / seconds)} a second, ${figure((cpu * 1000) / count)} ms each`
    return atMost('heartbeats of 1,000 busy workers', (cpu * 100) / seconds, '% of a core', 10, detail)
  }

  try {
    const parent = await register(url, 'Parent')
    await inBatches(WORKERS, async (i) => {
      const { token } = await startWork(url, parent, `Agent ${i}`)
      const input = { worker: 'busy', sequence: 1, first: 1, waitSeconds: 0 }
      const { turns, leaseSeconds } = await mutate(url, token, 'claimTurns', input, 'leaseSeconds turns { attemptId }')
      if (turns.length !== 1) throw new Error('A worker got no task.')
      beating.push(beat(token, leaseSeconds))
    })
    const [finding] = await Promise.all([measure(), ...beating])
    return [finding]
  } finally {
    over = true
    await stop()
  }
}
