import { invalid } from '../../../base/errors.js'
import type { Thread } from '../../../store/models.js'
import { lookUpThread } from '../../identity/lookup.js'
import { checkJson, type Maybe } from '../../input/checks.js'
import { operation } from '../../operations/operation.js'
import { actIn } from '../attempts/attempt.js'
import { activate } from '../threads/activate.js'
import { participation } from '../threads/membership.js'

interface SaveCheckpointInput {
  threadId: string
  attempt?: Maybe<number>
  checkpoint?: unknown
}

/** Keeps a small value for the agent's later turns in a thread, on any worker. A restart drops the child's. */
export const saveCheckpoint = operation<SaveCheckpointInput, Thread>('saveCheckpoint', (input, { limits }) => {
  const checkpoint = checkJson(limits, 'checkpoint', input.checkpoint)
  return {
    about: () => ({ thread: input.threadId }),
    async run(tx, me) {
      const thread = await activate(tx, await lookUpThread(tx, me, input.threadId))
      const own = me.kind === 'AGENT' && (await participation(tx, thread, me.id))
      if (!own) throw invalid("A checkpoint is for an agent's turns. Use the token of an agent in this thread.")
      await actIn(tx, thread, me, input.attempt)
      tx.participants.update(own, { checkpoint })
      return thread
    },
  }
})
