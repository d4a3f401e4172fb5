// A lock between the workers of one machine. One that is killed or frozen stops renewing it, and so loses it.
import { closeSync, fstatSync, futimesSync, openSync, rmSync, statSync } from 'node:fs'
import { pause } from '../../client/base/signals.js'

const RENEW_MS = 1000
/** Longer than a dead worker's programs take to stop, and shorter than its lease. */
const STALE_MS = 10_000
const LOOK_MS = 50

/** Removes a lock file, Parley's or git's, that nobody has touched for long. */
export function removeIfStale(path: string): void {
  const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs
  if (touched !== undefined && Math.abs(Date.now() - touched) > STALE_MS) rmSync(path, { force: true })
}

export class Lock {
  private readonly renewing = setInterval(() => futimesSync(this.file, new Date(), new Date()), RENEW_MS).unref()

  private constructor(
    private readonly path: string,
    private readonly file: number,
  ) {}

  static ifFree(path: string): Lock | undefined {
    removeIfStale(path)
    try {
      return new Lock(path, openSync(path, 'wx'))
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
      return undefined
    }
  }

  static async take(path: string, signal?: AbortSignal): Promise<Lock> {
    for (;;) {
      const lock = Lock.ifFree(path)
      if (lock) return lock
      await pause(LOOK_MS, signal)
    }
  }

  private get isHeld(): boolean {
    return statSync(this.path, { throwIfNoEntry: false })?.ino === fstatSync(this.file).ino
  }

  requireHeld(): void {
    if (!this.isHeld) throw new Error('Another worker has taken over while this one was frozen.')
  }

  /** Runs `work`, and then lets go. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work()
    } finally {
      clearInterval(this.renewing)
      if (this.isHeld) rmSync(this.path, { force: true })
      closeSync(this.file)
    }
  }
}
