// Gives out tasks while workers are killed, frozen and cut off, and reports what became of them.
import { setTimeout as pause } from 'node:timers/promises'
import type { Worker } from './crew.js'
import { deckOf, KILL_A_WORKER, picked, withWrongClock, WORKER_FAULTS } from './faults.js'
import { announce, printFindings, tally } from './findings.js'
import type { Office } from './office.js'
import { judgeRuns, type StoredRun } from './run-history.js'
import { judgeTasks, signature, type StoredTask } from './task-history.js'
import { until } from './workload.js'

const PAST_LEASE_MS = 2000
const DRAIN_MS = 120_000
const CLEAN_UP_MS = 10_000

interface Fault {
  name: string
  /** The victim's process id, which is part of its name in attempts. */
  pid: number
  at: number
}

/**
 * It goes on until `count` tasks are done, every kind of fault has hit each agent, and `others` have ended.
 * The result judges what happened.
 */
export async function runTasks(
  office: Office,
  count: number,
  others: Promise<void>,
  seeded: (stream: number) => () => number,
): Promise<() => boolean> {
  const { crew, expected, leaseSeconds } = office
  const faults: Fault[] = []
  const programs = new Set<number>()
  let othersEnded = false

  async function injectFaults(victims: Worker[], random: () => number): Promise<void> {
    const names = picked(Object.keys(WORKER_FAULTS))
    const draw = deckOf(names, random)
    for (let i = 0; i < names.length || !othersEnded || office.progress().done < count; i++) {
      await pause(500 + random() * leaseSeconds * 400)
      const [name, victim, ms] = [draw(), victims[Math.floor(random() * victims.length)]!, 300 + random() * 1200]
      for (const pid of crew.programs()) programs.add(pid)
      faults.push({ name, pid: victim.child.pid!, at: Date.now() })
      announce(`   ${name} of ${victim.agent}; ${office.progress().done} tasks so far`)
      const pastLease = (): Promise<void> => pause(leaseSeconds * 1000 + PAST_LEASE_MS)
      await withWrongClock(i, victim, () => WORKER_FAULTS[name]!({ victim, lasting: () => pause(ms), pastLease }))
    }
  }
  // Each agent loses one worker at a time.
  const injecting = [...new Set(crew.workers.map(({ agent }) => agent))].map((agent, i) =>
    injectFaults(
      crew.workers.filter((worker) => worker.agent === agent),
      seeded(i + 1),
    ),
  )
  const drained = Promise.all([...injecting, others.then(() => (othersEnded = true))]).then(() => {
    office.stopGiving()
    return until(DRAIN_MS, () => office.progress().open === 0)
  })
  await Promise.race([drained, office.work(seeded(0))])

  // While the workers still run, since their own end would hide what a single attempt had left.
  await until(CLEAN_UP_MS, () => crew.programs().length === 0)
  const processesLeft = crew.programs()
  const [tasks, runHistory] = await Promise.all([office.readTasks(), office.readRuns()])
  await crew.stop()

  return () => {
    report(tasks, faults, crew.printed)
    reportRuns(runHistory.runs)
    console.log(`Processes of programs seen at the faults: ${programs.size}`)
    const findings = {
      ...judgeTasks({ expected, tasks, printed: crew.printed, processesLeft }),
      ...judgeRuns(runHistory),
      workersThatEnded: crew.unexpected,
    }
    return printFindings(findings) && programs.size > 0
  }
}

function reportRuns(runs: StoredRun[]): void {
  const readings = runs.flatMap((run) => run.readings)
  const pauses = readings.filter(({ limit, used }) => used >= limit).length
  const most = readings.reduce((worst, { limit, used }) => Math.max(worst, used - limit), 0)
  console.log(`Runs of the workflow: ${runs.length}. Budgets reached: ${pauses}, and passed by ${most} reports at most`)
}

function report(tasks: StoredTask[], faults: Fault[], printed: string[]): void {
  const list = (keys: string[]): string => [...tally(keys)].map(([key, count]) => `${key}: ${count}`).join(', ')
  const kills = new Map(faults.filter(({ name }) => name === KILL_A_WORKER).map((kill) => [String(kill.pid), kill]))
  const lost = tasks.flatMap(({ id, attempts }) =>
    attempts.flatMap(({ number, worker, outcome }, i) => {
      const kill = kills.get(worker?.split(':').at(-2) ?? '')
      return outcome === 'LOST' ? { id, number, kill, next: attempts[i + 1] } : []
    }),
  )
  const results = new Set(printed)
  const late = lost.filter(({ id, number, kill }) => !kill && results.has(`result ${signature(id, number)}`))
  const losses = [...tally(lost.map(({ id }) => id)).values()]
  const seconds = lost
    .flatMap(({ kill, next }) => (kill && next ? (Date.parse(next.startedAt) - kill.at) / 1000 : []))
    .sort((a, b) => a - b)
  const quantile = (share: number): string => `${seconds[Math.floor((seconds.length - 1) * share)]?.toFixed(1)} s`

  console.log(
    `\n${tasks.length} tasks, of which ${tasks.filter(({ title }) => title.includes('.')).length} are sub-tasks`,
  )
  console.log(`Attempts: ${list(tasks.flatMap(({ attempts }) => attempts.map(({ outcome }) => outcome ?? 'open')))}`)
  console.log(`Faults: ${list(faults.map(({ name }) => name))}`)
  console.log(`Tasks lost three times or more, which by default can fail one: ${losses.filter((n) => n >= 3).length}`)
  console.log(`Results that handlers returned for a lost attempt: ${late.length}`)
  console.log(
    `Writes with a dead token that were refused: ${printed.filter((line) => line.startsWith('refused')).length}`,
  )
  if (seconds.length > 0)
    console.log(
      `From a kill to running elsewhere, over ${seconds.length} tasks: median ${quantile(0.5)}, 90th percentile ${quantile(0.9)}, longest ${quantile(1)}`,
    )
}
