import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import type { Command } from 'commander'
import { AGENTS, installCommand } from '../../runner/acp/agents.js'
import { findExecutable } from '../../runner/executable.js'
import { examples, listed, oneOf } from '../session/flags.js'
import { TEMPLATES, type Casting } from '../team/templates.js'
import { EXIT, Exit } from '../terminal/exit.js'
import type { Io } from '../terminal/io.js'
import { Output } from '../terminal/output.js'
import { packageFile } from '../../runner/package.js'

type Template = keyof typeof TEMPLATES
type Known = keyof typeof AGENTS

const SCHEMA = packageFile('schema/parley.schema.json')
const STAND_IN = 'stand-in.mjs'

/** A project's test command, by a file that it has. `npm init` writes a test script that only fails. */
const CHECKS: [file: string, sign: RegExp, words: string[]][] = [
  ['package.json', /"test"\s*:\s*"(?!echo \\"Error: no test)/, ['npm', 'test']],
  ['Cargo.toml', /^/, ['cargo', 'test']],
  ['go.mod', /^/, ['go', 'test', './...']],
  ['pyproject.toml', /pytest/, ['pytest']],
  ['Makefile', /^test:/m, ['make', 'test']],
]

/** A new worktree has no node_modules, so its check installs them first. */
const INSTALLS = {
  'package-lock.json': 'npm ci',
  'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
  'yarn.lock': 'yarn install --frozen-lockfile',
}

interface Flags {
  template: Template
  standIns?: boolean
}

/** Who plays the team's roles, the files that they need, and what to tell the user. */
interface Team {
  cast: Casting
  title: string
  files: Record<string, string>
  advice: string[]
}

export function addInit(program: Command, io: Io): void {
  const names = Object.keys(TEMPLATES) as Template[]
  program
    .command('init')
    .description('write parley.yaml, with a team of the coding agents that are installed, or else of stand-ins')
    .option('--template <name>', `which workflow it has: ${listed(names)}`, oneOf(names), 'feature')
    .option('--stand-ins', 'use stand-ins, which call no model, even if a coding agent is installed')
    .addHelpText('after', examples('parley init', 'parley init --template spec'))
    .action((flags: Flags) => init(io, flags))
}

async function init(io: Io, { template, standIns }: Flags): Promise<void> {
  const { FILE_NAMES } = await import('../team/file.js')
  const worktree = isInRepository(io.cwd)
  const team = standIns ? standInTeam(worktree, []) : installedTeam(io, worktree)
  const near = relative(io.cwd, SCHEMA)
  const heading = `# yaml-language-server: $schema=${near.startsWith('..') ? SCHEMA : near}`
  const files = { [FILE_NAMES[0]]: `${heading}\n\n${TEMPLATES[template](team.cast)}`, ...team.files }

  const taken = [...FILE_NAMES, ...Object.keys(files)].find((name) => existsSync(join(io.cwd, name)))
  if (taken) throw new Exit(EXIT.refused, `${taken} exists already. Edit it, or remove it to start again.`)
  for (const [name, text] of Object.entries(files)) {
    try {
      writeFileSync(join(io.cwd, name), text, { flag: 'wx' })
    } catch (error) {
      throw new Exit(EXIT.refused, `Cannot write ${name} here (${(error as NodeJS.ErrnoException).code}).`)
    }
  }

  const out = new Output(io.stdout, io.env)
  out.line(`Wrote ${Object.keys(files).join(' and ')}, with a team of ${team.title}.`)
  for (const line of team.advice) out.line(line)
  if (!worktree)
    out.line('This is no git repository, so the agents will change this folder itself, and not worktrees of it.')
  out.line(
    `\nNext:\n\n  parley up\n  parley run ${template} --input goal="Add a login page" --wait   # in a second terminal`,
  )
}

function installedTeam(io: Io, worktree: boolean): Team {
  const all = Object.keys(AGENTS) as Known[]
  const installed = all.filter((name) => findExecutable(AGENTS[name].words[0], io))
  // Claude Code and Codex are driven through adapters, which are installed apart from them.
  const unadapted = all.filter((name) => !installed.includes(name) && findExecutable(name, io))
  const howToUse = (name: Known): string => `To use ${AGENTS[name].title}, run: ${installCommand(AGENTS[name])}`
  const chosen = installed.length > 0 ? installed : unadapted
  if (chosen.length === 0)
    return standInTeam(worktree, ['No coding agent was found on the PATH.', ...all.map(howToUse)])

  const check = checkOf(io)
  const install =
    worktree && check?.[0] === 'npm' && Object.entries(INSTALLS).find(([lock]) => existsSync(join(io.cwd, lock)))?.[1]
  const commands = [...(install ? [install] : []), ...(check ? [check.join(' ')] : [])]
  const words = install ? `sh, -c, '${commands.join(' && ')}'` : check?.join(', ')
  const advice = unadapted.map(howToUse)
  if (worktree && !check)
    advice.push('No test command was found. Give Coder a "check", so that only work that passes it lands.')
  return {
    cast: ({ index, writes }) => [
      `agent: ${chosen[index % chosen.length]}${index === 0 ? ` # one of ${listed(all)}` : ''}`,
      ...(worktree ? ['worktree: true'] : []),
      ...(check ? [`allow: [${commands.join(', ')}]`] : []),
      ...(check && writes && worktree ? [`check: [${words}] # must pass before work is handed in`] : []),
    ],
    title: chosen.map((name) => AGENTS[name].title).join(', '),
    files: {},
    advice,
  }
}

function standInTeam(worktree: boolean, advice: string[]): Team {
  return {
    cast: () => [`command: [node, ${STAND_IN}]`, ...(worktree ? ['worktree: true'] : [])],
    title: 'stand-ins, which call no model and write notes instead of code',
    files: { [STAND_IN]: readFileSync(packageFile(`examples/${STAND_IN}`), 'utf8') },
    advice: [...advice, 'For a team of coding agents, remove both files and run "parley init" once one is installed.'],
  }
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (folder !== dirname(folder) && isInRepository(dirname(folder)))
}

function checkOf(io: Io): string[] | undefined {
  return CHECKS.find(([file, sign, [program]]) => {
    const path = join(io.cwd, file)
    return existsSync(path) && sign.test(readFileSync(path, 'utf8')) && findExecutable(program!, io)
  })?.[2]
}
