// Imported work is history: nobody waits on it, and nothing happens to it by itself. A thread, ask or stage has
// `importedAt` for as long as that is so, and this file is how everything else tells.

/** The filter for work that is not history. As a patch, it makes a row live. */
export const LIVE = { importedAt: null } as const

export const IMPORTED = { importedAt: { not: null } } as const

/** `LIVE` in SQL. */
export const LIVE_SQL = '"importedAt" IS NULL'

export function isImported(row: { importedAt: Date | null }): boolean {
  return row.importedAt !== null
}
