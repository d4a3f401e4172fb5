-- AlterTable
ALTER TABLE "Stage" ADD COLUMN     "importedAt" TIMESTAMP(3);

-- An unfinished stage with an empty list of tasks can only have been imported.
UPDATE "Stage" SET "importedAt" = "createdAt" WHERE "tasks" = '[]';
