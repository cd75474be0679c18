-- What a benchmark has, by name.

-- name: item
SELECT item AS name FROM items ORDER BY item_no;

-- name: model
SELECT DISTINCT model AS name FROM calls ORDER BY name;

-- name: field
SELECT DISTINCT field AS name FROM item_references ORDER BY name;

-- name: rule
SELECT DISTINCT rule AS name FROM cases ORDER BY name;

-- name: task
SELECT DISTINCT task AS name FROM items WHERE task IS NOT NULL ORDER BY name;

-- name: version
SELECT DISTINCT model_version AS name FROM calls ORDER BY name;

-- name: criterion
SELECT DISTINCT field AS name FROM item_references WHERE is_criterion ORDER BY name;

-- name: further_columns
SELECT item, task, json ->> 'locale' AS locale, json ->> 'columns' AS "columns" FROM items;
