-- The orders and filters by which a person looks through many memories.
CREATE INDEX memories_by_use ON memories (uses);
CREATE INDEX memories_by_confirmation ON memories (confirmed_at);
CREATE INDEX memories_by_author ON memories (author);
-- Only these can be stale without a change to the code.
CREATE INDEX memories_fading ON memories (confidence, ttl_days, pinned, confirmed_at) WHERE confidence < 0.3 OR ttl_days > 0;
