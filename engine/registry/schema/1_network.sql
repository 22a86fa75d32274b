-- The projects, or folders of one, that a person has approved as agents.
CREATE TABLE agents (
  id            TEXT PRIMARY KEY,
  name          TEXT NOT NULL UNIQUE,
  clone         TEXT NOT NULL,
  folder        TEXT NOT NULL, -- from the top of the work tree, ending in a slash; empty for the top
  root          TEXT NOT NULL, -- where that was last seen
  grp           TEXT NOT NULL,
  grp_origin    TEXT NOT NULL, -- the folder that the group is named after; empty if a person named it
  description   BLOB NOT NULL,
  runtime       TEXT NOT NULL,
  capabilities  BLOB NOT NULL,
  response_mode TEXT NOT NULL,
  persona       BLOB NOT NULL, -- the text that was approved
  approved_at   INTEGER NOT NULL,
  seen_at       INTEGER NOT NULL DEFAULT 0,
  received      INTEGER NOT NULL DEFAULT 0, -- numbers its mail
  UNIQUE (clone, folder)
) STRICT, WITHOUT ROWID;

CREATE TABLE allowed (source TEXT NOT NULL, target TEXT NOT NULL, PRIMARY KEY (source, target)) STRICT, WITHOUT ROWID;

CREATE TABLE presence (
  session    TEXT NOT NULL,
  agent      TEXT NOT NULL,
  host       TEXT NOT NULL,
  worktree   TEXT NOT NULL,
  branch     BLOB NOT NULL,
  name       TEXT NOT NULL DEFAULT '',
  summary    BLOB NOT NULL DEFAULT x'',
  hooked     INTEGER NOT NULL,           -- its host's hooks report its start and end
  generation INTEGER NOT NULL DEFAULT 1, -- counts its resumptions
  turn       INTEGER NOT NULL DEFAULT 0, -- counts its prompts
  interrupts INTEGER NOT NULL DEFAULT 0, -- by mail, since a person last spoke to it
  seen_at    INTEGER NOT NULL,
  ended      INTEGER NOT NULL DEFAULT FALSE,
  PRIMARY KEY (agent, session)
) STRICT, WITHOUT ROWID;
CREATE INDEX presence_by_session ON presence (session);

CREATE TABLE messages (
  seq          INTEGER PRIMARY KEY,
  id           TEXT NOT NULL UNIQUE,
  thread       TEXT NOT NULL,
  reply_to     TEXT NOT NULL,
  from_agent   TEXT NOT NULL,
  from_host    TEXT NOT NULL,
  from_session TEXT NOT NULL,
  sender       TEXT NOT NULL, -- as it was called then
  key          TEXT,          -- the hash of the idempotency key
  digest       TEXT NOT NULL, -- of all that the sender gave with it
  to_agent     TEXT NOT NULL,
  to_host      TEXT NOT NULL,
  to_session   TEXT NOT NULL,
  recipient    TEXT NOT NULL,
  num          INTEGER NOT NULL, -- among to_agent's mail
  mentions     INTEGER NOT NULL, -- it has an @ before the recipient's name
  orders       INTEGER NOT NULL, -- it tries to command its reader
  sent_at      INTEGER NOT NULL,
  asked        INTEGER NOT NULL DEFAULT FALSE, -- a session was interrupted or woken for it
  settled_at   INTEGER,                        -- by an ack, or a disposition that is final
  content_type TEXT NOT NULL,
  correlation  BLOB NOT NULL,
  payload      BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX messages_by_key ON messages (from_agent, from_host, key) WHERE key IS NOT NULL;
CREATE INDEX messages_by_thread ON messages (thread);
CREATE INDEX messages_open ON messages (to_agent, iif(to_session = '', to_host, '#' || to_session), num, to_host, to_session, from_agent, from_host, from_session, settled_at) WHERE settled_at IS NULL;
CREATE INDEX messages_settled ON messages (settled_at) WHERE settled_at IS NOT NULL;

CREATE TABLE receipts (
  message     INTEGER NOT NULL,
  kind        TEXT NOT NULL,
  disposition TEXT NOT NULL,
  reader      TEXT NOT NULL,
  session     TEXT NOT NULL,
  detail      BLOB NOT NULL,
  at          INTEGER NOT NULL
) STRICT;
CREATE INDEX receipts_by_message ON receipts (message);
CREATE TRIGGER receipts_stand BEFORE UPDATE ON receipts BEGIN SELECT raise(ABORT, 'receipts are only ever added'); END;
CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN DELETE FROM receipts WHERE message = old.seq; END;
