// What `parley work` runs: a plain program, or a coding agent.
import { Option, type Command } from 'commander'
import { AGENTS, installCommand, type KnownAgent } from '../../runner/acp/agents.js'
import type { Driver, Program } from '../../runner/driver.js'
import { findExecutable, whyNotFound, type Environment } from '../../runner/executable.js'
import { listed, oneOf, texts } from '../session/flags.js'
import type { Session } from '../session/session.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'
import type { Offered } from './enlist.js'
import { addGitFlags, prepareGit, type GitFlags } from './work-git.js'
import { packageFile } from '../../runner/package.js'

export interface DriverFlags extends GitFlags {
  acp?: boolean
  agent?: keyof typeof AGENTS
  allow?: string[]
  allowAll?: boolean
  grace: number
}

export interface Chosen {
  driverFor(this: void, name: string): Driver
  /** What the agent says of itself. */
  offered?: Offered
}

const MAIN = packageFile('dist/cli/main.js')
const NAMES = Object.keys(AGENTS) as (keyof typeof AGENTS)[]

export function addDriverFlags(command: Command): Command {
  return addGitFlags(command)
    .option('--acp', 'the program is a coding agent that speaks the Agent Client Protocol')
    .addOption(
      new Option('--agent <name>', `run an installed coding agent: ${listed(NAMES)}`)
        .argParser(oneOf(NAMES))
        .implies({ acp: true }),
    )
    .option(
      '--allow <command>',
      'a command that a coding agent may run unasked; end it in * for any arguments (repeatable)',
      texts,
    )
    .addOption(new Option('--allow-all', 'let a coding agent do anything unasked, as in a sandbox').conflicts('allow'))
}

export function whyNotInstalled(known: KnownAgent): string {
  return `${known.title} needs ${known.words[0]} on the PATH. Install it with: ${installCommand(known)}`
}

/** Refuses what cannot work, before anything is registered. The driver is then made for the agent's name. */
export async function chooseDriver(
  session: Session,
  flags: DriverFlags,
  given: string[],
  env: Environment,
): Promise<Chosen> {
  const { io, signal } = session
  const known = flags.agent && AGENTS[flags.agent]
  if (known && /^[^-]/.test(given[0] ?? ''))
    throw usage('--agent names the program, so give only its own flags after "--", or use --acp.')
  const words = [...(known?.words ?? []), ...given]
  const [first] = words
  if (first === undefined)
    throw usage('Give the program after "--", a coding agent with --agent, or a remote one with --a2a.')
  if (!flags.acp && (flags.allow || flags.allowAll))
    throw usage('Only a coding agent asks for permission, so add --acp or --agent.')
  const path = findExecutable(first, io)
  if (!path) throw new Exit(EXIT.noCommand, known ? whyNotInstalled(known) : whyNotFound(first, io))
  const plain: Program = { path, words, env, graceSeconds: flags.grace, parleyCommand: [process.execPath, MAIN] }
  const { program, wrap } = await prepareGit(session, flags, plain)
  if (!flags.acp) {
    const { programDriver } = await import('../../runner/task.js')
    return { driverFor: (name) => wrap(programDriver(program), name) }
  }

  const { patternsIn } = await import('../../runner/acp/commands.js')
  const patterns = (flags.allow ?? []).flatMap((line) => {
    const found = patternsIn(line)
    if (found) return found
    throw usage(`--allow takes plain words that may end in *, such as 'npm test *', and not ${JSON.stringify(line)}.`)
  })
  if (known) {
    const { checkAgent } = await import('../../runner/acp/check.js')
    const { fault, warnings = [] } = await checkAgent(known, program, io.cwd, signal)
    if (fault) throw new Exit(EXIT.refused, fault)
    for (const warning of warnings) session.remark(warning)
  }
  const { acpDriver } = await import('../../runner/acp/driver.js')
  const allow = flags.allowAll ? 'all' : patterns
  return { driverFor: (name) => wrap(acpDriver({ program, name, allow, known }), name) }
}
