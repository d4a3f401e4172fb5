const DAY = 86_400_000

/** Converts between instants and a place's clock. A "wall" time is milliseconds since 1970 as that clock shows them. */
export class TimeZone {
  private constructor(
    readonly name: string,
    private readonly offsets: Intl.DateTimeFormat,
  ) {}

  /** By its IANA name, such as Asia/Seoul. */
  static named(name: string): TimeZone | undefined {
    // Only some versions of Node take a bare offset.
    if (!/^[a-z]/i.test(name)) return undefined
    try {
      return new TimeZone(name, new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' }))
    } catch {
      return undefined
    }
  }

  wallAt(instant: number): number {
    return instant + this.offsetAt(instant)
  }

  /** When the clock first shows this time. For a time that it skips, as if it had not yet been put forward. */
  instantAt(wall: number): number {
    const before = wall - this.offsetAt(wall - DAY)
    if (this.wallAt(before) === wall) return before
    const after = wall - this.offsetAt(wall + DAY)
    return this.wallAt(after) === wall ? after : before
  }

  private offsetAt(instant: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+−-])(\d\d):(\d\d)(?::(\d\d))?/.exec(this.offsets.format(instant)) ?? []
    return (sign === '+' ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))
  }
}
