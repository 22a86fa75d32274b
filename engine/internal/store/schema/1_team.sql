-- At most one row. It outlasts leaving, so that joining the same remote again goes on from there.
CREATE TABLE team (
  remote    BLOB NOT NULL,
  member    TEXT NOT NULL,    -- the name under which this store's authors appear to the team
  joined    INTEGER NOT NULL,
  auto      INTEGER NOT NULL, -- the sidecar syncs on a timer
  writer    TEXT NOT NULL,    -- the replica whose ref this store last wrote
  home      TEXT NOT NULL,    -- a hash of where the store was then, which a copy does not keep
  staged    INTEGER NOT NULL, -- the clock up to which events have been looked at for sharing
  synced_at INTEGER NOT NULL
) STRICT;

-- What the team's log has of each entity.
CREATE TABLE team_entities (entity TEXT NOT NULL PRIMARY KEY, standing TEXT NOT NULL) STRICT, WITHOUT ROWID;
-- Events that are to go into the next batch.
CREATE TABLE team_outbox (num INTEGER PRIMARY KEY, entity TEXT NOT NULL, line BLOB NOT NULL) STRICT;
CREATE TABLE team_batches (hash TEXT NOT NULL PRIMARY KEY, damaged INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE team_purges (entity TEXT NOT NULL PRIMARY KEY, done INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TRIGGER unsent_memory_forgotten AFTER DELETE ON memories BEGIN DELETE FROM team_outbox WHERE entity = old.id; END;
