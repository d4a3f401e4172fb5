import { invalid } from '../../../base/errors.js'
import type { Actor, Thread } from '../../../store/models.js'
import { findActive } from '../../identity/directory.js'
import { grantsWithin, requireGrantToInvite } from '../../identity/grants.js'
import { requireWriter } from '../../identity/roles.js'
import { settingsOf } from '../../identity/settings.js'
import { checkFilledList, checkRange, MAX_COUNT, type Maybe } from '../../input/checks.js'
import { Once, type Keyed } from '../../operations/idempotency.js'
import { operation } from '../../operations/operation.js'
import { requireRoom } from '../budgets/pauses.js'
import { openThread } from '../threads/open.js'
import { checkBody, post, type BodyInput } from '../threads/post.js'
import { place } from '../threads/runs.js'
import { countTurn } from '../threads/senders.js'

export interface StartConversationInput extends BodyInput, Keyed {
  participants: readonly string[]
  run?: Maybe<string>
  maxAgentTurns?: Maybe<number>
}

export const startConversation = operation<StartConversationInput, Thread>('startConversation', (input, call) => {
  const names = checkFilledList(call.limits, 'participants', input.participants)
  const body = checkBody(call.limits, input)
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
        const placement = await place(tx, me, input)
        const grants = await grantsWithin(tx, me, placement)
        for (const other of others) await requireGrantToInvite(tx, grants, other)
        await requireRoom(tx, me, placement, 1)
        const thread = await openThread(tx, me, [...others], placement, body, { maxAgentTurns })
        countTurn(tx, thread, me, 'CHAT')
        await post(tx, thread, me, body, { type: 'CHAT', toId: null, reason: 'CHAT' })
        return thread
      }),
  }
})
