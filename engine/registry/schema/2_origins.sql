-- From here on, origin is the one that was last seen, and no longer the first.
ALTER TABLE clones ADD COLUMN config_sum TEXT NOT NULL DEFAULT ''; -- of git's config when origin was read
ALTER TABLE clones ADD COLUMN git_dir_id TEXT NOT NULL DEFAULT ''; -- the device and inode of git_dir
ALTER TABLE clones ADD COLUMN matched INTEGER NOT NULL DEFAULT FALSE; -- only its origin put it in its namespace
ALTER TABLE clones ADD COLUMN apart_from TEXT NOT NULL DEFAULT ''; -- a clone that may be the same project, until `mesh init` has said so
