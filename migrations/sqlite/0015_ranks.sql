ALTER TABLE members ADD COLUMN guessed BOOLEAN NOT NULL DEFAULT FALSE;

-- Wins in a row, or if negative losses.
ALTER TABLE cards ADD COLUMN run BIGINT NOT NULL DEFAULT 0;

-- The two scales, where an adjustment only carries the points over to other ranks.
ALTER TABLE adjustments ADD COLUMN rescaling TEXT;
