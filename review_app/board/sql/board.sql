-- From the counted calls and their outcomes to the tables that the queue and the ranking read.
-- Given: listed_items, all_references, runs, counted_calls, stored_outcomes, field_specs, queued_rules, paces and the
-- one-row table settings.
-- A join of two big tables is on one key. Given several, the planner may hash the weakest alone and filter
-- by the rest, which is quadratic.

CREATE VIEW all_calls AS SELECT * EXCLUDE (checkers) FROM counted_calls WHERE NOT checkers;

CREATE VIEW checks AS
SELECT model, item, field, machine, answer, value
FROM stored_outcomes JOIN counted_calls USING (call_id) WHERE checkers AND newest AND asks IN ('answer', 'figure');

-- `pool` is the weightiest reason that there is to queue an outcome: 0 hallucination, 1 needs-review, 2 reworded,
-- 3 the rest, 4 a whole reply, and 5 none, for an older version of a model.
CREATE TABLE placed AS
SELECT outcome_id, call_id, "case", model, newest,
    CASE WHEN NOT newest THEN 5 WHEN asks = 'reading' THEN 4 WHEN hallucination THEN 0
        WHEN machine = 'needs-review' THEN 1 WHEN reworded THEN 2 ELSE 3 END AS pool,
    if(asks = 'reading', 0, coalesce(abs(criterion_weight), if(list_name IS NULL, own.weight, whole.weight), 1) / cells)
        AS weight,
    coalesce(criterion_is_critical OR own.critical OR whole.critical, false) AS critical, penalty, figures_to_recall
FROM stored_outcomes JOIN all_calls USING (call_id) LEFT JOIN field_specs own USING (heading)
LEFT JOIN field_specs whole ON whole.heading = list_name;

-- A case is shown by the first of its outcomes in the weightiest pool.
CREATE TABLE case_ids AS
WITH grouped AS (
    SELECT "case", min(pool) AS pool, arg_min(outcome_id, (pool::BIGINT << 56) + call_id) AS outcome_id,
        list_sort(list_distinct(list(if(newest, model, NULL)))) AS models,
        md5((SELECT seed FROM settings) || ':' || "case") AS seeded
    FROM placed GROUP BY "case"
)
SELECT (row_number() OVER (ORDER BY "case") - 1)::INTEGER AS case_no, * EXCLUDE (seeded),
    ('0x' || seeded[1:13])::BIGINT / 2 ** 52 AS draw, ('0x' || seeded[14:26])::BIGINT / 2 ** 52 AS second_draw,
    ('0x' || seeded[27:32])::BIGINT / 2 ** 24 AS third_draw
FROM grouped;

-- Cases that answer the same thing share a `question`: one field of an item, or all the figures about it.
-- An undecided case `is_likely` where the reply has the reference, among words that the scorer has not read. It is
-- served and estimated as a reworded one is.
CREATE TABLE case_facts AS
SELECT case_no, pool, draw, third_draw, models, item_no, task, heading, machine, rule, likeness,
    hash(item_no, reference_field, asks) AS question, pool = 1 AND asks = 'answer' AND likeness > likely_above AS is_likely
FROM case_ids JOIN stored_outcomes USING (outcome_id) JOIN all_calls USING (call_id), settings;

-- Controls and the reading sample: by hash against the rate, topped up by the next lowest hashes. The judge's
-- passes and fails are sampled apart from those of the rules.
CREATE TABLE drawn AS
WITH lowest AS (
    SELECT pool, arg_min(case_no, draw, (SELECT greatest(control_min, reading_sample, 1) FROM settings)) AS cases
    FROM (SELECT case_no, pool, machine, rule, draw, unnest(models) AS model FROM case_facts WHERE pool IN (2, 3, 4))
    GROUP BY pool, model, machine, rule = 'judge'
)
SELECT unnest(cases[1:if(pool = 4, reading_sample, control_min)]) AS case_no FROM lowest, settings
UNION SELECT case_no FROM case_facts, settings WHERE pool IN (2, 3) AND draw < control_rate;

-- Two passes over the items, each in the order of the items' own draws. In the first, an item comes at the pace of
-- its fastest case, and brings each slower one with the chance that gives that case its own pace. The second pass,
-- from place 1 on, has the rest.
CREATE TABLE places AS
WITH reasons AS (
    SELECT case_no, item_no, third_draw, is_likely, CASE
        WHEN pool < 2 OR pool = 2 AND draw < reworded_rate THEN ['hallucination', 'needs-review', 'reworded'][pool + 1]
        WHEN case_no IN (SELECT case_no FROM drawn) THEN if(pool = 4, 'reading', 'control')
        WHEN pool IN (2, 3) AND rule IN (SELECT rule FROM queued_rules) THEN 'rule-queued'
    END AS reason
    FROM case_facts, settings
), paced AS (
    -- A control stands for many cases, and is paced for them all.
    SELECT *, coalesce(pace, 0) * if(reason = 'control', (
        SELECT greatest(1, count_if(reason IS NULL OR reason = 'control') / count_if(reason = 'control')) FROM reasons
    ), 1) AS own_pace
    FROM reasons LEFT JOIN (SELECT reason AS paced_as, pace FROM paces) ON paced_as = if(is_likely, 'reworded', reason)
), drawn_items AS (
    SELECT item_no, item_pace, ('0x' || md5(seed || ':' || item)[1:13])::BIGINT / 2 ** 52 AS item_draw
    FROM (SELECT item_no, max(own_pace) AS item_pace FROM paced GROUP BY item_no) JOIN listed_items USING (item_no), settings
)
SELECT case_no, reason,
    if(third_draw * item_pace < own_pace, item_draw / (item_draw + (1 - item_draw) * item_pace), 1 + item_draw) AS place
FROM paced JOIN drawn_items USING (item_no);

-- What the estimate can know of a case without a verdict. Cases that are alike in all of it share a pattern.
CREATE TABLE hints AS
WITH questions AS (
    SELECT question, min(case_no) AS first_case, sum(len(models)) AS answers,
        sum(len(models) * (machine = 'correct')::INT) AS correct
    FROM case_facts GROUP BY question
), hinted AS (
    SELECT case_no, first_case, rule, heading AS field, task,
        CASE WHEN is_likely THEN 1 WHEN machine = 'needs-review' THEN 2 WHEN machine = 'correct' THEN (pool = 2)::INT
            ELSE 3 + (pool = 0)::INT END AS side,
        if(len(models) <= 4, models, []) AS authors,
        round(likeness * 8) / 4 AS likeness,
        round(log2(greatest(len(models), 1))) / 2 AS sharing,
        round(4 * coalesce(
            (correct - len(models) * (machine = 'correct')::INT) / nullif(answers - len(models), 0), 0.5
        )) / 4 AS peers_correct
    FROM case_facts JOIN questions USING (question)
)
SELECT *, hash(concat_ws(chr(0), side, rule, field, task, authors, likeness, sharing, peers_correct)) AS alike
FROM hinted;

CREATE TABLE patterns AS
SELECT (row_number() OVER (ORDER BY side, rule, field, task, authors, likeness, sharing, peers_correct) - 1)::INTEGER
    AS pattern, *
FROM (SELECT DISTINCT ON (alike) * EXCLUDE (case_no, first_case) FROM hints);

CREATE VIEW all_cases AS
SELECT case_no, c."case", models, pool < 5 AS newest, pool, draw, run_no, call, item, item_no, task, field, asks, reference_field,
    heading, machine, rule, explanation, answer, shown, start, "end", hallucination, pattern, question, reason,
    reference, reference_basis, case_basis(asks, reference_basis, answer) AS basis, place, penalty,
    if(asks = 'criterion', reply_sheet, 0)::UINTEGER AS sheet,
    greatest(reviewers_per_case, if(second_draw < double_check_rate, 2, 1))::INTEGER AS reviewers_needed
FROM case_ids c
JOIN stored_outcomes USING (outcome_id)
JOIN all_calls USING (call_id)
JOIN (SELECT case_no, first_case AS question, pattern FROM hints JOIN patterns USING (alike)) USING (case_no)
JOIN places USING (case_no)
JOIN (SELECT item || chr(0) || field AS key_id, basis AS reference_basis, reference FROM all_references)
    ON key_id = item || chr(0) || reference_field
-- The criteria of one reply are judged together. Their number comes from a hash, so its order tells nothing.
LEFT JOIN (
    SELECT call_id, 1 + ('0x' || min("case")[-7:])::INTEGER AS reply_sheet
    FROM stored_outcomes WHERE asks = 'criterion' GROUP BY call_id
) USING (call_id)
CROSS JOIN settings
ORDER BY case_no;

-- What a call adds to the score of its model's version when it is wholly right, and to the recall. What is `possible`
-- is the sum of the positive weights. A call with only penalties has none, so it is scored on those that it avoids.
CREATE TABLE call_shares AS
WITH graded_calls AS (
    SELECT *, if(by_tasks, task, NULL) AS part, hash(model, version_no, item_no) AS entry
    FROM (
        SELECT call_id, round(coalesce(sum(weight) FILTER (NOT penalty), sum(weight)), 9) AS possible,
            NOT bool_and(penalty) AS can_forfeit, bool_or(critical) AS has_critical,
            coalesce(max(figures_to_recall) > 0, false) AS recalls
        FROM placed GROUP BY call_id
    ) JOIN (SELECT call_id, model, version_no, item_no, task FROM all_calls) USING (call_id), settings
), entries AS (
    SELECT entry, model, version_no, part, hash(model, version_no, part) AS part_id,
        count_if(possible > 0)::BIGINT AS repeats, count_if(recalls)::BIGINT AS recalling
    FROM graded_calls GROUP BY ALL
), parts AS (
    SELECT part_id,
        count_if(repeats > 0) * sum(bool_or(repeats > 0)::INT) OVER siblings AS score_divisor,
        count_if(recalling > 0) * sum(bool_or(recalling > 0)::INT) OVER siblings AS recall_divisor
    FROM entries GROUP BY part_id, model, version_no WINDOW siblings AS (PARTITION BY model, version_no)
)
SELECT call_id, possible, can_forfeit, has_critical, repeats, 1 / (repeats * score_divisor) AS call_share,
    if(recalls, 1 / (recalling * recall_divisor), 0) AS recall_share
FROM graded_calls JOIN entries USING (entry) JOIN parts USING (part_id);

-- `share` is what a field adds to its model's score when it is correct; for a whole reply, what it adds to
-- the recall when it carries every figure. A penalty is correct when it is avoided, and must then add nothing, so
-- its share is also taken off as a `forfeit`.
CREATE VIEW all_outcomes AS
SELECT o.* EXCLUDE (outcome_id, reference_field, cells, shown, likeness, reworded), case_no, run, run_no, call, item, item_no,
    task, c.model, version_no, c.newest, repeat, harness_score, repeats, reason,
    critical OR NOT has_critical AS critical,
    if(asks = 'reading', recall_share, weight / possible * call_share) AS share,
    if(penalty AND can_forfeit, share, 0) AS forfeit
FROM stored_outcomes o
JOIN (SELECT outcome_id, case_no, weight, critical FROM placed JOIN (SELECT "case", case_no FROM case_ids) USING ("case"))
    USING (outcome_id)
JOIN all_calls c USING (call_id)
JOIN call_shares USING (call_id)
JOIN places USING (case_no);

-- Each model's figures that no verdict can change.
CREATE VIEW models AS
SELECT model, count(*) AS calls, count(error) AS failed_calls,
    (SELECT count(*) FROM listed_items) - count(DISTINCT item_no) FILTER (error IS NULL) AS failed_items,
    if(bool_or(cost_usd IS NULL AND error IS NULL), NULL, round(fsum(cost_usd), 12)) AS cost_usd,
    median(latency_s) FILTER (error IS NULL) AS median_latency_s,
    list_sort(list_distinct(list(DISTINCT model_version))) AS versions,
    round(fsum(1 / repeats) FILTER (possible > 0))::BIGINT AS graded_items
FROM all_calls LEFT JOIN call_shares USING (call_id) WHERE newest GROUP BY model;
