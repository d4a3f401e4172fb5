// The chaos run's worker processes. Each reaches the nodes through a proxy of its own, so that it can be cut off alone.
import { spawn, type ChildProcess } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { startProxy } from '../test/support/proxy.js'
import { CLOCK, ownClock, type OwnClock } from './clocks.js'

export interface Post {
  agent: string
  token: string
  /** Whether it is `parley work`, and not an SDK host. */
  runsPrograms: boolean
  /** The agent to which its tasks delegate. */
  helper: string
  /** The node that it talks to. */
  url: string
}

export interface Worker extends Post {
  child: ChildProcess
  clock: OwnClock
  proxy: Awaited<ReturnType<typeof startProxy>>
  /** Ends the process, and starts another once `whileDown` has resolved. */
  restart(signal: NodeJS.Signals, whileDown: () => Promise<unknown>): Promise<void>
}

const HOST = [CLOCK, '--import', 'tsx', 'chaos/host.ts']
const WORK = [CLOCK, 'dist/cli/main.js', 'work', '--json', '-j', '3', '--grace', '1', '--status-interval', '0.5']

/** A process that has ended, or is another user's, has none. */
function environmentOf(pid: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0')
  } catch {
    return []
  }
}

export async function startCrew(posts: Post[]) {
  /** Every process that a worker starts inherits this. */
  const run = randomUUID()
  const unexpected: string[] = []
  /** The lines that the workers have printed. */
  const printed: string[] = []
  const running = new Set<ChildProcess>()
  process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')))

  async function launch(post: Post, port: number, clock: OwnClock): Promise<ChildProcess> {
    const { agent, token, runsPrograms, helper } = post
    const child = spawn(process.execPath, runsPrograms ? [...WORK, '--as', agent, '--', 'chaos/program.sh'] : HOST, {
      cwd: join(import.meta.dirname, '..'),
      env: {
        PATH: process.env.PATH,
        PARLEY_URL: `http://127.0.0.1:${port}`,
        PARLEY_TOKEN: token,
        CHAOS_HELPER: helper,
        CHAOS_RUN: run,
        ...clock.env,
      },
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    running.add(child)
    let errors = ''
    child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-2000)))
    const closed = once(child, 'close').then(() => false)
    const lines = createInterface(child.stdout).on('line', (line) => printed.push(line))
    const ready = await Promise.race([once(lines, 'line'), closed])
    // `parley work` gives up on a node that is down when it starts.
    if (!ready && errors.includes('UNREACHABLE')) return launch(post, port, clock)
    void closed.then(() => running.delete(child) && unexpected.push(`A worker of ${agent} ended by itself: ${errors}`))
    return child
  }

  async function end(child: ChildProcess, signal: NodeJS.Signals): Promise<void> {
    if (running.delete(child) && child.kill(signal)) await once(child, 'exit')
  }

  async function startWorker(post: Post): Promise<Worker> {
    const proxy = await startProxy(Number(new URL(post.url).port))
    const clock = ownClock()
    const worker: Worker = {
      ...post,
      proxy,
      clock,
      child: await launch(post, proxy.port, clock),
      async restart(signal, whileDown) {
        await end(worker.child, signal)
        await whileDown()
        worker.child = await launch(post, proxy.port, clock)
      },
    }
    return worker
  }

  const workers = await Promise.all(posts.map(startWorker))
  return {
    workers,
    printed,
    unexpected,
    /** The processes that this run's programs have started, however they detached themselves. It only looks. */
    programs(): number[] {
      const isProgram = (env: string[]): boolean =>
        env.includes(`CHAOS_RUN=${run}`) && env.some((one) => one.startsWith('PARLEY_THREAD_ID='))
      return readdirSync('/proc')
        .filter((pid) => /^\d+$/.test(pid) && isProgram(environmentOf(pid)))
        .map(Number)
    },
    stop: () => Promise.all(workers.map(({ child, proxy }) => end(child, 'SIGTERM').then(() => proxy.stop()))),
  }
}
