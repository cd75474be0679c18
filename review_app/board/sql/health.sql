-- Signs that a score is the scorer's or the harness's fault.

-- name: overturned
WITH named AS (
    SELECT decided AND blind AS decided, overturned AND NOT blind AS unblind, overturned AND blind AS overturned, unnest([
        {'by': 'rule', 'name': rule}, {'by': 'field', 'name': heading},
        {'by': 'reason', 'name': coalesce(reason, 'not queued')}
    ] || [{'by': 'model', 'name': model} FOR model IN models], recursive := true)
    FROM graded_cases WHERE machine != 'needs-review'
)
SELECT "by", name, count(*) AS cases, count_if(decided)::BIGINT AS judged, count_if(overturned)::BIGINT AS overturned,
    count_if(unblind)::BIGINT AS overturned_unblind
FROM named GROUP BY "by", name ORDER BY list_position(['rule', 'field', 'reason', 'model'], "by"), overturned DESC, name;

-- name: defects
-- Each model's defective replies, in one run or, where $run is NULL, in all.
WITH by_call AS (
    SELECT model, max(defect) AS defect FROM outcomes WHERE coalesce(run = $run, true) GROUP BY model, call_id
)
SELECT model, count(*) AS replies, count_if(defect = 'error-text')::BIGINT AS error_texts,
    count_if(defect = 'runs-on')::BIGINT AS run_on,
    count(*) FILTER (defect NOT IN ('error-text', 'runs-on')) AS unusable
FROM by_call GROUP BY model HAVING count(defect) > 0 ORDER BY model;

-- name: controls
WITH named AS (
    SELECT overturned, unnest(
        [{'by': 'rule', 'name': rule, 'machine': NULL::VARCHAR}]
        || [{'by': 'model', 'name': model, 'machine': machine} FOR model IN models], recursive := true)
    FROM graded_cases
    WHERE reason = 'control' AND decided AND blind AND case_no NOT IN (SELECT unnest($left_out::INTEGER[]))
)
SELECT "by", name, machine, count(*) AS judged, count_if(overturned)::BIGINT AS overturned
FROM named GROUP BY "by", name, machine ORDER BY "by", name, machine;

-- name: unsampled
-- Given `sampled`. The models of which too few cases are in the sample: among those that the scorer decided and
-- that are only sampled, on either side, or in all. A model with few needs all that were drawn for it.
WITH own AS (
    SELECT unnest(models) AS model, if(pool = 3 OR pool = 2 AND $reworded_sampled, pool || machine, NULL) AS side,
        decided, reason IS NOT NULL AS drawn, case_no IN (FROM sampled) AS is_sampled
    FROM graded_cases WHERE asks != 'reading'
)
SELECT DISTINCT model FROM own GROUP BY GROUPING SETS ((model, side), (model))
HAVING (side IS NOT NULL OR grouping(side) = 1) AND NOT bool_and(decided)
    AND count_if(is_sampled) < greatest(1, least($fewest, count_if(drawn)))
ORDER BY model;

-- name: cases
-- Given `named`.
SELECT case_no, models, machine, rule, reason, penalty FROM cases WHERE asks != 'reading' AND case_no IN (FROM named);

-- name: can_flag
SELECT EXISTS (FROM item_references WHERE reference = 'null') OR EXISTS (FROM items WHERE json_exists(json, 'context')) AS can;

-- name: harness
SELECT model, count(*) AS answers,
    count_if(harness_score < 0.5 AND final = 'correct')::BIGINT AS failed_right,
    count_if(harness_score >= 0.5 AND final = 'wrong')::BIGINT AS passed_wrong,
    count_if(final = 'undecided')::BIGINT AS undecided
FROM graded WHERE harness_score IS NOT NULL AND asks != 'criterion' GROUP BY model ORDER BY model;

-- name: unasked_items
SELECT item FROM items ANTI JOIN calls USING (item) ORDER BY item_no;

-- name: items_without_reference
SELECT count(reference) FILTER (NOT is_criterion) AS given,
    list(DISTINCT item ORDER BY item) FILTER (reference IS NULL) AS lacking
FROM item_references;

-- name: lost_items
SELECT DISTINCT item FROM stored_replies ANTI JOIN all_items USING (item)
WHERE list_contains($run_nos, run_no) ORDER BY item;

-- name: items_without_reply
SELECT item FROM items WHERE item NOT IN (SELECT item FROM calls WHERE model = $model AND error IS NULL) ORDER BY item_no;

-- name: outdated
SELECT item FROM outdated GROUP BY item, item_no ORDER BY item_no;
