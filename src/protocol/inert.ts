/* eslint-disable no-control-regex -- Control characters are what this file looks for. */

const CSI = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/
/** OSC, DCS and their like. One that is never ended loses only its start, so that it cannot hide what follows. */
const STRING = /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\n\x90-\x9f]*(?:\x07|\x1b\\|\x9c)/
const ESCAPE = /\x1b[ -/]*[0-~]/
/** All controls but tab, line feed and carriage return, and the characters that reorder a line. */
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/
const UNSAFE = new RegExp([CSI, STRING, ESCAPE, CONTROL].map(({ source }) => source).join('|'), 'g')

/** Text that cannot steer a terminal. A carriage return of its own would overwrite its line, so it ends it. */
export function inert(text: string): string {
  return text.replace(UNSAFE, '').replace(/\r(?!\n)/g, '\n')
}

/** JSON that keeps every character, and has none that a terminal acts on. */
export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    new RegExp(CONTROL, 'g'),
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
