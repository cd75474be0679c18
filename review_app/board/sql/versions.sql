-- Models' versions, and the differences between two of them.

-- name: listed
SELECT model, version_no AS number, bool_and(newest) AS newest, arg_min(model_version, call_id) AS label,
    min(run) AS run, count(*) FILTER (error IS NULL) AS successful_calls
FROM all_calls WHERE version_no >= 0 GROUP BY model, version_no ORDER BY model, version_no;

-- name: parts
-- As `scores.parts` and `scores.recall_parts`, for every version of these models.
WITH earning AS (
    SELECT model, version_no, if(asks = 'figure', 'presence', heading) AS field, share, forfeit, final = 'correct' AS sure,
        final != 'wrong' AS possible, machine = 'correct' AS by_machine
    FROM all_graded WHERE asks != 'reading'
    UNION ALL SELECT model, version_no, 'recall', share, 0, sure, possible, by_machine FROM all_recalled
)
SELECT model, version_no, NULL AS task, field, fsum(share) AS whole, fsum(forfeit) AS forfeit,
    fsum(share * sure::INT) AS sure,
    fsum(share * possible::INT) AS possible, fsum(share * by_machine::INT) AS by_machine
FROM earning WHERE list_contains($models, model) GROUP BY ALL;

-- name: between
-- Given `pair`. A case that has the same part in both cannot set them apart. Items on which the scorer tells them
-- apart, or cannot say, come first, in the order of their draws. No verdict changes the order.
WITH differing AS (
    SELECT case_no, item, heading, bool_or(machine = 'needs-review') AS open,
        sum((2 * side - 1) / repeats * (machine = 'correct')::INT) AS gain
    FROM all_outcomes JOIN pair USING (model, version_no) WHERE asks != 'reading'
    GROUP BY case_no, item, heading HAVING abs(sum((2 * side - 1) / repeats)) > 1e-9
), told_apart AS (
    SELECT item FROM differing GROUP BY item, heading HAVING bool_or(open) OR abs(sum(gain)) > 1e-9
)
SELECT case_no FROM differing ORDER BY item NOT IN (FROM told_apart), md5($seed || ':' || item), case_no;

-- name: terms
-- Given `pair`. What each of the two can earn on the items that it has answered.
WITH earning AS (
    SELECT model, version_no, item_no, case_no, call_id, share, forfeit, final, machine, answer, heading, asks,
        if(asks = 'figure', 'presence', field) AS field, 0 AS measure
    FROM all_graded WHERE asks != 'reading'
    UNION ALL BY NAME
    SELECT model, version_no, item_no, case_no, call_id, share, 0 AS forfeit, '' AS answer, 'recall' AS field,
        CASE WHEN sure THEN 'correct' WHEN possible THEN 'undecided' ELSE 'wrong' END AS final, 1 AS measure
    FROM all_recalled
), paired AS (
    SELECT item_no FROM all_calls JOIN pair USING (model, version_no) WHERE error IS NULL
    GROUP BY item_no HAVING count(DISTINCT side) = 2
)
SELECT * EXCLUDE (model, version_no), item_no IN (FROM paired) AS paired
FROM earning JOIN pair USING (model, version_no)
JOIN (SELECT item_no, item, coalesce(task, $none) AS task FROM items) USING (item_no)
ORDER BY item_no, field, side, call_id, case_no;

-- name: calls
-- Given `pair`. Of each side: what a call costs on the items that both have answered, and how many it alone has.
WITH answered AS (
    SELECT side, item_no, cost_usd, count(DISTINCT side) OVER (PARTITION BY item_no) = 2 AS paired
    FROM all_calls JOIN pair USING (model, version_no) WHERE error IS NULL
)
SELECT side, count(DISTINCT item_no) FILTER (paired) AS items, count(DISTINCT item_no) FILTER (NOT paired) AS alone,
    if(bool_or(paired AND cost_usd IS NULL), NULL, avg(cost_usd) FILTER (paired)) AS cost
FROM answered GROUP BY side ORDER BY side;

-- name: lacking
-- Given `pair`. The items on which either has a call, each with a side that has no successful one.
WITH asked AS (SELECT side, item_no, task, error FROM all_calls JOIN pair USING (model, version_no))
SELECT side, item_no, coalesce(task, $none) AS task
FROM (SELECT DISTINCT item_no, task FROM asked) CROSS JOIN (SELECT side FROM pair)
ANTI JOIN (FROM asked WHERE error IS NULL) USING (side, item_no);
