// The terminal that the command was started from. Unlike standard input, nothing can be piped into it.
import { closeSync, openSync, writeSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { ReadStream } from 'node:tty'
import { pause, unlessAborted } from '../../client/base/signals.js'

export interface Terminal {
  /** Shows the prompt, and resolves to the next line that is typed, or to nothing at the end of input. */
  ask(prompt: string, signal: AbortSignal | undefined): Promise<string | undefined>
}

/** Long enough to read what was typed before there was a question. */
export const TYPE_AHEAD_MS = 50

const [KEYBOARD, SCREEN] = process.platform === 'win32' ? ['//./CONIN$', '//./CONOUT$'] : ['/dev/tty', '/dev/tty']

/** One question at a time, so that a line cannot answer another than the one on the screen. */
let last: Promise<unknown> = Promise.resolve()

export function controllingTerminal(): Terminal | undefined {
  try {
    closeSync(openSync(KEYBOARD, 'r'))
  } catch {
    return undefined
  }
  return {
    ask(prompt, signal) {
      const asking = last.then(() => ask(prompt, signal))
      last = asking.catch(() => {})
      return asking
    },
  }
}

async function ask(prompt: string, signal: AbortSignal | undefined): Promise<string | undefined> {
  const screen = openSync(SCREEN, 'w')
  const input = new ReadStream(openSync(KEYBOARD, 'r'))
  const lines = createInterface({ input, terminal: false }).on('error', () => lines.close())
  const ended = new Promise<undefined>((resolve) => lines.on('close', () => resolve(undefined)))
  try {
    await pause(TYPE_AHEAD_MS, signal)
    writeSync(screen, prompt)
    const typed = new Promise<string>((resolve) => lines.once('line', resolve))
    return await unlessAborted(Promise.race([typed, ended]), signal)
  } finally {
    lines.close()
    input.destroy()
    closeSync(screen)
  }
}
