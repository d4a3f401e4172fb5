// The command that work must pass. It comes from the worker's flags, and never from a task.
import { onAbort } from '../../client/base/signals.js'
import type { Turn } from '../../client/host/turn.js'
import { duration } from '../../client/reports/format.js'
import { inert } from '../../protocol/inert.js'
import type { Fault, Outcome, Setting } from '../driver.js'
import { findExecutable } from '../executable.js'
import { Log } from '../log.js'
import { faultOf, startProgram, type Launch } from '../process.js'

export interface Check extends Pick<Launch, 'path' | 'words' | 'env' | 'graceSeconds'> {
  timeoutSeconds: number
}

/** How often the agent runs in one attempt before that fails. */
const MAX_ROUNDS = 3
const TAIL_LENGTH = 8000
const ALIVE_MS = 25_000
/** A timer that is set for longer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1

export function textOf({ fault, details }: Fault): string {
  return [fault, details].filter(Boolean).join('\n\n')
}

/** Runs the agent again, and tells it why, until `inspect` finds nothing in the way of its result. */
export async function untilPassed(
  turn: Turn,
  run: (feedback: string | undefined) => Promise<Outcome>,
  inspect: () => Promise<Fault | undefined>,
  feedback?: string,
): Promise<Outcome> {
  for (let round = 1; ; round++) {
    const outcome = await run(feedback)
    if (!('result' in outcome)) return outcome
    turn.signal.throwIfAborted()
    const obstacle = await inspect()
    if (!obstacle) return outcome
    if (round === MAX_ROUNDS) return { ...obstacle, fault: `${obstacle.fault} The agent has had ${round} tries.` }
    feedback = textOf({ ...obstacle, fault: `${obstacle.fault} Mend that, and end with the whole result again.` })
  }
}

/** Shows as a step, under `title`. */
export async function runCheck(
  turn: Turn,
  check: Check,
  { cwd, force }: Pick<Setting, 'cwd' | 'force'>,
  title = 'Check',
): Promise<Fault | undefined> {
  const { words, env, graceSeconds, timeoutSeconds } = check
  const line = words.join(' ')
  const log = new Log(turn, `${title}: ${line.replace(/\s+/g, ' ').slice(0, 200).toWellFormed()}`)
  log.add(`$ ${line}\n`)
  const path = findExecutable(words[0]!, { env, cwd }) ?? check.path
  const attempt = { url: turn.connection.url, token: turn.token }
  const running = startProgram({ path, words, env, graceSeconds, cwd, attempt })
  running.stdin.end()
  let tail = ''
  for (const output of [running.stdout, running.stderr]) {
    output.setEncoding('utf8').on('data', (text: string) => {
      log.add(text)
      tail = (tail + text).slice(-TAIL_LENGTH)
    })
  }
  let late = false
  const limit = setTimeout(() => ((late = true), void running.stop()), Math.min(timeoutSeconds * 1000, MAX_TIMER_MS))
  // Its own time limit stands in for the watchdog, since a check may well be silent.
  const alive = setInterval(() => turn.active('Running the check'), ALIVE_MS)
  const releases = [onAbort(turn.signal, () => void running.stop()), onAbort(force, running.kill)]
  turn.active('Running the check')
  const ending = await running.ended
  clearTimeout(limit)
  clearInterval(alive)
  releases.forEach((release) => release())
  const passed = ending.code === 0 && !late
  log.end(passed ? 'SUCCEEDED' : 'FAILED')
  turn.signal.throwIfAborted()
  if (passed) return undefined
  const name = `The check ${JSON.stringify(line)}`
  const fault = late ? `${name} was stopped after ${duration(timeoutSeconds * 1000)}.` : faultOf(name, ending)
  const output = inert(tail).trim().toWellFormed()
  return { fault, details: output && `Its output ended:\n${output}` }
}
