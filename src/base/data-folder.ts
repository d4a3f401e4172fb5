// What the server and the command line agree on about the data folder.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import envPaths from 'env-paths'
import { textOf } from '../protocol/text.js'

/** Release 0.1.0 kept its data here, in the working directory. */
export const OLD_DATA_DIR = '.parley'

/** Named after the package, because another program called Parley keeps its files in "parley". */
export function userDataDir(): string {
  return envPaths('parley-hub', { suffix: '' }).data
}

export function holdsData(folder: string): boolean {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return false
  return readdirSync(folder).some((name) => /^(parley\.db|admin-token|archive|logs)$/.test(name))
}

export function adminTokenFile(dataDir: string): string {
  return join(dataDir, 'admin-token')
}

export function secretKeyFile(dataDir: string): string {
  return join(dataDir, 'secret-key')
}

/** Holds the server's address while it runs. */
export function addressFile(dataDir: string): string {
  return join(dataDir, 'server-url')
}

/** The file's bytes, and the token among them. Both are empty if there is no such file. */
export function readTokenFile(file: string): { bytes: Buffer; token: string } {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0)
  return { bytes, token: textOf(bytes)?.trim() ?? '' }
}

/** Holds which team's file has which agents and workflows. */
export function teamsFolder(dataDir: string): string {
  return join(dataDir, 'teams')
}
