// Where the server is, and which token to show it.
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { adminTokenFile, DEFAULT_DATA_DIR, readTokenFile } from '../../base/token-file.js'
import { Connection } from '../../client/connection/connection.js'
import { ParleyError } from '../../client/base/errors.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'

export interface ConnectionFlags {
  url?: string
  token?: string
  dataDir?: string
}

export interface Credentials {
  /** Without /graphql. */
  url: string
  token: string
  /** Where the token came from, to follow "the token from" in a message. */
  source: string
}

const DEFAULT_URL = 'http://127.0.0.1:4000'

export function addConnectionFlags(command: Command): Command {
  return command
    .optionsGroup('Connection:')
    .option('--url <address>', `the server (default: PARLEY_URL, or ${DEFAULT_URL})`)
    .option('--token <token>', "who you are (default: PARLEY_TOKEN, or a local server's admin)")
    .option('--data-dir <folder>', `where that admin's token is (default: PARLEY_DATA_DIR, or ${DEFAULT_DATA_DIR})`)
    .optionsGroup('Options:')
}

/** A flag comes first, then its variable. With neither, the admin's token serves, but only on this machine. */
export function findCredentials(flags: ConnectionFlags, { env, cwd }: Pick<Io, 'env' | 'cwd'>): Credentials {
  // An unset shell variable must not turn into the admin, or into another server.
  for (const name of ['url', 'token'] as const) if (flags[name]?.trim() === '') throw usage(`--${name} is empty.`)
  const variable = (name: string): string | undefined => env[name]?.trim() || undefined
  const url = addressOf(flags.url ?? variable('PARLEY_URL') ?? DEFAULT_URL)
  const from = (source: string, token: string | undefined): Credentials | undefined =>
    token ? { url, token: token.replace(/^[\s\uFEFF]+|\s+$/g, ''), source } : undefined

  const given = from('--token', flags.token) ?? from('PARLEY_TOKEN', variable('PARLEY_TOKEN'))
  if (given) return given
  if (!isLocal(url))
    throw noToken(`Set PARLEY_TOKEN or pass --token for ${url}: the local admin's token stays on this machine.`)
  if (variable('PARLEY_THREAD_ID'))
    throw noToken('PARLEY_THREAD_ID is set and PARLEY_TOKEN is not, so pass on the token that "parley work" gave.')

  const file = adminTokenFile(resolve(cwd, flags.dataDir ?? variable('PARLEY_DATA_DIR') ?? DEFAULT_DATA_DIR))
  const set = flags.dataDir ? undefined : from('PARLEY_ADMIN_TOKEN', variable('PARLEY_ADMIN_TOKEN'))
  const admin = set ?? from(file, savedToken(file))
  if (admin) return admin
  throw noToken(`There is no token in ${file}, so start a server here with "parley serve", or set PARLEY_TOKEN.`)
}

function addressOf(url: string): string {
  try {
    return new Connection({ url, token: 'unused' }).url
  } catch (error) {
    throw usage((error as Error).message)
  }
}

function isLocal(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname)
}

function savedToken(file: string): string {
  try {
    return readTokenFile(file).token
  } catch (error) {
    throw noToken(
      `Cannot read ${file} (${(error as NodeJS.ErrnoException).code}), so set PARLEY_TOKEN or pass --token.`,
    )
  }
}

function noToken(message: string): ParleyError {
  return new ParleyError('UNAUTHENTICATED', message)
}
