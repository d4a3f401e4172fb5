// Turns a run of the program into a task's statuses, and its result or failure.
import type { CompleteOptions } from '../client/actions/work.js'
import { hasCode } from '../client/base/errors.js'
import { onAbort } from '../client/base/signals.js'
import type { Turn } from '../client/host/turn.js'
import { inert } from '../protocol/inert.js'
import { textOf } from '../protocol/text.js'
import { aboutTask } from './environment.js'
import { startProgram, type Ending, type Launch } from './process.js'

export type Program = Pick<Launch, 'path' | 'words' | 'cwd' | 'env' | 'graceSeconds'>

/** What a server takes as one attachment, and as one request, unless told. */
const MAX_OUTPUT_BYTES = 5 * 1024 * 1024
const MAX_REQUEST_BYTES = 8_000_000
const PREVIEW_LENGTH = 16_000
const TAIL_LENGTH = 4000
const STATUS_LENGTH = 500
/** Standard output is no status. It only shows, this often, that the program is alive. */
const ALIVE_MS = 25_000

/** Resolves to why the task failed, if it did. */
export async function runTask(turn: Turn, input: string, program: Program): Promise<string | undefined> {
  const chunks: Buffer[] = []
  let size = 0
  let errors = ''
  let activeAt = Date.now()
  const active = (note?: string): void => {
    activeAt = Date.now()
    turn.active(note)
  }
  turn.signal.throwIfAborted()
  const running = startProgram({
    ...program,
    env: { ...program.env, ...aboutTask(turn.thread), PARLEY_TOKEN: turn.token },
  })
  running.stdin.end(input)
  running.stdout.on('data', (chunk: Buffer) => {
    if ((size += chunk.length) > MAX_OUTPUT_BYTES) return void running.stop()
    chunks.push(chunk)
    if (Date.now() - activeAt >= ALIVE_MS) active()
  })
  running.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-TAIL_LENGTH)
    const lines = inert(errors).trimEnd()
    active(
      lines
        .slice(lines.lastIndexOf('\n') + 1)
        .trim()
        .slice(0, STATUS_LENGTH),
    )
  })
  const ending = await running.ended.finally(onAbort(turn.signal, () => void running.stop()))
  turn.signal.throwIfAborted()

  const output = Buffer.concat(chunks)
  const name = program.words[0] ?? ''
  const fault =
    size > MAX_OUTPUT_BYTES
      ? `${name} was stopped, because it wrote more than ${MAX_OUTPUT_BYTES} bytes to standard output.`
      : (faultOf(name, ending) ?? (await deliver(turn, output)))
  if (fault === undefined) return undefined
  const last = output.subarray(-TAIL_LENGTH).toString().trim()
  const account = [fault, errors.trim(), last && `Its standard output ended:\n${last}`].filter(Boolean).join('\n\n')
  await turn.fail(account).catch((error: unknown) => {
    if (!hasCode(error, 'TOO_LARGE')) throw error
    return turn.fail(fault)
  })
  return fault
}

/** The sequence of the latest result that the program gave by itself, with `parley complete --keep-open`, or 0. */
export async function lastHandIn(turn: Turn): Promise<number> {
  const history = await turn.history()
  return (
    history.findLast(({ type, attempt }) => type === 'COMPLETION' && attempt === turn.thread.attempt)?.sequence ?? 0
  )
}

function faultOf(name: string, ending: Ending): string | undefined {
  if (ending.failedToStart) {
    const hint = ending.failedToStart === 'ENOENT' ? ': it, or the interpreter on its first line, is missing' : ''
    return `${name} could not be started (${ending.failedToStart})${hint}.`
  }
  if (ending.signal) return `${name} was ended by ${ending.signal}.`
  return ending.code === 0 ? undefined : `${name} exited with code ${ending.code}.`
}

/**
 * Completes the task, or resolves to why it cannot be. Output that a result cannot hold exactly goes along as an
 * attachment. The server's limits are not published, so each shorter form is tried after a refusal.
 */
async function deliver(turn: Turn, output: Buffer): Promise<string | undefined> {
  if ((await lastHandIn(turn)) > turn.message.sequence) return undefined
  const exact = textOf(output)
  const text = exact ?? output.toString()
  const contentType = exact === undefined ? 'application/octet-stream' : 'text/plain'
  const attached = { attachments: [{ name: 'stdout', contentType, base64: output.toString('base64') }] }
  const notice = `[The output is ${output.length} bytes, too long for a result. All of it is attached as "stdout".]`
  const forms: [string, CompleteOptions][] = [
    [text, exact === undefined ? attached : {}],
    [`${notice}\n\n${text.slice(0, PREVIEW_LENGTH)}…`, attached],
    [notice, attached],
  ]
  let refusal = ''
  for (const [result, options] of forms) {
    if (Buffer.byteLength(JSON.stringify([result, options])) > MAX_REQUEST_BYTES) continue
    try {
      await turn.complete(result, options)
      return undefined
    } catch (error) {
      if (!hasCode(error, 'TOO_LARGE', 'CONSULTATION_REQUIRED')) throw error
      refusal = error.message
      if (error.code !== 'TOO_LARGE') break
    }
  }
  return `The program succeeded, but its result was refused. ${refusal}`
}
