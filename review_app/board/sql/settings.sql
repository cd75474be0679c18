-- The settings and the owners' decisions, as tables. Given: the one-row table `given`.

CREATE TABLE settings AS SELECT * EXCLUDE (dropped, queued_rules, fields, paces) FROM given;
CREATE TABLE dropped AS SELECT unnest(dropped::VARCHAR[]) AS item FROM given;
CREATE TABLE queued_rules AS SELECT unnest(queued_rules::VARCHAR[]) AS rule FROM given;
CREATE TABLE paces AS SELECT unnest(paces, recursive := true) FROM given;
CREATE TABLE field_specs AS
SELECT unnest(fields::STRUCT(heading VARCHAR, weight INTEGER, critical BOOLEAN)[], recursive := true) FROM given;
