package store

import (
	"bytes"
	"errors"
	"path/filepath"
	"testing"
)

func TestStagingIsSealedAndKeepsNoWriterWaiting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mesh.db")
	schema := Project()
	schema.Unwrap = func(string) ([]byte, error) { return make([]byte, 32), nil }
	must(t, open(t, path, schema).Convert(Key{make([]byte, 32), "wrapped"}, noTerms))
	db, other := open(t, path, schema), open(t, path, schema)
	add := func(tx *Tx, id string) error {
		change := &Change{Table: "words", ID: id, Type: Created}
		return errors.Join(tx.Update(change), tx.Exec("INSERT INTO words (term, initial, word) VALUES (?, 'q', ?)", id, Derived(line)))
	}
	must(t, db.WriteStaged([]string{"words"}, func(tx *Tx) error {
		return errors.Join(add(tx, "staged"), other.WriteWithin(0, func(tx *Tx) error { return add(tx, "meanwhile") }))
	}, func(tx *Tx) error {
		staged, err := Value[[]byte](tx, "SELECT word FROM staged_words")
		if len(staged) == 0 || bytes.Contains(staged, []byte(line)) {
			t.Errorf("staged %q", staged)
		}
		return errors.Join(err, tx.TakeStaged("words", "num", 1), tx.LogStaged())
	}))
	wantValue(t, db, "SELECT num FROM words WHERE term = 'staged'", 2)
	wantValue(t, db, "SELECT clock FROM events WHERE entity = 'staged' AND replica IN replica", 2)
}
