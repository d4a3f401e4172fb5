// A worktree of Parley's own. A note beside it says what a worker that finds it after a crash may do with its files:
// with a "work" note they must be saved first, and with a "scratch" note or none they hold nothing that is not on a branch.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { RUN_BRANCHES } from './branches.js'
import { failure, GitError, type Git } from './command.js'
import { Lock } from './lock.js'
import type { Authorship, Repository } from './repository.js'

/** Whose work a worktree holds, and where that is saved. */
export interface Purpose extends Authorship {
  branch: string
  /** The task for which it is kept between turns. */
  threadId?: string
}

interface Note extends Purpose {
  gitDir: string
}

/** Where a repository's worktrees are. */
export interface Site {
  repository: Repository
  folder: string
}

/** What a git command that was stopped half-way leaves in the way of the next. */
const LEFT_LOCKED = ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock']
const LEFT_UNFINISHED = ['rebase-merge', 'rebase-apply', 'sequencer']

/** The path of a note or a lock. */
export function stateFile({ folder }: Site, name: string): string {
  mkdirSync(join(folder, '.state'), { recursive: true, mode: 0o700 })
  return join(folder, '.state', name)
}

/** Git fails if it reads the list of worktrees while another git is adding to it. */
export async function withWorktreeList<T>(site: Site, work: () => Promise<T>): Promise<T> {
  return (await Lock.take(stateFile(site, 'worktrees.lock'))).during(work)
}

export function noteOn(site: Site, name: string): (Note & { isWork: boolean }) | undefined {
  const file = ['work', 'scratch'].map((kind) => stateFile(site, `${name}.${kind}`)).find(existsSync)
  if (!file || !existsSync(join(site.folder, name))) return undefined
  return { ...(JSON.parse(readFileSync(file, 'utf8')) as Note), isWork: file.endsWith('.work') }
}

export class Worktree {
  readonly path: string
  private readonly repository: Repository

  constructor(
    private readonly site: Site,
    private readonly name: string,
    private readonly lock: Lock,
  ) {
    this.path = join(site.folder, name)
    this.repository = site.repository
  }

  /** Waits until no other turn has it. */
  static async using<T>(
    site: Site,
    name: string,
    signal: AbortSignal,
    use: (tree: Worktree) => Promise<T>,
  ): Promise<T> {
    const lock = await Lock.take(stateFile(site, `${name}.lock`), signal)
    return lock.during(() => use(new Worktree(site, name, lock)))
  }

  /** The folder that matches the user's own. */
  get cwd(): string {
    return join(this.path, this.repository.prefix, '.')
  }

  /**
   * Commits all that is not ignored, to its own branch, whichever the agent has switched to. It gives the commit, and
   * the folders that had to be left out because they are repositories themselves.
   */
  async save(): Promise<{ commit: string; nested: string[] } | undefined> {
    const note = this.note()
    if (!note?.isWork) return undefined
    const { repository } = this
    const git = this.gitFor(note)
    const untracked = await git.list(['ls-files', '-z', '--others', '--exclude-standard'])
    const nested = untracked.filter((path) => path.endsWith('/'))
    await git.text(['add', '--all', '--', '.', ...nested.map((path) => `:(exclude,literal)${path}`)])
    const tree = await git.text(['write-tree'])
    const tip = await repository.tip(note.branch)
    const heads = [await git.commitOf('HEAD'), await git.commitOf('MERGE_HEAD'), tip].flatMap((one) => one ?? [])
    const known = [...new Set(heads)]
    const ends = known.length > 1 ? await git.text(['merge-base', '--independent', ...known]) : known.join()
    const parents = known.filter((one) => ends.includes(one))
    const isSame = parents.length === 1 && (await git.text(['rev-parse', `${parents[0]}^{tree}`])) === tree
    const commit = isSame ? parents[0]! : await repository.commit(tree, parents, note)
    const isSafe = tip ? tip === commit : isSame && (await repository.isOn(commit, ''))
    if (isSafe) return { commit, nested }
    this.lock.requireHeld()
    if (!(await repository.move(note.branch, tip, commit)))
      throw new GitError(`Something else has moved ${note.branch}.`)
    return { commit, nested }
  }

  /** Saves what is there, and has it show a branch or a commit. Ignored files stay. Nothing is saved until `entrust`. */
  async checkOut(purpose: Purpose, target: string): Promise<void> {
    await this.save()
    const note = this.note() ?? (await this.create(purpose))
    const git = this.gitFor(note)
    this.mark('scratch')
    for (const name of LEFT_UNFINISHED) rmSync(join(note.gitDir, name), { recursive: true, force: true })
    await git.text(['checkout', '--quiet', '--force', '--detach', target, '--'])
    // This is quick now. Git refuses if the user has the branch checked out.
    if (target === purpose.branch)
      await withWorktreeList(this.site, () => git.text(['checkout', '--quiet', target, '--']))
    await git.text(['clean', '--quiet', '--force', '-d'])
    mkdirSync(this.cwd, { recursive: true })
  }

  /** Merges a branch in, and gives the files that conflict. Those are left with git's markers in them. */
  async merge(branch: string): Promise<string[]> {
    const note = this.note()!
    const git = this.gitFor(note)
    const args = ['merge', '--ff', '--commit', '--no-squash', '--no-edit', '--no-verify-signatures']
    const result = await git.run([...args, '-m', `Merge ${branch}`, `refs/heads/${branch}`], {
      env: this.repository.identity(note.author),
    })
    if (result.code === 0) return []
    if (!(await git.commitOf('MERGE_HEAD'))) throw failure(args, result)
    return git.list(['diff', '-z', '--name-only', '--diff-filter=U'])
  }

  /** From now on, what is in it is somebody's work. */
  entrust(): void {
    this.mark('work')
  }

  /** Saves it, and removes it unless it still holds what is on no branch. A branch that has landed goes too. */
  async remove(branch = this.note()?.branch): Promise<void> {
    const { repository } = this
    await this.save()
    const note = this.note()
    if (note && (await this.holdsRepositories(note))) return
    await this.discard()
    const tip = branch && (await repository.tip(branch))
    // Git refuses if the user has checked it out, and it then stays.
    if (tip && (await repository.isOn(tip, RUN_BRANCHES)))
      await withWorktreeList(this.site, () => repository.git.run(['branch', '--quiet', '-D', branch]))
  }

  private note(): ReturnType<typeof noteOn> {
    this.lock.requireHeld()
    return noteOn(this.site, this.name)
  }

  private mark(kind: 'work' | 'scratch'): void {
    const from = stateFile(this.site, `${this.name}.${kind === 'work' ? 'scratch' : 'work'}`)
    this.lock.requireHeld()
    if (existsSync(from)) renameSync(from, stateFile(this.site, `${this.name}.${kind}`))
  }

  /** It does not rely on the worktree's .git file, which the agent can have removed. */
  private gitFor({ gitDir }: Note): Git {
    for (const name of LEFT_LOCKED) rmSync(join(gitDir, name), { force: true })
    return this.repository.git.at(this.path, { GIT_DIR: gitDir, GIT_WORK_TREE: this.path })
  }

  private async create(purpose: Purpose): Promise<Note> {
    const { repository, path } = this
    await this.discard()
    const start = (await repository.tip(purpose.branch)) ?? (await repository.head())
    await withWorktreeList(this.site, () =>
      repository.git.text(['worktree', 'add', '--quiet', '--no-checkout', '--detach', path, start]),
    )
    const note = { ...purpose, gitDir: await repository.git.at(path).text(['rev-parse', '--absolute-git-dir']) }
    const draft = stateFile(this.site, `${this.name}.draft`)
    writeFileSync(draft, JSON.stringify(note), { flush: true })
    renameSync(draft, stateFile(this.site, `${this.name}.scratch`))
    return note
  }

  private async discard(): Promise<void> {
    this.lock.requireHeld()
    for (const kind of ['work', 'scratch']) rmSync(stateFile(this.site, `${this.name}.${kind}`), { force: true })
    await rm(this.path, { recursive: true, force: true })
    // Only this one, since "prune" would also forget the user's own on a disk that is not mounted. It may be unknown.
    await withWorktreeList(this.site, () =>
      this.repository.git.run(['worktree', 'remove', '--force', '--force', this.path]),
    )
  }

  /** Whether it has a repository inside, such as a submodule, with changes or commits that exist nowhere else. */
  private async holdsRepositories(note: Note): Promise<boolean> {
    const entries = await this.gitFor(note).list(['ls-files', '-z', '--stage', '--others', '--exclude-standard'])
    const folders = entries
      .filter((entry) => entry.endsWith('/') || entry.startsWith('160000 '))
      .map((entry) => join(this.path, entry.replace(/^160000 \w+ \d\t/, '')))
    for (const folder of folders.filter((one) => existsSync(join(one, '.git')))) {
      const inner = this.repository.git.at(folder)
      if (await inner.text(['status', '--porcelain'])) return true
      if (await inner.text(['rev-list', '-1', '--all', '--not', '--remotes'])) return true
    }
    return false
  }
}
