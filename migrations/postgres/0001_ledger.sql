-- Times are microseconds since 1970, days are ISO dates on the club's calendar, komi is in half points.

CREATE TABLE club (
    id            BIGINT NOT NULL PRIMARY KEY CHECK (id = 1),
    name          TEXT NOT NULL,
    time_zone     TEXT NOT NULL,
    language      TEXT NOT NULL,
    day_starts_at TEXT NOT NULL
);

-- Ids come from here, not from sequences: a refused write leaves no gap, and no id is ever reused.
CREATE TABLE counters (
    name TEXT NOT NULL PRIMARY KEY,
    last BIGINT NOT NULL
);

CREATE TABLE rules (
    id           BIGINT NOT NULL PRIMARY KEY,
    effective_at BIGINT,
    rules        TEXT NOT NULL
);

CREATE TABLE members (
    id             BIGINT NOT NULL PRIMARY KEY,
    number         TEXT,
    number_key     TEXT UNIQUE,
    name           TEXT NOT NULL,
    reading        TEXT,
    aliases        TEXT NOT NULL,
    note           TEXT,
    opening_points BIGINT NOT NULL,
    points_as_of   TEXT,
    ranks          TEXT NOT NULL,
    newcomer       BOOLEAN NOT NULL,
    guest          BOOLEAN NOT NULL,
    active         BOOLEAN NOT NULL,
    -- A merged or removed member keeps the row, so that old ids and the audit log still make sense.
    merged_into    BIGINT REFERENCES members (id) DEFERRABLE INITIALLY DEFERRED,
    removed        BOOLEAN NOT NULL,
    erased         BOOLEAN NOT NULL,
    created_at     BIGINT NOT NULL,
    import_id      BIGINT
);
CREATE INDEX members_by_merge ON members (merged_into) WHERE merged_into IS NOT NULL;

-- Search keys are made in Rust, because the two databases compare text differently.
CREATE TABLE member_keys (
    loose_key TEXT NOT NULL,
    member_id BIGINT NOT NULL REFERENCES members (id),
    is_alias  BOOLEAN NOT NULL,
    PRIMARY KEY (loose_key, member_id)
);
CREATE INDEX member_keys_by_member ON member_keys (member_id);

-- What a merge moved, so that it can be undone.
CREATE TABLE merges (
    member_id BIGINT NOT NULL PRIMARY KEY REFERENCES members (id),
    games     TEXT NOT NULL,
    series    TEXT NOT NULL,
    aliases   TEXT NOT NULL
);

CREATE TABLE series (
    id             BIGINT NOT NULL PRIMARY KEY,
    a_id           BIGINT NOT NULL REFERENCES members (id),
    b_id           BIGINT NOT NULL REFERENCES members (id),
    system         TEXT NOT NULL,
    color_order    TEXT NOT NULL,
    even_komi      BIGINT NOT NULL,
    first_step     BIGINT NOT NULL,
    margin         BIGINT NOT NULL,
    a_black_first  BOOLEAN NOT NULL,
    length         BIGINT,
    stop_on_change BOOLEAN NOT NULL,
    created_at     BIGINT NOT NULL,
    CHECK (a_id <> b_id)
);

CREATE TABLE games (
    id            BIGINT NOT NULL PRIMARY KEY,
    -- The order of entry, shared with adjustments.
    seq           BIGINT NOT NULL,
    at            BIGINT NOT NULL,
    day           TEXT NOT NULL,
    timed         BOOLEAN NOT NULL,
    -- Where the colours are known, the first player had Black.
    first_id      BIGINT NOT NULL REFERENCES members (id),
    second_id     BIGINT NOT NULL REFERENCES members (id),
    colors_known  BOOLEAN NOT NULL,
    outcome       TEXT NOT NULL,
    winner_id     BIGINT,
    margin        TEXT,
    stones        BIGINT,
    komi          BIGINT,
    terms_assumed BOOLEAN NOT NULL,
    board         BIGINT NOT NULL,
    rated         BOOLEAN NOT NULL,
    event         TEXT,
    note          TEXT,
    series_id     BIGINT REFERENCES series (id),
    voided        BOOLEAN NOT NULL,
    entered_at    BIGINT NOT NULL,
    import_id     BIGINT,
    -- These two let an import know a game that came in another way.
    event_ends    TEXT,
    moves_hash    BIGINT,
    CHECK (first_id <> second_id),
    CHECK (winner_id IN (first_id, second_id)),
    CHECK ((winner_id IS NOT NULL) = (outcome IN ('win', 'forfeit')))
);
CREATE INDEX games_by_time ON games (at, seq);
CREATE INDEX games_by_first ON games (first_id, at);
CREATE INDEX games_by_second ON games (second_id, at);
CREATE INDEX games_by_series ON games (series_id) WHERE series_id IS NOT NULL;
CREATE INDEX games_by_import ON games (import_id) WHERE import_id IS NOT NULL;
CREATE INDEX games_by_moves ON games (moves_hash) WHERE moves_hash IS NOT NULL;

CREATE TABLE adjustments (
    id        BIGINT NOT NULL PRIMARY KEY,
    seq       BIGINT NOT NULL,
    member_id BIGINT NOT NULL REFERENCES members (id),
    at        BIGINT NOT NULL,
    day       TEXT NOT NULL,
    timed     BOOLEAN NOT NULL,
    delta     BIGINT,
    points    BIGINT,
    reason    TEXT NOT NULL,
    voided    BOOLEAN NOT NULL,
    shift_id  BIGINT,
    CHECK ((delta IS NULL) <> (points IS NULL))
);
CREATE INDEX adjustments_by_member ON adjustments (member_id);

-- Cards and their lines are a cache of the fold over the tables above. `teai verify` checks them.
CREATE TABLE cards (
    member_id       BIGINT NOT NULL PRIMARY KEY REFERENCES members (id),
    total           BIGINT NOT NULL,
    unsettled       TEXT NOT NULL,
    wins            BIGINT NOT NULL,
    losses          BIGINT NOT NULL,
    jigo            BIGINT NOT NULL,
    rated_games     BIGINT NOT NULL,
    recent_meetings TEXT NOT NULL,
    last_entry_at   BIGINT
);

CREATE TABLE card_lines (
    member_id     BIGINT NOT NULL,
    at            BIGINT NOT NULL,
    seq           BIGINT NOT NULL,
    day           TEXT NOT NULL,
    game_id       BIGINT,
    points_before BIGINT NOT NULL,
    points_after  BIGINT NOT NULL,
    unsettled     TEXT NOT NULL,
    not_counted   TEXT,
    PRIMARY KEY (member_id, at, seq)
);

CREATE TABLE audit (
    id         BIGINT NOT NULL PRIMARY KEY,
    at         BIGINT NOT NULL,
    actor      TEXT NOT NULL,
    token_id   BIGINT,
    subject    TEXT NOT NULL,
    subject_id BIGINT NOT NULL,
    action     TEXT NOT NULL,
    was        TEXT,
    became     TEXT
);
CREATE INDEX audit_by_subject ON audit (subject, subject_id);

CREATE TABLE tokens (
    id         BIGINT NOT NULL PRIMARY KEY,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    sources    TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

-- The answers saved under idempotency keys. `scope` is a hash of the token, the route and the key.
CREATE TABLE receipts (
    scope        TEXT NOT NULL PRIMARY KEY,
    request_hash TEXT NOT NULL,
    answer       TEXT NOT NULL,
    created_at   BIGINT NOT NULL
);
CREATE INDEX receipts_by_age ON receipts (created_at);
