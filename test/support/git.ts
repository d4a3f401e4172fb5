import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { cliOf } from './cli.js'
import { scratchFolder, startParley } from './parley.js'

/** A checkout with one commit, on a machine where git has no settings and knows nobody. `$OUT` is a folder outside it. */
export function repository(files: Record<string, string> = {}) {
  const outer = realpathSync(scratchFolder())
  const [cwd, OUT] = [join(outer, 'app'), join(outer, 'out')]
  const env = {
    PATH: process.env.PATH,
    HOME: OUT,
    OUT,
    GIT_CONFIG_NOSYSTEM: '1',
    PARLEY_WORKTREE_DIR: join(outer, 'worktrees'),
  }
  const git = (...args: string[]) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
  const write = (some: Record<string, string>) => {
    for (const [name, text] of Object.entries(some)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true })
      writeFileSync(join(cwd, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
    }
  }
  const commit = (some: Record<string, string>) => {
    write(some)
    git('add', '--force', ...Object.keys(some))
    git('-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', 'commit', '--no-verify', '-m', 'By hand')
  }
  for (const folder of [cwd, OUT]) mkdirSync(folder)
  git('init', '--initial-branch=main')
  commit({ 'notes.txt': 'start\n', '.gitignore': 'deps\n', ...files })
  const out = (name: string) => (existsSync(join(OUT, name)) ? readFileSync(join(OUT, name), 'utf8') : undefined)
  return {
    cwd,
    env,
    git,
    write,
    commit,
    out,
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    signal: (name: string) => writeFileSync(join(OUT, name), ''),
    reached: (name: string) => expect.poll(() => out(name), { message: name, timeout: 40_000 }).toBeDefined(),
    /** A branch's files, but for the two that every repository here starts with. */
    filesOn: (branch = 'parley/night') =>
      git('ls-tree', '-r', '--name-only', branch)
        .split('\n')
        .filter((name) => name !== '.gitignore' && name !== 'notes.txt'),
    branches: () => git('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads').split('\n'),
    worktrees: () =>
      [...git('worktree', 'list', '--porcelain').matchAll(/^worktree (.+)/gm)].slice(1).map(([, path]) => path),
  }
}

/** An agent that runs its task as a shell script, with all that has been said since in `$said`. */
export const OBEYING = ['sh', '-c', 'read -r task; said=$(cat); eval "$task"']

/** A server and a repository, with the ways to put agents to work there in the run "night". */
export async function gitTeam(files: Record<string, string> = {}) {
  const repo = repository(files)
  const { admin, clock } = await startParley()
  const cli = cliOf(admin, repo.env)
  const read = (thread, fields: string) => admin.thread(thread, fields)
  const until = (thread, fields: string, expected: object) =>
    expect.poll(() => read(thread, fields), { timeout: 40_000 }).toMatchObject(expected)
  const start = (text: string, { run = 'night', ...task } = {}, name = 'Coder') =>
    admin.delegate({ name }, text, task, { run })
  const end = async (thread) => {
    await until(thread, 'status', { status: expect.not.stringMatching('ACTIVE') })
    return cli.json('show', thread.id)
  }
  return {
    ...repo,
    admin,
    clock,
    cli,
    start,
    end,
    until,
    run: async (text: string, task = {}, name = 'Coder') => end(await start(text, task, name)),
    async work(flags: string[], { name = 'Coder', words = OBEYING, cwd = repo.cwd, env = {} } = {}) {
      const worker = cli(['work', '--as', name, '--grace', '0.1', ...flags, '--', ...words], { cwd, env })
      await worker.shows('is ready')
      return { interrupt: worker.interrupt, output: worker.output }
    },
    async accept(thread) {
      await until(thread, 'review { phase }', { review: { phase: 'REVIEWER' } })
      const { resultId } = (await read(thread, 'review { resultId }')).review
      await admin.mutate('giveVerdict', {
        threadId: thread.id,
        verdict: 'ACCEPT',
        resultId,
      })
    },
  }
}
