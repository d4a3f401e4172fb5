/** Splits rows, in order, so that no batch holds more than `maxBytes` unless it is a single row. */
export function* inBatches<T extends { size: number | null }>(rows: T[], maxBytes: number): Generator<T[]> {
  let start = 0
  let bytes = 0
  for (let i = 0; i < rows.length; i++) {
    const size = rows[i]?.size ?? 0
    if (i > start && bytes + size > maxBytes) {
      yield rows.slice(start, i)
      start = i
      bytes = 0
    }
    bytes += size
  }
  if (start < rows.length) yield rows.slice(start)
}
