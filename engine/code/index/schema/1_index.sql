-- Each source file is a row in each table, so that a change costs only that file's rows.
-- This is all that a lookup reads. A file that is gone keeps its row, to tell other processes.
CREATE TABLE files (
  id       INTEGER PRIMARY KEY,
  version  INTEGER NOT NULL, -- the refresh that last wrote it
  path     TEXT NOT NULL,
  stamp    INTEGER NOT NULL,
  sum      INTEGER NOT NULL,
  state    TEXT NOT NULL,
  language TEXT NOT NULL,
  lines    INTEGER NOT NULL,
  labels   BLOB NOT NULL,
  outline  BLOB NOT NULL,
  links    BLOB NOT NULL
) STRICT;
CREATE INDEX files_by_version ON files (version);

-- What the list of files was made from.
CREATE TABLE listing (version INTEGER NOT NULL, listing BLOB NOT NULL) STRICT;

CREATE TABLE refs      (file INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;
CREATE TABLE consulted (file INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;
CREATE TABLE texts     (file INTEGER PRIMARY KEY, sum INTEGER NOT NULL, data BLOB NOT NULL) STRICT;

-- For search. A row is of use while its sum is the file's.
CREATE TABLE terms   (seq INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL UNIQUE, sum INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
CREATE TABLE vectors (seq INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL UNIQUE, sum INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
CREATE TABLE words   (word TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
