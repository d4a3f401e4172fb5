// Starts the built server, or one that it is compared with, each in a process of its own.
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const ADMIN_TOKEN = 'the-admin-token-of-a-benchmark'

export interface Running {
  url: string
  child: ChildProcess
  /** What it has written to standard error. */
  log(): string
  stop(signal?: NodeJS.Signals): Promise<void>
}

const children = new Set<ChildProcess>()
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')))

async function start(args: string[], settings: Record<string, string>): Promise<Running> {
  const folder = mkdtempSync(join(tmpdir(), 'parley-bench-'))
  const logFile = join(folder, 'log')
  const log = (): string => readFileSync(logFile, 'utf8')
  const stderr = openSync(logFile, 'w')
  const child = spawn(process.execPath, args, {
    cwd: join(import.meta.dirname, '..'),
    env: { PATH: process.env.PATH, PORT: '0', PARLEY_DATA_DIR: folder, PARLEY_ADMIN_TOKEN: ADMIN_TOKEN, ...settings },
    stdio: ['ignore', 'pipe', stderr],
  })
  closeSync(stderr)
  children.add(child)
  const exited = once(child, 'exit').then(() => children.delete(child))
  const banner = await Promise.race([once(child.stdout!, 'data'), exited.then(() => undefined)])
  const url = /http:\/\/\S+/.exec(String(banner))?.[0]
  const stop = async (signal: NodeJS.Signals = 'SIGTERM'): Promise<void> => {
    child.kill(signal)
    await exited
    rmSync(folder, { recursive: true, force: true })
  }
  if (url) return { url, child, log, stop }
  const why = log()
  await stop('SIGKILL')
  throw new Error(`The server did not start: ${why}`)
}

/** With its defaults: tokens, rules, logging and sync on commit are all on. */
export function startParley(settings: Record<string, string> = {}): Promise<Running> {
  return start(['dist/cli/main.js', 'serve'], settings)
}

/** A server of the benchmarks' own, which prints its address. */
export function startScript(path: string): Promise<Running> {
  return start(['--import', 'tsx', path], {})
}
