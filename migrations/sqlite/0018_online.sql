-- How far a source has read the games of OGS.
ALTER TABLE schedules ADD COLUMN progress TEXT;
