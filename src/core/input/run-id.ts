import { hash } from 'node:crypto'
import { hashedId, randomMark } from '../../base/ids.js'
import { cleanText } from './text.js'

/** The time, a random part, and a check by which no key that a user has chosen is taken for one of these. */
const MADE_KEY = /^(run-([0-9a-f]{9})\w{10})([0-9a-f]{5})$/
const TICK_MS = 64

function checkOf(start: string): string {
  return hash('sha256', start, 'hex').slice(0, 5)
}

/** For a run that was given none. */
export function newRunKey(): string {
  const start = `run-${Math.floor(Date.now() / TICK_MS)
    .toString(16)
    .padStart(9, '0')}${randomMark()}`
  return start + checkOf(start)
}

/**
 * Derived from the key, so that a run can be named in a filter before it exists. The id for a key of the server's own
 * starts with its time, since random ids would put each task on pages of its own in three indexes.
 */
export function runIdOf(workspaceId: string, given: string): string {
  const key = cleanText(given).trim()
  const id = hashedId('run', `${workspaceId}:${key}`)
  const [, start, time, check] = MADE_KEY.exec(key) ?? []
  return start && check === checkOf(start) ? `run_${time}${id.slice(-13)}` : id
}
