-- DropIndex
DROP INDEX "Thread_outerThreadId_idx";

-- DropIndex
DROP INDEX "Thread_stageId_idx";

-- DropIndex
DROP INDEX "Thread_waitingOnId_id_idx";

-- DropIndex
DROP INDEX "Thread_routeKey_id_idx";

-- DropIndex
DROP INDEX "Thread_dueAt_idx";

-- DropIndex
DROP INDEX "Attempt_workerId_idx";

-- DropIndex
DROP INDEX "InboxItem_dueAt_idx";

-- CreateIndex
CREATE INDEX "Thread_outerThreadId_idx" ON "Thread"("outerThreadId") WHERE "outerThreadId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Thread_stageId_idx" ON "Thread"("stageId") WHERE "stageId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Thread_waitingOnId_id_idx" ON "Thread"("waitingOnId", "id") WHERE "waitingOnId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Thread_routeKey_id_idx" ON "Thread"("routeKey", "id") WHERE "routeKey" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Thread_dueAt_idx" ON "Thread"("dueAt") WHERE "dueAt" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Attempt_workerId_idx" ON "Attempt"("workerId") WHERE "workerId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "InboxItem_dueAt_idx" ON "InboxItem"("dueAt") WHERE "dueAt" IS NOT NULL;
