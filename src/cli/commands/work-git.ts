// What `parley work` does about git, and the check that work must pass.
import { InvalidArgumentError, type Command } from 'commander'
import type { Driver, Program } from '../../runner/driver.js'
import { findExecutable, whyNotFound } from '../../runner/executable.js'
import { seconds } from '../session/flags.js'
import type { Session } from '../session/session.js'
import { EXIT, Exit, usage } from '../terminal/exit.js'

export interface GitFlags {
  /** Each task gets a git worktree, and its accepted work lands on the run's branch. */
  worktree?: boolean
  /** What must succeed before work is handed in: a program and its arguments, or these as a shell would quote them. */
  check?: string[] | string
  checkTimeout?: number
}

const CHECK_SECONDS = 1800

export function addGitFlags(command: Command): Command {
  return command
    .option('--worktree', "do each task in a git worktree, and land accepted work on its run's branch")
    .option('--check <command>', 'a command that must succeed before work is handed in, and again when it lands', once)
    .option('--check-timeout <time>', 'how long the check may take (default: 30m)', seconds)
}

function once(line: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('There is only one check, so put several in a script.')
  return line
}

async function wordsOf(check: string[] | string): Promise<string[]> {
  if (typeof check !== 'string') return check
  const { commandsIn } = await import('../../runner/acp/commands.js')
  const [words, ...others] = commandsIn(check) ?? []
  if (words && others.length === 0) return words
  throw usage(`--check takes one command in plain words, such as 'npm test'. For more, use a script or "sh -c '…'".`)
}

/** Refuses what cannot work. It gives the program as it is to be run, and what to put around its driver. */
export async function prepareGit(
  session: Session,
  { worktree = false, check: given = [], checkTimeout: timeoutSeconds = CHECK_SECONDS }: GitFlags,
  program: Program,
): Promise<{ program: Program; wrap(this: void, driver: Driver, agent: string): Driver }> {
  const { io } = session
  const words = await wordsOf(given)
  const path = words[0] === undefined ? undefined : findExecutable(words[0], io)
  if (words[0] !== undefined && !path)
    throw new Exit(EXIT.noCommand, `The check cannot run. ${whyNotFound(words[0], io)}`)
  if (timeoutSeconds <= 0) throw usage('--check-timeout must be more than 0.')

  const [{ GitError, withoutLocation }, { findSite, withOwnScript }, { gitDriver }] = await Promise.all([
    import('../../runner/git/command.js'),
    import('../../runner/git/site.js'),
    import('../../runner/git/driver.js'),
  ])
  const site = await findSite({ cwd: io.cwd, env: program.env }).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error
    if (worktree) throw new Exit(EXIT.refused, `There can be no worktrees here. ${error.message}`)
    return undefined
  })
  if (worktree && (await site?.repository.git.text(['--no-optional-locks', 'status', '--porcelain', '-uno'])))
    session.remark('Tasks start from your last commit, and will not see the changes that you have not committed.')

  const placed = async (some: string[]): Promise<string[]> => (site ? withOwnScript(some, site, io.cwd) : some)
  const env = site ? withoutLocation(program.env) : program.env
  const check = path
    ? { path, words: await placed(words), env, graceSeconds: program.graceSeconds, timeoutSeconds }
    : undefined
  return {
    program: { ...program, env, words: await placed(program.words) },
    wrap: (driver, agent) => gitDriver(driver, { agent, site, worktree, check }),
  }
}
