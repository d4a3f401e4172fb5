import type * as Api from '../generated/operations.js'

export type {
  AskOptions,
  AttachmentInput,
  BudgetInput,
  CapabilityInput,
  ConsultationType,
  Decision,
  EventFilter,
  EventKind,
  InboxReason,
  MessageType,
  Priority,
  RegisterAgentInput,
  StepKind,
  StepStatus,
  TaskInput,
  ThreadStatus,
} from '../generated/operations.js'

type AnyKey<Union> = Union extends unknown ? keyof Union : never
type ValueOf<Union, Key> = Union extends unknown ? Union[Key & keyof Union] : never

/** One type for a union of records, in which a field that only some of them have is optional. */
export type Flat<Union> = Pick<Union, keyof Union> & {
  [Key in Exclude<AnyKey<Union>, keyof Union>]?: ValueOf<Union, Key>
}

export type Actor = Flat<Api.ActorFragment>
export type Agent = Api.AgentFragment
/** A question or consultation. `answer` is null unless `status` is ANSWERED. */
export type Ask = Flat<Api.AskFragment>
export type Message = Api.MessageFragment
export type Thread = Api.ThreadFragment
export type Stage = Api.StageFragment
export type Event = Flat<Api.EventFragment>
export type InboxItem = Omit<Api.InboxItemFragment, 'event'> & { event: Event }
export type Draft = Api.DraftsSubscription['drafts']

export interface Abortable {
  signal?: AbortSignal
}

export interface Repeatable extends Abortable {
  /** Made for you unless given. Give your own to find the first result again from another process. */
  idempotencyKey?: string
}

/** An answer's text, alone or with what may accompany it. */
export type Reply = string | Omit<Api.AnswerInput, 'askId' | 'idempotencyKey'>

export type Awaitable<T> = T | Promise<T>

export interface Clock {
  /** In milliseconds. */
  now(): number
  /** Returns the way to cancel the timer. */
  after(ms: number, fire: () => unknown): () => void
}
