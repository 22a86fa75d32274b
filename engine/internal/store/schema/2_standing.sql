-- Whether the work that a memory or a finished task belongs to has reached the default branch, as its author's clone
-- last saw it: '', 'unmerged' or 'abandoned'. Once that work is pushed, work holds the hashes by which any clone can tell.
ALTER TABLE memories ADD COLUMN landing TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN work TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN landing TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN work TEXT NOT NULL DEFAULT '';
CREATE INDEX memories_unlanded ON memories (landing, id) WHERE landing != '';
CREATE INDEX items_unlanded ON items (landing, id) WHERE landing != '';

-- What a clone knows of that work. These four tables stay on this machine.
CREATE TABLE ties (entity TEXT NOT NULL, clone TEXT NOT NULL, state BLOB NOT NULL, PRIMARY KEY (entity, clone)) STRICT;
-- The work trees that have the work, and so see no standing.
CREATE TABLE tie_worktrees (entity TEXT NOT NULL, worktree TEXT NOT NULL, PRIMARY KEY (entity, worktree)) STRICT, WITHOUT ROWID;
-- The default branch's commits, up to which a clone has looked for the work.
CREATE TABLE tie_trunks (clone TEXT NOT NULL PRIMARY KEY, tips TEXT NOT NULL) STRICT;
-- The state of git's refs at each work tree's last look.
CREATE TABLE tie_stamps (worktree TEXT NOT NULL PRIMARY KEY, stamp TEXT NOT NULL) STRICT;

-- Any change, a teammate's too, makes every work tree look again, and one that is looking start over.
INSERT INTO tallies VALUES ('tie_changes', 0);
CREATE TRIGGER ties_changed AFTER UPDATE ON tallies WHEN new.name = 'tie_changes' BEGIN DELETE FROM tie_stamps; END;
CREATE TRIGGER tie_added AFTER INSERT ON ties BEGIN UPDATE tallies SET n = n + 1 WHERE name = 'tie_changes'; END;
CREATE TRIGGER tie_removed AFTER DELETE ON ties BEGIN
  UPDATE tallies SET n = n + 1 WHERE name = 'tie_changes';
  DELETE FROM tie_worktrees WHERE entity = old.entity;
END;

CREATE TRIGGER unlanded_memory_added AFTER INSERT ON memories WHEN new.landing != '' BEGIN
  UPDATE tallies SET n = n + 1 WHERE name = 'tie_changes';
END;
CREATE TRIGGER memory_landing_changed AFTER UPDATE OF landing, work ON memories WHEN new.landing != old.landing OR new.work != old.work BEGIN
  UPDATE tallies SET n = n + 1 WHERE name = 'tie_changes';
END;
CREATE TRIGGER tied_memory_removed AFTER DELETE ON memories BEGIN DELETE FROM ties WHERE entity = old.id; END;

CREATE TRIGGER unlanded_item_added AFTER INSERT ON items WHEN new.landing != '' BEGIN
  UPDATE tallies SET n = n + 1 WHERE name = 'tie_changes';
END;
CREATE TRIGGER item_landing_changed AFTER UPDATE OF landing, work ON items WHEN new.landing != old.landing OR new.work != old.work BEGIN
  UPDATE tallies SET n = n + 1 WHERE name = 'tie_changes';
END;
CREATE TRIGGER tied_item_removed AFTER DELETE ON items BEGIN DELETE FROM ties WHERE entity = old.id; END;
