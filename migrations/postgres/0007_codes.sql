-- A short code that stands for the link on a screen with no camera.
ALTER TABLE sign_in_links ADD COLUMN code_hash TEXT;
ALTER TABLE sign_in_links ADD COLUMN code_expires_at BIGINT;
ALTER TABLE sign_in_links ADD COLUMN wrong_codes BIGINT NOT NULL DEFAULT 0;

-- Made for the browser that a double click opens, and for no other.
ALTER TABLE sign_in_links ADD COLUMN for_this_computer BOOLEAN NOT NULL DEFAULT FALSE;
