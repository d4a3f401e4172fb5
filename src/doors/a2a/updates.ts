// A thread's log as a stream of task updates.
import { StreamResponse, type Artifact, type TaskStatus } from '@a2a-js/sdk'
import { cursorOf, type Place } from '../../core/events/cursor.js'
import { followThread } from '../../core/events/follow.js'
import type { Event, Message } from '../../store/models.js'
import { bytesIn } from '../../store/texts.js'
import { leanView } from '../memory.js'
import type { SseBatch, SseEvent } from '../sse.js'
import type { Request } from './address.js'
import { TaskReader, type Extent } from './task.js'

/** A REST child offers its result and then closes the thread itself. A send waits this long to see if it does. */
const LINGER_MS = 3000

interface Step {
  event: Event
  before: TaskReader
  after: TaskReader
}

/** `settled` is a terminal or an interrupted state, which is as far as a send goes. */
type Until = 'closed' | 'settled'

/** The task at each event after the one at which `reader` stands. */
export async function* steps(request: Request, reader: TaskReader, until: Until): AsyncGenerator<Step> {
  if (until === 'settled' && reader.settled) return
  const { call } = request
  const threadId = reader.thread.id
  const log = await followThread(call, { threadId, after: cursorOf(reader.place) })
  let stopLingering: (() => void) | undefined
  try {
    for await (const event of log) {
      const before = reader
      reader =
        event.detail === 'STATUS' ? reader.movedTo(request, event) : await TaskReader.at(request, threadId, event)
      yield { event, before, after: reader }
      if (until === 'closed') continue
      if (reader.snapshot.review) {
        stopLingering ??= call.clock.after(LINGER_MS, () => log.return?.())
        continue
      }
      if (reader.settled) return
      stopLingering?.()
      stopLingering = undefined
    }
  } finally {
    stopLingering?.()
  }
}

function encode(payload: StreamResponse['payload'], place?: Place): SseEvent {
  return { id: place && cursorOf(place), data: StreamResponse.toJSON({ payload }) }
}

/** The task as `reader` has it, and then each change. */
export async function* updates(
  request: Request,
  reader: TaskReader,
  until: Until,
  extent: Extent = {},
): AsyncGenerator<SseBatch> {
  yield {
    bytes: reader.bytes,
    make: async () => [encode({ $case: 'task', value: await reader.task(extent) }, reader.place)],
  }
  const about = { taskId: reader.thread.id, contextId: reader.contextId }
  for await (const step of steps(request, reader, until)) {
    const { event, after } = step
    const message =
      event.kind === 'MESSAGE_SENT' ? await leanView(request.call).require('message', event.subjectId ?? '') : null
    const make = async (): Promise<SseEvent[]> => {
      const change = await changeIn(step, message)
      if (!change) return []
      const metadata = { parley: { cursor: cursorOf(event) } }
      // Only an event's last update has an id, so a client that is cut off among them gets them all again.
      return [
        ...change.artifacts.map((artifact) => {
          const value = { ...about, artifact, append: false, lastChunk: true, metadata: undefined }
          return encode({ $case: 'artifactUpdate', value })
        }),
        encode({ $case: 'statusUpdate', value: { ...about, status: change.status, metadata } }, event),
      ]
    }
    yield { bytes: bytesIn(message, after.thread, after.awaited), make }
  }
}

/** What the agent says is always an update. Anything else is one only if it begins, pauses or resumes the task, or changes what it waits for. */
async function changeIn(
  { event, before, after }: Step,
  message: Message | null,
): Promise<{ artifacts: Artifact[]; status: TaskStatus } | undefined> {
  if (event.kind === 'THREAD_CLOSED')
    return { artifacts: await after.result(), status: await after.status(undefined, event.at) }
  if (message && after.isAgents(message)) {
    const artifacts = [
      ...(message.keepOpen ? await after.result() : []),
      ...(await after.artifactsOn({ messageId: message.id })),
    ]
    // A COMPLETION that closes the thread is about to arrive as the result, and need not come twice.
    const isResult = message.type === 'COMPLETION' && !message.keepOpen
    return { artifacts, status: await after.status(isResult ? undefined : message, event.at) }
  }
  // A closing cancels the open questions first, which is no return to work.
  if (after.snapshot.phase === 'closing') return undefined
  const begins = event.kind === 'ATTEMPT_STARTED' && !before.snapshot.begun
  if (!begins && after.snapshot.paused === before.snapshot.paused && after.awaited?.id === before.awaited?.id)
    return undefined
  return { artifacts: [], status: await after.status(after.awaited, event.at) }
}
