-- CreateEnum
CREATE TYPE "StepKind" AS ENUM ('READ', 'EDIT', 'DELETE', 'MOVE', 'SEARCH', 'EXECUTE', 'THINK', 'FETCH', 'OTHER');

-- CreateEnum
CREATE TYPE "StepStatus" AS ENUM ('RUNNING', 'SUCCEEDED', 'FAILED', 'CANCELLED');

-- CreateEnum
CREATE TYPE "AskPurpose" AS ENUM ('PAUSE');

-- AlterTable
ALTER TABLE "Workspace" ADD COLUMN     "prices" TEXT,
ADD COLUMN     "runBudget" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "budget" TEXT,
ADD COLUMN     "mark" TEXT,
ADD COLUMN     "pause" TEXT,
ADD COLUMN     "startedById" TEXT,
ADD COLUMN     "totalUsage" TEXT;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN     "budget" TEXT,
ADD COLUMN     "frozenAt" TIMESTAMP(3),
ADD COLUMN     "notBefore" TIMESTAMP(3),
ADD COLUMN     "pause" TEXT,
ADD COLUMN     "pausedById" TEXT,
ADD COLUMN     "stepState" TEXT,
ADD COLUMN     "totalUsage" TEXT,
ADD COLUMN     "usage" TEXT;

-- AlterTable
ALTER TABLE "Attempt" ADD COLUMN     "paused" BOOLEAN;

-- AlterTable
ALTER TABLE "Participant" ADD COLUMN     "checkpoint" TEXT;

-- AlterTable
ALTER TABLE "Ask" ADD COLUMN     "purpose" "AskPurpose";

-- AlterTable
ALTER TABLE "Stage" ADD COLUMN     "pausedById" TEXT,
ADD COLUMN     "secondsLeft" DOUBLE PRECISION;

-- CreateTable
CREATE TABLE "Step" (
    "id" TEXT NOT NULL,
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
    "kind" "StepKind" NOT NULL,
    "status" "StepStatus" NOT NULL,
    "isLog" BOOLEAN NOT NULL,
    "outputLength" DOUBLE PRECISION NOT NULL,
    "startedAt" TIMESTAMP(3) NOT NULL,
    "endedAt" TIMESTAMP(3),
    "files" TEXT NOT NULL,
    "input" TEXT,
    "output" TEXT,

    CONSTRAINT "Step_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "UsageEntry" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "runId" TEXT,
    "threadId" TEXT,
    "consultationId" TEXT,
    "agentId" TEXT NOT NULL,
    "model" TEXT,
    "at" TIMESTAMP(3) NOT NULL,
    "inputTokens" DOUBLE PRECISION NOT NULL,
    "cachedTokens" DOUBLE PRECISION NOT NULL,
    "outputTokens" DOUBLE PRECISION NOT NULL,
    "cost" DOUBLE PRECISION,
    "estimatedCost" DOUBLE PRECISION NOT NULL,
    "unpricedTokens" DOUBLE PRECISION NOT NULL,
    "steps" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,

    CONSTRAINT "UsageEntry_pkey" PRIMARY KEY ("id")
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
