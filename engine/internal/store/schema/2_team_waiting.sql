-- What waits for a person's yes before it is shared, as the team last said. A team that never said holds nothing.
ALTER TABLE team ADD COLUMN hold TEXT NOT NULL DEFAULT '';
-- The store is a cloud agent's or a CI job's, and has no person to ask.
ALTER TABLE team ADD COLUMN unattended INTEGER NOT NULL DEFAULT FALSE;
-- The first of the syncs that have failed since one worked.
ALTER TABLE team ADD COLUMN failing_since INTEGER NOT NULL DEFAULT 0;

-- The memories and tasks that wait, were declined, or are approved and not yet pushed.
CREATE TABLE team_approvals (
  entity    TEXT NOT NULL PRIMARY KEY,
  state     TEXT NOT NULL,
  clock     INTEGER NOT NULL, -- of the last event that was judged
  in_outbox INTEGER NOT NULL DEFAULT FALSE
) STRICT, WITHOUT ROWID;

-- When each member is last known to have synced.
CREATE TABLE team_members (name TEXT NOT NULL PRIMARY KEY, synced_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO team_members
  SELECT substr(author, instr(author, '@') + 1) AS name, max(at) FROM team_entities CROSS JOIN events USING (entity)
  WHERE instr(author, '@') > 0 GROUP BY name;
