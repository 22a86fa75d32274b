package blank

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// workload stores rows in a random order, so that pages split and merge, and deletes two in three.
type workload struct {
	t    *testing.T
	path string
	kept map[string][]byte
}

func run(t *testing.T, options string) workload {
	t.Helper()
	w := workload{t: t, path: filepath.Join(t.TempDir(), "test.db"), kept: map[string][]byte{}}
	db, err := sql.Open("sqlite3", w.path+"?_secure_delete=on&_synchronous=off&"+options)
	w.check(err)
	defer db.Close()
	exec := func(query string, args ...any) {
		_, err := db.Exec(query, args...)
		w.check(err)
	}

	exec("CREATE TABLE notes (name TEXT UNIQUE, body BLOB)")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		name := fmt.Sprintf("%016x-doomed", random.Uint64())
		// A long body overflows into pages of its own, which must not be taken for a b-tree's.
		body := bytes.Repeat([]byte{leafTablePage, 0, 0, 0, 1, 8}, random.IntN(20)+i%100/99*2000)
		if i%3 == 0 {
			name = fmt.Sprintf("%016x-kept", random.Uint64())
			w.kept[name] = body
		}
		exec("INSERT INTO notes VALUES (?, ?)", name, body)
	}
	exec("DELETE FROM notes WHERE name LIKE '%doomed'")
	return w
}

func (w workload) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// traces counts the deleted rows' names in the file.
func (w workload) traces() int {
	file, err := os.ReadFile(w.path)
	w.check(err)
	return bytes.Count(file, []byte("doomed"))
}

func (w workload) checkWhole() {
	db, err := sql.Open("sqlite3", w.path)
	w.check(err)
	defer db.Close()
	var verdict string
	w.check(db.QueryRow("PRAGMA integrity_check").Scan(&verdict))
	if verdict != "ok" {
		w.t.Fatal(verdict)
	}
	for name, want := range w.kept {
		var body []byte
		w.check(db.QueryRow("SELECT body FROM notes WHERE name = ?", name).Scan(&body))
		if !bytes.Equal(body, want) {
			w.t.Fatalf("%s has changed", name)
		}
	}
}

func TestSQLiteAloneLeavesTraces(t *testing.T) {
	if run(t, "_journal_mode=wal").traces() == 0 {
		t.Error("it left none, so either the workload is too gentle or this package is no longer needed")
	}
}

func TestDeletedRowsLeaveNoTraceAndTheOthersStayWhole(t *testing.T) {
	for _, journal := range []string{"wal", "delete"} {
		w := run(t, "vfs="+VFS()+"&_journal_mode="+journal)
		if traces := w.traces(); traces > 0 {
			t.Errorf("journal mode %s: %d traces", journal, traces)
		}
		w.checkWhole()
	}
}

func TestAFileWithPointerMapsStaysWhole(t *testing.T) {
	run(t, "vfs="+VFS()+"&_journal_mode=wal&_auto_vacuum=incremental").checkWhole()
}

func TestADamagedPageHasNoGap(t *testing.T) {
	header := make([]byte, fileHeaderSize)
	header[16] = 4096 >> 8
	for name, test := range map[string]struct {
		start []byte
		gap   int
	}{
		"sound":                 {[]byte{leafTablePage, 0, 0, 0, 1, 0x0f, 0}, 0x0f00 - 10},
		"cells beyond its end":  {[]byte{leafTablePage, 0, 0, 0, 1, 0x10, 1}, 0},
		"pointers on the cells": {[]byte{leafTablePage, 0, 0, 8, 0, 0x0f, 0}, 0},
	} {
		page := make([]byte, 4096)
		copy(page, test.start)
		if got := len(gapOf(page, header)); got != test.gap {
			t.Errorf("%s: the gap is %d bytes, want %d", name, got, test.gap)
		}
	}
}
