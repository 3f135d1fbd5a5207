CREATE TABLE imports (
    id              INTEGER NOT NULL PRIMARY KEY,
    source          TEXT NOT NULL,
    format          TEXT NOT NULL,
    encoding        TEXT NOT NULL,
    kind            TEXT NOT NULL,
    -- The parameters, which still hold when a held row is settled later.
    policy          TEXT NOT NULL,
    counts          TEXT NOT NULL,
    members_created BIGINT NOT NULL,
    warnings        TEXT NOT NULL,
    actor           TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    undone_at       BIGINT
);
CREATE INDEX imports_by_source ON imports (source);

-- The rows of a report. A held one keeps its draft, so that it can be settled without the file.
CREATE TABLE import_rows (
    id         INTEGER NOT NULL PRIMARY KEY,
    import_id  BIGINT NOT NULL REFERENCES imports (id),
    file       TEXT,
    line       BIGINT NOT NULL,
    status     TEXT NOT NULL,
    notice     TEXT NOT NULL,
    member_ids TEXT NOT NULL,
    game_id    BIGINT,
    row_hash   BIGINT,
    draft      TEXT,
    settled    TEXT
);
CREATE INDEX import_rows_by_import ON import_rows (import_id, id);

-- What an import changed, other than by adding, so that it can be undone.
CREATE TABLE import_changes (
    id        INTEGER NOT NULL PRIMARY KEY,
    import_id BIGINT NOT NULL REFERENCES imports (id),
    change    TEXT NOT NULL
);
CREATE INDEX import_changes_by_import ON import_changes (import_id);

-- Binds each row that a source has had to its game or member. It holds hashes and no names,
-- so it outlives a renaming or an erasure.
CREATE TABLE bindings (
    id            INTEGER NOT NULL PRIMARY KEY,
    source_hash   BIGINT NOT NULL,
    key_hash      BIGINT,
    row_hash      BIGINT NOT NULL,
    content_hash  BIGINT NOT NULL,
    turn          BIGINT NOT NULL,
    -- What the row said, whatever has been done to its game since.
    day           TEXT,
    round         BIGINT,
    first_id      BIGINT,
    second_id     BIGINT,
    winner_id     BIGINT,
    outcome       TEXT,
    moves_hash    BIGINT,
    game_id       BIGINT,
    member_id     BIGINT,
    detail_hashes TEXT,
    state         TEXT NOT NULL,
    import_id     BIGINT NOT NULL
);
CREATE INDEX bindings_by_source ON bindings (source_hash);
CREATE INDEX bindings_by_lapsed_game ON bindings (game_id) WHERE state IN ('withdrawn', 'add_undone');

-- Shared by all servers on a database, so that just one of them takes each run.
CREATE TABLE schedules (
    name        TEXT NOT NULL PRIMARY KEY,
    cron        TEXT NOT NULL,
    next_run_at BIGINT,
    last_run_at BIGINT,
    last_error  TEXT,
    last_import BIGINT
);

-- What a schedule last made of each of its files.
CREATE TABLE seen_files (
    source        TEXT NOT NULL PRIMARY KEY,
    digest        TEXT NOT NULL,
    etag          TEXT,
    last_modified TEXT,
    has_held_rows BOOLEAN NOT NULL
);
