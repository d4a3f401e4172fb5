// A thread as an A2A task, as it stood at one place in the log.
import { Role, TaskState, type Artifact, type Message as Said, type Task, type TaskStatus } from '@a2a-js/sdk'
import { cursorOf, readHead, type Place } from '../../core/events/cursor.js'
import { pageSize } from '../../core/input/paging.js'
import { listOf } from '../../core/input/text.js'
import { pauseOver } from '../../core/work/waits/pauses.js'
import type { ApiView } from '../../services/services.js'
import type { Attachment, Message, MessageType, Prisma, Thread, ThreadStatus } from '../../store/models.js'
import { bytesOf, withTexts } from '../../store/texts.js'
import { leanView } from '../memory.js'
import type { ShownItems } from '../shown-items.js'
import type { Request } from './address.js'
import { Files } from './files.js'
import { textPart, unpack } from './parts.js'
import { snapshotAt, type ThreadSnapshot } from './snapshot.js'

export const ENDED_AS: Record<Exclude<ThreadStatus, 'ACTIVE'>, TaskState> = {
  COMPLETED: TaskState.TASK_STATE_COMPLETED,
  FAILED: TaskState.TASK_STATE_FAILED,
  TIMEOUT: TaskState.TASK_STATE_FAILED,
  ABANDONED: TaskState.TASK_STATE_CANCELED,
}

/** What only a child sends. After a reassignment, these are still the agent's although their sender has gone. */
const CHILDS_TYPES: MessageType[] = ['QUESTION', 'ERROR', 'ESCALATION', 'STATUS', 'COMPLETION']

/** A history is cut at about this much text, so that a task fits into one event. */
const HISTORY_BYTES = 1024 * 1024
const HISTORY_PAGE = 25

export interface Extent {
  historyLength?: number | undefined
  artifacts?: boolean
}

/** Its rows are lean, since a stream keeps one for as long as it waits. */
export class TaskReader {
  private constructor(
    private readonly view: ApiView,
    private readonly files: Files,
    private readonly shown: ShownItems,
    readonly thread: Thread,
    readonly contextId: string,
    readonly place: Place,
    readonly snapshot: ThreadSnapshot,
  ) {}

  /** The log must have reached `place` already. The tasks of one response share `files`. */
  static async at(request: Request, threadId: string, place: Place, files = new Files(request)): Promise<TaskReader> {
    const view = leanView(request.call)
    const thread = await view.require('thread', threadId)
    const [run, snapshot] = await Promise.all([view.require('run', thread.runId), snapshotAt(view, thread, place)])
    return new TaskReader(view, files, request.shown, thread, run.key, place, snapshot)
  }

  static async now(request: Request, threadId: string): Promise<TaskReader> {
    return TaskReader.at(request, threadId, await readHead(request.call))
  }

  /** For a later event that cannot have changed the standing. */
  movedTo(request: Request, place: Place): TaskReader {
    const { thread, contextId, snapshot, shown } = this
    return new TaskReader(leanView(request.call), new Files(request), shown, thread, contextId, place, snapshot)
  }

  /** What the client is asked to reply to. */
  get awaited(): Message | undefined {
    return this.snapshot.review ?? this.snapshot.questions[0]?.message
  }

  /** Whether the task is in a terminal or an interrupted state. */
  get settled(): boolean {
    return this.snapshot.phase === 'closed' || this.awaited !== undefined
  }

  /** About the most that `task` reads. */
  get bytes(): number {
    return Math.min(this.thread.storedBytes, this.view.call.limits.maxPageBytes)
  }

  isAgents({ type, fromId }: Message): boolean {
    return CHILDS_TYPES.includes(type) || fromId === this.thread.childId
  }

  async task({ historyLength, artifacts = true }: Extent): Promise<Task> {
    const [latest] = await this.messagesBefore(undefined, 1)
    const isNews = latest && this.isAgents(latest) && (latest.type === 'STATUS' || latest.type === 'CHAT')
    const shown = this.awaited ?? (isNews && !this.snapshot.paused ? latest : undefined)
    return {
      id: this.thread.id,
      contextId: this.contextId,
      // Artifacts come first, since they have the best claim to the room for files.
      artifacts: artifacts ? await this.artifacts() : [],
      status: await this.status(shown, this.thread.updatedAt, latest?.type === 'DELEGATION' && !this.snapshot.begun),
      history: await this.history(pageSize(this.view.call.limits, historyLength)),
      metadata: { parley: { cursor: cursorOf(this.place) } },
    }
  }

  async status(shown: Message | undefined, at: Date, untouched = false): Promise<TaskStatus> {
    const { id, status } = this.thread
    const timestamp = at.toISOString()
    if (this.snapshot.phase === 'closed' && status !== 'ACTIVE') {
      const error = await this.read(this.thread.error)
      const why = error ? this.blank(`${id}-closed`, { parley: { status } }) : undefined
      return { state: ENDED_AS[status], timestamp, message: why && { ...why, parts: [textPart(error ?? '')] } }
    }
    const busy = untouched ? TaskState.TASK_STATE_SUBMITTED : TaskState.TASK_STATE_WORKING
    const state = this.awaited ? TaskState.TASK_STATE_INPUT_REQUIRED : busy
    if (this.snapshot.paused && !shown) {
      // The protocol has no such state, and the client is not the one who has to act.
      const why = (await pauseOver(this.view, this.thread))?.explanation ?? ''
      const notice = this.blank(`${id}-paused-${this.place.position}`, { parley: { paused: true } })
      return { state, timestamp, message: { ...notice, parts: [textPart(`The work is paused. ${why}`.trim())] } }
    }
    return { state, timestamp, message: shown && (await this.said(shown)) }
  }

  /** The result, once there is one: final, or offered for review. An empty one is left out if there are files. */
  async result(): Promise<Artifact[]> {
    if (this.snapshot.phase === 'closed') this.shown.note(this.thread.id, { ending: true })
    const text = await this.read(this.snapshot.phase === 'closed' ? this.thread.result : this.snapshot.review?.content)
    if (text == null || (text === '' && (await this.attachments(this.outputs)).length > 0)) return []
    return [artifactOf('result', 'result', [textPart(text)])]
  }

  async artifactsOn(where: Prisma.AttachmentWhereInput): Promise<Artifact[]> {
    const artifacts: Artifact[] = []
    for (const attachment of await this.attachments(where))
      artifacts.push(artifactOf(attachment.id, attachment.name, [await this.files.outputFor(attachment)]))
    return artifacts
  }

  /** The attachments that are artifacts. */
  private get outputs(): Prisma.AttachmentWhereInput {
    const message = {
      position: { lte: this.place.position },
      OR: [{ type: { in: CHILDS_TYPES } }, { fromId: this.thread.childId ?? '' }],
    }
    return { message }
  }

  private async artifacts(): Promise<Artifact[]> {
    return [...(await this.result()), ...(await this.artifactsOn(this.outputs))]
  }

  private async read(text: string | null | undefined): Promise<string | null | undefined> {
    return (await withTexts(this.view.call, [{ text }]))[0]!.text
  }

  private attachments(where: Prisma.AttachmentWhereInput): Promise<Attachment[]> {
    const { reader } = this.view.call
    return reader.attachment.findMany({ where: { ...where, threadId: this.thread.id }, orderBy: { id: 'asc' } })
  }

  /** Newest first, and lean. */
  private messagesBefore(sequence: number | undefined, take: number): Promise<Message[]> {
    return this.view.call.find('Message', {
      where: { threadId: this.thread.id, position: { lte: this.place.position }, sequence: { lt: sequence } },
      orderBy: { sequence: 'desc' },
      take,
      lean: true,
    })
  }

  private async history(length: number): Promise<Said[]> {
    const fitting: Message[] = []
    let room = HISTORY_BYTES
    while (fitting.length < length && room >= 0 && fitting.at(-1)?.sequence !== 1) {
      const page = await this.messagesBefore(fitting.at(-1)?.sequence, Math.min(HISTORY_PAGE, length - fitting.length))
      if (page.length === 0) break
      for (const message of page) {
        room -= bytesOf(message.content) + bytesOf(message.metadata)
        if (room >= 0 || fitting.length === 0) fitting.push(message)
      }
    }
    const kept = await withTexts(this.view.call, fitting)
    if (kept.length === 0) return []
    const attachments = await this.attachments({ messageId: { in: kept.map(({ id }) => id) } })
    return Promise.all(kept.reverse().map((message) => this.said(message, attachments)))
  }

  private async said(row: Message, known?: Attachment[]): Promise<Said> {
    const message = (await withTexts(this.view.call, [row]))[0]!
    this.shown.noteMessage(message)
    const attachments = (known ?? (await this.attachments({ messageId: message.id }))).filter(
      ({ messageId }) => messageId === message.id,
    )
    const files = await Promise.all(attachments.map((attachment) => this.files.partFor(attachment)))
    const { messageId, metadata, parts, extensions = [], referenceTaskIds = [] } = unpack(message, files)
    const [from, ask] = await Promise.all([
      this.view.require('actor', message.fromId),
      this.view.find('ask', message.type === 'ANSWER' ? null : message.askId),
    ])
    const choices = listOf(ask?.choices ?? null)
    const parley = {
      type: message.type,
      from: from.name,
      progress: message.progress ?? undefined,
      askId: message.askId ?? undefined,
      choices: choices.length > 0 ? choices : undefined,
      needsApproval: ask?.needsApproval || undefined,
    }
    const role = this.isAgents(message) ? Role.ROLE_AGENT : Role.ROLE_USER
    return {
      ...this.blank(messageId ?? message.id, { ...metadata, parley }),
      role,
      parts,
      extensions,
      referenceTaskIds,
    }
  }

  private blank(messageId: string, metadata: Said['metadata']): Said {
    const { contextId, thread } = this
    const role = Role.ROLE_AGENT
    return { messageId, contextId, taskId: thread.id, role, parts: [], metadata, extensions: [], referenceTaskIds: [] }
  }
}

function artifactOf(artifactId: string, name: string, parts: Artifact['parts']): Artifact {
  return { artifactId, name, parts, description: '', metadata: undefined, extensions: [] }
}
