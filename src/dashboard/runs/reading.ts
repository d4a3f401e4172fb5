// The threads and stages that a run's timeline and graph are drawn from.
import { readUpTo, useLiveRead, type Loading } from '../api/hooks'
import { request } from '../api/request'
import {
  RunAsksDocument,
  RunStagesDocument,
  RunThreadsDocument,
  type RunAskFragment,
  type RunQuery,
  type RunStageFragment,
  type RunThreadFragment,
  type ThreadStatus,
} from '../generated/operations'
import { outlineOf, type Branch } from './outline'

export type Run = Extract<RunQuery['node'], { __typename: 'Run' }>

export interface Work {
  root: Branch
  threads: RunThreadFragment[]
  stages: RunStageFragment[]
  asks: RunAskFragment[]
  /** Whether the run has more threads or stages than these. */
  partial: boolean
}

const MOST = 1000
const PAGE = 250

/** Each has room of its own, so that finished work cannot push out the rest. A thread that ends meanwhile is in a later one. */
const GROUPS: ThreadStatus[][] = [['ACTIVE'], ['FAILED', 'TIMEOUT'], ['COMPLETED', 'ABANDONED']]

async function readWork(key: string): Promise<Work> {
  const found = new Map<string, RunThreadFragment>()
  let partial = false
  for (const status of GROUPS) {
    const { nodes, more } = await readUpTo(MOST, async (after, left) => {
      const variables = { filter: { run: key, status }, after, first: Math.min(left, PAGE) }
      return (await request(RunThreadsDocument, variables)).threads
    })
    for (const thread of nodes) found.set(thread.id, thread)
    partial ||= more
  }
  const [stages, { asks }] = await Promise.all([
    readUpTo(
      MOST,
      async (after, left) => (await request(RunStagesDocument, { key, after, first: Math.min(left, PAGE) })).stages,
    ),
    request(RunAsksDocument, { key }),
  ])
  const threads = [...found.values()]
  return {
    root: outlineOf(threads, stages.nodes),
    threads,
    stages: stages.nodes,
    asks: asks.nodes,
    partial: partial || stages.more,
  }
}

/** Usage makes no event, so it is polled for: less often in a large run, and not once the threads have ended. */
function secondsToLookAgain({ threads }: Work): number {
  return threads.some(({ status }) => status === 'ACTIVE') ? Math.max(5, threads.length / 50) : 0
}

export function useWork(key: string): Loading<Work> {
  return useLiveRead(['RunWork', { key }], () => readWork(key), { on: 'any', pollSeconds: secondsToLookAgain })
}
