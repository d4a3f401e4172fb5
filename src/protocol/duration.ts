const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const

/** Such as "2h 5m", in at most `parts` neighbouring units. */
export function duration(ms: number, parts = 2): string {
  let rest = Math.max(0, Math.floor(ms / 1000))
  const all = UNITS.map(([unit, size]) => {
    const count = Math.floor(rest / size)
    rest %= size
    return count > 0 ? `${count}${unit}` : ''
  })
  const first = all.findIndex(Boolean)
  return first < 0
    ? '0s'
    : all
        .slice(first, first + parts)
        .filter(Boolean)
        .join(' ')
}
