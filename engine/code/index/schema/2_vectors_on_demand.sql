-- A search makes only the vectors that it needs, so a file may have some and wait for the rest.
ALTER TABLE vectors ADD COLUMN partial INTEGER NOT NULL DEFAULT 0;

-- A rough vector of each definition, by which a search picks those whose vectors it compares. A row is of use while its sum is the file's.
CREATE TABLE sketches (
  seq   INTEGER PRIMARY KEY AUTOINCREMENT,
  file  INTEGER NOT NULL UNIQUE,
  sum   INTEGER NOT NULL,
  model TEXT NOT NULL,
  data  BLOB NOT NULL
) STRICT;
