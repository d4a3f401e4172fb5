-- AlterTable
ALTER TABLE "Workspace" ADD COLUMN "historyMarks" TEXT;
