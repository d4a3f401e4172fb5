// Reads that take more than one request: whole lists, and waits for an ask or stage.
import { found, ignoring } from '../base/errors.js'
import type { Ask, Stage, Thread } from '../base/types.js'
import * as api from '../generated/operations.js'
import type { Connection } from './connection.js'

interface Page<T> {
  nodes: T[]
  pageInfo: api.PageFragment
}

/** It stops early once it has more than `enough`. */
export async function allPages<T>(
  read: (after: string | null | undefined) => Promise<Page<T>>,
  enough = Infinity,
): Promise<T[]> {
  const all: T[] = []
  for (let page = await read(undefined); ; page = await read(page.pageInfo.endCursor)) {
    all.push(...page.nodes)
    if (!page.pageInfo.hasNextPage || all.length > enough) return all
  }
}

export async function readThread(connection: Connection, id: string, signal?: AbortSignal): Promise<Thread> {
  const { thread } = await connection.request(api.ReadThreadDocument, { id }, { signal })
  return withPriorResults(connection, found(thread, 'thread', id), signal)
}

/** Adds those of the thread's prior results that did not fit into the answer that it came in. */
export async function withPriorResults<T extends Thread>(
  connection: Connection,
  thread: T,
  signal?: AbortSignal,
): Promise<T> {
  const { id, priorResults } = thread
  while (priorResults.length < thread.priorResultCount) {
    const read = await connection.request(api.ReadPriorResultsDocument, { id, from: priorResults.length }, { signal })
    // The thread, or one of the stage before, has been deleted in the meantime.
    if (!read.thread?.priorResults.length) break
    priorResults.push(...read.thread.priorResults)
  }
  return thread
}

export async function readStageThreads(
  connection: Connection,
  id: string,
  signal?: AbortSignal,
  enough?: number,
): Promise<Thread[]> {
  const threads = await allPages(async (after) => {
    const { stage } = await connection.request(api.StageThreadsDocument, { id, after }, { signal })
    return found(stage, 'stage', id).threads
  }, enough)
  for (const thread of threads) await withPriorResults(connection, thread, signal)
  return threads
}

export async function readAsk(connection: Connection, id: string, signal?: AbortSignal): Promise<Ask> {
  return found((await connection.request(api.ReadAskDocument, { id }, { signal })).ask, 'ask', id)
}

export function isOpen({ status }: Pick<Ask, 'status'>): boolean {
  return status === 'OPEN' || status === 'ESCALATED'
}

/** Takes what has just been read out of the inbox. */
export async function acknowledgeAbout(connection: Connection, ids: string[], signal?: AbortSignal): Promise<void> {
  for (let start = 0; start < ids.length; start += 100)
    await connection.request(
      api.AcknowledgeAboutDocument,
      { input: { ids: ids.slice(start, start + 100) } },
      { signal },
    )
}

// These follow the log. The server's own waits return at once for as long as somebody is blocked on the caller.

export async function waitForAsk(connection: Connection, id: string, signal?: AbortSignal): Promise<Ask> {
  for (;;) {
    const { cursor: after, ask: read } = await connection.request(api.ReadAskDocument, { id }, { signal })
    const ask = found(read, 'ask', id)
    if (!isOpen(ask)) return ask
    const threadId = ask.thread?.id
    // A thread's stream also ends when the asker is shut out of it, and will see no resolution.
    await (
      ask.__typename === 'Question' && threadId
        ? questionChange(connection, id, { threadId, after }, signal)
        : change(connection, id, { filter: { kinds: ['ASK_RESOLVED'], threadId }, after }, signal)
    ).catch(ignoring('CURSOR_EXPIRED'))
  }
}

export async function waitForStage(
  connection: Connection,
  id: string,
  isReady: (stage: Stage) => boolean,
  signal?: AbortSignal,
): Promise<Stage> {
  for (;;) {
    const { cursor: after, stage: read } = await connection.request(api.ReadStageDocument, { id }, { signal })
    const stage = found(read, 'stage', id)
    if (isReady(stage)) return stage
    const filter: api.EventFilter = { kinds: ['STAGE_STARTED', 'STAGE_FINISHED'], run: stage.run.key }
    await change(connection, id, { filter, after }, signal).catch(ignoring('CURSOR_EXPIRED'))
  }
}

async function change(
  connection: Connection,
  id: string,
  variables: api.ChangesSubscriptionVariables,
  signal: AbortSignal | undefined,
): Promise<void> {
  const changes = connection.follow(api.ChangesDocument, variables, { signal, cursorOf: ({ events }) => events.cursor })
  for await (const { events: event } of changes)
    if (('ask' in event && event.ask?.id === id) || ('stage' in event && event.stage?.id === id)) return
}

async function questionChange(
  connection: Connection,
  id: string,
  variables: api.ThreadNeedsSubscriptionVariables,
  signal: AbortSignal | undefined,
): Promise<void> {
  for await (const { threadEvents: event } of threadNeeds(connection, variables, signal))
    if ('ask' in event && event.ask?.id === id) return
}

export function threadNeeds(
  connection: Connection,
  variables: api.ThreadNeedsSubscriptionVariables,
  signal: AbortSignal | undefined,
): AsyncIterable<api.ThreadNeedsSubscription> {
  return connection.follow(api.ThreadNeedsDocument, variables, {
    signal,
    cursorOf: ({ threadEvents }) => threadEvents.cursor,
  })
}
