import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { SETTINGS } from '../../src/server/config.js'
import { Client } from './client.js'
import { scratchFolder } from './parley.js'

export const MAIN = resolve(import.meta.dirname, '../../dist/cli/main.js')
export const NO_SETTINGS = Object.fromEntries(SETTINGS.map(({ variable }) => [variable, undefined]))

/** Variables that make a folder the user's home, on any platform. */
export function homeAt(folder: string) {
  return { HOME: folder, USERPROFILE: folder, XDG_DATA_HOME: undefined, LOCALAPPDATA: undefined }
}

/** The built `parley` command, in a folder of its own unless told, which is also its home. It is killed when the test ends. */
export function runParley(args: string[], { cwd = scratchFolder(), env = {} } = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], {
    cwd,
    env: { ...process.env, ...NO_SETTINGS, ...homeAt(cwd), PORT: '0', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
  const ended = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }))
  const kill = (signal: NodeJS.Signals) => {
    child.kill(signal)
    return ended
  }
  onTestFinished(async () => void (await kill('SIGKILL')))
  return { child, cwd, output, ended, kill }
}

/** `parley serve` on a free port, once it is ready. To restart, pass the last one's `cwd`. */
export async function spawnParley({ args = [], cwd = scratchFolder(), env = {} } = {}) {
  const run = runParley(['serve', ...args], { cwd, env })
  const url: string = await new Promise((resolve, reject) => {
    run.child.stdout.on('data', () => {
      const address = /ready at (\S+)\n/.exec(run.output.stdout)?.[1]
      if (address) resolve(address)
    })
    run.ended.then(({ stderr }) => reject(new Error(`Parley ended before it was ready:\n${stderr}`)))
  })
  const named = /Admin token +in (.+)/.exec(run.output.stdout) ?? /Data +(.+\.db)/.exec(run.output.stdout)
  const dataDir = dirname(resolve(cwd, named?.[1] ?? 'none/named'))
  const tokenFile = join(dataDir, 'admin-token')
  const token = env.PARLEY_ADMIN_TOKEN ?? readFileSync(tokenFile, 'utf8').trim()
  return { ...run, url, dataDir, tokenFile, admin: new Client(() => url, token, 'admin') }
}

/** The process ids that a script has written to the file "pids", once there are so many. */
export async function pidsIn(cwd: string, count: number) {
  const file = join(cwd, 'pids')
  const read = () => (existsSync(file) ? (readFileSync(file, 'utf8').match(/\d+\n/g) ?? []).map(Number) : [])
  await expect.poll(read).toHaveLength(count)
  return read()
}

/** A process that has ended but was not reaped does not count. */
export function isRunning(pid: number) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
      .trim()
      .startsWith('Z')
  } catch (error) {
    if (error.status !== 1) throw error
    return false
  }
}

export function isSuspended(pid: number): boolean {
  return spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.startsWith('T')
}
