// Turns a run of the program into a task's statuses, and its result or failure.
import { once } from 'node:events'
import { onAbort } from '../client/base/signals.js'
import type { Message } from '../client/base/types.js'
import { ReadLimitsDocument } from '../client/generated/operations.js'
import type { Turn } from '../client/host/turn.js'
import { inert } from '../protocol/inert.js'
import { findExecutable } from './executable.js'
import { furnish, makeFolder, removeFolder } from './folder.js'
import { startProgram, type Ending, type Launch, type RunningProgram } from './process.js'
import { deliver, firstBytes, maxOutputBytes, type Limits } from './result.js'

export interface Program extends Pick<Launch, 'path' | 'words' | 'cwd' | 'env' | 'graceSeconds'> {
  /** The words that run `parley`. */
  parleyCommand: string[]
}

export interface Stopping {
  /** Aborts when the worker is to stop. */
  signal: AbortSignal
  /** Aborts when its programs are to get no more grace. */
  force?: AbortSignal
}

interface Run {
  ending: Ending
  /** Undefined if there was too much. */
  output: Buffer | undefined
  /** The end of its standard error. */
  errors: string
}

const TAIL_LENGTH = 4000
const STATUS_LENGTH = 500
/** Standard output is no status. It only shows, this often, that the program is alive. */
const ALIVE_MS = 25_000

/** Resolves to why the task failed, if it did. */
export async function runTask(turn: Turn, program: Program, stopping: Stopping): Promise<string | undefined> {
  const { limits } = await turn.connection.request(ReadLimitsDocument, {}, { signal: turn.signal })
  const { ending, output, errors } = await run(turn, program, limits, stopping)
  // A service manager signals the worker and its programs together. The task goes back, and has not failed.
  if (stopping.signal.aborted && !turn.signal.aborted) await once(turn.signal, 'abort')
  turn.signal.throwIfAborted()

  const name = program.words[0] ?? ''
  const fault = output
    ? (faultOf(name, ending) ?? (await deliver(turn, output, limits)))
    : `${name} was stopped, because it wrote more than ${maxOutputBytes(limits)} bytes to standard output.`
  if (fault === undefined) return undefined
  const last = output?.subarray(-TAIL_LENGTH).toString().trim()
  const account = [fault, errors.trim(), last && `Its standard output ended:\n${last}`].filter(Boolean).join('\n\n')
  await turn.fail(firstBytes(account, limits.maxContentBytes))
  return fault
}

async function run(turn: Turn, program: Program, limits: Limits, { force }: Stopping): Promise<Run> {
  const { task, said } = await briefingOf(turn)
  const folder = makeFolder(program)
  try {
    const env = { ...program.env, ...(await furnish(folder, turn, [task, ...said], program)) }
    // The program may be `parley` itself.
    const path = findExecutable(program.words[0] ?? '', { env, cwd: program.cwd }) ?? program.path
    const attempt = { url: turn.connection.url, token: turn.token }
    await turn.markSeen(said)
    turn.signal.throwIfAborted()
    const running = startProgram({ ...program, path, env, folder, attempt })
    running.stdin.end(inputOf(task, said))
    const releases = [onAbort(turn.signal, () => void running.stop()), onAbort(force, running.kill)]
    return await watch(turn, running, limits).finally(() => releases.forEach((release) => release()))
  } finally {
    removeFolder(folder)
  }
}

/** A program remembers nothing, so work that was sent back gets all that has been said to it, and not only the latest. */
async function briefingOf(turn: Turn): Promise<{ task: Message; said: Message[] }> {
  if (turn.kind === 'TASK') return { task: turn.message, said: [] }
  const [task, ...rest] = await turn.history()
  const me = turn.thread.child?.name
  const said = rest.filter(({ type, from, to }) => type === 'CHAT' && from.name !== me && (to?.name ?? me) === me)
  return { task: task!, said }
}

function inputOf(task: Message, said: Message[]): string {
  return [task, ...said].map(({ content }) => content).join('\n\n')
}

async function watch(turn: Turn, running: RunningProgram, limits: Limits): Promise<Run> {
  const chunks: Buffer[] = []
  let room = maxOutputBytes(limits)
  let errors = ''
  let activeAt = Date.now()
  const active = (note?: string): void => {
    activeAt = Date.now()
    turn.active(note)
  }
  running.stdout.on('data', (chunk: Buffer) => {
    if ((room -= chunk.length) < 0) return void running.stop()
    chunks.push(chunk)
    if (Date.now() - activeAt >= ALIVE_MS) active()
  })
  running.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-TAIL_LENGTH)
    const lines = inert(errors).trimEnd()
    const latest = lines.slice(lines.lastIndexOf('\n') + 1).trim()
    active(latest.slice(0, STATUS_LENGTH))
  })
  const ending = await running.ended
  return { ending, errors, output: room < 0 ? undefined : Buffer.concat(chunks) }
}

function faultOf(name: string, ending: Ending): string | undefined {
  if (ending.failedToStart) {
    const hint = ending.failedToStart === 'ENOENT' ? ': it, or the interpreter on its first line, is missing' : ''
    return `${name} could not be started (${ending.failedToStart})${hint}.`
  }
  if (ending.signal) return `${name} was ended by ${ending.signal}.`
  return ending.code === 0 ? undefined : `${name} exited with code ${ending.code}.`
}
