import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { quote, StartupError } from '../base/errors.js'
import { userDataDir } from '../base/data-folder.js'
import { LIMITS, type Limits } from '../core/input/limits.js'
import { parseNetworks, type Network } from '../doors/webhooks/guard.js'
import type { Rotation } from '../features/audit/log-file.js'
import type { ProviderSettings } from '../features/single-sign-on/provider.js'
import type { DatabaseLocation } from '../store/open.js'
import { LOOPBACK } from './origins.js'

export interface Config {
  host: string
  port: number
  dataDir: string
  archiveDir: string
  /** Undefined when they are off. */
  auditLogs: Rotation | undefined
  database: DatabaseLocation
  redisUrl: string | undefined
  adminToken: string | undefined
  metricsToken: string | undefined
  secretKey: string | undefined
  oldSecretKey: string | undefined
  signInLink: string
  oidc: ProviderSettings | undefined
  allowedHosts: string[]
  allowedOrigins: string[]
  webhookNetworks: Network[]
  drainSeconds: number
  logLevel: string
  logFormat: string
  limits: Limits
}

export interface Setting {
  variable: string
  description: string
  default?: string
}

const MIN_KEY_LENGTH = 32
const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent']
const LOG_FORMATS = ['auto', 'json', 'pretty']

export function limitVariable(name: string): string {
  return `PARLEY_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`
}

/** Every setting of the server. Each has a flag too: its variable in lower case, without PARLEY_. */
export const SETTINGS: Setting[] = [
  { variable: 'HOST', default: '127.0.0.1', description: 'the address to listen on' },
  { variable: 'PORT', default: '4000', description: 'the port to listen on; 0 picks a free one' },
  {
    variable: 'PARLEY_DATA_DIR',
    description: 'the folder for the SQLite database, the admin token and the audit logs; unset: your own',
  },
  { variable: 'PARLEY_ARCHIVE_DIR', description: 'where retention archives; unset: archive in the data folder' },
  { variable: 'PARLEY_AUDIT_LOGS', default: 'auto', description: 'on, off, or auto for on with SQLite' },
  { variable: 'PARLEY_AUDIT_FILE_BYTES', default: '67108864', description: 'the size at which an audit log rotates' },
  {
    variable: 'PARLEY_AUDIT_FILES',
    default: '0',
    description: 'how many rotated files to keep of each audit log; 0 keeps all',
  },
  {
    variable: 'DATABASE_URL',
    description: 'postgresql://… for several nodes, or file:PATH; unset: SQLite in the data folder',
  },
  { variable: 'REDIS_URL', description: 'redis://… to wake other nodes at once and share drafts' },
  {
    variable: 'PARLEY_ADMIN_TOKEN',
    description: "the admin's token; unset: made at the first start and saved in the data folder",
  },
  { variable: 'PARLEY_METRICS_TOKEN', description: 'a token that may read /metrics and nothing else' },
  {
    variable: 'PARLEY_SECRET_KEY',
    description: 'encrypts webhooks; unset: saved in the data folder, or on PostgreSQL the admin token that is set',
  },
  { variable: 'PARLEY_OLD_SECRET_KEY', description: 'an earlier key, whose webhooks are encrypted anew at the start' },
  {
    variable: 'PARLEY_SIGN_IN_LINK',
    default: 'auto',
    description: "print the admin's sign-in link: always, never, or auto for a terminal or local server",
  },
  { variable: 'PARLEY_OIDC_ISSUER', description: 'the OpenID Connect provider for single sign-on; unset: off' },
  { variable: 'PARLEY_OIDC_CLIENT_ID', description: "this server's client at that provider" },
  { variable: 'PARLEY_OIDC_CLIENT_SECRET', description: "that client's secret; unset: a public client" },
  { variable: 'PARLEY_OIDC_SCOPES', default: 'openid email profile', description: 'the scopes to ask for' },
  { variable: 'PARLEY_OIDC_GROUPS_CLAIM', default: 'groups', description: "the claim that lists a person's groups" },
  {
    variable: 'PARLEY_ALLOWED_HOSTS',
    description: 'further host names that clients use for this server, separated by commas',
  },
  {
    variable: 'PARLEY_ALLOWED_ORIGINS',
    description: 'other web origins whose pages may call this server, separated by commas',
  },
  {
    variable: 'PARLEY_WEBHOOK_NETWORKS',
    description: 'non-public networks that webhooks may reach: loopback, private, addresses or CIDR ranges',
  },
  {
    variable: 'PARLEY_DRAIN_SECONDS',
    default: '0',
    description: 'how long to go on serving after SIGTERM, with /readyz failing',
  },
  { variable: 'PARLEY_LOG_LEVEL', default: 'info', description: LOG_LEVELS.join(', ') },
  { variable: 'PARLEY_LOG_FORMAT', default: 'auto', description: 'json, pretty, or auto for pretty on a terminal' },
  ...Object.entries(LIMITS).map(([name, [value, bounds]]) => ({
    variable: limitVariable(name),
    default: String(value),
    description: `the limit on ${bounds}`,
  })),
]

export function flagOf(variable: string): string {
  return `--${variable
    .replace(/^PARLEY_/, '')
    .replaceAll('_', '-')
    .toLowerCase()}`
}

/** Reads settings by their variables' names. An empty value counts as unset. */
export function readConfig(values: Readonly<Record<string, string | undefined>>): Config {
  const optional = (variable: string): string | undefined => values[variable]?.trim() || undefined
  const text = (variable: string): string =>
    optional(variable) ?? SETTINGS.find((setting) => setting.variable === variable)?.default ?? ''
  const list = (variable: string): string[] =>
    text(variable)
      .split(/[\s,]+/)
      .filter(Boolean)

  function whole(variable: string, min: number, max: number): number {
    const value = /^\d+$/.test(text(variable)) ? Number(text(variable)) : NaN
    if (value >= min && value <= max) return value
    throw bad(variable, `must be a whole number from ${min} to ${max}, not ${quote(text(variable))}`)
  }
  function oneOf(variable: string, choices: string[]): string {
    const value = text(variable).toLowerCase()
    if (choices.includes(value)) return value
    throw bad(variable, `must be one of ${choices.join(', ')}, not ${quote(value)}`)
  }
  function token(variable: string): string | undefined {
    if (/[^\x21-\x7e]/.test(text(variable))) throw bad(variable, 'must be printable ASCII with no spaces')
    return optional(variable)
  }
  function provider(): ProviderSettings | undefined {
    const [issuer, clientId, clientSecret] = ['ISSUER', 'CLIENT_ID', 'CLIENT_SECRET'].map((name) =>
      optional(`PARLEY_OIDC_${name}`),
    )
    if (!issuer && !clientId && !clientSecret) return undefined
    if (!issuer || !isSecure(issuer))
      throw bad('PARLEY_OIDC_ISSUER', "must be the provider's https:// address, such as https://accounts.google.com")
    if (!clientId) throw bad('PARLEY_OIDC_CLIENT_ID', 'must be set as well as PARLEY_OIDC_ISSUER')
    const scopes = [...new Set(['openid', ...list('PARLEY_OIDC_SCOPES')])]
    return { issuer, clientId, clientSecret, scopes, groupsClaim: text('PARLEY_OIDC_GROUPS_CLAIM') }
  }

  const dataDir = resolve(optional('PARLEY_DATA_DIR') ?? userDataDir())
  const database = locate(optional('DATABASE_URL'), dataDir)
  const audit = oneOf('PARLEY_AUDIT_LOGS', ['auto', 'on', 'off'])
  const rotation = {
    fileBytes: whole('PARLEY_AUDIT_FILE_BYTES', 1024, 2 ** 40),
    files: whole('PARLEY_AUDIT_FILES', 0, 100_000),
  }
  const redisUrl = optional('REDIS_URL')
  if (redisUrl && !(/^rediss?:\/\//.test(redisUrl) && URL.canParse(redisUrl)))
    throw bad('REDIS_URL', 'must be a redis:// or rediss:// address')
  const secretKey = token('PARLEY_SECRET_KEY')
  if (secretKey !== undefined && secretKey.length < MIN_KEY_LENGTH)
    throw bad('PARLEY_SECRET_KEY', `must have at least ${MIN_KEY_LENGTH} characters, as from "openssl rand -hex 32"`)
  return {
    host: text('HOST').replace(/^\[(.*)\]$/, '$1'),
    port: whole('PORT', 0, 65_535),
    dataDir,
    archiveDir: resolve(optional('PARLEY_ARCHIVE_DIR') ?? join(dataDir, 'archive')),
    auditLogs: audit === 'on' || (audit === 'auto' && database.provider === 'sqlite') ? rotation : undefined,
    database,
    redisUrl,
    adminToken: token('PARLEY_ADMIN_TOKEN'),
    metricsToken: token('PARLEY_METRICS_TOKEN'),
    secretKey,
    oldSecretKey: token('PARLEY_OLD_SECRET_KEY'),
    signInLink: oneOf('PARLEY_SIGN_IN_LINK', ['auto', 'always', 'never']),
    oidc: provider(),
    allowedHosts: list('PARLEY_ALLOWED_HOSTS').map(hostName),
    allowedOrigins: list('PARLEY_ALLOWED_ORIGINS').map(origin),
    webhookNetworks: list('PARLEY_WEBHOOK_NETWORKS').flatMap(networks),
    drainSeconds: whole('PARLEY_DRAIN_SECONDS', 0, 3600),
    logLevel: oneOf('PARLEY_LOG_LEVEL', LOG_LEVELS),
    logFormat: oneOf('PARLEY_LOG_FORMAT', LOG_FORMATS),
    limits: Object.fromEntries(
      Object.keys(LIMITS).map((name) => [
        name,
        whole(limitVariable(name), 1, name.endsWith('Size') ? 500 : 2 ** 30 - 1),
      ]),
    ) as Limits,
  }
}

function bad(variable: string, problem: string): StartupError {
  return new StartupError(`${variable} (${flagOf(variable)}) ${problem}.`)
}

/** The address is never quoted back, since it may hold a password. */
export function locate(url: string | undefined, dataDir: string, cwd = '.'): DatabaseLocation {
  if (url === undefined) return { provider: 'sqlite', path: join(dataDir, 'parley.db') }
  if (/^postgres(ql)?:\/\//.test(url)) return { provider: 'postgresql', url }
  const path = url.startsWith('file:///') ? pathOf(url) : /^file:(?!:memory:)(.+)$/.exec(url)?.[1]
  if (path) return { provider: 'sqlite', path: resolve(cwd, path) }
  throw bad('DATABASE_URL', 'must be a postgresql:// address, or file: and the path of a SQLite file')
}

function pathOf(fileUrl: string): string | undefined {
  try {
    return fileURLToPath(fileUrl)
  } catch {
    return undefined
  }
}

/** Plain HTTP is, as long as it stays on this machine. */
function isSecure(url: string): boolean {
  if (!URL.canParse(url)) return false
  return url.startsWith('https://') || (url.startsWith('http://') && LOOPBACK.test(new URL(url).hostname))
}

function hostName(entry: string): string {
  if (entry.includes('/') || entry.includes('*') || !URL.canParse(`http://${entry}`)) {
    throw bad('PARLEY_ALLOWED_HOSTS', `must list host names such as parley.example.com, not ${quote(entry)}`)
  }
  return new URL(`http://${entry}`).hostname
}

function origin(entry: string): string {
  if (/^https?:\/\//i.test(entry) && URL.canParse(entry)) return new URL(entry).origin
  throw bad('PARLEY_ALLOWED_ORIGINS', `must list origins such as https://app.example.com, not ${quote(entry)}`)
}

function networks(entry: string): Network[] {
  const parsed = parseNetworks(entry)
  if (parsed) return parsed
  throw bad(
    'PARLEY_WEBHOOK_NETWORKS',
    `must list loopback, private, addresses or ranges such as 10.1.0.0/16, not ${quote(entry)}`,
  )
}
