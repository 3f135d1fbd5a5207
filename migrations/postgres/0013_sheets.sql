-- Which rules of reading an import had. Releases 0.1.0 and 0.2.0 had 0.
ALTER TABLE imports ADD COLUMN reader BIGINT NOT NULL DEFAULT 0;

-- The import whose file first lacked a row, and the one that began a new event under its source's name.
ALTER TABLE bindings ADD COLUMN missed_by BIGINT;
ALTER TABLE bindings ADD COLUMN closed_by BIGINT;

-- Set until someone has said whether earlier games are in the opening points.
ALTER TABLE members ADD COLUMN undated_points TEXT;

-- What the last run waits to be told.
ALTER TABLE schedules ADD COLUMN questions TEXT NOT NULL DEFAULT '[]';
