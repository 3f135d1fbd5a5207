-- How far a source has read the games of OGS.
ALTER TABLE schedules ADD COLUMN progress TEXT;

ALTER TABLE members ADD COLUMN not_on_site BOOLEAN NOT NULL DEFAULT FALSE;
