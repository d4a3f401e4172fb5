// What a task's delegator has laid down beyond the task itself, and where its result stands under that.
import type { Thread } from '../../../store/models.js'

export const DEFAULT_MAX_ROUNDS = 3

export interface Rules {
  retries?: number
  reviewerIds?: string[]
  maxRounds?: number
  /** In a workflow: its place among its stage's tasks, and a digest of what it was asked. */
  index?: number
  digest?: string
  /** The attempt whose worker has said that only it hands the result in. */
  handsIn?: number
}

export interface Review {
  /** The COMPLETION that was last handed in. */
  resultId: string
  /** How many results have been handed in. */
  results: number
  /** Whose move it is. Null while the work is back with its author. */
  phase: 'REVIEWER' | 'PEOPLE' | 'LANDING' | null
  /** Who has yet to accept it, beginning with the one whose move it is. */
  pendingIds: string[]
  /** The task by which an agent reviews it. */
  taskId?: string
  /** Why people are to decide. */
  why?: string
  /** Whether its author's worker has to land it once it is accepted. */
  lands: boolean
  /** How often reviewers have sent it back, and how often the server has. */
  rounds: number
  bounces: number
}

export function rulesOf({ rules }: Pick<Thread, 'rules'>): Rules {
  return rules === null ? {} : (JSON.parse(rules) as Rules)
}

/** The text to store. */
export function rulesText(rules: Rules): string | null {
  const text = JSON.stringify(rules)
  return text === '{}' ? null : text
}

/** Null until a result has been handed in and kept open. One that was imported in review has none either. */
export function reviewOf({ review }: Pick<Thread, 'review'>): Review | null {
  return review === null ? null : (JSON.parse(review) as Review)
}

/** Whether all that reviews it is its parent, at its child's wish. The parent's chat is then a verdict too. */
export function isPlainReview(thread: Thread): boolean {
  return thread.inReview && !rulesOf(thread).reviewerIds && (reviewOf(thread)?.phase ?? 'REVIEWER') === 'REVIEWER'
}

/** Whose move a thread in review is. Null is any operator's. */
export function moverOf(thread: Thread): string | null {
  const review = reviewOf(thread)
  if (!review) return thread.parentId
  return review.phase === 'LANDING' ? thread.childId : review.phase === 'PEOPLE' ? null : review.pendingIds[0]!
}
