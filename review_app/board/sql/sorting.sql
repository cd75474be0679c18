-- Which calls the grader has yet to see. Given: all_items and stored_calls.

-- name: items
-- For the chance floor, sources stand in a ring in hash order and each item borrows the next one.
CREATE TABLE item_digests AS
WITH sourced AS (
    SELECT item, item_no, digest, CASE WHEN $paired THEN md5(json ->> 'context') END AS source FROM all_items
), ring AS (
    SELECT source, coalesce(lead(min(digest)) OVER around, first(min(digest)) OVER around) AS unrelated
    FROM sourced WHERE source IS NOT NULL GROUP BY source WINDOW around AS (ORDER BY source)
    QUALIFY count(*) OVER () > 1
)
SELECT item, item_no, md5(concat($settings, digest, unrelated)) AS digest, unrelated
FROM sourced LEFT JOIN ring USING (source);

-- name: digest_by_run
SELECT run_no, sum(md5_number_lower(digest))::VARCHAR
FROM (SELECT DISTINCT run_no, item FROM stored_calls) JOIN item_digests USING (item) GROUP BY run_no;

-- name: plan
CREATE OR REPLACE TABLE planned AS
SELECT * FROM item_digests JOIN (
    SELECT item, min(call) AS first_call, max(call) AS last_call FROM stored_calls WHERE run_no = $run_no GROUP BY item
) USING (item);

-- name: keep
CREATE OR REPLACE TABLE kept AS SELECT digest FROM planned SEMI JOIN sorted_before USING (digest);
CREATE OR REPLACE VIEW still_valid AS SELECT * FROM sorted_before SEMI JOIN kept USING (digest);
DELETE FROM planned WHERE digest IN (SELECT digest FROM kept);

-- name: to_sort
SELECT p.item, first_call, last_call, p.digest, own.json, other.json
FROM planned p JOIN all_items own USING (item_no) LEFT JOIN all_items other ON other.digest = p.unrelated;
