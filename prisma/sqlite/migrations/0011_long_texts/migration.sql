-- Entries used to end at 200,000 characters of terms. Those that got so far become candidates for any words.
UPDATE "SearchBacklog" SET "entries" = (
    SELECT json_group_array(iif(
        octet_length(value ->> 'terms') > 199000, json_set(value, '$.terms', (value ->> 'terms') || ' _incomplete'), json(value)
    )) FROM json_each("entries")
);

-- FTS5 gives an entry's terms only by reading the whole index, so that is done only if there are long texts.
CREATE VIRTUAL TABLE temp."SearchWords" USING fts5vocab(main, 'SearchTerms', instance);

CREATE TEMP TABLE "SearchLong" AS SELECT "key" FROM "SearchEntry" WHERE "id" IN (
    SELECT "id" FROM "Message" WHERE octet_length("content") > 50000
    UNION ALL
    SELECT "id" FROM "Ask" JOIN "Consultation" USING ("id")
    WHERE octet_length("question") + ifnull(octet_length("context"), 0) + ifnull(octet_length("answer"), 0) > 50000
);

CREATE TEMP TABLE "SearchCut" AS SELECT "doc", group_concat("term", ' ') AS "terms"
FROM (SELECT 1 FROM "SearchLong" LIMIT 1) CROSS JOIN "SearchWords" WHERE "doc" IN "SearchLong"
GROUP BY "doc" HAVING sum(octet_length("term") + 1) > 199000;

DELETE FROM "SearchTerms" WHERE rowid IN (SELECT "doc" FROM "SearchCut");
INSERT INTO "SearchTerms" (rowid, "terms") SELECT "doc", "terms" || ' _incomplete' FROM "SearchCut";

DROP TABLE "SearchCut";
DROP TABLE "SearchLong";
DROP TABLE "SearchWords";
