// Where each time lies on a run's timeline.
import type { CSSProperties } from 'react'

export type When = string | null | undefined

const MAX_TICKS = 6
const ROUND_SECONDS = [
  0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200,
]
/** A gap is left out if it has this share of the whole, and lasts this long. */
const LONG_GAP = { share: 0.25, ms: 60_000 }

/** A night's wait for an approval would squeeze the work into a corner, so long gaps in which nothing ran are left out. */
export class Scale {
  readonly gaps: { from: number; ms: number }[] = []
  /** The time that is drawn, and that between two ticks. */
  readonly whole: number
  readonly tick: number
  private readonly start: number

  /** A span that has not ended goes on until `end`. */
  constructor(
    spans: [from: string, to: When][],
    private readonly end: number,
  ) {
    const sorted = spans.map(([from, to]) => [Date.parse(from), this.timeOf(to)] as const).sort((a, b) => a[0] - b[0])
    let reached = (this.start = sorted[0]?.[0] ?? end)
    const least = Math.max(LONG_GAP.ms, LONG_GAP.share * (end - this.start))
    for (const [from, to] of sorted) {
      if (from - reached >= least) this.gaps.push({ from: reached, ms: from - reached })
      reached = Math.max(reached, to)
    }
    this.whole = Math.max(1, this.offsetOf(end))
    const seconds = this.whole / 1000 / MAX_TICKS
    this.tick = 1000 * (ROUND_SECONDS.find((round) => round >= seconds) ?? Math.ceil(seconds / 86_400) * 86_400)
  }

  private timeOf(at: When): number {
    return Math.min(this.end, at ? Date.parse(at) : this.end)
  }

  offsetOf(time: number): number {
    return this.gaps.reduce((left, { from, ms }) => left - Math.min(ms, Math.max(0, time - from)), time - this.start)
  }

  shareOf(ms: number): string {
    return `${(100 * ms) / this.whole}%`
  }

  lengthOf(from: string, to: When): number {
    return this.timeOf(to) - this.timeOf(from)
  }

  place(from: string, to: When): CSSProperties {
    const left = this.offsetOf(this.timeOf(from))
    return { left: this.shareOf(left), width: this.shareOf(this.offsetOf(this.timeOf(to)) - left) }
  }
}
