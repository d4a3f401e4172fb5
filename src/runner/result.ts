// Hands a task's outcome in, within the server's limits.
import type { CompleteOptions } from '../client/actions/work.js'
import { hasCode } from '../client/base/errors.js'
import { Transcript } from '../client/connection/transcript.js'
import type { Turn } from '../client/host/turn.js'
import { textOf } from '../protocol/text.js'
import type { Extras, Limits, Outcome } from './driver.js'

const PREVIEW_BYTES = 16_000
/** What a request holds besides the result and its attachment, at most. */
const ENVELOPE_BYTES = 1000

/** Output past this fits neither a result nor an attachment. */
export function maxOutputBytes({ maxContentBytes, maxAttachmentBytes }: Limits): number {
  return Math.max(maxContentBytes, maxAttachmentBytes)
}

/** The start of a text, in whole characters. */
function firstBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read)
}

/** Ends a reviewer's task by its program's exit: 0 accepts, and another code sends the work back with the output. */
export async function handInVerdict(turn: Turn, outcome: Outcome, limits: Limits): Promise<string | undefined> {
  if ('fault' in outcome && !outcome.declined) return handIn(turn, outcome, limits)
  const room = Math.min(PREVIEW_BYTES, limits.maxContentBytes / 2)
  if ('result' in outcome) await turn.accept(firstBytes(outcome.result.toString().trim(), room))
  else await turn.sendBack(firstBytes([outcome.fault, outcome.details].filter(Boolean).join('\n\n'), room))
  return undefined
}

/** Completes or fails the task. It resolves to why the task failed, if it did. */
export async function handIn(turn: Turn, outcome: Outcome, limits: Limits): Promise<string | undefined> {
  const { fault, details } =
    'fault' in outcome ? outcome : { fault: await deliver(turn, outcome.result, limits, outcome.extras) }
  if (fault !== undefined)
    await turn.fail(firstBytes(details ? `${fault}\n\n${details}` : fault, limits.maxContentBytes))
  return fault
}

/** Completes the task, or resolves to why it cannot be. Output that a result cannot hold exactly is attached. */
async function deliver(turn: Turn, output: Buffer, limits: Limits, extras: Extras = {}): Promise<string | undefined> {
  // The program has given its result itself, with `parley complete`. The turn's own history would wait out a pause.
  const history = await new Transcript(turn.connection, turn.threadId).read(turn.signal)
  if (history.some(({ type, attempt }) => type === 'COMPLETION' && attempt === turn.thread.attempt)) return undefined

  const exact = textOf(output)
  const text = exact ?? output.toString()
  const contentType = exact === undefined ? 'application/octet-stream' : 'text/plain'
  const attached = { attachments: [{ name: 'stdout', contentType, base64: output.toString('base64') }] }
  const notice = `[The output is ${output.length} bytes, too long for a result. All of it is attached as "stdout".]`
  const forms: [string, CompleteOptions][] = [
    [text, exact === undefined ? attached : {}],
    [`${notice}\n\n${firstBytes(text, PREVIEW_BYTES)}…`, attached],
    [notice, attached],
  ]
  const withExtras = ({ attachments = [] }: CompleteOptions): CompleteOptions => ({
    ...extras,
    attachments: [...attachments, ...(extras.attachments ?? [])],
  })
  const form = forms.find(
    ([result, options]) =>
      Buffer.byteLength(result) <= limits.maxContentBytes &&
      (!options.attachments || output.length <= limits.maxAttachmentBytes) &&
      Buffer.byteLength(JSON.stringify([result, withExtras(options)])) + ENVELOPE_BYTES <= limits.maxRequestBytes,
  )
  if (!form) return `The program succeeded, but its ${output.length} bytes of output are more than the server takes.`
  try {
    await turn.complete(form[0], withExtras(form[1]))
    return undefined
  } catch (error) {
    if (!hasCode(error, 'TOO_LARGE', 'CONSULTATION_REQUIRED')) throw error
    return `The program succeeded, but its result was refused. ${error.message}`
  }
}
