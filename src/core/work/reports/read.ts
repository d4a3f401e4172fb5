import type { Step, Thread } from '../../../store/models.js'
import { topic } from '../../events/routing.js'
import type { LiveCall } from '../../events/subscriber.js'
import { waitUntil, type Waited } from '../../events/wait.js'
import { View } from '../../identity/view.js'
import type { Maybe } from '../../input/checks.js'
import { checkPage, pageSize, toPage, type Page, type PageArgs } from '../../input/paging.js'
import type { Call } from '../../operations/call.js'
import { stepStateOf } from '../attempts/step-state.js'

/** A visible thread's steps in the order in which they began. A cursor is a step's sequence. */
export async function readSteps({ find, limits }: Call, threadId: string, args: PageArgs): Promise<Page<Step>> {
  const paging = checkPage(limits, args, /^\d{1,9}$/)
  const bound = (cursor: Maybe<string>): number | undefined => (cursor == null ? undefined : Number(cursor))
  const steps = await find('Step', {
    where: { threadId, sequence: { gt: bound(args.after), lt: bound(args.before) } },
    orderBy: { sequence: paging.backward ? 'desc' : 'asc' },
    take: paging.size + 1,
  })
  return toPage(steps, args, paging, ({ sequence }) => String(sequence))
}

export interface StepChanges {
  thread: Thread
  steps: Step[]
}

/** Gives the steps that have changed since a version, in the order of their last changes. */
export function waitForSteps(
  call: LiveCall,
  args: { id: string; after?: Maybe<number>; first?: Maybe<number>; seconds?: Maybe<number> },
): Promise<Waited<StepChanges>> {
  const take = pageSize(call.limits, args.first)
  const after = args.after ?? 0
  return waitUntil(call, {
    seconds: args.seconds,
    wokenAs: args.id,
    topics: [topic.changed(args.id)],
    async look() {
      const thread = await new View(call).require('thread', args.id)
      const { version, running } = stepStateOf(thread)
      const where = { threadId: thread.id, version: { gt: after } }
      const steps = version > after ? await call.find('Step', { where, orderBy: { version: 'asc' }, take }) : []
      return { value: { thread, steps }, ready: version > after || (thread.status !== 'ACTIVE' && running === 0) }
    },
  })
}
