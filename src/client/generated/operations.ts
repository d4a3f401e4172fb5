import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  /** An opaque place in a workspace's event log. */
  Cursor: { input: string; output: string; }
  /** ISO 8601, UTC, with milliseconds. As input it may have any offset, or be a date alone, which is midnight in UTC. */
  DateTime: { input: string; output: string; }
  /** Any JSON value. */
  JSON: { input: unknown; output: unknown; }
};

/** What `abortRun` takes. */
export type AbortRunInput = {
  /** Why, which each thread keeps as its error. */
  reason?: InputMaybe<Scalars['String']['input']>;
  /** The run's key. */
  run: Scalars['String']['input'];
};

/** What `acknowledgeAbout` takes. */
export type AcknowledgeAboutInput = {
  /** Messages, asks, stages or threads. A thread stands for its closing and changes, not for its messages. */
  ids: Array<Scalars['ID']['input']>;
};

/** What `acknowledge` takes. */
export type AcknowledgeInput = {
  /** Refuse if this claim has lapsed and another worker holds the items. */
  claim?: InputMaybe<Scalars['ID']['input']>;
  /** Which items. */
  ids: Array<Scalars['ID']['input']>;
};

/** What `addParticipant` takes. */
export type AddParticipantInput = {
  /** Whom to invite. */
  name: Scalars['String']['input'];
  /** Which thread. */
  threadId: Scalars['ID']['input'];
};

/** What `addPerson` takes. */
export type AddPersonInput = {
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Unique among the people and agents of the workspace. */
  name: Scalars['String']['input'];
  /** What they may do. */
  role: Role;
};

/** The parts of an agent that are saved whole, as they were read. */
export type AgentBasisInput = {
  /** As they were read. */
  capabilities?: InputMaybe<Array<CapabilityInput>>;
  /** As they were read. */
  grants?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** Which threads and asks to count. Each belongs to the time at which it was created. */
export type AnalyticsFilter = {
  /** Those that this agent or person sent or received. */
  agent?: InputMaybe<Scalars['String']['input']>;
  /** Those of one run, by its key. A consultation is in its thread's run, or in none. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** Those created at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** Those created before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
};

/** What `answer` takes. */
export type AnswerInput = {
  /** The answer. */
  answer: Scalars['String']['input'];
  /** Which ask. */
  askId: Scalars['ID']['input'];
  /** From 0 to 1. */
  confidence?: InputMaybe<Scalars['Float']['input']>;
  /** Required for an approval, refused otherwise. */
  decision?: InputMaybe<Decision>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** What it rests on. */
  sources?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** Which asks to list. Every field given must match. */
export type AskFilter = {
  /** The broadcast that it is part of. */
  broadcastId?: InputMaybe<Scalars['ID']['input']>;
  /** The ask that led to it. */
  causedBy?: InputMaybe<Scalars['ID']['input']>;
  /** The asker's name. */
  from?: InputMaybe<Scalars['String']['input']>;
  /** Questions or consultations. */
  kind?: InputMaybe<AskKind>;
  /** Whether it is an approval. */
  needsApproval?: InputMaybe<Scalars['Boolean']['input']>;
  /** Whether it is unresolved and in front of people. */
  needsPerson?: InputMaybe<Scalars['Boolean']['input']>;
  /** The key of its thread's run. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** Any of these. */
  status?: InputMaybe<Array<AskStatus>>;
  /** The thread that it is in or about. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
  /** The addressee's name. */
  to?: InputMaybe<Scalars['String']['input']>;
  /** Consultations of this type. */
  type?: InputMaybe<ConsultationType>;
};

/** The two kinds of ask. */
export type AskKind =
  /** Asked of any actor. */
  | 'CONSULTATION'
  /** Asked by a message in a thread. */
  | 'QUESTION';

/** How an ask behaves while it waits. */
export type AskOptions = {
  /** The asker does nothing else until this is resolved. True unless it is LOW, or from a person or a concurrent agent. */
  blocking?: InputMaybe<Scalars['Boolean']['input']>;
  /** The ask that the caller is trying to answer. That one does not expire while this is unresolved. */
  causedBy?: InputMaybe<Scalars['ID']['input']>;
  /** Answers to suggest. */
  choices?: InputMaybe<Array<Scalars['String']['input']>>;
  /** What the asker will assume if this expires. */
  defaultAnswer?: InputMaybe<Scalars['String']['input']>;
  /** When people see it, in place of its priority's time. */
  escalateAfterSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** When it expires, in place of its priority's time. */
  expireAfterSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** Only a person may answer, with a decision. */
  needsApproval?: InputMaybe<Scalars['Boolean']['input']>;
  /** MEDIUM unless told. An escalation is always URGENT. */
  priority?: InputMaybe<Priority>;
};

/** What the server itself asks people to decide. */
export type AskPurpose =
  /** Whether paused work goes on or is aborted. */
  | 'PAUSE'
  /** Whether a stage that needs an approval starts. */
  | 'STAGE';

/** Where an ask stands. The last three are final. */
export type AskStatus =
  /** It has its answer. */
  | 'ANSWERED'
  /** Withdrawn, or its thread closed, or one of its ends retired. */
  | 'CANCELLED'
  /** Still open, and now in front of people too. */
  | 'ESCALATED'
  /** Nobody answered in time. This is never a yes. */
  | 'EXPIRED'
  /** Waiting for its addressee. */
  | 'OPEN';

/** What an ask is for. Each ask has one type. */
export type AskType =
  /** Any ask with needsApproval, however it was sent. */
  | 'APPROVAL'
  /** A consultation of that type. */
  | 'CLARIFICATION'
  /** A consultation of that type. */
  | 'DEPENDENCY'
  /** Opened by a child's ERROR. */
  | 'ERROR'
  /** A consultation of that type, or opened by a child's ESCALATION. */
  | 'ESCALATION'
  /** Opened by a QUESTION in a thread or conversation. */
  | 'QUESTION'
  /** A consultation of that type. */
  | 'REVIEW';

/** A file to send with a message. */
export type AttachmentInput = {
  /** Its bytes, 5 MiB at most. */
  base64: Scalars['String']['input'];
  /** Its media type, such as text/x-diff or image/png. */
  contentType?: InputMaybe<Scalars['String']['input']>;
  /** Its file name. */
  name: Scalars['String']['input'];
};

/** How an attempt ended. */
export type AttemptOutcome =
  /** It gave a result. */
  | 'COMPLETED'
  /** It reported a failure. */
  | 'FAILED'
  /** Its lease ran out. */
  | 'LOST'
  /** Its worker handed it back. */
  | 'RELEASED'
  /** The thread was closed, restarted or reassigned. */
  | 'STOPPED'
  /** It was idle too long, or the task reached its deadline. */
  | 'TIMEOUT';

/** What `beginSingleSignOn` takes. */
export type BeginSingleSignOnInput = {
  /** Where the provider is to send the browser back to. */
  redirectUri: Scalars['String']['input'];
};

/** What a run waits for. */
export type BlockerKind =
  /** The answer to an ask that has not gone to people. */
  | 'AGENT_QUESTION'
  /** A result that an agent reviews or lands. */
  | 'AGENT_REVIEW'
  /** A person's decision, which may be whether a stage starts. */
  | 'APPROVAL'
  /** The end of a pause, of the run or of one of its threads. */
  | 'PAUSE'
  /** A task that was given to a person. */
  | 'PERSON_TASK'
  /** The answer to an ask that has gone to people. */
  | 'QUESTION'
  /** A task that has yet to start. */
  | 'QUEUE'
  /** A task that is put off. */
  | 'RETRY'
  /** A person's verdict on a result. */
  | 'REVIEW'
  /** A task whose agent has gone quiet, or has not taken it up. */
  | 'STALL'
  /** A task that an agent is at work on. */
  | 'WORK';

/** What `broadcast` takes. */
export type BroadcastInput = {
  /** Its priority, cause, choices and times. */
  ask?: InputMaybe<AskOptions>;
  /** Refuse if that thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** What the addressee needs to know. */
  context?: InputMaybe<Scalars['String']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** What to ask. */
  question: Scalars['String']['input'];
  /** The thread that the caller is working on. This gives the addressee no access to it. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
  /** Whom to ask, up to 500. */
  to: Array<Scalars['String']['input']>;
  /** REVIEW unless told. */
  type?: InputMaybe<ConsultationType>;
};

/** Limits on totals. Reaching one pauses the work and asks people. An absent one is no limit. */
export type BudgetInput = {
  /** US dollars. Tokens of unknown price count at the rate that the workspace sets for them. */
  cost?: InputMaybe<Scalars['Float']['input']>;
  /** Tool calls. */
  steps?: InputMaybe<Scalars['Int']['input']>;
  /** Threads of any status. A thread with a budget counts as one of its own, and a reviewer's task does not count. */
  threads?: InputMaybe<Scalars['Int']['input']>;
  /** Input and output together. */
  tokens?: InputMaybe<Scalars['Float']['input']>;
};

/** What `cancelAsk` takes. */
export type CancelAskInput = {
  /** Which ask. */
  askId: Scalars['ID']['input'];
};

/** What `cancelStage` takes. */
export type CancelStageInput = {
  /** Which stage. */
  stageId: Scalars['ID']['input'];
};

/** A capability to publish. */
export type CapabilityInput = {
  /** What it does. */
  description?: InputMaybe<Scalars['String']['input']>;
  /** A JSON Schema for its arguments, from draft-04 to 2020-12. */
  inputSchema?: InputMaybe<Scalars['JSON']['input']>;
  /** What a delegation or a grant calls it. */
  name: Scalars['String']['input'];
  /** Words to find it by. */
  tags?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The tools that it uses. */
  tools?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** What `claimInbox` takes. */
export type ClaimInboxInput = {
  /** How many items at most: 1 unless told. It gives fewer if they are large. */
  first?: InputMaybe<Scalars['Int']['input']>;
  /** How long to hold them: 60 unless told. */
  leaseSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long to wait for an item: not at all unless told, and 60 at most. */
  waitSeconds?: InputMaybe<Scalars['Float']['input']>;
};

/** What `claimTurns` takes. */
export type ClaimTurnsInput = {
  /** How many consultations it has room for. Absent: they count as notices. */
  consultations?: InputMaybe<Scalars['Int']['input']>;
  /** How many threads it has room for: 1 unless told. It may get more, in the places of its turns that wait, and gets fewer if they are large. */
  first?: InputMaybe<Scalars['Int']['input']>;
  /** Whether it checks work before handing it in. Its tasks then complete only by its reply, or by a COMPLETION that says whether it `lands`. */
  handsIn?: InputMaybe<Scalars['Boolean']['input']>;
  /** Whether it wants the inbox items that earn no turn. If not, all but asks and reviews are acknowledged. */
  notices?: InputMaybe<Scalars['Boolean']['input']>;
  /** In a worker's first claim: its agent's texts are a program's output. */
  plainText?: InputMaybe<Scalars['Boolean']['input']>;
  /** 1, and one more after each answer. A claim that repeats the number is given the same again. */
  sequence?: InputMaybe<Scalars['Int']['input']>;
  /** How long to wait for something: not at all unless told, and 60 at most. */
  waitSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** The worker's name, which no other worker of the agent has had. */
  worker: Scalars['String']['input'];
};

/** What `closeThread` takes. */
export type CloseThreadInput = {
  /** Refuse if the thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** Why it did not complete. */
  error?: InputMaybe<Scalars['String']['input']>;
  /** For a failure by the child: no retry follows, since it would fail too. */
  final?: InputMaybe<Scalars['Boolean']['input']>;
  /** How it ended. */
  outcome: ThreadOutcome;
  /** What the work produced. A result that is in review stays, and this is then a remark. */
  result?: InputMaybe<Scalars['String']['input']>;
  /** Which thread. */
  threadId: Scalars['ID']['input'];
  /** For a child that closes as COMPLETED: 0 to 1. */
  uncertainty?: InputMaybe<Scalars['Float']['input']>;
};

/** What `consult` takes. */
export type ConsultInput = {
  /** Its priority, cause, choices and times. */
  ask?: InputMaybe<AskOptions>;
  /** Refuse if that thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** What the addressee needs to know. */
  context?: InputMaybe<Scalars['String']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** What to ask. */
  question: Scalars['String']['input'];
  /** The thread that the caller is working on. This gives the addressee no access to it. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
  /** Whom to ask. Absent: the workspace's people. */
  to?: InputMaybe<Scalars['String']['input']>;
  /** CLARIFICATION unless told. */
  type?: InputMaybe<ConsultationType>;
};

/** How strongly consulting is called for. */
export type ConsultationNeed =
  /** Uncertainty is high, or a topic requires it. Completing without it is refused. */
  | 'MANDATORY'
  /** Uncertainty is low. */
  | 'NONE'
  /** It may help. */
  | 'OPTIONAL';

/** What a consultation is for. */
export type ConsultationType =
  /** Something is unclear. */
  | 'CLARIFICATION'
  /** The asker needs something from the addressee. */
  | 'DEPENDENCY'
  /** A conflict. It is URGENT, skips loop checks, and goes to the dispatcher. */
  | 'ESCALATION'
  /** Work needs another look. */
  | 'REVIEW';

/** What `createThread` takes. */
export type CreateThreadInput = {
  /** Refuse if the outer thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** The thread of yours that this work is split from. Closing that one abandons this. */
  outerThreadId?: InputMaybe<Scalars['ID']['input']>;
  /** Your key for the run. Absent: the outer thread's, or a new one. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** The work, and whom it is for. */
  task: TaskInput;
};

/** What `createThreads` takes. */
export type CreateThreadsInput = {
  /** Each as for `createThread`. */
  threads: Array<CreateThreadInput>;
};

/** What `createWebhook` takes. */
export type CreateWebhookInput = {
  /** What to send: JSON unless told. */
  format?: InputMaybe<WebhookFormat>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** The name of the agent or person whose inbox items to send. */
  inbox?: InputMaybe<Scalars['String']['input']>;
  /** The kinds of event to send. Give this or `inbox`. */
  kinds?: InputMaybe<Array<EventKind>>;
  /** What it is for. */
  label?: InputMaybe<Scalars['String']['input']>;
  /** A public http or https address, or one that the server allows. */
  url: Scalars['String']['input'];
};

/** What `createWorkspace` takes. */
export type CreateWorkspaceInput = {
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Unique on the server. */
  name: Scalars['String']['input'];
};

/** A person's verdict on an approval. */
export type Decision =
  /** Go ahead. Nothing else is a yes. */
  | 'APPROVED'
  /** Do not. */
  | 'REJECTED';

/** What `deleteThread` takes. */
export type DeleteThreadInput = {
  /** Which thread. */
  threadId: Scalars['ID']['input'];
};

/** What `deleteWebhook` takes. */
export type DeleteWebhookInput = {
  /** Which webhook. */
  webhookId: Scalars['ID']['input'];
};

/** What `deleteWorkflow` takes. */
export type DeleteWorkflowInput = {
  /** Which. */
  name: Scalars['String']['input'];
};

/** What `escalate` takes. */
export type EscalateInput = {
  /** Its priority, cause, choices and times. */
  ask?: InputMaybe<AskOptions>;
  /** Refuse if that thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** What cannot be settled. */
  conflict: Scalars['String']['input'];
  /** What the addressee needs to know. */
  context?: InputMaybe<Scalars['String']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** The thread that the caller is working on. This gives the addressee no access to it. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

/** Which events. Every field given must match. */
export type EventFilter = {
  /** Any of these. */
  kinds?: InputMaybe<Array<EventKind>>;
  /** A run's key. The run need not exist yet. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** One thread. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

/** What happened. More kinds may be added. */
export type EventKind =
  /** Somebody tried what they have no right to. Only people see this. */
  | 'ACCESS_DENIED'
  /** An agent joined, or returned to service. */
  | 'AGENT_REGISTERED'
  /** An agent was retired. */
  | 'AGENT_RETIRED'
  /** An agent's description or rights changed. */
  | 'AGENT_UPDATED'
  /** An ask went to people. */
  | 'ASK_ESCALATED'
  /** An ask was answered, expired or was cancelled. */
  | 'ASK_RESOLVED'
  /** An attempt was lost, was handed back or failed, and another follows. */
  | 'ATTEMPT_ENDED'
  /** A worker began an attempt at a task. */
  | 'ATTEMPT_STARTED'
  /** An agent's capabilities changed. */
  | 'CAPABILITIES_CHANGED'
  /** Somebody was consulted. */
  | 'CONSULTATION_OPENED'
  /** A message for a task's child was never given to it. */
  | 'GUIDANCE_MISSED'
  /** Too many workers were lost on an inbox item. Only people see this. */
  | 'ITEM_UNDELIVERABLE'
  /** A message was stored, the delegation included. */
  | 'MESSAGE_SENT'
  /** A person was added, changed or removed. Only people see this. */
  | 'PERSON_UPDATED'
  /** The workspace has used 80% of its quota. Only people see this. */
  | 'QUOTA_NEARED'
  /** The workspace is full, and refuses new work. Only people see this. */
  | 'QUOTA_REACHED'
  /** Retention stopped, as when it cannot write an archive. Only people see this. */
  | 'RETENTION_FAILED'
  /** A stage succeeded, failed or was cancelled. */
  | 'STAGE_FINISHED'
  /** A stage's tasks were delegated. */
  | 'STAGE_STARTED'
  /** A thread ended. */
  | 'THREAD_CLOSED'
  /** A thread opened. Its first message follows. */
  | 'THREAD_CREATED'
  /** A thread's text was erased. */
  | 'THREAD_DELETED'
  /** A thread's child has gone quiet. */
  | 'THREAD_STALLED'
  /** A thread changed in another way than by a message, as its `change` says. */
  | 'THREAD_UPDATED'
  /** The workspace's settings changed. Only people see this. */
  | 'WORKSPACE_UPDATED';

/** What `extendThread` takes. */
export type ExtendThreadInput = {
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** How long its child may be idle from now on. */
  idleTimeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How many questions it allows in all. */
  maxQuestions?: InputMaybe<Scalars['Int']['input']>;
  /** Added to its deadline, and to the idle time-out of one that has stalled. */
  seconds?: InputMaybe<Scalars['Float']['input']>;
  /** Which thread. */
  threadId: Scalars['ID']['input'];
};

/** What `finishSingleSignOn` takes. */
export type FinishSingleSignOnInput = {
  /** The whole address to which the browser came back. */
  callbackUrl: Scalars['String']['input'];
  /** From `beginSingleSignOn`. */
  verifier: Scalars['String']['input'];
  /** Its name. Absent: `default`. */
  workspace?: InputMaybe<Scalars['String']['input']>;
};

/** What `finishTurns` takes. */
export type FinishTurnsInput = {
  /** Up to 500. */
  turns: Array<TurnEnding>;
  /** The worker's name, which no other worker of the agent has had. */
  worker: Scalars['String']['input'];
};

/** What `giveVerdict` takes. */
export type GiveVerdictInput = {
  /** In a reviewer's task: it is refused unless this is that task's attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** What to change, or a remark with an acceptance. */
  feedback?: InputMaybe<Scalars['String']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** The result that you have read. A newer one makes this a CONFLICT. A reviewer's task needs none. */
  resultId?: InputMaybe<Scalars['ID']['input']>;
  /** The thread in review. An agent that was given a task to review by names that task, which then ends. */
  threadId: Scalars['ID']['input'];
  /** Which. */
  verdict: Verdict;
  /** How many `verdicts` the thread had when you read it. A further one makes this a CONFLICT. */
  verdictCount?: InputMaybe<Scalars['Int']['input']>;
};

/** Why retention leaves something that is old enough. */
export type HoldReason =
  /** It belongs with work that is active, or that ended more recently. */
  | 'ACTIVE_WORK'
  /** The audit logs have its events, or earlier ones, still to write. */
  | 'AUDIT_LOG'
  /** Somebody has an unacknowledged inbox item about it. */
  | 'UNACKNOWLEDGED'
  /** A webhook has its events, or earlier ones, still to send. */
  | 'WEBHOOK';

/** What `importRecords` takes. */
export type ImportRecordsInput = {
  /** Says what would happen, and stores nothing. */
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  /** Up to 500 records in the format of an export, each after the one that it belongs to. */
  records: Array<Scalars['JSON']['input']>;
};

/** What became of a record. */
export type ImportStatus =
  /** It was stored, or it brought an earlier import up to date. */
  | 'LOADED'
  /** The workspace has it already, or it holds nothing to store. */
  | 'PRESENT'
  /** It was left out, for the `reason` given. */
  | 'SKIPPED';

/** Why an item is in an inbox. A watcher gets the same reason as the addressee. */
export type InboxReason =
  /** An ask was answered. */
  | 'ANSWER'
  /** A question or consultation to answer. */
  | 'ASK'
  /** Something was said. */
  | 'CHAT'
  /** A thread ended. */
  | 'CLOSING'
  /** Work to do: new, reassigned or restarted. */
  | 'DELEGATION'
  /** An ask that has gone to people. */
  | 'ESCALATION'
  /** You were added to a thread. */
  | 'INVITATION'
  /** Its work is accepted, and its worker has to land it. */
  | 'LANDING'
  /** A message of yours was never given to the task's child. */
  | 'MISSED'
  /** You were taken out of a thread. Stop working on it. */
  | 'REMOVAL'
  /** A child has completed, and left the closing to its parent. */
  | 'REVIEW'
  /** A stage finished. */
  | 'STAGE'
  /** A child has gone quiet. */
  | 'STALL'
  /** The workspace is nearly full or full, or retention has failed. */
  | 'STORAGE'
  /** An ask expired or was cancelled. */
  | 'UNANSWERED'
  /** An agent's workers keep failing on an item. */
  | 'UNDELIVERABLE';

/** What `invitePerson` takes. */
export type InvitePersonInput = {
  /** Their address, which the provider must have verified. */
  email: Scalars['String']['input'];
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Absent: their address. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** What they may do. */
  role: Role;
};

/** What `issueToken` takes. */
export type IssueTokenInput = {
  /** Whom it stands for. */
  actor: Scalars['String']['input'];
  /** How long it works. Absent: until revoked. */
  expireAfterSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** What it is for. */
  label?: InputMaybe<Scalars['String']['input']>;
};

/** What `liftBar` takes. */
export type LiftBarInput = {
  /** An id from `accounts`. */
  accountId: Scalars['ID']['input'];
};

/** What a message does. */
export type MessageType =
  /** From the parent or an operator: closes the thread as ABANDONED. In a conversation, stops the current turn. */
  | 'ABORT'
  /** From the parent or an operator: resolves one ask. The first answer wins. */
  | 'ANSWER'
  /** From any participant or an operator: a free message. */
  | 'CHAT'
  /** From the child: closes the thread as COMPLETED, with its content as the result, unless keepOpen. */
  | 'COMPLETION'
  /** The task. Only ever a thread's first message. */
  | 'DELEGATION'
  /** From the child: opens an ask to the parent, and the thread stays active. In a conversation, a notice. */
  | 'ERROR'
  /** From the child: opens an URGENT ask that the parent and people see at once. Never limited. */
  | 'ESCALATION'
  /** From the child: opens an ask to the parent. A thread allows only so many. */
  | 'QUESTION'
  /** From the child: sets progress, and enters nobody's inbox. */
  | 'STATUS';

/** What happens if nobody acts. */
export type NextStep =
  /** The ask goes to people. */
  | 'ESCALATE'
  /** The ask expires. */
  | 'EXPIRE'
  /** The stage finishes. */
  | 'FINISH_STAGE'
  /** The task, which was put off, goes back into the queue. */
  | 'REQUEUE'
  /** Nothing. It goes on when somebody resumes it or decides. */
  | 'RESUME'
  /** The thread is flagged as stalled. */
  | 'STALL'
  /** The stage starts when the one before it succeeds. */
  | 'START_STAGE'
  /** The thread ends as TIMEOUT. */
  | 'TIMEOUT';

/** What a note records. */
export type NoteKind =
  /** Its budget was changed. */
  | 'BUDGET_SET'
  /** Somebody other than its child closed it, with no message that says so. */
  | 'CLOSED'
  /** The thread got more time or questions. */
  | 'EXTENDED'
  /** Somebody joined. */
  | 'PARTICIPANT_ADDED'
  /** Somebody left. */
  | 'PARTICIPANT_REMOVED'
  /** It came under a pause. */
  | 'PAUSED'
  /** It went to another child. */
  | 'REASSIGNED'
  /** It was delivered to the same child again. */
  | 'RESTARTED'
  /** A pause that held it ended. */
  | 'RESUMED'
  /** Its child went quiet. */
  | 'STALLED';

/** What `pause` takes. */
export type PauseInput = {
  /** A run's key. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** A thread, with all that is split from it. Give this or `run`. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

/** Why work is paused. */
export type PauseReason =
  /** It has reached its budget. */
  | 'BUDGET'
  /** Its agent has made the same step with the same outcome too often in a row. */
  | 'REPEATING'
  /** Somebody paused it. */
  | 'REQUESTED';

/** What a million of a model's tokens cost, in US dollars. */
export type PriceInput = {
  /** For cached input. Without it, that costs as much as other input. */
  cached?: InputMaybe<Scalars['Float']['input']>;
  /** For input that was not cached. */
  input: Scalars['Float']['input'];
  /** As reports name it, in any case. */
  model: Scalars['String']['input'];
  /** For output. */
  output: Scalars['Float']['input'];
};

/** How soon something needs attention. Inboxes sort by it. */
export type Priority =
  /** Escalates sooner. */
  | 'HIGH'
  /** Never escalates, and is not blocking by default. */
  | 'LOW'
  /** The default. */
  | 'MEDIUM'
  /** Escalates soonest. */
  | 'URGENT';

/** How a workspace stands to its quota. */
export type QuotaLevel =
  /** New work is refused as STORAGE_FULL. Work under way can still end. */
  | 'FULL'
  /** At 80% or more. */
  | 'NEAR'
  /** Under 80% of it, or it has none. */
  | 'OK';

/** What `reassignThread` takes. */
export type ReassignThreadInput = {
  /** The new child, who must have the thread's capability. */
  child: Scalars['String']['input'];
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Which thread. */
  threadId: Scalars['ID']['input'];
};

/** What `registerAgent` takes. */
export type RegisterAgentInput = {
  /** What you read before you edited it. Only your differences from it are then applied, so that others' changes stand. An entry that both have changed is a CONFLICT. */
  basedOn?: InputMaybe<AgentBasisInput>;
  /** It may register agents of its own. */
  canSpawn?: InputMaybe<Scalars['Boolean']['input']>;
  /** Replaces what it can do. */
  capabilities?: InputMaybe<Array<CapabilityInput>>;
  /** It goes on serving its inbox while it waits, so its asks are not blocking by default. */
  concurrent?: InputMaybe<Scalars['Boolean']['input']>;
  /** What it is for. */
  description?: InputMaybe<Scalars['String']['input']>;
  /** The capabilities that it may ask of others. For a new agent, absent means its registrar's. */
  grants?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Unique among the people and agents of the workspace. */
  name: Scalars['String']['input'];
  /** Lifts its grants, so that it may ask for anything. */
  unrestricted?: InputMaybe<Scalars['Boolean']['input']>;
};

/** What `removeParticipant` takes. */
export type RemoveParticipantInput = {
  /** Who goes. */
  name: Scalars['String']['input'];
  /** Which thread. */
  threadId: Scalars['ID']['input'];
};

/** What `removePerson` takes. */
export type RemovePersonInput = {
  /** Whom to remove. */
  name: Scalars['String']['input'];
};

/** What `renewClaim` takes. */
export type RenewClaimInput = {
  /** From `claimInbox`. */
  claim: Scalars['ID']['input'];
  /** How long to hold them from now: 60 unless told. */
  leaseSeconds?: InputMaybe<Scalars['Float']['input']>;
};

/** What `reportConsultationUsage` takes. */
export type ReportConsultationUsageInput = {
  /** The part of `inputTokens` that was read from a cache. */
  cachedTokens?: InputMaybe<Scalars['Float']['input']>;
  /** What was being answered. */
  consultationId: Scalars['ID']['input'];
  /** US dollars. If it is absent or 0, it is estimated where the model has a price, and otherwise unknown. */
  cost?: InputMaybe<Scalars['Float']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** With the cached ones. */
  inputTokens?: InputMaybe<Scalars['Float']['input']>;
  /** The agent's next report here with the same key replaces this one, which corrects an estimate. */
  key?: InputMaybe<Scalars['String']['input']>;
  /** The provider's name for it, by which tokens without a cost are priced. */
  model?: InputMaybe<Scalars['String']['input']>;
  /** With those spent on reasoning. */
  outputTokens?: InputMaybe<Scalars['Float']['input']>;
};

/** What `reportSteps` takes. */
export type ReportStepsInput = {
  /** It is refused unless this is the thread's attempt. With the agent's own token, an attempt that has ended, and was not lost, still takes steps that set `log`. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** Up to 500, in order. */
  steps: Array<StepInput>;
  /** Where. */
  threadId: Scalars['ID']['input'];
};

/** What `reportUsage` takes. */
export type ReportUsageInput = {
  /** It is refused unless this is the thread's attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** The part of `inputTokens` that was read from a cache. */
  cachedTokens?: InputMaybe<Scalars['Float']['input']>;
  /** US dollars. If it is absent or 0, it is estimated where the model has a price, and otherwise unknown. */
  cost?: InputMaybe<Scalars['Float']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** With the cached ones. */
  inputTokens?: InputMaybe<Scalars['Float']['input']>;
  /** The agent's next report here with the same key replaces this one, which corrects an estimate. */
  key?: InputMaybe<Scalars['String']['input']>;
  /** The provider's name for it, by which tokens without a cost are priced. */
  model?: InputMaybe<Scalars['String']['input']>;
  /** With those spent on reasoning. */
  outputTokens?: InputMaybe<Scalars['Float']['input']>;
  /** Where it was spent. */
  threadId: Scalars['ID']['input'];
};

/** Requires one agent on a topic. */
export type RequiredConsultantInput = {
  /** The agent's name. */
  agent: Scalars['String']['input'];
  /** Such as security. */
  topic: Scalars['String']['input'];
};

/** What `rerunWorkflow` takes. */
export type RerunWorkflowInput = {
  /** Also does this stage afresh, and every stage that comes after it. */
  from?: InputMaybe<Scalars['String']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** The run's key. */
  run: Scalars['String']['input'];
};

/** What `restartThread` takes. */
export type RestartThreadInput = {
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Which thread. */
  threadId: Scalars['ID']['input'];
};

/** What `resume` takes. */
export type ResumeInput = {
  /** A run's key. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** A thread, with all that is split from it. Give this or `run`. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

/** What `retireAgent` takes. */
export type RetireAgentInput = {
  /** Which agent. */
  name: Scalars['String']['input'];
};

/** What `retryWebhook` takes. */
export type RetryWebhookInput = {
  /** Go back to this event, and send everything from it on again. */
  fromEventId?: InputMaybe<Scalars['ID']['input']>;
  /** Which webhook. */
  webhookId: Scalars['ID']['input'];
};

/** What a result waits for. */
export type ReviewPhase =
  /** It is accepted, and its author's worker has to land it. */
  | 'LANDING'
  /** Any operator's verdict, because the reviewer gave none or the rounds are used up. */
  | 'PEOPLE'
  /** A reviewer's verdict. */
  | 'REVIEWER';

/** What `revokeToken` takes. */
export type RevokeTokenInput = {
  /** An id from `tokens`. */
  tokenId: Scalars['ID']['input'];
};

/** What a person may do. */
export type Role =
  /** Manages the workspace, and is an operator too. */
  | 'ADMIN'
  /** May write in any thread and answer any ask. */
  | 'OPERATOR'
  /** Only reads. */
  | 'VIEWER';

/** What `rotateWebhookSecret` takes. */
export type RotateWebhookSecretInput = {
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** How long the old secret goes on signing: a day unless told. */
  overlapSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** Which webhook. */
  webhookId: Scalars['ID']['input'];
};

/** How a run ended, by its stages and the threads that it began with. */
export type RunOutcome =
  /** None failed, but one was cancelled or abandoned. */
  | 'CANCELLED'
  /** One of them failed or timed out. */
  | 'FAILED'
  /** All of them succeeded or were skipped. A stage that met its quorum counts, whatever its other tasks did. */
  | 'SUCCEEDED';

/** What `runRetention` takes. */
export type RunRetentionInput = {
  /** Only report what would be pruned, and what is held back. */
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  /** For a dry run: a time to try in place of the workspace's setting. */
  retentionSeconds?: InputMaybe<Scalars['Float']['input']>;
};

/** What `saveCheckpoint` takes. */
export type SaveCheckpointInput = {
  /** It is refused unless this is the thread's attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** Up to 64 KiB. It replaces the one before. */
  checkpoint?: InputMaybe<Scalars['JSON']['input']>;
  /** Where. */
  threadId: Scalars['ID']['input'];
};

/** What `saveWorkflow` takes. */
export type SaveWorkflowInput = {
  /** As in a team's file. A refusal lists each mistake with its path in `problems`. */
  definition: Scalars['JSON']['input'];
  /** A letter, and then letters, digits, _ and -. */
  name: Scalars['String']['input'];
};

/** Narrows a search. Every field that is given must hold. */
export type SearchFilter = {
  /** Sent, asked or answered by the actor with this name. */
  from?: InputMaybe<Scalars['String']['input']>;
  /** Only messages, or only consultations. */
  kind?: InputMaybe<SearchKind>;
  /** In the run with this key. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** Sent or asked at this time or later. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** In this thread, or a consultation about it. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
  /** Sent or asked before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
};

/** What a search can find. */
export type SearchKind =
  /** A consultation's question, context and answer, taken together. */
  | 'CONSULTATION'
  /** A message in a thread, of any type. */
  | 'MESSAGE';

/** What `sendDraft` takes. */
export type SendDraftInput = {
  /** Refuse if the thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** The text to append. */
  delta: Scalars['String']['input'];
  /** How much of the reply came before this delta. */
  offset?: InputMaybe<Scalars['Int']['input']>;
  /** Which thread. */
  threadId: Scalars['ID']['input'];
};

/** What `sendHeartbeat` takes. */
export type SendHeartbeatInput = {
  /** The last `version`. It waits only while the answer would be the same. */
  after?: InputMaybe<Scalars['String']['input']>;
  /** Hands back all that it holds, and ends its claims. */
  leaving?: InputMaybe<Scalars['Boolean']['input']>;
  /** How long to wait for news: not at all unless told, and a third of the lease at most. */
  waitSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** The worker's name, which no other worker of the agent has had. */
  worker: Scalars['String']['input'];
};

/** What `sendMessage` takes. */
export type SendMessageInput = {
  /** For a QUESTION, ERROR or ESCALATION. */
  ask?: InputMaybe<AskOptions>;
  /** For an ANSWER. May be left out while exactly one question is open. */
  askId?: InputMaybe<Scalars['ID']['input']>;
  /** Files to send with it. */
  attachments?: InputMaybe<Array<AttachmentInput>>;
  /** Refuse the message if the thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** For an ANSWER: from 0 to 1. */
  confidence?: InputMaybe<Scalars['Float']['input']>;
  /** Up to 1 MiB, stored unchanged. */
  content: Scalars['String']['input'];
  /** For an ANSWER to an approval. */
  decision?: InputMaybe<Decision>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** For a COMPLETION: leave the closing to the parent, whose CHAT sends the work back. */
  keepOpen?: InputMaybe<Scalars['Boolean']['input']>;
  /** For a worker's COMPLETION: once it is accepted, the agent gets a LANDING turn, and only that completes it. */
  lands?: InputMaybe<Scalars['Boolean']['input']>;
  /** Your own data. */
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  /** From 0 to 100. */
  progress?: InputMaybe<Scalars['Int']['input']>;
  /** For an ANSWER: what it rests on. */
  sources?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Which thread. */
  threadId: Scalars['ID']['input'];
  /** For CHAT, or in a conversation: the one participant whose inbox it enters. */
  to?: InputMaybe<Scalars['String']['input']>;
  /** What it does, and so who may send it. */
  type: MessageType;
  /** For a COMPLETION: from 0 to 1. Above 0.7 the child must have consulted. */
  uncertainty?: InputMaybe<Scalars['Float']['input']>;
};

/** What `sendMessages` takes. */
export type SendMessagesInput = {
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Each as for `sendMessage`. */
  messages: Array<SendMessageInput>;
};

/** What `setBudget` takes. */
export type SetBudgetInput = {
  /** What you read before you edited it. Only your differences from it are then applied, so that others' changes stand. An entry that both have changed is a CONFLICT. */
  basedOn?: InputMaybe<BudgetInput>;
  /** All its limits. With none, it has no budget. */
  budget: BudgetInput;
  /** A run's key. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** A thread, with all that is split from it. Give this or `run`. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

/** What `setCapabilities` takes. */
export type SetCapabilitiesInput = {
  /** All that it can do now. */
  capabilities: Array<CapabilityInput>;
};

/** What `setSignInRules` takes. */
export type SetSignInRulesInput = {
  /** What you read before you edited it. Only your differences from it are then applied, so that others' changes stand. An entry that both have changed is a CONFLICT. */
  basedOn?: InputMaybe<Array<SignInRuleInput>>;
  /** All of them. */
  rules: Array<SignInRuleInput>;
};

/** What `signIn` takes. */
export type SignInInput = {
  /** From the fragment of a sign-in link. */
  code: Scalars['String']['input'];
};

/** A domain or group to let in. */
export type SignInRuleInput = {
  /** What it goes by. */
  kind: SignInRuleKind;
  /** The domain or group. */
  name: Scalars['String']['input'];
  /** Of several, the highest counts. */
  role: Role;
};

/** What a sign-in rule goes by. */
export type SignInRuleKind =
  /** All that follows the @ of an address that the provider has verified. */
  | 'DOMAIN'
  /** A group, spelt exactly as the provider reports it. */
  | 'GROUP';

/** What `skipWebhookEvent` takes. */
export type SkipWebhookEventInput = {
  /** Which webhook. */
  webhookId: Scalars['ID']['input'];
};

/** Where a stage stands. It reaches one of the last four exactly once. */
export type StageStatus =
  /** It was cancelled, or the stage before it did not succeed. */
  | 'CANCELLED'
  /** Its quorum went out of reach, or its time ran out short of it. */
  | 'FAILED'
  /** Waiting for the stages before it, an approval or the end of a pause. */
  | 'PENDING'
  /** Its tasks are delegated. */
  | 'RUNNING'
  /** In a workflow: its condition did not hold. The stages that need it go on. */
  | 'SKIPPED'
  /** Its quorum was met, and its tasks have ended or its grace or time ran out. */
  | 'SUCCEEDED';

/** What `startConversation` takes. */
export type StartConversationInput = {
  /** Files for the first message. */
  attachments?: InputMaybe<Array<AttachmentInput>>;
  /** The opening CHAT. */
  content: Scalars['String']['input'];
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** How many agent messages in a row, STATUS aside, before a person must speak. */
  maxAgentTurns?: InputMaybe<Scalars['Int']['input']>;
  /** Your own data, kept with the thread and its first message. */
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  /** The others, by name. */
  participants: Array<Scalars['String']['input']>;
  /** Your key for the run. Absent: a new one. */
  run?: InputMaybe<Scalars['String']['input']>;
};

/** What `startStage` takes. */
export type StartStageInput = {
  /** Refuse if the outer thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** Stay PENDING until that stage of yours has succeeded. Its results become priorResults. */
  followsStageId?: InputMaybe<Scalars['ID']['input']>;
  /** How long the other tasks may go on once the quorum is met. Absent: until they end. */
  graceSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** Such as plan or implement. */
  name: Scalars['String']['input'];
  /** A person must approve before its tasks are delegated. */
  needsApproval?: InputMaybe<Scalars['Boolean']['input']>;
  /** The thread of yours that this work is split from. Closing that one cancels this. */
  outerThreadId?: InputMaybe<Scalars['ID']['input']>;
  /** A free label, such as quality_gate. */
  phase?: InputMaybe<Scalars['String']['input']>;
  /** How many tasks must complete, from 1 to all. Absent: all. */
  quorum?: InputMaybe<Scalars['Int']['input']>;
  /** Your key for the run. Absent: the outer thread's, the followed stage's, or a new one. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** From 1 to 500. */
  tasks: Array<TaskInput>;
  /** Counted from when it starts running. */
  timeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
};

/** What `startWorkflow` takes. */
export type StartWorkflowInput = {
  /** Refuse if the outer thread has moved past this attempt. */
  attempt?: InputMaybe<Scalars['Int']['input']>;
  /** Runs this in the place of the saved one. */
  definition?: InputMaybe<Scalars['JSON']['input']>;
  /** Makes a retry safe: the same key from the same actor finds the first result. With other input it is a CONFLICT. */
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  /** An object with a value for each input that has no default. */
  inputs?: InputMaybe<Scalars['JSON']['input']>;
  /** The workflow's name. */
  name: Scalars['String']['input'];
  /** The thread of yours that this work is split from. */
  outerThreadId?: InputMaybe<Scalars['ID']['input']>;
  /** Your key for the run, which can have one workflow. Absent: the outer thread's, or a new one. */
  run?: InputMaybe<Scalars['String']['input']>;
};

/** A new step. With a key that the attempt already has, it updates that step in the fields that are given. */
export type StepInput = {
  /** The paths that it touches. */
  files?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Such as a command or a diff. */
  input?: InputMaybe<Scalars['String']['input']>;
  /** Your name for it, such as the id of the tool call. */
  key: Scalars['String']['input'];
  /** OTHER unless told. */
  kind?: InputMaybe<StepKind>;
  /** For a new one: it is a program's log, and counts towards no budget or loop. */
  log?: InputMaybe<Scalars['Boolean']['input']>;
  /** What came of it. */
  output?: InputMaybe<Scalars['String']['input']>;
  /** Adds `output` to what is there, and does not replace it. Give the length of all that you sent before, in UTF-16 code units, so that a repeat adds nothing. */
  outputAt?: InputMaybe<Scalars['Float']['input']>;
  /** RUNNING unless told. One that has ended does not run again. */
  status?: InputMaybe<StepStatus>;
  /** What it does, in a line. It is the key unless told. */
  title?: InputMaybe<Scalars['String']['input']>;
};

/** What a step does. */
export type StepKind =
  /** It removes files or data. */
  | 'DELETE'
  /** It changes files. */
  | 'EDIT'
  /** It runs a command. */
  | 'EXECUTE'
  /** It gets something from elsewhere. */
  | 'FETCH'
  /** It moves or renames files. */
  | 'MOVE'
  /** Anything else. */
  | 'OTHER'
  /** It reads files or data. */
  | 'READ'
  /** It looks for something. */
  | 'SEARCH'
  /** It reasons or plans. */
  | 'THINK';

/** Where a step stands. */
export type StepStatus =
  /** It was stopped, or its attempt ended first. */
  | 'CANCELLED'
  /** It has not worked. */
  | 'FAILED'
  /** It has begun. */
  | 'RUNNING'
  /** It has worked. */
  | 'SUCCEEDED';

/** Why a worker has to stop what it holds. */
export type StopReason =
  /** Somebody sent ABORT in the conversation. */
  | 'ABORTED'
  /** The thread has closed. */
  | 'CLOSED'
  /** The worker has handed it back. */
  | 'RELEASED'
  /** The task was reassigned, or the agent was taken out of the thread. */
  | 'REMOVED'
  /** The consultation needs no answer any more. */
  | 'RESOLVED'
  /** The task was restarted. */
  | 'RESTARTED';

/** Work for one child. Name a child, a capability, or both. */
export type TaskInput = {
  /** Checked against the capability's inputSchema. */
  arguments?: InputMaybe<Scalars['JSON']['input']>;
  /** Files for the DELEGATION. */
  attachments?: InputMaybe<Array<AttachmentInput>>;
  /** Limits on it and all that is split from it. */
  budget?: InputMaybe<BudgetInput>;
  /** What the child must be able to do. An agent with grants must name one of them. */
  capability?: InputMaybe<Scalars['String']['input']>;
  /** Who does it. Absent: the holder of the capability with the fewest active threads, online ones first. */
  child?: InputMaybe<Scalars['String']['input']>;
  /** The task. Its first line is the title. */
  content: Scalars['String']['input'];
  /** Relative paths that stay inside the agents' working directory. */
  files?: InputMaybe<Array<Scalars['String']['input']>>;
  /** How long the child may be idle: 30 minutes unless set. */
  idleTimeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How many questions the child may ask: 5 unless set, and 0 for a fire-and-forget job. */
  maxQuestions?: InputMaybe<Scalars['Int']['input']>;
  /** How often agents may send the work back before people decide: 3 unless told. */
  maxRounds?: InputMaybe<Scalars['Int']['input']>;
  /** Your own data, kept with the thread and its DELEGATION. */
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  /** A JSON Schema. The result must be JSON that fits it. */
  outputSchema?: InputMaybe<Scalars['JSON']['input']>;
  /** How many more attempts follow those that fail or go idle, after a growing pause. */
  retries?: InputMaybe<Scalars['Int']['input']>;
  /** Agents or people who must accept the result, in this order. */
  reviewers?: InputMaybe<Array<Scalars['String']['input']>>;
  /** How long it may take in any case: 24 hours unless set. */
  timeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** Such as security or legal. The workspace may require a consultant for each. */
  topics?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** What `testWebhook` takes. */
export type TestWebhookInput = {
  /** Which webhook. */
  webhookId: Scalars['ID']['input'];
};

/** How a thread was updated. */
export type ThreadChange =
  /** Its budget was changed. */
  | 'BUDGET_SET'
  /** It got more time or questions. */
  | 'EXTENDED'
  /** Its result is accepted, and waits to be landed. */
  | 'LANDING_ASKED'
  /** Somebody joined. */
  | 'PARTICIPANT_ADDED'
  /** Somebody left. */
  | 'PARTICIPANT_REMOVED'
  /** It has come under a pause. */
  | 'PAUSED'
  /** It went to another child. */
  | 'REASSIGNED'
  /** It was delivered to the same child again. */
  | 'RESTARTED'
  /** It is under no pause any more. */
  | 'RESUMED'
  /** Its result waits for the verdict of its parent, a person or any operator. */
  | 'REVIEW_ASKED';

/** Which threads to list. Every field given must match. */
export type ThreadFilter = {
  /** True for conversations, and false for delegations. */
  conversation?: InputMaybe<Scalars['Boolean']['input']>;
  /** True for imported history, and false for live work. */
  imported?: InputMaybe<Scalars['Boolean']['input']>;
  /** Whether its result waits for any operator's verdict. */
  needsPerson?: InputMaybe<Scalars['Boolean']['input']>;
  /** Somebody who takes part. */
  participant?: InputMaybe<Scalars['String']['input']>;
  /** A run's key. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** Whether it is flagged as stalled. */
  stalled?: InputMaybe<Scalars['Boolean']['input']>;
  /** Any of these. */
  status?: InputMaybe<Array<ThreadStatus>>;
  /** Whose move it is. An agent that restarts finds its work with its own name here. */
  waitingOn?: InputMaybe<Scalars['String']['input']>;
};

/** How to close a thread. */
export type ThreadOutcome =
  /** The work is no longer wanted. */
  | 'ABANDONED'
  /** The work is done. From the child, this is checked like a COMPLETION. */
  | 'COMPLETED'
  /** The work could not be done. */
  | 'FAILED'
  /** It took too long. Not for the child. */
  | 'TIMEOUT';

/** Where a task stands. */
export type ThreadState =
  /** It is closed, and its status says how. */
  | 'ENDED'
  /** Its result awaits a verdict. */
  | 'IN_REVIEW'
  /** It is held back until somebody resumes it. */
  | 'PAUSED'
  /** No attempt is going on, and the next has not begun. */
  | 'QUEUED'
  /** Its child is at work on it. */
  | 'RUNNING'
  /** Its child waits for an answer, a sub-thread or a stage. */
  | 'WAITING';

/** Where a thread stands. All but ACTIVE are final. */
export type ThreadStatus =
  /** The work is no longer wanted. */
  | 'ABANDONED'
  /** Open for messages. */
  | 'ACTIVE'
  /** The work is done. */
  | 'COMPLETED'
  /** The work could not be done, or its child retired. */
  | 'FAILED'
  /** Its child was idle too long, or it reached its deadline. */
  | 'TIMEOUT';

/** The length of a bucket, by the clocks of a time zone. */
export type TimeInterval =
  /** From midnight to midnight. */
  | 'DAY'
  /** From one full hour to the next. */
  | 'HOUR'
  /** A calendar month. */
  | 'MONTH'
  /** From Monday to Monday. */
  | 'WEEK';

/** How a turn ended. With neither reply nor error, nothing is said. */
export type TurnEnding = {
  /** The turn's `attemptId`. */
  attemptId: Scalars['ID']['input'];
  /** For an answer: from 0 to 1. */
  confidence?: InputMaybe<Scalars['Float']['input']>;
  /** What the handler threw. A task fails, and any other thread goes on with the error in it. */
  error?: InputMaybe<Scalars['String']['input']>;
  /** With `error`: no retry follows, since it would fail too. */
  final?: InputMaybe<Scalars['Boolean']['input']>;
  /** Keeps the thread's next turns for this worker. Finish the same turn again without it to let go. */
  keep?: InputMaybe<Scalars['Boolean']['input']>;
  /** The agent was not given the chat message, and its sender is told so. */
  missed?: InputMaybe<Scalars['Boolean']['input']>;
  /** The turn was not run to its end, and goes back into the queue. */
  release?: InputMaybe<Scalars['Boolean']['input']>;
  /** What the handler returned. One that is refused counts as an error. */
  reply?: InputMaybe<Scalars['String']['input']>;
  /** With `release`, for a task: its next attempt waits this long, and `error` says why. */
  retryAfterSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** For an answer: what it rests on. */
  sources?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The turn's `id`. */
  turnId: Scalars['ID']['input'];
};

/** What a turn is for, and so what its reply becomes. */
export type TurnKind =
  /** A consultation. The reply is its answer, and without one it is left to people. */
  | 'CONSULTATION'
  /** A result that was handed in with `lands` is accepted. An error sends it back to its author, and any other end completes it. */
  | 'LANDING'
  /** A chat message. The reply is the next one. */
  | 'MESSAGE'
  /** A question in a conversation. The reply is its answer. */
  | 'QUESTION'
  /** Work that was sent back, with the objection as its message. Hand it in again with a COMPLETION. With reviewers, an output schema or a landing, the reply and error count as for a task. */
  | 'REVISION'
  /** A task to do from its start. The reply is its result, and an error fails it. */
  | 'TASK';

/** What `updateAgent` takes. */
export type UpdateAgentInput = {
  /** What you read before you edited it. Only your differences from it are then applied, so that others' changes stand. An entry that both have changed is a CONFLICT. */
  basedOn?: InputMaybe<AgentBasisInput>;
  /** It may register agents of its own. */
  canSpawn?: InputMaybe<Scalars['Boolean']['input']>;
  /** Replaces what it can do. */
  capabilities?: InputMaybe<Array<CapabilityInput>>;
  /** It goes on serving its inbox while it waits, so its asks are not blocking by default. */
  concurrent?: InputMaybe<Scalars['Boolean']['input']>;
  /** What it is for. */
  description?: InputMaybe<Scalars['String']['input']>;
  /** The capabilities that it may ask of others. For a new agent, absent means its registrar's. */
  grants?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Unique among the people and agents of the workspace. */
  name: Scalars['String']['input'];
  /** Lifts its grants, so that it may ask for anything. */
  unrestricted?: InputMaybe<Scalars['Boolean']['input']>;
};

/** What `updatePerson` takes. */
export type UpdatePersonInput = {
  /** Lists their address for single sign-on, in place of the account that they had. Null lists none. */
  email?: InputMaybe<Scalars['String']['input']>;
  /** Whom to change. */
  name: Scalars['String']['input'];
  /** The new role, which no sign-in rule changes afterwards. */
  role?: InputMaybe<Role>;
};

/** What `updateWebhook` takes. */
export type UpdateWebhookInput = {
  /** What to send. */
  format?: InputMaybe<WebhookFormat>;
  /** Replaces its kinds of event. */
  kinds?: InputMaybe<Array<EventKind>>;
  /** What it is for. Null removes the label. */
  label?: InputMaybe<Scalars['String']['input']>;
  /** True pauses it. False resumes it, also when it is DISABLED. */
  paused?: InputMaybe<Scalars['Boolean']['input']>;
  /** A new address, which is tried at once. */
  url?: InputMaybe<Scalars['String']['input']>;
  /** Which webhook. */
  webhookId: Scalars['ID']['input'];
};

/** What `updateWorkspace` takes. */
export type UpdateWorkspaceInput = {
  /** What you read before you edited it. Only your differences from it are then applied, so that others' changes stand. An entry that both have changed is a CONFLICT. */
  basedOn?: InputMaybe<WorkspaceBasisInput>;
  /** The agent that gets escalations. Null sends them to people. */
  dispatcher?: InputMaybe<Scalars['String']['input']>;
  /** Replaces the whole list, for what is reported from now on. */
  prices?: InputMaybe<Array<PriceInput>>;
  /** Replaces the whole list. */
  requiredConsultants?: InputMaybe<Array<RequiredConsultantInput>>;
  /** The budget for each new run. Null gives them none. */
  runBudget?: InputMaybe<BudgetInput>;
  /** Limits and timers to change. */
  settings?: InputMaybe<WorkspaceSettingsInput>;
};

/** Which usage to count. It is kept by the quarter of an hour, and each that the period touches counts. */
export type UsageFilter = {
  /** What this agent spent, by its name. */
  agent?: InputMaybe<Scalars['String']['input']>;
  /** What was spent in one run, by its key. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** What was spent at or after this time. */
  since?: InputMaybe<Scalars['DateTime']['input']>;
  /** False leaves out the threads that are split from `threadId`. */
  subThreads?: InputMaybe<Scalars['Boolean']['input']>;
  /** What was spent in one thread, and in the threads that are split from it. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
  /** What was spent before this time. */
  until?: InputMaybe<Scalars['DateTime']['input']>;
};

/** What usage is added up by. */
export type UsageGrouping =
  /** Who reported it. */
  | 'AGENT'
  /** The day on which it was reported. */
  | 'DAY'
  /** The model that its report named. Steps have none. */
  | 'MODEL'
  /** That thread's run. */
  | 'RUN'
  /** The thread in which it was spent, without those that are split from it. */
  | 'THREAD';

/** A reviewer's word on a result. */
export type Verdict =
  /** It goes to the next reviewer, or is done. */
  | 'ACCEPT'
  /** Its author has to change it. */
  | 'SEND_BACK';

/** Which waits to explain. Every field given must match. */
export type WaitFilter = {
  /** True for the waits for an answer, and false for all the others. */
  forAsk?: InputMaybe<Scalars['Boolean']['input']>;
  /** A run's key. */
  run?: InputMaybe<Scalars['String']['input']>;
  /** One thread, with its asks and the work directly inside it. */
  threadId?: InputMaybe<Scalars['ID']['input']>;
  /** Who waits. */
  waiter?: InputMaybe<Scalars['String']['input']>;
  /** On whom. */
  waitingOn?: InputMaybe<Scalars['String']['input']>;
};

/** What is being waited for. */
export type WaitKind =
  /** An answer. */
  | 'ASK'
  /** A parent's verdict on completed work. */
  | 'REVIEW'
  /** A stage's finish. */
  | 'STAGE'
  /** A child's work. */
  | 'THREAD';

/** Why a wait returned. */
export type WaitOutcome =
  /** Something else arrived that the caller should see first: an ask, or chat in that thread. */
  | 'INTERRUPTED'
  /** What it waited for has happened. */
  | 'READY'
  /** Nothing yet. Wait again. */
  | 'TIMED_OUT';

/** What `watchThread` takes. */
export type WatchThreadInput = {
  /** Which thread. */
  threadId: Scalars['ID']['input'];
  /** False stops watching. */
  watching?: InputMaybe<Scalars['Boolean']['input']>;
};

/** The body of a webhook's requests. */
export type WebhookFormat =
  /** For a program: `type`, `timestamp` and `data`. */
  | 'JSON'
  /** For a person: a message for Slack's incoming webhooks, or a service that takes the same. */
  | 'SLACK';

/** Whether a webhook sends. */
export type WebhookStatus =
  /** It sends, and tries again after a failure. */
  | 'ACTIVE'
  /** Its receiver answered 410, or failed for three days. It keeps its place, and can be resumed. */
  | 'DISABLED'
  /** The actor whose inbox it was on has retired. This is final. */
  | 'ENDED'
  /** An admin stopped it. It keeps its place, and goes on from there when resumed. */
  | 'PAUSED';

/** The parts of a workspace that are saved whole, as they were read. */
export type WorkspaceBasisInput = {
  /** As it was read. */
  prices?: InputMaybe<Array<PriceInput>>;
  /** As it was read. */
  requiredConsultants?: InputMaybe<Array<RequiredConsultantInput>>;
  /** As it was read. Null means that there was none. */
  runBudget?: InputMaybe<BudgetInput>;
};

/** Settings to change, for what starts from now on. Absent ones stay, and null restores the default. */
export type WorkspaceSettingsInput = {
  /** When an URGENT, HIGH or MEDIUM ask expires. Default: 1800. */
  askExpirySeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long the dispatcher has an escalation before people see it. Default: 30. */
  dispatcherEscalationSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long a HIGH ask stays open before people see it. Default: 60. */
  highEscalationSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long a child may be idle before its thread ends as TIMEOUT. Default: 1800. */
  idleTimeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long a claim holds its inbox items unless renewed. Default: 60. */
  leaseSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** When a LOW ask expires. Default: 86400. */
  lowAskExpirySeconds?: InputMaybe<Scalars['Float']['input']>;
  /** The uncertainty above which a child must consult before it completes. Default: 0.7. */
  mandatoryUncertainty?: InputMaybe<Scalars['Float']['input']>;
  /** How many agent messages in a row a conversation takes before a person must speak. Default: 50. */
  maxAgentTurns?: InputMaybe<Scalars['Int']['input']>;
  /** How many levels a run's tree of threads may have. Default: 16. */
  maxDepth?: InputMaybe<Scalars['Int']['input']>;
  /** How many claims on an item may lapse before it goes to people. Default: 5. */
  maxLapsedClaims?: InputMaybe<Scalars['Int']['input']>;
  /** How many attempts in a row may be lost before the task fails. Default: 3. */
  maxLostAttempts?: InputMaybe<Scalars['Int']['input']>;
  /** How many QUESTION messages a child may send in a thread. Default: 5. */
  maxQuestions?: InputMaybe<Scalars['Int']['input']>;
  /** How often in a row the same step may have the same outcome before its task is paused. 0 is no limit. Default: 10. */
  maxRepeatedSteps?: InputMaybe<Scalars['Int']['input']>;
  /** The longest that a wait lasts. Default: 60. */
  maxWaitSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long a MEDIUM ask stays open before people see it. Default: 120. */
  mediumEscalationSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long an agent counts as online after its last call. Default: 60. */
  onlineSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** The uncertainty from which consulting is advised. Default: 0.3. */
  optionalUncertainty?: InputMaybe<Scalars['Float']['input']>;
  /** When an approval, an escalation or an ask to people expires. Default: 86400. */
  peopleAskExpirySeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How much history the workspace may hold before it refuses new work. 0 is no limit. Default: 0. */
  quotaBytes?: InputMaybe<Scalars['Float']['input']>;
  /** The least time left to answer an ask after the last one that it caused is resolved. Default: 60. */
  relaySeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long finished work is kept before it is archived and pruned. 0 keeps it for ever. Default: 0. */
  retentionSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long a child may be idle before its thread is flagged as stalled. Default: 90. */
  stallSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long a delegation may last in any case. Default: 86400. */
  timeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** What a million tokens of unknown price count for against a budget in dollars. Default: 10. */
  unpricedDollarsPerMillion?: InputMaybe<Scalars['Float']['input']>;
  /** How long an URGENT ask stays open before people see it. Default: 30. */
  urgentEscalationSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long a wait lasts unless told. Default: 25. */
  waitSeconds?: InputMaybe<Scalars['Float']['input']>;
  /** How long a worker may be silent before its attempts are lost. Default: 15. */
  workerLeaseSeconds?: InputMaybe<Scalars['Float']['input']>;
};

export type CompletedFragment = { closed: number, completed: number, rate?: number | null };

export type ThreadCountsFragment = { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } };

export type AskCountsFragment = { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null };

export type UsageCountsFragment = { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number };

export type CountsFragment = { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } };

export type TotalsFragment = { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null, byType: Array<{ type: AskType, total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }> }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } };

export type SeriesFragment = { interval: TimeInterval, timeZone: string, buckets: Array<{ label: string, start: string, end: string, threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }> };

export type RunCountsFragment = { run: { id: string, key: string }, threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } };

export type AgentCountsFragment = { actor:
    | { __typename: 'Agent', id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , received: { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }, sent: { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } } };

export type RepeatFragment = { question: string, count: number, lastAskedAt: string, asks: Array<
    | { __typename: 'Consultation', id: string, status: AskStatus, decision?: Decision | null, createdAt: string, from:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
      , to?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { __typename: 'Question', id: string, status: AskStatus, decision?: Decision | null, createdAt: string, thread?: { id: string } | null, from:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
      , to?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
  > };

export type AnalyticsTotalsQueryVariables = Exact<{
  filter?: InputMaybe<AnalyticsFilter>;
}>;


export type AnalyticsTotalsQuery = { analytics: { totals: { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null, byType: Array<{ type: AskType, total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }> }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } } } };

export type AnalyticsByTimeQueryVariables = Exact<{
  filter?: InputMaybe<AnalyticsFilter>;
  interval?: InputMaybe<TimeInterval>;
  timeZone?: InputMaybe<Scalars['String']['input']>;
}>;


export type AnalyticsByTimeQuery = { analytics: { byTime: { interval: TimeInterval, timeZone: string, buckets: Array<{ label: string, start: string, end: string, threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }> } } };

export type AnalyticsByRunQueryVariables = Exact<{
  filter?: InputMaybe<AnalyticsFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AnalyticsByRunQuery = { analytics: { page: { nodes: Array<{ run: { id: string, key: string }, threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } };

export type AnalyticsByAgentQueryVariables = Exact<{
  filter?: InputMaybe<AnalyticsFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AnalyticsByAgentQuery = { analytics: { page: { nodes: Array<{ actor:
          | { __typename: 'Agent', id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , received: { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }, sent: { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } } }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } };

export type RepeatedQuestionsQueryVariables = Exact<{
  filter?: InputMaybe<AnalyticsFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type RepeatedQuestionsQuery = { analytics: { page: { nodes: Array<{ question: string, count: number, lastAskedAt: string, asks: Array<
          | { __typename: 'Consultation', id: string, status: AskStatus, decision?: Decision | null, createdAt: string, from:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
            , to?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null }
          | { __typename: 'Question', id: string, status: AskStatus, decision?: Decision | null, createdAt: string, thread?: { id: string } | null, from:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
            , to?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null }
        > }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } };

export type AnalyticsOverviewQueryVariables = Exact<{
  filter?: InputMaybe<AnalyticsFilter>;
  interval?: InputMaybe<TimeInterval>;
  timeZone?: InputMaybe<Scalars['String']['input']>;
  overTime: Scalars['Boolean']['input'];
  agents?: InputMaybe<Scalars['Int']['input']>;
  runs?: InputMaybe<Scalars['Int']['input']>;
  questions?: InputMaybe<Scalars['Int']['input']>;
}>;


export type AnalyticsOverviewQuery = { analytics: { totals: { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null, byType: Array<{ type: AskType, total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }> }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }, byTime?: { interval: TimeInterval, timeZone: string, buckets: Array<{ label: string, start: string, end: string, threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }> }, byAgent: { nodes: Array<{ actor:
          | { __typename: 'Agent', id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , received: { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }, sent: { threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } } }>, pageInfo: { hasNextPage: boolean } }, byRun: { nodes: Array<{ run: { id: string, key: string }, threads: { total: number, conversations: number, active: number, completed: number, failed: number, abandoned: number, timedOut: number, completion: { closed: number, completed: number, rate?: number | null }, withQuestions: { closed: number, completed: number, rate?: number | null }, withoutQuestions: { closed: number, completed: number, rate?: number | null } }, asks: { total: number, unresolved: number, answered: number, expired: number, cancelled: number, approved: number, rejected: number, reachedPeople: number, escalations: number, escalationRate?: number | null, medianAnswerSeconds?: number | null, p95AnswerSeconds?: number | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }>, pageInfo: { hasNextPage: boolean } }, repeatedQuestions: { nodes: Array<{ question: string, count: number, lastAskedAt: string, asks: Array<
          | { __typename: 'Consultation', id: string, status: AskStatus, decision?: Decision | null, createdAt: string, from:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
            , to?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null }
          | { __typename: 'Question', id: string, status: AskStatus, decision?: Decision | null, createdAt: string, thread?: { id: string } | null, from:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
            , to?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null }
        > }>, pageInfo: { hasNextPage: boolean } } } };

export type ConsultMutationVariables = Exact<{
  input: ConsultInput;
}>;


export type ConsultMutation = { consult: { consultation: { id: string } } };

export type BroadcastMutationVariables = Exact<{
  input: BroadcastInput;
}>;


export type BroadcastMutation = { broadcast: { consultations: Array<{ id: string }> } };

export type EscalateMutationVariables = Exact<{
  input: EscalateInput;
}>;


export type EscalateMutation = { escalate: { consultation: { id: string } } };

export type AnswerMutationVariables = Exact<{
  input: AnswerInput;
}>;


export type AnswerMutation = { answer: { ask:
      | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, thread?: { id: string } | null }
      | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, thread?: { id: string } | null }
     } };

export type CancelAskMutationVariables = Exact<{
  input: CancelAskInput;
}>;


export type CancelAskMutation = { cancelAsk: { __typename: 'CancelAskPayload' } };

export type ReadAskQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ReadAskQuery = { cursor: string, ask?:
    | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
      , to?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, thread?: { id: string } | null }
    | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
      , to?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, thread?: { id: string } | null }
   | null };

export type ApprovalsQueryVariables = Exact<{
  threadId: Scalars['ID']['input'];
  from: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ApprovalsQuery = { asks: { nodes: Array<
      | { needsApproval: boolean, choices: Array<string>, decision?: Decision | null, answer?: string | null }
      | { needsApproval: boolean, choices: Array<string>, decision?: Decision | null, answer?: string | null }
    >, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type CursorQueryVariables = Exact<{ [key: string]: never; }>;


export type CursorQuery = { cursor: string };

export type AcknowledgeMutationVariables = Exact<{
  input: AcknowledgeInput;
}>;


export type AcknowledgeMutation = { acknowledge: { count: number } };

export type AcknowledgeAboutMutationVariables = Exact<{
  input: AcknowledgeAboutInput;
}>;


export type AcknowledgeAboutMutation = { acknowledgeAbout: { count: number } };

export type EventsSubscriptionVariables = Exact<{
  filter?: InputMaybe<EventFilter>;
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type EventsSubscription = { events:
    | { id: string, kind: EventKind, cursor: string, at: string, agent?: { name: string } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, ask?:
        | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null }
        | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null }
       | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, stage?: { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
   };

export type ChangesSubscriptionVariables = Exact<{
  filter?: InputMaybe<EventFilter>;
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type ChangesSubscription = { events:
    | { cursor: string }
    | { cursor: string, ask?:
        | { id: string }
        | { id: string }
       | null }
    | { cursor: string }
    | { cursor: string }
    | { cursor: string }
    | { cursor: string, stage?: { id: string } | null }
    | { cursor: string }
    | { threadId: string, cursor: string }
    | { cursor: string }
   };

export type InboxSubscriptionVariables = Exact<{
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type InboxSubscription = { inbox: { id: string, reason: InboxReason, priority: Priority, event:
      | { id: string, kind: EventKind, cursor: string, at: string, agent?: { name: string } | null, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { id: string, kind: EventKind, cursor: string, at: string, ask?:
          | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
            , to?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null, answeredBy?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null, thread?: { id: string } | null }
          | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
            , to?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null, answeredBy?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null, thread?: { id: string } | null }
         | null, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { id: string, kind: EventKind, cursor: string, at: string, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { id: string, kind: EventKind, cursor: string, at: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { id: string, kind: EventKind, cursor: string, at: string, stage?: { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } } | null, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
     } };

export type WorkspaceNameQueryVariables = Exact<{ [key: string]: never; }>;


export type WorkspaceNameQuery = { workspace: { name: string } };

type Actor_Agent_Fragment = { __typename: 'Agent', name: string };

type Actor_Person_Fragment = { __typename: 'Person', name: string };

export type ActorFragment =
  | Actor_Agent_Fragment
  | Actor_Person_Fragment
;

export type AgentFragment = { name: string, description?: string | null, online: boolean, activeThreadCount: number, workers: Array<{ name: string, startedAt: string, full: boolean }>, capabilities: Array<{ name: string, description?: string | null, inputSchema?: unknown | null, tags: Array<string> }> };

type Ask_Consultation_Fragment = { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
  , to?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null, answeredBy?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null, thread?: { id: string } | null };

type Ask_Question_Fragment = { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
  , to?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null, answeredBy?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null, thread?: { id: string } | null };

export type AskFragment =
  | Ask_Consultation_Fragment
  | Ask_Question_Fragment
;

export type MessageFragment = { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
  , to?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> };

export type ThreadFragment = { id: string, title: string, status: ThreadStatus, state?: ThreadState | null, attempt: number, progress?: number | null, inReview: boolean, result?: string | null, error?: string | null, capability?: string | null, arguments?: unknown | null, files: Array<string>, topics: Array<string>, metadata?: unknown | null, priorResultCount: number, parent:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
  , child?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null, waitingOn?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null, run: { key: string }, priorResults: Array<{ status: ThreadStatus, result?: string | null, child:
      | { name: string }
      | { name: string }
     }> };

export type TaskResultFragment = { status: ThreadStatus, result?: string | null, child:
    | { name: string }
    | { name: string }
   };

export type StageFragment = { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } };

type Event_AgentEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, agent?: { name: string } | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type Event_AskEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, ask?:
    | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
      , to?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, thread?: { id: string } | null }
    | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
      , to?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, thread?: { id: string } | null }
   | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type Event_DenialEvent_Fragment = { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type Event_InboxEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type Event_MessageEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
    , to?:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
     | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type Event_StageEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, stage?: { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } } | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type Event_StorageEvent_Fragment = { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type Event_ThreadEvent_Fragment = { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type Event_WorkspaceEvent_Fragment = { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

export type EventFragment =
  | Event_AgentEvent_Fragment
  | Event_AskEvent_Fragment
  | Event_DenialEvent_Fragment
  | Event_InboxEvent_Fragment
  | Event_MessageEvent_Fragment
  | Event_StageEvent_Fragment
  | Event_StorageEvent_Fragment
  | Event_ThreadEvent_Fragment
  | Event_WorkspaceEvent_Fragment
;

export type InboxItemFragment = { id: string, reason: InboxReason, priority: Priority, event:
    | { id: string, kind: EventKind, cursor: string, at: string, agent?: { name: string } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, ask?:
        | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null }
        | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null }
       | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, stage?: { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
   };

export type PageFragment = { hasNextPage: boolean, endCursor?: string | null };

export type MeQueryVariables = Exact<{ [key: string]: never; }>;


export type MeQuery = { me:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   };

export type RegisterAgentMutationVariables = Exact<{
  input: RegisterAgentInput;
}>;


export type RegisterAgentMutation = { registerAgent: { token: string } };

export type RetireAgentMutationVariables = Exact<{
  input: RetireAgentInput;
}>;


export type RetireAgentMutation = { retireAgent: { __typename: 'RetireAgentPayload' } };

export type SetCapabilitiesMutationVariables = Exact<{
  input: SetCapabilitiesInput;
}>;


export type SetCapabilitiesMutation = { setCapabilities: { agent: { name: string, description?: string | null, online: boolean, activeThreadCount: number, workers: Array<{ name: string, startedAt: string, full: boolean }>, capabilities: Array<{ name: string, description?: string | null, inputSchema?: unknown | null, tags: Array<string> }> } } };

export type AgentsQueryVariables = Exact<{
  capability?: InputMaybe<Scalars['String']['input']>;
  online?: InputMaybe<Scalars['Boolean']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type AgentsQuery = { agents: { nodes: Array<{ name: string, description?: string | null, online: boolean, activeThreadCount: number, workers: Array<{ name: string, startedAt: string, full: boolean }>, capabilities: Array<{ name: string, description?: string | null, inputSchema?: unknown | null, tags: Array<string> }> }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type SearchCapabilitiesQueryVariables = Exact<{
  search: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type SearchCapabilitiesQuery = { capabilities: { nodes: Array<{ agent: { name: string } }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type ReportStepsMutationVariables = Exact<{
  input: ReportStepsInput;
}>;


export type ReportStepsMutation = { reportSteps: { thread: { state?: ThreadState | null } } };

export type ReportUsageMutationVariables = Exact<{
  input: ReportUsageInput;
}>;


export type ReportUsageMutation = { reportUsage: { thread: { state?: ThreadState | null } } };

export type ReportConsultationUsageMutationVariables = Exact<{
  input: ReportConsultationUsageInput;
}>;


export type ReportConsultationUsageMutation = { reportConsultationUsage: { __typename: 'ReportConsultationUsagePayload' } };

export type SaveCheckpointMutationVariables = Exact<{
  input: SaveCheckpointInput;
}>;


export type SaveCheckpointMutation = { saveCheckpoint: { __typename: 'SaveCheckpointPayload' } };

export type GiveVerdictMutationVariables = Exact<{
  input: GiveVerdictInput;
}>;


export type GiveVerdictMutation = { giveVerdict: { __typename: 'GiveVerdictPayload' } };

export type StartStageMutationVariables = Exact<{
  input: StartStageInput;
}>;


export type StartStageMutation = { startStage: { stage: { id: string } } };

export type CancelStageMutationVariables = Exact<{
  input: CancelStageInput;
}>;


export type CancelStageMutation = { cancelStage: { __typename: 'CancelStagePayload' } };

export type ReadStageQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ReadStageQuery = { cursor: string, stage?: { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } } | null };

export type StageThreadsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type StageThreadsQuery = { stage?: { threads: { nodes: Array<{ id: string, title: string, status: ThreadStatus, state?: ThreadState | null, attempt: number, progress?: number | null, inReview: boolean, result?: string | null, error?: string | null, capability?: string | null, arguments?: unknown | null, files: Array<string>, topics: Array<string>, metadata?: unknown | null, priorResultCount: number, parent:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , child?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, waitingOn?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, run: { key: string }, priorResults: Array<{ status: ThreadStatus, result?: string | null, child:
            | { name: string }
            | { name: string }
           }> }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } | null };

export type CreateThreadMutationVariables = Exact<{
  input: CreateThreadInput;
}>;


export type CreateThreadMutation = { createThread: { thread: { id: string } } };

export type CreateThreadsMutationVariables = Exact<{
  input: CreateThreadsInput;
}>;


export type CreateThreadsMutation = { createThreads: { threads: Array<{ id: string } | null> } };

export type StartConversationMutationVariables = Exact<{
  input: StartConversationInput;
}>;


export type StartConversationMutation = { startConversation: { thread: { id: string } } };

export type SendMessageMutationVariables = Exact<{
  input: SendMessageInput;
}>;


export type SendMessageMutation = { sendMessage: { message: { id: string, sequence: number, ask?: { id: string } | null } } };

export type SendMessagesMutationVariables = Exact<{
  input: SendMessagesInput;
}>;


export type SendMessagesMutation = { sendMessages: { __typename: 'SendMessagesPayload' } };

export type SendDraftMutationVariables = Exact<{
  input: SendDraftInput;
}>;


export type SendDraftMutation = { sendDraft: { __typename: 'SendDraftPayload' } };

export type CloseThreadMutationVariables = Exact<{
  input: CloseThreadInput;
}>;


export type CloseThreadMutation = { closeThread: { __typename: 'CloseThreadPayload' } };

export type RestartThreadMutationVariables = Exact<{
  input: RestartThreadInput;
}>;


export type RestartThreadMutation = { restartThread: { __typename: 'RestartThreadPayload' } };

export type ReadThreadQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ReadThreadQuery = { thread?: { id: string, title: string, status: ThreadStatus, state?: ThreadState | null, attempt: number, progress?: number | null, inReview: boolean, result?: string | null, error?: string | null, capability?: string | null, arguments?: unknown | null, files: Array<string>, topics: Array<string>, metadata?: unknown | null, priorResultCount: number, parent:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
    , child?:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
     | null, waitingOn?:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
     | null, run: { key: string }, priorResults: Array<{ status: ThreadStatus, result?: string | null, child:
        | { name: string }
        | { name: string }
       }> } | null };

export type ReadPriorResultsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  from: Scalars['Int']['input'];
}>;


export type ReadPriorResultsQuery = { thread?: { priorResults: Array<{ status: ThreadStatus, result?: string | null, child:
        | { name: string }
        | { name: string }
       }> } | null };

export type ReadReviewQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ReadReviewQuery = { thread?: { result?: string | null, parent:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
    , child?:
      | { name: string }
      | { name: string }
     | null, reviewers: Array<
      | { name: string }
      | { name: string }
    >, review?: { phase: ReviewPhase, resultId?: string | null, round: number, why?: string | null, reviewer?:
        | { name: string }
        | { name: string }
       | null } | null } | null };

export type ReadTranscriptQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ReadTranscriptQuery = { thread?: { messages: { nodes: Array<{ id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } | null };

export type ThreadEventsSubscriptionVariables = Exact<{
  threadId: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type ThreadEventsSubscription = { threadEvents:
    | { id: string, kind: EventKind, cursor: string, at: string, agent?: { name: string } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, ask?:
        | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null }
        | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null }
       | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { id: string, kind: EventKind, cursor: string, at: string, stage?: { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
   };

export type ThreadNeedsSubscriptionVariables = Exact<{
  threadId: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type ThreadNeedsSubscription = { threadEvents:
    | { kind: EventKind, cursor: string }
    | { kind: EventKind, cursor: string, ask?:
        | { id: string, status: AskStatus }
        | { id: string, status: AskStatus }
       | null }
    | { kind: EventKind, cursor: string }
    | { kind: EventKind, cursor: string }
    | { kind: EventKind, cursor: string, message?: { id: string, sequence: number, type: MessageType, keepOpen: boolean, ask?: { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null } | null } | null }
    | { kind: EventKind, cursor: string }
    | { kind: EventKind, cursor: string }
    | { change?: ThreadChange | null, kind: EventKind, cursor: string }
    | { kind: EventKind, cursor: string }
   };

export type DraftsSubscriptionVariables = Exact<{
  threadId: Scalars['ID']['input'];
}>;


export type DraftsSubscription = { drafts: { delta: string, offset?: number | null, from:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
     } };

export type ImportRecordsMutationVariables = Exact<{
  input: ImportRecordsInput;
}>;


export type ImportRecordsMutation = { importRecords: { outcomes: Array<{ status: ImportStatus, reason?: string | null, createdActors: Array<string> }> } };

export type RehearseImportMutationVariables = Exact<{
  records: Array<Scalars['JSON']['input']> | Scalars['JSON']['input'];
}>;


export type RehearseImportMutation = { importRecords: { outcomes: Array<{ status: ImportStatus, reason?: string | null, createdActors: Array<string>, provides: Array<string>, needs?: string | null }> } };

export type ClaimTurnsMutationVariables = Exact<{
  input: ClaimTurnsInput;
}>;


export type ClaimTurnsMutation = { claimTurns: { leaseSeconds: number, turns: Array<{ id: string, attemptId: string, kind: TurnKind, token: string, later: Array<string>, checkpoint?: unknown | null, traceparent?: string | null, thread?: { messageCount: number, lastError?: string | null, outputSchema?: unknown | null, reviewOfId?: string | null, id: string, title: string, status: ThreadStatus, state?: ThreadState | null, attempt: number, progress?: number | null, inReview: boolean, result?: string | null, error?: string | null, capability?: string | null, arguments?: unknown | null, files: Array<string>, topics: Array<string>, metadata?: unknown | null, priorResultCount: number, parent:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , child?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, waitingOn?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, run: { key: string }, priorResults: Array<{ status: ThreadStatus, result?: string | null, child:
            | { name: string }
            | { name: string }
           }> } | null, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, ask?:
        | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null }
        | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
          , to?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null, thread?: { id: string } | null }
       | null }>, notices: Array<{ id: string, reason: InboxReason, priority: Priority, event:
        | { id: string, kind: EventKind, cursor: string, at: string, agent?: { name: string } | null, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { id: string, kind: EventKind, cursor: string, at: string, ask?:
            | { __typename: 'Consultation', type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
              , to?:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
               | null, answeredBy?:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
               | null, thread?: { id: string } | null }
            | { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
              , to?:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
               | null, answeredBy?:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
               | null, thread?: { id: string } | null }
           | null, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { id: string, kind: EventKind, cursor: string, at: string, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { id: string, kind: EventKind, cursor: string, at: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
            , to?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { id: string, kind: EventKind, cursor: string, at: string, stage?: { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } } | null, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
       }> } };

export type SendHeartbeatMutationVariables = Exact<{
  input: SendHeartbeatInput;
}>;


export type SendHeartbeatMutation = { sendHeartbeat: { paused: Array<string>, version: string, leaseSeconds: number, stops: Array<{ attemptId: string, turnId: string, reason: StopReason }>, guidance: Array<{ attemptId: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null }> } };

export type FinishTurnsMutationVariables = Exact<{
  input: FinishTurnsInput;
}>;


export type FinishTurnsMutation = { finishTurns: { turns: Array<{ kept: boolean, stop?: StopReason | null, refusal?: string | null }> } };

export type ReadGuidanceQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ReadGuidanceQuery = { thread?: { guidance: Array<{ id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
      , to?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> }> } | null };

export type ReadLimitsQueryVariables = Exact<{ [key: string]: never; }>;


export type ReadLimitsQuery = { limits: { maxBatchSize: number, maxContentBytes: number, maxAttachmentBytes: number, maxRequestBytes: number } };

export type StartWorkflowMutationVariables = Exact<{
  input: StartWorkflowInput;
}>;


export type StartWorkflowMutation = { startWorkflow: { run: { key: string } } };

export type AbortRunMutationVariables = Exact<{
  input: AbortRunInput;
}>;


export type AbortRunMutation = { abortRun: { __typename: 'AbortRunPayload' } };

export type WorkflowStagesQueryVariables = Exact<{
  key: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type WorkflowStagesQuery = { run?: { stages: { nodes: Array<{ id: string, ofWorkflow: boolean, replaced: boolean }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } | null };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const CompletedFragmentDoc = new TypedDocumentString(`
    fragment Completed on Completion {
  closed
  completed
  rate
}
    `, {"fragmentName":"Completed"}) as unknown as TypedDocumentString<CompletedFragment, unknown>;
export const ThreadCountsFragmentDoc = new TypedDocumentString(`
    fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}`, {"fragmentName":"ThreadCounts"}) as unknown as TypedDocumentString<ThreadCountsFragment, unknown>;
export const AskCountsFragmentDoc = new TypedDocumentString(`
    fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
    `, {"fragmentName":"AskCounts"}) as unknown as TypedDocumentString<AskCountsFragment, unknown>;
export const UsageCountsFragmentDoc = new TypedDocumentString(`
    fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
    `, {"fragmentName":"UsageCounts"}) as unknown as TypedDocumentString<UsageCountsFragment, unknown>;
export const TotalsFragmentDoc = new TypedDocumentString(`
    fragment Totals on Figures {
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
    byType {
      type
      total
      unresolved
      answered
      expired
      cancelled
      approved
      rejected
      reachedPeople
      escalations
      escalationRate
      medianAnswerSeconds
      p95AnswerSeconds
    }
  }
  usage {
    ...UsageCounts
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}`, {"fragmentName":"Totals"}) as unknown as TypedDocumentString<TotalsFragment, unknown>;
export const SeriesFragmentDoc = new TypedDocumentString(`
    fragment Series on TimeSeries {
  interval
  timeZone
  buckets {
    label
    start
    end
    threads {
      ...ThreadCounts
    }
    asks {
      ...AskCounts
    }
    usage {
      ...UsageCounts
    }
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}`, {"fragmentName":"Series"}) as unknown as TypedDocumentString<SeriesFragment, unknown>;
export const RunCountsFragmentDoc = new TypedDocumentString(`
    fragment RunCounts on RunFigures {
  run {
    id
    key
  }
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
  }
  usage {
    ...UsageCounts
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}`, {"fragmentName":"RunCounts"}) as unknown as TypedDocumentString<RunCountsFragment, unknown>;
export const CountsFragmentDoc = new TypedDocumentString(`
    fragment Counts on Figures {
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
  }
  usage {
    ...UsageCounts
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}`, {"fragmentName":"Counts"}) as unknown as TypedDocumentString<CountsFragment, unknown>;
export const AgentCountsFragmentDoc = new TypedDocumentString(`
    fragment AgentCounts on AgentFigures {
  actor {
    __typename
    id
    name
  }
  received {
    ...Counts
  }
  sent {
    ...Counts
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Counts on Figures {
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
  }
  usage {
    ...UsageCounts
  }
}`, {"fragmentName":"AgentCounts"}) as unknown as TypedDocumentString<AgentCountsFragment, unknown>;
export const RepeatFragmentDoc = new TypedDocumentString(`
    fragment Repeat on RepeatedQuestion {
  question
  count
  lastAskedAt
  asks {
    __typename
    id
    status
    decision
    createdAt
    from {
      __typename
      name
    }
    to {
      __typename
      name
    }
    ... on Question {
      thread {
        id
      }
    }
  }
}
    `, {"fragmentName":"Repeat"}) as unknown as TypedDocumentString<RepeatFragment, unknown>;
export const AgentFragmentDoc = new TypedDocumentString(`
    fragment Agent on Agent {
  name
  description
  online
  activeThreadCount
  workers {
    name
    startedAt
    full
  }
  capabilities {
    name
    description
    inputSchema
    tags
  }
}
    `, {"fragmentName":"Agent"}) as unknown as TypedDocumentString<AgentFragment, unknown>;
export const ActorFragmentDoc = new TypedDocumentString(`
    fragment Actor on Actor {
  __typename
  name
}
    `, {"fragmentName":"Actor"}) as unknown as TypedDocumentString<ActorFragment, unknown>;
export const TaskResultFragmentDoc = new TypedDocumentString(`
    fragment TaskResult on TaskResult {
  child {
    name
  }
  status
  result
}
    `, {"fragmentName":"TaskResult"}) as unknown as TypedDocumentString<TaskResultFragment, unknown>;
export const ThreadFragmentDoc = new TypedDocumentString(`
    fragment Thread on Thread {
  id
  title
  status
  state
  attempt
  progress
  inReview
  result
  error
  capability
  arguments
  files
  topics
  metadata
  parent {
    ...Actor
  }
  child {
    ...Actor
  }
  waitingOn {
    ...Actor
  }
  run {
    key
  }
  priorResultCount
  priorResults(from: 0) {
    ...TaskResult
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment TaskResult on TaskResult {
  child {
    name
  }
  status
  result
}`, {"fragmentName":"Thread"}) as unknown as TypedDocumentString<ThreadFragment, unknown>;
export const MessageFragmentDoc = new TypedDocumentString(`
    fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}
    fragment Actor on Actor {
  __typename
  name
}`, {"fragmentName":"Message"}) as unknown as TypedDocumentString<MessageFragment, unknown>;
export const AskFragmentDoc = new TypedDocumentString(`
    fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}
    fragment Actor on Actor {
  __typename
  name
}`, {"fragmentName":"Ask"}) as unknown as TypedDocumentString<AskFragment, unknown>;
export const StageFragmentDoc = new TypedDocumentString(`
    fragment Stage on Stage {
  id
  name
  status
  reason
  quorum
  taskCount
  completedCount
  endedCount
  finishedAt
  run {
    key
  }
}
    `, {"fragmentName":"Stage"}) as unknown as TypedDocumentString<StageFragment, unknown>;
export const EventFragmentDoc = new TypedDocumentString(`
    fragment Event on Event {
  id
  kind
  cursor
  at
  actor {
    ...Actor
  }
  ... on MessageEvent {
    message {
      ...Message
    }
  }
  ... on ThreadEvent {
    threadId
    change
  }
  ... on AskEvent {
    ask {
      ...Ask
    }
  }
  ... on StageEvent {
    stage {
      ...Stage
    }
  }
  ... on AgentEvent {
    agent {
      name
    }
  }
  ... on WorkspaceEvent {
    summary
  }
  ... on DenialEvent {
    reason
  }
  ... on StorageEvent {
    reason
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}
fragment Stage on Stage {
  id
  name
  status
  reason
  quorum
  taskCount
  completedCount
  endedCount
  finishedAt
  run {
    key
  }
}`, {"fragmentName":"Event"}) as unknown as TypedDocumentString<EventFragment, unknown>;
export const InboxItemFragmentDoc = new TypedDocumentString(`
    fragment InboxItem on InboxItem {
  id
  reason
  priority
  event {
    ...Event
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}
fragment Stage on Stage {
  id
  name
  status
  reason
  quorum
  taskCount
  completedCount
  endedCount
  finishedAt
  run {
    key
  }
}
fragment Event on Event {
  id
  kind
  cursor
  at
  actor {
    ...Actor
  }
  ... on MessageEvent {
    message {
      ...Message
    }
  }
  ... on ThreadEvent {
    threadId
    change
  }
  ... on AskEvent {
    ask {
      ...Ask
    }
  }
  ... on StageEvent {
    stage {
      ...Stage
    }
  }
  ... on AgentEvent {
    agent {
      name
    }
  }
  ... on WorkspaceEvent {
    summary
  }
  ... on DenialEvent {
    reason
  }
  ... on StorageEvent {
    reason
  }
}`, {"fragmentName":"InboxItem"}) as unknown as TypedDocumentString<InboxItemFragment, unknown>;
export const PageFragmentDoc = new TypedDocumentString(`
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"Page"}) as unknown as TypedDocumentString<PageFragment, unknown>;
export const AnalyticsTotalsDocument = new TypedDocumentString(`
    query AnalyticsTotals($filter: AnalyticsFilter) {
  analytics(filter: $filter) {
    totals {
      ...Totals
    }
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Totals on Figures {
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
    byType {
      type
      total
      unresolved
      answered
      expired
      cancelled
      approved
      rejected
      reachedPeople
      escalations
      escalationRate
      medianAnswerSeconds
      p95AnswerSeconds
    }
  }
  usage {
    ...UsageCounts
  }
}`) as unknown as TypedDocumentString<AnalyticsTotalsQuery, AnalyticsTotalsQueryVariables>;
export const AnalyticsByTimeDocument = new TypedDocumentString(`
    query AnalyticsByTime($filter: AnalyticsFilter, $interval: TimeInterval, $timeZone: String) {
  analytics(filter: $filter) {
    byTime(interval: $interval, timeZone: $timeZone) {
      ...Series
    }
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Series on TimeSeries {
  interval
  timeZone
  buckets {
    label
    start
    end
    threads {
      ...ThreadCounts
    }
    asks {
      ...AskCounts
    }
    usage {
      ...UsageCounts
    }
  }
}`) as unknown as TypedDocumentString<AnalyticsByTimeQuery, AnalyticsByTimeQueryVariables>;
export const AnalyticsByRunDocument = new TypedDocumentString(`
    query AnalyticsByRun($filter: AnalyticsFilter, $first: Int, $after: String) {
  analytics(filter: $filter) {
    page: byRun(first: $first, after: $after) {
      nodes {
        ...RunCounts
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment RunCounts on RunFigures {
  run {
    id
    key
  }
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
  }
  usage {
    ...UsageCounts
  }
}`) as unknown as TypedDocumentString<AnalyticsByRunQuery, AnalyticsByRunQueryVariables>;
export const AnalyticsByAgentDocument = new TypedDocumentString(`
    query AnalyticsByAgent($filter: AnalyticsFilter, $first: Int, $after: String) {
  analytics(filter: $filter) {
    page: byAgent(first: $first, after: $after) {
      nodes {
        ...AgentCounts
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Counts on Figures {
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
  }
  usage {
    ...UsageCounts
  }
}
fragment AgentCounts on AgentFigures {
  actor {
    __typename
    id
    name
  }
  received {
    ...Counts
  }
  sent {
    ...Counts
  }
}`) as unknown as TypedDocumentString<AnalyticsByAgentQuery, AnalyticsByAgentQueryVariables>;
export const RepeatedQuestionsDocument = new TypedDocumentString(`
    query RepeatedQuestions($filter: AnalyticsFilter, $first: Int, $after: String) {
  analytics(filter: $filter) {
    page: repeatedQuestions(first: $first, after: $after) {
      nodes {
        ...Repeat
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment Repeat on RepeatedQuestion {
  question
  count
  lastAskedAt
  asks {
    __typename
    id
    status
    decision
    createdAt
    from {
      __typename
      name
    }
    to {
      __typename
      name
    }
    ... on Question {
      thread {
        id
      }
    }
  }
}`) as unknown as TypedDocumentString<RepeatedQuestionsQuery, RepeatedQuestionsQueryVariables>;
export const AnalyticsOverviewDocument = new TypedDocumentString(`
    query AnalyticsOverview($filter: AnalyticsFilter, $interval: TimeInterval, $timeZone: String, $overTime: Boolean!, $agents: Int, $runs: Int, $questions: Int) {
  analytics(filter: $filter) {
    totals {
      ...Totals
    }
    byTime(interval: $interval, timeZone: $timeZone) @include(if: $overTime) {
      ...Series
    }
    byAgent(first: $agents) {
      nodes {
        ...AgentCounts
      }
      pageInfo {
        hasNextPage
      }
    }
    byRun(first: $runs) {
      nodes {
        ...RunCounts
      }
      pageInfo {
        hasNextPage
      }
    }
    repeatedQuestions(first: $questions) {
      nodes {
        ...Repeat
      }
      pageInfo {
        hasNextPage
      }
    }
  }
}
    fragment Completed on Completion {
  closed
  completed
  rate
}
fragment ThreadCounts on ThreadFigures {
  total
  conversations
  active
  completed
  failed
  abandoned
  timedOut
  completion {
    ...Completed
  }
  withQuestions {
    ...Completed
  }
  withoutQuestions {
    ...Completed
  }
}
fragment AskCounts on AskFigures {
  total
  unresolved
  answered
  expired
  cancelled
  approved
  rejected
  reachedPeople
  escalations
  escalationRate
  medianAnswerSeconds
  p95AnswerSeconds
}
fragment UsageCounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Counts on Figures {
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
  }
  usage {
    ...UsageCounts
  }
}
fragment Totals on Figures {
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
    byType {
      type
      total
      unresolved
      answered
      expired
      cancelled
      approved
      rejected
      reachedPeople
      escalations
      escalationRate
      medianAnswerSeconds
      p95AnswerSeconds
    }
  }
  usage {
    ...UsageCounts
  }
}
fragment Series on TimeSeries {
  interval
  timeZone
  buckets {
    label
    start
    end
    threads {
      ...ThreadCounts
    }
    asks {
      ...AskCounts
    }
    usage {
      ...UsageCounts
    }
  }
}
fragment RunCounts on RunFigures {
  run {
    id
    key
  }
  threads {
    ...ThreadCounts
  }
  asks {
    ...AskCounts
  }
  usage {
    ...UsageCounts
  }
}
fragment AgentCounts on AgentFigures {
  actor {
    __typename
    id
    name
  }
  received {
    ...Counts
  }
  sent {
    ...Counts
  }
}
fragment Repeat on RepeatedQuestion {
  question
  count
  lastAskedAt
  asks {
    __typename
    id
    status
    decision
    createdAt
    from {
      __typename
      name
    }
    to {
      __typename
      name
    }
    ... on Question {
      thread {
        id
      }
    }
  }
}`) as unknown as TypedDocumentString<AnalyticsOverviewQuery, AnalyticsOverviewQueryVariables>;
export const ConsultDocument = new TypedDocumentString(`
    mutation Consult($input: ConsultInput!) {
  consult(input: $input) {
    consultation {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<ConsultMutation, ConsultMutationVariables>;
export const BroadcastDocument = new TypedDocumentString(`
    mutation Broadcast($input: BroadcastInput!) {
  broadcast(input: $input) {
    consultations {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<BroadcastMutation, BroadcastMutationVariables>;
export const EscalateDocument = new TypedDocumentString(`
    mutation Escalate($input: EscalateInput!) {
  escalate(input: $input) {
    consultation {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<EscalateMutation, EscalateMutationVariables>;
export const AnswerDocument = new TypedDocumentString(`
    mutation Answer($input: AnswerInput!) {
  answer(input: $input) {
    ask {
      ...Ask
    }
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}`) as unknown as TypedDocumentString<AnswerMutation, AnswerMutationVariables>;
export const CancelAskDocument = new TypedDocumentString(`
    mutation CancelAsk($input: CancelAskInput!) {
  cancelAsk(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<CancelAskMutation, CancelAskMutationVariables>;
export const ReadAskDocument = new TypedDocumentString(`
    query ReadAsk($id: ID!) {
  cursor
  ask(id: $id) {
    ...Ask
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}`) as unknown as TypedDocumentString<ReadAskQuery, ReadAskQueryVariables>;
export const ApprovalsDocument = new TypedDocumentString(`
    query Approvals($threadId: ID!, $from: String!, $after: String) {
  asks(
    filter: {threadId: $threadId, from: $from, kind: CONSULTATION, status: [ANSWERED]}
    first: 100
    after: $after
  ) {
    nodes {
      needsApproval
      choices
      decision
      answer
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ApprovalsQuery, ApprovalsQueryVariables>;
export const CursorDocument = new TypedDocumentString(`
    query Cursor {
  cursor
}
    `) as unknown as TypedDocumentString<CursorQuery, CursorQueryVariables>;
export const AcknowledgeDocument = new TypedDocumentString(`
    mutation Acknowledge($input: AcknowledgeInput!) {
  acknowledge(input: $input) {
    count
  }
}
    `) as unknown as TypedDocumentString<AcknowledgeMutation, AcknowledgeMutationVariables>;
export const AcknowledgeAboutDocument = new TypedDocumentString(`
    mutation AcknowledgeAbout($input: AcknowledgeAboutInput!) {
  acknowledgeAbout(input: $input) {
    count
  }
}
    `) as unknown as TypedDocumentString<AcknowledgeAboutMutation, AcknowledgeAboutMutationVariables>;
export const EventsDocument = new TypedDocumentString(`
    subscription Events($filter: EventFilter, $after: Cursor) {
  events(filter: $filter, after: $after) {
    ...Event
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}
fragment Stage on Stage {
  id
  name
  status
  reason
  quorum
  taskCount
  completedCount
  endedCount
  finishedAt
  run {
    key
  }
}
fragment Event on Event {
  id
  kind
  cursor
  at
  actor {
    ...Actor
  }
  ... on MessageEvent {
    message {
      ...Message
    }
  }
  ... on ThreadEvent {
    threadId
    change
  }
  ... on AskEvent {
    ask {
      ...Ask
    }
  }
  ... on StageEvent {
    stage {
      ...Stage
    }
  }
  ... on AgentEvent {
    agent {
      name
    }
  }
  ... on WorkspaceEvent {
    summary
  }
  ... on DenialEvent {
    reason
  }
  ... on StorageEvent {
    reason
  }
}`) as unknown as TypedDocumentString<EventsSubscription, EventsSubscriptionVariables>;
export const ChangesDocument = new TypedDocumentString(`
    subscription Changes($filter: EventFilter, $after: Cursor) {
  events(filter: $filter, after: $after) {
    cursor
    ... on ThreadEvent {
      threadId
    }
    ... on AskEvent {
      ask {
        id
      }
    }
    ... on StageEvent {
      stage {
        id
      }
    }
  }
}
    `) as unknown as TypedDocumentString<ChangesSubscription, ChangesSubscriptionVariables>;
export const InboxDocument = new TypedDocumentString(`
    subscription Inbox($after: Cursor) {
  inbox(after: $after) {
    ...InboxItem
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}
fragment Stage on Stage {
  id
  name
  status
  reason
  quorum
  taskCount
  completedCount
  endedCount
  finishedAt
  run {
    key
  }
}
fragment Event on Event {
  id
  kind
  cursor
  at
  actor {
    ...Actor
  }
  ... on MessageEvent {
    message {
      ...Message
    }
  }
  ... on ThreadEvent {
    threadId
    change
  }
  ... on AskEvent {
    ask {
      ...Ask
    }
  }
  ... on StageEvent {
    stage {
      ...Stage
    }
  }
  ... on AgentEvent {
    agent {
      name
    }
  }
  ... on WorkspaceEvent {
    summary
  }
  ... on DenialEvent {
    reason
  }
  ... on StorageEvent {
    reason
  }
}
fragment InboxItem on InboxItem {
  id
  reason
  priority
  event {
    ...Event
  }
}`) as unknown as TypedDocumentString<InboxSubscription, InboxSubscriptionVariables>;
export const WorkspaceNameDocument = new TypedDocumentString(`
    query WorkspaceName {
  workspace {
    name
  }
}
    `) as unknown as TypedDocumentString<WorkspaceNameQuery, WorkspaceNameQueryVariables>;
export const MeDocument = new TypedDocumentString(`
    query Me {
  me {
    ...Actor
  }
}
    fragment Actor on Actor {
  __typename
  name
}`) as unknown as TypedDocumentString<MeQuery, MeQueryVariables>;
export const RegisterAgentDocument = new TypedDocumentString(`
    mutation RegisterAgent($input: RegisterAgentInput!) {
  registerAgent(input: $input) {
    token
  }
}
    `) as unknown as TypedDocumentString<RegisterAgentMutation, RegisterAgentMutationVariables>;
export const RetireAgentDocument = new TypedDocumentString(`
    mutation RetireAgent($input: RetireAgentInput!) {
  retireAgent(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<RetireAgentMutation, RetireAgentMutationVariables>;
export const SetCapabilitiesDocument = new TypedDocumentString(`
    mutation SetCapabilities($input: SetCapabilitiesInput!) {
  setCapabilities(input: $input) {
    agent {
      ...Agent
    }
  }
}
    fragment Agent on Agent {
  name
  description
  online
  activeThreadCount
  workers {
    name
    startedAt
    full
  }
  capabilities {
    name
    description
    inputSchema
    tags
  }
}`) as unknown as TypedDocumentString<SetCapabilitiesMutation, SetCapabilitiesMutationVariables>;
export const AgentsDocument = new TypedDocumentString(`
    query Agents($capability: String, $online: Boolean, $after: String) {
  agents(capability: $capability, online: $online, first: 100, after: $after) {
    nodes {
      ...Agent
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Agent on Agent {
  name
  description
  online
  activeThreadCount
  workers {
    name
    startedAt
    full
  }
  capabilities {
    name
    description
    inputSchema
    tags
  }
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<AgentsQuery, AgentsQueryVariables>;
export const SearchCapabilitiesDocument = new TypedDocumentString(`
    query SearchCapabilities($search: String!, $after: String) {
  capabilities(search: $search, first: 100, after: $after) {
    nodes {
      agent {
        name
      }
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<SearchCapabilitiesQuery, SearchCapabilitiesQueryVariables>;
export const ReportStepsDocument = new TypedDocumentString(`
    mutation ReportSteps($input: ReportStepsInput!) {
  reportSteps(input: $input) {
    thread {
      state
    }
  }
}
    `) as unknown as TypedDocumentString<ReportStepsMutation, ReportStepsMutationVariables>;
export const ReportUsageDocument = new TypedDocumentString(`
    mutation ReportUsage($input: ReportUsageInput!) {
  reportUsage(input: $input) {
    thread {
      state
    }
  }
}
    `) as unknown as TypedDocumentString<ReportUsageMutation, ReportUsageMutationVariables>;
export const ReportConsultationUsageDocument = new TypedDocumentString(`
    mutation ReportConsultationUsage($input: ReportConsultationUsageInput!) {
  reportConsultationUsage(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<ReportConsultationUsageMutation, ReportConsultationUsageMutationVariables>;
export const SaveCheckpointDocument = new TypedDocumentString(`
    mutation SaveCheckpoint($input: SaveCheckpointInput!) {
  saveCheckpoint(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<SaveCheckpointMutation, SaveCheckpointMutationVariables>;
export const GiveVerdictDocument = new TypedDocumentString(`
    mutation GiveVerdict($input: GiveVerdictInput!) {
  giveVerdict(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<GiveVerdictMutation, GiveVerdictMutationVariables>;
export const StartStageDocument = new TypedDocumentString(`
    mutation StartStage($input: StartStageInput!) {
  startStage(input: $input) {
    stage {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<StartStageMutation, StartStageMutationVariables>;
export const CancelStageDocument = new TypedDocumentString(`
    mutation CancelStage($input: CancelStageInput!) {
  cancelStage(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<CancelStageMutation, CancelStageMutationVariables>;
export const ReadStageDocument = new TypedDocumentString(`
    query ReadStage($id: ID!) {
  cursor
  stage(id: $id) {
    ...Stage
  }
}
    fragment Stage on Stage {
  id
  name
  status
  reason
  quorum
  taskCount
  completedCount
  endedCount
  finishedAt
  run {
    key
  }
}`) as unknown as TypedDocumentString<ReadStageQuery, ReadStageQueryVariables>;
export const StageThreadsDocument = new TypedDocumentString(`
    query StageThreads($id: ID!, $after: String) {
  stage(id: $id) {
    threads(first: 100, after: $after) {
      nodes {
        ...Thread
      }
      pageInfo {
        ...Page
      }
    }
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Thread on Thread {
  id
  title
  status
  state
  attempt
  progress
  inReview
  result
  error
  capability
  arguments
  files
  topics
  metadata
  parent {
    ...Actor
  }
  child {
    ...Actor
  }
  waitingOn {
    ...Actor
  }
  run {
    key
  }
  priorResultCount
  priorResults(from: 0) {
    ...TaskResult
  }
}
fragment TaskResult on TaskResult {
  child {
    name
  }
  status
  result
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<StageThreadsQuery, StageThreadsQueryVariables>;
export const CreateThreadDocument = new TypedDocumentString(`
    mutation CreateThread($input: CreateThreadInput!) {
  createThread(input: $input) {
    thread {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<CreateThreadMutation, CreateThreadMutationVariables>;
export const CreateThreadsDocument = new TypedDocumentString(`
    mutation CreateThreads($input: CreateThreadsInput!) {
  createThreads(input: $input) {
    threads {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<CreateThreadsMutation, CreateThreadsMutationVariables>;
export const StartConversationDocument = new TypedDocumentString(`
    mutation StartConversation($input: StartConversationInput!) {
  startConversation(input: $input) {
    thread {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<StartConversationMutation, StartConversationMutationVariables>;
export const SendMessageDocument = new TypedDocumentString(`
    mutation SendMessage($input: SendMessageInput!) {
  sendMessage(input: $input) {
    message {
      id
      sequence
      ask {
        id
      }
    }
  }
}
    `) as unknown as TypedDocumentString<SendMessageMutation, SendMessageMutationVariables>;
export const SendMessagesDocument = new TypedDocumentString(`
    mutation SendMessages($input: SendMessagesInput!) {
  sendMessages(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<SendMessagesMutation, SendMessagesMutationVariables>;
export const SendDraftDocument = new TypedDocumentString(`
    mutation SendDraft($input: SendDraftInput!) {
  sendDraft(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<SendDraftMutation, SendDraftMutationVariables>;
export const CloseThreadDocument = new TypedDocumentString(`
    mutation CloseThread($input: CloseThreadInput!) {
  closeThread(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<CloseThreadMutation, CloseThreadMutationVariables>;
export const RestartThreadDocument = new TypedDocumentString(`
    mutation RestartThread($input: RestartThreadInput!) {
  restartThread(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<RestartThreadMutation, RestartThreadMutationVariables>;
export const ReadThreadDocument = new TypedDocumentString(`
    query ReadThread($id: ID!) {
  thread(id: $id) {
    ...Thread
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Thread on Thread {
  id
  title
  status
  state
  attempt
  progress
  inReview
  result
  error
  capability
  arguments
  files
  topics
  metadata
  parent {
    ...Actor
  }
  child {
    ...Actor
  }
  waitingOn {
    ...Actor
  }
  run {
    key
  }
  priorResultCount
  priorResults(from: 0) {
    ...TaskResult
  }
}
fragment TaskResult on TaskResult {
  child {
    name
  }
  status
  result
}`) as unknown as TypedDocumentString<ReadThreadQuery, ReadThreadQueryVariables>;
export const ReadPriorResultsDocument = new TypedDocumentString(`
    query ReadPriorResults($id: ID!, $from: Int!) {
  thread(id: $id) {
    priorResults(from: $from) {
      ...TaskResult
    }
  }
}
    fragment TaskResult on TaskResult {
  child {
    name
  }
  status
  result
}`) as unknown as TypedDocumentString<ReadPriorResultsQuery, ReadPriorResultsQueryVariables>;
export const ReadReviewDocument = new TypedDocumentString(`
    query ReadReview($id: ID!) {
  thread(id: $id) {
    result
    parent {
      ...Actor
    }
    child {
      name
    }
    reviewers {
      name
    }
    review {
      phase
      resultId
      round
      why
      reviewer {
        name
      }
    }
  }
}
    fragment Actor on Actor {
  __typename
  name
}`) as unknown as TypedDocumentString<ReadReviewQuery, ReadReviewQueryVariables>;
export const ReadTranscriptDocument = new TypedDocumentString(`
    query ReadTranscript($id: ID!, $after: String) {
  thread(id: $id) {
    messages(first: 100, after: $after) {
      nodes {
        ...Message
      }
      pageInfo {
        ...Page
      }
    }
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ReadTranscriptQuery, ReadTranscriptQueryVariables>;
export const ThreadEventsDocument = new TypedDocumentString(`
    subscription ThreadEvents($threadId: ID!, $after: Cursor) {
  threadEvents(threadId: $threadId, after: $after) {
    ...Event
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}
fragment Stage on Stage {
  id
  name
  status
  reason
  quorum
  taskCount
  completedCount
  endedCount
  finishedAt
  run {
    key
  }
}
fragment Event on Event {
  id
  kind
  cursor
  at
  actor {
    ...Actor
  }
  ... on MessageEvent {
    message {
      ...Message
    }
  }
  ... on ThreadEvent {
    threadId
    change
  }
  ... on AskEvent {
    ask {
      ...Ask
    }
  }
  ... on StageEvent {
    stage {
      ...Stage
    }
  }
  ... on AgentEvent {
    agent {
      name
    }
  }
  ... on WorkspaceEvent {
    summary
  }
  ... on DenialEvent {
    reason
  }
  ... on StorageEvent {
    reason
  }
}`) as unknown as TypedDocumentString<ThreadEventsSubscription, ThreadEventsSubscriptionVariables>;
export const ThreadNeedsDocument = new TypedDocumentString(`
    subscription ThreadNeeds($threadId: ID!, $after: Cursor) {
  threadEvents(threadId: $threadId, after: $after) {
    kind
    cursor
    ... on MessageEvent {
      message {
        id
        sequence
        type
        keepOpen
        ask {
          ...Ask
        }
      }
    }
    ... on ThreadEvent {
      change
    }
    ... on AskEvent {
      ask {
        id
        status
      }
    }
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}`) as unknown as TypedDocumentString<ThreadNeedsSubscription, ThreadNeedsSubscriptionVariables>;
export const DraftsDocument = new TypedDocumentString(`
    subscription Drafts($threadId: ID!) {
  drafts(threadId: $threadId) {
    delta
    offset
    from {
      ...Actor
    }
  }
}
    fragment Actor on Actor {
  __typename
  name
}`) as unknown as TypedDocumentString<DraftsSubscription, DraftsSubscriptionVariables>;
export const ImportRecordsDocument = new TypedDocumentString(`
    mutation ImportRecords($input: ImportRecordsInput!) {
  importRecords(input: $input) {
    outcomes {
      status
      reason
      createdActors
    }
  }
}
    `) as unknown as TypedDocumentString<ImportRecordsMutation, ImportRecordsMutationVariables>;
export const RehearseImportDocument = new TypedDocumentString(`
    mutation RehearseImport($records: [JSON!]!) {
  importRecords(input: {records: $records, dryRun: true}) {
    outcomes {
      status
      reason
      createdActors
      provides
      needs
    }
  }
}
    `) as unknown as TypedDocumentString<RehearseImportMutation, RehearseImportMutationVariables>;
export const ClaimTurnsDocument = new TypedDocumentString(`
    mutation ClaimTurns($input: ClaimTurnsInput!) {
  claimTurns(input: $input) {
    turns {
      id
      attemptId
      kind
      token
      later
      checkpoint
      traceparent
      thread {
        ...Thread
        messageCount
        lastError
        outputSchema
        reviewOfId
      }
      message {
        ...Message
      }
      ask {
        ...Ask
      }
    }
    notices {
      ...InboxItem
    }
    leaseSeconds
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Ask on Ask {
  __typename
  id
  status
  question
  priority
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  expiresAt
  answer
  decision
  confidence
  sources
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  answeredBy {
    ...Actor
  }
  thread {
    id
  }
  ... on Consultation {
    type
    context
  }
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}
fragment Thread on Thread {
  id
  title
  status
  state
  attempt
  progress
  inReview
  result
  error
  capability
  arguments
  files
  topics
  metadata
  parent {
    ...Actor
  }
  child {
    ...Actor
  }
  waitingOn {
    ...Actor
  }
  run {
    key
  }
  priorResultCount
  priorResults(from: 0) {
    ...TaskResult
  }
}
fragment TaskResult on TaskResult {
  child {
    name
  }
  status
  result
}
fragment Stage on Stage {
  id
  name
  status
  reason
  quorum
  taskCount
  completedCount
  endedCount
  finishedAt
  run {
    key
  }
}
fragment Event on Event {
  id
  kind
  cursor
  at
  actor {
    ...Actor
  }
  ... on MessageEvent {
    message {
      ...Message
    }
  }
  ... on ThreadEvent {
    threadId
    change
  }
  ... on AskEvent {
    ask {
      ...Ask
    }
  }
  ... on StageEvent {
    stage {
      ...Stage
    }
  }
  ... on AgentEvent {
    agent {
      name
    }
  }
  ... on WorkspaceEvent {
    summary
  }
  ... on DenialEvent {
    reason
  }
  ... on StorageEvent {
    reason
  }
}
fragment InboxItem on InboxItem {
  id
  reason
  priority
  event {
    ...Event
  }
}`) as unknown as TypedDocumentString<ClaimTurnsMutation, ClaimTurnsMutationVariables>;
export const SendHeartbeatDocument = new TypedDocumentString(`
    mutation SendHeartbeat($input: SendHeartbeatInput!) {
  sendHeartbeat(input: $input) {
    stops {
      attemptId
      turnId
      reason
    }
    paused
    guidance {
      attemptId
      message {
        ...Message
      }
    }
    version
    leaseSeconds
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}`) as unknown as TypedDocumentString<SendHeartbeatMutation, SendHeartbeatMutationVariables>;
export const FinishTurnsDocument = new TypedDocumentString(`
    mutation FinishTurns($input: FinishTurnsInput!) {
  finishTurns(input: $input) {
    turns {
      kept
      stop
      refusal
    }
  }
}
    `) as unknown as TypedDocumentString<FinishTurnsMutation, FinishTurnsMutationVariables>;
export const ReadGuidanceDocument = new TypedDocumentString(`
    query ReadGuidance($id: ID!) {
  thread(id: $id) {
    guidance {
      ...Message
    }
  }
}
    fragment Actor on Actor {
  __typename
  name
}
fragment Message on Message {
  id
  threadId
  sequence
  type
  content
  progress
  attempt
  keepOpen
  metadata
  createdAt
  from {
    ...Actor
  }
  to {
    ...Actor
  }
  ask {
    id
  }
  attachments {
    name
    contentType
    size
    url
  }
}`) as unknown as TypedDocumentString<ReadGuidanceQuery, ReadGuidanceQueryVariables>;
export const ReadLimitsDocument = new TypedDocumentString(`
    query ReadLimits {
  limits {
    maxBatchSize
    maxContentBytes
    maxAttachmentBytes
    maxRequestBytes
  }
}
    `) as unknown as TypedDocumentString<ReadLimitsQuery, ReadLimitsQueryVariables>;
export const StartWorkflowDocument = new TypedDocumentString(`
    mutation StartWorkflow($input: StartWorkflowInput!) {
  startWorkflow(input: $input) {
    run {
      key
    }
  }
}
    `) as unknown as TypedDocumentString<StartWorkflowMutation, StartWorkflowMutationVariables>;
export const AbortRunDocument = new TypedDocumentString(`
    mutation AbortRun($input: AbortRunInput!) {
  abortRun(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<AbortRunMutation, AbortRunMutationVariables>;
export const WorkflowStagesDocument = new TypedDocumentString(`
    query WorkflowStages($key: String!, $after: String) {
  run(key: $key) {
    stages(first: 100, after: $after) {
      nodes {
        id
        ofWorkflow
        replaced
      }
      pageInfo {
        ...Page
      }
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<WorkflowStagesQuery, WorkflowStagesQueryVariables>;