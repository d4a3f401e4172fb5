-- AlterTable
ALTER TABLE "Actor" ADD COLUMN "firstWorkerAt" DATETIME;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN "attemptId" TEXT;
ALTER TABLE "Thread" ADD COLUMN "lastAttempt" INTEGER;
ALTER TABLE "Thread" ADD COLUMN "objectionId" TEXT;
ALTER TABLE "Thread" ADD COLUMN "routeKey" TEXT;

-- AlterTable
ALTER TABLE "Ask" ADD COLUMN "attemptId" TEXT;
ALTER TABLE "Ask" ADD COLUMN "usedAt" DATETIME;

-- AlterTable
ALTER TABLE "InboxItem" ADD COLUMN "missedAt" DATETIME;
ALTER TABLE "InboxItem" ADD COLUMN "queue" TEXT;
ALTER TABLE "InboxItem" ADD COLUMN "workerId" TEXT;

-- AlterTable
ALTER TABLE "Receipt" ADD COLUMN "attemptId" TEXT;

-- CreateTable
CREATE TABLE "Uptime" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "aliveAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Worker" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "given" TEXT,
    "full" BOOLEAN NOT NULL,
    "leaving" BOOLEAN NOT NULL,
    "startedAt" DATETIME NOT NULL,
    "dueAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Attempt" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "workspaceId" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "number" INTEGER,
    "worker" TEXT,
    "workerId" TEXT,
    "tokenId" TEXT,
    "tokenHash" TEXT,
    "firstItemId" TEXT,
    "itemId" TEXT,
    "busy" BOOLEAN NOT NULL,
    "lenderId" TEXT,
    "handedIn" BOOLEAN NOT NULL,
    "stop" TEXT,
    "startedAt" DATETIME NOT NULL,
    "endedAt" DATETIME,
    "outcome" TEXT,
    "error" TEXT
);

-- CreateIndex
CREATE INDEX "Worker_agentId_idx" ON "Worker"("agentId");

-- CreateIndex
CREATE INDEX "Worker_dueAt_idx" ON "Worker"("dueAt");

-- CreateIndex
CREATE INDEX "Attempt_subjectId_idx" ON "Attempt"("subjectId");

-- CreateIndex
CREATE INDEX "Attempt_workerId_idx" ON "Attempt"("workerId");

-- CreateIndex
CREATE INDEX "Attempt_agentId_endedAt_idx" ON "Attempt"("agentId", "endedAt");

-- CreateIndex
CREATE INDEX "Thread_routeKey_id_idx" ON "Thread"("routeKey", "id");

-- CreateIndex
CREATE INDEX "InboxItem_actorId_acknowledgedAt_queue_workerId_rank_position_idx" ON "InboxItem"("actorId", "acknowledgedAt", "queue", "workerId", "rank", "position");

-- Each task that its child has begun gets a row for its latest attempt.
INSERT INTO "Attempt" ("id", "workspaceId", "subjectId", "agentId", "number", "firstItemId", "busy", "handedIn", "startedAt", "endedAt", "outcome", "error")
SELECT
  'atp_' || substr(t."id", 5), t."workspaceId", t."id", t."childId", t."attempt", i."id", FALSE, t."inReview",
  coalesce(i."createdAt", t."createdAt"),
  CASE WHEN t."inReview" THEN t."updatedAt" ELSE t."completedAt" END,
  CASE
    WHEN t."inReview" OR t."status" = 'COMPLETED' THEN 'COMPLETED'
    WHEN t."status" = 'FAILED' THEN 'FAILED'
    WHEN t."status" = 'TIMEOUT' THEN 'TIMEOUT'
    WHEN t."status" = 'ABANDONED' THEN 'STOPPED'
  END,
  substr(t."error", 1, 2000)
FROM "Thread" t
LEFT JOIN "InboxItem" i ON i."id" = (
  SELECT "id" FROM "InboxItem" WHERE "threadId" = t."id" AND "actorId" = t."childId" AND "reason" = 'DELEGATION'
  ORDER BY "position" DESC LIMIT 1
)
WHERE t."childId" IS NOT NULL AND t."importedAt" IS NULL AND (
  (t."status" = 'ACTIVE' AND (i."id" IS NULL OR i."acknowledgedAt" IS NOT NULL OR i."claimId" IS NOT NULL))
  OR EXISTS (SELECT 1 FROM "Message" WHERE "threadId" = t."id" AND "fromId" = t."childId" AND "attempt" = t."attempt")
  OR EXISTS (SELECT 1 FROM "Event" WHERE "workspaceId" = t."workspaceId" AND "threadId" = t."id" AND "kind" = 'THREAD_CLOSED' AND "actorId" = t."childId")
);

UPDATE "Thread" SET
  "lastAttempt" = "attempt",
  "attemptId" = CASE WHEN "status" = 'ACTIVE' AND NOT "inReview" THEN 'atp_' || substr("id", 5) END
WHERE "id" IN (SELECT "subjectId" FROM "Attempt");

-- Work that was handed in and is no longer in review was sent back by the next chat from the parent's side.
UPDATE "Thread" SET "objectionId" = (
  SELECT m."id" FROM "Message" m JOIN "Actor" a ON a."id" = m."fromId"
  WHERE m."threadId" = "Thread"."id" AND m."type" = 'CHAT' AND m."fromId" <> "Thread"."childId"
    AND coalesce(m."toId", "Thread"."childId") = "Thread"."childId"
    AND (m."fromId" = "Thread"."parentId" OR a."kind" = 'PERSON')
    AND m."sequence" > (
      SELECT max("sequence") FROM "Message" WHERE "threadId" = "Thread"."id" AND "keepOpen" AND "attempt" = "Thread"."attempt"
    )
  ORDER BY m."sequence" LIMIT 1
) WHERE "attemptId" IS NOT NULL;

UPDATE "Attempt" SET "firstItemId" = coalesce((
  SELECT i."id" FROM "Thread" t JOIN "InboxItem" i ON i."subjectId" = t."objectionId" AND i."actorId" = t."childId"
  WHERE t."id" = "Attempt"."subjectId"
), "firstItemId") WHERE "endedAt" IS NULL;

-- Agents' items go into the queues. The acknowledged ones matter only where an attempt can bring them back.
UPDATE "InboxItem" SET "queue" = 'NOTICE' WHERE "acknowledgedAt" IS NULL AND substr("actorId", 1, 4) = 'agt_';

UPDATE "InboxItem" SET "queue" = 'CONSULTATION' WHERE "queue" = 'NOTICE' AND "reason" = 'ASK' AND EXISTS (
  SELECT 1 FROM "Ask" WHERE "id" = "InboxItem"."subjectId" AND "messageId" IS NULL AND NOT "needsApproval"
);

UPDATE "InboxItem" SET "queue" = 'THREAD' WHERE "queue" = 'NOTICE' AND (
  "reason" = 'DELEGATION' OR ("reason" IN ('CHAT', 'ASK') AND EXISTS (
    SELECT 1 FROM "Message" m JOIN "Thread" t ON t."id" = m."threadId"
    WHERE m."id" = coalesce(
      (SELECT "messageId" FROM "Ask" WHERE "id" = "InboxItem"."subjectId" AND NOT "needsApproval"), "InboxItem"."subjectId"
    ) AND m."type" <> 'ERROR' AND (
      t."childId" IS NULL OR t."childId" = "InboxItem"."actorId"
      OR (t."parentId" <> "InboxItem"."actorId" AND (m."toId" IS NOT NULL OR substr(m."fromId", 1, 4) = 'per_'))
    )
  ))
);

UPDATE "InboxItem" SET "queue" = 'THREAD'
WHERE substr("actorId", 1, 4) = 'agt_' AND "id" IN (SELECT "firstItemId" FROM "Attempt" WHERE "endedAt" IS NULL);
