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
  Cursor: { input: string; output: string; }
  DateTime: { input: string; output: string; }
  JSON: { input: unknown; output: unknown; }
};

export type AbortRunInput = {
  reason?: InputMaybe<Scalars['String']['input']>;
  run: Scalars['String']['input'];
};

export type AcknowledgeAboutInput = {
  ids: Array<Scalars['ID']['input']>;
};

export type AcknowledgeInput = {
  claim?: InputMaybe<Scalars['ID']['input']>;
  ids: Array<Scalars['ID']['input']>;
};

export type AddParticipantInput = {
  name: Scalars['String']['input'];
  threadId: Scalars['ID']['input'];
};

export type AddPersonInput = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  role: Role;
};

export type AgentBasisInput = {
  capabilities?: InputMaybe<Array<CapabilityInput>>;
  grants?: InputMaybe<Array<Scalars['String']['input']>>;
};

export type AnalyticsFilter = {
  agent?: InputMaybe<Scalars['String']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
};

export type AnswerInput = {
  answer: Scalars['String']['input'];
  askId: Scalars['ID']['input'];
  confidence?: InputMaybe<Scalars['Float']['input']>;
  decision?: InputMaybe<Decision>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  sources?: InputMaybe<Array<Scalars['String']['input']>>;
};

export type AskFilter = {
  broadcastId?: InputMaybe<Scalars['ID']['input']>;
  causedBy?: InputMaybe<Scalars['ID']['input']>;
  from?: InputMaybe<Scalars['String']['input']>;
  kind?: InputMaybe<AskKind>;
  needsApproval?: InputMaybe<Scalars['Boolean']['input']>;
  needsPerson?: InputMaybe<Scalars['Boolean']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<Array<AskStatus>>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
  to?: InputMaybe<Scalars['String']['input']>;
  type?: InputMaybe<ConsultationType>;
};

export type AskKind =
  | 'CONSULTATION'
  | 'QUESTION';

export type AskOptions = {
  blocking?: InputMaybe<Scalars['Boolean']['input']>;
  causedBy?: InputMaybe<Scalars['ID']['input']>;
  choices?: InputMaybe<Array<Scalars['String']['input']>>;
  defaultAnswer?: InputMaybe<Scalars['String']['input']>;
  escalateAfterSeconds?: InputMaybe<Scalars['Float']['input']>;
  expireAfterSeconds?: InputMaybe<Scalars['Float']['input']>;
  needsApproval?: InputMaybe<Scalars['Boolean']['input']>;
  priority?: InputMaybe<Priority>;
};

export type AskPurpose =
  | 'PAUSE'
  | 'STAGE';

export type AskStatus =
  | 'ANSWERED'
  | 'CANCELLED'
  | 'ESCALATED'
  | 'EXPIRED'
  | 'OPEN';

export type AskType =
  | 'APPROVAL'
  | 'CLARIFICATION'
  | 'DEPENDENCY'
  | 'ERROR'
  | 'ESCALATION'
  | 'QUESTION'
  | 'REVIEW';

export type AttachmentInput = {
  base64: Scalars['String']['input'];
  contentType?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
};

export type AttemptOutcome =
  | 'COMPLETED'
  | 'FAILED'
  | 'LOST'
  | 'RELEASED'
  | 'STOPPED'
  | 'TIMEOUT';

export type BeginSingleSignOnInput = {
  redirectUri: Scalars['String']['input'];
};

export type BlockerKind =
  | 'AGENT_QUESTION'
  | 'AGENT_REVIEW'
  | 'APPROVAL'
  | 'PAUSE'
  | 'PERSON_TASK'
  | 'QUESTION'
  | 'QUEUE'
  | 'RETRY'
  | 'REVIEW'
  | 'STALL'
  | 'WORK';

export type BroadcastInput = {
  ask?: InputMaybe<AskOptions>;
  attempt?: InputMaybe<Scalars['Int']['input']>;
  context?: InputMaybe<Scalars['String']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  question: Scalars['String']['input'];
  threadId?: InputMaybe<Scalars['ID']['input']>;
  to: Array<Scalars['String']['input']>;
  type?: InputMaybe<ConsultationType>;
};

export type BudgetInput = {
  cost?: InputMaybe<Scalars['Float']['input']>;
  steps?: InputMaybe<Scalars['Int']['input']>;
  threads?: InputMaybe<Scalars['Int']['input']>;
  tokens?: InputMaybe<Scalars['Float']['input']>;
};

export type CancelAskInput = {
  askId: Scalars['ID']['input'];
};

export type CancelStageInput = {
  stageId: Scalars['ID']['input'];
};

export type CapabilityInput = {
  description?: InputMaybe<Scalars['String']['input']>;
  inputSchema?: InputMaybe<Scalars['JSON']['input']>;
  name: Scalars['String']['input'];
  tags?: InputMaybe<Array<Scalars['String']['input']>>;
  tools?: InputMaybe<Array<Scalars['String']['input']>>;
};

export type ClaimInboxInput = {
  first?: InputMaybe<Scalars['Int']['input']>;
  leaseSeconds?: InputMaybe<Scalars['Float']['input']>;
  waitSeconds?: InputMaybe<Scalars['Float']['input']>;
};

export type ClaimTurnsInput = {
  consultations?: InputMaybe<Scalars['Int']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  handsIn?: InputMaybe<Scalars['Boolean']['input']>;
  notices?: InputMaybe<Scalars['Boolean']['input']>;
  plainText?: InputMaybe<Scalars['Boolean']['input']>;
  sequence?: InputMaybe<Scalars['Int']['input']>;
  waitSeconds?: InputMaybe<Scalars['Float']['input']>;
  worker: Scalars['String']['input'];
};

export type CloseThreadInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  error?: InputMaybe<Scalars['String']['input']>;
  final?: InputMaybe<Scalars['Boolean']['input']>;
  outcome: ThreadOutcome;
  result?: InputMaybe<Scalars['String']['input']>;
  threadId: Scalars['ID']['input'];
  uncertainty?: InputMaybe<Scalars['Float']['input']>;
};

export type ConsultInput = {
  ask?: InputMaybe<AskOptions>;
  attempt?: InputMaybe<Scalars['Int']['input']>;
  context?: InputMaybe<Scalars['String']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  question: Scalars['String']['input'];
  threadId?: InputMaybe<Scalars['ID']['input']>;
  to?: InputMaybe<Scalars['String']['input']>;
  type?: InputMaybe<ConsultationType>;
};

export type ConsultationNeed =
  | 'MANDATORY'
  | 'NONE'
  | 'OPTIONAL';

export type ConsultationType =
  | 'CLARIFICATION'
  | 'DEPENDENCY'
  | 'ESCALATION'
  | 'REVIEW';

export type CreateThreadInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  outerThreadId?: InputMaybe<Scalars['ID']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
  task: TaskInput;
};

export type CreateThreadsInput = {
  threads: Array<CreateThreadInput>;
};

export type CreateWebhookInput = {
  format?: InputMaybe<WebhookFormat>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  inbox?: InputMaybe<Scalars['String']['input']>;
  kinds?: InputMaybe<Array<EventKind>>;
  label?: InputMaybe<Scalars['String']['input']>;
  url: Scalars['String']['input'];
};

export type CreateWorkspaceInput = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
};

export type Decision =
  | 'APPROVED'
  | 'REJECTED';

export type DeleteThreadInput = {
  threadId: Scalars['ID']['input'];
};

export type DeleteWebhookInput = {
  webhookId: Scalars['ID']['input'];
};

export type DeleteWorkflowInput = {
  name: Scalars['String']['input'];
};

export type EscalateInput = {
  ask?: InputMaybe<AskOptions>;
  attempt?: InputMaybe<Scalars['Int']['input']>;
  conflict: Scalars['String']['input'];
  context?: InputMaybe<Scalars['String']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

export type EventFilter = {
  kinds?: InputMaybe<Array<EventKind>>;
  run?: InputMaybe<Scalars['String']['input']>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

export type EventKind =
  | 'ACCESS_DENIED'
  | 'AGENT_REGISTERED'
  | 'AGENT_RETIRED'
  | 'AGENT_UPDATED'
  | 'ASK_ESCALATED'
  | 'ASK_RESOLVED'
  | 'ATTEMPT_ENDED'
  | 'ATTEMPT_STARTED'
  | 'CAPABILITIES_CHANGED'
  | 'CONSULTATION_OPENED'
  | 'GUIDANCE_MISSED'
  | 'ITEM_UNDELIVERABLE'
  | 'MESSAGE_SENT'
  | 'PERSON_UPDATED'
  | 'QUOTA_NEARED'
  | 'QUOTA_REACHED'
  | 'RETENTION_FAILED'
  | 'STAGE_FINISHED'
  | 'STAGE_STARTED'
  | 'THREAD_CLOSED'
  | 'THREAD_CREATED'
  | 'THREAD_DELETED'
  | 'THREAD_STALLED'
  | 'THREAD_UPDATED'
  | 'WORKSPACE_UPDATED';

export type ExtendThreadInput = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  idleTimeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  maxQuestions?: InputMaybe<Scalars['Int']['input']>;
  seconds?: InputMaybe<Scalars['Float']['input']>;
  threadId: Scalars['ID']['input'];
};

export type FinishSingleSignOnInput = {
  callbackUrl: Scalars['String']['input'];
  verifier: Scalars['String']['input'];
  workspace?: InputMaybe<Scalars['String']['input']>;
};

export type FinishTurnsInput = {
  turns: Array<TurnEnding>;
  worker: Scalars['String']['input'];
};

export type GiveVerdictInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  feedback?: InputMaybe<Scalars['String']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  resultId?: InputMaybe<Scalars['ID']['input']>;
  threadId: Scalars['ID']['input'];
  verdict: Verdict;
  verdictCount?: InputMaybe<Scalars['Int']['input']>;
};

export type HoldReason =
  | 'ACTIVE_WORK'
  | 'AUDIT_LOG'
  | 'UNACKNOWLEDGED'
  | 'WEBHOOK';

export type ImportRecordsInput = {
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  records: Array<Scalars['JSON']['input']>;
};

export type ImportStatus =
  | 'LOADED'
  | 'PRESENT'
  | 'SKIPPED';

export type InboxReason =
  | 'ANSWER'
  | 'ASK'
  | 'CHAT'
  | 'CLOSING'
  | 'DELEGATION'
  | 'ESCALATION'
  | 'INVITATION'
  | 'LANDING'
  | 'MISSED'
  | 'REMOVAL'
  | 'REVIEW'
  | 'STAGE'
  | 'STALL'
  | 'STORAGE'
  | 'UNANSWERED'
  | 'UNDELIVERABLE';

export type InvitePersonInput = {
  email: Scalars['String']['input'];
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  name?: InputMaybe<Scalars['String']['input']>;
  role: Role;
};

export type IssueTokenInput = {
  actor: Scalars['String']['input'];
  expireAfterSeconds?: InputMaybe<Scalars['Float']['input']>;
  label?: InputMaybe<Scalars['String']['input']>;
};

export type LiftBarInput = {
  accountId: Scalars['ID']['input'];
};

export type MessageType =
  | 'ABORT'
  | 'ANSWER'
  | 'CHAT'
  | 'COMPLETION'
  | 'DELEGATION'
  | 'ERROR'
  | 'ESCALATION'
  | 'QUESTION'
  | 'STATUS';

export type NextStep =
  | 'ESCALATE'
  | 'EXPIRE'
  | 'FINISH_STAGE'
  | 'REQUEUE'
  | 'RESUME'
  | 'STALL'
  | 'START_STAGE'
  | 'TIMEOUT';

export type NoteKind =
  | 'BUDGET_SET'
  | 'CLOSED'
  | 'EXTENDED'
  | 'PARTICIPANT_ADDED'
  | 'PARTICIPANT_REMOVED'
  | 'PAUSED'
  | 'REASSIGNED'
  | 'RESTARTED'
  | 'RESUMED'
  | 'STALLED';

export type PauseInput = {
  run?: InputMaybe<Scalars['String']['input']>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

export type PauseReason =
  | 'BUDGET'
  | 'REPEATING'
  | 'REQUESTED';

export type PriceInput = {
  cached?: InputMaybe<Scalars['Float']['input']>;
  input: Scalars['Float']['input'];
  model: Scalars['String']['input'];
  output: Scalars['Float']['input'];
};

export type Priority =
  | 'HIGH'
  | 'LOW'
  | 'MEDIUM'
  | 'URGENT';

export type QuotaLevel =
  | 'FULL'
  | 'NEAR'
  | 'OK';

export type ReassignThreadInput = {
  child: Scalars['String']['input'];
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  threadId: Scalars['ID']['input'];
};

export type RegisterAgentInput = {
  basedOn?: InputMaybe<AgentBasisInput>;
  canSpawn?: InputMaybe<Scalars['Boolean']['input']>;
  capabilities?: InputMaybe<Array<CapabilityInput>>;
  concurrent?: InputMaybe<Scalars['Boolean']['input']>;
  description?: InputMaybe<Scalars['String']['input']>;
  grants?: InputMaybe<Array<Scalars['String']['input']>>;
  name: Scalars['String']['input'];
  unrestricted?: InputMaybe<Scalars['Boolean']['input']>;
};

export type RemoveParticipantInput = {
  name: Scalars['String']['input'];
  threadId: Scalars['ID']['input'];
};

export type RemovePersonInput = {
  name: Scalars['String']['input'];
};

export type RenewClaimInput = {
  claim: Scalars['ID']['input'];
  leaseSeconds?: InputMaybe<Scalars['Float']['input']>;
};

export type ReportConsultationUsageInput = {
  cachedTokens?: InputMaybe<Scalars['Float']['input']>;
  consultationId: Scalars['ID']['input'];
  cost?: InputMaybe<Scalars['Float']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  inputTokens?: InputMaybe<Scalars['Float']['input']>;
  key?: InputMaybe<Scalars['String']['input']>;
  model?: InputMaybe<Scalars['String']['input']>;
  outputTokens?: InputMaybe<Scalars['Float']['input']>;
};

export type ReportStepsInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  steps: Array<StepInput>;
  threadId: Scalars['ID']['input'];
};

export type ReportUsageInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  cachedTokens?: InputMaybe<Scalars['Float']['input']>;
  cost?: InputMaybe<Scalars['Float']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  inputTokens?: InputMaybe<Scalars['Float']['input']>;
  key?: InputMaybe<Scalars['String']['input']>;
  model?: InputMaybe<Scalars['String']['input']>;
  outputTokens?: InputMaybe<Scalars['Float']['input']>;
  threadId: Scalars['ID']['input'];
};

export type RequiredConsultantInput = {
  agent: Scalars['String']['input'];
  topic: Scalars['String']['input'];
};

export type RerunWorkflowInput = {
  from?: InputMaybe<Scalars['String']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  run: Scalars['String']['input'];
};

export type RestartThreadInput = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  threadId: Scalars['ID']['input'];
};

export type ResumeInput = {
  run?: InputMaybe<Scalars['String']['input']>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

export type RetireAgentInput = {
  name: Scalars['String']['input'];
};

export type RetryWebhookInput = {
  fromEventId?: InputMaybe<Scalars['ID']['input']>;
  webhookId: Scalars['ID']['input'];
};

export type ReviewPhase =
  | 'LANDING'
  | 'PEOPLE'
  | 'REVIEWER';

export type RevokeTokenInput = {
  tokenId: Scalars['ID']['input'];
};

export type Role =
  | 'ADMIN'
  | 'OPERATOR'
  | 'VIEWER';

export type RotateWebhookSecretInput = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  overlapSeconds?: InputMaybe<Scalars['Float']['input']>;
  webhookId: Scalars['ID']['input'];
};

export type RunOutcome =
  | 'CANCELLED'
  | 'FAILED'
  | 'SUCCEEDED';

export type RunRetentionInput = {
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  retentionSeconds?: InputMaybe<Scalars['Float']['input']>;
};

export type SaveCheckpointInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  checkpoint?: InputMaybe<Scalars['JSON']['input']>;
  threadId: Scalars['ID']['input'];
};

export type SaveWorkflowInput = {
  definition: Scalars['JSON']['input'];
  name: Scalars['String']['input'];
};

export type SearchFilter = {
  from?: InputMaybe<Scalars['String']['input']>;
  kind?: InputMaybe<SearchKind>;
  run?: InputMaybe<Scalars['String']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
};

export type SearchKind =
  | 'CONSULTATION'
  | 'MESSAGE';

export type SendDraftInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  delta: Scalars['String']['input'];
  offset?: InputMaybe<Scalars['Int']['input']>;
  threadId: Scalars['ID']['input'];
};

export type SendHeartbeatInput = {
  after?: InputMaybe<Scalars['String']['input']>;
  leaving?: InputMaybe<Scalars['Boolean']['input']>;
  waitSeconds?: InputMaybe<Scalars['Float']['input']>;
  worker: Scalars['String']['input'];
};

export type SendMessageInput = {
  ask?: InputMaybe<AskOptions>;
  askId?: InputMaybe<Scalars['ID']['input']>;
  attachments?: InputMaybe<Array<AttachmentInput>>;
  attempt?: InputMaybe<Scalars['Int']['input']>;
  confidence?: InputMaybe<Scalars['Float']['input']>;
  content: Scalars['String']['input'];
  decision?: InputMaybe<Decision>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  keepOpen?: InputMaybe<Scalars['Boolean']['input']>;
  lands?: InputMaybe<Scalars['Boolean']['input']>;
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  progress?: InputMaybe<Scalars['Int']['input']>;
  sources?: InputMaybe<Array<Scalars['String']['input']>>;
  threadId: Scalars['ID']['input'];
  to?: InputMaybe<Scalars['String']['input']>;
  type: MessageType;
  uncertainty?: InputMaybe<Scalars['Float']['input']>;
};

export type SendMessagesInput = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  messages: Array<SendMessageInput>;
};

export type SetBudgetInput = {
  basedOn?: InputMaybe<BudgetInput>;
  budget: BudgetInput;
  run?: InputMaybe<Scalars['String']['input']>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
};

export type SetCapabilitiesInput = {
  capabilities: Array<CapabilityInput>;
};

export type SetSignInRulesInput = {
  basedOn?: InputMaybe<Array<SignInRuleInput>>;
  rules: Array<SignInRuleInput>;
};

export type SignInInput = {
  code: Scalars['String']['input'];
};

export type SignInRuleInput = {
  kind: SignInRuleKind;
  name: Scalars['String']['input'];
  role: Role;
};

export type SignInRuleKind =
  | 'DOMAIN'
  | 'GROUP';

export type SkipWebhookEventInput = {
  webhookId: Scalars['ID']['input'];
};

export type StageStatus =
  | 'CANCELLED'
  | 'FAILED'
  | 'PENDING'
  | 'RUNNING'
  | 'SKIPPED'
  | 'SUCCEEDED';

export type StartConversationInput = {
  attachments?: InputMaybe<Array<AttachmentInput>>;
  content: Scalars['String']['input'];
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  maxAgentTurns?: InputMaybe<Scalars['Int']['input']>;
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  participants: Array<Scalars['String']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
};

export type StartStageInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  followsStageId?: InputMaybe<Scalars['ID']['input']>;
  graceSeconds?: InputMaybe<Scalars['Float']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  needsApproval?: InputMaybe<Scalars['Boolean']['input']>;
  outerThreadId?: InputMaybe<Scalars['ID']['input']>;
  phase?: InputMaybe<Scalars['String']['input']>;
  quorum?: InputMaybe<Scalars['Int']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
  tasks: Array<TaskInput>;
  timeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
};

export type StartWorkflowInput = {
  attempt?: InputMaybe<Scalars['Int']['input']>;
  definition?: InputMaybe<Scalars['JSON']['input']>;
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  inputs?: InputMaybe<Scalars['JSON']['input']>;
  name: Scalars['String']['input'];
  outerThreadId?: InputMaybe<Scalars['ID']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
};

export type StepInput = {
  files?: InputMaybe<Array<Scalars['String']['input']>>;
  input?: InputMaybe<Scalars['String']['input']>;
  key: Scalars['String']['input'];
  kind?: InputMaybe<StepKind>;
  log?: InputMaybe<Scalars['Boolean']['input']>;
  output?: InputMaybe<Scalars['String']['input']>;
  outputAt?: InputMaybe<Scalars['Float']['input']>;
  status?: InputMaybe<StepStatus>;
  title?: InputMaybe<Scalars['String']['input']>;
};

export type StepKind =
  | 'DELETE'
  | 'EDIT'
  | 'EXECUTE'
  | 'FETCH'
  | 'MOVE'
  | 'OTHER'
  | 'READ'
  | 'SEARCH'
  | 'THINK';

export type StepStatus =
  | 'CANCELLED'
  | 'FAILED'
  | 'RUNNING'
  | 'SUCCEEDED';

export type StopReason =
  | 'ABORTED'
  | 'CLOSED'
  | 'RELEASED'
  | 'REMOVED'
  | 'RESOLVED'
  | 'RESTARTED';

export type TaskInput = {
  arguments?: InputMaybe<Scalars['JSON']['input']>;
  attachments?: InputMaybe<Array<AttachmentInput>>;
  budget?: InputMaybe<BudgetInput>;
  capability?: InputMaybe<Scalars['String']['input']>;
  child?: InputMaybe<Scalars['String']['input']>;
  content: Scalars['String']['input'];
  files?: InputMaybe<Array<Scalars['String']['input']>>;
  idleTimeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  maxQuestions?: InputMaybe<Scalars['Int']['input']>;
  maxRounds?: InputMaybe<Scalars['Int']['input']>;
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  outputSchema?: InputMaybe<Scalars['JSON']['input']>;
  retries?: InputMaybe<Scalars['Int']['input']>;
  reviewers?: InputMaybe<Array<Scalars['String']['input']>>;
  timeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  topics?: InputMaybe<Array<Scalars['String']['input']>>;
};

export type TestWebhookInput = {
  webhookId: Scalars['ID']['input'];
};

export type ThreadChange =
  | 'BUDGET_SET'
  | 'EXTENDED'
  | 'LANDING_ASKED'
  | 'PARTICIPANT_ADDED'
  | 'PARTICIPANT_REMOVED'
  | 'PAUSED'
  | 'REASSIGNED'
  | 'RESTARTED'
  | 'RESUMED'
  | 'REVIEW_ASKED';

export type ThreadFilter = {
  conversation?: InputMaybe<Scalars['Boolean']['input']>;
  imported?: InputMaybe<Scalars['Boolean']['input']>;
  needsPerson?: InputMaybe<Scalars['Boolean']['input']>;
  participant?: InputMaybe<Scalars['String']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
  stalled?: InputMaybe<Scalars['Boolean']['input']>;
  status?: InputMaybe<Array<ThreadStatus>>;
  waitingOn?: InputMaybe<Scalars['String']['input']>;
};

export type ThreadOutcome =
  | 'ABANDONED'
  | 'COMPLETED'
  | 'FAILED'
  | 'TIMEOUT';

export type ThreadState =
  | 'ENDED'
  | 'IN_REVIEW'
  | 'PAUSED'
  | 'QUEUED'
  | 'RUNNING'
  | 'WAITING';

export type ThreadStatus =
  | 'ABANDONED'
  | 'ACTIVE'
  | 'COMPLETED'
  | 'FAILED'
  | 'TIMEOUT';

export type TimeInterval =
  | 'DAY'
  | 'HOUR'
  | 'MONTH'
  | 'WEEK';

export type TurnEnding = {
  attemptId: Scalars['ID']['input'];
  confidence?: InputMaybe<Scalars['Float']['input']>;
  error?: InputMaybe<Scalars['String']['input']>;
  final?: InputMaybe<Scalars['Boolean']['input']>;
  keep?: InputMaybe<Scalars['Boolean']['input']>;
  missed?: InputMaybe<Scalars['Boolean']['input']>;
  release?: InputMaybe<Scalars['Boolean']['input']>;
  reply?: InputMaybe<Scalars['String']['input']>;
  retryAfterSeconds?: InputMaybe<Scalars['Float']['input']>;
  sources?: InputMaybe<Array<Scalars['String']['input']>>;
  turnId: Scalars['ID']['input'];
};

export type TurnKind =
  | 'CONSULTATION'
  | 'LANDING'
  | 'MESSAGE'
  | 'QUESTION'
  | 'REVISION'
  | 'TASK';

export type UpdateAgentInput = {
  basedOn?: InputMaybe<AgentBasisInput>;
  canSpawn?: InputMaybe<Scalars['Boolean']['input']>;
  capabilities?: InputMaybe<Array<CapabilityInput>>;
  concurrent?: InputMaybe<Scalars['Boolean']['input']>;
  description?: InputMaybe<Scalars['String']['input']>;
  grants?: InputMaybe<Array<Scalars['String']['input']>>;
  name: Scalars['String']['input'];
  unrestricted?: InputMaybe<Scalars['Boolean']['input']>;
};

export type UpdatePersonInput = {
  email?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
  role?: InputMaybe<Role>;
};

export type UpdateWebhookInput = {
  format?: InputMaybe<WebhookFormat>;
  kinds?: InputMaybe<Array<EventKind>>;
  label?: InputMaybe<Scalars['String']['input']>;
  paused?: InputMaybe<Scalars['Boolean']['input']>;
  url?: InputMaybe<Scalars['String']['input']>;
  webhookId: Scalars['ID']['input'];
};

export type UpdateWorkspaceInput = {
  basedOn?: InputMaybe<WorkspaceBasisInput>;
  dispatcher?: InputMaybe<Scalars['String']['input']>;
  prices?: InputMaybe<Array<PriceInput>>;
  requiredConsultants?: InputMaybe<Array<RequiredConsultantInput>>;
  runBudget?: InputMaybe<BudgetInput>;
  settings?: InputMaybe<WorkspaceSettingsInput>;
};

export type UsageFilter = {
  agent?: InputMaybe<Scalars['String']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
  since?: InputMaybe<Scalars['DateTime']['input']>;
  subThreads?: InputMaybe<Scalars['Boolean']['input']>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
};

export type UsageGrouping =
  | 'AGENT'
  | 'DAY'
  | 'MODEL'
  | 'RUN'
  | 'THREAD';

export type Verdict =
  | 'ACCEPT'
  | 'SEND_BACK';

export type WaitFilter = {
  forAsk?: InputMaybe<Scalars['Boolean']['input']>;
  run?: InputMaybe<Scalars['String']['input']>;
  threadId?: InputMaybe<Scalars['ID']['input']>;
  waiter?: InputMaybe<Scalars['String']['input']>;
  waitingOn?: InputMaybe<Scalars['String']['input']>;
};

export type WaitKind =
  | 'ASK'
  | 'REVIEW'
  | 'STAGE'
  | 'THREAD';

export type WaitOutcome =
  | 'INTERRUPTED'
  | 'READY'
  | 'TIMED_OUT';

export type WatchThreadInput = {
  threadId: Scalars['ID']['input'];
  watching?: InputMaybe<Scalars['Boolean']['input']>;
};

export type WebhookFormat =
  | 'JSON'
  | 'SLACK';

export type WebhookStatus =
  | 'ACTIVE'
  | 'DISABLED'
  | 'ENDED'
  | 'PAUSED';

export type WorkspaceBasisInput = {
  prices?: InputMaybe<Array<PriceInput>>;
  requiredConsultants?: InputMaybe<Array<RequiredConsultantInput>>;
  runBudget?: InputMaybe<BudgetInput>;
};

export type WorkspaceSettingsInput = {
  askExpirySeconds?: InputMaybe<Scalars['Float']['input']>;
  dispatcherEscalationSeconds?: InputMaybe<Scalars['Float']['input']>;
  highEscalationSeconds?: InputMaybe<Scalars['Float']['input']>;
  idleTimeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  leaseSeconds?: InputMaybe<Scalars['Float']['input']>;
  lowAskExpirySeconds?: InputMaybe<Scalars['Float']['input']>;
  mandatoryUncertainty?: InputMaybe<Scalars['Float']['input']>;
  maxAgentTurns?: InputMaybe<Scalars['Int']['input']>;
  maxDepth?: InputMaybe<Scalars['Int']['input']>;
  maxLapsedClaims?: InputMaybe<Scalars['Int']['input']>;
  maxLostAttempts?: InputMaybe<Scalars['Int']['input']>;
  maxQuestions?: InputMaybe<Scalars['Int']['input']>;
  maxRepeatedSteps?: InputMaybe<Scalars['Int']['input']>;
  maxWaitSeconds?: InputMaybe<Scalars['Float']['input']>;
  mediumEscalationSeconds?: InputMaybe<Scalars['Float']['input']>;
  onlineSeconds?: InputMaybe<Scalars['Float']['input']>;
  optionalUncertainty?: InputMaybe<Scalars['Float']['input']>;
  peopleAskExpirySeconds?: InputMaybe<Scalars['Float']['input']>;
  quotaBytes?: InputMaybe<Scalars['Float']['input']>;
  relaySeconds?: InputMaybe<Scalars['Float']['input']>;
  retentionSeconds?: InputMaybe<Scalars['Float']['input']>;
  stallSeconds?: InputMaybe<Scalars['Float']['input']>;
  timeoutSeconds?: InputMaybe<Scalars['Float']['input']>;
  unpricedDollarsPerMillion?: InputMaybe<Scalars['Float']['input']>;
  urgentEscalationSeconds?: InputMaybe<Scalars['Float']['input']>;
  waitSeconds?: InputMaybe<Scalars['Float']['input']>;
  workerLeaseSeconds?: InputMaybe<Scalars['Float']['input']>;
};

export type WaitForInboxQueryVariables = Exact<{
  seconds: Scalars['Float']['input'];
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type WaitForInboxQuery = { wait: { outcome: WaitOutcome } };

export type WaitForThreadQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  seconds: Scalars['Float']['input'];
}>;


export type WaitForThreadQuery = { wait: { outcome: WaitOutcome } };

export type WaitForAskQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  seconds: Scalars['Float']['input'];
}>;


export type WaitForAskQuery = { wait: { outcome: WaitOutcome } };

export type WaitForStageQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  seconds: Scalars['Float']['input'];
}>;


export type WaitForStageQuery = { wait: { outcome: WaitOutcome } };

export type TaskNewsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type TaskNewsQuery = { asks: { nodes: Array<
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
    > }, thread?: { status: ThreadStatus, state?: ThreadState | null, queuePosition?: number | null, notBefore?: string | null, notBeforeReason?: string | null, totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, child?:
      | { name: string, workers: Array<{ name: string }> }
      | { name: string }
     | null, attempts: Array<{ number: number, outcome?: AttemptOutcome | null, error?: string | null }>, pause?: { reason: PauseReason, since: string, explanation: string, by?:
        | { name: string }
        | { name: string }
       | null, thread?: { id: string } | null, ask?:
        | { id: string }
        | { id: string }
       | null } | null, run: { key: string, pause?: { reason: PauseReason } | null } } | null, events: { cursor: string, hasMore: boolean, nodes: Array<
      | { missed?: { sequence: number, content: string, from:
            | { name: string }
            | { name: string }
           } | null }
      | Record<PropertyKey, never>
    > } };

export type ServerTimeQueryVariables = Exact<{ [key: string]: never; }>;


export type ServerTimeQuery = { now: string };

export type LoggedStepFragment = { id: string, sequence: number, version: number, attempt: number, title: string, kind: StepKind, status: StepStatus, log: boolean, input?: string | null, output?: string | null, outputLength: number, files: Array<string>, startedAt: string, endedAt?: string | null, agent:
    | { name: string }
    | { name: string }
   };

export type StepCountQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type StepCountQuery = { thread?: { stepCount: number, stepVersion: number } | null };

export type LoggedStepsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type LoggedStepsQuery = { thread?: { steps: { nodes: Array<{ id: string, sequence: number, version: number, attempt: number, title: string, kind: StepKind, status: StepStatus, log: boolean, input?: string | null, output?: string | null, outputLength: number, files: Array<string>, startedAt: string, endedAt?: string | null, agent:
          | { name: string }
          | { name: string }
         }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } | null };

export type WaitForStepsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after: Scalars['Int']['input'];
  seconds: Scalars['Float']['input'];
}>;


export type WaitForStepsQuery = { wait: { outcome: WaitOutcome, steps: Array<{ id: string, sequence: number, version: number, attempt: number, title: string, kind: StepKind, status: StepStatus, log: boolean, input?: string | null, output?: string | null, outputLength: number, files: Array<string>, startedAt: string, endedAt?: string | null, agent:
        | { name: string }
        | { name: string }
       }> } };

type EventInFull_AgentEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, agent?: { name: string } | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type EventInFull_AskEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, ask?:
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

type EventInFull_DenialEvent_Fragment = { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type EventInFull_InboxEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, item?: { reason: InboxReason, lapsedClaims: number, taskFailed: boolean, recipient:
      | { name: string }
      | { name: string }
    , thread?: { id: string, title: string, error?: string | null } | null } | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type EventInFull_MessageEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
    , to?:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
     | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type EventInFull_StageEvent_Fragment = { id: string, kind: EventKind, cursor: string, at: string, stage?: { id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, run: { key: string } } | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type EventInFull_StorageEvent_Fragment = { reason: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type EventInFull_ThreadEvent_Fragment = { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, thread?: { title: string, status: ThreadStatus, result?: string | null, error?: string | null } | null, attempt?: { number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
      | { name: string }
      | { name: string }
     } | null, missed?: { content: string } | null, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

type EventInFull_WorkspaceEvent_Fragment = { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', name: string }
   | null };

export type EventInFullFragment =
  | EventInFull_AgentEvent_Fragment
  | EventInFull_AskEvent_Fragment
  | EventInFull_DenialEvent_Fragment
  | EventInFull_InboxEvent_Fragment
  | EventInFull_MessageEvent_Fragment
  | EventInFull_StageEvent_Fragment
  | EventInFull_StorageEvent_Fragment
  | EventInFull_ThreadEvent_Fragment
  | EventInFull_WorkspaceEvent_Fragment
;

export type ThreadsQueryVariables = Exact<{
  filter?: InputMaybe<ThreadFilter>;
  last: Scalars['Int']['input'];
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type ThreadsQuery = { threads: { nodes: Array<{ id: string, title: string, status: ThreadStatus, state?: ThreadState | null, progress?: number | null, inReview: boolean, stalledAt?: string | null, importedAt?: string | null, notBefore?: string | null, createdAt: string, updatedAt: string, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, parent:
        | { name: string }
        | { name: string }
      , child?:
        | { name: string }
        | { name: string }
       | null, waitingOn?:
        | { name: string }
        | { name: string }
       | null, run: { key: string } }>, pageInfo: { hasPreviousPage: boolean, startCursor?: string | null } } };

export type ThreadDetailsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ThreadDetailsQuery = { thread?: { stepCount: number, messageCount: number, createdAt: string, deadlineAt?: string | null, durationSeconds?: number | null, stalledAt?: string | null, sourceId?: string | null, importedAt?: string | null, state?: ThreadState | null, queuePosition?: number | null, notBefore?: string | null, notBeforeReason?: string | null, run: { key: string, pause?: { reason: PauseReason, since: string, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null, thread?: { id: string } | null, ask?:
          | { id: string }
          | { id: string }
         | null } | null, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null }, reviewers: Array<
      | { name: string }
      | { name: string }
    >, outerThread?: { id: string } | null, participants: Array<
      | { name: string }
      | { name: string }
    >, openQuestions: Array<{ __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
      , to?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, thread?: { id: string } | null }>, attempts: Array<{ number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
        | { name: string }
        | { name: string }
       }>, child?:
      | { name: string, workers: Array<{ name: string, startedAt: string, full: boolean }> }
      | { name: string }
     | null, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
        | { name: string }
        | { name: string }
       | null, thread?: { id: string } | null, ask?:
        | { id: string }
        | { id: string }
       | null } | null } | null };

type Decided_Consultation_Fragment = { __typename: 'Consultation', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
    | { name: string }
    | { name: string }
  , answeredBy?:
    | { name: string }
    | { name: string }
   | null };

type Decided_Question_Fragment = { __typename: 'Question', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
    | { name: string }
    | { name: string }
  , answeredBy?:
    | { name: string }
    | { name: string }
   | null };

export type DecidedFragment =
  | Decided_Consultation_Fragment
  | Decided_Question_Fragment
;

export type ThreadNotesQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  fromMessage?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ThreadNotesQuery = { thread?: { notes: { nodes: Array<{ afterMessage: number, kind: NoteKind, text: string, at: string, actor?:
          | { name: string }
          | { name: string }
         | null }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } | null };

export type ThreadDecisionsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type ThreadDecisionsQuery = { asks: { nodes: Array<
      | { __typename: 'Consultation', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
          | { name: string }
          | { name: string }
        , answeredBy?:
          | { name: string }
          | { name: string }
         | null }
      | { __typename: 'Question', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
          | { name: string }
          | { name: string }
        , answeredBy?:
          | { name: string }
          | { name: string }
         | null }
    >, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type StageApprovalQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type StageApprovalQuery = { stage?: { approval?:
      | { __typename: 'Consultation', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
          | { name: string }
          | { name: string }
        , answeredBy?:
          | { name: string }
          | { name: string }
         | null }
      | { __typename: 'Question', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
          | { name: string }
          | { name: string }
        , answeredBy?:
          | { name: string }
          | { name: string }
         | null }
     | null } | null };

export type AskOriginQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type AskOriginQuery = { ask?:
    | { sourceId?: string | null, importedAt?: string | null }
    | { sourceId?: string | null, importedAt?: string | null }
   | null };

export type InboxQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type InboxQuery = { inbox: { nodes: Array<{ id: string, reason: InboxReason, priority: Priority, event:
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
        | { id: string, kind: EventKind, cursor: string, at: string, item?: { reason: InboxReason, lapsedClaims: number, taskFailed: boolean, recipient:
              | { name: string }
              | { name: string }
            , thread?: { id: string, title: string, error?: string | null } | null } | null, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { id: string, kind: EventKind, cursor: string, at: string, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, ask?: { __typename: 'Question', id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
              , to?:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
               | null, answeredBy?:
                | { __typename: 'Agent', name: string }
                | { __typename: 'Person', name: string }
               | null, thread?: { id: string } | null } | null, from:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
            , to?:
              | { __typename: 'Agent', name: string }
              | { __typename: 'Person', name: string }
             | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, actor?:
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
        | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, thread?: { title: string, status: ThreadStatus, result?: string | null, error?: string | null } | null, attempt?: { number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
              | { name: string }
              | { name: string }
             } | null, missed?: { content: string } | null, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
        | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
            | { __typename: 'Agent', name: string }
            | { __typename: 'Person', name: string }
           | null }
       }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type WaitsQueryVariables = Exact<{
  filter?: InputMaybe<WaitFilter>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type WaitsQuery = { waits: { nodes: Array<{ kind: WaitKind, since: string, seenAt?: string | null, next: NextStep, nextAt?: string | null, explanation: string, waiter:
        | { name: string }
        | { name: string }
      , waitingOn?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null, ask?:
        | { id: string, question: string, needsApproval: boolean, status: AskStatus, causedBy?:
            | { id: string }
            | { id: string }
           | null }
        | { id: string, question: string, needsApproval: boolean, status: AskStatus, causedBy?:
            | { id: string }
            | { id: string }
           | null }
       | null, thread?: { id: string, title: string, state?: ThreadState | null, queuePosition?: number | null, notBefore?: string | null, notBeforeReason?: string | null, outerThread?: { id: string } | null, stage?: { id: string } | null, attempts: Array<{ number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
            | { name: string }
            | { name: string }
           }>, child?:
          | { name: string, workers: Array<{ name: string, startedAt: string, full: boolean }> }
          | { name: string }
         | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
            | { name: string }
            | { name: string }
           | null, thread?: { id: string } | null, ask?:
            | { id: string }
            | { id: string }
           | null } | null, run: { key: string, pause?: { reason: PauseReason } | null } } | null, stage?: { id: string, name: string, quorum: number, completedCount: number, pause?: { explanation: string } | null, outerThread?: { id: string } | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type TailSubscriptionVariables = Exact<{
  filter?: InputMaybe<EventFilter>;
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type TailSubscription = { events:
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
    | { id: string, kind: EventKind, cursor: string, at: string, item?: { reason: InboxReason, lapsedClaims: number, taskFailed: boolean, recipient:
          | { name: string }
          | { name: string }
        , thread?: { id: string, title: string, error?: string | null } | null } | null, actor?:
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
    | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, thread?: { title: string, status: ThreadStatus, result?: string | null, error?: string | null } | null, attempt?: { number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
          | { name: string }
          | { name: string }
         } | null, missed?: { content: string } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
   };

export type TailThreadSubscriptionVariables = Exact<{
  threadId: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type TailThreadSubscription = { events:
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
    | { id: string, kind: EventKind, cursor: string, at: string, item?: { reason: InboxReason, lapsedClaims: number, taskFailed: boolean, recipient:
          | { name: string }
          | { name: string }
        , thread?: { id: string, title: string, error?: string | null } | null } | null, actor?:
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
    | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, thread?: { title: string, status: ThreadStatus, result?: string | null, error?: string | null } | null, attempt?: { number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
          | { name: string }
          | { name: string }
         } | null, missed?: { content: string } | null, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
    | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
        | { __typename: 'Agent', name: string }
        | { __typename: 'Person', name: string }
       | null }
   };

export type AgentDetailsFragment = { grants?: Array<string> | null, canSpawn: boolean, concurrent: boolean, lastSeenAt?: string | null, retiredAt?: string | null, name: string, description?: string | null, online: boolean, activeThreadCount: number, registrar?:
    | { name: string }
    | { name: string }
   | null, workers: Array<{ name: string, startedAt: string, full: boolean }>, capabilities: Array<{ name: string, description?: string | null, inputSchema?: unknown | null, tags: Array<string> }> };

export type PersonDetailsFragment = { name: string, role: Role, createdAt: string, retiredAt?: string | null };

export type TokenDetailsFragment = { id: string, label?: string | null, createdAt: string, expiresAt?: string | null, revokedAt?: string | null, actor:
    | { name: string }
    | { name: string }
   };

export type WorkspaceDetailsFragment = { name: string, dispatcher?: { name: string } | null, requiredConsultants: Array<{ topic: string, agent: { name: string } }>, runBudget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, prices: Array<{ model: string, input: number, cached?: number | null, output: number }>, settings: { askExpirySeconds: number, dispatcherEscalationSeconds: number, highEscalationSeconds: number, idleTimeoutSeconds: number, leaseSeconds: number, lowAskExpirySeconds: number, mandatoryUncertainty: number, maxAgentTurns: number, maxDepth: number, maxLapsedClaims: number, maxLostAttempts: number, workerLeaseSeconds: number, maxQuestions: number, maxRepeatedSteps: number, maxWaitSeconds: number, mediumEscalationSeconds: number, onlineSeconds: number, retentionSeconds: number, quotaBytes: number, optionalUncertainty: number, peopleAskExpirySeconds: number, relaySeconds: number, stallSeconds: number, timeoutSeconds: number, unpricedDollarsPerMillion: number, urgentEscalationSeconds: number, waitSeconds: number } };

export type WhoAmIQueryVariables = Exact<{ [key: string]: never; }>;


export type WhoAmIQuery = { me:
    | { __typename: 'Agent', name: string }
    | { __typename: 'Person', role: Role, name: string }
  , workspace: { name: string } };

export type ReadAgentQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type ReadAgentQuery = { agent?: { grants?: Array<string> | null, canSpawn: boolean, concurrent: boolean, lastSeenAt?: string | null, retiredAt?: string | null, name: string, description?: string | null, online: boolean, activeThreadCount: number, registrar?:
      | { name: string }
      | { name: string }
     | null, workers: Array<{ name: string, startedAt: string, full: boolean }>, capabilities: Array<{ name: string, description?: string | null, inputSchema?: unknown | null, tags: Array<string> }> } | null };

export type AddAgentMutationVariables = Exact<{
  input: RegisterAgentInput;
}>;


export type AddAgentMutation = { registerAgent: { token: string, details: { id: string, label?: string | null, createdAt: string, expiresAt?: string | null, revokedAt?: string | null, actor:
        | { name: string }
        | { name: string }
       }, agent: { grants?: Array<string> | null, canSpawn: boolean, concurrent: boolean, lastSeenAt?: string | null, retiredAt?: string | null, name: string, description?: string | null, online: boolean, activeThreadCount: number, registrar?:
        | { name: string }
        | { name: string }
       | null, workers: Array<{ name: string, startedAt: string, full: boolean }>, capabilities: Array<{ name: string, description?: string | null, inputSchema?: unknown | null, tags: Array<string> }> } } };

export type RetireAgentMutationVariables = Exact<{
  input: RetireAgentInput;
}>;


export type RetireAgentMutation = { retireAgent: { agent: { grants?: Array<string> | null, canSpawn: boolean, concurrent: boolean, lastSeenAt?: string | null, retiredAt?: string | null, name: string, description?: string | null, online: boolean, activeThreadCount: number, registrar?:
        | { name: string }
        | { name: string }
       | null, workers: Array<{ name: string, startedAt: string, full: boolean }>, capabilities: Array<{ name: string, description?: string | null, inputSchema?: unknown | null, tags: Array<string> }> } } };

export type PeopleQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type PeopleQuery = { people: { nodes: Array<{ name: string, role: Role, createdAt: string, retiredAt?: string | null }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type AddPersonMutationVariables = Exact<{
  input: AddPersonInput;
}>;


export type AddPersonMutation = { addPerson: { token: string, person: { name: string, role: Role, createdAt: string, retiredAt?: string | null } } };

export type InvitePersonMutationVariables = Exact<{
  input: InvitePersonInput;
}>;


export type InvitePersonMutation = { invitePerson: { person: { name: string, role: Role, createdAt: string, retiredAt?: string | null } } };

export type SignInRulesQueryVariables = Exact<{ [key: string]: never; }>;


export type SignInRulesQuery = { signInRules: Array<{ kind: SignInRuleKind, name: string, role: Role }> };

export type SetSignInRulesMutationVariables = Exact<{
  input: SetSignInRulesInput;
}>;


export type SetSignInRulesMutation = { setSignInRules: { rules: Array<{ kind: SignInRuleKind, name: string, role: Role }> } };

export type UpdatePersonMutationVariables = Exact<{
  input: UpdatePersonInput;
}>;


export type UpdatePersonMutation = { updatePerson: { person: { name: string, role: Role, createdAt: string, retiredAt?: string | null } } };

export type RemovePersonMutationVariables = Exact<{
  input: RemovePersonInput;
}>;


export type RemovePersonMutation = { removePerson: { person: { name: string, role: Role, createdAt: string, retiredAt?: string | null } } };

export type TokensQueryVariables = Exact<{
  actor?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type TokensQuery = { tokens: { nodes: Array<{ id: string, label?: string | null, createdAt: string, expiresAt?: string | null, revokedAt?: string | null, actor:
        | { name: string }
        | { name: string }
       }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type IssueTokenMutationVariables = Exact<{
  input: IssueTokenInput;
}>;


export type IssueTokenMutation = { issueToken: { token: string, details: { id: string, label?: string | null, createdAt: string, expiresAt?: string | null, revokedAt?: string | null, actor:
        | { name: string }
        | { name: string }
       } } };

export type RevokeTokenMutationVariables = Exact<{
  input: RevokeTokenInput;
}>;


export type RevokeTokenMutation = { revokeToken: { details: { id: string, label?: string | null, createdAt: string, expiresAt?: string | null, revokedAt?: string | null, actor:
        | { name: string }
        | { name: string }
       } } };

export type ReadWorkspaceQueryVariables = Exact<{ [key: string]: never; }>;


export type ReadWorkspaceQuery = { workspace: { name: string, dispatcher?: { name: string } | null, requiredConsultants: Array<{ topic: string, agent: { name: string } }>, runBudget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, prices: Array<{ model: string, input: number, cached?: number | null, output: number }>, settings: { askExpirySeconds: number, dispatcherEscalationSeconds: number, highEscalationSeconds: number, idleTimeoutSeconds: number, leaseSeconds: number, lowAskExpirySeconds: number, mandatoryUncertainty: number, maxAgentTurns: number, maxDepth: number, maxLapsedClaims: number, maxLostAttempts: number, workerLeaseSeconds: number, maxQuestions: number, maxRepeatedSteps: number, maxWaitSeconds: number, mediumEscalationSeconds: number, onlineSeconds: number, retentionSeconds: number, quotaBytes: number, optionalUncertainty: number, peopleAskExpirySeconds: number, relaySeconds: number, stallSeconds: number, timeoutSeconds: number, unpricedDollarsPerMillion: number, urgentEscalationSeconds: number, waitSeconds: number } } };

export type CreateWorkspaceMutationVariables = Exact<{
  input: CreateWorkspaceInput;
}>;


export type CreateWorkspaceMutation = { createWorkspace: { token: string, workspace: { name: string } } };

export type UpdateWorkspaceMutationVariables = Exact<{
  input: UpdateWorkspaceInput;
}>;


export type UpdateWorkspaceMutation = { updateWorkspace: { workspace: { name: string, dispatcher?: { name: string } | null, requiredConsultants: Array<{ topic: string, agent: { name: string } }>, runBudget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, prices: Array<{ model: string, input: number, cached?: number | null, output: number }>, settings: { askExpirySeconds: number, dispatcherEscalationSeconds: number, highEscalationSeconds: number, idleTimeoutSeconds: number, leaseSeconds: number, lowAskExpirySeconds: number, mandatoryUncertainty: number, maxAgentTurns: number, maxDepth: number, maxLapsedClaims: number, maxLostAttempts: number, workerLeaseSeconds: number, maxQuestions: number, maxRepeatedSteps: number, maxWaitSeconds: number, mediumEscalationSeconds: number, onlineSeconds: number, retentionSeconds: number, quotaBytes: number, optionalUncertainty: number, peopleAskExpirySeconds: number, relaySeconds: number, stallSeconds: number, timeoutSeconds: number, unpricedDollarsPerMillion: number, urgentEscalationSeconds: number, waitSeconds: number } } } };

export type RunSummaryFragment = { workflow?: string | null, outcome?: RunOutcome | null, createdAt: string, key: string, threadCounts: Array<{ status: ThreadStatus, count: number }>, blockerCounts: Array<{ kind: BlockerKind, needsPerson: boolean, count: number }>, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null, thread?: { id: string } | null, ask?:
      | { id: string }
      | { id: string }
     | null } | null };

export type RunsQueryVariables = Exact<{
  last: Scalars['Int']['input'];
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type RunsQuery = { runs: { nodes: Array<{ workflow?: string | null, outcome?: RunOutcome | null, createdAt: string, key: string, threadCounts: Array<{ status: ThreadStatus, count: number }>, blockerCounts: Array<{ kind: BlockerKind, needsPerson: boolean, count: number }>, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null, thread?: { id: string } | null, ask?:
          | { id: string }
          | { id: string }
         | null } | null }>, pageInfo: { hasPreviousPage: boolean, startCursor?: string | null } } };

export type RunDetailsQueryVariables = Exact<{
  key: Scalars['String']['input'];
}>;


export type RunDetailsQuery = { run?: { inputs?: unknown | null, workflow?: string | null, outcome?: RunOutcome | null, createdAt: string, key: string, threadCounts: Array<{ status: ThreadStatus, count: number }>, blockerCounts: Array<{ kind: BlockerKind, needsPerson: boolean, count: number }>, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
        | { name: string }
        | { name: string }
       | null, thread?: { id: string } | null, ask?:
        | { id: string }
        | { id: string }
       | null } | null } | null };

export type StageInRunFragment = { replaced: boolean, needsApproval: boolean, startedAt?: string | null, id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, approval?:
    | { __typename: 'Consultation', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
        | { name: string }
        | { name: string }
      , answeredBy?:
        | { name: string }
        | { name: string }
       | null }
    | { __typename: 'Question', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
        | { name: string }
        | { name: string }
      , answeredBy?:
        | { name: string }
        | { name: string }
       | null }
   | null, outerThread?: { id: string } | null, run: { key: string } };

export type RunStagesQueryVariables = Exact<{
  key: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type RunStagesQuery = { stages: { nodes: Array<{ replaced: boolean, needsApproval: boolean, startedAt?: string | null, id: string, name: string, status: StageStatus, reason?: string | null, quorum: number, taskCount: number, completedCount: number, endedCount: number, finishedAt?: string | null, approval?:
        | { __typename: 'Consultation', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
            | { name: string }
            | { name: string }
          , answeredBy?:
            | { name: string }
            | { name: string }
           | null }
        | { __typename: 'Question', id: string, question: string, purpose?: AskPurpose | null, decision?: Decision | null, answer?: string | null, resolvedAt?: string | null, from:
            | { name: string }
            | { name: string }
          , answeredBy?:
            | { name: string }
            | { name: string }
           | null }
       | null, outerThread?: { id: string } | null, run: { key: string } }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type RunTaskFragment = { id: string, title: string, status: ThreadStatus, state?: ThreadState | null, stalledAt?: string | null, importedAt?: string | null, error?: string | null, reviewOfId?: string | null, child?:
    | { name: string }
    | { name: string }
   | null, stage?: { id: string } | null, outerThread?: { id: string } | null, totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, attempts: Array<{ number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
      | { name: string }
      | { name: string }
     }>, verdicts: Array<{ verdict?: Verdict | null, content: string, from:
      | { name: string }
      | { name: string }
     }> };

export type RunTasksQueryVariables = Exact<{
  key: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type RunTasksQuery = { threads: { nodes: Array<{ id: string, title: string, status: ThreadStatus, state?: ThreadState | null, stalledAt?: string | null, importedAt?: string | null, error?: string | null, reviewOfId?: string | null, child?:
        | { name: string }
        | { name: string }
       | null, stage?: { id: string } | null, outerThread?: { id: string } | null, totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, attempts: Array<{ number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
          | { name: string }
          | { name: string }
         }>, verdicts: Array<{ verdict?: Verdict | null, content: string, from:
          | { name: string }
          | { name: string }
         }> }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type RunAsksQueryVariables = Exact<{
  key: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type RunAsksQuery = { asks: { nodes: Array<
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
    >, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type ActiveTaskFragment = { id: string, title: string, state?: ThreadState | null, child?:
    | { online: boolean, name: string }
    | { name: string }
   | null, review?: { phase: ReviewPhase, resultId?: string | null, why?: string | null, reviewer?:
      | { __typename: 'Agent', name: string }
      | { __typename: 'Person', name: string }
     | null } | null };

export type RunActiveTasksQueryVariables = Exact<{
  key: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type RunActiveTasksQuery = { threads: { nodes: Array<{ id: string, title: string, state?: ThreadState | null, child?:
        | { online: boolean, name: string }
        | { name: string }
       | null, review?: { phase: ReviewPhase, resultId?: string | null, why?: string | null, reviewer?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type RunEventsQueryVariables = Exact<{
  key: Scalars['String']['input'];
  after: Scalars['Cursor']['input'];
}>;


export type RunEventsQuery = { events: { cursor: string, hasMore: boolean, nodes: Array<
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
      | { id: string, kind: EventKind, cursor: string, at: string, item?: { reason: InboxReason, lapsedClaims: number, taskFailed: boolean, recipient:
            | { name: string }
            | { name: string }
          , thread?: { id: string, title: string, error?: string | null } | null } | null, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { id: string, kind: EventKind, cursor: string, at: string, verdict?: { verdict?: Verdict | null } | null, message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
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
      | { threadId: string, change?: ThreadChange | null, id: string, kind: EventKind, cursor: string, at: string, task?: { reviewOfId?: string | null, child?:
            | { name: string }
            | { name: string }
           | null } | null, thread?: { title: string, status: ThreadStatus, result?: string | null, error?: string | null } | null, attempt?: { number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
            | { name: string }
            | { name: string }
           } | null, missed?: { content: string } | null, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
      | { summary: string, id: string, kind: EventKind, cursor: string, at: string, actor?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null }
    > } };

export type ResultInReviewQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ResultInReviewQuery = { thread?: { result?: string | null, review?: { resultId?: string | null } | null } | null };

export type SearchQueryVariables = Exact<{
  text: Scalars['String']['input'];
  filter?: InputMaybe<SearchFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type SearchQuery = { search: { nodes: Array<{ message?: { id: string, threadId: string, sequence: number, type: MessageType, content: string, progress?: number | null, attempt: number, keepOpen: boolean, metadata?: unknown | null, createdAt: string, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, ask?: { id: string } | null, attachments: Array<{ name: string, contentType: string, size: number, url: string }> } | null, consultation?: { __typename: 'Consultation', createdAt: string, type: ConsultationType, context?: string | null, id: string, status: AskStatus, question: string, priority: Priority, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, expiresAt: string, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, from:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
        , to?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', name: string }
          | { __typename: 'Person', name: string }
         | null, thread?: { id: string } | null } | null, excerpt: Array<{ text: string, matched: boolean }> }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type AmountsFragment = { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number };

export type BudgetLimitsFragment = { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null };

export type BudgetUsedFragment = { cost: number, tokens: number, steps: number, threads: number };

export type PauseDetailsFragment = { reason: PauseReason, since: string, explanation: string, by?:
    | { name: string }
    | { name: string }
   | null, thread?: { id: string } | null, ask?:
    | { id: string }
    | { id: string }
   | null };

export type HeldFragment = { notBefore?: string | null, notBeforeReason?: string | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null, thread?: { id: string } | null, ask?:
      | { id: string }
      | { id: string }
     | null } | null, run: { key: string, pause?: { reason: PauseReason } | null } };

export type ThreadSpendingFragment = { notBefore?: string | null, notBeforeReason?: string | null, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null, thread?: { id: string } | null, ask?:
      | { id: string }
      | { id: string }
     | null } | null, run: { key: string, pause?: { reason: PauseReason } | null } };

export type RunTotalsFragment = { key: string, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null, thread?: { id: string } | null, ask?:
      | { id: string }
      | { id: string }
     | null } | null };

export type ThreadSpendingQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ThreadSpendingQuery = { thread?: { id: string, notBefore?: string | null, notBeforeReason?: string | null, run: { key: string, pause?: { reason: PauseReason, since: string, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null, thread?: { id: string } | null, ask?:
          | { id: string }
          | { id: string }
         | null } | null, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null }, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
        | { name: string }
        | { name: string }
       | null, thread?: { id: string } | null, ask?:
        | { id: string }
        | { id: string }
       | null } | null } | null };

export type RunSpendingQueryVariables = Exact<{
  key: Scalars['String']['input'];
}>;


export type RunSpendingQuery = { run?: { key: string, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, pause?: { reason: PauseReason, since: string, explanation: string, by?:
        | { name: string }
        | { name: string }
       | null, thread?: { id: string } | null, ask?:
        | { id: string }
        | { id: string }
       | null } | null } | null };

export type UsageTotalQueryVariables = Exact<{
  filter?: InputMaybe<UsageFilter>;
}>;


export type UsageTotalQuery = { usageReport: { total: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } } };

export type UsageGroupsQueryVariables = Exact<{
  filter?: InputMaybe<UsageFilter>;
  by: UsageGrouping;
  timeZone?: InputMaybe<Scalars['String']['input']>;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type UsageGroupsQuery = { usageReport: { groups: { nodes: Array<{ label?: string | null, thread?: { id: string } | null, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } } };

export type SetBudgetMutationVariables = Exact<{
  input: SetBudgetInput;
}>;


export type SetBudgetMutation = { setBudget: { __typename: 'SetBudgetPayload' } };

export type PauseMutationVariables = Exact<{
  input: PauseInput;
}>;


export type PauseMutation = { pause: { __typename: 'PausePayload' } };

export type ResumeMutationVariables = Exact<{
  input: ResumeInput;
}>;


export type ResumeMutation = { resume: { __typename: 'ResumePayload' } };

export type TeamSettingQueryVariables = Exact<{ [key: string]: never; }>;


export type TeamSettingQuery = { workspace: { id: string }, workflows: { nodes: Array<{ name: string, nextRunAt?: string | null }> }, stages: { nodes: Array<{ run: { workflow?: string | null } }> } };

export type WorkflowDefinitionQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type WorkflowDefinitionQuery = { workflow?: { name: string, definition: unknown } | null };

export type SaveWorkflowMutationVariables = Exact<{
  input: SaveWorkflowInput;
}>;


export type SaveWorkflowMutation = { saveWorkflow: { workflow: { name: string, nextRunAt?: string | null } } };

export type DeleteWorkflowMutationVariables = Exact<{
  input: DeleteWorkflowInput;
}>;


export type DeleteWorkflowMutation = { deleteWorkflow: { name: string } };

export type RerunWorkflowMutationVariables = Exact<{
  input: RerunWorkflowInput;
}>;


export type RerunWorkflowMutation = { rerunWorkflow: { run: { key: string } } };

export type WebhookDetailsFragment = { id: string, label?: string | null, url: string, format: WebhookFormat, kinds?: Array<EventKind> | null, status: WebhookStatus, pendingCount: number, lagSeconds: number, failureCount: number, failingSince?: string | null, nextAttemptAt?: string | null, lastError?: string | null, lastErrorAt?: string | null, lastDeliveredAt?: string | null, skippedCount: number, previousSecretEndsAt?: string | null, createdAt: string, inbox?:
    | { name: string }
    | { name: string }
   | null, lastSkippedEvent?:
    | { id: string }
    | { id: string }
    | { id: string }
    | { id: string }
    | { id: string }
    | { id: string }
    | { id: string }
    | { id: string }
    | { id: string }
   | null };

export type WebhooksQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type WebhooksQuery = { webhooks: { nodes: Array<{ id: string, label?: string | null, url: string, format: WebhookFormat, kinds?: Array<EventKind> | null, status: WebhookStatus, pendingCount: number, lagSeconds: number, failureCount: number, failingSince?: string | null, nextAttemptAt?: string | null, lastError?: string | null, lastErrorAt?: string | null, lastDeliveredAt?: string | null, skippedCount: number, previousSecretEndsAt?: string | null, createdAt: string, inbox?:
        | { name: string }
        | { name: string }
       | null, lastSkippedEvent?:
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
       | null }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

export type WebhookQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type WebhookQuery = { webhook?: { id: string, label?: string | null, url: string, format: WebhookFormat, kinds?: Array<EventKind> | null, status: WebhookStatus, pendingCount: number, lagSeconds: number, failureCount: number, failingSince?: string | null, nextAttemptAt?: string | null, lastError?: string | null, lastErrorAt?: string | null, lastDeliveredAt?: string | null, skippedCount: number, previousSecretEndsAt?: string | null, createdAt: string, inbox?:
      | { name: string }
      | { name: string }
     | null, lastSkippedEvent?:
      | { id: string }
      | { id: string }
      | { id: string }
      | { id: string }
      | { id: string }
      | { id: string }
      | { id: string }
      | { id: string }
      | { id: string }
     | null } | null };

export type CreateWebhookMutationVariables = Exact<{
  input: CreateWebhookInput;
}>;


export type CreateWebhookMutation = { createWebhook: { secret: string, webhook: { id: string, label?: string | null, url: string, format: WebhookFormat, kinds?: Array<EventKind> | null, status: WebhookStatus, pendingCount: number, lagSeconds: number, failureCount: number, failingSince?: string | null, nextAttemptAt?: string | null, lastError?: string | null, lastErrorAt?: string | null, lastDeliveredAt?: string | null, skippedCount: number, previousSecretEndsAt?: string | null, createdAt: string, inbox?:
        | { name: string }
        | { name: string }
       | null, lastSkippedEvent?:
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
       | null } } };

export type UpdateWebhookMutationVariables = Exact<{
  input: UpdateWebhookInput;
}>;


export type UpdateWebhookMutation = { updateWebhook: { webhook: { id: string, label?: string | null, url: string, format: WebhookFormat, kinds?: Array<EventKind> | null, status: WebhookStatus, pendingCount: number, lagSeconds: number, failureCount: number, failingSince?: string | null, nextAttemptAt?: string | null, lastError?: string | null, lastErrorAt?: string | null, lastDeliveredAt?: string | null, skippedCount: number, previousSecretEndsAt?: string | null, createdAt: string, inbox?:
        | { name: string }
        | { name: string }
       | null, lastSkippedEvent?:
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
       | null } } };

export type RotateWebhookSecretMutationVariables = Exact<{
  input: RotateWebhookSecretInput;
}>;


export type RotateWebhookSecretMutation = { rotateWebhookSecret: { secret: string, webhook: { id: string, label?: string | null, url: string, format: WebhookFormat, kinds?: Array<EventKind> | null, status: WebhookStatus, pendingCount: number, lagSeconds: number, failureCount: number, failingSince?: string | null, nextAttemptAt?: string | null, lastError?: string | null, lastErrorAt?: string | null, lastDeliveredAt?: string | null, skippedCount: number, previousSecretEndsAt?: string | null, createdAt: string, inbox?:
        | { name: string }
        | { name: string }
       | null, lastSkippedEvent?:
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
       | null } } };

export type RetryWebhookMutationVariables = Exact<{
  input: RetryWebhookInput;
}>;


export type RetryWebhookMutation = { retryWebhook: { webhook: { id: string, label?: string | null, url: string, format: WebhookFormat, kinds?: Array<EventKind> | null, status: WebhookStatus, pendingCount: number, lagSeconds: number, failureCount: number, failingSince?: string | null, nextAttemptAt?: string | null, lastError?: string | null, lastErrorAt?: string | null, lastDeliveredAt?: string | null, skippedCount: number, previousSecretEndsAt?: string | null, createdAt: string, inbox?:
        | { name: string }
        | { name: string }
       | null, lastSkippedEvent?:
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
       | null } } };

export type SkipWebhookEventMutationVariables = Exact<{
  input: SkipWebhookEventInput;
}>;


export type SkipWebhookEventMutation = { skipWebhookEvent: { webhook: { id: string, label?: string | null, url: string, format: WebhookFormat, kinds?: Array<EventKind> | null, status: WebhookStatus, pendingCount: number, lagSeconds: number, failureCount: number, failingSince?: string | null, nextAttemptAt?: string | null, lastError?: string | null, lastErrorAt?: string | null, lastDeliveredAt?: string | null, skippedCount: number, previousSecretEndsAt?: string | null, createdAt: string, inbox?:
        | { name: string }
        | { name: string }
       | null, lastSkippedEvent?:
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
        | { id: string }
       | null } } };

export type TestWebhookMutationVariables = Exact<{
  input: TestWebhookInput;
}>;


export type TestWebhookMutation = { testWebhook: { delivered: boolean, error?: string | null } };

export type DeleteWebhookMutationVariables = Exact<{
  input: DeleteWebhookInput;
}>;


export type DeleteWebhookMutation = { deleteWebhook: { deletedId: string } };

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

export type AttemptFragment = { number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
    | { name: string }
    | { name: string }
   };

export type WorkerFragment = { name: string, startedAt: string, full: boolean };

export type StandingFragment = { state?: ThreadState | null, queuePosition?: number | null, attempts: Array<{ number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
      | { name: string }
      | { name: string }
     }>, child?:
    | { name: string, workers: Array<{ name: string, startedAt: string, full: boolean }> }
    | { name: string }
   | null };

export type ReassignThreadMutationVariables = Exact<{
  input: ReassignThreadInput;
}>;


export type ReassignThreadMutation = { reassignThread: { __typename: 'ReassignThreadPayload' } };

export type ExtendThreadMutationVariables = Exact<{
  input: ExtendThreadInput;
}>;


export type ExtendThreadMutation = { extendThread: { thread: { id: string, deadlineAt?: string | null, maxQuestions?: number | null } } };

export type RetentionReportFragment = { startedAt: string, dryRun: boolean, finished: boolean, error?: string | null, threads: number, consultations: number, stages: number, events: number, idempotencyKeys: number, bytes: number, archives: Array<string>, holds: Array<{ reason: HoldReason, explanation: string, threads: number, consultations: number, bytes: number, exampleId?: string | null }> };

export type RunRetentionMutationVariables = Exact<{
  input: RunRetentionInput;
}>;


export type RunRetentionMutation = { runRetention: { report: { startedAt: string, dryRun: boolean, finished: boolean, error?: string | null, threads: number, consultations: number, stages: number, events: number, idempotencyKeys: number, bytes: number, archives: Array<string>, holds: Array<{ reason: HoldReason, explanation: string, threads: number, consultations: number, bytes: number, exampleId?: string | null }> } } };

export type StorageQueryVariables = Exact<{
  first?: InputMaybe<Scalars['Int']['input']>;
}>;


export type StorageQuery = { storage: { usedBytes: number, quotaBytes: number, level: QuotaLevel, retentionSeconds: number, nextRetentionAt?: string | null, lastRetention?: { startedAt: string, dryRun: boolean, finished: boolean, error?: string | null, threads: number, consultations: number, stages: number, events: number, idempotencyKeys: number, bytes: number, archives: Array<string>, holds: Array<{ reason: HoldReason, explanation: string, threads: number, consultations: number, bytes: number, exampleId?: string | null }> } | null, largestThreads: Array<{ id: string, title: string, status: ThreadStatus, storedBytes: number, messageCount: number, completedAt?: string | null, run: { key: string } }> } };

export type DeleteThreadMutationVariables = Exact<{
  input: DeleteThreadInput;
}>;


export type DeleteThreadMutation = { deleteThread: { __typename: 'DeleteThreadPayload' } };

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
export const LoggedStepFragmentDoc = new TypedDocumentString(`
    fragment LoggedStep on Step {
  id
  sequence
  version
  attempt
  agent {
    name
  }
  title
  kind
  status
  log
  input
  output
  outputLength
  files
  startedAt
  endedAt
}
    `, {"fragmentName":"LoggedStep"}) as unknown as TypedDocumentString<LoggedStepFragment, unknown>;
export const ActorFragmentDoc = new TypedDocumentString(`
    fragment Actor on Actor {
  __typename
  name
}
    `, {"fragmentName":"Actor"}) as unknown as TypedDocumentString<ActorFragment, unknown>;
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
export const AttemptFragmentDoc = new TypedDocumentString(`
    fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}
    `, {"fragmentName":"Attempt"}) as unknown as TypedDocumentString<AttemptFragment, unknown>;
export const EventInFullFragmentDoc = new TypedDocumentString(`
    fragment EventInFull on Event {
  ...Event
  ... on ThreadEvent {
    thread {
      title
      status
      result
      error
    }
    attempt {
      ...Attempt
    }
    missed {
      content
    }
  }
  ... on InboxEvent {
    item {
      reason
      lapsedClaims
      taskFailed
      recipient {
        name
      }
      thread {
        id
        title
        error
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
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}`, {"fragmentName":"EventInFull"}) as unknown as TypedDocumentString<EventInFullFragment, unknown>;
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
export const AgentDetailsFragmentDoc = new TypedDocumentString(`
    fragment AgentDetails on Agent {
  ...Agent
  grants
  canSpawn
  concurrent
  lastSeenAt
  retiredAt
  registrar {
    name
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
}`, {"fragmentName":"AgentDetails"}) as unknown as TypedDocumentString<AgentDetailsFragment, unknown>;
export const PersonDetailsFragmentDoc = new TypedDocumentString(`
    fragment PersonDetails on Person {
  name
  role
  createdAt
  retiredAt
}
    `, {"fragmentName":"PersonDetails"}) as unknown as TypedDocumentString<PersonDetailsFragment, unknown>;
export const TokenDetailsFragmentDoc = new TypedDocumentString(`
    fragment TokenDetails on Token {
  id
  label
  createdAt
  expiresAt
  revokedAt
  actor {
    name
  }
}
    `, {"fragmentName":"TokenDetails"}) as unknown as TypedDocumentString<TokenDetailsFragment, unknown>;
export const BudgetLimitsFragmentDoc = new TypedDocumentString(`
    fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
    `, {"fragmentName":"BudgetLimits"}) as unknown as TypedDocumentString<BudgetLimitsFragment, unknown>;
export const WorkspaceDetailsFragmentDoc = new TypedDocumentString(`
    fragment WorkspaceDetails on Workspace {
  name
  dispatcher {
    name
  }
  requiredConsultants {
    topic
    agent {
      name
    }
  }
  runBudget {
    ...BudgetLimits
  }
  prices {
    model
    input
    cached
    output
  }
  settings {
    askExpirySeconds
    dispatcherEscalationSeconds
    highEscalationSeconds
    idleTimeoutSeconds
    leaseSeconds
    lowAskExpirySeconds
    mandatoryUncertainty
    maxAgentTurns
    maxDepth
    maxLapsedClaims
    maxLostAttempts
    workerLeaseSeconds
    maxQuestions
    maxRepeatedSteps
    maxWaitSeconds
    mediumEscalationSeconds
    onlineSeconds
    retentionSeconds
    quotaBytes
    optionalUncertainty
    peopleAskExpirySeconds
    relaySeconds
    stallSeconds
    timeoutSeconds
    unpricedDollarsPerMillion
    urgentEscalationSeconds
    waitSeconds
  }
}
    fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}`, {"fragmentName":"WorkspaceDetails"}) as unknown as TypedDocumentString<WorkspaceDetailsFragment, unknown>;
export const AmountsFragmentDoc = new TypedDocumentString(`
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
    `, {"fragmentName":"Amounts"}) as unknown as TypedDocumentString<AmountsFragment, unknown>;
export const BudgetUsedFragmentDoc = new TypedDocumentString(`
    fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
    `, {"fragmentName":"BudgetUsed"}) as unknown as TypedDocumentString<BudgetUsedFragment, unknown>;
export const PauseDetailsFragmentDoc = new TypedDocumentString(`
    fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
    `, {"fragmentName":"PauseDetails"}) as unknown as TypedDocumentString<PauseDetailsFragment, unknown>;
export const RunTotalsFragmentDoc = new TypedDocumentString(`
    fragment RunTotals on Run {
  key
  usage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
  pause {
    ...PauseDetails
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}`, {"fragmentName":"RunTotals"}) as unknown as TypedDocumentString<RunTotalsFragment, unknown>;
export const RunSummaryFragmentDoc = new TypedDocumentString(`
    fragment RunSummary on Run {
  ...RunTotals
  workflow
  outcome
  createdAt
  threadCounts {
    status
    count
  }
  blockerCounts {
    kind
    needsPerson
    count
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment RunTotals on Run {
  key
  usage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
  pause {
    ...PauseDetails
  }
}`, {"fragmentName":"RunSummary"}) as unknown as TypedDocumentString<RunSummaryFragment, unknown>;
export const DecidedFragmentDoc = new TypedDocumentString(`
    fragment Decided on Ask {
  __typename
  id
  question
  purpose
  decision
  answer
  resolvedAt
  from {
    name
  }
  answeredBy {
    name
  }
}
    `, {"fragmentName":"Decided"}) as unknown as TypedDocumentString<DecidedFragment, unknown>;
export const StageInRunFragmentDoc = new TypedDocumentString(`
    fragment StageInRun on Stage {
  ...Stage
  replaced
  needsApproval
  approval {
    ...Decided
  }
  startedAt
  outerThread {
    id
  }
}
    fragment Decided on Ask {
  __typename
  id
  question
  purpose
  decision
  answer
  resolvedAt
  from {
    name
  }
  answeredBy {
    name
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
}`, {"fragmentName":"StageInRun"}) as unknown as TypedDocumentString<StageInRunFragment, unknown>;
export const RunTaskFragmentDoc = new TypedDocumentString(`
    fragment RunTask on Thread {
  id
  title
  status
  state
  stalledAt
  importedAt
  error
  reviewOfId
  child {
    name
  }
  stage {
    id
  }
  outerThread {
    id
  }
  totalUsage {
    ...Amounts
  }
  attempts {
    ...Attempt
  }
  verdicts {
    verdict
    content
    from {
      name
    }
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}`, {"fragmentName":"RunTask"}) as unknown as TypedDocumentString<RunTaskFragment, unknown>;
export const ActiveTaskFragmentDoc = new TypedDocumentString(`
    fragment ActiveTask on Thread {
  id
  title
  state
  child {
    name
    ... on Agent {
      online
    }
  }
  review {
    phase
    resultId
    why
    reviewer {
      ...Actor
    }
  }
}
    fragment Actor on Actor {
  __typename
  name
}`, {"fragmentName":"ActiveTask"}) as unknown as TypedDocumentString<ActiveTaskFragment, unknown>;
export const HeldFragmentDoc = new TypedDocumentString(`
    fragment Held on Thread {
  pause {
    ...PauseDetails
  }
  notBefore
  notBeforeReason
  run {
    key
    pause {
      reason
    }
  }
}
    fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}`, {"fragmentName":"Held"}) as unknown as TypedDocumentString<HeldFragment, unknown>;
export const ThreadSpendingFragmentDoc = new TypedDocumentString(`
    fragment ThreadSpending on Thread {
  ...Held
  usage {
    ...Amounts
  }
  totalUsage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment Held on Thread {
  pause {
    ...PauseDetails
  }
  notBefore
  notBeforeReason
  run {
    key
    pause {
      reason
    }
  }
}`, {"fragmentName":"ThreadSpending"}) as unknown as TypedDocumentString<ThreadSpendingFragment, unknown>;
export const WebhookDetailsFragmentDoc = new TypedDocumentString(`
    fragment WebhookDetails on Webhook {
  id
  label
  url
  format
  kinds
  inbox {
    name
  }
  status
  pendingCount
  lagSeconds
  failureCount
  failingSince
  nextAttemptAt
  lastError
  lastErrorAt
  lastDeliveredAt
  skippedCount
  lastSkippedEvent {
    id
  }
  previousSecretEndsAt
  createdAt
}
    `, {"fragmentName":"WebhookDetails"}) as unknown as TypedDocumentString<WebhookDetailsFragment, unknown>;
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
export const WorkerFragmentDoc = new TypedDocumentString(`
    fragment Worker on Worker {
  name
  startedAt
  full
}
    `, {"fragmentName":"Worker"}) as unknown as TypedDocumentString<WorkerFragment, unknown>;
export const StandingFragmentDoc = new TypedDocumentString(`
    fragment Standing on Thread {
  state
  queuePosition
  attempts {
    ...Attempt
  }
  child {
    name
    ... on Agent {
      workers {
        ...Worker
      }
    }
  }
}
    fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}
fragment Worker on Worker {
  name
  startedAt
  full
}`, {"fragmentName":"Standing"}) as unknown as TypedDocumentString<StandingFragment, unknown>;
export const RetentionReportFragmentDoc = new TypedDocumentString(`
    fragment RetentionReport on RetentionReport {
  startedAt
  dryRun
  finished
  error
  threads
  consultations
  stages
  events
  idempotencyKeys
  bytes
  archives
  holds {
    reason
    explanation
    threads
    consultations
    bytes
    exampleId
  }
}
    `, {"fragmentName":"RetentionReport"}) as unknown as TypedDocumentString<RetentionReportFragment, unknown>;
export const WaitForInboxDocument = new TypedDocumentString(`
    query WaitForInbox($seconds: Float!, $after: Cursor) {
  wait: waitForInbox(seconds: $seconds, after: $after, first: 1) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<WaitForInboxQuery, WaitForInboxQueryVariables>;
export const WaitForThreadDocument = new TypedDocumentString(`
    query WaitForThread($id: ID!, $seconds: Float!) {
  wait: waitForThread(id: $id, seconds: $seconds) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<WaitForThreadQuery, WaitForThreadQueryVariables>;
export const WaitForAskDocument = new TypedDocumentString(`
    query WaitForAsk($id: ID!, $seconds: Float!) {
  wait: waitForAsk(id: $id, seconds: $seconds) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<WaitForAskQuery, WaitForAskQueryVariables>;
export const WaitForStageDocument = new TypedDocumentString(`
    query WaitForStage($id: ID!, $seconds: Float!) {
  wait: waitForStage(id: $id, seconds: $seconds) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<WaitForStageQuery, WaitForStageQueryVariables>;
export const TaskNewsDocument = new TypedDocumentString(`
    query TaskNews($id: ID!, $after: Cursor) {
  asks(filter: {threadId: $id, kind: CONSULTATION, needsPerson: true}, first: 20) {
    nodes {
      ...Ask
    }
  }
  thread(id: $id) {
    status
    state
    queuePosition
    ...Held
    totalUsage {
      ...Amounts
    }
    child {
      name
      ... on Agent {
        workers {
          name
        }
      }
    }
    attempts {
      number
      outcome
      error
    }
  }
  events(filter: {threadId: $id, kinds: [GUIDANCE_MISSED]}, after: $after) {
    cursor
    hasMore
    nodes {
      ... on ThreadEvent {
        missed {
          sequence
          content
          from {
            name
          }
        }
      }
    }
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment Held on Thread {
  pause {
    ...PauseDetails
  }
  notBefore
  notBeforeReason
  run {
    key
    pause {
      reason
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
}`) as unknown as TypedDocumentString<TaskNewsQuery, TaskNewsQueryVariables>;
export const ServerTimeDocument = new TypedDocumentString(`
    query ServerTime {
  now
}
    `) as unknown as TypedDocumentString<ServerTimeQuery, ServerTimeQueryVariables>;
export const StepCountDocument = new TypedDocumentString(`
    query StepCount($id: ID!) {
  thread(id: $id) {
    stepCount
    stepVersion
  }
}
    `) as unknown as TypedDocumentString<StepCountQuery, StepCountQueryVariables>;
export const LoggedStepsDocument = new TypedDocumentString(`
    query LoggedSteps($id: ID!, $after: String) {
  thread(id: $id) {
    steps(first: 100, after: $after) {
      nodes {
        ...LoggedStep
      }
      pageInfo {
        ...Page
      }
    }
  }
}
    fragment LoggedStep on Step {
  id
  sequence
  version
  attempt
  agent {
    name
  }
  title
  kind
  status
  log
  input
  output
  outputLength
  files
  startedAt
  endedAt
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<LoggedStepsQuery, LoggedStepsQueryVariables>;
export const WaitForStepsDocument = new TypedDocumentString(`
    query WaitForSteps($id: ID!, $after: Int!, $seconds: Float!) {
  wait: waitForSteps(id: $id, after: $after, first: 100, seconds: $seconds) {
    outcome
    steps {
      ...LoggedStep
    }
  }
}
    fragment LoggedStep on Step {
  id
  sequence
  version
  attempt
  agent {
    name
  }
  title
  kind
  status
  log
  input
  output
  outputLength
  files
  startedAt
  endedAt
}`) as unknown as TypedDocumentString<WaitForStepsQuery, WaitForStepsQueryVariables>;
export const ThreadsDocument = new TypedDocumentString(`
    query Threads($filter: ThreadFilter, $last: Int!, $before: String) {
  threads(filter: $filter, last: $last, before: $before) {
    nodes {
      id
      title
      status
      state
      progress
      inReview
      stalledAt
      importedAt
      notBefore
      usage {
        ...Amounts
      }
      createdAt
      updatedAt
      parent {
        name
      }
      child {
        name
      }
      waitingOn {
        name
      }
      run {
        key
      }
    }
    pageInfo {
      hasPreviousPage
      startCursor
    }
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}`) as unknown as TypedDocumentString<ThreadsQuery, ThreadsQueryVariables>;
export const ThreadDetailsDocument = new TypedDocumentString(`
    query ThreadDetails($id: ID!) {
  thread(id: $id) {
    ...Standing
    ...ThreadSpending
    run {
      ...RunTotals
    }
    stepCount
    reviewers {
      name
    }
    messageCount
    createdAt
    deadlineAt
    durationSeconds
    stalledAt
    sourceId
    importedAt
    outerThread {
      id
    }
    participants {
      name
    }
    openQuestions {
      ...Ask
    }
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment Held on Thread {
  pause {
    ...PauseDetails
  }
  notBefore
  notBeforeReason
  run {
    key
    pause {
      reason
    }
  }
}
fragment ThreadSpending on Thread {
  ...Held
  usage {
    ...Amounts
  }
  totalUsage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
}
fragment RunTotals on Run {
  key
  usage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
  pause {
    ...PauseDetails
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
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}
fragment Worker on Worker {
  name
  startedAt
  full
}
fragment Standing on Thread {
  state
  queuePosition
  attempts {
    ...Attempt
  }
  child {
    name
    ... on Agent {
      workers {
        ...Worker
      }
    }
  }
}`) as unknown as TypedDocumentString<ThreadDetailsQuery, ThreadDetailsQueryVariables>;
export const ThreadNotesDocument = new TypedDocumentString(`
    query ThreadNotes($id: ID!, $fromMessage: Int, $after: String) {
  thread(id: $id) {
    notes(fromMessage: $fromMessage, first: 500, after: $after) {
      nodes {
        afterMessage
        kind
        text
        at
        actor {
          name
        }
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
}`) as unknown as TypedDocumentString<ThreadNotesQuery, ThreadNotesQueryVariables>;
export const ThreadDecisionsDocument = new TypedDocumentString(`
    query ThreadDecisions($id: ID!, $after: String) {
  asks(
    filter: {threadId: $id, needsApproval: true, status: [ANSWERED]}
    first: 100
    after: $after
  ) {
    nodes {
      ...Decided
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Decided on Ask {
  __typename
  id
  question
  purpose
  decision
  answer
  resolvedAt
  from {
    name
  }
  answeredBy {
    name
  }
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ThreadDecisionsQuery, ThreadDecisionsQueryVariables>;
export const StageApprovalDocument = new TypedDocumentString(`
    query StageApproval($id: ID!) {
  stage(id: $id) {
    approval {
      ...Decided
    }
  }
}
    fragment Decided on Ask {
  __typename
  id
  question
  purpose
  decision
  answer
  resolvedAt
  from {
    name
  }
  answeredBy {
    name
  }
}`) as unknown as TypedDocumentString<StageApprovalQuery, StageApprovalQueryVariables>;
export const AskOriginDocument = new TypedDocumentString(`
    query AskOrigin($id: ID!) {
  ask(id: $id) {
    sourceId
    importedAt
  }
}
    `) as unknown as TypedDocumentString<AskOriginQuery, AskOriginQueryVariables>;
export const InboxDocument = new TypedDocumentString(`
    query Inbox($after: String) {
  inbox(first: 100, after: $after) {
    nodes {
      id
      reason
      priority
      event {
        ...EventInFull
        ... on MessageEvent {
          message {
            ask {
              ...Ask
            }
          }
        }
      }
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment EventInFull on Event {
  ...Event
  ... on ThreadEvent {
    thread {
      title
      status
      result
      error
    }
    attempt {
      ...Attempt
    }
    missed {
      content
    }
  }
  ... on InboxEvent {
    item {
      reason
      lapsedClaims
      taskFailed
      recipient {
        name
      }
      thread {
        id
        title
        error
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
fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}`) as unknown as TypedDocumentString<InboxQuery, InboxQueryVariables>;
export const WaitsDocument = new TypedDocumentString(`
    query Waits($filter: WaitFilter, $after: String) {
  waits(filter: $filter, first: 500, after: $after) {
    nodes {
      kind
      since
      seenAt
      next
      nextAt
      explanation
      waiter {
        name
      }
      waitingOn {
        __typename
        name
      }
      ask {
        id
        question
        needsApproval
        status
        causedBy {
          id
        }
      }
      thread {
        id
        title
        ...Standing
        ...Held
        outerThread {
          id
        }
        stage {
          id
        }
      }
      stage {
        id
        name
        quorum
        completedCount
        pause {
          explanation
        }
        outerThread {
          id
        }
      }
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment Held on Thread {
  pause {
    ...PauseDetails
  }
  notBefore
  notBeforeReason
  run {
    key
    pause {
      reason
    }
  }
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}
fragment Worker on Worker {
  name
  startedAt
  full
}
fragment Standing on Thread {
  state
  queuePosition
  attempts {
    ...Attempt
  }
  child {
    name
    ... on Agent {
      workers {
        ...Worker
      }
    }
  }
}`) as unknown as TypedDocumentString<WaitsQuery, WaitsQueryVariables>;
export const TailDocument = new TypedDocumentString(`
    subscription Tail($filter: EventFilter, $after: Cursor) {
  events(filter: $filter, after: $after) {
    ...EventInFull
  }
}
    fragment EventInFull on Event {
  ...Event
  ... on ThreadEvent {
    thread {
      title
      status
      result
      error
    }
    attempt {
      ...Attempt
    }
    missed {
      content
    }
  }
  ... on InboxEvent {
    item {
      reason
      lapsedClaims
      taskFailed
      recipient {
        name
      }
      thread {
        id
        title
        error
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
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}`) as unknown as TypedDocumentString<TailSubscription, TailSubscriptionVariables>;
export const TailThreadDocument = new TypedDocumentString(`
    subscription TailThread($threadId: ID!, $after: Cursor) {
  events: threadEvents(threadId: $threadId, after: $after) {
    ...EventInFull
  }
}
    fragment EventInFull on Event {
  ...Event
  ... on ThreadEvent {
    thread {
      title
      status
      result
      error
    }
    attempt {
      ...Attempt
    }
    missed {
      content
    }
  }
  ... on InboxEvent {
    item {
      reason
      lapsedClaims
      taskFailed
      recipient {
        name
      }
      thread {
        id
        title
        error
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
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}`) as unknown as TypedDocumentString<TailThreadSubscription, TailThreadSubscriptionVariables>;
export const WhoAmIDocument = new TypedDocumentString(`
    query WhoAmI {
  me {
    ...Actor
    ... on Person {
      role
    }
  }
  workspace {
    name
  }
}
    fragment Actor on Actor {
  __typename
  name
}`) as unknown as TypedDocumentString<WhoAmIQuery, WhoAmIQueryVariables>;
export const ReadAgentDocument = new TypedDocumentString(`
    query ReadAgent($name: String!) {
  agent(name: $name) {
    ...AgentDetails
  }
}
    fragment AgentDetails on Agent {
  ...Agent
  grants
  canSpawn
  concurrent
  lastSeenAt
  retiredAt
  registrar {
    name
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
}`) as unknown as TypedDocumentString<ReadAgentQuery, ReadAgentQueryVariables>;
export const AddAgentDocument = new TypedDocumentString(`
    mutation AddAgent($input: RegisterAgentInput!) {
  registerAgent(input: $input) {
    token
    details {
      ...TokenDetails
    }
    agent {
      ...AgentDetails
    }
  }
}
    fragment AgentDetails on Agent {
  ...Agent
  grants
  canSpawn
  concurrent
  lastSeenAt
  retiredAt
  registrar {
    name
  }
}
fragment TokenDetails on Token {
  id
  label
  createdAt
  expiresAt
  revokedAt
  actor {
    name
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
}`) as unknown as TypedDocumentString<AddAgentMutation, AddAgentMutationVariables>;
export const RetireAgentDocument = new TypedDocumentString(`
    mutation RetireAgent($input: RetireAgentInput!) {
  retireAgent(input: $input) {
    agent {
      ...AgentDetails
    }
  }
}
    fragment AgentDetails on Agent {
  ...Agent
  grants
  canSpawn
  concurrent
  lastSeenAt
  retiredAt
  registrar {
    name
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
}`) as unknown as TypedDocumentString<RetireAgentMutation, RetireAgentMutationVariables>;
export const PeopleDocument = new TypedDocumentString(`
    query People($after: String) {
  people(first: 500, after: $after) {
    nodes {
      ...PersonDetails
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment PersonDetails on Person {
  name
  role
  createdAt
  retiredAt
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<PeopleQuery, PeopleQueryVariables>;
export const AddPersonDocument = new TypedDocumentString(`
    mutation AddPerson($input: AddPersonInput!) {
  addPerson(input: $input) {
    token
    person {
      ...PersonDetails
    }
  }
}
    fragment PersonDetails on Person {
  name
  role
  createdAt
  retiredAt
}`) as unknown as TypedDocumentString<AddPersonMutation, AddPersonMutationVariables>;
export const InvitePersonDocument = new TypedDocumentString(`
    mutation InvitePerson($input: InvitePersonInput!) {
  invitePerson(input: $input) {
    person {
      ...PersonDetails
    }
  }
}
    fragment PersonDetails on Person {
  name
  role
  createdAt
  retiredAt
}`) as unknown as TypedDocumentString<InvitePersonMutation, InvitePersonMutationVariables>;
export const SignInRulesDocument = new TypedDocumentString(`
    query SignInRules {
  signInRules {
    kind
    name
    role
  }
}
    `) as unknown as TypedDocumentString<SignInRulesQuery, SignInRulesQueryVariables>;
export const SetSignInRulesDocument = new TypedDocumentString(`
    mutation SetSignInRules($input: SetSignInRulesInput!) {
  setSignInRules(input: $input) {
    rules {
      kind
      name
      role
    }
  }
}
    `) as unknown as TypedDocumentString<SetSignInRulesMutation, SetSignInRulesMutationVariables>;
export const UpdatePersonDocument = new TypedDocumentString(`
    mutation UpdatePerson($input: UpdatePersonInput!) {
  updatePerson(input: $input) {
    person {
      ...PersonDetails
    }
  }
}
    fragment PersonDetails on Person {
  name
  role
  createdAt
  retiredAt
}`) as unknown as TypedDocumentString<UpdatePersonMutation, UpdatePersonMutationVariables>;
export const RemovePersonDocument = new TypedDocumentString(`
    mutation RemovePerson($input: RemovePersonInput!) {
  removePerson(input: $input) {
    person {
      ...PersonDetails
    }
  }
}
    fragment PersonDetails on Person {
  name
  role
  createdAt
  retiredAt
}`) as unknown as TypedDocumentString<RemovePersonMutation, RemovePersonMutationVariables>;
export const TokensDocument = new TypedDocumentString(`
    query Tokens($actor: String, $after: String) {
  tokens(actor: $actor, first: 500, after: $after) {
    nodes {
      ...TokenDetails
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment TokenDetails on Token {
  id
  label
  createdAt
  expiresAt
  revokedAt
  actor {
    name
  }
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<TokensQuery, TokensQueryVariables>;
export const IssueTokenDocument = new TypedDocumentString(`
    mutation IssueToken($input: IssueTokenInput!) {
  issueToken(input: $input) {
    token
    details {
      ...TokenDetails
    }
  }
}
    fragment TokenDetails on Token {
  id
  label
  createdAt
  expiresAt
  revokedAt
  actor {
    name
  }
}`) as unknown as TypedDocumentString<IssueTokenMutation, IssueTokenMutationVariables>;
export const RevokeTokenDocument = new TypedDocumentString(`
    mutation RevokeToken($input: RevokeTokenInput!) {
  revokeToken(input: $input) {
    details {
      ...TokenDetails
    }
  }
}
    fragment TokenDetails on Token {
  id
  label
  createdAt
  expiresAt
  revokedAt
  actor {
    name
  }
}`) as unknown as TypedDocumentString<RevokeTokenMutation, RevokeTokenMutationVariables>;
export const ReadWorkspaceDocument = new TypedDocumentString(`
    query ReadWorkspace {
  workspace {
    ...WorkspaceDetails
  }
}
    fragment WorkspaceDetails on Workspace {
  name
  dispatcher {
    name
  }
  requiredConsultants {
    topic
    agent {
      name
    }
  }
  runBudget {
    ...BudgetLimits
  }
  prices {
    model
    input
    cached
    output
  }
  settings {
    askExpirySeconds
    dispatcherEscalationSeconds
    highEscalationSeconds
    idleTimeoutSeconds
    leaseSeconds
    lowAskExpirySeconds
    mandatoryUncertainty
    maxAgentTurns
    maxDepth
    maxLapsedClaims
    maxLostAttempts
    workerLeaseSeconds
    maxQuestions
    maxRepeatedSteps
    maxWaitSeconds
    mediumEscalationSeconds
    onlineSeconds
    retentionSeconds
    quotaBytes
    optionalUncertainty
    peopleAskExpirySeconds
    relaySeconds
    stallSeconds
    timeoutSeconds
    unpricedDollarsPerMillion
    urgentEscalationSeconds
    waitSeconds
  }
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}`) as unknown as TypedDocumentString<ReadWorkspaceQuery, ReadWorkspaceQueryVariables>;
export const CreateWorkspaceDocument = new TypedDocumentString(`
    mutation CreateWorkspace($input: CreateWorkspaceInput!) {
  createWorkspace(input: $input) {
    token
    workspace {
      name
    }
  }
}
    `) as unknown as TypedDocumentString<CreateWorkspaceMutation, CreateWorkspaceMutationVariables>;
export const UpdateWorkspaceDocument = new TypedDocumentString(`
    mutation UpdateWorkspace($input: UpdateWorkspaceInput!) {
  updateWorkspace(input: $input) {
    workspace {
      ...WorkspaceDetails
    }
  }
}
    fragment WorkspaceDetails on Workspace {
  name
  dispatcher {
    name
  }
  requiredConsultants {
    topic
    agent {
      name
    }
  }
  runBudget {
    ...BudgetLimits
  }
  prices {
    model
    input
    cached
    output
  }
  settings {
    askExpirySeconds
    dispatcherEscalationSeconds
    highEscalationSeconds
    idleTimeoutSeconds
    leaseSeconds
    lowAskExpirySeconds
    mandatoryUncertainty
    maxAgentTurns
    maxDepth
    maxLapsedClaims
    maxLostAttempts
    workerLeaseSeconds
    maxQuestions
    maxRepeatedSteps
    maxWaitSeconds
    mediumEscalationSeconds
    onlineSeconds
    retentionSeconds
    quotaBytes
    optionalUncertainty
    peopleAskExpirySeconds
    relaySeconds
    stallSeconds
    timeoutSeconds
    unpricedDollarsPerMillion
    urgentEscalationSeconds
    waitSeconds
  }
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}`) as unknown as TypedDocumentString<UpdateWorkspaceMutation, UpdateWorkspaceMutationVariables>;
export const RunsDocument = new TypedDocumentString(`
    query Runs($last: Int!, $before: String) {
  runs(last: $last, before: $before) {
    nodes {
      ...RunSummary
    }
    pageInfo {
      hasPreviousPage
      startCursor
    }
  }
}
    fragment RunSummary on Run {
  ...RunTotals
  workflow
  outcome
  createdAt
  threadCounts {
    status
    count
  }
  blockerCounts {
    kind
    needsPerson
    count
  }
}
fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment RunTotals on Run {
  key
  usage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
  pause {
    ...PauseDetails
  }
}`) as unknown as TypedDocumentString<RunsQuery, RunsQueryVariables>;
export const RunDetailsDocument = new TypedDocumentString(`
    query RunDetails($key: String!) {
  run(key: $key) {
    ...RunSummary
    inputs
  }
}
    fragment RunSummary on Run {
  ...RunTotals
  workflow
  outcome
  createdAt
  threadCounts {
    status
    count
  }
  blockerCounts {
    kind
    needsPerson
    count
  }
}
fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment RunTotals on Run {
  key
  usage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
  pause {
    ...PauseDetails
  }
}`) as unknown as TypedDocumentString<RunDetailsQuery, RunDetailsQueryVariables>;
export const RunStagesDocument = new TypedDocumentString(`
    query RunStages($key: String!, $after: String) {
  stages(run: $key, first: 200, after: $after) {
    nodes {
      ...StageInRun
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Decided on Ask {
  __typename
  id
  question
  purpose
  decision
  answer
  resolvedAt
  from {
    name
  }
  answeredBy {
    name
  }
}
fragment StageInRun on Stage {
  ...Stage
  replaced
  needsApproval
  approval {
    ...Decided
  }
  startedAt
  outerThread {
    id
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
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<RunStagesQuery, RunStagesQueryVariables>;
export const RunTasksDocument = new TypedDocumentString(`
    query RunTasks($key: String!, $after: String) {
  threads(filter: {run: $key}, first: 50, after: $after) {
    nodes {
      ...RunTask
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment RunTask on Thread {
  id
  title
  status
  state
  stalledAt
  importedAt
  error
  reviewOfId
  child {
    name
  }
  stage {
    id
  }
  outerThread {
    id
  }
  totalUsage {
    ...Amounts
  }
  attempts {
    ...Attempt
  }
  verdicts {
    verdict
    content
    from {
      name
    }
  }
}
fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}`) as unknown as TypedDocumentString<RunTasksQuery, RunTasksQueryVariables>;
export const RunAsksDocument = new TypedDocumentString(`
    query RunAsks($key: String!, $after: String) {
  asks(filter: {run: $key, status: [OPEN, ESCALATED]}, first: 100, after: $after) {
    nodes {
      ...Ask
    }
    pageInfo {
      ...Page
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
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<RunAsksQuery, RunAsksQueryVariables>;
export const RunActiveTasksDocument = new TypedDocumentString(`
    query RunActiveTasks($key: String!, $after: String) {
  threads(filter: {run: $key, status: [ACTIVE]}, first: 200, after: $after) {
    nodes {
      ...ActiveTask
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment ActiveTask on Thread {
  id
  title
  state
  child {
    name
    ... on Agent {
      online
    }
  }
  review {
    phase
    resultId
    why
    reviewer {
      ...Actor
    }
  }
}
fragment Actor on Actor {
  __typename
  name
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<RunActiveTasksQuery, RunActiveTasksQueryVariables>;
export const RunEventsDocument = new TypedDocumentString(`
    query RunEvents($key: String!, $after: Cursor!) {
  events(filter: {run: $key}, after: $after, first: 100) {
    nodes {
      ...EventInFull
      ... on ThreadEvent {
        task: thread {
          reviewOfId
          child {
            name
          }
        }
      }
      ... on MessageEvent {
        verdict: message {
          verdict
        }
      }
    }
    cursor
    hasMore
  }
}
    fragment EventInFull on Event {
  ...Event
  ... on ThreadEvent {
    thread {
      title
      status
      result
      error
    }
    attempt {
      ...Attempt
    }
    missed {
      content
    }
  }
  ... on InboxEvent {
    item {
      reason
      lapsedClaims
      taskFailed
      recipient {
        name
      }
      thread {
        id
        title
        error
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
fragment Attempt on Attempt {
  number
  worker
  startedAt
  endedAt
  outcome
  error
  agent {
    name
  }
}`) as unknown as TypedDocumentString<RunEventsQuery, RunEventsQueryVariables>;
export const ResultInReviewDocument = new TypedDocumentString(`
    query ResultInReview($id: ID!) {
  thread(id: $id) {
    result
    review {
      resultId
    }
  }
}
    `) as unknown as TypedDocumentString<ResultInReviewQuery, ResultInReviewQueryVariables>;
export const SearchDocument = new TypedDocumentString(`
    query Search($text: String!, $filter: SearchFilter, $first: Int, $after: String) {
  search(text: $text, filter: $filter, first: $first, after: $after) {
    nodes {
      message {
        ...Message
      }
      consultation {
        ...Ask
        createdAt
      }
      excerpt {
        text
        matched
      }
    }
    pageInfo {
      hasNextPage
      endCursor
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
}`) as unknown as TypedDocumentString<SearchQuery, SearchQueryVariables>;
export const ThreadSpendingDocument = new TypedDocumentString(`
    query ThreadSpending($id: ID!) {
  thread(id: $id) {
    id
    ...ThreadSpending
    run {
      ...RunTotals
    }
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment Held on Thread {
  pause {
    ...PauseDetails
  }
  notBefore
  notBeforeReason
  run {
    key
    pause {
      reason
    }
  }
}
fragment ThreadSpending on Thread {
  ...Held
  usage {
    ...Amounts
  }
  totalUsage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
}
fragment RunTotals on Run {
  key
  usage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
  pause {
    ...PauseDetails
  }
}`) as unknown as TypedDocumentString<ThreadSpendingQuery, ThreadSpendingQueryVariables>;
export const RunSpendingDocument = new TypedDocumentString(`
    query RunSpending($key: String!) {
  run(key: $key) {
    ...RunTotals
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment BudgetLimits on Budget {
  cost
  tokens
  steps
  threads
}
fragment BudgetUsed on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment PauseDetails on Pause {
  reason
  since
  explanation
  by {
    name
  }
  thread {
    id
  }
  ask {
    id
  }
}
fragment RunTotals on Run {
  key
  usage {
    ...Amounts
  }
  budget {
    ...BudgetLimits
  }
  budgetUsed {
    ...BudgetUsed
  }
  pause {
    ...PauseDetails
  }
}`) as unknown as TypedDocumentString<RunSpendingQuery, RunSpendingQueryVariables>;
export const UsageTotalDocument = new TypedDocumentString(`
    query UsageTotal($filter: UsageFilter) {
  usageReport(filter: $filter) {
    total {
      ...Amounts
    }
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}`) as unknown as TypedDocumentString<UsageTotalQuery, UsageTotalQueryVariables>;
export const UsageGroupsDocument = new TypedDocumentString(`
    query UsageGroups($filter: UsageFilter, $by: UsageGrouping!, $timeZone: String, $first: Int!, $after: String) {
  usageReport(filter: $filter) {
    groups(by: $by, timeZone: $timeZone, first: $first, after: $after) {
      nodes {
        label
        thread {
          id
        }
        usage {
          ...Amounts
        }
      }
      pageInfo {
        ...Page
      }
    }
  }
}
    fragment Amounts on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<UsageGroupsQuery, UsageGroupsQueryVariables>;
export const SetBudgetDocument = new TypedDocumentString(`
    mutation SetBudget($input: SetBudgetInput!) {
  setBudget(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<SetBudgetMutation, SetBudgetMutationVariables>;
export const PauseDocument = new TypedDocumentString(`
    mutation Pause($input: PauseInput!) {
  pause(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<PauseMutation, PauseMutationVariables>;
export const ResumeDocument = new TypedDocumentString(`
    mutation Resume($input: ResumeInput!) {
  resume(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<ResumeMutation, ResumeMutationVariables>;
export const TeamSettingDocument = new TypedDocumentString(`
    query TeamSetting {
  workspace {
    id
  }
  workflows(first: 200) {
    nodes {
      name
      nextRunAt
    }
  }
  stages(status: [PENDING, RUNNING], first: 500) {
    nodes {
      run {
        workflow
      }
    }
  }
}
    `) as unknown as TypedDocumentString<TeamSettingQuery, TeamSettingQueryVariables>;
export const WorkflowDefinitionDocument = new TypedDocumentString(`
    query WorkflowDefinition($name: String!) {
  workflow(name: $name) {
    name
    definition
  }
}
    `) as unknown as TypedDocumentString<WorkflowDefinitionQuery, WorkflowDefinitionQueryVariables>;
export const SaveWorkflowDocument = new TypedDocumentString(`
    mutation SaveWorkflow($input: SaveWorkflowInput!) {
  saveWorkflow(input: $input) {
    workflow {
      name
      nextRunAt
    }
  }
}
    `) as unknown as TypedDocumentString<SaveWorkflowMutation, SaveWorkflowMutationVariables>;
export const DeleteWorkflowDocument = new TypedDocumentString(`
    mutation DeleteWorkflow($input: DeleteWorkflowInput!) {
  deleteWorkflow(input: $input) {
    name
  }
}
    `) as unknown as TypedDocumentString<DeleteWorkflowMutation, DeleteWorkflowMutationVariables>;
export const RerunWorkflowDocument = new TypedDocumentString(`
    mutation RerunWorkflow($input: RerunWorkflowInput!) {
  rerunWorkflow(input: $input) {
    run {
      key
    }
  }
}
    `) as unknown as TypedDocumentString<RerunWorkflowMutation, RerunWorkflowMutationVariables>;
export const WebhooksDocument = new TypedDocumentString(`
    query Webhooks($after: String) {
  webhooks(after: $after) {
    nodes {
      ...WebhookDetails
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment WebhookDetails on Webhook {
  id
  label
  url
  format
  kinds
  inbox {
    name
  }
  status
  pendingCount
  lagSeconds
  failureCount
  failingSince
  nextAttemptAt
  lastError
  lastErrorAt
  lastDeliveredAt
  skippedCount
  lastSkippedEvent {
    id
  }
  previousSecretEndsAt
  createdAt
}`) as unknown as TypedDocumentString<WebhooksQuery, WebhooksQueryVariables>;
export const WebhookDocument = new TypedDocumentString(`
    query Webhook($id: ID!) {
  webhook(id: $id) {
    ...WebhookDetails
  }
}
    fragment WebhookDetails on Webhook {
  id
  label
  url
  format
  kinds
  inbox {
    name
  }
  status
  pendingCount
  lagSeconds
  failureCount
  failingSince
  nextAttemptAt
  lastError
  lastErrorAt
  lastDeliveredAt
  skippedCount
  lastSkippedEvent {
    id
  }
  previousSecretEndsAt
  createdAt
}`) as unknown as TypedDocumentString<WebhookQuery, WebhookQueryVariables>;
export const CreateWebhookDocument = new TypedDocumentString(`
    mutation CreateWebhook($input: CreateWebhookInput!) {
  createWebhook(input: $input) {
    secret
    webhook {
      ...WebhookDetails
    }
  }
}
    fragment WebhookDetails on Webhook {
  id
  label
  url
  format
  kinds
  inbox {
    name
  }
  status
  pendingCount
  lagSeconds
  failureCount
  failingSince
  nextAttemptAt
  lastError
  lastErrorAt
  lastDeliveredAt
  skippedCount
  lastSkippedEvent {
    id
  }
  previousSecretEndsAt
  createdAt
}`) as unknown as TypedDocumentString<CreateWebhookMutation, CreateWebhookMutationVariables>;
export const UpdateWebhookDocument = new TypedDocumentString(`
    mutation UpdateWebhook($input: UpdateWebhookInput!) {
  updateWebhook(input: $input) {
    webhook {
      ...WebhookDetails
    }
  }
}
    fragment WebhookDetails on Webhook {
  id
  label
  url
  format
  kinds
  inbox {
    name
  }
  status
  pendingCount
  lagSeconds
  failureCount
  failingSince
  nextAttemptAt
  lastError
  lastErrorAt
  lastDeliveredAt
  skippedCount
  lastSkippedEvent {
    id
  }
  previousSecretEndsAt
  createdAt
}`) as unknown as TypedDocumentString<UpdateWebhookMutation, UpdateWebhookMutationVariables>;
export const RotateWebhookSecretDocument = new TypedDocumentString(`
    mutation RotateWebhookSecret($input: RotateWebhookSecretInput!) {
  rotateWebhookSecret(input: $input) {
    secret
    webhook {
      ...WebhookDetails
    }
  }
}
    fragment WebhookDetails on Webhook {
  id
  label
  url
  format
  kinds
  inbox {
    name
  }
  status
  pendingCount
  lagSeconds
  failureCount
  failingSince
  nextAttemptAt
  lastError
  lastErrorAt
  lastDeliveredAt
  skippedCount
  lastSkippedEvent {
    id
  }
  previousSecretEndsAt
  createdAt
}`) as unknown as TypedDocumentString<RotateWebhookSecretMutation, RotateWebhookSecretMutationVariables>;
export const RetryWebhookDocument = new TypedDocumentString(`
    mutation RetryWebhook($input: RetryWebhookInput!) {
  retryWebhook(input: $input) {
    webhook {
      ...WebhookDetails
    }
  }
}
    fragment WebhookDetails on Webhook {
  id
  label
  url
  format
  kinds
  inbox {
    name
  }
  status
  pendingCount
  lagSeconds
  failureCount
  failingSince
  nextAttemptAt
  lastError
  lastErrorAt
  lastDeliveredAt
  skippedCount
  lastSkippedEvent {
    id
  }
  previousSecretEndsAt
  createdAt
}`) as unknown as TypedDocumentString<RetryWebhookMutation, RetryWebhookMutationVariables>;
export const SkipWebhookEventDocument = new TypedDocumentString(`
    mutation SkipWebhookEvent($input: SkipWebhookEventInput!) {
  skipWebhookEvent(input: $input) {
    webhook {
      ...WebhookDetails
    }
  }
}
    fragment WebhookDetails on Webhook {
  id
  label
  url
  format
  kinds
  inbox {
    name
  }
  status
  pendingCount
  lagSeconds
  failureCount
  failingSince
  nextAttemptAt
  lastError
  lastErrorAt
  lastDeliveredAt
  skippedCount
  lastSkippedEvent {
    id
  }
  previousSecretEndsAt
  createdAt
}`) as unknown as TypedDocumentString<SkipWebhookEventMutation, SkipWebhookEventMutationVariables>;
export const TestWebhookDocument = new TypedDocumentString(`
    mutation TestWebhook($input: TestWebhookInput!) {
  testWebhook(input: $input) {
    delivered
    error
  }
}
    `) as unknown as TypedDocumentString<TestWebhookMutation, TestWebhookMutationVariables>;
export const DeleteWebhookDocument = new TypedDocumentString(`
    mutation DeleteWebhook($input: DeleteWebhookInput!) {
  deleteWebhook(input: $input) {
    deletedId
  }
}
    `) as unknown as TypedDocumentString<DeleteWebhookMutation, DeleteWebhookMutationVariables>;
export const ReassignThreadDocument = new TypedDocumentString(`
    mutation ReassignThread($input: ReassignThreadInput!) {
  reassignThread(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<ReassignThreadMutation, ReassignThreadMutationVariables>;
export const ExtendThreadDocument = new TypedDocumentString(`
    mutation ExtendThread($input: ExtendThreadInput!) {
  extendThread(input: $input) {
    thread {
      id
      deadlineAt
      maxQuestions
    }
  }
}
    `) as unknown as TypedDocumentString<ExtendThreadMutation, ExtendThreadMutationVariables>;
export const RunRetentionDocument = new TypedDocumentString(`
    mutation RunRetention($input: RunRetentionInput!) {
  runRetention(input: $input) {
    report {
      ...RetentionReport
    }
  }
}
    fragment RetentionReport on RetentionReport {
  startedAt
  dryRun
  finished
  error
  threads
  consultations
  stages
  events
  idempotencyKeys
  bytes
  archives
  holds {
    reason
    explanation
    threads
    consultations
    bytes
    exampleId
  }
}`) as unknown as TypedDocumentString<RunRetentionMutation, RunRetentionMutationVariables>;
export const StorageDocument = new TypedDocumentString(`
    query Storage($first: Int) {
  storage {
    usedBytes
    quotaBytes
    level
    retentionSeconds
    nextRetentionAt
    lastRetention {
      ...RetentionReport
    }
    largestThreads(first: $first) {
      id
      title
      status
      storedBytes
      messageCount
      completedAt
      run {
        key
      }
    }
  }
}
    fragment RetentionReport on RetentionReport {
  startedAt
  dryRun
  finished
  error
  threads
  consultations
  stages
  events
  idempotencyKeys
  bytes
  archives
  holds {
    reason
    explanation
    threads
    consultations
    bytes
    exampleId
  }
}`) as unknown as TypedDocumentString<StorageQuery, StorageQueryVariables>;
export const DeleteThreadDocument = new TypedDocumentString(`
    mutation DeleteThread($input: DeleteThreadInput!) {
  deleteThread(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<DeleteThreadMutation, DeleteThreadMutationVariables>;