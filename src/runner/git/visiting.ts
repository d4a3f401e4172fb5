// A turn that only needs to see a commit, such as a review. What it changes is kept on a branch, and does not land.
import type { Ask } from '../../client/base/types.js'
import type { Turn } from '../../client/host/turn.js'
import type { Outcome } from '../driver.js'
import { workOf, type Project } from './authoring.js'
import { RUN_BRANCHES, runBranch, safeName, TASK_BRANCHES, taskBranches } from './branches.js'
import { commitIn } from './changes.js'
import { Worktree } from './worktree.js'

/** The commit under review, or else the agent's own work in this thread, or else what the run has that the user has not. */
export async function commitToSee(turn: Turn, project: Project): Promise<string | undefined> {
  const { repository, agent } = project
  const { reviewOfId, run, child } = turn.thread
  if (reviewOfId) {
    const task = turn.kind === 'TASK' ? turn.message : (await turn.history())[0]
    const reviewed = await commitIn(repository, task?.metadata, TASK_BRANCHES, RUN_BRANCHES)
    if (reviewed) return reviewed
  }
  const landed = await repository.tip(runBranch(run.key))
  if (!landed) return undefined
  const own = child?.name === agent ? await repository.tip(workOf(turn, project).purpose.branch) : undefined
  return own ?? ((await repository.contains('HEAD', landed)) ? undefined : landed)
}

export function visit(
  about: Turn | Ask,
  commit: string,
  signal: AbortSignal,
  project: Project,
  run: (cwd: string) => Promise<Outcome>,
): Promise<Outcome> {
  const turn = 'threadId' in about ? about : undefined
  const id = turn?.threadId ?? about.id
  const name = `${safeName(id)}.${safeName(project.agent)}`
  const branch = (turn ? taskBranches(turn.thread.run.key) : TASK_BRANCHES) + name
  const purpose = { branch, author: project.agent, message: `Keep what was changed in ${id}` }
  return Worktree.using(project, name, signal, async (tree) => {
    try {
      await tree.checkOut(purpose, commit)
      tree.entrust()
      const outcome = await run(tree.cwd)
      const saved = await tree.save()
      if (saved && saved.commit !== commit) {
        const output = `${project.agent} worked in a copy of the repository. What it changed there is on the branch ${branch}, and will not land.`
        void turn?.step({ key: `kept-${saved.commit}`, title: 'Kept changes', log: true, output, status: 'SUCCEEDED' })
      }
      return outcome
    } finally {
      // A sweep mends a failure.
      await tree.remove().catch(() => {})
    }
  })
}
