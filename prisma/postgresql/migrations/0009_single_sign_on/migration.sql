-- AlterEnum
ALTER TYPE "EventKind" ADD VALUE 'PERSON_UPDATED';
ALTER TYPE "EventKind" ADD VALUE 'WORKSPACE_UPDATED';

-- AlterTable
ALTER TABLE "Workspace" ADD COLUMN     "signInRules" TEXT;

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "email" TEXT,
    "issuer" TEXT,
    "subject" TEXT,
    "memberships" TEXT,
    "signedInAt" TIMESTAMP(3),
    "barredAt" TIMESTAMP(3),

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Account_workspaceId_idx" ON "Account"("workspaceId");

-- CreateIndex
CREATE INDEX "Account_personId_idx" ON "Account"("personId");
