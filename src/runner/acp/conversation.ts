// Prompts one process of an agent until it has a result, and interrupts it when it has to hear something or stop.
import { setImmediate as nextTurn } from 'node:timers/promises'
import * as acp from '@agentclientprotocol/sdk/unstable'
import { linked, onAbort } from '../../client/base/signals.js'
import type { Message } from '../../client/base/types.js'
import { describe } from '../../client/host/options.js'
import { at } from '../loose.js'
import type { Activity } from './activity.js'
import type { Brief, Prompt } from './brief.js'
import type { Call } from './calls.js'
import type { Link, Listener } from './link.js'
import type { Meter } from './meter.js'
import { GO_ON } from './prompts.js'
import type { Session } from './session.js'

export interface Parts {
  link: Link
  session: Session
  brief: Brief
  activity: Activity
  meter: Meter
  folder: string
  signal: AbortSignal
  /** Resolves to nothing if the call may go ahead. */
  whyNotAllowed(call: Call, signal: AbortSignal): Promise<string | undefined>
}

/** How long a cancelled agent has to say so, and what it used, before its process is ended. */
const CANCEL_MS = 3000

export class Conversation implements Listener {
  /** Aborts when the prompt in hand is interrupted or over. */
  private prompting = new AbortController()
  /** What the prompt in hand said, until the agent shows that it has taken that in. */
  private unheard: Message[] | undefined
  /** Guidance that was slipped into the prompt in hand. An interrupted agent may not have got to it. */
  private steered: Message[] = []
  private steering: Promise<void> = Promise.resolve()

  constructor(private readonly parts: Parts) {
    this.prompting.abort()
  }

  /** Resolves to why the agent stopped, or to nothing if another process has to go on. */
  async run(): Promise<acp.StopReason | undefined> {
    const { link, session, brief, activity, folder, signal } = this.parts
    const { turn } = brief
    let next = await brief.opening(session, folder)
    link.listener = this
    brief.onGuidance = () => this.steer()
    for (;;) {
      if (turn?.paused) return undefined
      const { reason, interrupted } = await this.prompt(next)
      signal.throwIfAborted()
      if (!reason) return undefined
      // It may have finished just as it was told to stop.
      const isDone = reason === 'end_turn' && (!interrupted || (activity.text !== '' && !activity.isInCall))
      activity.endCalls()
      if (!isDone && !interrupted) return reason
      if (isDone && !interrupted) brief.markHeard(session.id, this.steered.splice(0))
      if (isDone && this.steered.length + brief.notes.length === 0 && !brief.hasGuidance) return reason
      // Only ending its process stops all that an agent has started. One that would forget its session is suspended.
      if (turn?.paused) {
        if (session.canResume) return undefined
        link.program.setSuspended(true)
        await turn.resumed()
        link.program.setSuspended(false)
      }
      const { text, messages } = await brief.guidance(folder, this.steered.splice(0))
      next = { text: [!isDone && GO_ON, text].filter(Boolean).join('\n\n'), messages }
    }
  }

  update(update: acp.SessionUpdate): void {
    const { activity, brief, session } = this.parts
    this.parts.meter.hear(update)
    activity.hear(update)
    if (!this.unheard || !/^(agent_|tool_call)/.test(update.sessionUpdate)) return
    brief.markHeard(session.id, this.unheard)
    this.unheard = undefined
  }

  async permission(
    request: acp.RequestPermissionRequest,
    withdrawn: AbortSignal,
  ): Promise<acp.RequestPermissionOutcome> {
    const { activity, brief, whyNotAllowed } = this.parts
    const { prompting } = this
    // What was said of the call just before may not have been handled yet.
    await nextTurn()
    const call = activity.track(request.toolCall)
    // The report of this step may be what reaches a budget.
    await brief.turn?.flush().catch(() => {})
    // Never "always", which an agent would keep in its own settings, beyond this task.
    const choose = (kind: acp.PermissionOptionKind): acp.RequestPermissionOutcome => {
      const option = request.options.find((one) => one.kind === kind)
      return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' }
    }
    const refusal = await linked([prompting.signal, withdrawn], ({ signal }) => whyNotAllowed(call, signal)).catch(
      (error: unknown) => `Your request to use a tool could not be put to a person. ${describe(error)}`,
    )
    if (prompting.signal.aborted || withdrawn.aborted) return { outcome: 'cancelled' }
    if (refusal === undefined) return choose('allow_once')
    // An answer has no room for a reason, so that goes in a prompt of its own. Cancelling first keeps the agent from
    // trying another way before it has heard it.
    brief.notes.push(refusal)
    prompting.abort()
    return choose('reject_once')
  }

  /** There is no `reason` if the agent would not stop. */
  private async prompt({ text, messages }: Prompt): Promise<{ reason?: acp.StopReason; interrupted: boolean }> {
    const { link, session, brief, activity, signal } = this.parts
    signal.throwIfAborted()
    const prompting = (this.prompting = new AbortController())
    const whole = [text, ...brief.notes.splice(0)].filter(Boolean).join('\n\n')
    this.unheard = messages
    activity.reset()
    this.parts.meter.begin(whole)
    const answer = link.agent.request('session/prompt', {
      sessionId: session.id,
      prompt: [{ type: 'text', text: whole }],
    })
    brief.markGiven(messages)
    if (brief.hasGuidance) this.steer()

    let timer: NodeJS.Timeout | undefined
    const releases = [onAbort(signal, () => prompting.abort())]
    if (brief.turn) releases.push(brief.turn.onPause((paused) => paused && prompting.abort()))
    const givenUp = new Promise<undefined>((resolve) => {
      const cancel = (): void => {
        link.agent.notify('session/cancel', { sessionId: session.id }).catch(() => {})
        timer = setTimeout(() => resolve(undefined), CANCEL_MS)
      }
      releases.push(onAbort(prompting.signal, cancel))
    })
    let response: acp.PromptResponse | undefined
    try {
      response = await Promise.race([answer, givenUp]).catch((error: unknown) => {
        // Some agents answer a cancellation with an error, or by ending.
        if (!prompting.signal.aborted) throw error
        return link.closed ? undefined : { stopReason: 'cancelled' as const }
      })
      await nextTurn()
      return { reason: response?.stopReason, interrupted: prompting.signal.aborted }
    } finally {
      clearTimeout(timer)
      for (const release of releases) release()
      prompting.abort()
      this.parts.meter.end(response)
      await this.steering
    }
  }

  /** Gives the agent its guidance in mid-turn, or else interrupts it, so that the next prompt can. */
  private steer(): void {
    const { link, session, brief, folder } = this.parts
    const { prompting } = this
    const inject = async (): Promise<void> => {
      if (prompting.signal.aborted || !brief.hasGuidance) return
      if (!session.canSteer) return prompting.abort()
      const { text, messages } = await brief.guidance(folder)
      const request = link.agent.request('_session/steering', {
        sessionId: session.id,
        prompt: [{ type: 'text', text }],
        _meta: { steering: { idleBehavior: 'promptRequired' } },
      })
      if (at(await link.setUp(request, prompting.signal), 'outcome') !== 'injected') return prompting.abort()
      this.steered.push(...messages)
      brief.markGiven(messages)
    }
    this.steering = this.steering.then(inject).catch(() => prompting.abort())
  }
}
