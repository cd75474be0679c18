-- What models are yet to be asked.

-- name: items
SELECT item_no, json, question, context, document FROM items ORDER BY item_no;

-- name: names
SELECT model AS name FROM calls UNION SELECT model FROM checks;

-- name: calls
-- A failed call stays in view beside the retry that took its place.
SELECT DISTINCT ON (item_no, repeat) item_no, repeat, error IS NOT NULL AS failed
FROM calls WHERE model = $model ORDER BY item_no, repeat, failed;

-- name: checks
SELECT DISTINCT item_no, 1 AS repeat, false AS failed FROM checks JOIN items USING (item) WHERE model = $model;

-- name: output_tokens
SELECT coalesce(avg(output_tokens) FILTER (model = $model), avg(output_tokens)) AS tokens FROM all_calls WHERE error IS NULL;

-- name: doubtful_first
-- Then by id, a hash that has nothing to do with the queue's draws: which cases have advice must not tell which
-- are sampled. A whole reply outside the reading sample counts for nothing.
SELECT case_no FROM cases WHERE asks != 'reading' OR reason IS NOT NULL
ORDER BY machine != 'needs-review' AND NOT hallucination, reason IS DISTINCT FROM 'reworded', sheet, case_no;
