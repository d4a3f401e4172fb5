import type { Tx } from '../../store/tx.js'
import { settingsOf } from './settings.js'

/** A quota of 0 is none. */
export function isFull(storedBytes: number, quotaBytes: number): boolean {
  return quotaBytes > 0 && storedBytes >= quotaBytes
}

export function isWorkspaceFull(tx: Tx): boolean {
  return isFull(tx.storedBytes, settingsOf(tx.workspace).quotaBytes)
}
