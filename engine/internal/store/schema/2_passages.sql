-- A long memory has vectors for its passages too. It keeps those of its whole text while it waits for them.
INSERT OR IGNORE INTO unembedded SELECT num FROM memories WHERE length(content) >= 400;
