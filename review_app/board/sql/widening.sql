-- Groups of the cases that are only sampled: controls, and reworded answers where not all are queued.

-- name: failing
-- Given `overturned`. One overturned case is no pattern.
WITH sampled AS (
    SELECT pool, machine, case_no IN (FROM overturned) AS overturned, unnest(
        [{'by': 'rule', 'name': rule}, {'by': 'field', 'name': heading}]
        || [{'by': 'model', 'name': model} FOR model IN models], recursive := true)
    FROM cases WHERE reason IN ('control', 'reworded')
)
SELECT "by", name, machine, pool FROM sampled GROUP BY "by", name, machine, pool
HAVING count_if(overturned) > greatest(1, $tolerated * count(*))
ORDER BY list_position(['model', 'rule', 'field'], "by"), name, machine, pool;

-- name: members
-- The first sample, then the rest by their draws. A row for each model that has a share in a case.
WITH members AS (
    SELECT case_no, coalesce(reason IN ('control', 'reworded'), false) AS sampled,
        row_number() OVER (ORDER BY NOT sampled, draw) - 1 AS position
    FROM cases WHERE pool = $pool AND machine = $machine AND CASE $by
        WHEN 'model' THEN list_contains(models, $name) WHEN 'rule' THEN rule = $name ELSE heading = $name END
)
SELECT position, case_no, sampled, dense_rank() OVER (ORDER BY model) AS model, share
FROM members JOIN outcomes USING (case_no) ORDER BY position;
