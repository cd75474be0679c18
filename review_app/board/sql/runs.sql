-- name: sizes
SELECT (SELECT count(*) FROM items) AS items, count(DISTINCT model) AS models, count(*) AS answers FROM calls;

-- name: sorted_as
SELECT machine, count(*) AS size FROM all_outcomes WHERE run = $run AND asks != 'reading' GROUP BY machine;

-- name: counted
SELECT count(*) AS calls FROM all_calls WHERE run = $run;

-- name: taken
-- With the latest run before it that has the same model.
SELECT *, (SELECT max(run) FROM all_calls c WHERE c.model = t.model AND c.run < t.run) AS earlier
FROM taken t WHERE run = $run ORDER BY model;
