// No failed read goes unsaid. A view may show its own in place, and the shell tells of the rest.
import { notifyManager, type Query } from '@tanstack/react-query'
import { useLayoutEffect } from 'react'
import { cache } from './cache'
import { useWatched, Watched } from './stored'

const shown = new Watched<Error[]>([])

/** Says that the calling component shows this failure. */
export function useShown(error: Error | null): void {
  useLayoutEffect(() => {
    if (!error) return
    shown.set([...shown.get(), error])
    return () => shown.set(shown.get().toSpliced(shown.get().indexOf(error), 1))
  }, [error])
}

const hasFailed = ({ state }: Query): boolean => state.status === 'error'
const subscribe = (listener: () => void): (() => void) =>
  cache.getQueryCache().subscribe(notifyManager.batchCalls(listener))

/** Why a read of what is on screen has failed, if no view says so. */
export function useUnshownFailure(): Error | undefined {
  const known = useWatched(shown)
  const isUnshown = (query: Query): boolean => hasFailed(query) && !known.includes(query.state.error!)
  const get = (): Error | undefined =>
    cache.getQueryCache().findAll({ type: 'active', predicate: isUnshown })[0]?.state.error ?? undefined
  return useWatched({ subscribe, get })
}

export function retryFailed(): Promise<void> {
  return cache.refetchQueries({ type: 'active', predicate: hasFailed })
}
