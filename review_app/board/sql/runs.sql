-- name: sizes
SELECT (SELECT count(*) FROM items) AS items, count(DISTINCT model) AS models, count(*) AS answers FROM calls;

-- name: sorted_as
SELECT machine, count(*) AS size FROM all_outcomes WHERE run = $run AND asks != 'reading' GROUP BY machine;

-- name: counted
SELECT count(*) AS calls FROM all_calls WHERE run = $run;
