-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "trace" TEXT;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN     "trace" TEXT;
