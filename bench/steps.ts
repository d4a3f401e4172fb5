// How much a send is slowed while many agents report steps through the SDK, and a person watches one of them.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { call, mutate, register, startWork } from './api.js'
import { openDashboard } from './browser.js'
import { atMost, figure, median, milliseconds, percentile, type Backend, type Finding } from './measure.js'
import { ADMIN_TOKEN, startParley } from './servers.js'
import type { Round } from './stepping-agents.js'

const AGENTS = 100
const ROUND: Round = { rate: 20, seconds: 20 }
const ROUNDS = 3
const QUIET_SECONDS = 5
const SEND_EVERY_MS = 20

export async function steps(backend: Backend): Promise<Finding[]> {
  const server = await startParley(await backend())
  const { url } = server
  const agents = fork(join(import.meta.dirname, 'stepping-agents.ts'), [url, String(AGENTS)])
  const died = once(agents, 'exit').then(() => Promise.reject(new Error('The agents have stopped.')))
  const heard = async (): Promise<unknown> => (await Promise.race([once(agents, 'message'), died]))[0]
  let dashboard: Awaited<ReturnType<typeof openDashboard>> | undefined
  try {
    const watchedId = await heard()
    const { token, threadId } = await startWork(url, await register(url, 'Architect'), 'Sender')
    const send = (): Promise<unknown> =>
      mutate(url, token, 'sendMessage', { threadId, type: 'STATUS', content: 'On it' })
    async function sendUntil(end: Promise<unknown>): Promise<number[]> {
      const all: number[] = []
      const over = end.then(() => true)
      do all.push(await milliseconds(send))
      while (!(await Promise.race([over, pause(SEND_EVERY_MS)])))
      return all
    }
    let made = 0
    async function work(round: Round): Promise<void> {
      agents.send(round)
      made = Number(await heard())
    }

    dashboard = await openDashboard(url)
    const { page } = dashboard
    await page.goto(`${url}/threads/${String(watchedId)}`)
    await sendUntil(work({ ...ROUND, seconds: 3 }))
    await page.locator('details.steps > summary').click()

    const quiet: number[][] = []
    const busy: number[][] = []
    const rates: number[] = []
    for (let round = 0; round < ROUNDS; round++) {
      await pause(2000)
      quiet.push(await sendUntil(pause(QUIET_SECONDS * 1000)))
      const [before, started] = [made, performance.now()]
      busy.push(await sendUntil(work(ROUND)))
      // The agents start one after another, over a second.
      rates.push(((made - before) * 1000) / (performance.now() - started - 1000))
    }

    const { total } = (await call(url, ADMIN_TOKEN, '{ usageReport { total { steps } } }')).usageReport
    if (total.steps !== made) throw new Error(`${made} steps were reported, and ${total.steps} stored.`)
    await page.locator('details.steps > summary', { hasText: `${figure(made / AGENTS)} steps` }).waitFor()

    const ratio = median(busy.map((times, round) => median(times) / median(quiet[round]!)))
    const spread = (rounds: number[][]): string =>
      `median ${figure(median(rounds.flat()))} ms, 99th percentile ${figure(percentile(rounds.flat(), 0.99))} ms`
    const finding = atMost(
      `a send while ${AGENTS} agents report ${ROUND.rate} steps a second each, against one while they rest`,
      ratio,
      'times',
      2,
      `${spread(busy)}, against ${spread(quiet)}; ${figure(median(rates))} steps a second`,
    )
    return [{ ...finding, met: finding.met && median(rates) >= 0.95 * AGENTS * ROUND.rate }]
  } finally {
    died.catch(() => {})
    agents.kill()
    await dashboard?.close()
    await server.stop()
  }
}
