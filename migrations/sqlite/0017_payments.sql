-- Amounts are in thousandths.
CREATE TABLE payments (
    id        INTEGER NOT NULL PRIMARY KEY,
    member_id BIGINT NOT NULL REFERENCES members (id),
    -- In the club's list of prices. Null for a tick that was made while it had none.
    price_id  BIGINT,
    per       TEXT NOT NULL,
    -- The day, the first of the month, or the first of January of the year's number.
    period    TEXT,
    amount    BIGINT,
    paid_on   TEXT
);
CREATE INDEX payments_by_period ON payments (per, period);
CREATE INDEX payments_by_day ON payments (paid_on);
CREATE INDEX payments_by_member ON payments (member_id, per, period);

ALTER TABLE club ADD COLUMN prices TEXT NOT NULL DEFAULT '[]';
UPDATE club SET prices = '[{"id":1,"name":"' || CASE WHEN language = 'ja' THEN '席料' ELSE 'Table fee' END
    || '","per":"visit","group":null,"first_amount":' || CAST(table_fee AS TEXT) || ',"later_amounts":[],"is_asked":true}]'
WHERE table_fee IS NOT NULL;

INSERT INTO payments
SELECT ROW_NUMBER() OVER (ORDER BY day, member_id), member_id, (SELECT 1 FROM club WHERE table_fee IS NOT NULL), 'visit', day, amount * 1000, day
FROM fees;
INSERT INTO counters SELECT 'payment', id FROM payments ORDER BY id DESC LIMIT 1;
DROP TABLE fees;
ALTER TABLE club DROP COLUMN table_fee;

-- The ticks for dues become payments when teai next opens the club.
INSERT INTO upgrades SELECT 'dues_as_payments' FROM club;

ALTER TABLE members ADD COLUMN carried_years TEXT NOT NULL DEFAULT '[]';
