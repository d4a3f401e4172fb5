// Reports what one process of an agent spends. Agents give their figures at the end of a prompt, so it estimates until then.
import type { PromptResponse, SessionUpdate } from '@agentclientprotocol/sdk/unstable'
import type { UsageReport } from '../../client/actions/usage.js'
import { amountAt, textAt } from '../loose.js'
import type { Brief } from './brief.js'
import { Estimate } from './estimate.js'
import type { Session } from './session.js'
import { NO_TOKENS, spentIn, sum } from './tokens.js'

/** About what OpenCode's own instructions and tools come to. It gives the size of its context only after a prompt. */
const OPENCODE_CONTEXT = 10_000

export class Meter {
  private model: string | undefined
  private estimate: Estimate | undefined
  /** The agent's running total, and how much of that has been reported. */
  private readonly cost = { total: 0, reported: 0, isInDoubt: false }
  /** A resumed session's last total, until the agent has given another. */
  private costBefore: number | undefined
  private readonly isOpenCode: boolean
  private sent = ''

  constructor(
    session: Session,
    private readonly brief: Pick<Brief, 'memory' | 'remember'>,
    private readonly report: (usage: UsageReport) => unknown,
  ) {
    this.model = session.model
    this.costBefore = session.resumed ? brief.memory.cost : undefined
    this.isOpenCode = session.agent === 'OpenCode'
  }

  begin(prompt: string): void {
    this.estimate = new Estimate(this.brief.memory.context || (this.isOpenCode ? OPENCODE_CONTEXT : 0), prompt)
  }

  hear(update: SessionUpdate): void {
    this.estimate?.hear(update)
    if (update.sessionUpdate === 'usage_update') {
      const claudeModel = textAt(update._meta, '_claude/model')
      this.model = claudeModel ?? this.model
      if (update.cost?.currency === 'USD') this.noteCost(amountAt(update.cost, 'amount'), claudeModel !== undefined)
    }
    if (/^(usage_update|tool_call)/.test(update.sessionUpdate)) this.sendEstimate()
  }

  /** Without figures in the `response`, the estimate stands. */
  end(response: PromptResponse | undefined): void {
    const { earlier, total, context } = this.estimate!
    this.estimate = undefined
    const cost = this.unreportedCost()
    const rows = spentIn(response)
    if (rows.length === 0) rows.push(total)
    // OpenCode's tokens are those of its last request alone.
    else if (this.isOpenCode) rows[0] = sum(rows[0]!, earlier)
    // One cost cannot be shared out, so all then goes to the model that did most.
    for (const { model = this.model, ...tokens } of cost ? [{ ...rows[0], ...rows.reduce(sum, NO_TOKENS) }] : rows)
      if (cost || tokens.inputTokens + tokens.outputTokens > 0) this.report({ model, ...tokens, cost })
    this.cost.reported = this.cost.total
    this.cost.isInDoubt = false
    this.sent = ''
    this.brief.remember({ context, cost: this.costBefore ?? this.cost.total })
  }

  /** A resumed session's total may go on or begin again. Claude Code's does either, so its tokens are then priced. */
  private noteCost(total: number, isClaude: boolean): void {
    if (this.costBefore !== undefined && total > this.costBefore)
      Object.assign(this.cost, { reported: this.costBefore, isInDoubt: isClaude })
    this.costBefore = undefined
    this.cost.total = Math.max(this.cost.total, total)
  }

  /** A cost of nothing, as on a subscription, is no cost that is known. */
  private unreportedCost(): number | undefined {
    const { total, reported, isInDoubt } = this.cost
    return total > reported && !isInDoubt ? total - reported : undefined
  }

  private sendEstimate(): void {
    const tokens = this.estimate?.total ?? NO_TOKENS
    const usage = { model: this.model, ...tokens, cost: this.unreportedCost(), provisional: true }
    if (this.sent === JSON.stringify(usage) || (tokens.inputTokens === 0 && !usage.cost)) return
    this.sent = JSON.stringify(usage)
    this.report(usage)
  }
}
