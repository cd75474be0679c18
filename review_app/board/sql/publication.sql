-- name: evidence
-- An item with no call, and a call with no outcome, still have a row.
SELECT i.item, i.task, call_id, c.model, c.model_version, c.run, c.repeat, c.error IS NOT NULL AS failed,
    c.cost_usd, c.latency_s, c.harness_score, o.field, nullif(o.heading, o.field) AS heading, o.list_name, o.asks,
    o."case", basis, o.machine, o.hallucination, o.reason, o.final, o.share AS stake, o.carries,
    o.figures_to_recall, o.style_faults
FROM items i
LEFT JOIN calls c USING (item_no)
LEFT JOIN (FROM prevailing(all_outcomes) JOIN (SELECT case_no, basis FROM cases) USING (case_no)) o USING (call_id)
ORDER BY i.item_no, call_id, if(o.asks = 'figure', o.start, 0), o.field;

-- name: counted_calls
SELECT run, count(*) AS calls FROM calls GROUP BY run;
