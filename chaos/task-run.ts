// Gives out tasks while workers are killed, frozen and cut off, and reports what became of them.
import { setTimeout as pause } from 'node:timers/promises'
import type { Worker } from './crew.js'
import { deckOf, KILL_A_WORKER, WORKER_FAULTS } from './faults.js'
import { tally } from './history.js'
import type { Office } from './office.js'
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

/** It goes on until `count` tasks are done, every kind of fault has hit each agent, and `others` have ended. */
export async function checkTasks(
  office: Office,
  count: number,
  others: Promise<void>,
  seeded: (stream: number) => () => number,
): Promise<boolean> {
  const { crew, expected, leaseSeconds } = office
  const faults: Fault[] = []
  const programs = new Set<number>()
  let othersEnded = false

  async function injectFaults(victims: Worker[], random: () => number): Promise<void> {
    const draw = deckOf(WORKER_FAULTS, random)
    for (let i = 0; i < Object.keys(WORKER_FAULTS).length || !othersEnded || office.progress().done < count; i++) {
      await pause(500 + random() * leaseSeconds * 400)
      const [name, victim, ms] = [draw(), victims[Math.floor(random() * victims.length)]!, 300 + random() * 1200]
      for (const pid of crew.programs()) programs.add(pid)
      faults.push({ name, pid: victim.child.pid!, at: Date.now() })
      console.log(`   ${name} of ${victim.agent}; ${office.progress().done} tasks so far`)
      const pastLease = (): Promise<void> => pause(leaseSeconds * 1000 + PAST_LEASE_MS)
      await WORKER_FAULTS[name]!({ victim, lasting: () => pause(ms), pastLease })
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
  const tasks = await office.readTasks()
  await crew.stop()

  const verdict = judgeTasks({ expected, tasks, processesLeft })
  report(tasks, faults, crew.printed)
  console.log(`Processes of programs seen at the faults: ${programs.size}. Left: ${processesLeft.join(', ') || 'none'}`)
  console.table(verdict)
  for (const task of tasks.filter(isAtFault).slice(0, 3)) console.error(JSON.stringify(task))
  for (const line of crew.unexpected) console.error(line)
  return Object.values(verdict).every((found) => found === 0) && crew.unexpected.length === 0 && programs.size > 0
}

function isAtFault(task: StoredTask): boolean {
  return Object.values(judgeTasks({ expected: [], tasks: [task], processesLeft: [] })).some(Boolean)
}

function report(tasks: StoredTask[], faults: Fault[], printed: string[]): void {
  const list = (keys: string[]): string => [...tally(keys)].map(([key, count]) => `${key}: ${count}`).join(', ')
  const lost = tasks.flatMap(({ id, attempts }) =>
    attempts.flatMap(({ number, worker, outcome }, i) => {
      const kill = faults.find(({ name, pid }) => name === KILL_A_WORKER && worker.includes(`:${pid}:`))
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
  console.log(`Writes with a dead token that were refused: ${printed.filter((line) => line === 'refused').length}`)
  if (seconds.length > 0)
    console.log(
      `From a kill to running elsewhere, over ${seconds.length} tasks: median ${quantile(0.5)}, 90th percentile ${quantile(0.9)}, longest ${quantile(1)}`,
    )
}
