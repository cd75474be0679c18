-- name: evidence
-- An item with no call, and a call with no outcome, still have a row.
SELECT i.item, i.task, call_id, c.model, c.model_version, c.run, c.repeat, c.error IS NOT NULL AS failed,
    c.cost_usd, c.latency_s, c.harness_score, o.field, nullif(o.heading, o.field) AS heading, o.list_name, o.asks,
    o."case", basis, o.machine, o.hallucination, o.reason, o.final, o.share AS stake, o.carries,
    o.figures_to_recall, o.style_faults, o.criterion_weight, o.criterion_is_critical
FROM items i
LEFT JOIN calls c USING (item_no)
LEFT JOIN (FROM prevailing(all_outcomes) JOIN (SELECT case_no, basis FROM cases) USING (case_no)) o USING (call_id)
ORDER BY i.item_no, call_id, if(o.asks = 'figure', o.start, 0), o.field;

-- name: counted_calls
SELECT run, count(*) AS calls FROM calls GROUP BY run;

-- name: tables
-- From a publication's evidence to the tables that `scores.sql` reads. Given: `lines`, with a call as JSON in each,
-- `listed` (the items), `specs` (each field's weight) and the one-row table `settings`.
CREATE TABLE items AS SELECT row_number() OVER () AS item_no, item::VARCHAR AS item, task::VARCHAR AS task FROM listed;

CREATE TABLE calls AS
SELECT lines.rowid AS call_id, item_no, task, unnest(from_json_strict(line, '{
    "model": "VARCHAR", "model_version": "VARCHAR", "failed": "BOOLEAN",
    "cost_usd": "DOUBLE", "latency_s": "DOUBLE", "harness_score": "DOUBLE",
    "outcomes": [{
        "field": "VARCHAR", "heading": "VARCHAR", "list_name": "VARCHAR", "asks": "VARCHAR", "case": "VARCHAR",
        "machine": "VARCHAR", "hallucination": "BOOLEAN", "reason": "VARCHAR", "final": "VARCHAR", "flagged": "BOOLEAN",
        "stake": "DOUBLE", "carries": ["BIGINT"], "figures_to_recall": "BIGINT", "style_faults": ["VARCHAR"],
        "criterion_weight": "DOUBLE", "criterion_is_critical": "BOOLEAN"
    }]
}'))
FROM lines JOIN items USING (item);
DROP TABLE lines;

-- An `entry` is a model's calls on one item. A `part` is a set of items that is averaged apart.
CREATE TABLE weighted AS
SELECT o.* REPLACE (
        coalesce(heading, field) AS heading, if(asks = 'reading', figures_to_recall, 0) AS figures_to_recall
    ),
    hash(model, item_no) AS entry, hash(if(by_tasks, task, NULL)) AS part,
    CASE asks WHEN 'reading' THEN false WHEN 'criterion' THEN criterion_is_critical
        ELSE own.critical OR whole.critical END AS named_critical,
    CASE asks WHEN 'reading' THEN 0 WHEN 'criterion' THEN abs(criterion_weight)
        ELSE whole.weight / if(list_name IS NULL, 1, count(*) OVER (PARTITION BY call_id, list_name)) END AS weight,
    coalesce(criterion_weight < 0, false) AS penalty
FROM (SELECT call_id, item_no, task, model, harness_score, unnest(outcomes, max_depth := 2) FROM calls) o
LEFT JOIN specs own ON own.name::VARCHAR = coalesce(heading, field)
LEFT JOIN specs whole ON whole.name::VARCHAR = coalesce(list_name, heading, field)
CROSS JOIN settings;

CREATE TABLE entries AS
SELECT entry, model, count(DISTINCT call_id) FILTER (asks != 'reading') AS repeats,
    count_if(figures_to_recall > 0) AS recalling,
    count_if(repeats > 0) OVER (PARTITION BY model, part)
        * count(DISTINCT part) FILTER (repeats > 0) OVER (PARTITION BY model) AS score_divisor,
    count_if(recalling > 0) OVER (PARTITION BY model, part)
        * count(DISTINCT part) FILTER (recalling > 0) OVER (PARTITION BY model) AS recall_divisor
FROM weighted GROUP BY entry, model, part;

-- `share` is worked out from the settings, as `board.sql` does it, and never taken from the published `stake`.
CREATE TABLE all_graded AS
SELECT *, 0 AS version_no, true AS newest, false AS decided, (hash("case") >> 1)::BIGINT AS case_no,
    named_critical OR NOT has_critical AS critical,
    CASE WHEN asks != 'reading' THEN weight / call_weight / (repeats * score_divisor)
        WHEN figures_to_recall > 0 THEN 1 / (recalling * recall_divisor) ELSE 0 END AS share,
    if(penalty AND can_forfeit, share, 0) AS forfeit
FROM weighted
JOIN (SELECT * EXCLUDE (model) FROM entries) USING (entry)
JOIN (
    SELECT call_id, round(coalesce(sum(weight) FILTER (NOT penalty), sum(weight)), 9) AS call_weight,
        NOT bool_and(penalty) AS can_forfeit, bool_or(named_critical) AS has_critical
    FROM weighted GROUP BY call_id
) USING (call_id);
DROP TABLE weighted;

CREATE VIEW all_outcomes AS FROM all_graded;
CREATE VIEW graded AS FROM all_graded WHERE asks != 'reading';

CREATE VIEW models AS
SELECT model, count(*) AS calls, count_if(failed)::BIGINT AS failed_calls,
    (SELECT count(*) FROM items) - count(DISTINCT item_no) FILTER (NOT failed) AS failed_items,
    if(bool_or(cost_usd IS NULL AND NOT failed), NULL, round(fsum(cost_usd), 12)) AS cost_usd,
    median(latency_s) FILTER (NOT failed) AS median_latency_s,
    list_sort(list_distinct(list(DISTINCT model_version))) AS versions,
    (SELECT count(*) FROM entries WHERE entries.model = calls.model AND repeats > 0) AS graded_items
FROM calls GROUP BY model;

-- name: wrong_stakes
-- The models that have a stake which is not the one that the settings give.
SELECT DISTINCT model FROM all_graded WHERE (abs(stake - share) <= 1e-9 * share) IS NOT TRUE ORDER BY model;

-- name: forget_verdicts
UPDATE all_graded SET final = if(machine = 'needs-review', 'undecided', machine), flagged = hallucination;
