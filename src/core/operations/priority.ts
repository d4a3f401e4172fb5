import type { Priority } from '../../store/models.js'

/** Most urgent first. An inbox item stores its place in this list, which sorts alike on every database. */
const PRIORITIES: readonly Priority[] = ['URGENT', 'HIGH', 'MEDIUM', 'LOW']

export const RANKS = PRIORITIES.map((_priority, rank) => rank)

export function rankOf(priority: Priority): number {
  return PRIORITIES.indexOf(priority)
}

export function priorityOf(rank: number): Priority {
  return PRIORITIES[rank] ?? 'MEDIUM'
}
