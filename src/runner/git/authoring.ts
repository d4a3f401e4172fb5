// A task whose work is to land: it runs on a branch of its own, and is committed and checked there.
import type { StoppedError } from '../../client/base/errors.js'
import type { Turn } from '../../client/host/turn.js'
import { inert } from '../../protocol/inert.js'
import type { Driver, Fault, Outcome, Setting } from '../driver.js'
import { runBranch, safeName, taskBranches } from './branches.js'
import { diffOf, markedFiles, metadataOf } from './changes.js'
import { runCheck, untilPassed, type Check } from './check.js'
import { named } from './repository.js'
import { Worktree, type Purpose, type Site } from './worktree.js'

export interface Project extends Site {
  agent: string
  check: Check | undefined
}

/** The name of a task's worktree, and what is saved from it. */
export function workOf({ thread }: Turn, { agent }: Project): { name: string; purpose: Purpose } {
  const name = safeName(thread.id)
  const title = inert(thread.title).replace(/\s+/g, ' ').trim() || 'A task'
  const message = `${title}\n\nParley-Task: ${thread.id}`
  return { name, purpose: { branch: taskBranches(thread.run.key) + name, threadId: thread.id, author: agent, message } }
}

export function author(turn: Turn, setting: Setting, driver: Driver, project: Project): Promise<Outcome> {
  const { name, purpose } = workOf(turn, project)
  return Worktree.using(project, name, turn.signal, async (tree) => {
    let outcome: Outcome | undefined
    try {
      return (outcome = await work(turn, { ...setting, cwd: tree.cwd }, driver, project, tree, purpose))
    } finally {
      const stop = (turn.signal.reason as StoppedError | undefined)?.why
      const isOver = stop
        ? stop === 'closed' || stop === 'aborted'
        : outcome && !('extras' in outcome && outcome.extras?.lands)
      // Work that goes on keeps its ignored files, such as the packages that its check needs. A sweep mends a failure.
      await (isOver ? tree.remove() : tree.save()).catch(() => {})
    }
  })
}

async function work(
  turn: Turn,
  setting: Setting,
  driver: Driver,
  { repository, check }: Project,
  tree: Worktree,
  purpose: Purpose,
): Promise<Outcome> {
  const { branch } = purpose
  const run = runBranch(turn.thread.run.key)
  const start = await repository.ensure(run)
  const isNew = await repository.move(branch, undefined, start)
  await tree.checkOut(purpose, branch)
  const conflicts = isNew ? [] : await tree.merge(run)
  tree.entrust()

  let [base, commit] = [start, start]
  const save = async (): Promise<string[]> => {
    const saved = await tree.save()
    if (!saved) throw new Error(`The worktree ${tree.path} was removed while the agent worked in it.`)
    commit = saved.commit
    base = await repository.git.text(['merge-base', `refs/heads/${run}`, commit])
    return saved.nested
  }
  const inspect = async (): Promise<Fault | undefined> => {
    const nested = await save()
    if (nested.length > 0)
      return { fault: `Git cannot commit a folder that has a .git of its own, as these do: ${named(nested)}.` }
    const marked = await markedFiles(repository, base, commit, run)
    if (marked.length > 0) return { fault: `There are still conflict markers in ${named(marked)}.` }
    if (!check) return undefined
    // What the check writes is not the agent's work.
    await tree.checkOut(purpose, branch)
    const obstacle = await runCheck(turn, check, setting)
    await tree.checkOut(purpose, branch)
    tree.entrust()
    return obstacle
  }
  const outcome = await untilPassed(
    turn,
    (feedback) => driver.runTask(turn, { ...setting, feedback }),
    inspect,
    conflicts.length > 0 ? conflictsIn(conflicts) : undefined,
  )

  if ('fault' in outcome) {
    await save()
    const kept = commit !== base && `The work so far is on the branch ${branch}.`
    return { ...outcome, details: [kept, outcome.details].filter(Boolean).join('\n\n') }
  }
  const diff = await diffOf(repository, base, commit, setting.limits)
  const metadata = diff ? metadataOf(commit, branch, run) : metadataOf(base, run, run)
  return { ...outcome, extras: { lands: diff !== undefined, metadata, attachments: diff && [diff] } }
}

function conflictsIn(files: string[]): string {
  return `Work that others have landed has been merged into your folder, and conflicts with yours in: ${named(files)}. Edit these files so that they keep what both sides meant, and remove the conflict markers. You need not run git.`
}
