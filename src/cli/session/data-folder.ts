import { join, resolve } from 'node:path'
import { holdsData, OLD_DATA_DIR, userDataDir } from '../../base/data-folder.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'

export const DATA_DIR_FLAG = [
  '--data-dir <folder>',
  "a local server's data folder (default: PARLEY_DATA_DIR, or your own)",
] as const

export interface DataFolder {
  path: string
  /** A folder from release 0.1.0 that may be the one that is meant. */
  old: string | undefined
}

/** The folder that `parley serve` would use, given the same flag and variable. */
export function findDataFolder(flag: string | undefined, { env, cwd }: Pick<Io, 'env' | 'cwd'>): DataFolder {
  // An unset shell variable must not turn into another server.
  if (flag?.trim() === '') throw usage('--data-dir is empty.')
  const chosen = flag ?? env.PARLEY_DATA_DIR?.trim()
  if (chosen) return { path: resolve(cwd, chosen), old: undefined }
  const old = join(cwd, OLD_DATA_DIR)
  return { path: userDataDir(), old: holdsData(old) ? old : undefined }
}
