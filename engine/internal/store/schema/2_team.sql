-- Copies of a store may write the same ref, so it no longer matters where the store lies.
ALTER TABLE team DROP COLUMN writer;
ALTER TABLE team DROP COLUMN home;

-- The next sync compares the whole log with the store. That also finishes a purge that was under way.
ALTER TABLE team ADD COLUMN review_due INTEGER NOT NULL DEFAULT TRUE;
DROP TABLE team_purges;

-- The commit up to which each writer's ref has been read.
CREATE TABLE team_refs (writer TEXT NOT NULL PRIMARY KEY, tip TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE INDEX team_outbox_by_entity ON team_outbox (entity);
CREATE INDEX team_entities_aside ON team_entities (standing) WHERE standing = 'aside';
