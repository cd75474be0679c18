-- name: models
-- The models that share each of these cases now. A verdict carries over to those that came after it.
SELECT case_no, models FROM all_cases WHERE case_no IN (SELECT unnest($numbers::INTEGER[]));
