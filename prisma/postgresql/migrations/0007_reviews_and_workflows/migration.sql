-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('ACCEPT', 'SEND_BACK');

-- AlterEnum
ALTER TYPE "StageStatus" ADD VALUE 'SKIPPED';

-- AlterEnum
ALTER TYPE "InboxReason" ADD VALUE 'LANDING';

-- AlterEnum
ALTER TYPE "AskPurpose" ADD VALUE 'STAGE';

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "inputs" TEXT,
ADD COLUMN     "workflow" TEXT;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN     "outputSchema" TEXT,
ADD COLUMN     "review" TEXT,
ADD COLUMN     "reviewOfId" TEXT,
ADD COLUMN     "rules" TEXT;

-- AlterTable
ALTER TABLE "Message" ADD COLUMN     "verdict" "Verdict";

-- AlterTable
ALTER TABLE "Stage" ADD COLUMN     "approvalId" TEXT,
ADD COLUMN     "keepsFromId" TEXT,
ADD COLUMN     "needs" TEXT,
ADD COLUMN     "needsApproval" BOOLEAN,
ADD COLUMN     "replacedById" TEXT,
ADD COLUMN     "spec" TEXT;

-- CreateTable
CREATE TABLE "Workflow" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "dueAt" TIMESTAMP(3),
    "lastRunId" TEXT,
    "updatedAt" TIMESTAMP(3) NOT NULL,
    "definition" TEXT NOT NULL,

    CONSTRAINT "Workflow_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Workflow_workspaceId_id_idx" ON "Workflow"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "Workflow_dueAt_idx" ON "Workflow"("dueAt");
