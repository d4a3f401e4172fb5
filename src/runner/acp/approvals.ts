// Puts a tool call before people, unless it is allowed already.
import type { Actions } from '../../client/actions/actions.js'
import type { Ask } from '../../client/base/types.js'
import { allPages } from '../../client/connection/reading.js'
import { ApprovalsDocument } from '../../client/generated/operations.js'
import { allowedBy, offerToAllow } from '../../protocol/offers.js'
import { frame, shorten, who } from '../../protocol/tools/framing.js'
import { folderOf, inputOf, outputOf, pathsOf, titleOf, type Call } from './calls.js'
import { judge, type Policy } from './policy.js'

export interface Gate extends Omit<Policy, 'likes'> {
  me: Actions
  /** The task, for the rest of which a person can allow the like of a call. */
  task: { threadId: string; from: string } | undefined
  maxBytes: number
}

const TITLE_LENGTH = 160
const MAX_OFFER_BYTES = 1000
/** A character takes up to three bytes, and the rest is for what surrounds the input. */
const BYTES_FOR_CHARACTER = 4

/** Resolves to nothing if the call may go ahead, and otherwise to what the agent is to be told. */
export async function whyNotAllowed(call: Call, gate: Gate, signal: AbortSignal): Promise<string | undefined> {
  if (judge(call, { ...gate, likes: [] }) === 'allowed') return undefined
  const verdict = judge(call, { ...gate, likes: await likesIn(gate, signal) })
  if (verdict === 'allowed') return undefined

  const room = Math.floor(gate.maxBytes / BYTES_FOR_CHARACTER)
  const input = inputOf(call)
  const shown = visible(input?.text ?? '')
  const title = shorten(visible(input?.language === 'sh' ? input.text : titleOf(call)), TITLE_LENGTH).replace(
    /\s+/g,
    ' ',
  )
  if (input?.language === 'sh' && shown.length > room)
    return `Your command was not run, because it is too long to be shown to a person. Split it up.`
  const folder = folderOf(call)
  const notes = [
    folder && `In ${folder}`,
    ...pathsOf(call).filter((path) => !input?.text.includes(path)),
    outputOf(call),
  ].filter(Boolean)
  const context = [
    input && fenced(shorten(shown, room), input.language),
    notes.length > 0 && fenced(shorten(visible(notes.join('\n')), room / 8), 'text'),
  ]
  const offer = gate.task && verdict.like && offerToAllow(verdict.like)
  const isFit = offer && Buffer.byteLength(offer) <= MAX_OFFER_BYTES && visible(offer) === offer
  const ask = await gate.me.consult(null, `May I ${input?.language === 'sh' ? 'run' : 'do this:'} ${code(title)}?`, {
    context: context.filter(Boolean).join('\n\n') || undefined,
    choices: isFit ? [offer] : [],
    needsApproval: true,
    signal,
  })
  return ask.decision === 'APPROVED' ? undefined : refusalOf(ask, title)
}

/** Read from the server each time, so that they hold for later attempts, and no agent can add to them. */
async function likesIn({ me, task }: Gate, signal: AbortSignal): Promise<string[]> {
  if (!task) return []
  const page = async (after: string | null | undefined) =>
    (await me.connection.request(ApprovalsDocument, { ...task, after }, { signal })).asks
  return (await allPages(page)).flatMap((ask) => allowedBy(ask) ?? [])
}

function refusalOf({ answeredBy, answer, status }: Ask, title: string): string {
  const reason = answeredBy
    ? frame(`REJECTED by ${who(answeredBy)}`, answer?.trim() || 'No reason was given.')
    : `Nobody approved it, and the request is ${status}.`
  return `Your request to use a tool (${title}) was not approved. Do not do the same by other means.\n${reason}`
}

/** Spells out what a terminal or page would hide, or would act on. */
function visible(text: string): string {
  return text.replace(/(?!\r\n)[^\P{C}\n\t]|[\p{Zl}\p{Zp}]/gu, (one) => `\\u{${one.codePointAt(0)!.toString(16)}}`)
}

/** More backticks than the text has in a row, so that it cannot end its own quotation. */
function ticksFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least))
}

function code(text: string): string {
  const ticks = ticksFor(text, 1)
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : ticks + text + ticks
}

function fenced(text: string, language: string): string {
  const ticks = ticksFor(text, 3)
  return `${ticks}${language}\n${text.replace(/\n$/, '')}\n${ticks}`
}
