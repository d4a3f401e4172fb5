// What a chaos run observed of tasks and workers, and the checker that judges it.
import { repeats, tally, type Findings } from './findings.js'

export interface StoredAttempt {
  number: number
  worker: string | null
  outcome: string | null
  startedAt: string
  endedAt: string | null
}

export interface StoredTask {
  id: string
  /** Unique, so it identifies the task whatever id it was stored under. A sub-task's begins with its outer task's. */
  title: string
  status: string
  result: string | null
  attempts: StoredAttempt[]
  /** What its child wrote. `attempt` is the thread's when the message was stored. */
  writes: { type: string; content: string; attempt: number; createdAt: string }[]
  /** How many questions its child asked, and how many THREAD_CLOSED events it has. */
  questions: number
  closings: number
  /** How many reports of usage it has been charged. */
  tokens: number
}

export interface TaskHistory {
  /** The titles of the tasks that were acknowledged, and of the sub-tasks that those call for. */
  expected: string[]
  tasks: StoredTask[]
  /** What the workers say that they did, each line a word and a signature. */
  printed: string[]
  /** The ids of the processes that the programs started, and that outlived their attempts. */
  processesLeft: number[]
}

/** What a host says by itself of a handler that has been active for long. */
const HOST_STATUS = 'Working'

/** All else that a worker writes begins with this, from what it knows itself of its task and attempt. */
export function signature(threadId: string, attempt: number): string {
  return `${threadId}#${attempt} `
}

function hasOneResult({ id, status, result, attempts, writes, closings }: StoredTask): boolean {
  const results = writes.filter(({ type }) => type === 'COMPLETION').map(({ content }) => content)
  const last = attempts.at(-1)
  return (
    status === 'COMPLETED' &&
    closings === 1 &&
    results.length === 1 &&
    results[0] === result &&
    last !== undefined &&
    attempts.find(({ outcome }) => outcome === 'COMPLETED') === last &&
    result.startsWith(signature(id, last.number))
  )
}

function overlaps({ attempts }: StoredTask): boolean {
  return attempts.slice(1).some(({ number, startedAt }, i) => {
    const before = attempts[i]!
    return before.number >= number || before.endedAt === null || before.endedAt > startedAt
  })
}

/** Whether a write was stored under another attempt than their writer's, or after its end. */
function hasStaleWrite({ id, attempts, writes }: StoredTask): boolean {
  return writes.some(({ content, attempt, createdAt }) => {
    const during = attempts.find(({ number }) => number === attempt)
    const signed = content === HOST_STATUS || content.startsWith(signature(id, attempt))
    return !signed || !during || createdAt > (during.endedAt ?? createdAt)
  })
}

/** Every list is empty when the promises held. */
export function judgeTasks({ expected, tasks, printed, processesLeft }: TaskHistory): Findings {
  const titles = new Set(tasks.map(({ title }) => title))
  const lines = tally(printed)
  const countOf = (word: string, { id, attempts }: StoredTask): number =>
    attempts.reduce((total, { number }) => total + (lines.get(`${word} ${signature(id, number)}`) ?? 0), 0)
  return {
    tasksLost: expected.filter((title) => !titles.has(title)),
    madeTwice: [...repeats(tasks, ({ title }) => title), ...tasks.filter(({ questions }) => questions > 1)],
    leftWaiting: tasks.filter(({ status }) => status === 'ACTIVE'),
    notOneResult: tasks.filter((task) => task.status !== 'ACTIVE' && !hasOneResult(task)),
    overlappingAttempts: tasks.filter(overlaps),
    attemptsRunTwice: repeats(printed.filter((line) => line.startsWith('began '))),
    staleWrites: [...tasks.filter(hasStaleWrite), ...printed.filter((line) => line.startsWith('accepted '))],
    // A report that was cut short may have been stored or not.
    usageMiscounted: tasks.filter(
      (task) => task.tokens < countOf('spent', task) || task.tokens > countOf('spending', task),
    ),
    processesLeft,
  }
}
