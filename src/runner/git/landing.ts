// Puts accepted work on its run's branch. The branch moves in one step, and only to a commit that has passed the check.
import { newKey } from '../../client/base/keys.js'
import { pause } from '../../client/base/signals.js'
import type { Turn } from '../../client/host/turn.js'
import type { Setting } from '../driver.js'
import { workOf, type Project } from './authoring.js'
import { runBranch, safeName } from './branches.js'
import { commitIn } from './changes.js'
import { runCheck, textOf } from './check.js'
import { Lock } from './lock.js'
import { named } from './repository.js'
import { stateFile, withWorktreeList, Worktree, type Purpose } from './worktree.js'

const LOOK_MS = 1000

/** Resolves to why the work must go back to its author. It is safe to repeat. */
export async function land(turn: Turn, setting: Setting, project: Project): Promise<string | undefined> {
  const { repository } = project
  const { name, purpose } = workOf(turn, project)
  const run = runBranch(turn.thread.run.key)
  const commit = await commitIn(repository, turn.message.metadata, purpose.branch, run)
  if (!commit) return `Your work could not land, because its commit is not on ${purpose.branch} here. Do it again.`

  return Worktree.using(project, name, turn.signal, async (tree) => {
    while (!(await repository.isOn(commit, run))) {
      await untilNotCheckedOut(turn, project, run)
      await turn.resumed()
      const lock = await Lock.take(stateFile(project, `landing.${safeName(run)}.lock`), turn.signal)
      const obstacle = await lock.during(() => tryToLand(turn, setting, project, { tree, purpose, commit, run, lock }))
      if (obstacle) return obstacle
    }
    void turn.step({ key: `landed-${commit}`, title: `Landed on ${run}`, log: true, status: 'SUCCEEDED' })
    // It has landed, whatever happens here. A sweep mends a failure.
    await tree.remove(purpose.branch).catch(() => {})
    return undefined
  })
}

/** The branch stays as it is if it has been moved or checked out meanwhile. */
async function tryToLand(
  turn: Turn,
  { force }: Setting,
  project: Project,
  { tree, purpose, commit, run, lock }: { tree: Worktree; purpose: Purpose; commit: string; run: string; lock: Lock },
): Promise<string | undefined> {
  const { repository, check } = project
  const tip = await repository.ensure(run)
  const merged = await repository.merge(tip, commit, { ...purpose, message: `Land: ${purpose.message}` })
  if ('conflicts' in merged)
    return `Your work could not land on ${run}, because it conflicts with what has landed since, in: ${named(merged.conflicts)}.`
  if (check) {
    await tree.checkOut(purpose, merged.commit)
    const obstacle = await runCheck(turn, check, { cwd: tree.cwd, force }, `Check on ${run}`)
    if (obstacle) {
      await tree.checkOut(purpose, purpose.branch)
      tree.entrust()
      const fault = `Your work could not land, because it fails together with what is now on ${run}. ${obstacle.fault}`
      // Indented, so that the message which carries it does not show it as Markdown.
      return textOf({ fault, details: obstacle.details?.replace(/^(?=.)/gm, '    ') })
    }
  }
  if (await checkoutOf(project, run)) return undefined
  turn.signal.throwIfAborted()
  lock.requireHeld()
  await repository.move(run, tip, merged.commit)
  return undefined
}

/** A branch that the user has checked out is the user's, and would change under their files. */
async function untilNotCheckedOut(turn: Turn, project: Project, run: string): Promise<void> {
  const folder = await checkoutOf(project, run)
  if (!folder) return
  const key = `waiting-${newKey()}`
  const output = `${run} is checked out in ${folder}, so nothing can land on it. Run "git switch --detach" there.`
  void turn.step({ key, title: `Waiting until ${run} is not checked out`, log: true, output })
  void turn.status(output)
  while (await checkoutOf(project, run)) await pause(LOOK_MS, turn.signal)
  void turn.step({ key, status: 'SUCCEEDED' })
}

function checkoutOf(project: Project, branch: string): Promise<string | undefined> {
  return withWorktreeList(project, () => project.repository.checkoutOf(branch))
}
