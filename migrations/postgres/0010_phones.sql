-- What a member's own phone may do: off, view_only, confirmed or trusted.
ALTER TABLE club ADD COLUMN member_results TEXT NOT NULL DEFAULT 'off';

ALTER TABLE tokens ADD COLUMN member_id BIGINT REFERENCES members (id);
ALTER TABLE sign_in_links ADD COLUMN member_id BIGINT REFERENCES members (id);

-- One game, as its two players and the desk have reported it.
CREATE TABLE slips (
    id                BIGINT NOT NULL PRIMARY KEY,
    member_id         BIGINT NOT NULL REFERENCES members (id),
    opponent_id       BIGINT NOT NULL REFERENCES members (id),
    result            TEXT NOT NULL,
    opponent_result   TEXT,
    desk_has_reported BOOLEAN NOT NULL,
    rejected_by       TEXT,
    status            TEXT NOT NULL,
    reported_at       BIGINT NOT NULL,
    day               TEXT NOT NULL,
    terms             TEXT NOT NULL,
    -- A board that is cancelled is deleted, so this is no foreign key.
    board_id          BIGINT,
    game_id           BIGINT REFERENCES games (id),
    CHECK (member_id <> opponent_id)
);
CREATE INDEX slips_by_member ON slips (member_id, day);
CREATE INDEX slips_by_opponent ON slips (opponent_id, day);
CREATE INDEX slips_by_status ON slips (status);

ALTER TABLE merges ADD COLUMN slips TEXT NOT NULL DEFAULT '[]';
