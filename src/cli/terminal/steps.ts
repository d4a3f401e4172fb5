// Steps as text. A step is printed again as it changes, with only what is new.
import { inert } from '../../protocol/inert.js'
import type { LoggedStepFragment as Step } from '../generated/operations.js'
import { clockTime, tag } from './events.js'
import { count } from './figures.js'
import { styled, type Output } from './output.js'

/** The server keeps at least so many characters of a text's end. */
const KEPT_END = 192 * 1024
/** By so much of its end, a text that has grown is told from one that was replaced. */
const TAIL = 200

interface Printed {
  heading: string
  input: string
  /** How far its output has been printed, and how that ended. */
  length: number
  tail: string
}

export class StepPrinter {
  private readonly printed = new Map<string, Printed>()
  private lastId: string | undefined
  private attempt = 1

  /** With `wholeLines`, a running step's last line waits for its end. */
  constructor(
    private readonly out: Output,
    private readonly wholeLines: boolean,
  ) {}

  print(step: Step): void {
    const { out } = this
    const before = this.printed.get(step.id)
    const input = step.input ?? ''
    const all = step.output ?? ''
    const end = this.wholeLines && step.status === 'RUNNING' ? endOfLines(all) : all.length
    const now = {
      heading: JSON.stringify([step.status, step.title, step.files]),
      input: input.length + input.slice(-TAIL),
      length: step.outputLength - (all.length - end),
      tail: all.slice(Math.max(0, end - TAIL), end),
    }
    const output = before ? addedTo(before, step, end) : all.slice(0, end)
    const [newHeading, newInput] = [now.heading !== before?.heading, now.input !== before?.input]
    this.printed.set(step.id, now)
    if (!newHeading && !newInput && !output) return

    if (step.attempt > this.attempt) out.line(styled('bold', `Attempt ${(this.attempt = step.attempt)}`))
    // Where it follows on from itself, the news of its end belongs after its last lines.
    const continues = step.id === this.lastId
    if (!continues) this.printHeading(step)
    if (newInput) out.write(styled('dim', marked('  > ', input)))
    out.write(marked('    ', output))
    if (continues && newHeading) this.printHeading(step)
    this.lastId = step.id
  }

  private printHeading({ sequence, startedAt, endedAt, agent, log, kind, status, title, files }: Step): void {
    const lead = [styled('dim', `#${sequence}`), styled('dim', clockTime(endedAt ?? startedAt)), agent.name]
    const touched = files.length > 0 ? ` (${files.join(', ')})` : ''
    this.out.row([...lead, log ? 'LOG' : kind, tag(status), title + touched], [3, 0, 0, 7, 9], { cut: false })
  }
}

/** A line that never ends is not held back for ever. */
function endOfLines(text: string): number {
  const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r', text.length - 2)) + 1
  return text.length - end > KEPT_END / 2 ? text.length : end
}

/** What a step's output has gained up to `end`, or all of it if it was replaced. */
function addedTo(before: Printed, { output, outputLength, log }: Step, end: number): string {
  const all = output ?? ''
  const gained = outputLength - before.length
  if (gained < 0 || before.length === 0) return all.slice(0, end)
  if (gained > KEPT_END && outputLength > all.length)
    return `[${count(gained - KEPT_END)} characters were cut here.]\n${all.slice(-KEPT_END, end)}`
  const from = Math.max(0, all.length - gained)
  return all.slice(log || all.endsWith(before.tail, from) ? from : 0, end)
}

/** Each line is marked, so that none can pass for a heading. */
function marked(mark: string, text: string): string {
  const lines = inert(text).replace(/\r?\n$/, '')
  return text && `${lines.replace(/^/gm, mark)}\n`
}
