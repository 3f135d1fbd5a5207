-- Every feature's switch in one JSON object, so that a new feature needs no column.
ALTER TABLE club ADD COLUMN features TEXT NOT NULL DEFAULT '{}';
UPDATE club SET features = '{'
    || '"uses_series":' || CASE WHEN uses_series THEN 'true' ELSE 'false' END
    || ',"uses_ratings":' || CASE WHEN uses_ratings THEN 'true' ELSE 'false' END
    || ',"uses_tournaments":' || CASE WHEN uses_tournaments THEN 'true' ELSE 'false' END
    || ',"uses_years":' || CASE WHEN uses_years THEN 'true' ELSE 'false' END
    || ',"uses_attendance":' || CASE WHEN uses_attendance THEN 'true' ELSE 'false' END
    || ',"uses_groups":' || CASE WHEN uses_groups THEN 'true' ELSE 'false' END
    || ',"uses_details":' || CASE WHEN uses_details THEN 'true' ELSE 'false' END
    || ',"uses_teachers":' || CASE WHEN uses_teachers THEN 'true' ELSE 'false' END
    || ',"uses_dues":' || CASE WHEN uses_dues THEN 'true' ELSE 'false' END
    || ',"uses_awards":' || CASE WHEN uses_awards THEN 'true' ELSE 'false' END
    || ',"uses_sharing":' || CASE WHEN uses_sharing THEN 'true' ELSE 'false' END
    || '}';
ALTER TABLE club DROP COLUMN uses_series;
ALTER TABLE club DROP COLUMN uses_ratings;
ALTER TABLE club DROP COLUMN uses_tournaments;
ALTER TABLE club DROP COLUMN uses_years;
ALTER TABLE club DROP COLUMN uses_attendance;
ALTER TABLE club DROP COLUMN uses_groups;
ALTER TABLE club DROP COLUMN uses_details;
ALTER TABLE club DROP COLUMN uses_teachers;
ALTER TABLE club DROP COLUMN uses_dues;
ALTER TABLE club DROP COLUMN uses_awards;
ALTER TABLE club DROP COLUMN uses_sharing;

-- A tournament's settings take the names that the API shows, and one that was never chosen is left out. A quotation
-- mark within a JSON string has a backslash before it, so none of these can match in a club's own text.
UPDATE tournaments SET settings = REPLACE(settings, ',"is_unrated":false', ',"rated":true');
UPDATE tournaments SET settings = REPLACE(settings, ',"is_unrated":true', ',"rated":false');
UPDATE tournaments SET settings = REPLACE(settings, ',"system":null', '');
UPDATE tournaments SET settings = REPLACE(settings, ',"board":null', '');
UPDATE tournaments SET settings = REPLACE(settings, ',"komi":null', '');
UPDATE tournaments SET settings = REPLACE(settings, ',"bar":null', '');
UPDATE tournaments SET settings = REPLACE(settings, ',"floor":null', '');
UPDATE tournaments SET settings = REPLACE(settings, ',"no_handicap_from":null', '');
UPDATE tournaments SET settings = REPLACE(settings, ',"handicap_less":null', '');
