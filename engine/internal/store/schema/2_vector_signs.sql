-- The signs of a chunk's vectors, which are an eighth of their size. A process that searches a large store holds only these.
-- They are a cache: whoever finds many missing saves them.
CREATE TABLE vector_signs (chunk INTEGER PRIMARY KEY, model TEXT NOT NULL, signs BLOB NOT NULL) STRICT;
CREATE TRIGGER vector_chunk_changed AFTER UPDATE ON vector_chunks BEGIN DELETE FROM vector_signs WHERE chunk = old.chunk; END;
