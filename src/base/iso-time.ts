const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i
const EARLIEST = Date.parse('0001-01-01T00:00:00Z')
const LATEST = Date.parse('9999-12-31T23:59:59.999Z')

export interface IsoTime {
  /** What the clock shows, as milliseconds since 1970 on that clock. */
  wall: number
  /** How far that clock is ahead of UTC, if the text says. */
  offset: number | undefined
  dateOnly: boolean
}

/** Unlike `new Date`, it guesses at nothing, does not turn 30 February into March, and never asks the machine's zone. */
export function readIsoTime(text: string): IsoTime | undefined {
  const [, date, clock, seconds = '00', fraction = '', zone] = TIME.exec(text) ?? []
  if (date === undefined) return undefined
  const spelt = `${date}T${clock ?? '00:00'}:${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}Z`
  const wall = Date.parse(spelt)
  if (Number.isNaN(wall) || new Date(wall).toISOString() !== spelt) return undefined
  const offset = zone === undefined ? undefined : offsetOf(zone)
  const instant = wall - (offset ?? 0)
  return instant >= EARLIEST && instant <= LATEST ? { wall, offset, dateOnly: clock === undefined } : undefined
}

function offsetOf(zone: string): number {
  const digits = zone.slice(1).replace(':', '')
  const [hours, minutes] = [Number(digits.slice(0, 2)), Number(digits.slice(2))]
  if (hours > 23 || minutes > 59) return NaN
  return (zone.startsWith('-') ? -60_000 : 60_000) * (hours * 60 + minutes)
}
