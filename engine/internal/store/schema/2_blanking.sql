-- An earlier Mesh left old copies of rows in the unused parts of pages, so the next erasure writes such a store anew.
INSERT INTO tallies SELECT 'rewrite_due', user_version > 0 FROM pragma_user_version;
