// The tokens that an agent says a prompt has used.
import type { PromptResponse } from '@agentclientprotocol/sdk/unstable'
import { amountAt, at, textAt } from '../loose.js'

export type Tokens = Record<'inputTokens' | 'cachedTokens' | 'outputTokens', number>

export const NO_TOKENS: Tokens = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 }

export function sum(a: Tokens, b: Tokens): Tokens {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  }
}

/** By model where the agent says so, which takes in its side calls too, with the largest first. */
export function spentIn(response: PromptResponse | undefined): (Tokens & { model?: string })[] {
  const size = ({ inputTokens, outputTokens }: Tokens): number => inputTokens + outputTokens
  const quota = at(response, '_meta', 'quota')
  const whole = tokensIn(response?.usage ?? at(quota, 'token_count'))
  const listed = at(quota, 'model_usage')
  const rows = (Array.isArray(listed) ? listed : [])
    .map((row) => ({ model: textAt(row, 'model'), ...tokensIn(at(row, 'token_count')) }))
    .filter((row) => size(row) > 0)
    .sort((a, b) => size(b) - size(a))
  if (rows.length === 0) return size(whole) > 0 ? [whole] : []
  if (whole.cachedTokens === 0 || rows.some(({ cachedTokens }) => cachedTokens > 0)) return rows
  // Gemini CLI says only of the whole how much was cached.
  return rows.map((row) => ({
    ...row,
    cachedTokens: Math.round((row.inputTokens * whole.cachedTokens) / whole.inputTokens),
  }))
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
