// What a chaos run observed of tasks and workers, and the checker that judges it.

export interface StoredAttempt {
  number: number
  worker: string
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
}

export interface TaskHistory {
  /** The titles of the tasks that were acknowledged, and of the sub-tasks that those call for. */
  expected: string[]
  tasks: StoredTask[]
  /** The ids of the processes that the programs started, and that outlived their attempts. */
  processesLeft: number[]
}

export type TaskVerdict = Record<
  'tasksLost' | 'madeTwice' | 'leftWaiting' | 'notOneResult' | 'overlappingAttempts' | 'staleWrites' | 'processesLeft',
  number
>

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

function overlaps({ attempts }: StoredTask): number {
  return attempts.slice(1).filter(({ number, startedAt }, i) => {
    const before = attempts[i]!
    return before.number >= number || before.endedAt === null || before.endedAt > startedAt
  }).length
}

/** Writes that were stored under another attempt than their writer's, or after its end. */
function staleWrites({ id, attempts, writes }: StoredTask): number {
  return writes.filter(({ content, attempt, createdAt }) => {
    const during = attempts.find(({ number }) => number === attempt)
    const signed = content === HOST_STATUS || content.startsWith(signature(id, attempt))
    return !signed || !during || createdAt > (during.endedAt ?? createdAt)
  }).length
}

/** Every count is 0 when the promises held. */
export function judgeTasks({ expected, tasks, processesLeft }: TaskHistory): TaskVerdict {
  const sum = (count: (task: StoredTask) => number): number => tasks.reduce((total, task) => total + count(task), 0)
  const titles = new Set(tasks.map(({ title }) => title))
  return {
    tasksLost: expected.filter((title) => !titles.has(title)).length,
    madeTwice: tasks.length - titles.size + tasks.filter(({ questions }) => questions > 1).length,
    leftWaiting: tasks.filter(({ status }) => status === 'ACTIVE').length,
    notOneResult: tasks.filter((task) => task.status !== 'ACTIVE' && !hasOneResult(task)).length,
    overlappingAttempts: sum(overlaps),
    staleWrites: sum(staleWrites),
    processesLeft: processesLeft.length,
  }
}
