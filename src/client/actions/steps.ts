import type * as api from '../generated/operations.js'

/** A step, or news of the one that has this key. Only the fields that are given change. */
export interface StepReport extends Omit<api.StepInput, 'outputAt'> {
  /** Adds to the output, where `output` replaces it. */
  appendOutput?: string
  /** How many characters were dropped before `appendOutput`, from the middle that the server would cut. @internal */
  skipOutput?: number
}

/** In characters, well inside the limit on a request. The server keeps the start and the end of a long text. */
const PIECE = 200_000
/** Twice what the server keeps of an input. */
const MAX_INPUT = 512 * 1024

/** Turns reports into the server's inputs, in which output that is added says where it goes. */
export class StepInputs {
  private readonly lengths = new Map<string, number>()

  of(report: StepReport): api.StepInput[] {
    const { appendOutput, skipOutput = 0, output, status, ...step } = report
    const { key, input } = step
    if (input && input.length > MAX_INPUT) {
      const cut = `\n[${input.length - PIECE} characters were cut here.]\n`
      step.input = input.slice(0, PIECE / 2) + cut + input.slice(-PIECE / 2)
    }
    if (output == null && !appendOutput) return [{ ...step, status }]
    const text = (output ?? '') + (appendOutput ?? '')
    const start = output == null ? (this.lengths.get(key) ?? 0) + skipOutput : 0
    this.lengths.set(key, start + text.length)
    const inputs: api.StepInput[] = []
    for (let at = 0; at < text.length || at === 0;) {
      // Never between the two halves of a character.
      const end = at + PIECE - Number(text.codePointAt(at + PIECE - 1)! > 0xffff)
      const outputAt = at === 0 && output != null ? undefined : start + at
      inputs.push({ ...(at === 0 ? step : { key, log: step.log }), output: text.slice(at, end), outputAt })
      at = end
    }
    inputs.at(-1)!.status = status
    return inputs
  }
}

export function sizeOfStep({ title, input, output, files }: api.StepInput): number {
  return [title, input, output, files].flat().reduce((size, text) => size + (text?.length ?? 0), 0)
}

/** Adds an input to a batch. Output that goes on from the one before is joined to it. */
export function addStep(batch: api.StepInput[], step: api.StepInput): void {
  const last = batch.at(-1)
  const { key, output, outputAt, ...rest } = step
  const continues = last?.key === key && last.outputAt != null && last.outputAt + last.output!.length === outputAt
  if (continues && Object.entries(rest).every(([name, value]) => value == null || value === last[name as 'title']))
    last.output += output!
  else batch.push(step)
}
