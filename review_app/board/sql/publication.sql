-- name: cases
SELECT count(*) AS total, count(verdict) AS judged, count(*) FILTER (overturned) AS overturned,
    count(verdict) FILTER (reason IS NULL) AS picked,
    count(*) FILTER (reason = 'control' AND decided) AS controls,
    count(*) FILTER (reason = 'control' AND overturned) AS controls_overturned
FROM graded_cases;

-- name: sorted_as
SELECT machine, count(*) AS fields FROM outcomes GROUP BY machine;
