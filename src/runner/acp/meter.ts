// Counts what one process of an agent spends. Agents give their figures at the end of a prompt, so it estimates until then.
import type { PromptResponse, SessionUpdate } from '@agentclientprotocol/sdk/unstable'
import type { UsageReport } from '../../client/actions/usage.js'
import { textOf } from './calls.js'
import { amountAt, at, textAt } from './loose.js'

type Tokens = Record<'inputTokens' | 'cachedTokens' | 'outputTokens', number>
type Spent = Tokens & { model?: string }

const NONE: Tokens = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 }
const CHARACTERS_FOR_TOKEN = 4

/**
 * Each request to a model sends the whole context, of which what the last request sent is cached. A request follows
 * each round of tool calls. The context is as large as the agent says, or else as all that has been seen to pass.
 */
export class Meter {
  /** The requests that are over, and that no figure of the agent's has covered. */
  private estimate = NONE
  /** The part of that which belongs to earlier prompts. */
  private carried = NONE
  private request: { context: number; cached: number } | undefined
  private roundIsOver = false
  private lastContext = 0
  private saysContext = false
  private characters = { seen: 0, written: 0 }
  /** The agent's running total, and how much of that has been reported. */
  private cost = { total: 0, reported: 0 }
  private sent = ''

  constructor(
    private model: string | undefined,
    private readonly report: (usage: UsageReport) => unknown,
  ) {}

  begin(prompt: string): void {
    this.characters.seen += prompt.length
  }

  hear(update: SessionUpdate): void {
    if (update.sessionUpdate === 'usage_update') {
      this.model = textAt(update._meta, '_claude/model') ?? this.model
      if (update.cost?.currency === 'USD') this.cost.total = Math.max(this.cost.total, amountAt(update.cost, 'amount'))
      this.saysContext = true
      this.noteRequest(amountAt(update, 'used'))
    } else if (update.sessionUpdate === 'agent_message_chunk' || update.sessionUpdate === 'agent_thought_chunk') {
      return this.noteWritten(textOf(update.content))
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      const ended = update.status === 'completed' || update.status === 'failed'
      if (update.sessionUpdate === 'tool_call' || !ended) this.noteWritten(JSON.stringify(update.rawInput) ?? '')
      if (!ended) return
      this.characters.seen += JSON.stringify(update.content ?? update.rawOutput ?? '').length
      this.roundIsOver = true
    } else return
    this.sendEstimate()
  }

  /** Without figures in the `response`, the estimate stands. */
  end(response: PromptResponse | undefined): void {
    const cost = this.cost.total - this.cost.reported
    const rows = spentIn(response)
    if (rows.length === 0) this.sendEstimate()
    this.estimate = this.carried = rows.length === 0 ? this.soFar() : this.carried
    this.request = undefined
    this.characters.written = 0
    if (rows.length === 0) return
    // One cost cannot be shared out among models, so all then goes to the one that did most.
    for (const { model = this.model, ...tokens } of cost > 0 ? [{ ...rows[0], ...rows.reduce(sum, NONE) }] : rows)
      this.report({ model, ...tokens, cost: cost > 0 ? cost : undefined })
    this.cost.reported = this.cost.total
    this.sent = ''
    // That cost has paid for the earlier prompts too.
    if (cost > 0) this.estimate = this.carried = NONE
    this.sendEstimate()
  }

  private noteWritten(text: string): void {
    if (!this.saysContext) this.noteRequest(this.characters.seen / CHARACTERS_FOR_TOKEN)
    this.characters.seen += text.length
    this.characters.written += text.length
  }

  private noteRequest(context: number): void {
    if (this.request && this.roundIsOver) {
      this.estimate = this.soFar()
      this.characters.written = 0
      this.request = undefined
    }
    this.roundIsOver = false
    this.request = { cached: this.request?.cached ?? this.lastContext, context: Math.round(context) }
    this.lastContext = this.request.context
  }

  private soFar(): Tokens {
    const { context = 0, cached = 0 } = this.request ?? {}
    const outputTokens = Math.round(this.characters.written / CHARACTERS_FOR_TOKEN)
    return sum(this.estimate, { inputTokens: context, cachedTokens: Math.min(cached, context), outputTokens })
  }

  private sendEstimate(): void {
    const tokens = this.soFar()
    const cost = this.cost.total - this.cost.reported
    const usage = { model: this.model, ...tokens, cost: cost > 0 ? cost : undefined, provisional: true }
    if (this.sent === JSON.stringify(usage) || tokens.inputTokens + cost === 0) return
    this.sent = JSON.stringify(usage)
    this.report(usage)
  }
}

function sum(a: Tokens, b: Tokens): Tokens {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  }
}

/** By model where the agent says so, which takes in its side calls too, with the largest first. */
function spentIn(response: PromptResponse | undefined): Spent[] {
  const quota = at(response, '_meta', 'quota')
  const listed = at(quota, 'model_usage')
  const byModel = (Array.isArray(listed) ? listed : []).map((row) => ({
    model: textAt(row, 'model'),
    ...tokensIn(at(row, 'token_count')),
  }))
  const size = ({ inputTokens, outputTokens }: Tokens): number => inputTokens + outputTokens
  const sources: Spent[][] = [byModel, [tokensIn(response?.usage)], [tokensIn(at(quota, 'token_count'))]]
  const rows = sources.map((all) => all.filter((row) => size(row) > 0)).find((some) => some.length > 0) ?? []
  return rows.sort((a, b) => size(b) - size(a))
}

/** Each agent has its own names for these. Most leave cached tokens out of the input, and the total tells which. */
function tokensIn(counts: unknown): Tokens {
  const count = (...names: string[]): number => Math.round(Math.max(...names.map((name) => amountAt(counts, name))))
  const stated = count('inputTokens', 'input_tokens')
  const output = count('outputTokens', 'output_tokens')
  const cached = count('cachedReadTokens', 'cachedInputTokens')
  const whole = stated + cached + count('cachedWriteTokens', 'cacheWriteInputTokens')
  const total = count('totalTokens')
  const inputTokens = total > 0 && whole + output > total ? stated : whole
  // Whatever else is in the total is reasoning.
  return {
    inputTokens,
    cachedTokens: Math.min(cached, inputTokens),
    outputTokens: Math.max(output, total - inputTokens),
  }
}
