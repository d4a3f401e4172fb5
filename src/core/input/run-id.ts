import { createHash } from 'node:crypto'
import { cleanText } from './text.js'

/** Derived from the key, so that a run can be named in a filter before it exists. */
export function runIdOf(workspaceId: string, key: string): string {
  return `run_${createHash('sha256')
    .update(`${workspaceId}:${cleanText(key).trim()}`)
    .digest('hex')
    .slice(0, 22)}`
}
