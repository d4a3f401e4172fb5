// A thread can have any number of steps, so they are read in three layers: an outline, a page of lines, and one's texts.
import { useEffect, useRef, useSyncExternalStore } from 'react'
import { hasCode } from '../../client/base/errors.js'
import { pause } from '../../client/base/signals.js'
import { refreshWhere } from '../api/cache'
import { useLiveRead, type Loading } from '../api/hooks'
import { request, wait } from '../api/request'
import {
  StepChangesDocument,
  StepGroupsDocument,
  StepsDocument,
  StepTextsDocument,
  type StepGroupFragment,
  type StepLineFragment,
  type StepTextsQuery,
} from '../generated/operations'

/** However fast an agent works, its steps are read again no more often than this. */
const REST_MS = 750
const RETRY_MS = 3000
const MAX_GROUPS = 500
const PAGE = 50

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

/** Steps make no events. A wait holds one of the browser's six connections to a host, so a hidden tab makes none. */
function useStepChanges(id: string): void {
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden)
  useEffect(() => {
    if (hidden) return
    const leaving = new AbortController()
    const { signal } = leaving
    async function watch(): Promise<void> {
      let after = 0
      while (!signal.aborted) {
        // A wait that fails is made again. The page's own read of the thread tells of what is wrong.
        const changes = await wait(StepChangesDocument, { id, after }, signal).catch(() => undefined)
        const { outcome, thread } = changes?.waitForSteps ?? {}
        if (thread && thread.stepVersion !== after) refreshWhere(({ queryKey }) => queryKey[0] === 'StepGroups')
        else if (outcome === 'READY') return
        after = thread?.stepVersion ?? after
        await pause(thread ? REST_MS : RETRY_MS, signal).catch(() => {})
      }
    }
    void watch()
    return () => leaving.abort()
  }, [id, hidden])
}

/**
 * The outline of the steps that follow the messages in a range, and of the last that came before. With no `toMessage`
 * it goes on to the end.
 */
export function useStepGroups(id: string, fromMessage: number, toMessage?: number): Loading<StepGroupFragment[]> {
  useStepChanges(id)
  const range = {
    id,
    fromMessage,
    toMessage,
    messageBefore: fromMessage - 1,
    earlier: fromMessage > 1,
    last: MAX_GROUPS,
  }
  async function read(): Promise<StepGroupFragment[]> {
    const { thread } = await request(StepGroupsDocument, range)
    return [...(thread?.earlier ?? []), ...(thread?.stepGroups ?? [])]
  }
  return useLiveRead(['StepGroups', range], read, { keep: true })
}

/** Reads again, at a bounded rate, whenever `version` changes. */
function useVersioned<Result>(key: unknown[], version: number, read: () => Promise<Result>): Loading<Result> {
  const query = useLiveRead(key, read, { keep: true })
  const known = useRef(version)
  const name = JSON.stringify(key)
  useEffect(() => {
    if (known.current !== version) refreshWhere(({ queryKey }) => JSON.stringify(queryKey) === name)
    known.current = version
  }, [name, version])
  return query
}

/** Which of a group's steps to show. With neither bound they are its latest, and follow its end. */
export interface Stretch {
  after?: number
  before?: number
  onlyFailed?: boolean
}

export interface StepPage {
  steps: StepLineFragment[]
  earlier: boolean
  later: boolean
}

export function useSteps(id: string, group: StepGroupFragment, stretch: Stretch): Loading<StepPage> {
  const [start, end] = [group.firstSequence - 1, group.latest.sequence + 1]
  return useVersioned(['Steps', id, start, stretch], group.version, async () => {
    const { after = start, before = end, onlyFailed } = stretch
    const forward = stretch.after !== undefined
    const { thread } = await request(StepsDocument, {
      id,
      status: onlyFailed ? 'FAILED' : undefined,
      after: String(after),
      before: String(before),
      // A page that was full when the reader stopped at it still has room to grow.
      ...(forward ? { first: 2 * PAGE } : { last: PAGE }),
    })
    return {
      steps: thread?.steps.nodes ?? [],
      earlier: forward ? after > start : !!thread?.steps.pageInfo.hasPreviousPage,
      later: forward ? !!thread?.steps.pageInfo.hasNextPage : before < end,
    }
  })
}

export type StepTexts = Extract<StepTextsQuery['node'], { __typename: 'Step' }>

export function useStepTexts({ id, version }: StepLineFragment): Loading<StepTexts | null> {
  return useVersioned(['StepTexts', id], version, async () => {
    const read = (): Promise<StepTextsQuery> => request(StepTextsDocument, { id })
    // The server refuses a long text that grows while it is being read.
    const { node } = await read().catch((error: Error) =>
      hasCode(error, 'UNAVAILABLE') ? read() : Promise.reject(error),
    )
    return node?.__typename === 'Step' ? node : null
  })
}
