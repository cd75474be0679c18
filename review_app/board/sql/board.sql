-- From stored calls and their outcomes to the tables that the queue and the ranking read.
-- Given: all_items, all_keys, runs, stored_calls, stored_outcomes, stored_replies, dropped,
-- field_specs, queued_rules and the one-row table settings.

CREATE TABLE items AS SELECT * FROM all_items WHERE item NOT IN (SELECT item FROM dropped);

-- A call identical to one of an earlier run is not counted again. Any other is a further repeat.
-- Only a model that is in several runs can have either, so the others are spared the comparison.
CREATE TABLE returning_models AS SELECT model FROM stored_calls GROUP BY model HAVING min(run_no) < max(run_no);

CREATE VIEW listed_calls AS
SELECT * FROM stored_calls JOIN runs USING (run_no) JOIN (SELECT item, item_no FROM items) USING (item);

CREATE TABLE every_call AS
WITH once AS (
    SELECT * EXCLUDE (content), min(run_no) OVER (PARTITION BY checkers, model, item_no) AS first_run
    FROM listed_calls SEMI JOIN returning_models USING (model)
    QUALIFY run_no = min(run_no) OVER (PARTITION BY checkers, model, item_no, content)
), last_of_first_run AS (
    SELECT checkers, model, item_no, max(repeat) FILTER (run_no = first_run) AS last_repeat
    FROM once GROUP BY ALL HAVING max(run_no) > min(run_no)
)
SELECT * EXCLUDE (content) FROM listed_calls ANTI JOIN returning_models USING (model)
UNION ALL BY NAME
SELECT * EXCLUDE (first_run) FROM once WHERE run_no = first_run
UNION ALL BY NAME
SELECT * EXCLUDE (first_run, last_repeat) REPLACE (
    (last_repeat + row_number() OVER (PARTITION BY checkers, model, item_no ORDER BY run_no, repeat))::INTEGER
    AS repeat
)
FROM once JOIN last_of_first_run USING (checkers, model, item_no) WHERE run_no > first_run;

CREATE VIEW calls AS SELECT * EXCLUDE (checkers) FROM every_call WHERE NOT checkers;

CREATE VIEW checks AS
SELECT model, o.item, field, machine, answer, value
FROM stored_outcomes o JOIN every_call USING (run, call) WHERE checkers;

CREATE VIEW placed AS
SELECT o.* EXCLUDE (digest), run_no, model, repeat, item_no, c.harness_score
FROM stored_outcomes o JOIN calls c USING (run, call);

CREATE VIEW placed_replies AS
SELECT r.* EXCLUDE (digest), run_no, model, repeat, item_no FROM stored_replies r JOIN calls USING (run, call);

-- A case speaks through the first of its answers that has the weightiest reason to be queued.
CREATE TABLE case_keys AS
WITH answered AS (
    SELECT "case", model, run_no, call, machine,
        CASE WHEN hallucination THEN 0 WHEN machine = 'needs-review' THEN 1 WHEN reworded THEN 2 ELSE 3 END AS doubt
    FROM placed
    UNION ALL
    SELECT "case", model, run_no, call, NULL, 4 FROM placed_replies
)
SELECT (row_number() OVER (ORDER BY "case") - 1)::INTEGER AS case_no, "case",
    min((doubt::BIGINT << 56) + (run_no::BIGINT << 32) + call) AS speaker,
    list_sort(list_distinct(list(model))) AS models,
    md5((SELECT seed FROM settings) || ':' || "case") AS lot
FROM answered GROUP BY "case";

CREATE VIEW spoken AS
WITH speakers AS (
    SELECT case_no, "case", models, speaker >> 56 AS doubt,
        ((speaker >> 32) & 16777215)::INTEGER AS run_no, (speaker & 4294967295)::INTEGER AS call,
        ('0x' || lot[1:13])::BIGINT / 2 ** 52 AS draw, ('0x' || lot[14:26])::BIGINT / 2 ** 52 AS second_draw
    FROM case_keys
)
SELECT s.*, item, item_no, field, machine, rule, explanation, answer, shown, start, "end",
    hallucination, likeness
FROM speakers s JOIN placed USING ("case", run_no, call)
UNION ALL BY NAME
SELECT s.*, item, item_no, 'reading' AS field, 'needs-review' AS machine, 'reading' AS rule,
    'Could this reply go out as it is?' AS explanation, '' AS answer, false AS hallucination, 0::FLOAT AS likeness
FROM speakers s JOIN placed_replies USING ("case", run_no, call);

CREATE TABLE lots AS SELECT case_no, item_no, field, doubt, machine, rule, likeness, draw, models FROM spoken;

-- Controls and the reading sample: by hash against the rate, topped up by the next lowest hashes.
CREATE TABLE drawn AS
SELECT DISTINCT case_no
FROM (SELECT case_no, doubt, machine, draw, unnest(models) AS model FROM lots WHERE doubt >= 3), settings
QUALIFY doubt = 3 AND draw < control_rate
    OR row_number() OVER (PARTITION BY model, machine ORDER BY draw, case_no)
        <= if(doubt = 3, control_min, reading_sample);

-- Each reason keeps its hash order. `place` interleaves them: a reason with pace p starts at p times
-- the rate of needs-review, for each case of the pool that it stands for, and lasts to the queue's end.
CREATE TABLE places AS
WITH reasons AS (
    SELECT case_no, draw, count(*) OVER (PARTITION BY doubt) AS pool, CASE
        WHEN doubt < 3 THEN ['hallucination', 'needs-review', 'reworded'][doubt + 1]
        WHEN case_no IN (SELECT case_no FROM drawn) THEN if(doubt = 3, 'control', 'reading')
        WHEN doubt = 3 AND rule IN (SELECT rule FROM queued_rules) THEN 'rule-queued'
    END AS reason
    FROM lots
), ranked AS (
    SELECT *, count(*) OVER (PARTITION BY reason) AS queued,
        (row_number() OVER (PARTITION BY reason ORDER BY draw, case_no) - 0.5) / queued AS progress
    FROM reasons WHERE reason IS NOT NULL
)
SELECT case_no, reason, CASE reason
    WHEN 'hallucination' THEN progress / pace
    WHEN 'control' THEN progress / (1 - progress) * queued / pool / pace
    ELSE progress / (1 - progress) / pace
END AS place
FROM ranked JOIN paces USING (reason);

-- What the estimate can know of a case without a verdict. Cases that are alike in all of it share a pattern.
CREATE TABLE hints AS
SELECT case_no, rule, if(fidelity, NULL, field) AS field, task,
    CASE WHEN machine = 'needs-review' THEN 2 WHEN machine = 'correct' THEN (doubt = 2)::INT ELSE 3 + (doubt = 0)::INT END
        AS side,
    if(len(models) <= 4, models, []) AS authors,
    round(likeness * 8) / 4 AS likeness,
    round(log2(len(models))) / 2 AS sharing,
    round(4 * coalesce(
        (sum(len(models) * (machine = 'correct')::INT) OVER question - len(models) * (machine = 'correct')::INT)
        / nullif(sum(len(models)) OVER question - len(models), 0), 0.5)) / 4 AS peers_correct,
    min(case_no) OVER question AS question
FROM lots JOIN (SELECT item_no, task FROM items) USING (item_no), settings
WINDOW question AS (PARTITION BY item_no, if(fidelity, field = 'reading', NULL), if(fidelity, NULL, field));

CREATE TABLE patterns AS
SELECT (row_number() OVER (ORDER BY side, rule, field, task, authors, likeness, sharing, peers_correct) - 1)::INTEGER
    AS pattern, *
FROM (SELECT DISTINCT * EXCLUDE (case_no, question) FROM hints);

CREATE VIEW case_patterns AS
SELECT case_no, question, pattern
FROM hints h JOIN patterns p
    ON (h.side, h.rule, h.field, h.task, h.authors, h.likeness, h.sharing, h.peers_correct)
    IS NOT DISTINCT FROM (p.side, p.rule, p.field, p.task, p.authors, p.likeness, p.sharing, p.peers_correct);

CREATE VIEW cases AS
SELECT s.* EXCLUDE (doubt, draw, second_draw, likeness), pattern, question, task, reason, reference,
    key_field, basis AS key_basis,
    if(fidelity AND s.field != 'reading', 'f' || sha256(basis || ':' || answer)[1:15], basis) AS basis,
    coalesce(place, draw) AS place,
    greatest(reviewers_per_case, if(second_draw < double_check_rate, 2, 1))::INTEGER AS reviewers_needed
FROM spoken s
JOIN case_patterns USING (case_no)
LEFT JOIN places USING (case_no)
JOIN (SELECT item_no, task FROM items) USING (item_no)
CROSS JOIN settings
JOIN (SELECT item, field AS key_field, basis, reference FROM all_keys) k
    ON k.item = s.item AND key_field = if(fidelity, 'answer', s.field)
ORDER BY case_no;

-- `share` is what a field adds to its model's score when it is correct.
CREATE TABLE call_shares AS
WITH graded_calls AS (
    SELECT run_no, call, model, item_no, sum(coalesce(weight, 1)) AS possible,
        bool_or(coalesce(critical, false)) AS has_critical
    FROM placed LEFT JOIN field_specs USING (field) GROUP BY ALL
), graded_items AS (
    SELECT model, item_no, task, if(by_tasks, task, NULL) AS part, count(*) AS repeats
    FROM graded_calls JOIN items USING (item_no), settings GROUP BY ALL
), parts AS (
    SELECT model, part, count(*) AS size, count(*) OVER (PARTITION BY model) AS siblings
    FROM graded_items GROUP BY model, part
)
SELECT run_no, call, i.model, task, possible, has_critical, repeats,
    1 / (repeats * size * siblings) AS call_share
FROM graded_calls JOIN graded_items i USING (model, item_no)
JOIN parts p ON p.model = i.model AND p.part IS NOT DISTINCT FROM i.part;

-- Each model's figures that no verdict can change.
CREATE VIEW models AS
WITH graded AS (
    SELECT model, round(fsum(1 / repeats))::BIGINT AS graded_items FROM call_shares GROUP BY model
)
SELECT * FROM (
    SELECT model, count(*) AS calls, count(error) AS failed_calls,
        (SELECT count(*) FROM items) - count(DISTINCT item_no) FILTER (error IS NULL) AS failed_items,
        if(bool_or(cost_usd IS NULL AND error IS NULL), NULL, round(fsum(cost_usd), 12)) AS cost_usd,
        median(latency_s) FILTER (error IS NULL) AS median_latency_s,
        list_sort(coalesce(list(DISTINCT model_version) FILTER (model_version IS NOT NULL), [])) AS versions
    FROM calls GROUP BY model
) LEFT JOIN graded USING (model);

CREATE VIEW outcomes AS
SELECT p.* EXCLUDE (shown, likeness, reworded), case_no, task, repeats, reason,
    coalesce(critical, false) OR NOT has_critical AS critical,
    coalesce(weight, 1) / possible / repeats AS item_share,
    coalesce(weight, 1) / possible * call_share AS share
FROM placed p
JOIN (SELECT * EXCLUDE (model) FROM call_shares) USING (run_no, call)
JOIN (SELECT "case", case_no FROM case_keys) USING ("case")
LEFT JOIN places USING (case_no)
LEFT JOIN field_specs USING (field);

-- Fidelity. `share` is what a reply adds to its model's recall when it carries every figure.
CREATE VIEW replies AS
WITH tasked AS (
    SELECT r.*, task, if(by_tasks, task, NULL) AS part, count(*) OVER (PARTITION BY model, item_no) AS repeats
    FROM placed_replies r JOIN (SELECT item_no, task FROM items) USING (item_no), settings
), parts AS (
    SELECT model, part, count(DISTINCT item_no) AS size, count(*) OVER (PARTITION BY model) AS siblings
    FROM tasked WHERE targets > 0 GROUP BY model, part
)
SELECT t.* EXCLUDE (part), case_no, reason, if(targets > 0, 1 / (repeats * size * siblings), 0) AS share
FROM tasked t
LEFT JOIN parts p ON p.model = t.model AND p.part IS NOT DISTINCT FROM t.part
JOIN (SELECT "case", case_no FROM case_keys) USING ("case")
LEFT JOIN places USING (case_no);

CREATE VIEW keys AS SELECT * FROM all_keys WHERE item NOT IN (SELECT item FROM dropped);
