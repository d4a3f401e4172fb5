-- CreateTable
CREATE TABLE "Workspace" (
    "id" TEXT NOT NULL PRIMARY KEY,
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
    "storedBytes" REAL NOT NULL,
    "quotaLevel" INTEGER NOT NULL,
    "retentionDueAt" DATETIME,
    "lastRetention" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "LastCommit" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "revision" TEXT NOT NULL,
    "at" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Actor" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "nameKey" TEXT NOT NULL,
    "role" TEXT,
    "description" TEXT,
    "grants" TEXT,
    "canSpawn" BOOLEAN NOT NULL,
    "concurrent" BOOLEAN NOT NULL,
    "registrarId" TEXT,
    "activeThreads" INTEGER NOT NULL,
    "lastSeenAt" DATETIME,
    "retiredAt" DATETIME,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "label" TEXT,
    "createdAt" DATETIME NOT NULL,
    "expiresAt" DATETIME,
    "revokedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Capability" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "nameKey" TEXT NOT NULL,
    "description" TEXT,
    "tags" TEXT NOT NULL,
    "tools" TEXT NOT NULL,
    "inputSchema" TEXT,
    "searchText" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Thread" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "outerThreadId" TEXT,
    "stageId" TEXT,
    "depth" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "parentId" TEXT NOT NULL,
    "childId" TEXT,
    "status" TEXT NOT NULL,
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
    "storedBytes" REAL NOT NULL,
    "inReview" BOOLEAN NOT NULL,
    "idleTimeoutSeconds" REAL,
    "idleSince" DATETIME,
    "stalledAt" DATETIME,
    "deadlineAt" DATETIME,
    "dueAt" DATETIME,
    "result" TEXT,
    "error" TEXT,
    "metadata" TEXT,
    "createdAt" DATETIME NOT NULL,
    "updatedAt" DATETIME NOT NULL,
    "completedAt" DATETIME,
    "deletedAt" DATETIME,
    "sourceId" TEXT,
    "importedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Participant" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "member" BOOLEAN NOT NULL,
    "watching" BOOLEAN NOT NULL
);

-- CreateTable
CREATE TABLE "Message" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "position" BIGINT NOT NULL,
    "fromId" TEXT NOT NULL,
    "toId" TEXT,
    "type" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "progress" INTEGER,
    "uncertainty" REAL,
    "keepOpen" BOOLEAN NOT NULL,
    "attempt" INTEGER NOT NULL,
    "askId" TEXT,
    "metadata" TEXT,
    "createdAt" DATETIME NOT NULL,
    "sourceId" TEXT
);

-- CreateTable
CREATE TABLE "Attachment" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "contentType" TEXT NOT NULL,
    "size" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "AttachmentBody" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "data" BLOB NOT NULL
);

-- CreateTable
CREATE TABLE "Ask" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT,
    "threadId" TEXT,
    "messageId" TEXT,
    "fromId" TEXT NOT NULL,
    "toId" TEXT,
    "question" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "priority" TEXT NOT NULL,
    "blocking" BOOLEAN NOT NULL,
    "isEdge" BOOLEAN NOT NULL,
    "causedById" TEXT,
    "choices" TEXT NOT NULL,
    "needsApproval" BOOLEAN NOT NULL,
    "defaultAnswer" TEXT,
    "proceedOnExpiry" BOOLEAN NOT NULL,
    "answer" TEXT,
    "decision" TEXT,
    "answeredById" TEXT,
    "confidence" REAL,
    "sources" TEXT NOT NULL,
    "expirySeconds" REAL NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "escalatesAt" DATETIME,
    "escalatedAt" DATETIME,
    "expiresAt" DATETIME NOT NULL,
    "resolvedAt" DATETIME,
    "dueAt" DATETIME,
    "sourceId" TEXT,
    "importedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Consultation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "context" TEXT,
    "broadcastId" TEXT
);

-- CreateTable
CREATE TABLE "Stage" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "outerThreadId" TEXT,
    "followsStageId" TEXT,
    "ownerId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "phase" TEXT,
    "status" TEXT NOT NULL,
    "tasks" TEXT,
    "skipped" TEXT NOT NULL,
    "taskCount" INTEGER NOT NULL,
    "quorum" INTEGER NOT NULL,
    "completedCount" INTEGER NOT NULL,
    "endedCount" INTEGER NOT NULL,
    "graceSeconds" REAL,
    "timeoutSeconds" REAL,
    "reason" TEXT,
    "dueAt" DATETIME,
    "createdAt" DATETIME NOT NULL,
    "startedAt" DATETIME,
    "finishedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Event" (
    "workspaceId" TEXT NOT NULL,
    "position" BIGINT NOT NULL,
    "mark" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "at" DATETIME NOT NULL,
    "actorId" TEXT,
    "subjectId" TEXT,
    "runId" TEXT,
    "threadId" TEXT,
    "stageId" TEXT,
    "notified" TEXT,
    "detail" TEXT,

    PRIMARY KEY ("workspaceId", "position")
);

-- CreateTable
CREATE TABLE "InboxItem" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "position" BIGINT NOT NULL,
    "reason" TEXT NOT NULL,
    "rank" INTEGER NOT NULL,
    "subjectId" TEXT NOT NULL,
    "threadId" TEXT,
    "claimId" TEXT,
    "dueAt" DATETIME,
    "lapses" INTEGER NOT NULL,
    "undeliverableAt" DATETIME,
    "createdAt" DATETIME NOT NULL,
    "acknowledgedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Receipt" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "inputHash" TEXT NOT NULL,
    "madeIds" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "label" TEXT,
    "url" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "kinds" TEXT,
    "actorId" TEXT,
    "status" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "previousSecret" TEXT,
    "previousSecretEndsAt" DATETIME,
    "revision" INTEGER NOT NULL,
    "position" BIGINT NOT NULL,
    "failureCount" INTEGER NOT NULL,
    "failingSince" DATETIME,
    "failedPosition" BIGINT,
    "refusalCount" INTEGER NOT NULL,
    "nextAttemptAt" DATETIME,
    "lastError" TEXT,
    "lastErrorAt" DATETIME,
    "lastDeliveredAt" DATETIME,
    "skippedCount" INTEGER NOT NULL,
    "lastSkippedPosition" BIGINT,
    "holderId" TEXT,
    "leaseEndsAt" DATETIME,
    "createdAt" DATETIME NOT NULL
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
