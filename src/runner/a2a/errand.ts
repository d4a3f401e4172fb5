// One task at a remote agent, from the message that starts it to its end.
import { randomUUID } from 'node:crypto'
import { Message, Role, TaskState, type Part, type Task } from '@a2a-js/sdk'
import type { Client } from '@a2a-js/sdk/client'
import { TaskNotFoundError } from '@a2a-js/sdk/errors'
import { RetryLater, StoppedError } from '../../client/base/errors.js'
import { linked, pause, unlessAborted } from '../../client/base/signals.js'
import type { Outcome } from '../driver.js'
import { resultOf, textIn } from './parts.js'
import { explain, HttpRefusal } from './remote.js'

/** What another attempt needs to pick the task up. */
export interface Memory {
  contextId?: string
  /** The first message's id is kept before it is sent, so that an agent can tell when it comes again. */
  messageId?: string
  taskId?: string
  /** The status whose request for input has been answered, which an agent may show for a while longer. */
  answered?: string
}

export interface Errand {
  client: Client
  signal: AbortSignal
  memory: Memory
  /** Whether another attempt would pick the task up, so that it is left running when this worker stops. */
  lasts: boolean
  save(): Promise<void>
  opening(): Promise<Partial<Message>>
  /** Resolves to the answer, or to how the errand ends without one. */
  ask(question: Part[], signal: AbortSignal): Promise<Part[] | Outcome>
  onChange?(task: Task): void
}

/** The remote agent is at fault, and not Parley. */
class RemoteError extends Error {}

const { TASK_STATE_COMPLETED, TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED } = TaskState
const FAILURES = new Map([
  [TaskState.TASK_STATE_FAILED, 'The remote task failed.'],
  [TaskState.TASK_STATE_REJECTED, 'The remote agent rejected the task.'],
  [TaskState.TASK_STATE_CANCELED, 'The remote task was cancelled there.'],
])
/** A task is read this often after a change, and then less and less often. Not every agent can stream. */
const POLL_MS = { least: 100, most: 2000 }
const REQUEST_MS = 60_000
/** How long an agent that has a task may be out of reach. */
const PATIENCE_MS = 300_000
const CANCEL_MS = 2000
const BUSY_SECONDS = { usual: 60, most: 86_400 }

export async function runErrand(errand: Errand): Promise<Outcome> {
  const { memory, signal } = errand
  const ended = new AbortController()
  let starting: Promise<unknown> | undefined
  try {
    let task = memory.taskId ? await read(errand).catch(unlessLost) : undefined
    // An attempt that timed out has cancelled its task.
    if (!task || task.status?.state === TaskState.TASK_STATE_CANCELED) {
      if (memory.taskId) forget(memory)
      memory.messageId ??= randomUUID()
      await errand.save()
      const opening = { ...(await errand.opening()), messageId: memory.messageId }
      signal.throwIfAborted()
      // The request outlasts a stop, since only its answer says what there is to cancel.
      const sent = (starting = send(errand, opening, ended.signal))
      const answer = await unlessAborted(sent, signal)
      await errand.save()
      if ('messageId' in answer) return resultOf([answer])
      task = answer
    }
    const outcome = await follow(errand, task)
    if ('fault' in outcome) forget(memory)
    await errand.save()
    return outcome
  } catch (error) {
    if (signal.aborted) {
      const why = signal.reason instanceof StoppedError && signal.reason.why
      if (starting) await unlessAborted(starting, AbortSignal.timeout(CANCEL_MS)).catch(() => {})
      if (!errand.lasts || (why !== 'shutdown' && why !== 'lost')) await cancel(errand)
      throw signal.reason
    }
    const cause = error instanceof RemoteError && error.cause
    if (errand.lasts && cause instanceof HttpRefusal && cause.status === 429)
      throw new RetryLater(
        Math.min(cause.retryAfter > 0 ? cause.retryAfter : BUSY_SECONDS.usual, BUSY_SECONDS.most),
        'The remote agent has a rate limit.',
      )
    await cancel(errand)
    if (!(error instanceof RemoteError)) throw error
    return { fault: `The remote agent failed. ${error.message}` }
  } finally {
    ended.abort()
  }
}

async function follow(errand: Errand, task: Task): Promise<Outcome> {
  const { memory, signal } = errand
  for (;;) {
    errand.onChange?.(task)
    const { state, message } = task.status ?? {}
    if (state === TASK_STATE_COMPLETED) return completionOf(errand, task)
    const fault = state !== undefined && FAILURES.get(state)
    if (fault) return { fault, details: textIn(message?.parts) }

    const status = statusOf(task)
    const asks =
      (state === TASK_STATE_INPUT_REQUIRED || state === TASK_STATE_AUTH_REQUIRED) && status !== memory.answered
    if (!asks) {
      if (status !== memory.answered) memory.answered = undefined
      task = await changed(errand, task, sizeOf, signal)
      continue
    }
    // The question is withdrawn if the agent goes on by itself, as it does after a sign-in.
    const next = await linked([signal], (race) =>
      Promise.race([
        errand.ask(message?.parts ?? [], race.signal),
        changed(errand, task, statusOf, race.signal),
      ]).finally(() => race.abort()),
    )
    if ('id' in next) task = next
    else if (!Array.isArray(next)) return (await cancel(errand), next)
    else {
      const answer = await send(errand, { parts: next, messageId: randomUUID() }, signal)
      if ('messageId' in answer) return resultOf([answer])
      memory.answered = status
      await errand.save()
      task = answer
    }
  }
}

/** An agent that makes no artifact has its result in what it said last. */
async function completionOf(errand: Errand, { artifacts, status }: Task): Promise<Outcome> {
  if (artifacts.length > 0) return resultOf(artifacts)
  const last = status?.message ?? (await read(errand, { historyLength: 1 })).history.at(-1)
  return resultOf(last && last.role !== Role.ROLE_USER ? [last] : [])
}

function statusOf({ status }: Task): string {
  return JSON.stringify([status?.state, status?.message?.messageId, status?.timestamp])
}

function sizeOf(task: Task): string {
  return JSON.stringify([statusOf(task), task.artifacts.map(({ parts }) => [parts.length, textIn(parts).length])])
}

async function changed(errand: Errand, task: Task, look: (task: Task) => string, signal: AbortSignal): Promise<Task> {
  for (let ms = POLL_MS.least; ; ms = Math.min(ms * 1.5, POLL_MS.most)) {
    await pause(ms, signal)
    const now = await read({ ...errand, signal })
    if (look(now) !== look(task)) return now
  }
}

async function read({ client, memory, signal }: Errand, { historyLength = 0 } = {}): Promise<Task> {
  for (const deadline = performance.now() + PATIENCE_MS; ; await pause(POLL_MS.most / 4, signal)) {
    try {
      return await linked([signal, AbortSignal.timeout(REQUEST_MS)], (both) =>
        client.getTask({ tenant: '', id: memory.taskId!, historyLength }, { signal: both.signal }),
      )
    } catch (cause) {
      const passes =
        cause instanceof HttpRefusal ? cause.status >= 429 : cause instanceof TypeError || cause instanceof DOMException
      if (!passes || performance.now() > deadline) throw new RemoteError(explain(cause), { cause })
    }
  }
}

async function send(
  { client, memory }: Errand,
  fields: Partial<Message>,
  signal: AbortSignal,
): Promise<Task | Message> {
  const { contextId, taskId } = memory
  const message = { ...Message.fromJSON({ role: Role.ROLE_USER, contextId, taskId }), ...fields }
  const configuration = { returnImmediately: true, acceptedOutputModes: [], taskPushNotificationConfig: undefined }
  try {
    const answer = await client.sendMessage({ tenant: '', message, configuration, metadata: undefined }, { signal })
    memory.contextId = answer.contextId || contextId
    if (!('messageId' in answer)) memory.taskId = answer.id
    return answer
  } catch (cause) {
    throw new RemoteError(explain(cause), { cause })
  }
}

/** The task may have ended already, or the agent may be unable to cancel it. */
async function cancel({ client, memory: { taskId } }: Errand): Promise<void> {
  const options = { signal: AbortSignal.timeout(CANCEL_MS) }
  if (taskId) await client.cancelTask({ tenant: '', id: taskId, metadata: undefined }, options).catch(() => {})
}

function unlessLost(error: Error): undefined {
  if (!(error.cause instanceof TaskNotFoundError)) throw error
}

/** The next attempt starts another task. */
function forget(memory: Memory): void {
  memory.messageId = memory.taskId = memory.answered = undefined
}
