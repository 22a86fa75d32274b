-- The teammate's agent that reworded or pinned a row. A sync works these out from the row's events.
ALTER TABLE memories ADD COLUMN edited_by TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN pinned_by TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN edited_by TEXT NOT NULL DEFAULT '';
