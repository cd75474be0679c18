-- name: items_where_models_differ
-- On some field, one model's outcomes are not those of another.
WITH by_model AS (
    SELECT item_no, heading, model, list_sort(list(DISTINCT final)) AS finals FROM graded GROUP BY ALL
), differing AS (
    SELECT item_no FROM by_model GROUP BY item_no, heading HAVING count(DISTINCT finals) > 1
)
SELECT item FROM items SEMI JOIN differing USING (item_no);

-- name: items_by_reply
SELECT DISTINCT item FROM stored_replies SEMI JOIN calls USING (call_id) WHERE contains(lower(reply), lower($text));

-- name: items
-- Given `by_reply`, the items that match through a reply, and `differing`.
SELECT item, json ->> 'question' AS question FROM items
WHERE (contains(lower(concat(item, ' ', json ->> 'question')), lower($text)) OR item IN (FROM by_reply))
    AND (NOT $only_differing OR item IN (FROM differing))
ORDER BY item_no LIMIT $limit;
