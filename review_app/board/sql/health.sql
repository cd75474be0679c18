-- Signs that a score is the scorer's or the harness's fault.

-- name: overturned
WITH named AS (
    SELECT decided, overturned, unnest([
        {'by': 'rule', 'name': rule}, {'by': 'field', 'name': heading},
        {'by': 'reason', 'name': coalesce(reason, 'not queued')}
    ] || [{'by': 'model', 'name': model} FOR model IN models], recursive := true)
    FROM graded_cases WHERE machine != 'needs-review'
)
SELECT "by", name, count(*) AS cases, count_if(decided)::BIGINT AS judged, count_if(overturned)::BIGINT AS overturned
FROM named GROUP BY "by", name ORDER BY list_position(['rule', 'field', 'reason', 'model'], "by"), overturned DESC, name;

-- name: defects
SELECT model, count(*) AS replies, count(defect) AS defective, mode(defect) AS commonest
FROM (SELECT model, max(defect) AS defect FROM outcomes GROUP BY model, call_id)
GROUP BY model HAVING defective * 2 > replies ORDER BY model;

-- name: controls
SELECT rule, count(*) AS judged, count_if(overturned)::BIGINT AS overturned
FROM graded_cases WHERE reason = 'control' AND decided GROUP BY rule ORDER BY rule;

-- name: harness
SELECT model, count(*) AS answers,
    count_if(harness_score < 0.5 AND final = 'correct')::BIGINT AS failed_right,
    count_if(harness_score >= 0.5 AND final = 'wrong')::BIGINT AS passed_wrong,
    count_if(final = 'undecided')::BIGINT AS undecided
FROM graded WHERE harness_score IS NOT NULL GROUP BY model ORDER BY model;

-- name: unasked_items
SELECT item FROM items ANTI JOIN calls USING (item) ORDER BY item_no;

-- name: keyless_items
SELECT count(reference) AS given, count(DISTINCT item) FILTER (reference IS NULL) AS lacking,
    min(item) FILTER (reference IS NULL) AS example
FROM keys;

-- name: lost_items
SELECT DISTINCT item FROM stored_replies ANTI JOIN all_items USING (item)
WHERE list_contains($run_nos, run_no) ORDER BY item;
