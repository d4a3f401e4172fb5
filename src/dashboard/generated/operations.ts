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

/** An enum describing what kind of type a given `__Type` is. */
export type __TypeKind =
  /** Indicates this type is a scalar. */
  | 'SCALAR'
  /** Indicates this type is an object. `fields` and `interfaces` are valid fields. */
  | 'OBJECT'
  /** Indicates this type is an interface. `fields`, `interfaces`, and `possibleTypes` are valid fields. */
  | 'INTERFACE'
  /** Indicates this type is a union. `possibleTypes` is a valid field. */
  | 'UNION'
  /** Indicates this type is an enum. `enumValues` is a valid field. */
  | 'ENUM'
  /** Indicates this type is an input object. `inputFields` is a valid field. */
  | 'INPUT_OBJECT'
  /** Indicates this type is a list. `ofType` is a valid field. */
  | 'LIST'
  /** Indicates this type is a non-null. `ofType` is a valid field. */
  | 'NON_NULL';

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

export type AgentProfileFragment = { __typename: 'Agent', description?: string | null, online: boolean, lastSeenAt?: string | null, activeThreadCount: number, canSpawn: boolean, concurrent: boolean, grants?: Array<string> | null, plainText: boolean, id: string, name: string, workers: Array<{ name: string, startedAt: string, full: boolean }>, registrar?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, capabilities: Array<{ id: string, name: string, description?: string | null, tags: Array<string>, tools: Array<string>, inputSchema?: unknown | null }> };

export type PersonFragment = { __typename: 'Person', role: Role, createdAt: string, id: string, name: string };

export type TokenFragment = { id: string, label?: string | null, createdAt: string, expiresAt?: string | null, revokedAt?: string | null, actor:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   };

export type AgentsQueryVariables = Exact<{
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type AgentsQuery = { page: { nodes: Array<{ __typename: 'Agent', description?: string | null, online: boolean, lastSeenAt?: string | null, activeThreadCount: number, canSpawn: boolean, concurrent: boolean, grants?: Array<string> | null, plainText: boolean, id: string, name: string, workers: Array<{ name: string, startedAt: string, full: boolean }>, registrar?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, capabilities: Array<{ id: string, name: string, description?: string | null, tags: Array<string>, tools: Array<string>, inputSchema?: unknown | null }> }>, pageInfo: { startCursor?: string | null, hasPreviousPage: boolean } } };

export type PeopleQueryVariables = Exact<{
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type PeopleQuery = { page: { nodes: Array<{ __typename: 'Person', role: Role, createdAt: string, id: string, name: string }>, pageInfo: { startCursor?: string | null, hasPreviousPage: boolean } } };

export type TokensQueryVariables = Exact<{
  actor?: InputMaybe<Scalars['String']['input']>;
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type TokensQuery = { page: { nodes: Array<{ id: string, label?: string | null, createdAt: string, expiresAt?: string | null, revokedAt?: string | null, actor:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       }>, pageInfo: { startCursor?: string | null, hasPreviousPage: boolean } } };

export type WorkspaceQueryVariables = Exact<{ [key: string]: never; }>;


export type WorkspaceQuery = { workspace: { dispatcher?: { name: string } | null, requiredConsultants: Array<{ topic: string, agent: { name: string } }> }, settings?: { fields?: Array<{ name: string, description?: string | null, type: { name?: string | null, ofType?: { name?: string | null } | null } }> | null } | null };

export type DependentsQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type DependentsQuery = { dependents: { tasks: number, delegated: number, asks: number, reviews: number, spawned: Array<{ name: string, tasks: number }> } };

export type UpdateAgentMutationVariables = Exact<{
  input: UpdateAgentInput;
}>;


export type UpdateAgentMutation = { updateAgent: { __typename: 'UpdateAgentPayload' } };

export type RegisterAgentMutationVariables = Exact<{
  input: RegisterAgentInput;
}>;


export type RegisterAgentMutation = { registerAgent: { token: string, agent: { __typename: 'Agent', plainText: boolean, id: string, name: string } } };

export type AddPersonMutationVariables = Exact<{
  input: AddPersonInput;
}>;


export type AddPersonMutation = { addPerson: { token: string, person: { __typename: 'Person', id: string, name: string } } };

export type UpdatePersonMutationVariables = Exact<{
  input: UpdatePersonInput;
}>;


export type UpdatePersonMutation = { updatePerson: { __typename: 'UpdatePersonPayload' } };

export type RemovePersonMutationVariables = Exact<{
  input: RemovePersonInput;
}>;


export type RemovePersonMutation = { removePerson: { __typename: 'RemovePersonPayload' } };

export type IssueTokenMutationVariables = Exact<{
  input: IssueTokenInput;
}>;


export type IssueTokenMutation = { issueToken: { token: string, details: { actor:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       } } };

export type RevokeTokenMutationVariables = Exact<{
  input: RevokeTokenInput;
}>;


export type RevokeTokenMutation = { revokeToken: { __typename: 'RevokeTokenPayload' } };

export type UpdateWorkspaceMutationVariables = Exact<{
  input: UpdateWorkspaceInput;
}>;


export type UpdateWorkspaceMutation = { updateWorkspace: { __typename: 'UpdateWorkspacePayload' } };

export type FileFragment = { id: string, name: string, contentType: string, size: number, url: string };

type AskState_Consultation_Fragment = { __typename: 'Consultation', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
      | { name: string }
      | { name: string }
     | null } | null, thread?: { state?: ThreadState | null } | null, from:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , to?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, answeredBy?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

type AskState_Question_Fragment = { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
      | { name: string }
      | { name: string }
     | null } | null, thread?: { state?: ThreadState | null } | null, from:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , to?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, answeredBy?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

export type AskStateFragment =
  | AskState_Consultation_Fragment
  | AskState_Question_Fragment
;

type AskDetail_Consultation_Fragment = { __typename: 'Consultation', type: ConsultationType, context?: string | null, broadcastId?: string | null, id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, broadcast?: { count: number, answeredCount: number, approvedCount: number, rejectedCount: number, status: AskStatus, decision?: Decision | null } | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
    | { id: string }
    | { id: string }
   | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
      | { name: string }
      | { name: string }
     | null } | null, from:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , to?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, answeredBy?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

type AskDetail_Question_Fragment = { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { type: MessageType, sequence: number, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }> }, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
    | { id: string }
    | { id: string }
   | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
      | { name: string }
      | { name: string }
     | null } | null, from:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , to?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, answeredBy?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

export type AskDetailFragment =
  | AskDetail_Consultation_Fragment
  | AskDetail_Question_Fragment
;

export type OnwardFragment = { more: boolean, next?: string | null };

export type EscalatedAsksQueryVariables = Exact<{
  after?: InputMaybe<Scalars['String']['input']>;
  first: Scalars['Int']['input'];
}>;


export type EscalatedAsksQuery = { now: string, askCount: number, asks: { nodes: Array<
      | { __typename: 'Consultation', type: ConsultationType, context?: string | null, broadcastId?: string | null, id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, broadcast?: { count: number, answeredCount: number, approvedCount: number, rejectedCount: number, status: AskStatus, decision?: Decision | null } | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
          | { id: string }
          | { id: string }
         | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
      | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { type: MessageType, sequence: number, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }> }, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
          | { id: string }
          | { id: string }
         | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
    >, pageInfo: { more: boolean, next?: string | null } } };

export type NoticeFragment = { id: string, reason: InboxReason, event:
    | { __typename: 'AgentEvent', at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'AskEvent', at: string, ask?:
        | { __typename: 'Consultation', id: string, status: AskStatus, decision?: Decision | null, from:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
          , thread?: { id: string, title: string } | null }
        | { __typename: 'Question', id: string, status: AskStatus, decision?: Decision | null, from:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
          , thread?: { id: string, title: string } | null }
       | null, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'DenialEvent', at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'InboxEvent', at: string, item?: { reason: InboxReason, lapsedClaims: number, taskFailed: boolean, recipient:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , thread?: { id: string, title: string } | null } | null, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'MessageEvent', at: string, message?: { thread: { id: string, title: string } } | null, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'StageEvent', at: string, stage?: { name: string, status: StageStatus, run: { id: string } } | null, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'StorageEvent', kind: EventKind, reason: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'ThreadEvent', at: string, missed?: { content: string } | null, thread?: { id: string, title: string, status: ThreadStatus } | null, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'WorkspaceEvent', at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
   };

export type MoveFragment = { id: string, title: string, state?: ThreadState | null, deadlineAt?: string | null, updatedAt: string, review?: { why?: string | null, mayJudge: boolean } | null, openQuestions: Array<{ id: string }>, parent:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , child?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

export type AttentionQueryVariables = Exact<{
  me: Scalars['String']['input'];
}>;


export type AttentionQuery = { stalledCount: number, mineCount: number, anybodysCount: number, stalled: { nodes: Array<{ stalledAt?: string | null, id: string, title: string, state?: ThreadState | null, deadlineAt?: string | null, updatedAt: string, parent:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , child?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }> }, mine: { nodes: Array<{ id: string, title: string, state?: ThreadState | null, deadlineAt?: string | null, updatedAt: string, review?: { why?: string | null, mayJudge: boolean } | null, openQuestions: Array<{ id: string }>, parent:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , child?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }> }, anybodys: { nodes: Array<{ id: string, title: string, state?: ThreadState | null, deadlineAt?: string | null, updatedAt: string, review?: { why?: string | null, mayJudge: boolean } | null, openQuestions: Array<{ id: string }>, parent:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , child?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }> }, conversations: { nodes: Array<{ id: string, title: string }> } };

export type NoticesQueryVariables = Exact<{
  reasons: Array<InboxReason> | InboxReason;
  before?: InputMaybe<Scalars['String']['input']>;
  last: Scalars['Int']['input'];
}>;


export type NoticesQuery = { inboxCount: number, inbox: { nodes: Array<{ id: string, reason: InboxReason, event:
        | { __typename: 'AgentEvent', at: string, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'AskEvent', at: string, ask?:
            | { __typename: 'Consultation', id: string, status: AskStatus, decision?: Decision | null, from:
                | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                | { __typename: 'Person', id: string, name: string }
              , thread?: { id: string, title: string } | null }
            | { __typename: 'Question', id: string, status: AskStatus, decision?: Decision | null, from:
                | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                | { __typename: 'Person', id: string, name: string }
              , thread?: { id: string, title: string } | null }
           | null, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'DenialEvent', at: string, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'InboxEvent', at: string, item?: { reason: InboxReason, lapsedClaims: number, taskFailed: boolean, recipient:
              | { __typename: 'Agent', plainText: boolean, id: string, name: string }
              | { __typename: 'Person', id: string, name: string }
            , thread?: { id: string, title: string } | null } | null, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'MessageEvent', at: string, message?: { thread: { id: string, title: string } } | null, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'StageEvent', at: string, stage?: { name: string, status: StageStatus, run: { id: string } } | null, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'StorageEvent', kind: EventKind, reason: string, at: string, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'ThreadEvent', at: string, missed?: { content: string } | null, thread?: { id: string, title: string, status: ThreadStatus } | null, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'WorkspaceEvent', at: string, actor?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
       }>, pageInfo: { more: boolean, next?: string | null } } };

export type EarlierNoticesQueryVariables = Exact<{
  reasons: Array<InboxReason> | InboxReason;
  before: Scalars['String']['input'];
}>;


export type EarlierNoticesQuery = { inbox: { nodes: Array<{ id: string }> } };

export type DenialsQueryVariables = Exact<{ [key: string]: never; }>;


export type DenialsQuery = { recentEvents: Array<
    | { __typename: 'AgentEvent', id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'AskEvent', id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'DenialEvent', reason: string, id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'InboxEvent', id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'MessageEvent', id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'StageEvent', id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'StorageEvent', id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'ThreadEvent', id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'WorkspaceEvent', id: string, at: string, actor?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
  > };

export type OverviewQueryVariables = Exact<{ [key: string]: never; }>;


export type OverviewQuery = { active: number, all: number, agents: { nodes: Array<{ id: string }> } };

export type ConsultationsQueryVariables = Exact<{
  filter?: InputMaybe<AskFilter>;
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type ConsultationsQuery = { page: { nodes: Array<
      | { __typename: 'Consultation', type: ConsultationType, context?: string | null, broadcastId?: string | null, id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, broadcast?: { count: number, answeredCount: number, approvedCount: number, rejectedCount: number, status: AskStatus, decision?: Decision | null } | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
          | { id: string }
          | { id: string }
         | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
      | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { type: MessageType, sequence: number, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }> }, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
          | { id: string }
          | { id: string }
         | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
    >, pageInfo: { startCursor?: string | null, hasPreviousPage: boolean } } };

export type AskQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type AskQuery = { ask?:
    | { __typename: 'Consultation', type: ConsultationType, context?: string | null, broadcastId?: string | null, id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, broadcast?: { count: number, answeredCount: number, approvedCount: number, rejectedCount: number, status: AskStatus, decision?: Decision | null } | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
        | { id: string }
        | { id: string }
       | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
          | { name: string }
          | { name: string }
         | null } | null, from:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , to?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { type: MessageType, sequence: number, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }> }, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
        | { id: string }
        | { id: string }
       | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
          | { name: string }
          | { name: string }
         | null } | null, from:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , to?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
   | null };

export type RelatedAsksQueryVariables = Exact<{
  filter: AskFilter;
  after?: InputMaybe<Scalars['String']['input']>;
  first: Scalars['Int']['input'];
}>;


export type RelatedAsksQuery = { asks: { pageInfo: { more: boolean, next?: string | null }, nodes: Array<
      | { __typename: 'Consultation', type: ConsultationType, context?: string | null, broadcastId?: string | null, id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, broadcast?: { count: number, answeredCount: number, approvedCount: number, rejectedCount: number, status: AskStatus, decision?: Decision | null } | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
          | { id: string }
          | { id: string }
         | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
      | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { type: MessageType, sequence: number, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }> }, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
          | { id: string }
          | { id: string }
         | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
    > } };

export type SpentFragment = { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number };

export type LimitsFragment = { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null };

export type UsedFragment = { cost: number, tokens: number, steps: number, threads: number };

export type PauseBriefFragment = { reason: PauseReason, explanation: string, by?:
    | { name: string }
    | { name: string }
   | null };

export type PauseDetailFragment = { since: string, reason: PauseReason, explanation: string, thread?: { id: string } | null, ask?:
    | { __typename: 'Consultation', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
          | { name: string }
          | { name: string }
         | null } | null, thread?: { state?: ThreadState | null } | null, from:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , to?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
    | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
          | { name: string }
          | { name: string }
         | null } | null, thread?: { state?: ThreadState | null } | null, from:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , to?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, answeredBy?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }
   | null, by?:
    | { name: string }
    | { name: string }
   | null };

export type RunSpendingFragment = { id: string, key: string, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null };

export type ThreadSpendingQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ThreadSpendingQuery = { thread?: { usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null, run: { id: string, key: string, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null } } | null };

export type RunSpendingQueryVariables = Exact<{
  key: Scalars['String']['input'];
}>;


export type RunSpendingQuery = { run?: { id: string, key: string, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, budget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, budgetUsed?: { cost: number, tokens: number, steps: number, threads: number } | null } | null };

export type WorkspaceSpendingQueryVariables = Exact<{ [key: string]: never; }>;


export type WorkspaceSpendingQuery = { workspace: { runBudget?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, prices: Array<{ model: string, input: number, cached?: number | null, output: number }> } };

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

export type AbortRunMutationVariables = Exact<{
  input: AbortRunInput;
}>;


export type AbortRunMutation = { abortRun: { __typename: 'AbortRunPayload' } };

export type UsageByQueryVariables = Exact<{
  filter?: InputMaybe<UsageFilter>;
  by: UsageGrouping;
  timeZone?: InputMaybe<Scalars['String']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type UsageByQuery = { usageReport: { total: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, groups: { nodes: Array<{ label?: string | null, agent?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number } }>, pageInfo: { more: boolean, next?: string | null } } } };

export type RunStandingFragment = { id: string, key: string, outcome?: RunOutcome | null, createdAt: string, pause?: { reason: PauseReason, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null } | null, threadCounts: Array<{ status: ThreadStatus, count: number }>, blockerCounts: Array<{ kind: BlockerKind, needsPerson: boolean, count: number }>, threads: { nodes: Array<{ title: string }> } };

export type RunsQueryVariables = Exact<{
  active?: InputMaybe<Scalars['Boolean']['input']>;
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type RunsQuery = { page: { nodes: Array<{ id: string, key: string, outcome?: RunOutcome | null, createdAt: string, usage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, pause?: { reason: PauseReason, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null } | null, threadCounts: Array<{ status: ThreadStatus, count: number }>, blockerCounts: Array<{ kind: BlockerKind, needsPerson: boolean, count: number }>, threads: { nodes: Array<{ title: string }> } }>, pageInfo: { startCursor?: string | null, hasPreviousPage: boolean } } };

export type BlockerFragment = { kind: BlockerKind, needsPerson: boolean, pause?: { since: string, reason: PauseReason, explanation: string, thread?: { id: string } | null, ask?:
      | { __typename: 'Consultation', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, thread?: { state?: ThreadState | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
      | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, thread?: { state?: ThreadState | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
     | null, by?:
      | { name: string }
      | { name: string }
     | null } | null, wait?: { kind: WaitKind, since: string, seenAt?: string | null, next: NextStep, nextAt?: string | null, ask?:
      | { __typename: 'Consultation', id: string, question: string, needsApproval: boolean, type: ConsultationType, context?: string | null, broadcastId?: string | null, status: AskStatus, priority: Priority, choices: Array<string>, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, broadcast?: { count: number, answeredCount: number, approvedCount: number, rejectedCount: number, status: AskStatus, decision?: Decision | null } | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
          | { id: string }
          | { id: string }
         | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
      | { __typename: 'Question', id: string, question: string, needsApproval: boolean, status: AskStatus, priority: Priority, choices: Array<string>, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { type: MessageType, sequence: number, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }> }, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
          | { id: string }
          | { id: string }
         | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
     | null, thread?: { notBeforeReason?: string | null, idleTimeoutSeconds?: number | null, maxQuestions?: number | null, questionCount: number, id: string, title: string, state?: ThreadState | null, messageCount: number, deadlineAt?: string | null, updatedAt: string, status: ThreadStatus, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, review?: { phase: ReviewPhase, round: number, why?: string | null, mayJudge: boolean, chatSendsBack: boolean, result?: { id: string, sequence: number } | null, reviewer?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, task?: { id: string } | null } | null, child?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string, workers: Array<{ name: string }> }
        | { __typename: 'Person', id: string, name: string }
       | null, parent:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , pause?: { reason: PauseReason, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null } | null, waitingOn?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null } | null, waiter:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
    , waitingOn?:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     | null, stage?: { id: string, name: string, status: StageStatus } | null } | null };

export type RunChangeFragment = { diff?: { id: string, name: string, contentType: string, size: number, url: string } | null, result: { id: string, sequence: number, metadata?: unknown | null, from:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
    , thread: { id: string, title: string } } };

export type RunQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  blockers: Scalars['Int']['input'];
}>;


export type RunQuery = { node?:
    | { __typename: 'Agent' }
    | { __typename: 'AgentEvent' }
    | { __typename: 'AskEvent' }
    | { __typename: 'Attachment' }
    | { __typename: 'Capability' }
    | { __typename: 'Consultation' }
    | { __typename: 'DenialEvent' }
    | { __typename: 'InboxEvent' }
    | { __typename: 'InboxItem' }
    | { __typename: 'Message' }
    | { __typename: 'MessageEvent' }
    | { __typename: 'Person' }
    | { __typename: 'Question' }
    | { __typename: 'Run', workflow?: string | null, inputs?: unknown | null, changeCount: number, id: string, key: string, outcome?: RunOutcome | null, createdAt: string, blockers: { nodes: Array<{ kind: BlockerKind, needsPerson: boolean, pause?: { since: string, reason: PauseReason, explanation: string, thread?: { id: string } | null, ask?:
              | { __typename: 'Consultation', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
                    | { name: string }
                    | { name: string }
                   | null } | null, thread?: { state?: ThreadState | null } | null, from:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                , to?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null, answeredBy?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null }
              | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
                    | { name: string }
                    | { name: string }
                   | null } | null, thread?: { state?: ThreadState | null } | null, from:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                , to?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null, answeredBy?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null }
             | null, by?:
              | { name: string }
              | { name: string }
             | null } | null, wait?: { kind: WaitKind, since: string, seenAt?: string | null, next: NextStep, nextAt?: string | null, ask?:
              | { __typename: 'Consultation', id: string, question: string, needsApproval: boolean, type: ConsultationType, context?: string | null, broadcastId?: string | null, status: AskStatus, priority: Priority, choices: Array<string>, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, broadcast?: { count: number, answeredCount: number, approvedCount: number, rejectedCount: number, status: AskStatus, decision?: Decision | null } | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
                  | { id: string }
                  | { id: string }
                 | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
                    | { name: string }
                    | { name: string }
                   | null } | null, from:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                , to?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null, answeredBy?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null }
              | { __typename: 'Question', id: string, question: string, needsApproval: boolean, status: AskStatus, priority: Priority, choices: Array<string>, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { type: MessageType, sequence: number, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }> }, thread?: { id: string, title: string, state?: ThreadState | null } | null, run?: { id: string, key: string } | null, causedBy?:
                  | { id: string }
                  | { id: string }
                 | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
                    | { name: string }
                    | { name: string }
                   | null } | null, from:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                , to?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null, answeredBy?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null }
             | null, thread?: { notBeforeReason?: string | null, idleTimeoutSeconds?: number | null, maxQuestions?: number | null, questionCount: number, id: string, title: string, state?: ThreadState | null, messageCount: number, deadlineAt?: string | null, updatedAt: string, status: ThreadStatus, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, review?: { phase: ReviewPhase, round: number, why?: string | null, mayJudge: boolean, chatSendsBack: boolean, result?: { id: string, sequence: number } | null, reviewer?:
                  | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                  | { __typename: 'Person', id: string, name: string }
                 | null, task?: { id: string } | null } | null, child?:
                | { __typename: 'Agent', plainText: boolean, id: string, name: string, workers: Array<{ name: string }> }
                | { __typename: 'Person', id: string, name: string }
               | null, parent:
                | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                | { __typename: 'Person', id: string, name: string }
              , pause?: { reason: PauseReason, explanation: string, by?:
                  | { name: string }
                  | { name: string }
                 | null } | null, waitingOn?:
                | { __typename: 'Agent', plainText: boolean, id: string, name: string }
                | { __typename: 'Person', id: string, name: string }
               | null } | null, waiter:
              | { __typename: 'Agent', plainText: boolean, id: string, name: string }
              | { __typename: 'Person', id: string, name: string }
            , waitingOn?:
              | { __typename: 'Agent', plainText: boolean, id: string, name: string }
              | { __typename: 'Person', id: string, name: string }
             | null, stage?: { id: string, name: string, status: StageStatus } | null } | null }> }, ending?: { at: string, stage?: { name: string, reason?: string | null } | null, thread?: { id: string, title: string, result?: string | null, error?: string | null, child?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null } | null } | null, changes: { nodes: Array<{ diff?: { id: string, name: string, contentType: string, size: number, url: string } | null, result: { id: string, sequence: number, metadata?: unknown | null, from:
              | { __typename: 'Agent', plainText: boolean, id: string, name: string }
              | { __typename: 'Person', id: string, name: string }
            , thread: { id: string, title: string } } }> }, pause?: { reason: PauseReason, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null } | null, threadCounts: Array<{ status: ThreadStatus, count: number }>, blockerCounts: Array<{ kind: BlockerKind, needsPerson: boolean, count: number }>, threads: { nodes: Array<{ title: string }> } }
    | { __typename: 'Stage' }
    | { __typename: 'StageEvent' }
    | { __typename: 'Step' }
    | { __typename: 'StorageEvent' }
    | { __typename: 'Thread' }
    | { __typename: 'ThreadEvent' }
    | { __typename: 'Webhook' }
    | { __typename: 'Workflow' }
    | { __typename: 'Workspace' }
    | { __typename: 'WorkspaceEvent' }
   | null };

export type RunChangesQueryVariables = Exact<{
  key: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  first: Scalars['Int']['input'];
}>;


export type RunChangesQuery = { run?: { changes: { nodes: Array<{ diff?: { id: string, name: string, contentType: string, size: number, url: string } | null, result: { id: string, sequence: number, metadata?: unknown | null, from:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
          , thread: { id: string, title: string } } }>, pageInfo: { more: boolean, next?: string | null } } } | null };

export type RunThreadFragment = { id: string, title: string, createdAt: string, completedAt?: string | null, status: ThreadStatus, state?: ThreadState | null, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, parent:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, attempts: Array<{ startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null }>, outerThread?: { id: string } | null, stage?: { id: string } | null, child?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, review?: { phase: ReviewPhase } | null, pause?: { reason: PauseReason, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null } | null, waitingOn?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

export type RunThreadsQueryVariables = Exact<{
  filter: ThreadFilter;
  after?: InputMaybe<Scalars['String']['input']>;
  first: Scalars['Int']['input'];
}>;


export type RunThreadsQuery = { threads: { nodes: Array<{ id: string, title: string, createdAt: string, completedAt?: string | null, status: ThreadStatus, state?: ThreadState | null, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, parent:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , totalUsage: { inputTokens: number, cachedTokens: number, outputTokens: number, cost?: number | null, estimatedCost: number, unpricedTokens: number, steps: number }, attempts: Array<{ startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null }>, outerThread?: { id: string } | null, stage?: { id: string } | null, child?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, review?: { phase: ReviewPhase } | null, pause?: { reason: PauseReason, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null } | null, waitingOn?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }>, pageInfo: { more: boolean, next?: string | null } } };

export type RunStageFragment = { id: string, name: string, status: StageStatus, reason?: string | null, taskCount: number, quorum: number, completedCount: number, createdAt: string, startedAt?: string | null, finishedAt?: string | null, ofWorkflow: boolean, replaced: boolean, needsApproval: boolean, pause?: { reason: PauseReason, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null } | null, approval?:
    | { id: string, resolvedAt?: string | null }
    | { id: string, resolvedAt?: string | null }
   | null, needs: Array<{ id: string, name: string }>, outerThread?: { id: string } | null, skippedTasks: Array<{ index: number, reason: string }> };

export type RunStagesQueryVariables = Exact<{
  key: Scalars['String']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  first: Scalars['Int']['input'];
}>;


export type RunStagesQuery = { stages: { nodes: Array<{ id: string, name: string, status: StageStatus, reason?: string | null, taskCount: number, quorum: number, completedCount: number, createdAt: string, startedAt?: string | null, finishedAt?: string | null, ofWorkflow: boolean, replaced: boolean, needsApproval: boolean, pause?: { reason: PauseReason, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null } | null, approval?:
        | { id: string, resolvedAt?: string | null }
        | { id: string, resolvedAt?: string | null }
       | null, needs: Array<{ id: string, name: string }>, outerThread?: { id: string } | null, skippedTasks: Array<{ index: number, reason: string }> }>, pageInfo: { more: boolean, next?: string | null } } };

type RunAsk_Consultation_Fragment = { id: string, createdAt: string, resolvedAt?: string | null, thread?: { id: string } | null, from:
    | { name: string }
    | { name: string }
  , to?:
    | { name: string }
    | { name: string }
   | null };

type RunAsk_Question_Fragment = { id: string, createdAt: string, resolvedAt?: string | null, thread?: { id: string } | null, from:
    | { name: string }
    | { name: string }
  , to?:
    | { name: string }
    | { name: string }
   | null };

export type RunAskFragment =
  | RunAsk_Consultation_Fragment
  | RunAsk_Question_Fragment
;

export type RunAsksQueryVariables = Exact<{
  key: Scalars['String']['input'];
}>;


export type RunAsksQuery = { asks: { nodes: Array<
      | { id: string, createdAt: string, resolvedAt?: string | null, thread?: { id: string } | null, from:
          | { name: string }
          | { name: string }
        , to?:
          | { name: string }
          | { name: string }
         | null }
      | { id: string, createdAt: string, resolvedAt?: string | null, thread?: { id: string } | null, from:
          | { name: string }
          | { name: string }
        , to?:
          | { name: string }
          | { name: string }
         | null }
    > } };

export type SearchQueryVariables = Exact<{
  text: Scalars['String']['input'];
  filter?: InputMaybe<SearchFilter>;
  after?: InputMaybe<Scalars['String']['input']>;
}>;


export type SearchQuery = { search: { nodes: Array<{ message?: { id: string, sequence: number, type: MessageType, createdAt: string, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, thread: { id: string, title: string } } | null, consultation?: { id: string, question: string, createdAt: string, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null } | null, excerpt: Array<{ text: string, matched: boolean }> }>, pageInfo: { hasNextPage: boolean, endCursor?: string | null } } };

type Who_Agent_Fragment = { __typename: 'Agent', plainText: boolean, id: string, name: string };

type Who_Person_Fragment = { __typename: 'Person', id: string, name: string };

export type WhoFragment =
  | Who_Agent_Fragment
  | Who_Person_Fragment
;

export type MeQueryVariables = Exact<{ [key: string]: never; }>;


export type MeQuery = { now: string, me:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', role: Role, id: string, name: string }
  , workspace: { name: string } };

export type HeadQueryVariables = Exact<{ [key: string]: never; }>;


export type HeadQuery = { cursor: string };

export type SignInMutationVariables = Exact<{
  input: SignInInput;
}>;


export type SignInMutation = { signIn: { token: string, tokenId: string } };

export type ChangesSubscriptionVariables = Exact<{
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type ChangesSubscription = { events:
    | { cursor: string, kind: EventKind }
    | { cursor: string, kind: EventKind }
    | { cursor: string, kind: EventKind }
    | { cursor: string, kind: EventKind }
    | { cursor: string, kind: EventKind }
    | { cursor: string, kind: EventKind }
    | { cursor: string, kind: EventKind }
    | { cursor: string, kind: EventKind }
    | { cursor: string, kind: EventKind }
   };

export type SingleSignOnQueryVariables = Exact<{ [key: string]: never; }>;


export type SingleSignOnQuery = { singleSignOn?: { issuer: string } | null };

export type BeginSingleSignOnMutationVariables = Exact<{
  input: BeginSingleSignOnInput;
}>;


export type BeginSingleSignOnMutation = { beginSingleSignOn: { url: string, verifier: string } };

export type FinishSingleSignOnMutationVariables = Exact<{
  input: FinishSingleSignOnInput;
}>;


export type FinishSingleSignOnMutation = { finishSingleSignOn: { token: string, tokenId: string } };

export type AccountFragment = { id: string, email?: string | null, byRule: boolean, signedInAt?: string | null, barredAt?: string | null, person?: { __typename: 'Person', id: string, name: string } | null };

export type AccountsQueryVariables = Exact<{
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type AccountsQuery = { page: { nodes: Array<{ id: string, email?: string | null, byRule: boolean, signedInAt?: string | null, barredAt?: string | null, person?: { __typename: 'Person', id: string, name: string } | null }>, pageInfo: { startCursor?: string | null, hasPreviousPage: boolean } } };

export type SignInRulesQueryVariables = Exact<{ [key: string]: never; }>;


export type SignInRulesQuery = { signInRules: Array<{ kind: SignInRuleKind, name: string, role: Role }> };

export type InvitePersonMutationVariables = Exact<{
  input: InvitePersonInput;
}>;


export type InvitePersonMutation = { invitePerson: { __typename: 'InvitePersonPayload' } };

export type SetSignInRulesMutationVariables = Exact<{
  input: SetSignInRulesInput;
}>;


export type SetSignInRulesMutation = { setSignInRules: { __typename: 'SetSignInRulesPayload' } };

export type LiftBarMutationVariables = Exact<{
  input: LiftBarInput;
}>;


export type LiftBarMutation = { liftBar: { __typename: 'LiftBarPayload' } };

export type StepLineFragment = { id: string, sequence: number, version: number, title: string, kind: StepKind, status: StepStatus, log: boolean, startedAt: string, endedAt?: string | null, agent:
    | { name: string }
    | { name: string }
   };

export type StepGroupFragment = { afterMessage: number, attempt: number, firstSequence: number, logs: number, running: number, failed: number, version: number, latest: { id: string, sequence: number, version: number, title: string, kind: StepKind, status: StepStatus, log: boolean, startedAt: string, endedAt?: string | null, agent:
      | { name: string }
      | { name: string }
     } };

export type StepGroupsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  fromMessage?: InputMaybe<Scalars['Int']['input']>;
  toMessage?: InputMaybe<Scalars['Int']['input']>;
  last: Scalars['Int']['input'];
  messageBefore: Scalars['Int']['input'];
  earlier: Scalars['Boolean']['input'];
}>;


export type StepGroupsQuery = { thread?: { earlier?: Array<{ afterMessage: number, attempt: number, firstSequence: number, logs: number, running: number, failed: number, version: number, latest: { id: string, sequence: number, version: number, title: string, kind: StepKind, status: StepStatus, log: boolean, startedAt: string, endedAt?: string | null, agent:
          | { name: string }
          | { name: string }
         } }>, stepGroups: Array<{ afterMessage: number, attempt: number, firstSequence: number, logs: number, running: number, failed: number, version: number, latest: { id: string, sequence: number, version: number, title: string, kind: StepKind, status: StepStatus, log: boolean, startedAt: string, endedAt?: string | null, agent:
          | { name: string }
          | { name: string }
         } }> } | null };

export type StepChangesQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  after: Scalars['Int']['input'];
}>;


export type StepChangesQuery = { waitForSteps: { outcome: WaitOutcome, thread: { stepVersion: number } } };

export type StepsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  status?: InputMaybe<StepStatus>;
  after?: InputMaybe<Scalars['String']['input']>;
  before?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  last?: InputMaybe<Scalars['Int']['input']>;
}>;


export type StepsQuery = { thread?: { steps: { nodes: Array<{ id: string, sequence: number, version: number, title: string, kind: StepKind, status: StepStatus, log: boolean, startedAt: string, endedAt?: string | null, agent:
          | { name: string }
          | { name: string }
         }>, pageInfo: { hasPreviousPage: boolean, hasNextPage: boolean } } } | null };

export type StepTextsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type StepTextsQuery = { node?:
    | { __typename: 'Agent' }
    | { __typename: 'AgentEvent' }
    | { __typename: 'AskEvent' }
    | { __typename: 'Attachment' }
    | { __typename: 'Capability' }
    | { __typename: 'Consultation' }
    | { __typename: 'DenialEvent' }
    | { __typename: 'InboxEvent' }
    | { __typename: 'InboxItem' }
    | { __typename: 'Message' }
    | { __typename: 'MessageEvent' }
    | { __typename: 'Person' }
    | { __typename: 'Question' }
    | { __typename: 'Run' }
    | { __typename: 'Stage' }
    | { __typename: 'StageEvent' }
    | { __typename: 'Step', input?: string | null, output?: string | null, files: Array<string> }
    | { __typename: 'StorageEvent' }
    | { __typename: 'Thread' }
    | { __typename: 'ThreadEvent' }
    | { __typename: 'Webhook' }
    | { __typename: 'Workflow' }
    | { __typename: 'Workspace' }
    | { __typename: 'WorkspaceEvent' }
   | null };

export type ThreadBriefFragment = { id: string, title: string, state?: ThreadState | null, deadlineAt?: string | null, updatedAt: string, parent:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , child?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

export type ThreadStateFragment = { status: ThreadStatus, state?: ThreadState | null, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, child?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, review?: { phase: ReviewPhase } | null, pause?: { reason: PauseReason, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null } | null, waitingOn?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

export type ThreadRowFragment = { messageCount: number, id: string, title: string, state?: ThreadState | null, deadlineAt?: string | null, updatedAt: string, status: ThreadStatus, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, parent:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , child?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, review?: { phase: ReviewPhase } | null, pause?: { reason: PauseReason, explanation: string, by?:
      | { name: string }
      | { name: string }
     | null } | null, waitingOn?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

export type ThreadsQueryVariables = Exact<{
  filter?: InputMaybe<ThreadFilter>;
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type ThreadsQuery = { total: number, page: { nodes: Array<{ messageCount: number, id: string, title: string, state?: ThreadState | null, deadlineAt?: string | null, updatedAt: string, status: ThreadStatus, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, parent:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , child?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, review?: { phase: ReviewPhase } | null, pause?: { reason: PauseReason, explanation: string, by?:
          | { name: string }
          | { name: string }
         | null } | null, waitingOn?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null }>, pageInfo: { startCursor?: string | null, hasPreviousPage: boolean } } };

export type MessageDetailFragment = { id: string, sequence: number, type: MessageType, verdict?: Verdict | null, content: string, progress?: number | null, attempt: number, metadata?: unknown | null, createdAt: string, from:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , to?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, ask?: { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { sequence: number }, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
        | { name: string }
        | { name: string }
       | null } | null, thread?: { state?: ThreadState | null } | null, from:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
    , to?:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     | null, answeredBy?:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     | null } | null, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }>, deliveries: Array<{ acknowledgedAt?: string | null, missedAt?: string | null, to:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     }> };

export type ReviewDetailFragment = { phase: ReviewPhase, round: number, why?: string | null, mayJudge: boolean, chatSendsBack: boolean, result?: { id: string, sequence: number } | null, reviewer?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, task?: { id: string } | null };

export type ThreadDetailFragment = { reviewOfId?: string | null, retries: number, attempt: number, capability?: string | null, arguments?: unknown | null, metadata?: unknown | null, files: Array<string>, topics: Array<string>, result?: string | null, error?: string | null, maxQuestions?: number | null, questionCount: number, idleTimeoutSeconds?: number | null, sourceId?: string | null, createdAt: string, completedAt?: string | null, messageCount: number, state?: ThreadState | null, queuePosition?: number | null, id: string, title: string, deadlineAt?: string | null, updatedAt: string, status: ThreadStatus, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, review?: { phase: ReviewPhase, round: number, why?: string | null, mayJudge: boolean, chatSendsBack: boolean, result?: { id: string, sequence: number } | null, reviewer?:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     | null, task?: { id: string } | null } | null, reviewers: Array<
    | { name: string }
    | { name: string }
  >, verdicts: Array<{ id: string }>, pause?: { since: string, reason: PauseReason, explanation: string, thread?: { id: string } | null, ask?:
      | { __typename: 'Consultation', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, thread?: { state?: ThreadState | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
      | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
            | { name: string }
            | { name: string }
           | null } | null, thread?: { state?: ThreadState | null } | null, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, answeredBy?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }
     | null, by?:
      | { name: string }
      | { name: string }
     | null } | null, run: { id: string, key: string }, stage?: { name: string } | null, outerThread?: { id: string, title: string } | null, participants: Array<
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  >, watchers: Array<
    | { id: string }
    | { id: string }
  >, openQuestions: Array<{ id: string, question: string, from:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
    , message: { sequence: number } }>, attempts: Array<{ number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
      | { name: string }
      | { name: string }
     }>, child?:
    | { __typename: 'Agent', name: string, plainText: boolean, id: string, workers: Array<{ name: string, startedAt: string, full: boolean }> }
    | { __typename: 'Person', name: string, id: string }
   | null, parent:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , waitingOn?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null };

export type NoteLineFragment = { sequence: number, afterMessage: number, kind: NoteKind, text: string, at: string };

type DecisionLine_Consultation_Fragment = { id: string, question: string, purpose?: AskPurpose | null, status: AskStatus, decision?: Decision | null, resolvedAt?: string | null, from:
    | { name: string }
    | { name: string }
  , answeredBy?:
    | { name: string }
    | { name: string }
   | null };

type DecisionLine_Question_Fragment = { id: string, question: string, purpose?: AskPurpose | null, status: AskStatus, decision?: Decision | null, resolvedAt?: string | null, from:
    | { name: string }
    | { name: string }
  , answeredBy?:
    | { name: string }
    | { name: string }
   | null };

export type DecisionLineFragment =
  | DecisionLine_Consultation_Fragment
  | DecisionLine_Question_Fragment
;

export type ThreadDecisionsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  before?: InputMaybe<Scalars['String']['input']>;
  last: Scalars['Int']['input'];
}>;


export type ThreadDecisionsQuery = { asks: { pageInfo: { more: boolean, next?: string | null }, nodes: Array<
      | { id: string, question: string, purpose?: AskPurpose | null, status: AskStatus, decision?: Decision | null, resolvedAt?: string | null, from:
          | { name: string }
          | { name: string }
        , answeredBy?:
          | { name: string }
          | { name: string }
         | null }
      | { id: string, question: string, purpose?: AskPurpose | null, status: AskStatus, decision?: Decision | null, resolvedAt?: string | null, from:
          | { name: string }
          | { name: string }
        , answeredBy?:
          | { name: string }
          | { name: string }
         | null }
    > } };

export type ThreadEndingQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ThreadEndingQuery = { thread?: { status: ThreadStatus, state?: ThreadState | null, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, notes: { nodes: Array<{ sequence: number, afterMessage: number, kind: NoteKind, text: string, at: string }> }, verdicts: Array<{ verdict?: Verdict | null, createdAt: string, from:
        | { name: string }
        | { name: string }
       }>, child?:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     | null, review?: { phase: ReviewPhase } | null, pause?: { reason: PauseReason, explanation: string, by?:
        | { name: string }
        | { name: string }
       | null } | null, waitingOn?:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     | null } | null };

export type ThreadQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  last?: InputMaybe<Scalars['Int']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
  toMessage?: InputMaybe<Scalars['Int']['input']>;
}>;


export type ThreadQuery = { thread?: { reviewOfId?: string | null, retries: number, attempt: number, capability?: string | null, arguments?: unknown | null, metadata?: unknown | null, files: Array<string>, topics: Array<string>, result?: string | null, error?: string | null, maxQuestions?: number | null, questionCount: number, idleTimeoutSeconds?: number | null, sourceId?: string | null, createdAt: string, completedAt?: string | null, messageCount: number, state?: ThreadState | null, queuePosition?: number | null, id: string, title: string, deadlineAt?: string | null, updatedAt: string, status: ThreadStatus, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, notes: { nodes: Array<{ sequence: number, afterMessage: number, kind: NoteKind, text: string, at: string }> }, messages: { nodes: Array<{ id: string, sequence: number, type: MessageType, verdict?: Verdict | null, content: string, progress?: number | null, attempt: number, metadata?: unknown | null, createdAt: string, from:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
        , to?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, ask?: { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, message: { sequence: number }, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
              | { name: string }
              | { name: string }
             | null } | null, thread?: { state?: ThreadState | null } | null, from:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
          , to?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null } | null, attachments: Array<{ id: string, name: string, contentType: string, size: number, url: string }>, deliveries: Array<{ acknowledgedAt?: string | null, missedAt?: string | null, to:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           }> }> }, review?: { phase: ReviewPhase, round: number, why?: string | null, mayJudge: boolean, chatSendsBack: boolean, result?: { id: string, sequence: number } | null, reviewer?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, task?: { id: string } | null } | null, reviewers: Array<
      | { name: string }
      | { name: string }
    >, verdicts: Array<{ id: string }>, pause?: { since: string, reason: PauseReason, explanation: string, thread?: { id: string } | null, ask?:
        | { __typename: 'Consultation', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
              | { name: string }
              | { name: string }
             | null } | null, thread?: { state?: ThreadState | null } | null, from:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
          , to?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
        | { __typename: 'Question', id: string, status: AskStatus, priority: Priority, question: string, choices: Array<string>, needsApproval: boolean, defaultAnswer?: string | null, proceedOnExpiry: boolean, answer?: string | null, decision?: Decision | null, confidence?: number | null, sources: Array<string>, createdAt: string, escalatesAt?: string | null, expiresAt: string, resolvedAt?: string | null, importedAt?: string | null, purpose?: AskPurpose | null, pause?: { reason: PauseReason, explanation: string, offer?: { cost?: number | null, tokens?: number | null, steps?: number | null, threads?: number | null } | null, by?:
              | { name: string }
              | { name: string }
             | null } | null, thread?: { state?: ThreadState | null } | null, from:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
          , to?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null, answeredBy?:
            | { __typename: 'Agent', plainText: boolean, id: string, name: string }
            | { __typename: 'Person', id: string, name: string }
           | null }
       | null, by?:
        | { name: string }
        | { name: string }
       | null } | null, run: { id: string, key: string }, stage?: { name: string } | null, outerThread?: { id: string, title: string } | null, participants: Array<
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
    >, watchers: Array<
      | { id: string }
      | { id: string }
    >, openQuestions: Array<{ id: string, question: string, from:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , message: { sequence: number } }>, attempts: Array<{ number: number, worker?: string | null, startedAt: string, endedAt?: string | null, outcome?: AttemptOutcome | null, error?: string | null, agent:
        | { name: string }
        | { name: string }
       }>, child?:
      | { __typename: 'Agent', name: string, plainText: boolean, id: string, workers: Array<{ name: string, startedAt: string, full: boolean }> }
      | { __typename: 'Person', name: string, id: string }
     | null, parent:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
    , waitingOn?:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     | null } | null };

export type ThreadLinksQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ThreadLinksQuery = { thread?: { subThreads: { pageInfo: { more: boolean }, nodes: Array<{ id: string, title: string, status: ThreadStatus, state?: ThreadState | null, importedAt?: string | null, stalledAt?: string | null, progress?: number | null, notBefore?: string | null, notBeforeReason?: string | null, child?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null, review?: { phase: ReviewPhase } | null, pause?: { reason: PauseReason, explanation: string, by?:
            | { name: string }
            | { name: string }
           | null } | null, waitingOn?:
          | { __typename: 'Agent', plainText: boolean, id: string, name: string }
          | { __typename: 'Person', id: string, name: string }
         | null }> } } | null };

export type ThreadConsultationsQueryVariables = Exact<{
  id: Scalars['ID']['input'];
  before?: InputMaybe<Scalars['String']['input']>;
  last: Scalars['Int']['input'];
}>;


export type ThreadConsultationsQuery = { asks: { pageInfo: { more: boolean, next?: string | null }, nodes: Array<
      | { id: string, question: string, status: AskStatus, decision?: Decision | null, from:
          | { name: string }
          | { name: string }
         }
      | { id: string, question: string, status: AskStatus, decision?: Decision | null, from:
          | { name: string }
          | { name: string }
         }
    > } };

export type WaitFragment = { kind: WaitKind, since: string, seenAt?: string | null, next: NextStep, nextAt?: string | null, waiter:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
  , waitingOn?:
    | { __typename: 'Agent', plainText: boolean, id: string, name: string }
    | { __typename: 'Person', id: string, name: string }
   | null, ask?:
    | { __typename: 'Consultation', id: string, question: string, needsApproval: boolean }
    | { __typename: 'Question', id: string, question: string, needsApproval: boolean }
   | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, stage?: { id: string, name: string, status: StageStatus } | null };

export type WaitsQueryVariables = Exact<{
  filter: WaitFilter;
  after?: InputMaybe<Scalars['String']['input']>;
  first: Scalars['Int']['input'];
}>;


export type WaitsQuery = { waits: { pageInfo: { more: boolean, next?: string | null }, nodes: Array<{ kind: WaitKind, since: string, seenAt?: string | null, next: NextStep, nextAt?: string | null, waiter:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
      , waitingOn?:
        | { __typename: 'Agent', plainText: boolean, id: string, name: string }
        | { __typename: 'Person', id: string, name: string }
       | null, ask?:
        | { __typename: 'Consultation', id: string, question: string, needsApproval: boolean }
        | { __typename: 'Question', id: string, question: string, needsApproval: boolean }
       | null, thread?: { id: string, title: string, state?: ThreadState | null } | null, stage?: { id: string, name: string, status: StageStatus } | null }> } };

export type ThreadChangesSubscriptionVariables = Exact<{
  id: Scalars['ID']['input'];
  after?: InputMaybe<Scalars['Cursor']['input']>;
}>;


export type ThreadChangesSubscription = { events:
    | { __typename: 'AgentEvent', cursor: string }
    | { __typename: 'AskEvent', cursor: string }
    | { __typename: 'DenialEvent', cursor: string }
    | { __typename: 'InboxEvent', cursor: string }
    | { __typename: 'MessageEvent', cursor: string, message?: { type: MessageType, sequence: number, from:
          | { id: string }
          | { id: string }
         } | null }
    | { __typename: 'StageEvent', cursor: string }
    | { __typename: 'StorageEvent', cursor: string }
    | { __typename: 'ThreadEvent', kind: EventKind, change?: ThreadChange | null, cursor: string }
    | { __typename: 'WorkspaceEvent', cursor: string }
   };

export type DraftsSubscriptionVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type DraftsSubscription = { drafts: { delta: string, offset?: number | null, from:
      | { __typename: 'Agent', plainText: boolean, id: string, name: string }
      | { __typename: 'Person', id: string, name: string }
     } };

export type WatchThreadMutationVariables = Exact<{
  input: WatchThreadInput;
}>;


export type WatchThreadMutation = { watchThread: { __typename: 'WatchThreadPayload' } };

export type AddParticipantMutationVariables = Exact<{
  input: AddParticipantInput;
}>;


export type AddParticipantMutation = { addParticipant: { __typename: 'AddParticipantPayload' } };

export type RemoveParticipantMutationVariables = Exact<{
  input: RemoveParticipantInput;
}>;


export type RemoveParticipantMutation = { removeParticipant: { __typename: 'RemoveParticipantPayload' } };

export type SavedWorkflowFragment = { name: string, definition: unknown, nextRunAt?: string | null, lastScheduledRun?: { id: string, outcome?: RunOutcome | null } | null };

export type WorkflowsQueryVariables = Exact<{
  before?: InputMaybe<Scalars['String']['input']>;
}>;


export type WorkflowsQuery = { page: { nodes: Array<{ name: string, definition: unknown, nextRunAt?: string | null, lastScheduledRun?: { id: string, outcome?: RunOutcome | null } | null }>, pageInfo: { startCursor?: string | null, hasPreviousPage: boolean } } };

export type WorkflowQueryVariables = Exact<{
  name: Scalars['String']['input'];
}>;


export type WorkflowQuery = { workflow?: { name: string, definition: unknown, nextRunAt?: string | null, lastScheduledRun?: { id: string, outcome?: RunOutcome | null } | null } | null };

export type StartWorkflowMutationVariables = Exact<{
  input: StartWorkflowInput;
}>;


export type StartWorkflowMutation = { startWorkflow: { run: { id: string } } };

export type RerunWorkflowMutationVariables = Exact<{
  input: RerunWorkflowInput;
}>;


export type RerunWorkflowMutation = { rerunWorkflow: { __typename: 'RerunWorkflowPayload' } };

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
export const WhoFragmentDoc = new TypedDocumentString(`
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
    `, {"fragmentName":"Who"}) as unknown as TypedDocumentString<WhoFragment, unknown>;
export const WorkerFragmentDoc = new TypedDocumentString(`
    fragment Worker on Worker {
  name
  startedAt
  full
}
    `, {"fragmentName":"Worker"}) as unknown as TypedDocumentString<WorkerFragment, unknown>;
export const AgentProfileFragmentDoc = new TypedDocumentString(`
    fragment AgentProfile on Agent {
  ...Who
  description
  online
  lastSeenAt
  activeThreadCount
  workers {
    ...Worker
  }
  canSpawn
  concurrent
  grants
  registrar {
    ...Who
  }
  capabilities {
    id
    name
    description
    tags
    tools
    inputSchema
  }
}
    fragment Worker on Worker {
  name
  startedAt
  full
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"AgentProfile"}) as unknown as TypedDocumentString<AgentProfileFragment, unknown>;
export const PersonFragmentDoc = new TypedDocumentString(`
    fragment Person on Person {
  ...Who
  role
  createdAt
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"Person"}) as unknown as TypedDocumentString<PersonFragment, unknown>;
export const TokenFragmentDoc = new TypedDocumentString(`
    fragment Token on Token {
  id
  label
  createdAt
  expiresAt
  revokedAt
  actor {
    ...Who
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"Token"}) as unknown as TypedDocumentString<TokenFragment, unknown>;
export const OnwardFragmentDoc = new TypedDocumentString(`
    fragment Onward on PageInfo {
  more: hasNextPage
  next: endCursor
}
    `, {"fragmentName":"Onward"}) as unknown as TypedDocumentString<OnwardFragment, unknown>;
export const NoticeFragmentDoc = new TypedDocumentString(`
    fragment Notice on InboxItem {
  id
  reason
  event {
    __typename
    at
    actor {
      ...Who
    }
    ... on MessageEvent {
      message {
        thread {
          id
          title
        }
      }
    }
    ... on ThreadEvent {
      missed {
        content
      }
      thread {
        id
        title
        status
      }
    }
    ... on AskEvent {
      ask {
        __typename
        id
        status
        decision
        from {
          ...Who
        }
        thread {
          id
          title
        }
      }
    }
    ... on StageEvent {
      stage {
        name
        status
        run {
          id
        }
      }
    }
    ... on StorageEvent {
      kind
      reason
    }
    ... on InboxEvent {
      item {
        reason
        lapsedClaims
        taskFailed
        recipient {
          ...Who
        }
        thread {
          id
          title
        }
      }
    }
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"Notice"}) as unknown as TypedDocumentString<NoticeFragment, unknown>;
export const ThreadBriefFragmentDoc = new TypedDocumentString(`
    fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"ThreadBrief"}) as unknown as TypedDocumentString<ThreadBriefFragment, unknown>;
export const MoveFragmentDoc = new TypedDocumentString(`
    fragment Move on Thread {
  ...ThreadBrief
  review {
    why
    mayJudge
  }
  openQuestions {
    id
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}`, {"fragmentName":"Move"}) as unknown as TypedDocumentString<MoveFragment, unknown>;
export const SpentFragmentDoc = new TypedDocumentString(`
    fragment Spent on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
    `, {"fragmentName":"Spent"}) as unknown as TypedDocumentString<SpentFragment, unknown>;
export const LimitsFragmentDoc = new TypedDocumentString(`
    fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
    `, {"fragmentName":"Limits"}) as unknown as TypedDocumentString<LimitsFragment, unknown>;
export const UsedFragmentDoc = new TypedDocumentString(`
    fragment Used on BudgetUse {
  cost
  tokens
  steps
  threads
}
    `, {"fragmentName":"Used"}) as unknown as TypedDocumentString<UsedFragment, unknown>;
export const RunSpendingFragmentDoc = new TypedDocumentString(`
    fragment RunSpending on Run {
  id
  key
  usage {
    ...Spent
  }
  budget {
    ...Limits
  }
  budgetUsed {
    ...Used
  }
}
    fragment Spent on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment Used on BudgetUse {
  cost
  tokens
  steps
  threads
}`, {"fragmentName":"RunSpending"}) as unknown as TypedDocumentString<RunSpendingFragment, unknown>;
export const PauseBriefFragmentDoc = new TypedDocumentString(`
    fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
    `, {"fragmentName":"PauseBrief"}) as unknown as TypedDocumentString<PauseBriefFragment, unknown>;
export const RunStandingFragmentDoc = new TypedDocumentString(`
    fragment RunStanding on Run {
  id
  key
  outcome
  createdAt
  pause {
    ...PauseBrief
  }
  threadCounts {
    status
    count
  }
  blockerCounts {
    kind
    needsPerson
    count
  }
  threads(first: 1) {
    nodes {
      title
    }
  }
}
    fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}`, {"fragmentName":"RunStanding"}) as unknown as TypedDocumentString<RunStandingFragment, unknown>;
export const AskStateFragmentDoc = new TypedDocumentString(`
    fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
    fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"AskState"}) as unknown as TypedDocumentString<AskStateFragment, unknown>;
export const PauseDetailFragmentDoc = new TypedDocumentString(`
    fragment PauseDetail on Pause {
  ...PauseBrief
  since
  thread {
    id
  }
  ask {
    ...AskState
  }
}
    fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"PauseDetail"}) as unknown as TypedDocumentString<PauseDetailFragment, unknown>;
export const WaitFragmentDoc = new TypedDocumentString(`
    fragment Wait on Wait {
  kind
  since
  seenAt
  next
  nextAt
  waiter {
    ...Who
  }
  waitingOn {
    ...Who
  }
  ask {
    __typename
    id
    question
    needsApproval
  }
  thread {
    id
    title
    state
  }
  stage {
    id
    name
    status
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"Wait"}) as unknown as TypedDocumentString<WaitFragment, unknown>;
export const FileFragmentDoc = new TypedDocumentString(`
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
    `, {"fragmentName":"File"}) as unknown as TypedDocumentString<FileFragment, unknown>;
export const AskDetailFragmentDoc = new TypedDocumentString(`
    fragment AskDetail on Ask {
  ...AskState
  thread {
    id
    title
  }
  run {
    id
    key
  }
  causedBy {
    id
  }
  ... on Consultation {
    type
    context
    broadcastId
    broadcast {
      count
      answeredCount
      approvedCount
      rejectedCount
      status
      decision
    }
  }
  ... on Question {
    message {
      type
      sequence
      attachments {
        ...File
      }
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"AskDetail"}) as unknown as TypedDocumentString<AskDetailFragment, unknown>;
export const ThreadStateFragmentDoc = new TypedDocumentString(`
    fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}
    fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"ThreadState"}) as unknown as TypedDocumentString<ThreadStateFragment, unknown>;
export const ThreadRowFragmentDoc = new TypedDocumentString(`
    fragment ThreadRow on Thread {
  ...ThreadBrief
  ...ThreadState
  messageCount
}
    fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}`, {"fragmentName":"ThreadRow"}) as unknown as TypedDocumentString<ThreadRowFragment, unknown>;
export const ReviewDetailFragmentDoc = new TypedDocumentString(`
    fragment ReviewDetail on Review {
  phase
  round
  why
  mayJudge
  chatSendsBack
  result {
    id
    sequence
  }
  reviewer {
    ...Who
  }
  task {
    id
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"ReviewDetail"}) as unknown as TypedDocumentString<ReviewDetailFragment, unknown>;
export const BlockerFragmentDoc = new TypedDocumentString(`
    fragment Blocker on Blocker {
  kind
  needsPerson
  pause {
    ...PauseDetail
  }
  wait {
    ...Wait
    ask {
      ...AskDetail
    }
    thread {
      ...ThreadRow
      notBeforeReason
      idleTimeoutSeconds
      maxQuestions
      questionCount
      review {
        ...ReviewDetail
      }
      child {
        ... on Agent {
          workers {
            name
          }
        }
      }
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment AskDetail on Ask {
  ...AskState
  thread {
    id
    title
  }
  run {
    id
    key
  }
  causedBy {
    id
  }
  ... on Consultation {
    type
    context
    broadcastId
    broadcast {
      count
      answeredCount
      approvedCount
      rejectedCount
      status
      decision
    }
  }
  ... on Question {
    message {
      type
      sequence
      attachments {
        ...File
      }
    }
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment PauseDetail on Pause {
  ...PauseBrief
  since
  thread {
    id
  }
  ask {
    ...AskState
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}
fragment ThreadRow on Thread {
  ...ThreadBrief
  ...ThreadState
  messageCount
}
fragment ReviewDetail on Review {
  phase
  round
  why
  mayJudge
  chatSendsBack
  result {
    id
    sequence
  }
  reviewer {
    ...Who
  }
  task {
    id
  }
}
fragment Wait on Wait {
  kind
  since
  seenAt
  next
  nextAt
  waiter {
    ...Who
  }
  waitingOn {
    ...Who
  }
  ask {
    __typename
    id
    question
    needsApproval
  }
  thread {
    id
    title
    state
  }
  stage {
    id
    name
    status
  }
}`, {"fragmentName":"Blocker"}) as unknown as TypedDocumentString<BlockerFragment, unknown>;
export const RunChangeFragmentDoc = new TypedDocumentString(`
    fragment RunChange on RunChange {
  diff {
    ...File
  }
  result {
    id
    sequence
    metadata
    from {
      ...Who
    }
    thread {
      id
      title
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"RunChange"}) as unknown as TypedDocumentString<RunChangeFragment, unknown>;
export const RunThreadFragmentDoc = new TypedDocumentString(`
    fragment RunThread on Thread {
  id
  title
  ...ThreadState
  parent {
    ...Who
  }
  createdAt
  completedAt
  totalUsage {
    ...Spent
  }
  attempts {
    startedAt
    endedAt
    outcome
  }
  outerThread {
    id
  }
  stage {
    id
  }
}
    fragment Spent on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}`, {"fragmentName":"RunThread"}) as unknown as TypedDocumentString<RunThreadFragment, unknown>;
export const RunStageFragmentDoc = new TypedDocumentString(`
    fragment RunStage on Stage {
  id
  name
  status
  reason
  taskCount
  quorum
  completedCount
  createdAt
  startedAt
  finishedAt
  pause {
    ...PauseBrief
  }
  ofWorkflow
  replaced
  needsApproval
  approval {
    id
    resolvedAt
  }
  needs {
    id
    name
  }
  outerThread {
    id
  }
  skippedTasks {
    index
    reason
  }
}
    fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}`, {"fragmentName":"RunStage"}) as unknown as TypedDocumentString<RunStageFragment, unknown>;
export const RunAskFragmentDoc = new TypedDocumentString(`
    fragment RunAsk on Ask {
  id
  createdAt
  resolvedAt
  thread {
    id
  }
  from {
    name
  }
  to {
    name
  }
}
    `, {"fragmentName":"RunAsk"}) as unknown as TypedDocumentString<RunAskFragment, unknown>;
export const AccountFragmentDoc = new TypedDocumentString(`
    fragment Account on Account {
  id
  email
  byRule
  signedInAt
  barredAt
  person {
    ...Who
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"Account"}) as unknown as TypedDocumentString<AccountFragment, unknown>;
export const StepLineFragmentDoc = new TypedDocumentString(`
    fragment StepLine on Step {
  id
  sequence
  version
  title
  kind
  status
  log
  startedAt
  endedAt
  agent {
    name
  }
}
    `, {"fragmentName":"StepLine"}) as unknown as TypedDocumentString<StepLineFragment, unknown>;
export const StepGroupFragmentDoc = new TypedDocumentString(`
    fragment StepGroup on StepGroup {
  afterMessage
  attempt
  firstSequence
  logs
  running
  failed
  version
  latest {
    ...StepLine
  }
}
    fragment StepLine on Step {
  id
  sequence
  version
  title
  kind
  status
  log
  startedAt
  endedAt
  agent {
    name
  }
}`, {"fragmentName":"StepGroup"}) as unknown as TypedDocumentString<StepGroupFragment, unknown>;
export const MessageDetailFragmentDoc = new TypedDocumentString(`
    fragment MessageDetail on Message {
  id
  sequence
  type
  verdict
  content
  progress
  attempt
  metadata
  createdAt
  from {
    ...Who
  }
  to {
    ...Who
  }
  ask {
    ...AskState
    message {
      sequence
    }
  }
  attachments {
    ...File
  }
  deliveries {
    acknowledgedAt
    missedAt
    to {
      ...Who
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`, {"fragmentName":"MessageDetail"}) as unknown as TypedDocumentString<MessageDetailFragment, unknown>;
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
export const ThreadDetailFragmentDoc = new TypedDocumentString(`
    fragment ThreadDetail on Thread {
  ...ThreadRow
  review {
    ...ReviewDetail
  }
  reviewers {
    name
  }
  verdicts {
    id
  }
  reviewOfId
  retries
  ...Standing
  attempt
  capability
  arguments
  metadata
  files
  topics
  result
  error
  maxQuestions
  questionCount
  idleTimeoutSeconds
  sourceId
  createdAt
  completedAt
  pause {
    ...PauseDetail
  }
  run {
    id
    key
  }
  stage {
    name
  }
  outerThread {
    id
    title
  }
  participants {
    ...Who
  }
  watchers {
    id
  }
  openQuestions {
    id
    question
    from {
      ...Who
    }
    message {
      sequence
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
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment PauseDetail on Pause {
  ...PauseBrief
  since
  thread {
    id
  }
  ask {
    ...AskState
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}
fragment ThreadRow on Thread {
  ...ThreadBrief
  ...ThreadState
  messageCount
}
fragment ReviewDetail on Review {
  phase
  round
  why
  mayJudge
  chatSendsBack
  result {
    id
    sequence
  }
  reviewer {
    ...Who
  }
  task {
    id
  }
}`, {"fragmentName":"ThreadDetail"}) as unknown as TypedDocumentString<ThreadDetailFragment, unknown>;
export const NoteLineFragmentDoc = new TypedDocumentString(`
    fragment NoteLine on Note {
  sequence
  afterMessage
  kind
  text
  at
}
    `, {"fragmentName":"NoteLine"}) as unknown as TypedDocumentString<NoteLineFragment, unknown>;
export const DecisionLineFragmentDoc = new TypedDocumentString(`
    fragment DecisionLine on Ask {
  id
  question
  purpose
  status
  decision
  resolvedAt
  from {
    name
  }
  answeredBy {
    name
  }
}
    `, {"fragmentName":"DecisionLine"}) as unknown as TypedDocumentString<DecisionLineFragment, unknown>;
export const SavedWorkflowFragmentDoc = new TypedDocumentString(`
    fragment SavedWorkflow on Workflow {
  name
  definition
  nextRunAt
  lastScheduledRun {
    id
    outcome
  }
}
    `, {"fragmentName":"SavedWorkflow"}) as unknown as TypedDocumentString<SavedWorkflowFragment, unknown>;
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
export const AgentsDocument = new TypedDocumentString(`
    query Agents($before: String) {
  page: agents(last: 500, before: $before) {
    nodes {
      ...AgentProfile
    }
    pageInfo {
      startCursor
      hasPreviousPage
    }
  }
}
    fragment Worker on Worker {
  name
  startedAt
  full
}
fragment AgentProfile on Agent {
  ...Who
  description
  online
  lastSeenAt
  activeThreadCount
  workers {
    ...Worker
  }
  canSpawn
  concurrent
  grants
  registrar {
    ...Who
  }
  capabilities {
    id
    name
    description
    tags
    tools
    inputSchema
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<AgentsQuery, AgentsQueryVariables>;
export const PeopleDocument = new TypedDocumentString(`
    query People($before: String) {
  page: people(last: 500, before: $before) {
    nodes {
      ...Person
    }
    pageInfo {
      startCursor
      hasPreviousPage
    }
  }
}
    fragment Person on Person {
  ...Who
  role
  createdAt
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<PeopleQuery, PeopleQueryVariables>;
export const TokensDocument = new TypedDocumentString(`
    query Tokens($actor: String, $before: String) {
  page: tokens(actor: $actor, last: 100, before: $before) {
    nodes {
      ...Token
    }
    pageInfo {
      startCursor
      hasPreviousPage
    }
  }
}
    fragment Token on Token {
  id
  label
  createdAt
  expiresAt
  revokedAt
  actor {
    ...Who
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<TokensQuery, TokensQueryVariables>;
export const WorkspaceDocument = new TypedDocumentString(`
    query Workspace {
  workspace {
    dispatcher {
      name
    }
    requiredConsultants {
      topic
      agent {
        name
      }
    }
  }
  settings: __type(name: "WorkspaceSettings") {
    fields {
      name
      description
      type {
        name
        ofType {
          name
        }
      }
    }
  }
}
    `) as unknown as TypedDocumentString<WorkspaceQuery, WorkspaceQueryVariables>;
export const DependentsDocument = new TypedDocumentString(`
    query Dependents($name: String!) {
  dependents(name: $name) {
    spawned {
      name
      tasks
    }
    tasks
    delegated
    asks
    reviews
  }
}
    `) as unknown as TypedDocumentString<DependentsQuery, DependentsQueryVariables>;
export const UpdateAgentDocument = new TypedDocumentString(`
    mutation UpdateAgent($input: UpdateAgentInput!) {
  updateAgent(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<UpdateAgentMutation, UpdateAgentMutationVariables>;
export const RegisterAgentDocument = new TypedDocumentString(`
    mutation RegisterAgent($input: RegisterAgentInput!) {
  registerAgent(input: $input) {
    token
    agent {
      ...Who
    }
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<RegisterAgentMutation, RegisterAgentMutationVariables>;
export const AddPersonDocument = new TypedDocumentString(`
    mutation AddPerson($input: AddPersonInput!) {
  addPerson(input: $input) {
    token
    person {
      ...Who
    }
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<AddPersonMutation, AddPersonMutationVariables>;
export const UpdatePersonDocument = new TypedDocumentString(`
    mutation UpdatePerson($input: UpdatePersonInput!) {
  updatePerson(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<UpdatePersonMutation, UpdatePersonMutationVariables>;
export const RemovePersonDocument = new TypedDocumentString(`
    mutation RemovePerson($input: RemovePersonInput!) {
  removePerson(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<RemovePersonMutation, RemovePersonMutationVariables>;
export const IssueTokenDocument = new TypedDocumentString(`
    mutation IssueToken($input: IssueTokenInput!) {
  issueToken(input: $input) {
    token
    details {
      actor {
        ...Who
      }
    }
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<IssueTokenMutation, IssueTokenMutationVariables>;
export const RevokeTokenDocument = new TypedDocumentString(`
    mutation RevokeToken($input: RevokeTokenInput!) {
  revokeToken(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<RevokeTokenMutation, RevokeTokenMutationVariables>;
export const UpdateWorkspaceDocument = new TypedDocumentString(`
    mutation UpdateWorkspace($input: UpdateWorkspaceInput!) {
  updateWorkspace(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<UpdateWorkspaceMutation, UpdateWorkspaceMutationVariables>;
export const EscalatedAsksDocument = new TypedDocumentString(`
    query EscalatedAsks($after: String, $first: Int!) {
  now
  askCount(filter: {needsPerson: true})
  asks(filter: {needsPerson: true}, first: $first, after: $after) {
    nodes {
      ...AskDetail
    }
    pageInfo {
      ...Onward
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment AskDetail on Ask {
  ...AskState
  thread {
    id
    title
  }
  run {
    id
    key
  }
  causedBy {
    id
  }
  ... on Consultation {
    type
    context
    broadcastId
    broadcast {
      count
      answeredCount
      approvedCount
      rejectedCount
      status
      decision
    }
  }
  ... on Question {
    message {
      type
      sequence
      attachments {
        ...File
      }
    }
  }
}
fragment Onward on PageInfo {
  more: hasNextPage
  next: endCursor
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<EscalatedAsksQuery, EscalatedAsksQueryVariables>;
export const AttentionDocument = new TypedDocumentString(`
    query Attention($me: String!) {
  stalledCount: threadCount(filter: {stalled: true, status: [ACTIVE]})
  mineCount: threadCount(filter: {waitingOn: $me, status: [ACTIVE]})
  anybodysCount: threadCount(filter: {needsPerson: true})
  stalled: threads(filter: {stalled: true, status: [ACTIVE]}, first: 200) {
    nodes {
      ...ThreadBrief
      stalledAt
    }
  }
  mine: threads(filter: {waitingOn: $me, status: [ACTIVE]}, first: 200) {
    nodes {
      ...Move
    }
  }
  anybodys: threads(filter: {needsPerson: true}, first: 200) {
    nodes {
      ...Move
    }
  }
  conversations: threads(
    filter: {participant: $me, conversation: true, status: [ACTIVE], imported: false}
    last: 6
  ) {
    nodes {
      id
      title
    }
  }
}
    fragment Move on Thread {
  ...ThreadBrief
  review {
    why
    mayJudge
  }
  openQuestions {
    id
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}`) as unknown as TypedDocumentString<AttentionQuery, AttentionQueryVariables>;
export const NoticesDocument = new TypedDocumentString(`
    query Notices($reasons: [InboxReason!]!, $before: String, $last: Int!) {
  inboxCount(reasons: $reasons)
  inbox(reasons: $reasons, byArrival: true, last: $last, before: $before) {
    nodes {
      ...Notice
    }
    pageInfo {
      more: hasPreviousPage
      next: startCursor
    }
  }
}
    fragment Notice on InboxItem {
  id
  reason
  event {
    __typename
    at
    actor {
      ...Who
    }
    ... on MessageEvent {
      message {
        thread {
          id
          title
        }
      }
    }
    ... on ThreadEvent {
      missed {
        content
      }
      thread {
        id
        title
        status
      }
    }
    ... on AskEvent {
      ask {
        __typename
        id
        status
        decision
        from {
          ...Who
        }
        thread {
          id
          title
        }
      }
    }
    ... on StageEvent {
      stage {
        name
        status
        run {
          id
        }
      }
    }
    ... on StorageEvent {
      kind
      reason
    }
    ... on InboxEvent {
      item {
        reason
        lapsedClaims
        taskFailed
        recipient {
          ...Who
        }
        thread {
          id
          title
        }
      }
    }
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<NoticesQuery, NoticesQueryVariables>;
export const EarlierNoticesDocument = new TypedDocumentString(`
    query EarlierNotices($reasons: [InboxReason!]!, $before: String!) {
  inbox(reasons: $reasons, byArrival: true, last: 500, before: $before) {
    nodes {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<EarlierNoticesQuery, EarlierNoticesQueryVariables>;
export const DenialsDocument = new TypedDocumentString(`
    query Denials {
  recentEvents(filter: {kinds: [ACCESS_DENIED]}, first: 50) {
    __typename
    id
    at
    actor {
      ...Who
    }
    ... on DenialEvent {
      reason
    }
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<DenialsQuery, DenialsQueryVariables>;
export const OverviewDocument = new TypedDocumentString(`
    query Overview {
  active: threadCount(filter: {status: [ACTIVE], imported: false})
  all: threadCount
  agents(first: 1) {
    nodes {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<OverviewQuery, OverviewQueryVariables>;
export const ConsultationsDocument = new TypedDocumentString(`
    query Consultations($filter: AskFilter, $before: String) {
  page: asks(filter: $filter, last: 50, before: $before) {
    nodes {
      ...AskDetail
    }
    pageInfo {
      startCursor
      hasPreviousPage
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment AskDetail on Ask {
  ...AskState
  thread {
    id
    title
  }
  run {
    id
    key
  }
  causedBy {
    id
  }
  ... on Consultation {
    type
    context
    broadcastId
    broadcast {
      count
      answeredCount
      approvedCount
      rejectedCount
      status
      decision
    }
  }
  ... on Question {
    message {
      type
      sequence
      attachments {
        ...File
      }
    }
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<ConsultationsQuery, ConsultationsQueryVariables>;
export const AskDocument = new TypedDocumentString(`
    query Ask($id: ID!) {
  ask(id: $id) {
    ...AskDetail
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment AskDetail on Ask {
  ...AskState
  thread {
    id
    title
  }
  run {
    id
    key
  }
  causedBy {
    id
  }
  ... on Consultation {
    type
    context
    broadcastId
    broadcast {
      count
      answeredCount
      approvedCount
      rejectedCount
      status
      decision
    }
  }
  ... on Question {
    message {
      type
      sequence
      attachments {
        ...File
      }
    }
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<AskQuery, AskQueryVariables>;
export const RelatedAsksDocument = new TypedDocumentString(`
    query RelatedAsks($filter: AskFilter!, $after: String, $first: Int!) {
  asks(filter: $filter, first: $first, after: $after) {
    pageInfo {
      ...Onward
    }
    nodes {
      ...AskDetail
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment AskDetail on Ask {
  ...AskState
  thread {
    id
    title
  }
  run {
    id
    key
  }
  causedBy {
    id
  }
  ... on Consultation {
    type
    context
    broadcastId
    broadcast {
      count
      answeredCount
      approvedCount
      rejectedCount
      status
      decision
    }
  }
  ... on Question {
    message {
      type
      sequence
      attachments {
        ...File
      }
    }
  }
}
fragment Onward on PageInfo {
  more: hasNextPage
  next: endCursor
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<RelatedAsksQuery, RelatedAsksQueryVariables>;
export const ThreadSpendingDocument = new TypedDocumentString(`
    query ThreadSpending($id: ID!) {
  thread(id: $id) {
    usage {
      ...Spent
    }
    totalUsage {
      ...Spent
    }
    budget {
      ...Limits
    }
    budgetUsed {
      ...Used
    }
    run {
      ...RunSpending
    }
  }
}
    fragment Spent on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment Used on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment RunSpending on Run {
  id
  key
  usage {
    ...Spent
  }
  budget {
    ...Limits
  }
  budgetUsed {
    ...Used
  }
}`) as unknown as TypedDocumentString<ThreadSpendingQuery, ThreadSpendingQueryVariables>;
export const RunSpendingDocument = new TypedDocumentString(`
    query RunSpending($key: String!) {
  run(key: $key) {
    ...RunSpending
  }
}
    fragment Spent on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment Used on BudgetUse {
  cost
  tokens
  steps
  threads
}
fragment RunSpending on Run {
  id
  key
  usage {
    ...Spent
  }
  budget {
    ...Limits
  }
  budgetUsed {
    ...Used
  }
}`) as unknown as TypedDocumentString<RunSpendingQuery, RunSpendingQueryVariables>;
export const WorkspaceSpendingDocument = new TypedDocumentString(`
    query WorkspaceSpending {
  workspace {
    runBudget {
      ...Limits
    }
    prices {
      model
      input
      cached
      output
    }
  }
}
    fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}`) as unknown as TypedDocumentString<WorkspaceSpendingQuery, WorkspaceSpendingQueryVariables>;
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
export const AbortRunDocument = new TypedDocumentString(`
    mutation AbortRun($input: AbortRunInput!) {
  abortRun(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<AbortRunMutation, AbortRunMutationVariables>;
export const UsageByDocument = new TypedDocumentString(`
    query UsageBy($filter: UsageFilter, $by: UsageGrouping!, $timeZone: String, $after: String) {
  usageReport(filter: $filter) {
    total {
      ...Spent
    }
    groups(by: $by, timeZone: $timeZone, first: 500, after: $after) {
      nodes {
        label
        agent {
          ...Who
        }
        usage {
          ...Spent
        }
      }
      pageInfo {
        ...Onward
      }
    }
  }
}
    fragment Onward on PageInfo {
  more: hasNextPage
  next: endCursor
}
fragment Spent on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<UsageByQuery, UsageByQueryVariables>;
export const RunsDocument = new TypedDocumentString(`
    query Runs($active: Boolean, $before: String) {
  page: runs(active: $active, last: 30, before: $before) {
    nodes {
      ...RunStanding
      usage {
        ...Spent
      }
    }
    pageInfo {
      startCursor
      hasPreviousPage
    }
  }
}
    fragment Spent on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment RunStanding on Run {
  id
  key
  outcome
  createdAt
  pause {
    ...PauseBrief
  }
  threadCounts {
    status
    count
  }
  blockerCounts {
    kind
    needsPerson
    count
  }
  threads(first: 1) {
    nodes {
      title
    }
  }
}`) as unknown as TypedDocumentString<RunsQuery, RunsQueryVariables>;
export const RunDocument = new TypedDocumentString(`
    query Run($id: ID!, $blockers: Int!) {
  node(id: $id) {
    __typename
    ... on Run {
      ...RunStanding
      workflow
      inputs
      blockers(first: $blockers) {
        nodes {
          ...Blocker
        }
      }
      ending {
        at
        stage {
          name
          reason
        }
        thread {
          id
          title
          result
          error
          child {
            ...Who
          }
        }
      }
      changeCount
      changes(first: 3) {
        nodes {
          ...RunChange
        }
      }
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment AskDetail on Ask {
  ...AskState
  thread {
    id
    title
  }
  run {
    id
    key
  }
  causedBy {
    id
  }
  ... on Consultation {
    type
    context
    broadcastId
    broadcast {
      count
      answeredCount
      approvedCount
      rejectedCount
      status
      decision
    }
  }
  ... on Question {
    message {
      type
      sequence
      attachments {
        ...File
      }
    }
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment PauseDetail on Pause {
  ...PauseBrief
  since
  thread {
    id
  }
  ask {
    ...AskState
  }
}
fragment RunStanding on Run {
  id
  key
  outcome
  createdAt
  pause {
    ...PauseBrief
  }
  threadCounts {
    status
    count
  }
  blockerCounts {
    kind
    needsPerson
    count
  }
  threads(first: 1) {
    nodes {
      title
    }
  }
}
fragment Blocker on Blocker {
  kind
  needsPerson
  pause {
    ...PauseDetail
  }
  wait {
    ...Wait
    ask {
      ...AskDetail
    }
    thread {
      ...ThreadRow
      notBeforeReason
      idleTimeoutSeconds
      maxQuestions
      questionCount
      review {
        ...ReviewDetail
      }
      child {
        ... on Agent {
          workers {
            name
          }
        }
      }
    }
  }
}
fragment RunChange on RunChange {
  diff {
    ...File
  }
  result {
    id
    sequence
    metadata
    from {
      ...Who
    }
    thread {
      id
      title
    }
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}
fragment ThreadRow on Thread {
  ...ThreadBrief
  ...ThreadState
  messageCount
}
fragment ReviewDetail on Review {
  phase
  round
  why
  mayJudge
  chatSendsBack
  result {
    id
    sequence
  }
  reviewer {
    ...Who
  }
  task {
    id
  }
}
fragment Wait on Wait {
  kind
  since
  seenAt
  next
  nextAt
  waiter {
    ...Who
  }
  waitingOn {
    ...Who
  }
  ask {
    __typename
    id
    question
    needsApproval
  }
  thread {
    id
    title
    state
  }
  stage {
    id
    name
    status
  }
}`) as unknown as TypedDocumentString<RunQuery, RunQueryVariables>;
export const RunChangesDocument = new TypedDocumentString(`
    query RunChanges($key: String!, $after: String, $first: Int!) {
  run(key: $key) {
    changes(first: $first, after: $after) {
      nodes {
        ...RunChange
      }
      pageInfo {
        ...Onward
      }
    }
  }
}
    fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment Onward on PageInfo {
  more: hasNextPage
  next: endCursor
}
fragment RunChange on RunChange {
  diff {
    ...File
  }
  result {
    id
    sequence
    metadata
    from {
      ...Who
    }
    thread {
      id
      title
    }
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<RunChangesQuery, RunChangesQueryVariables>;
export const RunThreadsDocument = new TypedDocumentString(`
    query RunThreads($filter: ThreadFilter!, $after: String, $first: Int!) {
  threads(filter: $filter, first: $first, after: $after) {
    nodes {
      ...RunThread
    }
    pageInfo {
      ...Onward
    }
  }
}
    fragment Onward on PageInfo {
  more: hasNextPage
  next: endCursor
}
fragment Spent on Usage {
  inputTokens
  cachedTokens
  outputTokens
  cost
  estimatedCost
  unpricedTokens
  steps
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment RunThread on Thread {
  id
  title
  ...ThreadState
  parent {
    ...Who
  }
  createdAt
  completedAt
  totalUsage {
    ...Spent
  }
  attempts {
    startedAt
    endedAt
    outcome
  }
  outerThread {
    id
  }
  stage {
    id
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}`) as unknown as TypedDocumentString<RunThreadsQuery, RunThreadsQueryVariables>;
export const RunStagesDocument = new TypedDocumentString(`
    query RunStages($key: String!, $after: String, $first: Int!) {
  stages(run: $key, first: $first, after: $after) {
    nodes {
      ...RunStage
    }
    pageInfo {
      ...Onward
    }
  }
}
    fragment Onward on PageInfo {
  more: hasNextPage
  next: endCursor
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment RunStage on Stage {
  id
  name
  status
  reason
  taskCount
  quorum
  completedCount
  createdAt
  startedAt
  finishedAt
  pause {
    ...PauseBrief
  }
  ofWorkflow
  replaced
  needsApproval
  approval {
    id
    resolvedAt
  }
  needs {
    id
    name
  }
  outerThread {
    id
  }
  skippedTasks {
    index
    reason
  }
}`) as unknown as TypedDocumentString<RunStagesQuery, RunStagesQueryVariables>;
export const RunAsksDocument = new TypedDocumentString(`
    query RunAsks($key: String!) {
  asks(filter: {run: $key}, last: 500) {
    nodes {
      ...RunAsk
    }
  }
}
    fragment RunAsk on Ask {
  id
  createdAt
  resolvedAt
  thread {
    id
  }
  from {
    name
  }
  to {
    name
  }
}`) as unknown as TypedDocumentString<RunAsksQuery, RunAsksQueryVariables>;
export const SearchDocument = new TypedDocumentString(`
    query Search($text: String!, $filter: SearchFilter, $after: String) {
  search(text: $text, filter: $filter, first: 30, after: $after) {
    nodes {
      message {
        id
        sequence
        type
        createdAt
        from {
          ...Who
        }
        to {
          ...Who
        }
        thread {
          id
          title
        }
      }
      consultation {
        id
        question
        createdAt
        from {
          ...Who
        }
        to {
          ...Who
        }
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
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<SearchQuery, SearchQueryVariables>;
export const MeDocument = new TypedDocumentString(`
    query Me {
  me {
    ...Who
    ... on Person {
      role
    }
  }
  workspace {
    name
  }
  now
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<MeQuery, MeQueryVariables>;
export const HeadDocument = new TypedDocumentString(`
    query Head {
  cursor
}
    `) as unknown as TypedDocumentString<HeadQuery, HeadQueryVariables>;
export const SignInDocument = new TypedDocumentString(`
    mutation SignIn($input: SignInInput!) {
  signIn(input: $input) {
    token
    tokenId
  }
}
    `) as unknown as TypedDocumentString<SignInMutation, SignInMutationVariables>;
export const ChangesDocument = new TypedDocumentString(`
    subscription Changes($after: Cursor) {
  events(after: $after) {
    cursor
    kind
  }
}
    `) as unknown as TypedDocumentString<ChangesSubscription, ChangesSubscriptionVariables>;
export const SingleSignOnDocument = new TypedDocumentString(`
    query SingleSignOn {
  singleSignOn {
    issuer
  }
}
    `) as unknown as TypedDocumentString<SingleSignOnQuery, SingleSignOnQueryVariables>;
export const BeginSingleSignOnDocument = new TypedDocumentString(`
    mutation BeginSingleSignOn($input: BeginSingleSignOnInput!) {
  beginSingleSignOn(input: $input) {
    url
    verifier
  }
}
    `) as unknown as TypedDocumentString<BeginSingleSignOnMutation, BeginSingleSignOnMutationVariables>;
export const FinishSingleSignOnDocument = new TypedDocumentString(`
    mutation FinishSingleSignOn($input: FinishSingleSignOnInput!) {
  finishSingleSignOn(input: $input) {
    token
    tokenId
  }
}
    `) as unknown as TypedDocumentString<FinishSingleSignOnMutation, FinishSingleSignOnMutationVariables>;
export const AccountsDocument = new TypedDocumentString(`
    query Accounts($before: String) {
  page: accounts(last: 500, before: $before) {
    nodes {
      ...Account
    }
    pageInfo {
      startCursor
      hasPreviousPage
    }
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment Account on Account {
  id
  email
  byRule
  signedInAt
  barredAt
  person {
    ...Who
  }
}`) as unknown as TypedDocumentString<AccountsQuery, AccountsQueryVariables>;
export const SignInRulesDocument = new TypedDocumentString(`
    query SignInRules {
  signInRules {
    kind
    name
    role
  }
}
    `) as unknown as TypedDocumentString<SignInRulesQuery, SignInRulesQueryVariables>;
export const InvitePersonDocument = new TypedDocumentString(`
    mutation InvitePerson($input: InvitePersonInput!) {
  invitePerson(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<InvitePersonMutation, InvitePersonMutationVariables>;
export const SetSignInRulesDocument = new TypedDocumentString(`
    mutation SetSignInRules($input: SetSignInRulesInput!) {
  setSignInRules(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<SetSignInRulesMutation, SetSignInRulesMutationVariables>;
export const LiftBarDocument = new TypedDocumentString(`
    mutation LiftBar($input: LiftBarInput!) {
  liftBar(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<LiftBarMutation, LiftBarMutationVariables>;
export const StepGroupsDocument = new TypedDocumentString(`
    query StepGroups($id: ID!, $fromMessage: Int, $toMessage: Int, $last: Int!, $messageBefore: Int!, $earlier: Boolean!) {
  thread(id: $id) {
    earlier: stepGroups(toMessage: $messageBefore, last: 1) @include(if: $earlier) {
      ...StepGroup
    }
    stepGroups(fromMessage: $fromMessage, toMessage: $toMessage, last: $last) {
      ...StepGroup
    }
  }
}
    fragment StepLine on Step {
  id
  sequence
  version
  title
  kind
  status
  log
  startedAt
  endedAt
  agent {
    name
  }
}
fragment StepGroup on StepGroup {
  afterMessage
  attempt
  firstSequence
  logs
  running
  failed
  version
  latest {
    ...StepLine
  }
}`) as unknown as TypedDocumentString<StepGroupsQuery, StepGroupsQueryVariables>;
export const StepChangesDocument = new TypedDocumentString(`
    query StepChanges($id: ID!, $after: Int!) {
  waitForSteps(id: $id, after: $after, first: 1) {
    outcome
    thread {
      stepVersion
    }
  }
}
    `) as unknown as TypedDocumentString<StepChangesQuery, StepChangesQueryVariables>;
export const StepsDocument = new TypedDocumentString(`
    query Steps($id: ID!, $status: StepStatus, $after: String, $before: String, $first: Int, $last: Int) {
  thread(id: $id) {
    steps(
      status: $status
      after: $after
      before: $before
      first: $first
      last: $last
    ) {
      nodes {
        ...StepLine
      }
      pageInfo {
        hasPreviousPage
        hasNextPage
      }
    }
  }
}
    fragment StepLine on Step {
  id
  sequence
  version
  title
  kind
  status
  log
  startedAt
  endedAt
  agent {
    name
  }
}`) as unknown as TypedDocumentString<StepsQuery, StepsQueryVariables>;
export const StepTextsDocument = new TypedDocumentString(`
    query StepTexts($id: ID!) {
  node(id: $id) {
    __typename
    ... on Step {
      input
      output
      files
    }
  }
}
    `) as unknown as TypedDocumentString<StepTextsQuery, StepTextsQueryVariables>;
export const ThreadsDocument = new TypedDocumentString(`
    query Threads($filter: ThreadFilter, $before: String) {
  total: threadCount(filter: $filter)
  page: threads(filter: $filter, last: 50, before: $before) {
    nodes {
      ...ThreadRow
    }
    pageInfo {
      startCursor
      hasPreviousPage
    }
  }
}
    fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}
fragment ThreadRow on Thread {
  ...ThreadBrief
  ...ThreadState
  messageCount
}`) as unknown as TypedDocumentString<ThreadsQuery, ThreadsQueryVariables>;
export const ThreadDecisionsDocument = new TypedDocumentString(`
    query ThreadDecisions($id: ID!, $before: String, $last: Int!) {
  asks(
    filter: {threadId: $id, kind: CONSULTATION, needsApproval: true, status: [ANSWERED]}
    last: $last
    before: $before
  ) {
    pageInfo {
      more: hasPreviousPage
      next: startCursor
    }
    nodes {
      ...DecisionLine
    }
  }
}
    fragment DecisionLine on Ask {
  id
  question
  purpose
  status
  decision
  resolvedAt
  from {
    name
  }
  answeredBy {
    name
  }
}`) as unknown as TypedDocumentString<ThreadDecisionsQuery, ThreadDecisionsQueryVariables>;
export const ThreadEndingDocument = new TypedDocumentString(`
    query ThreadEnding($id: ID!) {
  thread(id: $id) {
    ...ThreadState
    notes(last: 1) {
      nodes {
        ...NoteLine
      }
    }
    verdicts {
      verdict
      createdAt
      from {
        name
      }
    }
  }
}
    fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}
fragment NoteLine on Note {
  sequence
  afterMessage
  kind
  text
  at
}`) as unknown as TypedDocumentString<ThreadEndingQuery, ThreadEndingQueryVariables>;
export const ThreadDocument = new TypedDocumentString(`
    query Thread($id: ID!, $last: Int, $first: Int, $after: String, $toMessage: Int) {
  thread(id: $id) {
    ...ThreadDetail
    notes(last: 200, toMessage: $toMessage) {
      nodes {
        ...NoteLine
      }
    }
    messages(last: $last, first: $first, after: $after) {
      nodes {
        ...MessageDetail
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
}
fragment File on Attachment {
  id
  name
  contentType
  size
  url
}
fragment AskState on Ask {
  __typename
  id
  status
  priority
  question
  choices
  needsApproval
  defaultAnswer
  proceedOnExpiry
  answer
  decision
  confidence
  sources
  createdAt
  escalatesAt
  expiresAt
  resolvedAt
  importedAt
  purpose
  pause {
    ...PauseBrief
    offer {
      ...Limits
    }
  }
  thread {
    state
  }
  from {
    ...Who
  }
  to {
    ...Who
  }
  answeredBy {
    ...Who
  }
}
fragment Limits on Budget {
  cost
  tokens
  steps
  threads
}
fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment PauseDetail on Pause {
  ...PauseBrief
  since
  thread {
    id
  }
  ask {
    ...AskState
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadBrief on Thread {
  id
  title
  state
  deadlineAt
  updatedAt
  parent {
    ...Who
  }
  child {
    ...Who
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}
fragment ThreadRow on Thread {
  ...ThreadBrief
  ...ThreadState
  messageCount
}
fragment MessageDetail on Message {
  id
  sequence
  type
  verdict
  content
  progress
  attempt
  metadata
  createdAt
  from {
    ...Who
  }
  to {
    ...Who
  }
  ask {
    ...AskState
    message {
      sequence
    }
  }
  attachments {
    ...File
  }
  deliveries {
    acknowledgedAt
    missedAt
    to {
      ...Who
    }
  }
}
fragment ReviewDetail on Review {
  phase
  round
  why
  mayJudge
  chatSendsBack
  result {
    id
    sequence
  }
  reviewer {
    ...Who
  }
  task {
    id
  }
}
fragment ThreadDetail on Thread {
  ...ThreadRow
  review {
    ...ReviewDetail
  }
  reviewers {
    name
  }
  verdicts {
    id
  }
  reviewOfId
  retries
  ...Standing
  attempt
  capability
  arguments
  metadata
  files
  topics
  result
  error
  maxQuestions
  questionCount
  idleTimeoutSeconds
  sourceId
  createdAt
  completedAt
  pause {
    ...PauseDetail
  }
  run {
    id
    key
  }
  stage {
    name
  }
  outerThread {
    id
    title
  }
  participants {
    ...Who
  }
  watchers {
    id
  }
  openQuestions {
    id
    question
    from {
      ...Who
    }
    message {
      sequence
    }
  }
}
fragment NoteLine on Note {
  sequence
  afterMessage
  kind
  text
  at
}`) as unknown as TypedDocumentString<ThreadQuery, ThreadQueryVariables>;
export const ThreadLinksDocument = new TypedDocumentString(`
    query ThreadLinks($id: ID!) {
  thread(id: $id) {
    subThreads(last: 50) {
      pageInfo {
        more: hasPreviousPage
      }
      nodes {
        id
        title
        ...ThreadState
      }
    }
  }
}
    fragment PauseBrief on Pause {
  reason
  explanation
  by {
    name
  }
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment ThreadState on Thread {
  child {
    ...Who
  }
  status
  state
  importedAt
  stalledAt
  review {
    phase
  }
  progress
  notBefore
  notBeforeReason
  pause {
    ...PauseBrief
  }
  waitingOn {
    ...Who
  }
}`) as unknown as TypedDocumentString<ThreadLinksQuery, ThreadLinksQueryVariables>;
export const ThreadConsultationsDocument = new TypedDocumentString(`
    query ThreadConsultations($id: ID!, $before: String, $last: Int!) {
  asks(filter: {threadId: $id, kind: CONSULTATION}, last: $last, before: $before) {
    pageInfo {
      more: hasPreviousPage
      next: startCursor
    }
    nodes {
      id
      question
      status
      decision
      from {
        name
      }
    }
  }
}
    `) as unknown as TypedDocumentString<ThreadConsultationsQuery, ThreadConsultationsQueryVariables>;
export const WaitsDocument = new TypedDocumentString(`
    query Waits($filter: WaitFilter!, $after: String, $first: Int!) {
  waits(filter: $filter, first: $first, after: $after) {
    pageInfo {
      ...Onward
    }
    nodes {
      ...Wait
    }
  }
}
    fragment Onward on PageInfo {
  more: hasNextPage
  next: endCursor
}
fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}
fragment Wait on Wait {
  kind
  since
  seenAt
  next
  nextAt
  waiter {
    ...Who
  }
  waitingOn {
    ...Who
  }
  ask {
    __typename
    id
    question
    needsApproval
  }
  thread {
    id
    title
    state
  }
  stage {
    id
    name
    status
  }
}`) as unknown as TypedDocumentString<WaitsQuery, WaitsQueryVariables>;
export const ThreadChangesDocument = new TypedDocumentString(`
    subscription ThreadChanges($id: ID!, $after: Cursor) {
  events(filter: {threadId: $id}, after: $after) {
    __typename
    cursor
    ... on ThreadEvent {
      kind
      change
    }
    ... on MessageEvent {
      message {
        type
        sequence
        from {
          id
        }
      }
    }
  }
}
    `) as unknown as TypedDocumentString<ThreadChangesSubscription, ThreadChangesSubscriptionVariables>;
export const DraftsDocument = new TypedDocumentString(`
    subscription Drafts($id: ID!) {
  drafts(threadId: $id) {
    delta
    offset
    from {
      ...Who
    }
  }
}
    fragment Who on Actor {
  __typename
  id
  name
  ... on Agent {
    plainText
  }
}`) as unknown as TypedDocumentString<DraftsSubscription, DraftsSubscriptionVariables>;
export const WatchThreadDocument = new TypedDocumentString(`
    mutation WatchThread($input: WatchThreadInput!) {
  watchThread(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<WatchThreadMutation, WatchThreadMutationVariables>;
export const AddParticipantDocument = new TypedDocumentString(`
    mutation AddParticipant($input: AddParticipantInput!) {
  addParticipant(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<AddParticipantMutation, AddParticipantMutationVariables>;
export const RemoveParticipantDocument = new TypedDocumentString(`
    mutation RemoveParticipant($input: RemoveParticipantInput!) {
  removeParticipant(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<RemoveParticipantMutation, RemoveParticipantMutationVariables>;
export const WorkflowsDocument = new TypedDocumentString(`
    query Workflows($before: String) {
  page: workflows(last: 50, before: $before) {
    nodes {
      ...SavedWorkflow
    }
    pageInfo {
      startCursor
      hasPreviousPage
    }
  }
}
    fragment SavedWorkflow on Workflow {
  name
  definition
  nextRunAt
  lastScheduledRun {
    id
    outcome
  }
}`) as unknown as TypedDocumentString<WorkflowsQuery, WorkflowsQueryVariables>;
export const WorkflowDocument = new TypedDocumentString(`
    query Workflow($name: String!) {
  workflow(name: $name) {
    ...SavedWorkflow
  }
}
    fragment SavedWorkflow on Workflow {
  name
  definition
  nextRunAt
  lastScheduledRun {
    id
    outcome
  }
}`) as unknown as TypedDocumentString<WorkflowQuery, WorkflowQueryVariables>;
export const StartWorkflowDocument = new TypedDocumentString(`
    mutation StartWorkflow($input: StartWorkflowInput!) {
  startWorkflow(input: $input) {
    run {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<StartWorkflowMutation, StartWorkflowMutationVariables>;
export const RerunWorkflowDocument = new TypedDocumentString(`
    mutation RerunWorkflow($input: RerunWorkflowInput!) {
  rerunWorkflow(input: $input) {
    __typename
  }
}
    `) as unknown as TypedDocumentString<RerunWorkflowMutation, RerunWorkflowMutationVariables>;