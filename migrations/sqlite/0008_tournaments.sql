-- A tournament is entrants and pairings. Its results are ordinary games, and its standings are never stored.
CREATE TABLE tournaments (
    id           INTEGER NOT NULL PRIMARY KEY,
    name         TEXT NOT NULL,
    format       TEXT NOT NULL,
    settings     TEXT NOT NULL,
    seed         BIGINT NOT NULL,
    created_at   BIGINT NOT NULL,
    finished_at  BIGINT,
    prizes_given TEXT NOT NULL
);

CREATE TABLE entrants (
    id            INTEGER NOT NULL PRIMARY KEY,
    tournament_id BIGINT NOT NULL REFERENCES tournaments (id),
    member_id     BIGINT NOT NULL REFERENCES members (id),
    class         TEXT,
    team          TEXT,
    club          TEXT,
    seed          BIGINT,
    start_score   BIGINT,
    absent        TEXT NOT NULL,
    withdrawn     BOOLEAN NOT NULL,
    points        BIGINT NOT NULL,
    rank          TEXT NOT NULL
);
CREATE UNIQUE INDEX entrants_by_tournament ON entrants (tournament_id, member_id);
CREATE INDEX entrants_by_member ON entrants (member_id);

-- One with no White is a bye.
CREATE TABLE pairings (
    id            INTEGER NOT NULL PRIMARY KEY,
    tournament_id BIGINT NOT NULL REFERENCES tournaments (id),
    round         BIGINT NOT NULL,
    table_number  BIGINT NOT NULL,
    slot          BIGINT NOT NULL,
    third_place   BOOLEAN NOT NULL,
    black_id      BIGINT NOT NULL REFERENCES entrants (id),
    white_id      BIGINT REFERENCES entrants (id),
    even          BOOLEAN NOT NULL,
    stones        BIGINT NOT NULL,
    komi          BIGINT NOT NULL,
    cancelled     BOOLEAN NOT NULL,
    game_id       BIGINT REFERENCES games (id),
    paired_on     TEXT NOT NULL
);
CREATE INDEX pairings_by_tournament ON pairings (tournament_id);

ALTER TABLE games ADD COLUMN tournament_id BIGINT REFERENCES tournaments (id);
ALTER TABLE games ADD COLUMN round BIGINT;
CREATE INDEX games_by_tournament ON games (tournament_id) WHERE tournament_id IS NOT NULL;

ALTER TABLE boards ADD COLUMN tournament_id BIGINT REFERENCES tournaments (id);
ALTER TABLE merges ADD COLUMN entrants TEXT NOT NULL DEFAULT '[]';
ALTER TABLE club ADD COLUMN uses_tournaments BOOLEAN NOT NULL DEFAULT FALSE;

-- What the federations' files need to know of a member.
ALTER TABLE members ADD COLUMN federation TEXT NOT NULL DEFAULT '{}';
