-- What the estimate is made from.

-- name: cases
SELECT pattern, question FROM all_cases;

-- name: patterns
SELECT * EXCLUDE (pattern, alike) FROM patterns ORDER BY pattern;

-- name: item_groups
-- An item with no source text and no document is a source of its own.
SELECT item_no, task, dense_rank() OVER (ORDER BY task) - 1 AS task_no,
    if(source = '', item_no, min(item_no) OVER (PARTITION BY source)) AS source_no
FROM (SELECT item_no, coalesce(task, $none) AS task, concat(context, document) AS source FROM items);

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
