-- The adviser that `review.sorter` names sorts what the rules could not decide. Where it contradicts a rule, the case
-- goes to people. Given: stored_outcomes, the adviser's `opinions`, and `sides`, which has what each verdict says.

CREATE TABLE sorter_says AS
WITH latest AS (SELECT "case" || basis AS judged_id, arg_max(verdict, opinion_no) AS verdict FROM opinions GROUP BY ALL)
SELECT outcome_id, if(says = 1, 'correct', 'wrong') AS side
FROM stored_outcomes JOIN counted_calls USING (call_id)
JOIN (SELECT item || chr(0) || field AS key_id, basis AS reference_basis FROM all_references)
    ON key_id = item || chr(0) || reference_field
JOIN latest ON judged_id = "case" || case_basis(asks, reference_basis, answer)
JOIN sides USING (verdict, penalty)
WHERE says >= 0 AND asks != 'reading' AND NOT checkers;

UPDATE stored_outcomes o SET
    machine = if(machine = 'needs-review', side, 'needs-review'),
    rule = if(machine = 'needs-review', 'judge', 'judge-disagrees'),
    explanation = if(machine = 'needs-review', 'No rule decides it, so the judge does.',
        'The rule ' || rule || ' says ' || machine || ', and the judge says ' || side || '.'),
    reworded = false
FROM sorter_says s WHERE s.outcome_id = o.outcome_id AND side != machine;
