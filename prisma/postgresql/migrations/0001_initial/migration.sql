-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "ActorKind" AS ENUM ('AGENT', 'PERSON');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('ADMIN', 'OPERATOR', 'VIEWER');

-- CreateEnum
CREATE TYPE "ThreadStatus" AS ENUM ('ACTIVE', 'COMPLETED', 'FAILED', 'ABANDONED', 'TIMEOUT');

-- CreateEnum
CREATE TYPE "MessageType" AS ENUM ('DELEGATION', 'QUESTION', 'ANSWER', 'STATUS', 'COMPLETION', 'ERROR', 'ESCALATION', 'ABORT', 'CHAT');

-- CreateEnum
CREATE TYPE "AskStatus" AS ENUM ('OPEN', 'ESCALATED', 'ANSWERED', 'EXPIRED', 'CANCELLED');

-- CreateEnum
CREATE TYPE "Decision" AS ENUM ('APPROVED', 'REJECTED');

-- CreateEnum
CREATE TYPE "Priority" AS ENUM ('LOW', 'MEDIUM', 'HIGH', 'URGENT');

-- CreateEnum
CREATE TYPE "ConsultationType" AS ENUM ('CLARIFICATION', 'REVIEW', 'DEPENDENCY', 'ESCALATION');

-- CreateEnum
CREATE TYPE "StageStatus" AS ENUM ('PENDING', 'RUNNING', 'SUCCEEDED', 'FAILED', 'CANCELLED');

-- CreateEnum
CREATE TYPE "EventKind" AS ENUM ('AGENT_REGISTERED', 'AGENT_UPDATED', 'AGENT_RETIRED', 'CAPABILITIES_CHANGED', 'THREAD_CREATED', 'THREAD_UPDATED', 'THREAD_STALLED', 'THREAD_CLOSED', 'THREAD_DELETED', 'MESSAGE_SENT', 'CONSULTATION_OPENED', 'ASK_ESCALATED', 'ASK_RESOLVED', 'STAGE_STARTED', 'STAGE_FINISHED', 'ACCESS_DENIED', 'ITEM_UNDELIVERABLE', 'QUOTA_NEARED', 'QUOTA_REACHED', 'RETENTION_FAILED');

-- CreateEnum
CREATE TYPE "EventScope" AS ENUM ('EVERYONE', 'PEOPLE', 'THREAD', 'CONSULTATION', 'STAGE');

-- CreateEnum
CREATE TYPE "InboxReason" AS ENUM ('DELEGATION', 'ASK', 'ESCALATION', 'ANSWER', 'UNANSWERED', 'CHAT', 'REVIEW', 'INVITATION', 'REMOVAL', 'STALL', 'CLOSING', 'STAGE', 'UNDELIVERABLE', 'STORAGE');

-- CreateEnum
CREATE TYPE "WebhookFormat" AS ENUM ('JSON', 'SLACK');

-- CreateEnum
CREATE TYPE "WebhookStatus" AS ENUM ('ACTIVE', 'PAUSED', 'DISABLED', 'ENDED');

-- CreateTable
CREATE TABLE "Workspace" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "nameKey" TEXT NOT NULL,
    "dispatcherId" TEXT,
    "settings" TEXT NOT NULL,
    "consultants" TEXT NOT NULL,
    "position" BIGINT NOT NULL,
    "mark" TEXT NOT NULL,
    "prunedPosition" BIGINT NOT NULL,
    "prunedMark" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "storedBytes" DOUBLE PRECISION NOT NULL,
    "quotaLevel" INTEGER NOT NULL,
    "retentionDueAt" TIMESTAMP(3),
    "lastRetention" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Workspace_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LastCommit" (
    "id" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "LastCommit_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Actor" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "kind" "ActorKind" NOT NULL,
    "name" TEXT NOT NULL,
    "nameKey" TEXT NOT NULL,
    "role" "Role",
    "description" TEXT,
    "grants" TEXT,
    "canSpawn" BOOLEAN NOT NULL,
    "concurrent" BOOLEAN NOT NULL,
    "registrarId" TEXT,
    "activeThreads" INTEGER NOT NULL,
    "lastSeenAt" TIMESTAMP(3),
    "retiredAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Actor_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "label" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "expiresAt" TIMESTAMP(3),
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Capability" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "nameKey" TEXT NOT NULL,
    "description" TEXT,
    "tags" TEXT NOT NULL,
    "tools" TEXT NOT NULL,
    "inputSchema" TEXT,
    "searchText" TEXT NOT NULL,

    CONSTRAINT "Capability_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Thread" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "outerThreadId" TEXT,
    "stageId" TEXT,
    "depth" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "parentId" TEXT NOT NULL,
    "childId" TEXT,
    "status" "ThreadStatus" NOT NULL,
    "waitingOnId" TEXT,
    "attempt" INTEGER NOT NULL,
    "progress" INTEGER,
    "capability" TEXT,
    "arguments" TEXT,
    "files" TEXT NOT NULL,
    "topics" TEXT NOT NULL,
    "maxQuestions" INTEGER,
    "questionCount" INTEGER NOT NULL,
    "maxAgentTurns" INTEGER,
    "agentTurns" INTEGER NOT NULL,
    "messageCount" INTEGER NOT NULL,
    "storedBytes" DOUBLE PRECISION NOT NULL,
    "inReview" BOOLEAN NOT NULL,
    "idleTimeoutSeconds" DOUBLE PRECISION,
    "idleSince" TIMESTAMP(3),
    "stalledAt" TIMESTAMP(3),
    "deadlineAt" TIMESTAMP(3),
    "dueAt" TIMESTAMP(3),
    "result" TEXT,
    "error" TEXT,
    "metadata" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL,
    "completedAt" TIMESTAMP(3),
    "deletedAt" TIMESTAMP(3),
    "sourceId" TEXT,
    "importedAt" TIMESTAMP(3),

    CONSTRAINT "Thread_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Participant" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "member" BOOLEAN NOT NULL,
    "watching" BOOLEAN NOT NULL,

    CONSTRAINT "Participant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Message" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "position" BIGINT NOT NULL,
    "fromId" TEXT NOT NULL,
    "toId" TEXT,
    "type" "MessageType" NOT NULL,
    "content" TEXT NOT NULL,
    "progress" INTEGER,
    "uncertainty" DOUBLE PRECISION,
    "keepOpen" BOOLEAN NOT NULL,
    "attempt" INTEGER NOT NULL,
    "askId" TEXT,
    "metadata" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "sourceId" TEXT,

    CONSTRAINT "Message_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Attachment" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "contentType" TEXT NOT NULL,
    "size" INTEGER NOT NULL,

    CONSTRAINT "Attachment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AttachmentBody" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "data" BYTEA NOT NULL,

    CONSTRAINT "AttachmentBody_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Ask" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT,
    "threadId" TEXT,
    "messageId" TEXT,
    "fromId" TEXT NOT NULL,
    "toId" TEXT,
    "question" TEXT NOT NULL,
    "status" "AskStatus" NOT NULL,
    "priority" "Priority" NOT NULL,
    "blocking" BOOLEAN NOT NULL,
    "isEdge" BOOLEAN NOT NULL,
    "causedById" TEXT,
    "choices" TEXT NOT NULL,
    "needsApproval" BOOLEAN NOT NULL,
    "defaultAnswer" TEXT,
    "proceedOnExpiry" BOOLEAN NOT NULL,
    "answer" TEXT,
    "decision" "Decision",
    "answeredById" TEXT,
    "confidence" DOUBLE PRECISION,
    "sources" TEXT NOT NULL,
    "expirySeconds" DOUBLE PRECISION NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "escalatesAt" TIMESTAMP(3),
    "escalatedAt" TIMESTAMP(3),
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "resolvedAt" TIMESTAMP(3),
    "dueAt" TIMESTAMP(3),
    "sourceId" TEXT,
    "importedAt" TIMESTAMP(3),

    CONSTRAINT "Ask_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Consultation" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "type" "ConsultationType" NOT NULL,
    "context" TEXT,
    "broadcastId" TEXT,

    CONSTRAINT "Consultation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Stage" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "outerThreadId" TEXT,
    "followsStageId" TEXT,
    "ownerId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "phase" TEXT,
    "status" "StageStatus" NOT NULL,
    "tasks" TEXT,
    "skipped" TEXT NOT NULL,
    "taskCount" INTEGER NOT NULL,
    "quorum" INTEGER NOT NULL,
    "completedCount" INTEGER NOT NULL,
    "endedCount" INTEGER NOT NULL,
    "graceSeconds" DOUBLE PRECISION,
    "timeoutSeconds" DOUBLE PRECISION,
    "reason" TEXT,
    "dueAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL,
    "startedAt" TIMESTAMP(3),
    "finishedAt" TIMESTAMP(3),

    CONSTRAINT "Stage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Event" (
    "workspaceId" TEXT NOT NULL,
    "position" BIGINT NOT NULL,
    "mark" TEXT NOT NULL,
    "kind" "EventKind" NOT NULL,
    "scope" "EventScope" NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "actorId" TEXT,
    "subjectId" TEXT,
    "runId" TEXT,
    "threadId" TEXT,
    "stageId" TEXT,
    "notified" TEXT,
    "detail" TEXT,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("workspaceId","position")
);

-- CreateTable
CREATE TABLE "InboxItem" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "position" BIGINT NOT NULL,
    "reason" "InboxReason" NOT NULL,
    "rank" INTEGER NOT NULL,
    "subjectId" TEXT NOT NULL,
    "threadId" TEXT,
    "claimId" TEXT,
    "dueAt" TIMESTAMP(3),
    "lapses" INTEGER NOT NULL,
    "undeliverableAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL,
    "acknowledgedAt" TIMESTAMP(3),

    CONSTRAINT "InboxItem_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Receipt" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "inputHash" TEXT NOT NULL,
    "madeIds" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Receipt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "label" TEXT,
    "url" TEXT NOT NULL,
    "format" "WebhookFormat" NOT NULL,
    "kinds" TEXT,
    "actorId" TEXT,
    "status" "WebhookStatus" NOT NULL,
    "secret" TEXT NOT NULL,
    "previousSecret" TEXT,
    "previousSecretEndsAt" TIMESTAMP(3),
    "revision" INTEGER NOT NULL,
    "position" BIGINT NOT NULL,
    "failureCount" INTEGER NOT NULL,
    "failingSince" TIMESTAMP(3),
    "failedPosition" BIGINT,
    "refusalCount" INTEGER NOT NULL,
    "nextAttemptAt" TIMESTAMP(3),
    "lastError" TEXT,
    "lastErrorAt" TIMESTAMP(3),
    "lastDeliveredAt" TIMESTAMP(3),
    "skippedCount" INTEGER NOT NULL,
    "lastSkippedPosition" BIGINT,
    "holderId" TEXT,
    "leaseEndsAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Workspace_nameKey_key" ON "Workspace"("nameKey");

-- CreateIndex
CREATE INDEX "Actor_registrarId_idx" ON "Actor"("registrarId");

-- CreateIndex
CREATE UNIQUE INDEX "Actor_workspaceId_nameKey_key" ON "Actor"("workspaceId", "nameKey");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE INDEX "Token_actorId_idx" ON "Token"("actorId");

-- CreateIndex
CREATE INDEX "Capability_agentId_idx" ON "Capability"("agentId");

-- CreateIndex
CREATE INDEX "Capability_workspaceId_nameKey_idx" ON "Capability"("workspaceId", "nameKey");

-- CreateIndex
CREATE INDEX "Run_workspaceId_id_idx" ON "Run"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "Thread_workspaceId_id_idx" ON "Thread"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "Thread_workspaceId_status_id_idx" ON "Thread"("workspaceId", "status", "id");

-- CreateIndex
CREATE INDEX "Thread_workspaceId_createdAt_id_idx" ON "Thread"("workspaceId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Thread_runId_id_idx" ON "Thread"("runId", "id");

-- CreateIndex
CREATE INDEX "Thread_outerThreadId_idx" ON "Thread"("outerThreadId");

-- CreateIndex
CREATE INDEX "Thread_stageId_idx" ON "Thread"("stageId");

-- CreateIndex
CREATE INDEX "Thread_parentId_status_idx" ON "Thread"("parentId", "status");

-- CreateIndex
CREATE INDEX "Thread_childId_status_idx" ON "Thread"("childId", "status");

-- CreateIndex
CREATE INDEX "Thread_waitingOnId_id_idx" ON "Thread"("waitingOnId", "id");

-- CreateIndex
CREATE INDEX "Thread_dueAt_idx" ON "Thread"("dueAt");

-- CreateIndex
CREATE INDEX "Participant_threadId_actorId_idx" ON "Participant"("threadId", "actorId");

-- CreateIndex
CREATE INDEX "Participant_actorId_threadId_idx" ON "Participant"("actorId", "threadId");

-- CreateIndex
CREATE UNIQUE INDEX "Message_threadId_sequence_key" ON "Message"("threadId", "sequence");

-- CreateIndex
CREATE INDEX "Attachment_messageId_idx" ON "Attachment"("messageId");

-- CreateIndex
CREATE INDEX "Attachment_threadId_idx" ON "Attachment"("threadId");

-- CreateIndex
CREATE INDEX "AttachmentBody_threadId_idx" ON "AttachmentBody"("threadId");

-- CreateIndex
CREATE INDEX "Ask_workspaceId_id_idx" ON "Ask"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "Ask_workspaceId_status_id_idx" ON "Ask"("workspaceId", "status", "id");

-- CreateIndex
CREATE INDEX "Ask_workspaceId_createdAt_id_idx" ON "Ask"("workspaceId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Ask_runId_id_idx" ON "Ask"("runId", "id");

-- CreateIndex
CREATE INDEX "Ask_threadId_resolvedAt_idx" ON "Ask"("threadId", "resolvedAt");

-- CreateIndex
CREATE INDEX "Ask_fromId_resolvedAt_idx" ON "Ask"("fromId", "resolvedAt");

-- CreateIndex
CREATE INDEX "Ask_toId_resolvedAt_idx" ON "Ask"("toId", "resolvedAt");

-- CreateIndex
CREATE INDEX "Ask_causedById_idx" ON "Ask"("causedById");

-- CreateIndex
CREATE INDEX "Ask_dueAt_idx" ON "Ask"("dueAt");

-- CreateIndex
CREATE INDEX "Consultation_broadcastId_idx" ON "Consultation"("broadcastId");

-- CreateIndex
CREATE INDEX "Stage_workspaceId_id_idx" ON "Stage"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "Stage_workspaceId_status_id_idx" ON "Stage"("workspaceId", "status", "id");

-- CreateIndex
CREATE INDEX "Stage_runId_id_idx" ON "Stage"("runId", "id");

-- CreateIndex
CREATE INDEX "Stage_outerThreadId_idx" ON "Stage"("outerThreadId");

-- CreateIndex
CREATE INDEX "Stage_followsStageId_idx" ON "Stage"("followsStageId");

-- CreateIndex
CREATE INDEX "Stage_ownerId_finishedAt_idx" ON "Stage"("ownerId", "finishedAt");

-- CreateIndex
CREATE INDEX "Stage_dueAt_idx" ON "Stage"("dueAt");

-- CreateIndex
CREATE INDEX "Event_workspaceId_threadId_position_idx" ON "Event"("workspaceId", "threadId", "position");

-- CreateIndex
CREATE INDEX "InboxItem_actorId_acknowledgedAt_rank_position_idx" ON "InboxItem"("actorId", "acknowledgedAt", "rank", "position");

-- CreateIndex
CREATE INDEX "InboxItem_subjectId_idx" ON "InboxItem"("subjectId");

-- CreateIndex
CREATE INDEX "InboxItem_threadId_acknowledgedAt_idx" ON "InboxItem"("threadId", "acknowledgedAt");

-- CreateIndex
CREATE INDEX "InboxItem_dueAt_idx" ON "InboxItem"("dueAt");

-- CreateIndex
CREATE INDEX "Webhook_workspaceId_id_idx" ON "Webhook"("workspaceId", "id");
