-- name: items_where_models_differ
-- On some field, one model's outcomes are not those of another.
WITH by_model AS (
    SELECT item_no, heading, model, list_sort(list(DISTINCT final)) AS finals FROM graded GROUP BY ALL
), differing AS (
    SELECT item_no FROM by_model GROUP BY item_no, heading HAVING count(DISTINCT finals) > 1
)
SELECT item, json ->> 'question' AS question FROM items SEMI JOIN differing USING (item_no)
WHERE contains(lower(concat(item, ' ', json ->> 'question')), lower($text)) ORDER BY item_no LIMIT $limit;
