-- AlterTable
ALTER TABLE "Workspace" ADD COLUMN "signInRules" TEXT;

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "email" TEXT,
    "issuer" TEXT,
    "subject" TEXT,
    "memberships" TEXT,
    "signedInAt" DATETIME,
    "barredAt" DATETIME
);

-- CreateIndex
CREATE INDEX "Account_workspaceId_idx" ON "Account"("workspaceId");

-- CreateIndex
CREATE INDEX "Account_personId_idx" ON "Account"("personId");
