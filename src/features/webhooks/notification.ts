// What a webhook tells of an event. All of it is read through a View, so it holds only what the webhook may see.
import { cursorOf, eventIdOf } from '../../core/events/cursor.js'
import { eventOfItem } from '../../core/events/read.js'
import type { View } from '../../core/identity/view.js'
import type { BudgetLimits } from '../../core/input/budget.js'
import { listOf } from '../../core/input/text.js'
import { priorityOf } from '../../core/operations/priority.js'
import { attemptOfEvent } from '../../core/work/attempts/attempt.js'
import { hasFailedTask } from '../../core/work/tasks/policy.js'
import { budgetOf, type Pause } from '../../core/work/threads/scopes.js'
import { stateOf, type ThreadState } from '../../core/work/threads/state.js'
import { explainAsk } from '../../core/work/waits/explain.js'
import { pauseOver } from '../../core/work/waits/pauses.js'
import type * as Model from '../../store/models.js'
import type { Pending } from './pending.js'

const TEXT_LENGTH = 2000
const CHOICES = 20
const CHOICE_LENGTH = 200

type Name = string | null
type Text = string | null

export interface ThreadFacts extends Pick<Model.Thread, 'id' | 'title' | 'status' | 'result' | 'error'> {
  state: ThreadState | null
  pause: Pick<Pause, 'reason' | 'explanation'> | null
  /** Its own. */
  budget: BudgetLimits | null
  run: Name
  parent: Name
  child: Name
}

export interface AttemptFacts extends Pick<Model.Attempt, 'worker' | 'startedAt' | 'endedAt' | 'outcome' | 'error'> {
  number: number
  agent: Name
}

export interface MessageFacts extends Pick<Model.Message, 'id' | 'type' | 'progress'> {
  from: Name
  to: Name
  content: Text
}

export interface AskFacts extends Pick<
  Model.Ask,
  'id' | 'status' | 'priority' | 'needsApproval' | 'answer' | 'decision' | 'proceedOnExpiry' | 'purpose'
> {
  from: Name
  to: Name
  question: Text
  choices: Text[]
  answeredBy: Name
  expiresAt: Date
  /** While it is unresolved: who waits on whom, and what happens next. */
  explanation: Text
}

export type StageFacts = Pick<Model.Stage, 'id' | 'name' | 'status' | 'taskCount' | 'completedCount' | 'reason'>

export interface ItemFacts extends Pick<Model.InboxItem, 'id' | 'reason'> {
  recipient: Name
  priority: Model.Priority
}

export interface EventFacts {
  id: string
  cursor: string
  kind: Model.EventKind
  workspace: string
  actor: Name
  /** A message's type, how a thread was updated, an attempt's number, why access was denied, or a storage alert's text. */
  detail: Text
  /** The inbox item that is being announced. */
  inboxItem: ItemFacts | null
  agent: Name
  thread: ThreadFacts | null
  /** The attempt that an ATTEMPT_STARTED or ATTEMPT_ENDED is about. */
  attempt: AttemptFacts | null
  message: MessageFacts | null
  ask: AskFacts | null
  stage: StageFacts | null
  /** The item that an ITEM_UNDELIVERABLE is about. */
  item: (ItemFacts & { taskFailed: boolean }) | null
  /** Whether any text was shortened. */
  truncated: boolean
}

/** Several events in one post to a chat. */
export interface Digest {
  workspace: string
  events: EventFacts[]
  /** How many more there were, by the kind of event or the reason for the inbox item. */
  counts: Record<string, number>
}

export type Notification =
  | { at: Date; event: EventFacts }
  | { at: Date; digest: Digest }
  | { at: Date; test: { webhookId: string; workspace: string; actor: string } }

export async function eventOf(view: View, pending: Pending): Promise<Model.Event> {
  return 'item' in pending ? eventOfItem(view, pending.item) : pending.event
}

export async function factsOf(view: View, pending: Pending): Promise<EventFacts> {
  return new Facts(view).ofEvent(await eventOf(view, pending), 'item' in pending ? pending.item : null)
}

class Facts {
  private truncated = false

  constructor(private readonly view: View) {}

  async ofEvent(event: Model.Event, inbox: Model.InboxItem | null): Promise<EventFacts> {
    const subject = (prefix: string): string | null => (event.subjectId?.startsWith(prefix) ? event.subjectId : null)
    const message = await this.view.find('message', subject('msg_'))
    const item = await this.view.find('item', subject('inb_'))
    return {
      id: eventIdOf(event),
      cursor: cursorOf(event),
      kind: event.kind,
      workspace: this.view.call.caller.workspaceName,
      actor: await this.name(event.actorId),
      detail: this.text(event.detail),
      inboxItem: inbox && (await this.item(inbox)),
      agent: await this.name(subject('agt_')),
      thread: await this.thread(event.threadId ?? item?.threadId ?? null),
      attempt: await this.attempt(event),
      message: message && {
        id: message.id,
        type: message.type,
        from: await this.name(message.fromId),
        to: await this.name(message.toId),
        content: this.text(message.content),
        progress: message.progress,
      },
      ask: await this.ask(message?.askId ?? subject('ask_')),
      stage: await this.stage(event.stageId),
      item: item && { ...(await this.item(item)), taskFailed: await hasFailedTask(this.view, item) },
      truncated: this.truncated,
    }
  }

  private async thread(id: string | null): Promise<ThreadFacts | null> {
    const thread = await this.view.find('thread', id)
    const pause = thread && (await pauseOver(this.view, thread))
    return (
      thread && {
        id: thread.id,
        title: thread.title,
        status: thread.status,
        state: stateOf(thread),
        pause: pause && { reason: pause.reason, explanation: pause.explanation },
        budget: budgetOf(thread)?.limits ?? null,
        run: (await this.view.find('run', thread.runId))?.key ?? null,
        parent: await this.name(thread.parentId),
        child: await this.name(thread.childId),
        result: this.text(thread.result),
        error: this.text(thread.error),
      }
    )
  }

  private async attempt(event: Model.Event): Promise<AttemptFacts | null> {
    const attempt = await attemptOfEvent(this.view, event)
    if (!attempt) return null
    const { number, worker, startedAt, endedAt, outcome, error } = attempt
    return {
      number,
      agent: await this.name(attempt.agentId),
      worker,
      startedAt,
      endedAt,
      outcome,
      error: this.text(error),
    }
  }

  private async ask(id: string | null): Promise<AskFacts | null> {
    const ask = await this.view.find('ask', id)
    if (!ask) return null
    const choices = listOf(ask.choices)
    if (choices.length > CHOICES) this.truncated = true
    return {
      id: ask.id,
      status: ask.status,
      priority: ask.priority,
      from: await this.name(ask.fromId),
      to: await this.name(ask.toId),
      question: this.text(ask.question),
      choices: choices.slice(0, CHOICES).map((choice) => this.text(choice, CHOICE_LENGTH)),
      needsApproval: ask.needsApproval,
      purpose: ask.purpose,
      answer: this.text(ask.answer),
      decision: ask.decision,
      answeredBy: await this.name(ask.answeredById),
      expiresAt: ask.expiresAt,
      proceedOnExpiry: ask.proceedOnExpiry,
      explanation: ask.resolvedAt ? null : (await explainAsk(this.view, ask)).explanation,
    }
  }

  private async stage(id: string | null): Promise<StageFacts | null> {
    const stage = await this.view.find('stage', id)
    if (!stage) return null
    const { name, status, taskCount, completedCount } = stage
    return { id: stage.id, name, status, taskCount, completedCount, reason: this.text(stage.reason) }
  }

  private async item(item: Model.InboxItem): Promise<ItemFacts> {
    return {
      id: item.id,
      recipient: await this.name(item.actorId),
      reason: item.reason,
      priority: priorityOf(item.rank),
    }
  }

  private async name(id: string | null): Promise<Name> {
    return (await this.view.find('actor', id))?.name ?? null
  }

  private text(text: Text, length = TEXT_LENGTH): Text {
    if (text === null || text.length <= length) return text
    this.truncated = true
    return `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`
  }
}
