-- Entries used to end at 200,000 characters of terms. Those that got so far become candidates for any words.
UPDATE "SearchEntry" SET "terms" = "terms" || '_incomplete'::tsvector
WHERE pg_column_size("terms") > 2000 AND octet_length(array_to_string(tsvector_to_array("terms"), ' ')) > 199000;
