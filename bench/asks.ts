import { existsSync } from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'
import { mutate, Refused, register, times } from './api.js'
import { cpuSeconds, median, type Backend, type Finding } from './measure.js'
import { startParley, type Running } from './servers.js'

const CHAIN = 10
const SAMPLES = 300
const IDLE_SECONDS = 20

/** A server with `count` open blocking asks, each with deadlines pending, among them one chain of ten agents. */
async function withOpenAsks(
  backend: Backend,
  count: number,
): Promise<{ server: Running; closeCycle(): Promise<number> }> {
  const server = await startParley(await backend())
  const { url } = server
  const ask = { escalateAfterSeconds: 3600, expireAfterSeconds: 7200 }
  const side = Math.sqrt(count)
  const experts = times(side, (i) => `Expert ${i}`)
  await Promise.all(experts.map((name) => register(url, name)))
  for (let i = 0; i < side; i++)
    await mutate(url, await register(url, `Asker ${i}`), 'broadcast', { to: experts, question: 'Is this right?', ask })

  const chain = await Promise.all(times(CHAIN, (i) => register(url, `Link ${i}`)))
  for (let i = 1; i < CHAIN; i++)
    await mutate(url, chain[i - 1]!, 'consult', { to: `Link ${i}`, question: 'Is this right?', ask })
  return {
    server,
    async closeCycle() {
      const started = performance.now()
      const outcome = await mutate(url, chain.at(-1)!, 'consult', { to: 'Link 0', question: 'And you?' }).catch(
        (error: unknown) => error,
      )
      if (!(outcome instanceof Refused && outcome.code === 'DEADLOCK'))
        throw new Error(`Expected DEADLOCK, not ${String(outcome)}`)
      return performance.now() - started
    },
  }
}

/** What many open asks cost: a cycle check against one among few, and an idle server's processor time. */
export async function asks(backend: Backend): Promise<Finding[]> {
  const few = await withOpenAsks(backend, 100)
  const many = await withOpenAsks(backend, 10_000)
  try {
    const pairs: [number, number][] = []
    for (let i = 0; i < 2 * SAMPLES; i++) pairs.push([await few.closeCycle(), await many.closeCycle()])
    const [small, large] = ([0, 1] as const).map((side) => median(pairs.slice(SAMPLES).map((pair) => pair[side]))) as [
      number,
      number,
    ]
    const findings = [
      {
        measure: 'deadlock refusal among 10,000 open asks, against 100',
        value: `${(large / small).toFixed(2)} times (${large.toFixed(2)} ms, ${small.toFixed(2)} ms)`,
        target: '≤ 1.25 times',
        met: large / small <= 1.25,
      },
    ]
    if (!existsSync('/proc/self/stat')) return findings

    // Lets the collection of the set-up's garbage finish.
    await pause(IDLE_SECONDS * 500)
    const before = cpuSeconds(many.server.child)
    await pause(IDLE_SECONDS * 1000)
    const share = ((cpuSeconds(many.server.child) - before) / IDLE_SECONDS) * 100
    return [
      ...findings,
      {
        measure: 'idle with 10,000 pending deadlines',
        value: `${share.toFixed(2)}% of a core`,
        target: '< 2%',
        met: share < 2,
      },
    ]
  } finally {
    await Promise.all([few.server.stop(), many.server.stop()])
  }
}
