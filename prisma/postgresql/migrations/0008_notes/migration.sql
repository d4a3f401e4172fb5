-- CreateEnum
CREATE TYPE "NoteKind" AS ENUM ('EXTENDED', 'REASSIGNED', 'RESTARTED', 'STALLED', 'PARTICIPANT_ADDED', 'PARTICIPANT_REMOVED', 'PAUSED', 'RESUMED', 'BUDGET_SET', 'CLOSED');

-- AlterTable
ALTER TABLE "Actor" ADD COLUMN     "plainText" BOOLEAN;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "resumedById" TEXT;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN     "noteCount" INTEGER,
ADD COLUMN     "resumedById" TEXT;

-- CreateTable
CREATE TABLE "Note" (
    "id" TEXT NOT NULL,
    "workspaceId" TEXT NOT NULL,
    "threadId" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "afterMessage" INTEGER NOT NULL,
    "kind" "NoteKind" NOT NULL,
    "actorId" TEXT,
    "text" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Note_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Note_threadId_sequence_idx" ON "Note"("threadId", "sequence");
