-- A file's row also has the further lines of its calls, and the names that it uses and that were not resolved.
ALTER TABLE files ADD COLUMN repeats BLOB NOT NULL DEFAULT x'';
ALTER TABLE files ADD COLUMN unresolved BLOB NOT NULL DEFAULT x'';

-- For impact: short hashes of the words that a text file has outside its parsed code. A row is of use while its stamp is the file's.
CREATE TABLE mentions (path TEXT NOT NULL UNIQUE, stamp INTEGER NOT NULL, words BLOB NOT NULL) STRICT;

-- An index of format 1 lacks those, and would seem to show that there are none. Emptied, it is built again by the next question.
DELETE FROM files;
DELETE FROM listing;
DELETE FROM refs;
DELETE FROM consulted;
DELETE FROM texts;
DELETE FROM terms;
DELETE FROM vectors;
DELETE FROM words;
