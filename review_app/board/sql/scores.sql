-- Each model's figures, with the verdict prevailing. `verify` runs the queries of `ranking/scores.py` and
-- `ranking/placing.py` too, on the tables that `publication.sql` makes from a publication's evidence.

-- name: calls
SELECT * EXCLUDE (graded_items) FROM models ORDER BY model;

-- name: parts
SELECT model, task, if(asks = 'figure', 'presence', heading) AS field, count_if(asks != 'criterion')::BIGINT AS size,
    count_if(flagged)::BIGINT AS flags, fsum(share) AS whole, fsum(forfeit) AS forfeit,
    fsum(share * (final = 'correct')::INT) AS sure, fsum(share * (final != 'wrong')::INT) AS possible,
    fsum(share * (machine = 'correct')::INT) AS by_machine,
    fsum((share - forfeit) * harness_score) AS by_harness,
    fsum(share - forfeit) FILTER (harness_score IS NOT NULL) AS harnessed
FROM graded GROUP BY ALL;

-- name: recall_parts
SELECT model, task, 'recall' AS field, fsum(share) AS whole, fsum(share * sure::INT) AS sure,
    fsum(share * possible::INT) AS possible, fsum(share * by_machine::INT) AS by_machine
FROM all_recalled WHERE newest GROUP BY ALL;

-- name: straight_through
WITH stopped AS (
    SELECT model, fsum(1 / repeats) AS items
    FROM (SELECT DISTINCT model, repeats, call_id FROM graded WHERE critical AND final != 'correct')
    GROUP BY model
)
SELECT model, round(greatest(0, 1 - coalesce(items, 0) / graded_items), 12) AS straight_through
FROM models LEFT JOIN stopped USING (model) WHERE graded_items > 0;

-- name: repeats
SELECT model, avg(differ::INT) AS repeat_disagreement
FROM (SELECT model, bool_or(final = 'correct') AND bool_or(final = 'wrong') AS differ
      FROM graded WHERE repeats > 1 GROUP BY model, item_no, field HAVING count(*) > 1)
GROUP BY model;

-- name: reading
SELECT model, avg((len(style_faults) > 0)::INT) AS style_fault_rate,
    count(DISTINCT case_no) FILTER (reason = 'reading') AS reading_sample,
    count(DISTINCT case_no) FILTER (reason = 'reading' AND final = 'correct') AS reading_passed,
    count(DISTINCT case_no) FILTER (reason = 'reading' AND final = 'wrong') AS reading_failed
FROM all_graded WHERE newest AND asks = 'reading' GROUP BY model;

-- name: chance
SELECT avg(chance_presence) AS presence, avg(chance_recall) AS recall FROM replies;

-- name: unjudged
SELECT model, count_if(is_open)::BIGINT AS open_cases, count_if(unsearched)::BIGINT AS unsearched_cases FROM (
    SELECT unnest(models) AS model, final = 'undecided' OR case_no IN (FROM still_open) AS is_open,
        asks != 'criterion' AND final != 'correct' AND NOT decided AND NOT flagged AS unsearched
    FROM graded_cases WHERE asks != 'reading' AND (is_open OR unsearched)
) GROUP BY model;

-- name: tasks
SELECT coalesce(task, $none) AS task, count(*) AS items FROM items GROUP BY ALL ORDER BY min(item_no);

-- name: queue
SELECT reason, count(*) AS queued, count(verdict) AS judged,
    count_if(overturned AND (blind OR reason != 'control'))::BIGINT AS overturned,
    count_if(case_no IN (SELECT case_no FROM still_open))::BIGINT AS open
FROM graded_cases WHERE reason IS NOT NULL GROUP BY reason;

-- name: by_item
-- What each model earns on each item that it has answered, by measure (`score` or `recall`). An undecided field
-- earns half.
WITH stopped AS (SELECT DISTINCT call_id FROM graded WHERE critical AND final != 'correct'), earning AS (
    SELECT model, item_no, task, 'score' AS measure, share, forfeit, final, flagged, call_id FROM graded
    UNION ALL SELECT model, item_no, task, 'recall', share, 0,
        CASE WHEN sure THEN 'correct' WHEN possible THEN 'undecided' ELSE 'wrong' END, false, call_id
    FROM all_recalled WHERE newest
)
SELECT model, item_no AS item, coalesce(task, '') AS task, measure,
    fsum(share * CASE final WHEN 'correct' THEN 1 WHEN 'wrong' THEN 0 ELSE 0.5 END - forfeit) / fsum(share - forfeit)
        AS score,
    count(DISTINCT call_id) FILTER (call_id NOT IN (FROM stopped)) / count(DISTINCT call_id) AS straight_through,
    count_if(flagged)::BIGINT AS flags, count(*) AS fields
FROM earning GROUP BY ALL;

-- name: misled
SELECT model, avg((rule = 'misled' AND final = 'wrong' AND NOT flagged)::INT) AS misled_rate
FROM graded WHERE asks = 'answer' GROUP BY model;

-- name: by_criterion
SELECT heading AS criterion, bool_and(penalty) AS is_penalty, model, count(DISTINCT item_no) AS items,
    avg((final = 'correct')::INT) AS sure, avg((final != 'wrong')::INT) AS possible
FROM graded WHERE asks = 'criterion' AND heading = field GROUP BY heading, model ORDER BY heading, model;

-- name: classes
-- A reply that is right counts under the reference, and a wrong one under the label that the scorer found in it.
SELECT model, reference ->> 0 AS label, final, if(machine = 'correct', NULL, value) AS said, fsum(1 / repeats) AS items
FROM graded JOIN (SELECT case_no, reference FROM cases) USING (case_no)
WHERE heading = $field AND reference ->> 0 IS NOT NULL GROUP BY ALL ORDER BY ALL;
