// Threads and messages as REST callers read them.
import { pauseOver } from '../../core/work/waits/pauses.js'
import type { ApiView } from '../../services/services.js'
import type { Message, Thread } from '../../store/models.js'
import { metadataOf } from '../shape.js'

/** With an offset, because datetime.fromisoformat takes no "Z" before Python 3.11. */
export function showTime(time: Date | null): string | null {
  return time && time.toISOString().replace('Z', '+00:00')
}

async function nameOf(view: ApiView, actorId: string | null): Promise<string | null> {
  return actorId && (await view.require('actor', actorId)).name
}

export async function showThread(view: ApiView, thread: Thread): Promise<object> {
  const [run, parent, child] = await Promise.all([
    view.require('run', thread.runId),
    nameOf(view, thread.parentId),
    nameOf(view, thread.childId),
  ])
  return {
    thread_id: thread.id,
    run_id: run.key,
    parent_agent_id: parent,
    child_agent_id: child,
    status: thread.status.toLowerCase(),
    created_at: showTime(thread.createdAt),
    updated_at: showTime(thread.updatedAt),
    completed_at: showTime(thread.completedAt),
    attempt: thread.attempt > 1 ? thread.attempt : undefined,
    paused: (await pauseOver(view, thread))?.explanation,
    result: thread.result,
    error: thread.error,
    metadata: metadataOf(thread),
  }
}

export async function showMessage(view: ApiView, thread: Thread, message: Message): Promise<object> {
  // These callers find their messages by to_agent, so chat for everybody is shown as going to the other side.
  const toId = message.toId ?? (message.fromId === thread.childId ? thread.parentId : thread.childId)
  const [from, to] = await Promise.all([nameOf(view, message.fromId), nameOf(view, toId)])
  return {
    message_id: message.id,
    from_agent: from,
    to_agent: to,
    message_type: message.type.toLowerCase(),
    content: message.content,
    created_at: showTime(message.createdAt),
    metadata: { ...(message.progress !== null && { progress: message.progress }), ...metadataOf(message) },
  }
}
