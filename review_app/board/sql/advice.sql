-- What other graders say. `says` is 1 for correct, 0 for wrong and -1 for neither.

-- name: stored
-- Given `opinions`, and `sides`, which has what each verdict says.
SELECT case_no, says, o.basis = c.basis AS fresh
FROM opinions o JOIN sides USING (verdict) JOIN all_cases c USING ("case");

-- name: scored_runs
SELECT DISTINCT run_no FROM all_calls WHERE harness_score IS NOT NULL ORDER BY run_no;

-- name: harness
-- Given `seen`: the items of each run. A score is the whole call's, so of several fields it speaks only when
-- it is full marks.
WITH unchanged AS (
    SELECT (run_no::BIGINT << 32) + item_no AS asking
    FROM (SELECT run_no, json AS was, json ->> 'id' AS item FROM seen) JOIN all_items USING (item)
    WHERE json_extract(was, ['question', 'context', 'document', 'reference'])
        IS NOT DISTINCT FROM json_extract(json, ['question', 'context', 'document', 'reference'])
), scored AS (
    SELECT case_no, (run_no::BIGINT << 32) + item_no IN (FROM unchanged) AS fresh,
        if(count(*) OVER (PARTITION BY call_id) = 1, harness_score >= 0.5, nullif(harness_score >= 1, false)) AS passed
    FROM all_outcomes WHERE harness_score IS NOT NULL AND asks != 'reading'
)
SELECT case_no, bool_or(fresh) AS fresh,
    if(count(DISTINCT passed) FILTER (fresh) = 1, (bool_or(passed) FILTER (fresh))::INT, -1) AS says
FROM scored GROUP BY case_no;
