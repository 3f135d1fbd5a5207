-- A member's statuses go into one JSON object, which also has the days on which each changed.
ALTER TABLE members ADD COLUMN statuses TEXT NOT NULL DEFAULT '{}';
UPDATE members SET statuses = '{'
    || '"active":' || CASE WHEN active THEN 'true' ELSE 'false' END
    || ',"guest":' || CASE WHEN guest THEN 'true' ELSE 'false' END
    || ',"teacher":' || CASE WHEN teacher THEN 'true' ELSE 'false' END
    || ',"group_names":' || group_names
    || '}';
ALTER TABLE members DROP COLUMN active;
ALTER TABLE members DROP COLUMN guest;
ALTER TABLE members DROP COLUMN teacher;
ALTER TABLE members DROP COLUMN group_names;
ALTER TABLE members ADD COLUMN joined_on TEXT;
ALTER TABLE members ADD COLUMN erased_on TEXT;
ALTER TABLE members ADD COLUMN former_names TEXT NOT NULL DEFAULT '[]';
ALTER TABLE members ADD COLUMN merged_members TEXT NOT NULL DEFAULT '[]';

-- The erasures that a restore has carried over. The member may not be in this state of the club, so it is no foreign key.
CREATE TABLE erasures (
    member     BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    erased_on  TEXT NOT NULL,
    PRIMARY KEY (member, created_at)
);

-- What a tournament was finished with.
ALTER TABLE tournaments ADD COLUMN clubs_jigo TEXT;
ALTER TABLE tournaments ADD COLUMN last_game BIGINT;
ALTER TABLE tournaments ADD COLUMN prizes_at BIGINT;
UPDATE tournaments SET
    prizes_at = finished_at,
    last_game = (SELECT COALESCE(MAX(id), 0) FROM games WHERE entered_at <= finished_at)
WHERE finished_at IS NOT NULL;

ALTER TABLE games ADD COLUMN as_imported BIGINT;
ALTER TABLE games ADD COLUMN voided_at BIGINT;
ALTER TABLE games ADD COLUMN also_friendly BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE boards ADD COLUMN also_friendly BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE games ADD COLUMN even BOOLEAN;
UPDATE games SET even = TRUE WHERE id IN (
    SELECT games.id FROM games JOIN (
        SELECT game_id, stones, komi FROM boards WHERE even UNION SELECT game_id, stones, komi FROM pairings WHERE even
    ) due ON due.game_id = games.id AND due.stones = games.stones AND due.komi = games.komi
);
CREATE INDEX slips_by_game ON slips (game_id);

-- An erasure reads a saved answer as plain JSON.
ALTER TABLE receipts DROP COLUMN kind;
-- Like seen_files, it now goes by a digest of the file's name.
DELETE FROM attempts;

-- A row names work that SQL cannot do. The next start, or the restore, does it and deletes the row.
CREATE TABLE upgrades (
    name TEXT NOT NULL PRIMARY KEY
);
INSERT INTO upgrades SELECT 'dated_facts' FROM club;
