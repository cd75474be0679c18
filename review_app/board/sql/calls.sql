-- The stored calls, and which of them count. `call_id` names one among all runs, so that joins need one key.

-- name: stored
CREATE TABLE stored_calls AS
SELECT (a.file_index::BIGINT << 32) + a.file_row_number AS call_id, a.file_index AS run_no, a.file_row_number AS call,
    a.* EXCLUDE (file_index, file_row_number, reply, file, "row", repeat),
    slot AS repeat, spelling, version, since, question, context, document
FROM answer_files a POSITIONAL JOIN slot_files;

-- name: counted
CREATE TABLE listed_items AS SELECT item_no, item, task FROM all_items ANTI JOIN dropped USING (item);

-- A model goes by the spelling that most of its calls have, whichever file came first.
CREATE TABLE versions AS
WITH names AS (
    SELECT model, arg_max(spelling, (calls, spelling)) AS name
    FROM (SELECT model, spelling, count(*) AS calls FROM stored_calls GROUP BY ALL) GROUP BY model
)
SELECT hash(checkers, model, version) AS version_id, any_value(name) AS name,
    (row_number() OVER (PARTITION BY checkers, model ORDER BY min(since), version) - 1)::INTEGER AS version_no,
    version_no + 1 = count(*) OVER (PARTITION BY checkers, model) AS newest
FROM stored_calls JOIN runs USING (run_no) JOIN names USING (model) WHERE repeat IS NOT NULL
GROUP BY checkers, model, version;

-- As `Asked.holds_for` has it, a reply counts only while its item asks what it was asked.
CREATE VIEW slotted_calls AS
SELECT c.* EXCLUDE (model, spelling, version, since, question, context, document), run, checkers, item_no, task,
    name AS model, version_no, newest,
    coalesce(c.question = i.question, true) AND coalesce(c.context = i.context, true)
        AND coalesce(c.document = i.document, true) AS as_asked
FROM stored_calls c JOIN runs USING (run_no) JOIN all_items i USING (item) ANTI JOIN dropped USING (item)
JOIN versions ON version_id = hash(checkers, c.model, version)
WHERE repeat IS NOT NULL;

-- A slot counts its first successful call. A failed call that came before it stays in view.
CREATE TABLE counted_calls AS
SELECT * EXCLUDE (as_asked) FROM slotted_calls WHERE call_id IN (
    SELECT unnest([min(call_id), min(call_id) FILTER (error IS NULL)]) FROM slotted_calls WHERE as_asked
    GROUP BY checkers, model, version_no, item_no, repeat
)
-- A reply to an earlier question is in no version. It stays on the board, so that its verdicts show as stale.
UNION ALL SELECT * EXCLUDE (as_asked) REPLACE (-1 AS version_no, false AS newest) FROM slotted_calls WHERE NOT as_asked;

-- The ranked replies to a question that has changed since, and that the model has not been asked again.
CREATE TABLE outdated AS
SELECT DISTINCT model, item, item_no FROM slotted_calls
WHERE NOT as_asked AND newest AND NOT checkers AND error IS NULL
    AND hash(model, item_no) NOT IN (SELECT hash(model, item_no) FROM counted_calls WHERE newest AND NOT checkers);

-- The criteria that say the same on several items, and on most that have them, can be compared across the benchmark.
CREATE TABLE common_fields AS
SELECT field FROM (SELECT field, count(*) AS uses FROM all_references WHERE is_criterion GROUP BY field, reference)
GROUP BY field HAVING max(uses) >= least(2, (SELECT count(*) FROM all_items)) AND 2 * max(uses) > sum(uses);

-- A table, so that the files of many runs are opened once.
CREATE TABLE stored_outcomes AS
SELECT (file_index::BIGINT << 32) + file_row_number AS outcome_id, (run_no::BIGINT << 32) + call AS call_id,
    o.* EXCLUDE (file_index, file_row_number, run, call, digest)
        REPLACE (if(asks = 'criterion' AND field NOT IN (FROM common_fields), own_criteria, heading) AS heading),
    coalesce(criterion_weight < 0, false) AS penalty
FROM outcome_files o JOIN runs USING (run), settings;

-- A figure's case is named by its offset, and another locale may read another figure there.
CREATE MACRO case_basis(asks, reference_basis, answer) AS
if(asks = 'figure', 'f' || sha256(reference_basis || ':' || answer)[1:15], reference_basis);
