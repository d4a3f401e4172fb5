-- Written by hand, since the model file cannot describe a full-text index.
-- An entry's key is its time in milliseconds times 256, or the next free number.
CREATE TABLE "SearchEntry" ("key" INTEGER PRIMARY KEY, "id" TEXT NOT NULL, "threadId" TEXT);

CREATE VIRTUAL TABLE "SearchTerms" USING fts5(
    "terms", content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'"
);

-- Entries that are stored and not yet indexed, as one JSON list for each commit.
CREATE TABLE "SearchBacklog" ("number" INTEGER PRIMARY KEY, "entries" TEXT NOT NULL);
