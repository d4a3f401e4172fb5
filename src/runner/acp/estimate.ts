// Estimates the tokens of a prompt that is under way, from what can be seen of it.
import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable'
import { amountAt } from '../loose.js'
import { textOf } from './calls.js'
import { NO_TOKENS, sum, type Tokens } from './tokens.js'

const CHARACTERS_FOR_TOKEN = 4
/** Less than a cache that works gives, since caches expire, writing to one costs extra, and reasoning is not seen. */
const CACHED_SHARE = 0.8

/**
 * A request to the model follows each round of tool calls. It sends the whole context, and most of what the last
 * request sent is cached. The context is as large as the agent says, or else grows by all that is seen to pass.
 */
export class Estimate {
  /** The requests before the latest. */
  earlier = NO_TOKENS
  private latest = NO_TOKENS
  private roundIsOver = true
  private saysContext = false

  /** `context` is the size of the session before this prompt, in tokens. */
  constructor(
    public context: number,
    prompt: string,
  ) {
    this.context += tokensOf(prompt)
  }

  get total(): Tokens {
    return sum(this.earlier, this.latest)
  }

  hear(update: SessionUpdate): void {
    if (update.sessionUpdate === 'usage_update' && amountAt(update, 'used') > 0) {
      this.context = Math.round(amountAt(update, 'used'))
      // Codex speaks of a request only after its tool calls, by when the first has been counted.
      if (!this.saysContext && this.latest.inputTokens > 0) this.roundIsOver = false
      this.saysContext = true
      this.noteRequest()
      this.latest = {
        ...this.latest,
        inputTokens: this.context,
        cachedTokens: Math.min(this.latest.cachedTokens, this.context),
      }
    } else if (update.sessionUpdate === 'agent_message_chunk' || update.sessionUpdate === 'agent_thought_chunk') {
      this.noteWritten(textOf(update.content))
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      const ended = update.status === 'completed' || update.status === 'failed'
      if (update.sessionUpdate === 'tool_call' || update.rawInput)
        this.noteWritten(JSON.stringify(update.rawInput) ?? '')
      if (!ended) return
      this.context += tokensOf(JSON.stringify(update.content ?? update.rawOutput ?? ''))
      this.roundIsOver = true
    }
  }

  private noteWritten(text: string): void {
    if (!this.saysContext) this.noteRequest()
    this.context += tokensOf(text)
    this.latest = { ...this.latest, outputTokens: this.latest.outputTokens + tokensOf(text) }
  }

  private noteRequest(): void {
    if (!this.roundIsOver) return
    this.roundIsOver = false
    this.earlier = this.total
    this.latest = {
      inputTokens: this.context,
      cachedTokens: Math.floor(CACHED_SHARE * Math.min(this.latest.inputTokens, this.context)),
      outputTokens: 0,
    }
  }
}

function tokensOf(text: string): number {
  return Math.ceil(text.length / CHARACTERS_FOR_TOKEN)
}
