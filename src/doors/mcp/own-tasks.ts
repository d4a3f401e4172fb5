// A request brings no work in hand, so the caller's task is found from what is stored.
import { invalid } from '../../base/errors.js'
import { View } from '../../core/identity/view.js'
import { operation } from '../../core/operations/operation.js'
import { asRefusal } from '../../core/operations/refusals.js'
import { takeUp } from '../../core/work/attempts/attempt.js'
import { stateOf } from '../../core/work/threads/state.js'
import { literal } from '../../protocol/tools/framing.js'
import type { ApiCall, ApiView } from '../../services/services.js'
import { LIVE } from '../../store/imported.js'
import type { Thread } from '../../store/models.js'
import { NO_TASK } from './definitions.js'

const MAX_LISTED = 5

/** The task that a delegation or ask is part of. Left untied, it would outlive the task and escape its grants. */
export async function taskFor(
  call: ApiCall,
  field: string,
  given: string | undefined,
  causedBy?: string,
): Promise<string | undefined> {
  if (given && given !== NO_TASK) return given
  // Core puts what is done with an attempt's token inside that attempt's thread.
  if (given || call.caller.attempt) return undefined
  const mine = { childId: call.caller.id, status: 'ACTIVE' } as const
  if (causedBy) {
    // Passing a child's question up is part of the task in which that child was given its own.
    const view = new View(call)
    const inner = await view.find('thread', (await view.find('ask', causedBy))?.threadId)
    const outer = await view.find('thread', inner?.outerThreadId)
    return outer?.childId === mine.childId && outer.status === mine.status ? outer.id : undefined
  }
  const tasks = await call.reader.thread.findMany({
    where: { ...mine, ...LIVE },
    select: { id: true, title: true },
    orderBy: { id: 'asc' },
    take: MAX_LISTED,
  })
  if (tasks.length <= 1) return tasks[0]?.id
  const listed = tasks.map(({ id, title }) => `${id} ${literal(title)}`).join(', ')
  throw invalid(
    `You have several tasks. Give as ${field} the one that this is for, or "${NO_TASK}". Among them: ${listed}.`,
  )
}

/** Undefined for a thread that the caller cannot see, which is for core to refuse. */
export async function isOwnTask(call: ApiCall, threadId: string): Promise<boolean | undefined> {
  const thread = await new View(call).find('thread', threadId)
  return thread ? thread.childId === call.caller.id : undefined
}

/** A child that names no attempt is on the first, so that work from before a restart is shut out without its help. */
export async function attemptIn(
  call: ApiCall,
  threadId: string | undefined,
  given?: number,
): Promise<number | undefined> {
  if (threadId === undefined || call.caller.attempt) return undefined
  return given ?? ((await isOwnTask(call, threadId)) ? 1 : undefined)
}

/** The same, for a call that only a child makes. An attempt's token names its own attempt. */
export function firstAttempt({ caller }: ApiCall): number | undefined {
  return caller.attempt ? undefined : 1
}

const takeUpShown = operation<{ threadId: string }, void>('takeUpShown', ({ threadId }) => ({
  async run(tx, me) {
    if ((await tx.workersOf.get(me.id)).length === 0) await takeUp(tx, await tx.threads.require(threadId), me.id)
  },
}))

/** A model that has been shown its task is at work on it, and is held to its grants, unless the agent's workers are. */
export async function noteShownTask({ call }: ApiView, thread: Thread): Promise<void> {
  if (thread.childId !== call.caller.id || stateOf(thread) !== 'QUEUED') return
  // The read must succeed on a full disk too.
  await takeUpShown(call, { threadId: thread.id }).catch((error: unknown) => asRefusal(error, call.log))
}
