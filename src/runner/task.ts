// The driver for a plain program: the task is its standard input, and its standard output the result.
import { onAbort } from '../client/base/signals.js'
import type { Turn } from '../client/host/turn.js'
import { inert } from '../protocol/inert.js'
import { briefingOf } from './briefing.js'
import type { Driver, Limits, Outcome, Program, Setting } from './driver.js'
import { findExecutable } from './executable.js'
import { furnish, makeFolder, removeFolder } from './folder.js'
import { Log } from './log.js'
import { faultOf, startProgram, type Ending, type RunningProgram } from './process.js'
import { maxOutputBytes } from './result.js'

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

export function programDriver(program: Program): Driver {
  return {
    program,
    exitIsVerdict: true,
    plainText: true,
    runTask: async (turn, setting) => outcomeOf(await run(turn, program, setting), program, setting.limits),
  }
}

function outcomeOf({ ending, output, errors }: Run, { words: [name = ''] }: Program, limits: Limits): Outcome {
  if (output && ending.code === 0) return { result: output }
  const fault = output
    ? faultOf(name, ending)
    : `${name} was stopped, because it wrote more than ${maxOutputBytes(limits)} bytes to standard output.`
  const last = output?.subarray(-TAIL_LENGTH).toString().trim()
  // A shell exits with 126 or more for a command that it could not run, or that was killed.
  const declined = output !== undefined && typeof ending.code === 'number' && ending.code < 126
  return {
    fault,
    declined,
    details: [errors.trim(), last && `Its standard output ended:\n${last}`].filter(Boolean).join('\n\n'),
  }
}

async function run(turn: Turn, program: Program, setting: Setting): Promise<Run> {
  const { cwd, instructions, feedback, limits, force } = setting
  const { task, said } = await briefingOf(turn, feedback !== undefined)
  const folder = makeFolder({ env: program.env, cwd })
  try {
    const env = { ...program.env, ...(await furnish(folder, turn, [task, ...said], program)) }
    // The program may be `parley` itself.
    const path = findExecutable(program.words[0] ?? '', { env, cwd }) ?? program.path
    const attempt = { url: turn.connection.url, token: turn.token }
    await turn.markSeen(said)
    turn.signal.throwIfAborted()
    const running = startProgram({ ...program, path, cwd, env, folder, attempt })
    const texts = [task, ...said].map(({ content }) => content).concat(feedback ?? [])
    running.stdin.end((instructions ? [instructions, ...texts] : texts).join('\n\n'))
    const releases = [
      turn.onPause(running.setSuspended),
      onAbort(turn.signal, () => void running.stop()),
      onAbort(force, running.kill),
    ]
    const log = new Log(turn, `Standard error of ${program.words[0]}`)
    return await watch(turn, running, log, limits).finally(() => releases.forEach((release) => release()))
  } finally {
    removeFolder(folder)
  }
}

async function watch(turn: Turn, running: RunningProgram, log: Log, limits: Limits): Promise<Run> {
  const chunks: Buffer[] = []
  let room = maxOutputBytes(limits)
  let errors = ''
  let activeAt = performance.now()
  const active = (note?: string): void => {
    activeAt = performance.now()
    turn.active(note)
  }
  running.stdout.on('data', (chunk: Buffer) => {
    if ((room -= chunk.length) < 0) return void running.stop()
    chunks.push(chunk)
    if (performance.now() - activeAt >= ALIVE_MS) active()
  })
  running.stderr.setEncoding('utf8').on('data', (text: string) => {
    log.add(text)
    errors = (errors + text).slice(-TAIL_LENGTH)
    const lines = inert(errors).trimEnd()
    const latest = lines.slice(lines.lastIndexOf('\n') + 1).trim()
    active(latest.slice(0, STATUS_LENGTH))
  })
  const ending = await running.ended
  log.end(ending.code === 0 ? 'SUCCEEDED' : 'FAILED')
  return { ending, errors, output: room < 0 ? undefined : Buffer.concat(chunks) }
}
