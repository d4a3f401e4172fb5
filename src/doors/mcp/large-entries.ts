// A result is small, but its entries are cut from whole texts.
import type { ApiCall } from '../../services/services.js'
import { SLICE_BYTES } from '../../store/texts.js'
import type { Entry } from './report.js'

/** Makes entries one at a time, with memory from the node's pool, and ends early once they have much text. */
export async function entriesOf<T>(call: ApiCall, rows: T[], entryOf: (row: T) => Promise<Entry>): Promise<Entry[]> {
  if (rows.length === 0) return []
  const { readPool, caller, limits, onGone } = call
  const release = await readPool.take({
    caller,
    bytes: limits.maxPageBytes,
    patient: true,
    onGone,
    disconnect: () => false,
  })
  try {
    const entries: Entry[] = []
    let length = 0
    for (const row of rows) {
      const entry = await entryOf(row)
      entries.push(entry)
      if ((length += entry.words?.text.length ?? 0) > SLICE_BYTES) break
    }
    return entries
  } finally {
    release()
  }
}
