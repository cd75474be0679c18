-- name: answers
-- The place of each call among them all. Its reply is read beside it, a part of its run at a time.
SELECT run_no, call, item, model, model_version, repeat, cost_usd, latency_s, input_tokens, output_tokens, error,
    cut_off, harness_score, run
FROM all_calls WHERE version_no >= 0 ORDER BY call_id;

-- name: outcomes
SELECT item, model, repeat, field, "case", answer, start, "end", machine, rule, explanation, hallucination, reason,
    verdict, final
FROM graded ORDER BY call_id, if(asks = 'figure', start, 0), field;

-- name: overturned_cases
SELECT case_no FROM graded_cases WHERE overturned AND rule != 'judge' ORDER BY item_no, case_no;
