import type { Message } from '../client/base/types.js'
import type { Turn } from '../client/host/turn.js'

/** A program remembers nothing, so work that was sent back gets all that has been said to it, and not only the latest. */
export async function briefingOf(turn: Turn, again: boolean): Promise<{ task: Message; said: Message[] }> {
  if (turn.kind === 'TASK' && !again) return { task: turn.message, said: [] }
  const [task, ...rest] = await turn.history()
  const me = turn.thread.child?.name
  const said = rest.filter(({ type, from, to }) => type === 'CHAT' && from.name !== me && (to?.name ?? me) === me)
  return { task: task!, said }
}
