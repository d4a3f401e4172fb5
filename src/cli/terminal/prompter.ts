import { createInterface, type Interface } from 'node:readline'
import { Readable } from 'node:stream'
import { pause, unlessAborted } from '../../client/base/signals.js'
import type { Ask, Reply } from '../../client/base/types.js'
import { decoded, NOT_TEXT } from '../../protocol/text.js'
import type { Io } from './io.js'
import { styled, type Output } from './output.js'
import { oneLine } from './text.js'

/** Long enough to read what was typed before there was a question. */
const TYPE_AHEAD_MS = 50

/** Puts asks to whoever is at standard input, one at a time. A pipe gives one line for each. */
export class Prompter {
  /** Whether a question is on the screen. */
  busy = false
  private reader: Interface | undefined
  private readonly lines: string[] = []
  private ended: boolean
  private garbled = false
  private wake = (): void => {}
  private last: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly io: Io,
    private readonly out: Output,
    { input = true } = {},
  ) {
    this.ended = !input
  }

  /** Resolves to nothing if the input has ended, which leaves the ask to `parley answer` and to other people. */
  ask(ask: Ask, signal: AbortSignal | undefined): Promise<Reply | undefined> {
    const asking = this.last.then(() => this.put(ask, signal)).finally(() => (this.busy = false))
    this.last = asking.catch(() => {})
    return asking
  }

  close(): void {
    if (!this.reader) return
    this.reader.close()
    // An open pipe would keep the process alive.
    this.io.stdin.destroy()
  }

  private async put(ask: Ask, signal: AbortSignal | undefined): Promise<Reply | undefined> {
    const { io, out } = this
    signal?.throwIfAborted()
    this.busy = true
    this.listen()
    if (this.reader && io.stdin.isTTY) {
      await pause(TYPE_AHEAD_MS, signal)
      this.lines.length = 0
    }
    out.line(styled('yellow', `${oneLine(ask.from.name)} ${ask.needsApproval ? 'needs an approval' : 'asks'}:`))
    out.quote(ask.question)
    if (ask.context) out.quote(`\n${ask.context}`)
    ask.choices.forEach((choice, i) => out.line(`  ${i + 1}) ${oneLine(choice)}`))
    while (this.lines.length > 0 || !this.ended) {
      const fallback = ask.defaultAnswer ? ` [${oneLine(ask.defaultAnswer)}]` : ''
      out.write(styled('bold', ask.needsApproval ? 'Approve? [y/n] ' : `Answer${fallback}: `))
      const line = await this.nextLine(signal).catch((error: unknown) => {
        out.line(styled('dim', '(no longer asked here)'))
        throw error
      })
      // A terminal has echoed the line already.
      if (line === undefined || !io.stdin.isTTY) out.line(line ?? '')
      const reply = line === undefined ? undefined : replyTo(ask, line.trim())
      if (reply !== undefined) return reply
    }
    if (this.garbled) out.line(`No answer is taken from standard input, which ${NOT_TEXT}`)
    out.line(`Answer it with: ${howToAnswer(ask)}`)
    return undefined
  }

  private listen(): void {
    if (this.reader || this.ended) return
    const { stdin } = this.io
    if ((this.ended = stdin.readableEnded || stdin.destroyed)) return
    const text = Readable.from(decoded(stdin), { objectMode: false })
    text.on('error', (error) => (this.garbled = error instanceof TypeError))
    // The terminal's own line editing is left on, so Ctrl-C stays a signal.
    this.reader = createInterface({ input: text, terminal: false, crlfDelay: Infinity })
      .on('line', (line) => {
        this.lines.push(line)
        // As from `yes`: read no more than is needed.
        if (!stdin.isTTY) this.reader?.pause()
        this.wake()
      })
      .on('error', () => this.reader?.close())
      .on('close', () => {
        this.ended = true
        this.wake()
      })
  }

  private async nextLine(signal: AbortSignal | undefined): Promise<string | undefined> {
    while (this.lines.length === 0 && !this.ended) {
      this.reader?.resume()
      await unlessAborted(new Promise<void>((resolve) => (this.wake = resolve)), signal)
    }
    return this.lines.shift()
  }
}

export function howToAnswer({ id, needsApproval }: Ask): string {
  return `parley answer ${id} ${needsApproval ? '--approve (or --reject)' : 'TEXT'}`
}

/** Nothing if the line settles nothing, and the question has to be put again. */
function replyTo({ needsApproval, choices, defaultAnswer }: Ask, line: string): Reply | undefined {
  if (needsApproval) {
    if (/^y(es)?$/i.test(line)) return { answer: '', decision: 'APPROVED' }
    const rejection = /^no?(?:$|[\s,.:]+(.*))/i.exec(line)
    return rejection ? { answer: rejection[1] ?? '', decision: 'REJECTED' } : undefined
  }
  if (line === '') return defaultAnswer ?? undefined
  return /^\d+$/.test(line) && !choices.includes(line) ? (choices[Number(line) - 1] ?? line) : line
}
