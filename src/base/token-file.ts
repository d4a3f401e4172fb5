import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { textOf } from '../protocol/text.js'

export const DEFAULT_DATA_DIR = '.parley'

export function adminTokenFile(dataDir: string): string {
  return join(dataDir, 'admin-token')
}

/** The file's bytes, and the token among them. Both are empty if there is no such file. */
export function readTokenFile(file: string): { bytes: Buffer; token: string } {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0)
  return { bytes, token: textOf(bytes)?.trim() ?? '' }
}
