-- AlterTable
ALTER TABLE "Run" ADD COLUMN "inputs" TEXT;
ALTER TABLE "Run" ADD COLUMN "workflow" TEXT;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN "outputSchema" TEXT;
ALTER TABLE "Thread" ADD COLUMN "review" TEXT;
ALTER TABLE "Thread" ADD COLUMN "reviewOfId" TEXT;
ALTER TABLE "Thread" ADD COLUMN "rules" TEXT;

-- AlterTable
ALTER TABLE "Message" ADD COLUMN "verdict" TEXT;

-- AlterTable
ALTER TABLE "Stage" ADD COLUMN "approvalId" TEXT;
ALTER TABLE "Stage" ADD COLUMN "keepsFromId" TEXT;
ALTER TABLE "Stage" ADD COLUMN "needs" TEXT;
ALTER TABLE "Stage" ADD COLUMN "needsApproval" BOOLEAN;
ALTER TABLE "Stage" ADD COLUMN "replacedById" TEXT;
ALTER TABLE "Stage" ADD COLUMN "spec" TEXT;

-- CreateTable
CREATE TABLE "Workflow" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "dueAt" DATETIME,
    "lastRunId" TEXT,
    "updatedAt" DATETIME NOT NULL,
    "definition" TEXT NOT NULL
);

-- CreateIndex
CREATE INDEX "Workflow_workspaceId_id_idx" ON "Workflow"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "Workflow_dueAt_idx" ON "Workflow"("dueAt");
