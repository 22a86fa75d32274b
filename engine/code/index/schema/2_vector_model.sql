-- The id of the model that made a file's vectors. Format 1 had only this one.
ALTER TABLE vectors ADD COLUMN model TEXT NOT NULL DEFAULT 'all-MiniLM-L6-v2/int8/1';
