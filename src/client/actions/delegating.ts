// Tasks that are delegated in the same tick share a request. Each is still stored, refused or cancelled by itself.
import { fromServer, type ReportedError } from '../base/errors.js'
import { exactJson } from '../base/json.js'
import { linked, optional } from '../base/signals.js'
import type { Connection } from '../connection/connection.js'
import * as api from '../generated/operations.js'

interface Waiting {
  /** As text, since the caller may change its input. */
  json: string
  signal: AbortSignal
  resolve(id: string): void
  reject(error: unknown): void
}

const MAX_JOINED = 100
/** What fits on a socket. */
const MAX_CHARACTERS = 60_000
/** A client that delegates again this soon gets a socket, on which a request costs far less. */
const BUSY_MS = 200

const gathering = new WeakMap<Connection, { tasks: Waiting[]; characters: number }>()
const lastAnswered = new WeakMap<Connection, number>()

/** Resolves to the thread's id. The input needs its idempotency key. */
export function createThread(
  connection: Connection,
  input: api.CreateThreadInput,
  signal: AbortSignal,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const json = exactJson({ input })
    let group = gathering.get(connection)
    if (!group || group.tasks.length === MAX_JOINED || group.characters + json.length > MAX_CHARACTERS) {
      const tasks: Waiting[] = []
      gathering.set(connection, (group = { tasks, characters: 0 }))
      queueMicrotask(() => {
        gathering.delete(connection)
        void send(connection, tasks)
      })
    }
    group.tasks.push({ json, signal, resolve, reject })
    group.characters += json.length
  })
}

function inputOf({ json }: Waiting): api.CreateThreadInput {
  return (JSON.parse(json) as { input: api.CreateThreadInput }).input
}

async function send(connection: Connection, tasks: Waiting[]): Promise<void> {
  const busy = performance.now() - (lastAnswered.get(connection) ?? -Infinity) < BUSY_MS
  const socket = busy ? optional(connection.keepSocketOpen()) : undefined
  const left = tasks.length > 1 ? await sendTogether(connection, tasks) : tasks
  await Promise.all(left.map((task) => sendAlone(connection, task).then(task.resolve, task.reject)))
  lastAnswered.set(connection, performance.now())
  void socket?.then((release) => release()).catch(() => {})
}

async function sendAlone(connection: Connection, task: Waiting): Promise<string> {
  const { signal } = task
  return (await connection.request(api.CreateThreadDocument, { input: inputOf(task) }, { signal })).createThread.thread
    .id
}

/** Resolves to the tasks that have no outcome yet. That is all of them if one was cancelled, or the request refused. */
async function sendTogether(connection: Connection, tasks: Waiting[]): Promise<Waiting[]> {
  let errors: ReportedError[] = []
  const onErrors = (reported: ReportedError[]): void => void (errors = reported)
  const answer = await linked(
    tasks.map(({ signal }) => signal),
    ({ signal }) =>
      connection.request(api.CreateThreadsDocument, { input: { threads: tasks.map(inputOf) } }, { signal, onErrors }),
  ).catch(() => undefined)
  return tasks.filter((task, i) => {
    const id = answer?.createThreads.threads[i]?.id
    if (id) return void task.resolve(id)
    const reported = errors.find(({ path }) => path?.[2] === i)
    const error = reported && fromServer(reported)
    // The connection deals with these: it tries again, has a person confirm, or learns that its attempt has ended.
    if (!error || error.retryable || error.details.toConfirm || error.code === 'UNAUTHENTICATED') return true
    return void task.reject(error)
  })
}
