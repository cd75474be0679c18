-- What other graders say. `says` is 1 for correct, 0 for wrong and -1 for neither.

-- name: stored
-- Given `opinions`, and `sides`, which has what each verdict says.
SELECT case_no, says, o.basis = c.basis AS fresh
FROM opinions o JOIN all_cases c USING ("case") JOIN sides USING (verdict, penalty);

-- name: scored_runs
SELECT DISTINCT run_no FROM all_outcomes WHERE harness_score IS NOT NULL AND asks != 'criterion' ORDER BY run_no;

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
    FROM all_outcomes WHERE harness_score IS NOT NULL AND asks != 'reading' QUALIFY asks != 'criterion'
)
SELECT case_no, bool_or(fresh) AS fresh,
    if(count(DISTINCT passed) FILTER (fresh) = 1, (bool_or(passed) FILTER (fresh))::INT, -1) AS says
FROM scored GROUP BY case_no;

-- name: cells
-- Given `advised`: the cases on which one adviser has an opinion. Within a cell, the cases that were served in
-- the queue's order are a random sample; a rule's are not, where an owner or a failed control queued them.
SELECT side, says, machine, count(*) AS cases, count_if(decided)::BIGINT AS judged,
    count_if(decided AND agrees)::BIGINT AS agreed,
    coalesce(list([item_no, agrees::INT]) FILTER (sampled), []) AS sample
FROM (
    SELECT *, says = (final = 'correct')::INT AS agrees,
        decided AND case_no IN (SELECT case_no FROM judged WHERE in_order)
            AND coalesce(reason, '') NOT IN ('rule-queued', 'widened', 'stale') AS sampled
    FROM graded_cases JOIN advised USING (case_no) JOIN (SELECT pattern, side FROM patterns) USING (pattern)
)
GROUP BY ALL ORDER BY side, says, machine;

-- name: by_model
-- Given `advised`. The judged cases in strata, of each model and, with no model named, of all.
SELECT model, side, final, count(*) AS judged, sum(says)::BIGINT AS credited
FROM (
    SELECT unnest(list_append(models, NULL)) AS model, side, final, says
    FROM graded_cases JOIN advised USING (case_no) JOIN (SELECT pattern, side FROM patterns) USING (pattern)
    WHERE decided
)
GROUP BY ALL ORDER BY ALL;

-- name: by_criterion
-- Given `advised`. As `by_model`, for each criterion.
SELECT heading AS criterion, final, count(*) AS judged, sum(says)::BIGINT AS credited
FROM graded_cases JOIN advised USING (case_no) WHERE decided AND asks = 'criterion' GROUP BY ALL ORDER BY ALL;

-- name: contradicted
-- Given `advised`. $whom is 'scorer', 'people', or NULL for either.
SELECT case_no FROM graded_cases JOIN advised USING (case_no)
WHERE if(says = 1, 'wrong', 'correct') IN (
    if($whom::VARCHAR = 'people', '', machine), if($whom::VARCHAR = 'scorer' OR NOT decided, '', final)
);
