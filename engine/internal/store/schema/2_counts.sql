-- Only these can be stale without a change to the code. Most memories are not among them, so their writes pay nothing.
CREATE INDEX memories_fading ON memories (confidence, ttl_days, pinned, confirmed_at) WHERE confidence < 0.3 OR ttl_days > 0;

-- The time of the latest event, which need not be the last to arrive.
INSERT INTO tallies SELECT 'changed_at', ifnull(max(at), 0) FROM events;
CREATE TRIGGER event_added AFTER INSERT ON events BEGIN UPDATE tallies SET n = new.at WHERE name = 'changed_at' AND n < new.at; END;
