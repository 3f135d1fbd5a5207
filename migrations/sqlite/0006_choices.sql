-- What the club has chosen to have on its pages. A club that is upgraded keeps what it has used.
ALTER TABLE club ADD COLUMN uses_series BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN uses_ratings BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN promotion TEXT;
ALTER TABLE club ADD COLUMN max_suggested_difference BIGINT;

UPDATE club SET uses_series = EXISTS (SELECT 1 FROM series);
-- Looking at a rating leaves no trace, so any club that has played may have.
UPDATE club SET uses_ratings = EXISTS (SELECT 1 FROM games);
-- Someone's rank has changed, or the club has thresholds of its own.
UPDATE club SET promotion = 'window'
WHERE EXISTS (SELECT 1 FROM members WHERE ranks LIKE '%"since":{%')
   OR EXISTS (SELECT 1 FROM rules WHERE rules NOT LIKE '%"promotion_window":[{"from":"30k","games":10,"up_2":8,"up_1":6,"down_1":3,"down_2":1},{"from":"10k","games":15,"up_2":14,"up_1":10,"down_1":4,"down_2":1},{"from":"1d","games":20,"up_2":18,"up_1":14,"down_1":6,"down_2":2},{"from":"5d","games":20,"up_2":20,"up_1":15,"down_1":7,"down_2":3}]%');
UPDATE club SET promotion = 'oteai'
WHERE (SELECT rules FROM rules ORDER BY id DESC LIMIT 1) LIKE '%"system":"oteai"%';

-- Whether the colours of an even game are drawn, and not taken in turn.
ALTER TABLE boards ADD COLUMN nigiri BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE boards SET nigiri = even AND series_id IS NULL;
-- The game of 先相先 in which the stronger player has Black.
ALTER TABLE boards ADD COLUMN stronger_is_black BOOLEAN NOT NULL DEFAULT FALSE;

-- It follows the adviser, which must not take it for a new opinion of the member.
ALTER TABLE adjustments ADD COLUMN advised BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE adjustments SET advised = TRUE WHERE reason IN ('Advised from the results', '成績にもとづく見直し');

-- What the member who stayed took over from the other.
ALTER TABLE merges ADD COLUMN kept TEXT NOT NULL DEFAULT '{}';

-- Set once an erasure has taken a name out of the source's, by which its rows can then no longer be found.
ALTER TABLE imports ADD COLUMN source_hash BIGINT;
