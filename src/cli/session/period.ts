// `--since` and `--until`, which mean the same in every command.
import { InvalidArgumentError, Option } from 'commander'
import { readIsoTime } from '../../base/iso-time.js'
import { TimeZone } from '../../base/time-zone.js'
import { usage } from '../terminal/exit.js'
import * as api from '../generated/operations.js'
import type { Io } from '../terminal/io.js'
import type { Session } from './session.js'

const DAY = 86_400_000
const LATEST = Date.parse('9999-12-31T23:59:59.999Z')
const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY, w: 7 * DAY }

/** A time as it was typed. What it means can depend on the zone, and on the server's clock. */
type Moment = { ago: number } | { daysBack: number } | NonNullable<ReturnType<typeof readIsoTime>>

export interface Period {
  since?: Moment
  until?: Moment
}

export function sinceOption(what = 'from this time on'): Option {
  const forms = '12h, 7d, 4w, today, yesterday, 2030-01-31, "2030-01-31 09:30"'
  return new Option('--since <time>', `${what}: ${forms}`).argParser(moment)
}

export function untilOption(): Option {
  return new Option('--until <time>', 'up to this time, or to the end of this day').argParser(moment)
}

function moment(typed: string): Moment {
  const text = typed.trim().toLowerCase()
  if (text === 'today' || text === 'yesterday') return { daysBack: Number(text === 'yesterday') }
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(text) ?? []
  const ago = Number(amount) * (UNITS[unit] ?? 0)
  const time = ago <= 100_000 * DAY ? { ago } : readIsoTime(text)
  if (time) return time
  throw new InvalidArgumentError(
    'It must be a time ago such as 30m, 12h, 7d or 4w, today, yesterday, or a real date such as 2030-01-31 or "2030-01-31 09:30".',
  )
}

export function timeZone(name: string): TimeZone {
  const zone = TimeZone.named(name.trim())
  if (zone) return zone
  throw new InvalidArgumentError('It must be an IANA name, such as Asia/Seoul or UTC.')
}

export function localZone({ env }: Io): TimeZone {
  const named = (name: string | undefined): TimeZone | undefined => (name ? TimeZone.named(name) : undefined)
  return named(env.TZ) ?? named(Intl.DateTimeFormat().resolvedOptions().timeZone) ?? timeZone('UTC')
}

/** In ISO 8601. A time with no offset is by the clocks of the zone, which is this machine's unless given. */
export async function readPeriod(
  session: Session,
  period: Period,
  zone?: TimeZone,
): Promise<{ since?: string; until?: string }> {
  const since = period.since && (await instantOf(session, period.since, zone))
  const until = period.until && (await instantOf(session, period.until, zone, { ending: true }))
  if (since && until && since >= until) throw usage(`--since (${since}) must be earlier than --until (${until}).`)
  return { since, until }
}

/** A day that ends a range is part of it. */
async function instantOf(
  session: Session,
  time: Moment,
  zone = localZone(session.io),
  { ending = false } = {},
): Promise<string> {
  const now = async (): Promise<number> => Date.parse((await session.request(api.ServerTimeDocument, {})).now)
  const midnight = (wall: number): number => zone.instantAt(Math.floor(wall / DAY + Number(ending)) * DAY)
  let instant: number
  if ('ago' in time) instant = (await now()) - time.ago
  else if ('daysBack' in time) instant = midnight(zone.wallAt(await now()) - time.daysBack * DAY)
  else if (time.dateOnly) instant = midnight(time.wall)
  else instant = time.offset === undefined ? zone.instantAt(time.wall) : time.wall - time.offset
  return new Date(Math.min(instant, LATEST)).toISOString()
}
