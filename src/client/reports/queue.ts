interface Queued {
  state?: string | null
  queuePosition?: number | null
  /** A person has no `workers`. */
  child?: { name: string; workers?: unknown[] } | null
}

/** Where a queued task stands with its agent's workers, as a sentence. */
export function placeInQueue({ state, queuePosition, child }: Queued): string | undefined {
  if (state !== 'QUEUED' || !child?.workers) return undefined
  const { name, workers } = child
  if (workers.length === 0) return `No worker is connected for ${name}.`
  if (!queuePosition) return undefined
  return `It is number ${queuePosition} in the queue of ${name}, which has ${workers.length} worker${workers.length === 1 ? '' : 's'}.`
}
