import { hideAttemptTokens } from '../../input/text.js'

/** In characters. A longer input or output keeps this much of its start and of its end. */
const KEPT_START = 64 * 1024
const KEPT_END = 192 * 1024

/** With room for the notes that say what is missing. */
export const MAX_STEP_TEXT = KEPT_START + KEPT_END + 1000

/** A step's text, with its length before any of it was cut. */
export interface StepText {
  text: string
  length: number
}

export const EMPTY: StepText = { text: '', length: 0 }

/** `at` is where the sender takes the end to be. What is there already is left out, so a repeat adds nothing. */
export function appendText(before: StepText, more: string, at = before.length): StepText {
  const added = more.slice(Math.max(0, before.length - at))
  // A sender may leave out the middle of a flood, which would be cut anyway.
  const skips = at > before.length && before.length >= KEPT_START && added.length >= KEPT_END
  const length = (skips ? at : before.length) + added.length
  // A token can arrive in two pieces.
  const whole = hideAttemptTokens(before.text + added)
  const cut = length - KEPT_START - KEPT_END
  // A full workspace keeps no text, so there can be less than the length says.
  if (whole.length <= KEPT_START + KEPT_END) return { text: whole.toWellFormed(), length }
  const note = `\n[${cut.toLocaleString('en-US')} characters were cut here.]\n`
  return { text: (whole.slice(0, KEPT_START) + note + whole.slice(-KEPT_END)).toWellFormed(), length }
}
