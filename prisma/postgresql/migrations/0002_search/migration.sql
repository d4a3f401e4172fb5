-- Written by hand, since the model file cannot describe a full-text index.
-- An entry's key is its time in milliseconds.
CREATE TABLE "SearchEntry" (
    "workspaceId" TEXT COLLATE "C" NOT NULL,
    "key" BIGINT NOT NULL,
    "id" TEXT COLLATE "C" NOT NULL,
    "threadId" TEXT,
    "terms" TSVECTOR NOT NULL,

    CONSTRAINT "SearchEntry_pkey" PRIMARY KEY ("workspaceId", "key", "id")
);

CREATE INDEX "SearchEntry_terms_idx" ON "SearchEntry" USING GIN ("terms");
