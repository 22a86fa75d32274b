-- It is in the shared namespace only because its writer was in no project, so it reaches no project.
ALTER TABLE memories ADD COLUMN unfiled INTEGER NOT NULL DEFAULT FALSE;
