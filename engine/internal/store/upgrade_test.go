package store

import (
	"io/fs"
	"path/filepath"
	"testing"
	"testing/fstest"
)

// upgraded writes rows into a store of format 1, and opens it with today's schema.
func upgraded(t *testing.T, rows string) *DB {
	t.Helper()
	released, files := Project(), fstest.MapFS{}
	for _, name := range released.steps(1) {
		data, err := fs.ReadFile(released.Files, name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: data}
	}
	released.Files = files
	path := filepath.Join(t.TempDir(), "mesh.db")
	old := open(t, path, released)
	if err := old.Write(func(tx *Tx) error { return tx.Exec(rows) }); err != nil {
		t.Fatal(err)
	}
	return open(t, path, Project())
}

const insertEvents = `INSERT INTO events (clock, id, replica, entity_table, entity, type, fields, author, session, at, format, shareable)
	SELECT column1, column1, '', '', column2, 'updated', column3, column4, '', 0, 1, TRUE FROM `

func TestUpgradeHidesTheTasksOfPrivateGoals(t *testing.T) {
	db := upgraded(t, `INSERT INTO items (id, kind, short, parent_id, private, title, author, created_at)
		SELECT column1, 'task', column2, column3, column4, x'', 'user', 0 FROM
		(VALUES ('goal', 1, '', TRUE), ('child', 2, 'goal', FALSE), ('grandchild', 3, 'child', FALSE), ('other', 4, '', FALSE));`+
		insertEvents+"(VALUES (1, 'goal', '', 'user'))")
	wantValue(t, db, "SELECT group_concat(id) = 'other' FROM items WHERE NOT private", 1)
	wantValue(t, db, "SELECT count(DISTINCT clock) FROM events WHERE clock > 1 AND fields = 'private' AND NOT shareable", 2)
}

func TestUpgradeVerifiesWhatAPersonPinned(t *testing.T) {
	db := upgraded(t, `INSERT INTO memories (id, content, type, author, pinned, standing, created_at, confirmed_at)
		SELECT column1, x'', 'fact', 'codex', TRUE, 2, 0, 0 FROM (VALUES ('persons'), ('agents'), ('reworded'));`+
		insertEvents+`(VALUES (1, 'persons', 'pinned', 'user'), (2, 'agents', 'pinned', 'codex'),
			(3, 'reworded', 'pinned', 'user'), (4, 'reworded', 'content confirmed_at', 'codex'))`)
	wantValue(t, db, "SELECT group_concat(id) = 'persons' FROM memories WHERE verified", 1)
}
