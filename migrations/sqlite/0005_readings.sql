-- How the file was read, and what of it was not taken. Null for an import by release 0.1.0.
ALTER TABLE imports ADD COLUMN reading TEXT;

-- The pending points and the count of rated games that came with an exported card.
ALTER TABLE members ADD COLUMN carried TEXT;

ALTER TABLE schedules ADD COLUMN last_imports TEXT NOT NULL DEFAULT '[]';

-- A row stands while a schedule reads a file. One that is left over shows that the process ended meanwhile.
CREATE TABLE attempts (
    source TEXT NOT NULL PRIMARY KEY,
    digest TEXT NOT NULL,
    count  BIGINT NOT NULL
);
