import { invalid, Refusal } from '../../base/errors.js'
import type { Actor, MessageType, Thread } from '../../store/models.js'
import type { Tx } from '../../store/tx.js'
import { requireWriter } from '../access/roles.js'
import { findActive } from '../actors/directory.js'
import { Once, type Keyed } from '../idempotency.js'
import { checkFilledList, checkRange, MAX_COUNT, type Maybe } from '../input.js'
import { operation } from '../operation.js'
import { settingsOf } from '../workspaces/settings.js'
import { checkBody, post, type BodyInput } from './messages.js'
import { openThread } from './open.js'
import { place } from './runs.js'

export interface StartConversationInput extends BodyInput, Keyed {
  participants: readonly string[]
  run?: Maybe<string>
  maxAgentTurns?: Maybe<number>
}

export const startConversation = operation<StartConversationInput, Thread>('startConversation', (input, call) => {
  const names = checkFilledList(call.hub.limits, 'participants', input.participants)
  const body = checkBody(call.hub.limits, input)
  checkRange('maxAgentTurns', input.maxAgentTurns, 1, MAX_COUNT)
  const once = new Once(call, 'startConversation', input)
  return {
    about: (thread) => ({ thread: thread?.id, type: 'CHAT' }),
    run: (tx, me) =>
      once.one(tx, tx.threads, async () => {
        requireWriter(me)
        const others = new Set<Actor>()
        for (const name of names) others.add(await findActive(tx, name))
        others.delete(me)
        if (others.size === 0)
          throw invalid('A conversation needs somebody other than yourself. Name them in participants.')
        const maxAgentTurns = input.maxAgentTurns ?? settingsOf(tx.workspace).maxAgentTurns
        const thread = await openThread(tx, me, [...others], await place(tx, me, input), body, { maxAgentTurns })
        takeTurn(tx, thread, me, 'CHAT')
        await post(tx, thread, me, body, { type: 'CHAT', toId: null, reason: 'CHAT' })
        return thread
      }),
  }
})

/** Keeps agents from talking among themselves for ever. Only conversations have this limit. */
export function takeTurn(tx: Tx, thread: Thread, speaker: Actor, type: MessageType): void {
  if (thread.maxAgentTurns === null || type === 'STATUS') return
  if (speaker.kind === 'AGENT' && thread.agentTurns >= thread.maxAgentTurns) {
    throw new Refusal(
      'TURN_LIMIT',
      `Agents have sent ${thread.agentTurns} messages in a row here. Wait until a person speaks, or consult one.`,
    )
  }
  tx.threads.update(thread, { agentTurns: speaker.kind === 'AGENT' ? thread.agentTurns + 1 : 0 })
}
