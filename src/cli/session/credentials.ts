// Where the server is, and which token to show it.
import { existsSync, readFileSync } from 'node:fs'
import type { Command } from 'commander'
import { addressFile, adminTokenFile, readTokenFile } from '../../base/data-folder.js'
import { Connection } from '../../client/connection/connection.js'
import { ParleyError } from '../../client/base/errors.js'
import { UNCONFIRMED } from '../../protocol/unconfirmed.js'
import { usage } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { DATA_DIR_FLAG, findDataFolder, type DataFolder } from './data-folder.js'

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
  /** Whether it is the local admin's, which nobody gave to this command. Anything that has a shell may be using it. */
  found: boolean
}

const DEFAULT_URL = 'http://127.0.0.1:4000'

export function addConnectionFlags(command: Command): Command {
  return command
    .optionsGroup('Connection:')
    .option('--url <address>', `the server (default: PARLEY_URL, the data folder's running server, or ${DEFAULT_URL})`)
    .option('--token <token>', "who you are (default: PARLEY_TOKEN, or a local server's admin)")
    .option(...DATA_DIR_FLAG)
    .optionsGroup('Options:')
}

/** A flag comes first, then its variable. With neither, the admin's token serves, but only on this machine. */
export function findCredentials(flags: ConnectionFlags, { env, cwd }: Pick<Io, 'env' | 'cwd'>): Credentials {
  // An unset shell variable must not turn into the admin, or into another server.
  for (const name of ['url', 'token'] as const) if (flags[name]?.trim() === '') throw usage(`--${name} is empty.`)
  const variable = (name: string): string | undefined => env[name]?.trim() || undefined
  const folder = (): DataFolder => findDataFolder(flags.dataDir, { env, cwd })
  const named = flags.url ?? variable('PARLEY_URL')
  const url = addressOf(named ?? runningAt(folder().path) ?? DEFAULT_URL)
  const from = (source: string, token: string | undefined, found = false): Credentials | undefined =>
    token ? { url, token: token.replace(/^[\s\uFEFF]+|\s+$/g, ''), source, found } : undefined

  const given = from('--token', flags.token) ?? from('PARLEY_TOKEN', variable('PARLEY_TOKEN'))
  if (given) return given
  const { path, old } = folder()
  if (!isLocal(url) && url !== runningAt(path))
    throw noToken(`Set PARLEY_TOKEN or pass --token for ${url}: the local admin's token stays on this machine.`)
  if (variable('PARLEY_THREAD_ID'))
    throw noToken('PARLEY_THREAD_ID is set and PARLEY_TOKEN is not, so pass on the token that "parley work" gave.')

  const file = adminTokenFile(path)
  const set = flags.dataDir ? undefined : from('PARLEY_ADMIN_TOKEN', variable('PARLEY_ADMIN_TOKEN'), true)
  const admin = set ?? from(file, savedToken(file), true)
  if (admin) return admin
  // `parley up` starts no server where one is named.
  const starters = named === undefined ? '"parley serve" or "parley up"' : '"parley serve"'
  const start = old
    ? `run "parley serve" here, which moves the data of ${old} there`
    : `start a server with ${starters}`
  throw noToken(`There is no token in ${file}, so ${start}, or set PARLEY_TOKEN.`)
}

/** The token as the server is to see it. */
export function shownToken({ token, found }: Credentials): string {
  return found ? UNCONFIRMED + token : token
}

export function runningAt(dataDir: string): string | undefined {
  const file = addressFile(dataDir)
  return (existsSync(file) && readFileSync(file, 'utf8').trim()) || undefined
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
