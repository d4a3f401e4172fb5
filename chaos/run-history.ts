// What a chaos run observed of workflows and their budgets, and the checker that judges it.
import { repeats, type Findings } from './findings.js'

/** Each report is of one token. */
export interface BudgetReading {
  limit: number
  used: number
  /** How many reports the attempts that had begun could make before they heard of a pause: as a rule, one each. */
  inFlight: number
}

export interface StoredRun {
  key: string
  /** Unique, so it identifies the run whatever key it was given. */
  title: string
  outcome: string | null
  stages: { name: string; status: string; tasks: { content: string; result: string | null; tokens: number }[] }[]
  /** What it says that it has spent. */
  tokens: number
  /** Taken at each pause, and at the end. */
  readings: BudgetReading[]
}

export interface RunHistory {
  /** The titles of the runs that were acknowledged. */
  expected: string[]
  runs: StoredRun[]
}

export const SPENDERS = 3

/** How each stage must end. A task's text has the results of the stage before, so none can have started early. */
const STAGES = [
  { name: 'plan', status: 'SUCCEEDED', count: 1 },
  { name: 'build', status: 'SUCCEEDED', count: SPENDERS, reads: 'plan' },
  { name: 'extra', status: 'SKIPPED', count: 0 },
  { name: 'sum', status: 'SUCCEEDED', count: 1, reads: 'build' },
]

function wentAsDefined({ outcome, stages }: StoredRun): boolean {
  const named = (name?: string): StoredRun['stages'][number] | undefined => stages.find((one) => one.name === name)
  return (
    outcome === 'SUCCEEDED' &&
    stages.length === STAGES.length &&
    STAGES.every(({ name, status, count, reads }) => {
      const [stage, before] = [named(name), named(reads)?.tasks ?? []]
      return (
        stage?.status === status &&
        stage.tasks.length === count &&
        stage.tasks.every(({ content }) => before.every(({ result }) => result !== null && content.includes(result)))
      )
    })
  )
}

function spentByTasks({ stages }: StoredRun): number {
  return stages.flatMap(({ tasks }) => tasks).reduce((total, { tokens }) => total + tokens, 0)
}

/** Every list is empty when the promises held. */
export function judgeRuns({ expected, runs }: RunHistory): Findings {
  const titles = new Set(runs.map(({ title }) => title))
  return {
    runsLost: expected.filter((title) => !titles.has(title)),
    runsMadeTwice: repeats(runs, ({ title }) => title),
    runsLeftWaiting: runs.filter(({ outcome }) => outcome === null),
    runsNotAsDefined: runs.filter((run) => run.outcome !== null && !wentAsDefined(run)),
    wrongTotals: runs.filter((run) => run.tokens !== spentByTasks(run)),
    // The report that reaches the limit is one of those in flight.
    budgetsPassed: runs.filter(({ readings }) =>
      readings.some(({ limit, used, inFlight }) => used >= limit + inFlight),
    ),
  }
}
