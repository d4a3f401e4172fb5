-- DropIndex
DROP INDEX "Thread_childId_status_idx";

-- DropIndex
DROP INDEX "InboxItem_threadId_acknowledgedAt_idx";

-- AlterTable
ALTER TABLE "Worker" ADD COLUMN     "tasksOnly" BOOLEAN;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN     "childMayClose" BOOLEAN,
ADD COLUMN     "grants" TEXT;

-- AlterTable
ALTER TABLE "Stage" ADD COLUMN     "grants" TEXT;

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "input" TEXT NOT NULL,
    "dueAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Job_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Job_dueAt_idx" ON "Job"("dueAt");

-- CreateIndex
CREATE INDEX "Thread_childId_status_id_idx" ON "Thread"("childId", "status", "id");

-- CreateIndex
CREATE INDEX "InboxItem_threadId_acknowledgedAt_actorId_idx" ON "InboxItem"("threadId", "acknowledgedAt", "actorId");
