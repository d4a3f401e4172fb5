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

export function addInit(program: Command, io: Io): void {
  const names = Object.keys(TEMPLATES) as Template[]
  program
    .command('init')
    .description('write parley.yaml, with a team of the coding agents that are installed')
    .option('--template <name>', `which workflow it has: ${listed(names)}`, oneOf(names), 'feature')
    .addHelpText('after', examples('parley init', 'parley init --template spec'))
    .action(({ template }: { template: Template }) => init(io, template))
}

async function init(io: Io, template: Template): Promise<void> {
  const { FILE_NAMES } = await import('../team/file.js')
  const taken = FILE_NAMES.find((name) => existsSync(join(io.cwd, name)))
  if (taken) throw new Exit(EXIT.refused, `${taken} exists already. Edit it, or remove it to start again.`)

  const all = Object.keys(AGENTS) as Known[]
  const installed = all.filter((name) => findExecutable(AGENTS[name].words[0], io))
  // Claude Code and Codex are driven through adapters, which are installed apart from them.
  const unadapted = all.filter((name) => !installed.includes(name) && findExecutable(name, io))
  const chosen = [installed, unadapted, all.slice(0, 1)].find((some) => some.length > 0)!
  const worktree = isInRepository(io.cwd)
  const check = checkOf(io)
  const install =
    worktree && check?.[0] === 'npm' && Object.entries(INSTALLS).find(([lock]) => existsSync(join(io.cwd, lock)))?.[1]
  const commands = [...(install ? [install] : []), ...(check ? [check.join(' ')] : [])]
  const words = install ? `sh, -c, '${commands.join(' && ')}'` : check?.join(', ')
  const cast: Casting = ({ index, writes }) => [
    `agent: ${chosen[index % chosen.length]}${index === 0 ? ` # one of ${listed(all)}` : ''}`,
    ...(worktree ? ['worktree: true'] : []),
    ...(check ? [`allow: [${commands.join(', ')}]`] : []),
    ...(check && writes && worktree ? [`check: [${words}] # must pass before work is handed in`] : []),
  ]
  const near = relative(io.cwd, SCHEMA)
  const heading = `# yaml-language-server: $schema=${near.startsWith('..') ? SCHEMA : near}`
  try {
    writeFileSync(join(io.cwd, FILE_NAMES[0]), `${heading}\n\n${TEMPLATES[template](cast)}`, { flag: 'wx' })
  } catch (error) {
    throw new Exit(EXIT.refused, `Cannot write ${FILE_NAMES[0]} here (${(error as NodeJS.ErrnoException).code}).`)
  }

  const out = new Output(io.stdout, io.env)
  out.line(`Wrote ${FILE_NAMES[0]}, with a team of ${chosen.map((name) => AGENTS[name].title).join(', ')}.`)
  if (installed.length + unadapted.length === 0) out.line('No coding agent was found on the PATH.')
  for (const name of new Set([...chosen, ...unadapted]))
    if (!installed.includes(name)) out.line(`To use ${AGENTS[name].title}, run: ${installCommand(AGENTS[name])}`)
  if (!worktree)
    out.line('This is no git repository, so the agents will change this folder itself, and not worktrees of it.')
  else if (!check) out.line('No test command was found. Give Coder a "check", so that only work that passes it lands.')
  out.line(`\nNext:\n\n  parley up\n  parley run ${template} --input goal="Add a login page" --wait`)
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
