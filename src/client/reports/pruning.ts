// Words for what retention prunes and holds, which the command line and the dashboard share.
import { counted } from './counted.js'

/** Such as "2 threads, 1 stage". Nouns with a count of 0 are left out. */
export function listing(counts: Record<string, number>): string {
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun))
    .join(', ')
}

export function prunedIn(
  report: Record<'threads' | 'consultations' | 'stages' | 'events' | 'idempotencyKeys', number>,
): string {
  const { threads, consultations, stages, events, idempotencyKeys } = report
  return (
    listing({
      thread: threads,
      consultation: consultations,
      stage: stages,
      event: events,
      'idempotency key': idempotencyKeys,
    }) || 'nothing'
  )
}
