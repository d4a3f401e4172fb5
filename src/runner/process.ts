// One run of a program, under a supervisor that lets nothing of it outlive the run.
import { spawn, type ChildProcess } from 'node:child_process'
import { closeSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Readable, Writable } from 'node:stream'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { Environment } from './executable.js'
import type { Order } from './supervisor.js'
import { packageFile } from './package.js'

export interface Launch {
  path: string
  /** Beginning with the name that the program was called by. */
  words: string[]
  cwd: string
  env: Environment
  /** The time between SIGTERM and SIGKILL. */
  graceSeconds: number
  /** Whom the supervisor asks while this process is frozen. The program is stopped once the token is refused. */
  attempt?: { url: string; token: string }
  /** It is removed when all has ended, even if this process has been killed by then. */
  folder?: string
}

export interface Ending {
  code: number | null
  signal: NodeJS.Signals | null
  /** The system's code for why, such as ENOENT. */
  failedToStart?: string
}

interface Pipes {
  stdin: Writable
  stdout: Readable
  stderr: Readable
}

/** Read both outputs, or the program will wait once a pipe is full. */
export interface RunningProgram extends Pipes {
  /** Resolves when the program and all that it started have ended, and the pipes are closed. It never rejects. */
  ended: Promise<Ending>
  stop(this: void): Promise<Ending>
  /** Stops it with no grace, or with no more of it. */
  kill(this: void): void
  /** Suspends it with all that it started, or lets them go on. A stop ends them either way. */
  setSuspended(this: void, suspended: boolean): void
}

const SUPERVISOR = packageFile('dist/runner/supervisor.js')
/** How long to wait for the end of the output, which a process beyond the supervisor's reach can hold open. */
const DRAIN_MS = 500
const ALIVE_MS = 500
/** The settings that decide whether Node reaches a server. Loading certificates is slow, so those are only for https. */
const NETWORK = /^(LD_LIBRARY_PATH|NODE_USE_ENV_PROXY|(HTTPS?|NO)_PROXY)$/i
const TLS = /^(NODE_EXTRA_CA_CERTS|NODE_USE_SYSTEM_CA|NODE_TLS_REJECT_UNAUTHORIZED|SSL_CERT_(FILE|DIR))$/
const linux = process.platform === 'linux' ? await import('./linux.js') : undefined

/** The program is also stopped when this process ends, in whatever way. */
export function startProgram(launch: Launch): RunningProgram {
  const { supervisor, stdin, stdout, stderr } = startSupervisor(launch)
  // A supervisor that has ended needs no orders, and a program need not read its input.
  const send = (order: Order): void => void (supervisor.connected && supervisor.send(order, () => {}))
  stdin.on('error', () => {})
  // Some programs believe PWD rather than ask where they are.
  send({ launch: { ...launch, env: { ...launch.env, PWD: launch.cwd } } })
  const alive = setInterval(() => send({ alive: true }), ALIVE_MS)

  const drained = Promise.all([stdout, stderr].map((output) => next(output, 'close')))
  const ended = endingOf(supervisor).then(async (ending) => {
    clearInterval(alive)
    await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false }).then(() => nextTurn())])
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy()
    return ending
  })
  return {
    stdin,
    stdout,
    stderr,
    ended,
    stop() {
      send({ stop: 'gently' })
      return ended
    },
    kill: () => send({ stop: 'now' }),
    setSuspended: (suspended) => send({ suspended }),
  }
}

/** How a program that should have gone on, or succeeded, came to its end. */
export function faultOf(name: string, ending: Ending): string {
  if (ending.failedToStart) {
    const hint = ending.failedToStart === 'ENOENT' ? ': it, or the interpreter on its first line, is missing' : ''
    return `${name} could not be started (${ending.failedToStart})${hint}.`
  }
  return ending.signal ? `${name} was ended by ${ending.signal}.` : `${name} exited with code ${ending.code}.`
}

/** The program inherits the supervisor's standard streams. */
function startSupervisor({ attempt }: Launch): Pipes & { supervisor: ChildProcess } {
  // Other settings, such as NODE_OPTIONS, are not meant for it, and can make it slow to start.
  const isNeeded = (name: string): boolean =>
    NETWORK.test(name) || (TLS.test(name) && attempt?.url.startsWith('https:') === true)
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => isNeeded(name)))
  const start = (stdio: (number | 'pipe')[]): ChildProcess =>
    spawn(process.execPath, [SUPERVISOR], { env, detached: true, stdio: [...stdio, 'ipc'] })
  if (!linux) {
    const supervisor = start(['pipe', 'pipe', 'pipe'])
    return { supervisor, stdin: supervisor.stdin!, stdout: supervisor.stdout!, stderr: supervisor.stderr! }
  }
  const [input, output, errors] = [linux.pipe(), linux.pipe(), linux.pipe()]
  const theirs = [input.read, output.write, errors.write]
  const stdin = new Socket({ fd: input.write, readable: false })
  const stdout = new Socket({ fd: output.read, writable: false })
  const stderr = new Socket({ fd: errors.read, writable: false })
  try {
    return { supervisor: start(theirs), stdin, stdout, stderr }
  } finally {
    for (const descriptor of theirs) closeSync(descriptor)
  }
}

/** A supervisor that was killed has reported nothing, and its own end stands for the program's. */
function endingOf(supervisor: ChildProcess): Promise<Ending> {
  const reported: Partial<Ending> = {}
  supervisor.on('message', (part) => Object.assign(reported, part))
  return new Promise((resolve) => {
    supervisor.on('error', ({ code }: NodeJS.ErrnoException) =>
      resolve({ code: null, signal: null, failedToStart: code }),
    )
    void Promise.all([next(supervisor, 'exit'), next(supervisor, 'disconnect')]).then(() =>
      resolve({ code: supervisor.exitCode || null, signal: supervisor.signalCode, ...reported }),
    )
  })
}

function next(emitter: NodeJS.EventEmitter, event: string): Promise<unknown> {
  return new Promise((resolve) => emitter.once(event, resolve))
}
