// Brings a run's branch into the user's. This is the only code that changes the user's branch or files.
import type { Place } from '../executable.js'
import { runBranch, taskBranches } from './branches.js'
import { GitError } from './command.js'
import { named, Repository } from './repository.js'

export interface Merged {
  branch: string
  /** The user's branch. */
  into: string
  /** Where that is now. */
  commit: string
  /** Empty if the run had nothing new. */
  files: string[]
  /** The branches of the run's tasks with work that has not landed. */
  unlanded: string[]
}

/** Throws a GitError, and changes nothing, if it would conflict or overwrite a file. */
export async function mergeRun(runKey: string, place: Place): Promise<Merged> {
  const repository = await Repository.open(place, true)
  const { git } = repository
  const branch = runBranch(runKey)
  const tip = await repository.tip(branch)
  if (!tip)
    throw new GitError(
      `This repository has no branch ${branch}. Check the run's key, and run this where its agents with a worktree ran.`,
    )
  const into = await git.text(['branch', '--show-current'])
  if (!into || into === branch) throw new GitError(`Switch to the branch that ${branch} is to be merged into.`)
  const head = await repository.head()

  let commit = head
  if (!(await repository.contains(head, tip))) {
    const signed = (await git.maybe(['config', '--type=bool', 'commit.gpgSign'])) === 'true'
    const merged = await repository.merge(head, tip, { message: `Merge branch '${branch}'`, signed })
    if ('conflicts' in merged)
      throw new GitError(
        `Nothing was merged, because ${branch} conflicts with ${into} in: ${named(merged.conflicts)}. Run "git merge ${branch}" to resolve that by hand.`,
      )
    commit = merged.commit
    // Git makes all of this change or none. Unless told, it would overwrite a file that is ignored.
    const flags = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', '--quiet']
    const { code, stderr } = await git.run(['merge', ...flags, commit], {
      env: { GIT_REFLOG_ACTION: `merge ${branch}` },
    })
    if (code !== 0) throw new GitError(`Nothing was merged, because git refused:\n${stderr}`)
  }
  const tasks = `refs/heads/${taskBranches(runKey)}`
  const unlanded = await git.text(['for-each-ref', '--format=%(refname:lstrip=2)', '--no-merged', commit, tasks])
  const files = await git.list(['diff-tree', '-r', '-z', '--name-only', head, commit])
  return { branch, into, commit, files, unlanded: unlanded.split('\n').filter(Boolean) }
}
