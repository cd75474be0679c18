-- What the estimate is made from.

-- name: cases
SELECT pattern, question FROM all_cases;

-- name: patterns
SELECT * EXCLUDE (pattern, alike) FROM patterns ORDER BY pattern;

-- name: task_of_item
SELECT item_no, task, dense_rank() OVER (ORDER BY task) - 1 AS task_no
FROM (SELECT item_no, coalesce(task, $none) AS task FROM items);

-- name: scored
SELECT list_position($models, model) - 1 AS series, case_no, item_no, share, forfeit FROM outcomes;

-- name: critical
SELECT list_position($models, model) - 1 AS series, case_no, item_no, dense_rank() OVER (ORDER BY call_id) AS call,
    1 / repeats / graded_items AS weight
FROM outcomes JOIN (SELECT model, graded_items FROM models) USING (model) WHERE critical;

-- name: present_and_recalled
SELECT list_position($models, model) - 1 AS series, case_no, item_no, share, forfeit FROM outcomes
UNION ALL SELECT list_position($models, model) - 1 + len($models), case_no, item_no, share, 0
FROM all_recalled WHERE newest;
