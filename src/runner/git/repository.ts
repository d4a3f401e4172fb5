// The user's repository: its commits and branches, but never its files or its index.
import { join } from 'node:path'
import type { Environment, Place } from '../executable.js'
import { failure, Git, GitError, withoutLocation } from './command.js'
import { removeIfStale } from './lock.js'

export interface Authorship {
  message: string
  /** The name of an agent. Without one, it is the user. */
  author?: string
  signed?: boolean
}

/** It brought `merge-tree --write-tree`, which merges without a checkout. */
const LEAST_VERSION = '2.38'
const EMAIL = 'agent@parley.invalid'
const MOST_NAMED = 20

export function named(paths: string[]): string {
  const more = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : ''
  return paths.slice(0, MOST_NAMED).join(', ') + more
}

export class Repository {
  private constructor(
    readonly git: Git,
    /** The top of the user's checkout. */
    readonly top: string,
    /** What all of its worktrees share. */
    readonly gitDir: string,
    /** The way from the top to the user's folder. */
    readonly prefix: string,
    private readonly knowsUser: boolean,
  ) {}

  /** Throws a GitError that says why there is none to use. */
  static async open({ cwd, env }: Place, attended = false): Promise<Repository> {
    const git = new Git({ cwd, env: withoutLocation(env) }, attended)
    const found = await git.run([
      'rev-parse',
      '--path-format=absolute',
      '--show-toplevel',
      '--git-common-dir',
      '--show-prefix',
    ])
    if (found.code !== 0) throw new GitError(`Run this in a git checkout. Of ${cwd}, git says: ${found.stderr}`)
    const version = /\d+\.\d+/.exec(await git.text(['version']))?.[0] ?? ''
    if (version.localeCompare(LEAST_VERSION, 'en', { numeric: true }) < 0)
      throw new GitError(`Parley needs git ${LEAST_VERSION} or later, and this is ${version}.`)
    const [top = '', gitDir = '', prefix = ''] = found.stdout.toString().split('\n')
    const user = await git.run(['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT'])
    return new Repository(git.at(top), top, gitDir, prefix, user.code === 0)
  }

  async head(): Promise<string> {
    const head = await this.git.commitOf('HEAD')
    if (!head) throw new GitError(`The checkout in ${this.top} has no commit for work to start from, so make one.`)
    return head
  }

  tip(branch: string): Promise<string | undefined> {
    return this.git.commitOf(`refs/heads/${branch}`)
  }

  /** Gives its tip. If there is no such branch, it is made at the user's last commit. */
  async ensure(branch: string): Promise<string> {
    const known = await this.tip(branch)
    if (known) return known
    const head = await this.head()
    return (await this.move(branch, undefined, head)) ? head : this.ensure(branch)
  }

  /** Does nothing, and says so, if the branch is no longer at `from`. */
  async move(branch: string, from: string | undefined, to: string): Promise<boolean> {
    removeIfStale(join(this.gitDir, 'refs/heads', `${branch}.lock`))
    const args = ['update-ref', '-m', 'parley', `refs/heads/${branch}`, to, from ?? '']
    const result = await this.git.run(args)
    if (result.code !== 0 && (await this.tip(branch)) === from) throw failure(args, result)
    return result.code === 0
  }

  async contains(descendant: string, commit: string): Promise<boolean> {
    return (await this.git.maybe(['merge-base', '--is-ancestor', commit, descendant])) !== undefined
  }

  /** Whether the commit is on a branch whose name is, or begins with, one of these. */
  async isOn(commit: string, ...branches: string[]): Promise<boolean> {
    const refs = branches.map((branch) => `refs/heads/${branch}`)
    return (await this.git.text(['for-each-ref', '--count=1', '--contains', commit, ...refs])) !== ''
  }

  /** The folder in which the branch is checked out, if any. */
  async checkoutOf(branch: string): Promise<string | undefined> {
    return (await this.git.text(['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`])) || undefined
  }

  /** The variables that name a commit's makers, even where git has not been told who the user is. */
  identity(author?: string): Environment {
    const as = (role: string, name: string): Environment => ({
      [`GIT_${role}_NAME`]: name,
      [`GIT_${role}_EMAIL`]: EMAIL,
    })
    return {
      ...(!this.knowsUser && { ...as('AUTHOR', 'Parley'), ...as('COMMITTER', 'Parley') }),
      ...(author && as('AUTHOR', author)),
    }
  }

  /** It moves no branch. */
  commit(tree: string, parents: string[], { message, author, signed }: Authorship): Promise<string> {
    const args = ['commit-tree', ...(signed ? ['-S'] : []), ...parents.flatMap((one) => ['-p', one]), tree]
    return this.git.text(args, { input: `${message}\n`, env: this.identity(author) })
  }

  /** Gives a commit that holds both, or the files in which they conflict. It moves no branch. */
  async merge(ours: string, theirs: string, by: Authorship): Promise<{ commit: string } | { conflicts: string[] }> {
    if (await this.contains(theirs, ours)) return { commit: theirs }
    const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs]
    const result = await this.git.run(args)
    const [tree, ...conflicts] = result.stdout.toString().split('\0').filter(Boolean)
    if (!tree) throw failure(args, result)
    return result.code === 0 ? { commit: await this.commit(tree, [ours, theirs], by) } : { conflicts }
  }
}
