import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export interface OwnClock {
  /** The variable through which a process that has loaded `CLOCK` follows it. */
  env: { CHAOS_CLOCK: string }
  /** Sets it so far ahead of the machine's. */
  set(ms: number): void
}

/** Node's flag for a process that has a clock of its own. */
export const CLOCK = `--import=${import.meta.resolve('./preload/clock.mjs')}`

const folder = mkdtempSync(join(tmpdir(), 'parley-clocks-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
let count = 0

export function ownClock(): OwnClock {
  const file = join(folder, String(++count))
  function set(ms: number): void {
    writeFileSync(`${file}.new`, String(ms))
    renameSync(`${file}.new`, file)
  }
  set(0)
  return { env: { CHAOS_CLOCK: file }, set }
}
