-- The commits that head reaches, without merges. A commit is listed first and read later, so that the newest can be read first.
CREATE TABLE listed (
  seq INTEGER PRIMARY KEY AUTOINCREMENT, -- a parent's is below its child's
  sha TEXT NOT NULL UNIQUE
) STRICT;
CREATE TABLE unread (seq INTEGER PRIMARY KEY) STRICT;

CREATE TABLE commits (
  seq        INTEGER PRIMARY KEY,
  sha        TEXT NOT NULL,
  committed  INTEGER NOT NULL,
  written    INTEGER NOT NULL,
  author     TEXT NOT NULL,
  email      TEXT NOT NULL,
  subject    TEXT NOT NULL,
  has_body   INTEGER NOT NULL,
  has_reason INTEGER NOT NULL,
  reverts    TEXT NOT NULL, -- a whole or short hash
  formatting INTEGER NOT NULL,
  size       INTEGER NOT NULL, -- in files
  files      TEXT NOT NULL
) STRICT;

-- What few questions need.
CREATE TABLE terms  (seq INTEGER PRIMARY KEY, terms TEXT NOT NULL) STRICT;
CREATE TABLE bodies (seq INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;

CREATE TRIGGER on_listing AFTER INSERT ON listed BEGIN
  INSERT INTO unread VALUES (new.seq);
END;
CREATE TRIGGER on_unlisting AFTER DELETE ON listed BEGIN
  DELETE FROM unread WHERE seq = old.seq;
  DELETE FROM commits WHERE seq = old.seq;
  DELETE FROM terms WHERE seq = old.seq;
  DELETE FROM bodies WHERE seq = old.seq;
END;

CREATE TABLE state (
  version INTEGER NOT NULL, -- rises with each change
  head    TEXT NOT NULL,
  stamp   TEXT NOT NULL -- of all else that decides how a commit is read
) STRICT;
INSERT INTO state VALUES (0, '', '');

-- The commits with their renames, reverts and authors worked out.
CREATE TABLE saved (version INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, content BLOB NOT NULL) STRICT;
CREATE TRIGGER on_change AFTER UPDATE ON state BEGIN
  DELETE FROM saved;
END;
