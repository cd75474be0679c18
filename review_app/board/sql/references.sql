-- The references, and what calls them into doubt.

-- name: of_items
SELECT item, field, basis, reference, in_file, amended, item_no, json ->> 'question' AS question
FROM item_references JOIN items USING (item) WHERE item IN (SELECT unnest($items::VARCHAR[])) ORDER BY item_no, field;

-- name: of_cases
SELECT item, reference_field AS field, case_no, "case" FROM cases WHERE case_no IN (SELECT unnest($numbers::INTEGER[]));

-- name: outvoted
-- An extra row speaks against `lines[+]`, the reference's claim that it has every row.
WITH votes AS (
    SELECT item, regexp_replace(field, '\[\+\d+\].*', '[+]') AS field, heading, value,
        count(DISTINCT model) AS models, mode(answer) AS answer
    FROM graded WHERE final != 'correct' AND machine != 'correct' AND value IS NOT NULL AND answer != ''
    GROUP BY ALL HAVING models >= 2
), voters AS (
    SELECT item, count(DISTINCT model) AS voters FROM outcomes SEMI JOIN votes USING (item) GROUP BY item
)
SELECT * FROM votes JOIN voters USING (item) WHERE models * 2 > voters ORDER BY models, length(answer), answer;

-- name: unconfirmed
SELECT item, field, count(DISTINCT model) AS voters,
    count(DISTINCT model) FILTER (machine = 'correct') AS models,
    mode(answer) FILTER (machine != 'correct' AND answer != '') AS answer
FROM checks GROUP BY item, field HAVING models * 3 < voters * 2;

-- name: amended_items
SELECT DISTINCT item FROM item_references WHERE amended;

-- name: showing_every_field
-- The first $each items with each field or column, those that state a reference for it before the others.
SELECT json FROM items WHERE item IN (
    SELECT item FROM item_references JOIN items USING (item) WHERE NOT is_criterion
    QUALIFY dense_rank() OVER (
        PARTITION BY regexp_replace(field, '\[\+?\d*\]', '') ORDER BY reference IS NULL OR reference = 'null', item_no
    ) <= $each
) ORDER BY item_no;
