// What the host writes in a thread when a handler has returned or thrown.
import { hasCode, ignoring } from '../base/errors.js'
import type { Turn } from './turn.js'

/** Refusals that mean that the thread or question has moved on. They are logged, and are no failure. */
const overtaken = ignoring('THREAD_CLOSED', 'CONFLICT')

/** Also waits for the writes that the handler did not, and throws if one of them is refused. */
export async function sendReply(turn: Turn, content: unknown): Promise<void> {
  await turn.flush().catch((error: unknown) => explain(turn, error))
  if (content == null || turn.finished) return
  if (typeof content !== 'string')
    throw new TypeError(`A handler must return text or nothing, not a value of type ${typeof content}.`)
  // One key whatever the text: a turn that is repeated after its reply was stored adds no second one.
  const idempotencyKey = `${turn.id}:reply`
  const sending =
    turn.message.type === 'DELEGATION'
      ? turn.complete(content, { idempotencyKey })
      : turn.send({ type: turn.question ? 'ANSWER' : 'CHAT', askId: turn.question?.id, content, idempotencyKey })
  await sending.catch((error: unknown) => explain(turn, error))
}

/** A task fails. After any other message the thread goes on, with the error in it. */
export async function reportFailure(turn: Turn, agent: string, why: string): Promise<void> {
  const { thread, message } = turn
  await turn.flush().catch(() => {})
  const content = `${agent} could not handle message ${message.sequence}: ${why}`
  const reporting =
    message.type === 'DELEGATION' && !turn.finished
      ? turn.fail(why)
      : !thread.child
        ? turn.send({ type: 'ERROR', content })
        : thread.child.name === agent
          ? turn.send({ type: 'ERROR', content, ask: { blocking: false } })
          : turn.say(content)
  await reporting.catch((error: unknown) => {
    if (hasCode(error, 'TURN_LIMIT')) return turn.status(content).catch(overtaken)
    return overtaken(error)
  })
}

/** A status is all that a conversation takes from an agent at its turn limit. */
async function explain(turn: Turn, error: unknown): Promise<void> {
  if (hasCode(error, 'TURN_LIMIT')) await turn.status(`A reply was refused. ${error.message}`).catch(overtaken)
  else overtaken(error)
}
