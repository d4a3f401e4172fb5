import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const DEFAULT_DATA_DIR = '.parley'

export function adminTokenFile(dataDir: string): string {
  return join(dataDir, 'admin-token')
}

/** The file's text, and the token in it. Both are empty if there is no such file. */
export function readTokenFile(file: string): { text: string; token: string } {
  const text = existsSync(file) ? readFileSync(file, 'latin1') : ''
  // An editor may have saved it with a byte order mark, CRLF or as UTF-16. A token is plain ASCII.
  return { text, token: text.replace(/[^\x21-\x7e]/g, '') }
}
