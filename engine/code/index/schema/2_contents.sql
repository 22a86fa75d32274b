-- For the search for files: the hashed words of each text file, in whatever language. A row is of use while its stamp is the file's.
CREATE TABLE contents (
  path        TEXT NOT NULL UNIQUE,
  stamp       INTEGER NOT NULL,
  sum         INTEGER NOT NULL,
  skipped     INTEGER NOT NULL,
  aside       INTEGER NOT NULL,
  name_length INTEGER NOT NULL,
  name        BLOB NOT NULL,
  text_length INTEGER NOT NULL,
  text        BLOB NOT NULL
) STRICT;
