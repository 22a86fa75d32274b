CREATE TABLE entities (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  type TEXT NOT NULL,
  created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
  metadata JSON
, status TEXT NOT NULL DEFAULT 'active', access_count INTEGER DEFAULT 0, last_accessed_at TIMESTAMP, confidence REAL DEFAULT 1.0, valid_from TIMESTAMP, valid_until TIMESTAMP, namespace TEXT DEFAULT 'personal', recall_hits INTEGER DEFAULT 0, recall_misses INTEGER DEFAULT 0, title TEXT);
INSERT INTO entities VALUES(1,'auth-v1','decision','2027-01-02 10:16:30','{"signal_score":0.9,"trust":"trusted","provenance":{"source":"local","reviewed_at":"2027-01-02T10:16:30.912Z","source_host":"cli"}}','archived',0,NULL,1.0,NULL,NULL,'personal',0,0,NULL);
INSERT INTO entities VALUES(2,'auth-v2','decision','2027-01-02 10:16:31','{"signal_score":0.9,"trust":"trusted","provenance":{"source":"local","reviewed_at":"2027-01-02T10:16:31.557Z","source_host":"cli"},"pin":true}','active',1,'2027-01-02T10:16:36.873Z',1.0,NULL,NULL,'personal',0,0,'Login');
INSERT INTO entities VALUES(3,'quick-2027-01-02-staging-is-reset-every-monday-164f25','note','2027-01-02 10:16:32','{"signal_score":0.55,"trust":"trusted","provenance":{"source":"local","reviewed_at":"2027-01-02T10:16:32.069Z","source_host":"cli"}}','active',1,'2027-01-02T10:16:36.873Z',1.0,NULL,NULL,'personal',0,0,'Staging is reset every Monday');
INSERT INTO entities VALUES(4,'lesson-proj-other','lesson_learned','2027-01-02 10:16:32','{"signal_score":1,"trust":"trusted","provenance":{"source":"local","reviewed_at":"2027-01-02T10:16:32.699Z","source_host":"cli"}}','active',1,'2027-01-02T10:16:36.873Z',1.0,NULL,NULL,'personal',0,0,NULL);
INSERT INTO entities VALUES(5,'old-queue','note','2027-01-02 10:16:33','{"signal_score":0.55,"trust":"trusted","provenance":{"source":"local","reviewed_at":"2027-01-02T10:16:33.433Z","source_host":"cli"}}','archived',0,NULL,1.0,NULL,NULL,'personal',0,0,NULL);
INSERT INTO entities VALUES(6,'cache-a','fact','2027-01-02 10:16:34','{"signal_score":0.5,"trust":"trusted","provenance":{"source":"local","reviewed_at":"2027-01-02T10:16:34.677Z","source_host":"cli"}}','active',1,'2027-01-02T10:16:36.873Z',1.0,NULL,NULL,'personal',0,0,NULL);
INSERT INTO entities VALUES(7,'cache-b','fact','2027-01-02 10:16:35','{"signal_score":0.5,"trust":"trusted","provenance":{"source":"local","reviewed_at":"2027-01-02T10:16:35.396Z","source_host":"cli"}}','active',1,'2027-01-02T10:16:36.873Z',1.0,NULL,NULL,'personal',0,0,NULL);
INSERT INTO entities VALUES(8,'task-state:proj','task-state','2027-01-02 10:16:36','{"signal_score":0.5,"trust":"trusted","provenance":{"source":"local","reviewed_at":"2027-01-02T10:16:36.460Z","source_host":"cli"},"task_state":{"goal":"Ship invoices","next":"Round the totals","updated_at":"2027-01-02T10:16:36.448Z"}}','active',1,'2027-01-02T10:16:36.873Z',1.0,NULL,NULL,'personal',0,0,'Ship invoices');
CREATE TABLE observations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  entity_id INTEGER NOT NULL,
  content TEXT NOT NULL,
  created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
  FOREIGN KEY (entity_id) REFERENCES entities(id) ON DELETE CASCADE
);
INSERT INTO observations VALUES(1,1,'Use passwords','2027-01-02 10:16:30');
INSERT INTO observations VALUES(2,2,'Use passkeys','2027-01-02 10:16:31');
INSERT INTO observations VALUES(3,2,'Keep a recovery code','2027-01-02 10:16:31');
INSERT INTO observations VALUES(4,3,'Staging is reset every Monday','2027-01-02 10:16:32');
INSERT INTO observations VALUES(5,4,'Error: The migration timed out','2027-01-02 10:16:32');
INSERT INTO observations VALUES(6,4,'Root cause: It locked the orders table','2027-01-02 10:16:32');
INSERT INTO observations VALUES(7,4,'Fix: Build the index concurrently','2027-01-02 10:16:32');
INSERT INTO observations VALUES(8,4,'Prevention: Try migrations on a copy','2027-01-02 10:16:32');
INSERT INTO observations VALUES(9,5,'Jobs go through Redis','2027-01-02 10:16:33');
INSERT INTO observations VALUES(10,6,'The cache holds pages for an hour','2027-01-02 10:16:34');
INSERT INTO observations VALUES(11,7,'The cache holds pages for a day','2027-01-02 10:16:35');
INSERT INTO observations VALUES(12,8,'goal: Ship invoices','2027-01-02 10:16:36');
INSERT INTO observations VALUES(13,8,'next: Round the totals','2027-01-02 10:16:36');
CREATE TABLE relations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  from_entity_id INTEGER NOT NULL,
  to_entity_id INTEGER NOT NULL,
  relation_type TEXT NOT NULL,
  metadata JSON,
  created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
  FOREIGN KEY (from_entity_id) REFERENCES entities(id) ON DELETE CASCADE,
  FOREIGN KEY (to_entity_id) REFERENCES entities(id) ON DELETE CASCADE,
  UNIQUE(from_entity_id, to_entity_id, relation_type)
);
INSERT INTO relations VALUES(1,2,1,'supersedes',NULL,'2027-01-02 10:16:31');
INSERT INTO relations VALUES(2,7,6,'contradicts',NULL,'2027-01-02 10:16:35');
CREATE TABLE tags (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  entity_id INTEGER NOT NULL,
  tag TEXT NOT NULL,
  FOREIGN KEY (entity_id) REFERENCES entities(id) ON DELETE CASCADE
);
INSERT INTO tags VALUES(1,1,'project:shop');
INSERT INTO tags VALUES(2,2,'project:shop');
INSERT INTO tags VALUES(3,4,'project:proj');
INSERT INTO tags VALUES(4,4,'error-pattern:other');
INSERT INTO tags VALUES(5,4,'severity:minor');
INSERT INTO tags VALUES(6,4,'source:explicit');
INSERT INTO tags VALUES(7,8,'project:proj');
