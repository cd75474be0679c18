-- What queries read. The tables named all_* also hold dropped items, or models' older versions.

-- name: board
CREATE VIEW items AS SELECT * FROM all_items ANTI JOIN dropped USING (item);
CREATE VIEW item_references AS SELECT * FROM all_references ANTI JOIN dropped USING (item);
CREATE VIEW calls AS SELECT * FROM all_calls WHERE newest;
CREATE VIEW cases AS SELECT * FROM all_cases WHERE newest;
CREATE VIEW outcomes AS SELECT * FROM all_outcomes WHERE newest AND asks != 'reading';
CREATE VIEW replies AS SELECT * FROM all_outcomes WHERE newest AND asks = 'reading';

-- name: stored_replies
CREATE TEMP VIEW stored_replies AS
SELECT (file_index::BIGINT << 32) + file_row_number AS call_id, file_index AS run_no, item, reply FROM answer_files;

-- name: prevailing
-- Given `judged` and `widened`: a table of outcomes or cases, with the verdict prevailing.
CREATE TEMP MACRO prevailing(name) AS TABLE
SELECT t.* REPLACE (
        coalesce(reason, CASE WHEN case_no IN (FROM widened) THEN 'widened' WHEN has_stale THEN 'stale' END) AS reason
    ), verdict, coalesce(blind, false) AS blind,
    coalesce(j.final, if(machine = 'needs-review', 'undecided', machine)) AS final,
    coalesce(flagged, hallucination) AS flagged,
    coalesce(j.final IN ('correct', 'wrong'), false) AS decided,
    coalesce(machine = overturns, false) AS overturned
FROM query_table(name) t LEFT JOIN judged j USING (case_no);

-- name: graded
CREATE TEMP VIEW graded AS FROM prevailing(outcomes);

-- name: graded_cases
CREATE TEMP VIEW graded_cases AS FROM prevailing(cases);

-- name: all_graded
CREATE TEMP VIEW all_graded AS FROM prevailing(all_outcomes);

-- name: all_recalled
-- A figure to recall rests on the best of the reply's figures that carry it, and is lost where none does.
CREATE TEMP VIEW all_recalled AS
WITH carried AS (
    SELECT hash(call_id, target::BIGINT) AS target_id,
        arg_min(case_no, (final != 'correct', NOT decided, final = 'wrong', case_no)) AS case_no,
        bool_or(final = 'correct') AS sure, bool_or(final != 'wrong') AS possible,
        bool_or(machine = 'correct') AS by_machine
    FROM (SELECT *, unnest(carries) AS target FROM all_graded) GROUP BY ALL
)
SELECT model, version_no, newest, task, item_no, call_id, coalesce(c.case_no, -1) AS case_no,
    share / figures_to_recall AS share,
    coalesce(sure, false) AS sure, coalesce(possible, false) AS possible, coalesce(by_machine, false) AS by_machine
FROM (SELECT * EXCLUDE (case_no), hash(call_id, unnest(range(figures_to_recall))) AS target_id FROM all_outcomes)
LEFT JOIN carried c USING (target_id);
