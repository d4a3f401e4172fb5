// What `parley up` does before its team can work: it checks the file, and finds or starts a server.
import { resolve } from 'node:path'
import { ADMIN_NAME } from '../../core/identity/directory.js'
import { holdsData } from '../../base/data-folder.js'
import { SchemaChecker } from '../../core/identity/schema-checker.js'
import type { Problem } from '../../protocol/workflows/problems.js'
import { AGENTS } from '../../runner/acp/agents.js'
import { findExecutable, whyNotFound } from '../../runner/executable.js'
import { GitError } from '../../runner/git/command.js'
import { findSite } from '../../runner/git/site.js'
import { readConfig } from '../../server/config.js'
import { runningAt } from '../session/credentials.js'
import { findDataFolder } from '../session/data-folder.js'
import { withSession, type ClientFlags } from '../session/session.js'
import { findTeamFile, type TeamFile } from '../team/file.js'
import { strangers } from '../team/shape.js'
import { usage } from '../terminal/exit.js'
import type { Environment, Io } from '../terminal/io.js'
import { Output } from '../terminal/output.js'
import { dataOf, openServer } from './serve.js'
import { refuseStrangers, runTeam } from './up-team.js'
import { whyNotInstalled } from './work-driver.js'

export interface UpFlags extends ClientFlags {
  file?: string
  port?: number
  check?: boolean
}

const PROBE_MS = 10_000

export async function up(given: Io, flags: UpFlags): Promise<void> {
  const file = findTeamFile(given, flags.file)
  if (!file) throw usage('There is no parley.yaml in this folder or above it. "parley init" writes one.')
  file.refuse(await schemaProblems(file))

  const dataFolder = findDataFolder(flags.dataDir, given)
  const dataDir = dataFolder.path
  // In a project's shell these two are the project's own, and Parley's tables do not belong in its database.
  const { DATABASE_URL: _database, REDIS_URL: _redis, ...inherited } = given.env
  // A line for each write would bury the team's own.
  const settings = {
    PARLEY_LOG_LEVEL: 'warn',
    ...inherited,
    PARLEY_DATA_DIR: dataDir,
    PORT: flags.port?.toString() ?? given.env.PORT,
  }
  const named = flags.url ?? (given.env.PARLEY_URL?.trim() || undefined)
  if (named !== undefined && flags.port !== undefined)
    throw usage('--port is for a server of its own, and --url or PARLEY_URL names another. Leave one out.')
  const url = named ?? (await answering(settings))
  // Only a server that has run before can know anybody whom the file does not have.
  const isNew = !holdsData(dataDir) && !dataFolder.old
  if (url === undefined && (isNew || flags.check))
    file.refuse(strangers(file, { names: [ADMIN_NAME], capabilities: [] }))

  const out = new Output(given.stdout, given.env)
  const signal = given.interruption()
  const io: Io = {
    ...given,
    cwd: file.folder,
    env: { ...given.env, PARLEY_DATA_DIR: dataDir },
    interruption: () => signal,
  }
  const connection = { ...flags, url, dataDir: flags.dataDir && resolve(given.cwd, flags.dataDir) }
  file.refuse([...missingPrograms(file, io), ...(await worktreeProblems(file, io))])
  if (flags.check) {
    if (url !== undefined) await withSession(io, connection, (session) => refuseStrangers(session, file))
    if (flags.json) return out.json({ agents: file.agents, workflows: file.workflows })
    return out.line(`${file.shown} has no mistakes.`)
  }
  if (url !== undefined) return withSession(io, connection, (session) => runTeam(session, file))

  const { server, config, link } = await openServer(
    { ...settings, PARLEY_DATA_DIR: flags.dataDir || given.env.PARLEY_DATA_DIR ? dataDir : undefined },
    given,
    (sentence) => new Output(given.stderr, given.env).line(sentence),
  )
  try {
    if (flags.json) out.json({ event: 'SERVING', url: server.url, link }, { compact: true })
    else {
      out.line(`Parley is ready at ${server.url}\n`)
      out.fields({ Dashboard: link ?? `${server.url}/`, Data: dataOf(config) })
      out.line()
    }
    await withSession(io, { ...flags, url: server.url, dataDir: undefined }, (session) => runTeam(session, file))
  } finally {
    await server.close()
  }
}

/** The data folder's server, or else the one where this command would put its own. A killed one leaves its address behind. */
async function answering(settings: Environment & { PARLEY_DATA_DIR: string }): Promise<string | undefined> {
  const { port } = readConfig(settings)
  const url = runningAt(settings.PARLEY_DATA_DIR) ?? (port === 0 ? undefined : `http://127.0.0.1:${port}`)
  if (url === undefined) return undefined
  try {
    const response = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(PROBE_MS) })
    return ((await response.json()) as { status?: unknown }).status === 'alive' ? url : undefined
  } catch {
    return undefined
  }
}

async function schemaProblems({ workflows }: TeamFile): Promise<Problem[]> {
  const checker = new SchemaChecker()
  const problems: Problem[] = []
  try {
    for (const [name, { stages }] of Object.entries(workflows))
      for (const [stage, { outputSchema }] of Object.entries(stages)) {
        const why =
          outputSchema && (await checker.check({ id: '', workspaceId: '' }, { schema: JSON.stringify(outputSchema) }))
        const path = ['workflows', name, 'stages', stage, 'outputSchema']
        if (why) problems.push({ path, message: `This is not a usable JSON Schema: ${why}.` })
      }
  } finally {
    await checker.close()
  }
  return problems
}

function* missingPrograms({ agents }: TeamFile, io: Io): Generator<Problem> {
  for (const [name, member] of Object.entries(agents)) {
    const known = member.agent && AGENTS[member.agent]
    if (known && !findExecutable(known.words[0], io))
      yield { path: ['agents', name, 'agent'], message: whyNotInstalled(known) }
    for (const key of ['acp', 'command', 'check'] as const) {
      const program = member[key]?.[0]
      if (program !== undefined && !findExecutable(program, io))
        yield { path: ['agents', name, key], message: whyNotFound(program, io) }
    }
  }
}

async function worktreeProblems({ agents }: TeamFile, io: Io): Promise<Problem[]> {
  const name = Object.keys(agents).find((one) => agents[one]!.worktree)
  try {
    if (name !== undefined) await findSite(io)
    return []
  } catch (error) {
    if (!(error instanceof GitError)) throw error
    return [{ path: ['agents', name!, 'worktree'], message: `There can be no worktrees here. ${error.message}` }]
  }
}
