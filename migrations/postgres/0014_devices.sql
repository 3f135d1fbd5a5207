-- The link that signed a device in, and whether that was the one which a double click opens.
ALTER TABLE tokens ADD COLUMN link_id BIGINT;
ALTER TABLE tokens ADD COLUMN for_this_computer BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE tokens SET for_this_computer = TRUE WHERE role = 'admin' AND name IN ('クラブのパソコン', 'The club''s computer');

-- Set on a phone that was signed in at another computer or address, until it is heard from.
ALTER TABLE tokens ADD COLUMN is_stranded BOOLEAN NOT NULL DEFAULT FALSE;
