-- AlterTable
ALTER TABLE "Actor" ADD COLUMN "plainText" BOOLEAN;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN "resumedById" TEXT;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN "noteCount" INTEGER;
ALTER TABLE "Thread" ADD COLUMN "resumedById" TEXT;

-- CreateTable
CREATE TABLE "Note" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "afterMessage" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "actorId" TEXT,
    "text" TEXT NOT NULL,
    "at" DATETIME NOT NULL
);

-- CreateIndex
CREATE INDEX "Note_threadId_sequence_idx" ON "Note"("threadId", "sequence");
