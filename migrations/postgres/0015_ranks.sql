ALTER TABLE members ADD COLUMN guessed BOOLEAN NOT NULL DEFAULT FALSE;

-- Wins in a row, or if negative losses.
ALTER TABLE cards ADD COLUMN run BIGINT NOT NULL DEFAULT 0;

-- The shift that moved everyone's points onto this version's ranks.
ALTER TABLE rules ADD COLUMN shift_id BIGINT;

-- Whether an adjustment is part of such a move, and so no gain or loss.
ALTER TABLE adjustments ADD COLUMN rescales BOOLEAN NOT NULL DEFAULT FALSE;
