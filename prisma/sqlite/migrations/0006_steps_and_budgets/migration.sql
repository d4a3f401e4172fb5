-- AlterTable
ALTER TABLE "Workspace" ADD COLUMN "prices" TEXT;
ALTER TABLE "Workspace" ADD COLUMN "runBudget" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN "budget" TEXT;
ALTER TABLE "Run" ADD COLUMN "mark" TEXT;
ALTER TABLE "Run" ADD COLUMN "pause" TEXT;
ALTER TABLE "Run" ADD COLUMN "startedById" TEXT;
ALTER TABLE "Run" ADD COLUMN "totalUsage" TEXT;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN "budget" TEXT;
ALTER TABLE "Thread" ADD COLUMN "frozenAt" DATETIME;
ALTER TABLE "Thread" ADD COLUMN "notBefore" DATETIME;
ALTER TABLE "Thread" ADD COLUMN "pause" TEXT;
ALTER TABLE "Thread" ADD COLUMN "pausedById" TEXT;
ALTER TABLE "Thread" ADD COLUMN "stepState" TEXT;
ALTER TABLE "Thread" ADD COLUMN "totalUsage" TEXT;
ALTER TABLE "Thread" ADD COLUMN "usage" TEXT;

-- AlterTable
ALTER TABLE "Attempt" ADD COLUMN "paused" BOOLEAN;

-- AlterTable
ALTER TABLE "Participant" ADD COLUMN "checkpoint" TEXT;

-- AlterTable
ALTER TABLE "Ask" ADD COLUMN "purpose" TEXT;

-- AlterTable
ALTER TABLE "Stage" ADD COLUMN "pausedById" TEXT;
ALTER TABLE "Stage" ADD COLUMN "secondsLeft" REAL;

-- CreateTable
CREATE TABLE "Step" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "attempt" INTEGER NOT NULL,
    "holdId" TEXT,
    "key" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "afterMessage" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "isLog" BOOLEAN NOT NULL,
    "outputLength" REAL NOT NULL,
    "startedAt" DATETIME NOT NULL,
    "endedAt" DATETIME,
    "files" TEXT NOT NULL,
    "input" TEXT,
    "output" TEXT
);

-- CreateTable
CREATE TABLE "UsageEntry" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT,
    "threadId" TEXT,
    "consultationId" TEXT,
    "agentId" TEXT NOT NULL,
    "model" TEXT,
    "at" DATETIME NOT NULL,
    "inputTokens" REAL NOT NULL,
    "cachedTokens" REAL NOT NULL,
    "outputTokens" REAL NOT NULL,
    "cost" REAL,
    "estimatedCost" REAL NOT NULL,
    "unpricedTokens" REAL NOT NULL,
    "steps" INTEGER NOT NULL,
    "version" INTEGER NOT NULL
);

-- CreateIndex
CREATE INDEX "Step_threadId_sequence_idx" ON "Step"("threadId", "sequence");

-- CreateIndex
CREATE INDEX "Step_threadId_version_idx" ON "Step"("threadId", "version");

-- CreateIndex
CREATE INDEX "UsageEntry_workspaceId_at_id_idx" ON "UsageEntry"("workspaceId", "at", "id");

-- CreateIndex
CREATE INDEX "UsageEntry_runId_id_idx" ON "UsageEntry"("runId", "id");

-- CreateIndex
CREATE INDEX "UsageEntry_threadId_idx" ON "UsageEntry"("threadId");

-- CreateIndex
CREATE INDEX "UsageEntry_consultationId_idx" ON "UsageEntry"("consultationId");
