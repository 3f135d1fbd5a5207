-- A row of an earlier day counts for nothing, so everyone is checked out at the day's turn without a write.
CREATE TABLE attendance (
    member_id INTEGER NOT NULL PRIMARY KEY REFERENCES members (id),
    day       TEXT NOT NULL,
    resting   BOOLEAN NOT NULL,
    since     BIGINT NOT NULL
);

-- A game under way, with its terms fixed. A finished one keeps its row, so that its result can be undone.
CREATE TABLE boards (
    id             INTEGER NOT NULL PRIMARY KEY,
    number         BIGINT NOT NULL,
    black_id       BIGINT NOT NULL REFERENCES members (id),
    white_id       BIGINT NOT NULL REFERENCES members (id),
    even           BOOLEAN NOT NULL,
    stones         BIGINT NOT NULL,
    komi           BIGINT NOT NULL,
    size           BIGINT NOT NULL,
    rated          BOOLEAN NOT NULL,
    series_id      BIGINT,
    started_at     BIGINT NOT NULL,
    day            TEXT NOT NULL,
    game_id        BIGINT REFERENCES games (id),
    undone_game_id BIGINT
);
CREATE INDEX boards_by_game ON boards (game_id);

CREATE TABLE kept_apart (
    id        INTEGER NOT NULL PRIMARY KEY,
    first_id  BIGINT NOT NULL REFERENCES members (id),
    second_id BIGINT NOT NULL REFERENCES members (id)
);

CREATE TABLE sign_in_links (
    hash       TEXT NOT NULL PRIMARY KEY,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
