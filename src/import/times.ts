// Times as programs and people spell them. Nothing here depends on the local time zone.

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /
const ZONE = String.raw`(?: ?(?:z|utc|gmt))?(?: ?([+-])(\d\d?)(?::?(\d\d))?)?(?: utc| \(.*\))?`
const CLOCK = new RegExp(
  String.raw`(?:t|,? (?:at )?|_)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\.?)?${ZONE}`,
)
const COMPACT = /^(\d{4})(\d\d)(\d\d)t?(\d\d)(\d\d)(\d\d)(?!\d)/
/** As milliseconds these would fall in 1976. */
const COMPACT_MINUTE = /^((?:19|20)\d\d)(\d\d)(\d\d)t?(\d\d)(\d\d)(?![\d.])/
const EXAMPLE = 'Write it as 2026-01-31T09:30:00Z.'

/** Why a value is no time, as the rest of a sentence that begins with that value. */
export class BadTime extends Error {}

function notATime(): BadTime {
  return new BadTime(`is not a time. ${EXAMPLE}`)
}

/** Seconds, milliseconds, microseconds and nanoseconds since 1970 cannot be confused for any time after 1973. */
function fromNumber(count: number): number {
  if (count > 2_440_587 && count < 2_500_000) return Math.round((count - 2_440_587.5) * 86_400_000) * 1000 // SQLite's julianday()
  if (!(count >= 1e8 && count < 1e19)) throw notATime()
  return Math.round(count * (count < 1e11 ? 1e6 : count < 1e14 ? 1e3 : count < 1e17 ? 1 : 1e-3))
}

function monthNamed(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name)) + 1
}

/** Year, month and day. */
function dayOf(text: string): number[] {
  let parts = /^(\d{4})([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?$/.exec(text)
  if (parts) return [Number(parts[1]), Number(parts[3]), Number(parts[4])]
  if ((parts = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/.exec(text))) {
    const [first, second, year] = [Number(parts[1]), Number(parts[3]), Number(parts[4])]
    if (second > 12) return [year, first, second]
    // Wherever dates are written with dots, the day comes first.
    if (first > 12 || first === second || parts[2] === '.') return [year, second, first]
    throw new BadTime(`is ambiguous: the day or the month could come first. ${EXAMPLE}`)
  }
  if ((parts = /^(\d\d?)(?:st|nd|rd|th|\.)?[ -]([a-z]{3,})\.?,?[ -](\d{4})$/.exec(text)))
    return [Number(parts[3]), monthNamed(parts[2]!), Number(parts[1])]
  if ((parts = /^([a-z]{3,})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/.exec(text)))
    return [Number(parts[3]), monthNamed(parts[1]!), Number(parts[2])]
  if (/\d [a-z]{2,5}$/.test(text))
    throw new BadTime('names its time zone by letters, which can mean several. Write an offset, such as +09:00.')
  throw notATime()
}

/** Nearly every time is spelled so, and a large import reads millions. Days that not all months have are left out. */
const USUAL = /^(\d{4}-\d\d-(?:[01]\d|2[0-8]))[T ]((?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.(\d{1,6}))?(?:Z|\+00:00)?$/

function fromText(given: string): number {
  const usual = USUAL.exec(given)
  if (usual) return Date.parse(`${usual[1]}T${usual[2]}Z`) * 1000 + Number((usual[3] ?? '').padEnd(6, '0'))
  const text = given
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(COMPACT, '$1-$2-$3t$4:$5:$6')
    .replace(COMPACT_MINUTE, '$1-$2-$3t$4:$5')
  const count = /^\d+(\.\d+)?(e\+?\d+)?$/.exec(text)?.[0] ?? /^\/date\((\d+)([+-]\d{4})?\)\/$/.exec(text)?.[1]
  if (count) return fromNumber(Number(count))
  const [clock = '', h = '0', m = '0', s = '0', fraction = '', half, sign, zoneH = '0', zoneM = '0'] =
    CLOCK.exec(text) ?? []
  const [year = 0, month = 0, day = 0] = dayOf(text.replace(clock, '').replace(WEEKDAY, ''))
  const midnight = new Date(Date.UTC(year, month - 1, day))
  const exists = year >= 1900 && midnight.getUTCMonth() === month - 1 && midnight.getUTCDate() === day
  if (!exists || +h > (half ? 12 : 23) || +m > 59 || +s > 60 || +zoneH > 18 || +zoneM > 59) throw notATime()
  const hour = half ? (+h % 12) + (half === 'p' ? 12 : 0) : +h
  const minutes = hour * 60 + +m - (sign === '-' ? -1 : 1) * (+zoneH * 60 + +zoneM)
  return (midnight.getTime() + minutes * 60_000 + +s * 1000) * 1000 + Number(fraction.padEnd(6, '0').slice(0, 6))
}

/** Microseconds since 1970. A time without a zone is in UTC. */
export function microsecondsOf(value: unknown): number {
  const isText =
    typeof value === 'string' ? value.length < 100 : typeof value === 'number' && COMPACT_MINUTE.test(String(value))
  const time = isText ? fromText(String(value)) : typeof value === 'number' ? fromNumber(value) : NaN
  if (!Number.isSafeInteger(time)) throw notATime()
  return time
}

/** To the millisecond, which is what Parley keeps. */
export function isoOf(microseconds: number): string {
  return new Date(Math.floor(microseconds / 1000)).toISOString()
}
