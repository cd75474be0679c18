-- The stored calls, and which of them count. `call_id` names one among all runs, so that joins need one key.

-- name: stored
CREATE TABLE stored_calls AS
SELECT (file_index::BIGINT << 32) + file_row_number AS call_id, file_index AS run_no, file_row_number AS call,
    * EXCLUDE (file_index, file_row_number, reply, file)
FROM answer_files;

-- Only a model that is in several runs, or has several versions, can have a retry, a further repeat or a history.
CREATE TABLE returning_models AS
SELECT model FROM stored_calls GROUP BY model
HAVING min(run_no) < max(run_no) OR min(model_version) < max(model_version);

-- name: returning_runs
SELECT DISTINCT run_no FROM stored_calls SEMI JOIN returning_models USING (model) ORDER BY run_no;

-- name: returning
WITH replies AS (
    SELECT ($run_nos[file_index + 1]::BIGINT << 32) + file_row_number AS call_id, hash(reply) AS reply
    FROM returning_files
)
SELECT call_id, run_no, checkers, model, coalesce(model_version, '') AS label, hash(item) AS item,
    hash(item, repeat) AS slot, error IS NOT NULL AS failed, reply, latency_s
FROM stored_calls SEMI JOIN returning_models USING (model) JOIN runs USING (run_no) JOIN replies USING (call_id)
ORDER BY run_no, "row", call;

-- name: counted
-- Given `rounds`. A model's first round keeps the repeat numbers of its files, and later ones go on from there.
CREATE TABLE listed_items AS SELECT item_no, item, task FROM all_items ANTI JOIN dropped USING (item);

CREATE TABLE counted_calls AS
WITH listed AS NOT MATERIALIZED (
    SELECT * EXCLUDE ("row") FROM stored_calls JOIN runs USING (run_no) JOIN listed_items USING (item)
)
SELECT *, 0 AS version_no, true AS newest FROM listed ANTI JOIN returning_models USING (model)
UNION ALL BY NAME
SELECT * EXCLUDE (round) REPLACE (
    if(round = 0, repeat, coalesce(max(repeat) FILTER (round = 0) OVER same_item, 0) + dense_rank() OVER (
        PARTITION BY checkers, model, version_no, item_no, round = 0 ORDER BY round, repeat
    ))::INTEGER AS repeat
)
FROM listed JOIN rounds USING (call_id) WINDOW same_item AS (PARTITION BY checkers, model, version_no, item_no);
