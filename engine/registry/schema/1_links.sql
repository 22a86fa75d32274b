-- The other projects that a clone's agents may read.
CREATE TABLE links (
  clone TEXT NOT NULL,
  other TEXT NOT NULL,
  root  TEXT NOT NULL, -- the work tree that was named
  PRIMARY KEY (clone, other)
) STRICT, WITHOUT ROWID;
