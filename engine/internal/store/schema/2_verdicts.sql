-- What a memory rests on in the code, as anchor.Set encodes it. It travels with the memory.
ALTER TABLE memories ADD COLUMN anchors BLOB;

-- Format 1 anchored memories to whole files. Only the commit of each is kept, to find its anchors there anew.
CREATE TABLE memory_commits (memory TEXT NOT NULL PRIMARY KEY, sha TEXT NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO memory_commits SELECT memory, max(base) FROM anchors WHERE base != '' GROUP BY memory;
DROP TABLE anchor_cursors;
DROP TABLE anchors;
DROP TABLE anchor_states;

-- All that follows is a cache, for each work tree, of how the anchored memories stand there.
CREATE TABLE verdicts (
  worktree    TEXT NOT NULL,
  memory      TEXT NOT NULL,
  due         INTEGER NOT NULL DEFAULT 1, -- counts the changes that it has yet to be judged for
  level       INTEGER NOT NULL DEFAULT 0, -- an anchor.Level
  state       INTEGER NOT NULL DEFAULT 0,
  since       INTEGER NOT NULL DEFAULT 0, -- when its level last rose
  traced      INTEGER NOT NULL DEFAULT FALSE, -- the reason has its commit and lines
  uncommitted INTEGER NOT NULL DEFAULT FALSE,
  reason      BLOB,
  places      BLOB, -- NULL until it is first judged
  seen_on     BLOB, -- the branch on which this work tree last had the memory's code
  anchors     BLOB, -- found here, for a memory that came without
  PRIMARY KEY (worktree, memory)
) STRICT, WITHOUT ROWID;
CREATE INDEX verdicts_by_memory ON verdicts (memory);
CREATE INDEX verdicts_due ON verdicts (worktree) WHERE due > 0;
CREATE INDEX verdicts_marked ON verdicts (worktree, level) WHERE level > 0;

-- The number of the last memory that a work tree has taken up.
CREATE TABLE verdict_cursors (worktree TEXT NOT NULL PRIMARY KEY, through INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- The files that verdicts depend on, each as it was when they were reached.
CREATE TABLE watched (num INTEGER PRIMARY KEY AUTOINCREMENT, worktree TEXT NOT NULL, path BLOB NOT NULL, stamp INTEGER NOT NULL) STRICT;
CREATE INDEX watched_by_worktree ON watched (worktree);
CREATE TABLE watches (
  watched INTEGER NOT NULL,
  memory  TEXT NOT NULL,
  about   INTEGER NOT NULL, -- the memory is about it, and does not merely depend on it
  PRIMARY KEY (watched, memory)
) STRICT, WITHOUT ROWID;
CREATE INDEX watches_by_memory ON watches (memory);

-- A number that changes with watched, so that a process need not read the table again while it stays the same.
INSERT INTO tallies VALUES ('watched', 0);
CREATE TRIGGER watched_added AFTER INSERT ON watched BEGIN UPDATE tallies SET n = random() WHERE name = 'watched'; END;
CREATE TRIGGER watched_changed AFTER UPDATE ON watched BEGIN UPDATE tallies SET n = random() WHERE name = 'watched'; END;
CREATE TRIGGER watched_removed AFTER DELETE ON watched BEGIN UPDATE tallies SET n = random() WHERE name = 'watched'; END;

CREATE TRIGGER watch_removed AFTER DELETE ON watches WHEN NOT EXISTS (SELECT 1 FROM watches WHERE watched = old.watched) BEGIN
  DELETE FROM watched WHERE num = old.watched;
END;

CREATE TRIGGER memory_unanchored AFTER DELETE ON memories BEGIN
  DELETE FROM memory_commits WHERE memory = old.id;
  DELETE FROM verdicts WHERE memory = old.id;
  DELETE FROM watches WHERE memory = old.id;
END;
