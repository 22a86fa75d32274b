-- The folders that a person does not want a scan to offer.
CREATE TABLE skips (folder TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- The folders whose scan a person approved an agent from. Their first level names the groups.
CREATE TABLE scan_roots (folder TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
