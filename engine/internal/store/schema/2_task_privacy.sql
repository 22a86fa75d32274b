-- Whatever is under a private goal is private. Each item that was not gets an event, as for any change.
-- SQL cannot encrypt, so in an encrypted store the event names its field and has no body.
CREATE TEMP TABLE exposed AS
  WITH RECURSIVE below (id) AS (
    SELECT id FROM items WHERE private
    UNION SELECT items.id FROM below CROSS JOIN items ON parent_id != '' AND parent_id = below.id)
  SELECT id FROM below CROSS JOIN items USING (id) WHERE NOT private;
UPDATE items SET private = TRUE WHERE id IN exposed;
INSERT INTO events (clock, id, replica, entity_table, entity, type, fields, author, session, at, format, shareable, body)
  SELECT (SELECT max(clock) FROM events) + exposed.rowid, lower(hex(randomblob(10))), (SELECT id FROM replica),
    'items', exposed.id, 'updated', 'private', 'mesh', '', unixepoch() * 1000, 1, FALSE,
    iif(EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'data_key'), NULL, CAST('{"private":true}' AS BLOB))
  FROM exposed;
DROP TABLE exposed;

-- The text of an erased item is also in what waits to be sent, and may be in an agent's last words.
CREATE TRIGGER unsent_item_forgotten AFTER DELETE ON items BEGIN DELETE FROM team_outbox WHERE entity = old.id; END;
CREATE TRIGGER item_forgotten AFTER DELETE ON items BEGIN
  UPDATE tallies SET n = CAST(round(unixepoch('subsec') * 1000) AS INTEGER) WHERE name = 'hushed_at';
END;
