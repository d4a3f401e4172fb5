import { createInterface, type Interface } from 'node:readline'
import { Readable } from 'node:stream'
import { pause, unlessAborted } from '../../client/base/signals.js'
import type { Ask, Reply } from '../../client/base/types.js'
import { offerIn } from '../../protocol/offers.js'
import { decoded, NOT_TEXT } from '../../protocol/text.js'
import { TYPE_AHEAD_MS, type Terminal } from './controlling.js'
import type { Io } from './io.js'
import { styled, type Output } from './output.js'
import { oneLine } from './text.js'

interface Options {
  input?: boolean
  /** Is read in place of standard input, which would otherwise take the lines that are typed to confirm. */
  terminal?: Terminal
  /** Which asks are put, and what is said of one that is left open. Without it, all are put. */
  hints?: { mayAnswer(ask: Ask): boolean; next(ask: Ask): string }
}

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
    private readonly options: Options = {},
  ) {
    this.ended = options.input === false
  }

  /** Resolves to nothing if the input has ended, which leaves the ask to `parley answer` and to other people. */
  ask(ask: Ask, signal: AbortSignal | undefined): Promise<Reply | undefined> {
    return this.inTurn(signal, () => this.put(ask, signal))
  }

  /** Resolves to the objection, to '' if the work is accepted, or to nothing if nobody is at a terminal to judge it. */
  review(child: string, result: string, signal: AbortSignal | undefined): Promise<string | undefined> {
    return this.inTurn(signal, async () => {
      this.out.line(styled('yellow', `${oneLine(child)} hands this in for review:`))
      this.out.quote(result)
      // Lines in a pipe were written before there was anything to see.
      if (!this.io.stdin.isTTY) return undefined
      return this.prompt('Accept? [y, or say what to change] ', signal, (line) =>
        /^y(es)?$/i.test(line) ? '' : /^(no?)?$/i.test(line) ? undefined : line,
      )
    })
  }

  close(): void {
    if (!this.reader) return
    this.reader.close()
    // An open pipe would keep the process alive.
    this.io.stdin.destroy()
  }

  private inTurn<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const turn = this.last
      .then(async () => {
        signal?.throwIfAborted()
        this.busy = true
        this.listen()
        if (this.reader && this.io.stdin.isTTY) {
          await pause(TYPE_AHEAD_MS, signal)
          this.lines.length = 0
        }
        return work()
      })
      .finally(() => (this.busy = false))
    this.last = turn.catch(() => {})
    return turn
  }

  private async put(ask: Ask, signal: AbortSignal | undefined): Promise<Reply | undefined> {
    const { out } = this
    const { hints } = this.options
    out.line(styled('yellow', `${oneLine(ask.from.name)} ${ask.needsApproval ? 'needs an approval' : 'asks'}:`))
    out.quote(ask.question)
    if (ask.context) out.quote(`\n${ask.context}`)
    const offer = offerIn(ask)
    ask.choices.forEach((choice, i) => out.line(`  ${choice === offer ? 'a' : i + 1}) ${oneLine(choice)}`))
    const fallback = ask.defaultAnswer ? ` [${oneLine(ask.defaultAnswer)}]` : ''
    const prompt = ask.needsApproval ? `Approve? [y/n${offer ? '/a' : ''}] ` : `Answer${fallback}: `
    const mine = hints?.mayAnswer(ask) ?? true
    const reply = mine ? await this.prompt(prompt, signal, (line) => replyTo(ask, line)) : undefined
    if (reply !== undefined) return reply
    if (this.garbled) out.line(`No answer is taken from standard input, which ${NOT_TEXT}`)
    if (hints) out.line(oneLine(`${mine ? 'Answer it with' : 'Next'}: ${hints.next(ask)}`))
    return undefined
  }

  /** Asks until `read` makes something of a line, or the input ends. */
  private async prompt<T>(
    words: string,
    signal: AbortSignal | undefined,
    read: (line: string) => T | undefined,
  ): Promise<T | undefined> {
    const { io, out } = this
    while (this.lines.length > 0 || !this.ended) {
      const line = await this.nextLine(words, signal).catch((error: unknown) => {
        out.line(styled('dim', '(no longer asked here)'))
        throw error
      })
      // A terminal has echoed the line already.
      if (line === undefined || !io.stdin.isTTY) out.line(line ?? '')
      const reply = line === undefined ? undefined : read(line.trim())
      if (reply !== undefined) return reply
    }
    return undefined
  }

  private listen(): void {
    if (this.reader || this.ended || this.options.terminal) return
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

  private async nextLine(prompt: string, signal: AbortSignal | undefined): Promise<string | undefined> {
    const { terminal } = this.options
    if (terminal) {
      const line = await terminal.ask(prompt, signal)
      this.ended = line === undefined
      return line
    }
    this.out.write(styled('bold', prompt))
    while (this.lines.length === 0 && !this.ended) {
      this.reader?.resume()
      await unlessAborted(new Promise<void>((resolve) => (this.wake = resolve)), signal)
    }
    return this.lines.shift()
  }
}

/** Nothing if the line settles nothing, and the question has to be put again. */
function replyTo({ needsApproval, choices, defaultAnswer }: Ask, line: string): Reply | undefined {
  if (needsApproval) {
    const offer = offerIn({ needsApproval, choices })
    if (offer && /^a(lways)?$/i.test(line)) return { answer: offer, decision: 'APPROVED' }
    if (/^y(es)?$/i.test(line)) return { answer: '', decision: 'APPROVED' }
    const rejection = /^no?(?:$|[\s,.:]+(.*))/i.exec(line)
    return rejection ? { answer: rejection[1] ?? '', decision: 'REJECTED' } : undefined
  }
  if (line === '') return defaultAnswer ?? undefined
  return /^\d+$/.test(line) && !choices.includes(line) ? (choices[Number(line) - 1] ?? line) : line
}
