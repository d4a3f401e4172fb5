// What the next post holds. A chat takes one a second, so one post has to cover all that has gathered meanwhile.
import { View } from '../../core/identity/view.js'
import type { Call } from '../../core/operations/call.js'
import type { Event, EventKind, InboxReason, Webhook } from '../../store/models.js'
import { eventOf, factsOf, type Notification } from './notification.js'
import { readPending, type Pending } from './pending.js'

const TOLD_IN_A_POST = 10
/** Ten seconds of posts. With more than this waiting, what needs no person is only counted. */
const MAX_BACKLOG = 100
const COVERED_BY_A_POST = 5000

const FOR_PEOPLE: ReadonlySet<EventKind | InboxReason> = new Set([
  'ITEM_UNDELIVERABLE',
  'QUOTA_NEARED',
  'QUOTA_REACHED',
  'RETENTION_FAILED',
  'REVIEW',
  'UNDELIVERABLE',
  'STORAGE',
] as const)

export interface Post {
  /** It covers everything from the one to the other. */
  first: Event
  last: Event
  notification: Notification
}

/** Undefined if nothing is waiting. */
export async function nextDigest(call: Call, webhook: Webhook): Promise<Post | undefined> {
  // After a refusal the events go singly, so that only one that is at fault is skipped.
  const { pending } = await readPending(call, webhook, webhook.refusalCount > 0 ? 1 : MAX_BACKLOG + 1)
  if (pending.length <= MAX_BACKLOG) return postOf(call, pending.slice(0, TOLD_IN_A_POST))
  const { pending: backlog } = await readPending(call, webhook, COVERED_BY_A_POST)
  const urgent = await needingPeople(call, backlog)
  const next = urgent[TOLD_IN_A_POST]
  return postOf(call, next ? backlog.slice(0, backlog.indexOf(next)) : backlog, urgent.slice(0, TOLD_IN_A_POST))
}

export async function postOf(call: Call, covered: Pending[], told = covered): Promise<Post | undefined> {
  const [oldest, newest] = [covered[0], covered.at(-1)]
  if (!oldest || !newest) return undefined
  const view = new View(call)
  const [first, last] = await Promise.all([eventOf(view, oldest), eventOf(view, newest)])
  if (oldest === newest) return { first, last, notification: { at: first.at, event: await factsOf(view, oldest) } }
  const events = await Promise.all(told.map((pending) => factsOf(view, pending)))
  const counts: Record<string, number> = {}
  for (const kind of covered.filter((pending) => !told.includes(pending)).map(kindOf))
    counts[kind] = (counts[kind] ?? 0) + 1
  return {
    first,
    last,
    notification: { at: last.at, digest: { workspace: call.caller.workspaceName, events, counts } },
  }
}

function kindOf(pending: Pending): EventKind | InboxReason {
  return 'item' in pending ? pending.item.reason : pending.event.kind
}

function subjectOf(pending: Pending): string {
  return ('item' in pending ? pending.item : pending.event).subjectId ?? ''
}

/** Alerts, and the asks that still wait for a person. */
async function needingPeople({ find, caller: { workspaceId } }: Call, backlog: Pending[]): Promise<Pending[]> {
  const people = await find('Actor', { where: { workspaceId, kind: 'PERSON' }, select: { id: true } })
  const asks = await find('Ask', {
    where: {
      workspaceId,
      status: { in: ['OPEN', 'ESCALATED'] },
      OR: [{ status: 'ESCALATED' }, { needsApproval: true }, { toId: { in: people.map(({ id }) => id) } }],
    },
    select: { id: true, messageId: true },
  })
  const waiting = new Set(asks.flatMap(({ id, messageId }) => [id, messageId]))
  return backlog.filter((pending) => FOR_PEOPLE.has(kindOf(pending)) || waiting.has(subjectOf(pending)))
}
