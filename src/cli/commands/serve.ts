import { relative } from 'node:path'
import { Command, Option } from 'commander'
import { shellWord } from '../../protocol/shell.js'
import { flagOf, readConfig, SETTINGS, type Config } from '../../server/config.js'
import type { Server } from '../../server/server.js'
import { STOP_SIGNALS } from '../terminal/hangup.js'
import type { Environment, Io } from '../terminal/io.js'

export function serveCommand(): Command {
  const command = new Command('serve').description('run the server')
  const options = SETTINGS.map(({ variable, description, default: fallback }) => {
    const option = new Option(`${flagOf(variable)} <value>`, description).env(variable)
    command.addOption(fallback === undefined ? option : option.default(fallback, fallback))
    return [variable, option.attributeName()] as const
  })
  return command.action(async (values: Record<string, string | undefined>) => {
    const settings = Object.fromEntries(options.map(([variable, name]) => [variable, values[name]]))
    await serve(settings)
  })
}

async function serve(settings: Environment): Promise<void> {
  // Kept for the whole run: npm passes a terminal's Ctrl-C on, so one key press can arrive as two signals.
  const signalled = new Promise<void>((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => resolve())
  })
  const { server, config, link } = await openServer(
    settings,
    { cwd: process.cwd(), stdout: process.stdout },
    console.log,
  )
  console.log(banner(server, config, link))
  await signalled
  await server.close()
  console.log('Parley has stopped.')
}

export async function openServer(
  settings: Environment,
  { cwd, stdout }: Pick<Io, 'cwd' | 'stdout'>,
  say: (sentence: string) => void,
): Promise<{ server: Server; config: Config; link: string | undefined }> {
  const config = readConfig(settings)
  if (!settings.PARLEY_DATA_DIR?.trim()) {
    const { moveOldData } = await import('../../server/old-data.js')
    const old = moveOldData(cwd, config)
    if (old) say(`The data in ${old} has moved to ${config.dataDir}, where every folder finds it.\n`)
  }
  // graphql-js reads this as it loads, and otherwise makes a costly check for duplicate copies of itself.
  process.env.NODE_ENV ??= 'production'
  // Loaded here, so that help and a bad setting answer at once.
  const { startServer } = await import('../../server/server.js')
  const server = await startServer(config)
  const { mayPrintLink, signInLink } = await import('../../server/sign-in-link.js')
  // A server that cannot write just now is still up, and says so.
  const link = mayPrintLink(config, Boolean(stdout.isTTY)) ? await signInLink(server).catch(() => undefined) : undefined
  return { server, config, link }
}

export function dataOf({ database, redisUrl }: Config): string {
  return `${database.provider === 'sqlite' ? shortPath(database.path) : 'PostgreSQL'}${redisUrl ? ', with Redis' : ''}`
}

function shortPath(path: string): string {
  const near = relative(process.cwd(), path)
  return near.startsWith('..') ? path : near
}

function banner({ url, adminTokenFile }: Server, config: Config, link: string | undefined): string {
  const file = adminTokenFile && shortPath(adminTokenFile)
  const token = file ? `$(cat ${shellWord(file)})` : '$PARLEY_ADMIN_TOKEN'
  return `Parley is ready at ${url}

  Dashboard    ${link ?? `${url}/`}
  GraphQL      ${url}/graphql
  WebSocket    ${url.replace('http', 'ws')}/graphql
  Data         ${dataOf(config)}
  Admin token  ${file ? `in ${file}` : 'from PARLEY_ADMIN_TOKEN'}

Next, open the dashboard${link ? ': that link signs you in, once, within 15 minutes' : ', and sign in with the admin token'}.
Or register your first agent:

  curl ${url}/graphql -H "Authorization: Bearer ${token}" -H 'Content-Type: application/json' \\
    -d '{"query": "mutation { registerAgent(input: {name: \\"Architect\\"}) { token } }"}'
`
}
