-- A day on which a member was checked in, or on which a person said that they were not there. Their games show the rest.
CREATE TABLE visits (
    member_id     BIGINT NOT NULL REFERENCES members (id),
    day           TEXT NOT NULL,
    -- Null once the visit has been removed.
    noted_at      BIGINT,
    ignored_games TEXT NOT NULL,
    PRIMARY KEY (day, member_id)
);
CREATE INDEX visits_by_member ON visits (member_id);

INSERT INTO visits SELECT member_id, day, since, '[]' FROM attendance;

CREATE TABLE fees (
    member_id BIGINT NOT NULL REFERENCES members (id),
    day       TEXT NOT NULL,
    amount    BIGINT NOT NULL,
    PRIMARY KEY (day, member_id)
);

ALTER TABLE members ADD COLUMN group_names TEXT NOT NULL DEFAULT '[]';
ALTER TABLE members ADD COLUMN details TEXT NOT NULL DEFAULT '{}';
ALTER TABLE members ADD COLUMN dues_paid TEXT NOT NULL DEFAULT '[]';
ALTER TABLE members ADD COLUMN teacher BOOLEAN NOT NULL DEFAULT FALSE;

-- One of its players was a teacher when it was recorded.
ALTER TABLE games ADD COLUMN teaching BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE club ADD COLUMN member_groups TEXT NOT NULL DEFAULT '[]';
ALTER TABLE club ADD COLUMN year_starts_in BIGINT;
ALTER TABLE club ADD COLUMN table_fee BIGINT;
ALTER TABLE club ADD COLUMN uses_years BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN uses_attendance BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN uses_groups BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN uses_details BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN uses_teachers BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN uses_dues BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN uses_awards BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE club ADD COLUMN uses_sharing BOOLEAN NOT NULL DEFAULT FALSE;
