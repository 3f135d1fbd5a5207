-- What each commit changed, in the order of the commits. Other servers and live pages follow it.
CREATE TABLE changes (
    seq        BIGINT NOT NULL PRIMARY KEY,
    at         BIGINT NOT NULL,
    subject    TEXT NOT NULL,
    subject_id BIGINT NOT NULL,
    action     TEXT NOT NULL
);
DELETE FROM counters WHERE name = 'ledger';

-- Names are looked up in each server's snapshot.
DROP TABLE member_keys;

ALTER TABLE merges ADD COLUMN boards TEXT NOT NULL DEFAULT '[]';
ALTER TABLE merges ADD COLUMN kept_apart TEXT NOT NULL DEFAULT '[]';

-- The type of the answer, by which an erasure reads it. Null for one that release 0.1.0 saved.
ALTER TABLE receipts ADD COLUMN kind TEXT;

CREATE TABLE numbered_links (
    id         BIGINT NOT NULL PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- The link ends when this token is revoked.
    made_by    BIGINT REFERENCES tokens (id)
);
-- The audit log has each link's maker. A link is made exactly a day before it expires.
INSERT INTO numbered_links
SELECT ROW_NUMBER() OVER (ORDER BY expires_at, hash), hash, name, role, expires_at,
       (SELECT MAX(token_id) FROM audit WHERE subject = 'sign_in_link' AND at = expires_at - 86400000000)
FROM sign_in_links;
DROP TABLE sign_in_links;
ALTER TABLE numbered_links RENAME TO sign_in_links;
INSERT INTO counters SELECT 'sign_in_link', id FROM sign_in_links ORDER BY id DESC LIMIT 1;
DELETE FROM sign_in_links WHERE made_by IN (SELECT id FROM tokens WHERE revoked_at IS NOT NULL);

-- A member's standing games are found by the lines of their card, which spares each new game two scattered pages.
DROP INDEX games_by_first;
DROP INDEX games_by_second;
CREATE INDEX voided_games_by_first ON games (first_id) WHERE voided;
CREATE INDEX voided_games_by_second ON games (second_id) WHERE voided;
