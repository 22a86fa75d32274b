-- The counts and digests by which a session's hooks notice that its agent has learned something.
ALTER TABLE sessions ADD COLUMN progress BLOB;
