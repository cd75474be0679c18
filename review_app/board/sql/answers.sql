-- Looking through the graded answers.

-- name: page
-- A filter that is not set is NULL. Given `with_text`: the calls in which $text was found;
-- and `contradicted`: the cases on which $adviser differs. $by is a column to sort by, and $down turns it round.
WITH found AS (
    SELECT * FROM graded
    WHERE coalesce(model = $model, true) AND coalesce(item = $item, true) AND coalesce(machine = $machine, true)
        AND coalesce(final = $final, true) AND coalesce(rule = $rule, true)
        AND ($field::VARCHAR IS NULL OR field = $field OR heading = $field)
        AND coalesce(coalesce(task, '(no task)') = $task, true)
        AND coalesce(coalesce(reason, 'not queued') = $reason, true)
        AND ($in_slice::VARCHAR[] IS NULL OR item IN (SELECT unnest($in_slice::VARCHAR[])))
        AND ($value::VARCHAR IS NULL OR value = $value)
        AND ($reference::VARCHAR IS NULL OR case_no IN (SELECT case_no FROM cases WHERE (reference ->> 0) = $reference))
        AND ($text::VARCHAR IS NULL OR call_id IN (FROM with_text))
        AND ($adviser::VARCHAR IS NULL OR case_no IN (FROM contradicted))
        AND (flagged OR NOT $flagged) AND (overturned OR NOT $overturned) AND (defect IS NOT NULL OR NOT $defective)
        AND (final != 'undecided' AND (harness_score >= 0.5) != (final = 'correct') OR NOT $harness_differs)
        AND (critical AND final != 'correct' OR NOT $drops_out)
        AND (verdict IS NOT NULL AND case_no IN (FROM still_open) OR NOT $second_opinion)
), page AS (
    SELECT *,
        CASE $by WHEN 'item' THEN item_no WHEN 'repeat' THEN repeat WHEN 'harness_score' THEN harness_score
            WHEN 'answer' THEN try_cast(answer AS DOUBLE) WHEN 'reference' THEN try_cast(first_reference AS DOUBLE)
        END AS number,
        lower(CASE $by WHEN 'model' THEN model WHEN 'field' THEN field WHEN 'reference' THEN first_reference
            WHEN 'answer' THEN answer WHEN 'machine' THEN machine WHEN 'verdict' THEN verdict WHEN 'final' THEN final
        END) AS word
    FROM found
    LEFT JOIN (SELECT case_no, reference ->> 0 AS first_reference FROM cases WHERE $by = 'reference') USING (case_no)
    ORDER BY if($down, -number, number), if($down, word, NULL) DESC, word, item_no, model, repeat, start, field
    LIMIT $limit OFFSET $offset
)
SELECT (SELECT count(*) FROM found) AS total, item, model, repeat, task, field, "case", answer, machine, rule,
    explanation, reason, verdict, final, flagged, harness_score, json ->> 'question' AS question, reference, asks
FROM page JOIN (SELECT item_no, json FROM items) USING (item_no)
JOIN (SELECT case_no, reference FROM cases) USING (case_no)
ORDER BY if($down, -number, number), if($down, word, NULL) DESC, word, item_no, model, repeat, start, field;

-- name: calls_with_text
SELECT call_id FROM stored_replies
WHERE contains(lower(reply), lower($text))
    OR item IN (SELECT item FROM items WHERE contains(lower(concat(item, ' ', json ->> 'question')), lower($text)));

-- name: choices
SELECT list(DISTINCT model) AS model, list(DISTINCT task) AS task, list(DISTINCT rule) AS rule,
    list(DISTINCT reason) AS reason, list(DISTINCT heading) AS field
FROM graded;

-- name: item_number
SELECT item_no FROM items WHERE item = $item;

-- name: calls_on_item
SELECT * FROM calls WHERE item = $item ORDER BY model, repeat;

-- name: graded_on_item
SELECT * FROM graded WHERE item = $item ORDER BY start, field;

-- name: named
-- Given `named`: an item and a model a row.
SELECT item, model, field, repeat, case_no FROM all_outcomes
WHERE newest AND item || chr(0) || model IN (SELECT item || chr(0) || model FROM named);
