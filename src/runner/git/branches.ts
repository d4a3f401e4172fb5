// The names of the branches that Parley makes.
import { createHash } from 'node:crypto'

export const RUN_BRANCHES = 'parley/'
export const TASK_BRANCHES = 'parley-task/'

const MAX_LENGTH = 60

/** A name that git and any file system take. No two texts share one, even where case is ignored. */
export function safeName(text: string): string {
  if (text.length <= MAX_LENGTH && /^[a-z0-9]+([-_][a-z0-9]+)*$/.test(text)) return text
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? ['x']
  return `${words.join('-').slice(0, MAX_LENGTH)}--${createHash('sha256').update(text).digest('hex').slice(0, 10)}`
}

/** Where a run's accepted work lands. */
export function runBranch(runKey: string): string {
  return RUN_BRANCHES + safeName(runKey)
}

/** What the branches of a run's tasks begin with. Each ends in its thread's id. */
export function taskBranches(runKey: string): string {
  return `${TASK_BRANCHES}${safeName(runKey)}/`
}
