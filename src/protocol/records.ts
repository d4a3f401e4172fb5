/**
 * Parley's own records: the lines of an export, and what `importRecords` takes.
 *
 * A record comes after the one that it belongs to: a thread before its messages, asks, notes, steps and usage, and a
 * message before its attachments. Other references may point forwards or at nothing, but `outerThread`, `follows` and `causedBy` count only
 * if they point at something older. Whatever is optional may also be null.
 */
export type ParleyRecord =
  | HeaderRecord
  | SettingsRecord
  | ActorRecord
  | CapabilityRecord
  | StageRecord
  | ThreadRecord
  | MessageRecord
  | AttachmentRecord
  | QuestionRecord
  | ConsultationRecord
  | NoteRecord
  | StepRecord
  | UsageRecord
  | PackedRecord
  | EndRecord

export const FORMAT_VERSION = 1

/** ISO 8601 with a zone, from 1970 on. It is kept to the millisecond. */
export type Time = string

/** A name. An actor that the workspace lacks is created, as an agent unless `kind` says otherwise, with no token. */
export type ActorName = string | { name: string; kind: 'AGENT' | 'PERSON' }

/**
 * What makes a record the same one when it comes again. Both parts count, because other systems' ids are often
 * short, so neither may depend on when or where the source is read.
 */
export interface Identity {
  /** Its id where it was first made, up to 200 characters. */
  sourceId: string
  createdAt: Time
}

/** Another record. An id that Parley made holds its time, and is enough alone. */
export type Reference = Identity | string

/** The first line of an export. A version above the server's fails the whole call. */
export interface HeaderRecord {
  record: 'header'
  format: 'parley'
  version: number
  scope?: 'workspace' | 'run' | 'thread' | 'archive'
  /** The name of the workspace that it came from. */
  workspace?: string
  exportedAt?: Time
}

/** The last line of an export. A file that has a header and lacks this was cut off. */
export interface EndRecord {
  record: 'end'
  /** How many lines lie between the header and this one. */
  count: number
}

/** Another record, whose own line would not fit in a request. */
export interface PackedRecord {
  record: 'packed'
  /** Its JSON, compressed with gzip and then encoded as base64. */
  gzip: string
}

/** Taken only by a workspace that has no threads yet, and whose own settings are untouched. */
export interface SettingsRecord {
  record: 'settings'
  settings?: Record<string, unknown>
  dispatcher?: string
  requiredConsultants?: { topic: string; agent: string }[]
  /** Dollars for a million tokens. */
  prices?: { model: string; input: number; cached?: number | null; output: number }[]
  runBudget?: BudgetEntry
}

/** Limits, of which `cost` is in US dollars. Once it has been imported, only a person can raise it. */
export interface BudgetEntry {
  cost?: number
  tokens?: number
  steps?: number
  threads?: number
  /** How many threads count against `threads` already. */
  threadsUsed?: number
}

/** Needed only to say more than a name. An actor that already has the name is left as it is. */
export interface ActorRecord {
  record: 'actor'
  name: string
  /** AGENT by default. */
  kind?: 'AGENT' | 'PERSON'
  /** A person's. VIEWER by default. */
  role?: 'ADMIN' | 'OPERATOR' | 'VIEWER'
  description?: string
  grants?: string[]
  canSpawn?: boolean
  concurrent?: boolean
  /** Whether what it writes is a program's output, and no Markdown. */
  plainText?: boolean
  /** Who registered it. */
  registrar?: string
  createdAt?: Time
  retiredAt?: Time
}

/** Added to the agent, unless it has one of this name. */
export interface CapabilityRecord {
  record: 'capability'
  agent: string
  name: string
  description?: string
  tags?: string[]
  tools?: string[]
  inputSchema?: unknown
}

export interface StageRecord extends Identity {
  record: 'stage'
  run: string
  name: string
  owner: ActorName
  status: 'PENDING' | 'RUNNING' | 'SUCCEEDED' | 'FAILED' | 'CANCELLED' | 'SKIPPED'
  phase?: string
  outerThread?: Reference
  follows?: Reference
  /** In a workflow: its name, the older stages that this one needs, and the one that took its place in a rerun. */
  workflow?: string
  needs?: Reference[]
  replacedBy?: Reference
  skippedTasks?: { index: number; child?: string | null; capability?: string | null; reason: string }[]
  taskCount: number
  quorum: number
  completedCount?: number
  endedCount?: number
  graceSeconds?: number
  timeoutSeconds?: number
  reason?: string
  startedAt?: Time
  finishedAt?: Time
}

/** A delegation or, with no child, a conversation. Its first message is a record like the others. */
export interface ThreadRecord extends Identity {
  record: 'thread'
  /** The run's key. A run is made by the first record that names it. By default the thread has a run of its own. */
  run?: string
  /** Any text: its first line is taken, shortened. */
  title: string
  parent: ActorName
  child?: ActorName
  /** Those who take part besides the parent and the child. Sending a message does not make one a participant. */
  participants?: ActorName[]
  watchers?: ActorName[]
  /** ACTIVE by default. */
  status?: 'ACTIVE' | 'COMPLETED' | 'FAILED' | 'ABANDONED' | 'TIMEOUT'
  result?: string
  error?: string
  metadata?: unknown
  /** By default, the time of its last message. */
  updatedAt?: Time
  /** For a closed thread. By default `updatedAt`, or else `createdAt`. */
  completedAt?: Time
  outerThread?: Reference
  stage?: Reference
  depth?: number
  attempt?: number
  /** Oldest first, each with a higher number than the one before. */
  attempts?: AttemptEntry[]
  progress?: number
  capability?: string
  arguments?: unknown
  files?: string[]
  topics?: string[]
  maxQuestions?: number
  maxAgentTurns?: number
  idleTimeoutSeconds?: number
  inReview?: boolean
  retries?: number
  /** People decide on a result that is imported while they review it. */
  reviewers?: ActorName[]
  maxRounds?: number
  outputSchema?: unknown
  /** Whether it is the task by which an agent reviews its outer thread. */
  isReview?: boolean
  budget?: BudgetEntry
  /** Its run's, which only a run that an import has made takes. */
  runBudget?: BudgetEntry
}

/** One go at a task. Only the latest attempt at an active thread can be unfinished, and any other is given an end. */
export interface AttemptEntry {
  number: number
  agent: ActorName
  /** The worker's name. Absent if the agent took the task from its inbox itself. */
  worker?: string
  startedAt: Time
  /** Absent while it goes on. */
  outcome?: 'COMPLETED' | 'FAILED' | 'TIMEOUT' | 'LOST' | 'RELEASED' | 'STOPPED'
  /** For one that has ended. By default the next one's start, or else the thread's `completedAt` or `updatedAt`. */
  endedAt?: Time
  error?: string
}

/** Joins the end of its thread, whatever its time. Its `sourceId` need only be unique there: a number will do. */
export interface MessageRecord extends Identity {
  record: 'message'
  thread: Reference
  from: ActorName
  to?: ActorName
  /** CHAT by default. */
  type?: 'DELEGATION' | 'QUESTION' | 'ANSWER' | 'STATUS' | 'COMPLETION' | 'ERROR' | 'ESCALATION' | 'ABORT' | 'CHAT'
  content: string
  metadata?: unknown
  /** The ask that it opens or answers. A QUESTION has no ask unless an `ask` record gives it one. */
  ask?: Reference
  progress?: number
  uncertainty?: number
  keepOpen?: boolean
  verdict?: 'ACCEPT' | 'SEND_BACK'
  attempt?: number
}

export interface AttachmentRecord {
  record: 'attachment'
  thread: Reference
  message: Reference
  /** Its place among the message's attachments, from 0. */
  index: number
  name: string
  contentType?: string
  base64: string
}

/** What a thread's question and a consultation share. */
interface Asked extends Identity {
  from: ActorName
  /** Absent for an ask to people. */
  to?: ActorName
  question: string
  /** By default ANSWERED if there is an `answer`, and otherwise OPEN. */
  status?: 'OPEN' | 'ESCALATED' | 'ANSWERED' | 'EXPIRED' | 'CANCELLED'
  /** MEDIUM by default. */
  priority?: 'LOW' | 'MEDIUM' | 'HIGH' | 'URGENT'
  answer?: string
  /** By default `to`, if it was answered. */
  answeredBy?: ActorName
  /** When it was answered, expired or was cancelled. By default `createdAt`. */
  resolvedAt?: Time
  /** From 0 to 1. */
  confidence?: number
  sources?: string[]
  decision?: 'APPROVED' | 'REJECTED'
  blocking?: boolean
  causedBy?: Reference
  choices?: string[]
  needsApproval?: boolean
  defaultAnswer?: string
  proceedOnExpiry?: boolean
  escalatedAt?: Time
  expiresAt?: Time
}

/** A question in a thread. It may share its identity with the message that asks it. */
export interface QuestionRecord extends Asked {
  record: 'question'
  thread: Reference
  message: Reference
}

/** A request with its response, if that is known. Sent again with an answer, one that had none gains it. */
export interface ConsultationRecord extends Asked {
  record: 'consultation'
  /** CLARIFICATION by default. */
  type?: 'CLARIFICATION' | 'REVIEW' | 'DEPENDENCY' | 'ESCALATION'
  context?: string
  run?: string
  thread?: Reference
  broadcast?: Reference
  /** Why the server itself asked for this approval. Its work is not paused here, so an open one comes in as CANCELLED. */
  purpose?: string
}

/** Who did what to a thread, beside its messages. */
export interface NoteRecord {
  record: 'note'
  thread: Reference
  /** Its place among the thread's notes, from 1, which is also what makes it the same one when it comes again. */
  sequence: number
  kind:
    | 'EXTENDED'
    | 'REASSIGNED'
    | 'RESTARTED'
    | 'STALLED'
    | 'PARTICIPANT_ADDED'
    | 'PARTICIPANT_REMOVED'
    | 'PAUSED'
    | 'RESUMED'
    | 'BUDGET_SET'
    | 'CLOSED'
  /** A sentence, of up to 2,000 characters. */
  text: string
  at: Time
  /** Absent for the server. */
  actor?: ActorName
  /** How many messages the thread had by then. By default, those that have been imported before it. */
  afterMessage?: number
}

/** A tool call or a log. Sent again, one that was running gains its further output and its end. */
export interface StepRecord {
  record: 'step'
  thread: Reference
  /** Its place among the thread's steps, from 1, which is also what makes it the same one when it comes again. */
  sequence: number
  agent: ActorName
  title: string
  startedAt: Time
  /** By default its sequence. */
  key?: string
  /** OTHER by default. */
  kind?: 'READ' | 'EDIT' | 'DELETE' | 'MOVE' | 'SEARCH' | 'EXECUTE' | 'THINK' | 'FETCH' | 'OTHER'
  /** SUCCEEDED by default. */
  status?: 'RUNNING' | 'SUCCEEDED' | 'FAILED' | 'CANCELLED'
  log?: boolean
  attempt?: number
  /** How many messages the thread had when it began. By default, those that have been imported before it. */
  afterMessage?: number
  input?: string
  output?: string
  /** The output's length before any of it was cut. */
  outputLength?: number
  files?: string[]
  endedAt?: Time
}

/** What an agent spent. It is added to the totals of its thread, of the threads above that, and of its run. */
export interface UsageRecord extends Identity {
  record: 'usage'
  /** Where it was spent. Give either this or a consultation that is about no thread. */
  thread?: Reference
  consultation?: Reference
  agent: ActorName
  model?: string
  inputTokens?: number
  cachedTokens?: number
  outputTokens?: number
  /** US dollars. Absent if it is unknown. */
  cost?: number
  estimatedCost?: number
  /** By default all of its tokens if it has no cost, and otherwise none. */
  unpricedTokens?: number
  steps?: number
  /** A record with a higher one replaces it. 1 by default. */
  version?: number
  /** Stands for the run that it came from. A run keeps what its pruned threads spent, and does not count that twice. */
  countedIn?: string
}
