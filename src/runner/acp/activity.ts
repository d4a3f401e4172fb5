// Follows what an agent says and does, and reports it as drafts, progress and steps.
import { randomUUID } from 'node:crypto'
import type { PlanEntry, SessionUpdate } from '@agentclientprotocol/sdk/unstable'
import type { Turn } from '../../client/host/turn.js'
import { textAt } from '../loose.js'
import { merged, textOf, type Call } from './calls.js'
import { isTask } from './prompts.js'
import { outputAdded, stepOf } from './steps.js'

const STATUS_LENGTH = 500
/** An agent may say more about a call that has ended, but not this many calls later. */
const KEPT_CALLS = 100

export function hasEnded({ status }: Call): boolean {
  return status === 'completed' || status === 'failed'
}

export class Activity {
  /** What it has said since its last tool call. */
  text = ''
  /** Codex tells of a failed request to its model as a reply, and only this sets that apart from a result. */
  broken = false
  /** Whether it has said or done anything. */
  begun = false
  private readonly calls = new Map<string, Call>()
  /** Another process of the same attempt may number its calls from the start. */
  private readonly prefix = randomUUID().slice(0, 8)
  private messageId: string | null | undefined
  private drafted = false
  private plan = ''

  constructor(
    private readonly turn: Turn | undefined,
    private readonly maxLength: number,
  ) {}

  get isInCall(): boolean {
    return ![...this.calls.values()].every(hasEnded)
  }

  hear(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk') this.say(textOf(update.content), update.messageId)
    else if (update.sessionUpdate === 'agent_thought_chunk') this.turn?.active()
    else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') this.track(update)
    else if (update.sessionUpdate === 'plan') this.showPlan(update.entries)
    else this.broken ||= textAt(update._meta, 'codex', 'threadStatus', 'type') === 'systemError'
  }

  /** Gives all that is known of the call. */
  track(update: Call): Call {
    const id = update.toolCallId
    const before = this.calls.get(id)
    const call = merged(before, update)
    if (!before) {
      this.begun = true
      if (this.text.trim()) this.turn?.active(this.text.trim().slice(-STATUS_LENGTH).toWellFormed())
      this.text = ''
      for (const [old, one] of this.calls) if (this.calls.size > KEPT_CALLS && hasEnded(one)) this.calls.delete(old)
    }
    this.calls.set(id, call)
    void this.turn?.step({ key: this.keyOf(id), ...stepOf(call, before), appendOutput: outputAdded(update) })
    return call
  }

  /** For the start of a prompt. */
  reset(): void {
    this.text = ''
    this.broken = false
  }

  /** For the end of a prompt, which no call outlasts. */
  endCalls(): void {
    for (const [id, call] of this.calls) {
      if (hasEnded(call)) continue
      this.calls.set(id, { ...call, status: 'failed' })
      void this.turn?.step({ key: this.keyOf(id), status: 'CANCELLED' })
    }
  }

  private keyOf(id: string): string {
    return `${this.prefix}:${id.slice(-100)}`
  }

  private say(delta: string, messageId: string | null | undefined): void {
    if (!delta || this.text.length > this.maxLength) return
    const isNew = this.text === '' || messageId !== this.messageId
    this.turn?.draft(isNew && this.drafted ? `\n\n${delta}` : delta).catch(() => {})
    this.text += isNew && this.text ? `\n\n${delta}` : delta
    this.messageId = messageId
    this.begun = this.drafted = true
  }

  private showPlan(entries: PlanEntry[]): void {
    const done = entries.filter(({ status }) => status === 'completed').length
    const next =
      entries.find(({ status }) => status === 'in_progress') ?? entries.find(({ status }) => status === 'pending')
    const plan = `${done} of ${entries.length} done${next ? `. Now: ${next.content.slice(0, STATUS_LENGTH)}` : '.'}`
    if (entries.length === 0 || plan === this.plan || !this.turn || !isTask(this.turn)) return
    this.plan = plan
    void this.turn.status(plan.toWellFormed(), { progress: (100 * done) / entries.length })
  }
}
