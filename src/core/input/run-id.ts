import { hashedId } from '../../base/ids.js'
import { cleanText } from './text.js'

/** Derived from the key, so that a run can be named in a filter before it exists. */
export function runIdOf(workspaceId: string, key: string): string {
  return hashedId('run', `${workspaceId}:${cleanText(key).trim()}`)
}
