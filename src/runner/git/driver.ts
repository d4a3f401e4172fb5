// Wraps any driver, so that its work is checked, and is done in git where that is asked for or needed.
import type { Turn } from '../../client/host/turn.js'
import type { Driver, Outcome, Setting } from '../driver.js'
import { author, type Project } from './authoring.js'
import { runCheck, untilPassed, type Check } from './check.js'
import { land } from './landing.js'
import { sweep } from './sweep.js'
import { commitToSee, visit } from './visiting.js'
import type { Site } from './worktree.js'

export interface GitOptions {
  agent: string
  /** Missing if the worker is not in a repository. */
  site: Site | undefined
  /** Whether its tasks' work lands. Such an agent never runs in the user's folder. */
  worktree: boolean
  check: Check | undefined
}

type Run = (turn: Turn, setting: Setting) => Promise<Outcome>

export function gitDriver(driver: Driver, { agent, site, worktree, check }: GitOptions): Driver {
  const checked = check ? { ...driver, handsIn: true, runTask: checking(driver, check) } : driver
  if (!site) return checked
  const project: Project = { ...site, agent, check }
  const { repository } = site
  const visiting =
    (run: Run): Run =>
    async (turn, setting) => {
      const commit = (await commitToSee(turn, project)) ?? (worktree ? await repository.head() : undefined)
      if (!commit) return run(turn, setting)
      return visit(turn, commit, turn.signal, project, (cwd) => run(turn, { ...setting, cwd }))
    }
  const seeing: Driver = {
    ...checked,
    runTask: visiting((turn, setting) => checked.runTask(turn, setting)),
    reply: driver.reply && visiting((turn, setting) => driver.reply!(turn, setting)),
    tidy: (client, signal) => sweep(site, client, signal),
  }
  if (!worktree) return seeing
  return {
    ...seeing,
    handsIn: true,
    runTask: (turn, setting) =>
      turn.thread.reviewOfId ? seeing.runTask(turn, setting) : author(turn, setting, driver, project),
    consult:
      driver.consult &&
      (async (ask, me, setting) =>
        visit(ask, await repository.head(), me.signal, project, (cwd) =>
          driver.consult!(ask, me, { ...setting, cwd }),
        )),
    land: (turn, setting) => land(turn, setting, project),
  }
}

/** A reviewer is not held to the check, since the work is not its own. */
function checking(driver: Driver, check: Check): Run {
  return async (turn, setting) => {
    if (turn.thread.reviewOfId) return driver.runTask(turn, setting)
    const outcome = await untilPassed(
      turn,
      (feedback) => driver.runTask(turn, { ...setting, feedback }),
      () => runCheck(turn, check, setting),
    )
    return 'fault' in outcome ? outcome : { ...outcome, extras: { lands: false } }
  }
}
