import type { Where } from '../../../store/find.js'
import { IMPORTED, LIVE } from '../../../store/imported.js'
import type { Message, Thread, ThreadStatus } from '../../../store/models.js'
import { bytesIn, SLICE_BYTES } from '../../../store/texts.js'
import { idOfName } from '../../identity/directory.js'
import type { View } from '../../identity/view.js'
import { visibleThreads } from '../../identity/visibility.js'
import type { Maybe } from '../../input/checks.js'
import { checkPage, type IdWindow, type Page, type PageArgs } from '../../input/paging.js'
import { runIdOf } from '../../input/run-id.js'
import type { Call } from '../../operations/call.js'

export interface ThreadFilter {
  run?: Maybe<string>
  status?: Maybe<readonly ThreadStatus[]>
  participant?: Maybe<string>
  waitingOn?: Maybe<string>
  needsPerson?: Maybe<boolean>
  stalled?: Maybe<boolean>
  conversation?: Maybe<boolean>
  imported?: Maybe<boolean>
}

const LEFT_TO_PEOPLE: Where<'Thread'> = { status: 'ACTIVE', inReview: true, waitingOnId: null, ...LIVE }
const NOT_LEFT_TO_PEOPLE: Where<'Thread'> = {
  OR: [{ status: { not: 'ACTIVE' } }, { inReview: false }, { waitingOnId: { not: null } }, IMPORTED],
}

export async function threadsWhere(call: Call, filter: Maybe<ThreadFilter>): Promise<Where<'Thread'>> {
  const { run, status, participant, waitingOn, needsPerson, stalled, conversation, imported } = filter ?? {}
  const actorId = await idOfName(call, participant)
  const own: Where<'Thread'> = {
    runId: run == null ? undefined : runIdOf(call.caller.workspaceId, run),
    status: status ? { in: [...new Set(status)] } : undefined,
    participants: actorId ? { some: { actorId, member: true } } : undefined,
    waitingOnId: await idOfName(call, waitingOn),
    stalledAt: stalled == null ? undefined : stalled ? { not: null } : null,
    childId: conversation == null ? undefined : conversation ? null : { not: null },
    ...(imported == null ? {} : imported ? IMPORTED : LIVE),
  }
  const attention = needsPerson == null ? [] : [needsPerson ? LEFT_TO_PEOPLE : NOT_LEFT_TO_PEOPLE]
  return { AND: [visibleThreads(call.caller), own, ...attention] }
}

/**
 * The same page as `window`, by ids where that is quicker. The database would go through the workspace's threads
 * to find one actor's, and so take longer as the history of others grows.
 */
export async function narrowedToActor(
  call: Call,
  filter: Maybe<ThreadFilter>,
  window: IdWindow<Where<'Thread'>>,
): Promise<Where<'Thread'>> {
  const { caller } = call
  const indexed = filter?.run != null || filter?.waitingOn != null || filter?.status?.every((one) => one === 'ACTIVE')
  if (indexed) return window.where
  const actorId = caller.kind === 'AGENT' ? caller.id : await idOfName(call, filter?.participant)
  if (!actorId) return window.where
  const [thread, { id: threadId }] = window.where.AND
  const ties = await call.find('Participant', {
    where: { actorId, threadId, thread },
    select: { threadId: true },
    orderBy: { threadId: window.orderBy.id },
    take: window.take,
  })
  return { id: { in: ties.map((tie) => tie.threadId) } }
}

interface Span {
  threadId: string
  from: number
  to: number
}

/** Three values a span must stay under SQLite's limit for one statement. */
const SPANS_A_QUERY = 250

async function loadSpans({ find }: Call, spans: readonly Span[]): Promise<Message[][]> {
  const rows = await find('Message', {
    where: { OR: spans.map(({ threadId, from, to }) => ({ threadId, sequence: { gte: from, lte: to } })) },
  })
  const byThread = new Map(spans.map(({ threadId }) => [threadId, [] as Message[]]))
  for (const row of rows.sort((a, b) => a.sequence - b.sequence)) byThread.get(row.threadId)?.push(row)
  return spans.map(
    ({ threadId, from, to }) =>
      byThread.get(threadId)?.filter(({ sequence }) => sequence >= from && sequence <= to) ?? [],
  )
}

/** About as much of a thread as one query passes over. */
const SPAN_BYTES = 8 * SLICE_BYTES

/**
 * Sequences have no gaps, so a page is a span worked out from the count, and many threads' pages are one query.
 * In a large thread it is read in slices, and ends once its messages have more than `maxBytes` of text.
 */
export async function pageOfMessages(
  view: View,
  thread: Thread,
  args: PageArgs,
  maxBytes = Infinity,
): Promise<Page<Message>> {
  const { limits, caller, pacer } = view.call
  const { size, backward } = checkPage(limits, args, /^\d{1,9}$/)
  const lowest = Number(args.after ?? 0) + 1
  const highest = Math.min(thread.messageCount, args.before == null ? Infinity : Number(args.before) - 1)
  let from = backward ? Math.max(lowest, highest - size + 1) : lowest
  let to = backward ? highest : Math.min(highest, lowest + size - 1)
  const step = Math.ceil((thread.messageCount * SPAN_BYTES) / (thread.storedBytes + 1))
  let messages: Message[] = []
  for (let done = 0; done <= to - from; done += step) {
    if (done > 0) await pacer.turn(caller.workspaceId)
    const span = backward
      ? { from: Math.max(from, to - done - step + 1), to: to - done }
      : { from: from + done, to: Math.min(to, from + done + step - 1) }
    const slice = await view.loader(loadSpans, SPANS_A_QUERY).load({ threadId: thread.id, ...span })
    messages = backward ? [...slice, ...messages] : [...messages, ...slice]
    if (done + step > to - from || (maxBytes -= bytesIn(...slice)) >= 0) continue
    if (backward) from = span.from
    else to = span.to
  }
  return {
    edges: messages.map((node) => ({ cursor: String(node.sequence), node })),
    hasPreviousPage: from > 1,
    hasNextPage: to < thread.messageCount,
  }
}

export interface TaskResult {
  childId: string
  status: ThreadStatus
  result: string | null
}

async function loadPriorResults({ find }: Call, stageIds: readonly string[]): Promise<TaskResult[][]> {
  const stages = await find('Stage', {
    where: { id: { in: [...stageIds] } },
    select: { id: true, followsStageId: true },
  })
  const prior = new Map(stages.map((stage) => [stage.id, stage.followsStageId]))
  const threads = await find('Thread', {
    where: { stageId: { in: [...prior.values()].filter((id) => id !== null) }, deletedAt: null },
    select: { id: true, stageId: true, childId: true, status: true, result: true },
    orderBy: { id: 'asc' },
  })
  return stageIds.map((id) =>
    threads.flatMap(({ stageId, childId, status, result }) =>
      childId && stageId === prior.get(id) ? [{ childId, status, result }] : [],
    ),
  )
}

/** What the stage before this thread's stage produced. Its owner handed that on, so it is as visible as the thread. */
export function priorResultsOf(view: View, thread: Thread): Promise<TaskResult[]> | TaskResult[] {
  return thread.stageId ? view.loader(loadPriorResults).load(thread.stageId) : []
}
