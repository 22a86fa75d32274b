-- Forgetting a memory drops only the last words that may quote it, which takes Go to tell.
-- The time is still noted, since the sessions that are under way may yet say it.
DROP TRIGGER proposal_forgotten;
DROP TRIGGER memory_forgotten;
CREATE TRIGGER memory_forgotten AFTER DELETE ON memories WHEN NOT old.quarantined BEGIN
  UPDATE tallies SET n = CAST(round(unixepoch('subsec') * 1000) AS INTEGER) WHERE name = 'hushed_at';
END;
