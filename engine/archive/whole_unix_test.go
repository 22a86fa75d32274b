//go:build unix

package archive

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

func manyNotes(t *testing.T, n int) *Batch {
	var table strings.Builder
	table.WriteString("content\n")
	for i := range n {
		fmt.Fprintf(&table, "Quokka %d %s\n", i, strings.Repeat("sleeps under the billing service and ", 8))
	}
	batch, err := Read(write(t, "notes.csv", table.String()), nil)
	check(t, err)
	return batch
}

// state is the size of every table that an import writes.
func state(t *testing.T, target Target) string {
	t.Helper()
	sizes, err := store.Value[string](target.DB, `SELECT json_array((SELECT count(*) FROM memories), (SELECT count(*) FROM events),
		(SELECT count(*) FROM memory_index), (SELECT count(*) FROM words), (SELECT count(*) FROM unembedded), (SELECT count(*) FROM items),
		(SELECT sum(n) FROM tallies), (SELECT group_concat(integrity_check) FROM pragma_integrity_check))`)
	check(t, err)
	return sizes
}

// TestImportThatDies is the process that the next test starts. Without a folder it imports to the end.
func TestImportThatDies(t *testing.T) {
	dir := os.Getenv("IMPORT_INTO")
	if dir == "" {
		dir = t.TempDir()
	}
	target, batch := targetIn(t, dir), manyNotes(t, 3000)
	if limit, err := strconv.ParseUint(os.Getenv("IMPORT_LIMIT"), 10, 64); err == nil {
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}))
		_, err := target.Import(t.Context(), caller.Caller{}, batch, Options{})
		t.Fatal(err)
	}
	check(t, (&memory.Import{Store: target.Memories}).Write(t.Context(), batch.memories, func(tx *store.Tx) error {
		if os.Getenv("IMPORT_INTO") == "" {
			return nil
		}
		// With so small a cache, each new page pushes an uncommitted one to disk.
		return errors.Join(tx.Exec("PRAGMA cache_size = 10; CREATE TABLE more AS SELECT * FROM events"), syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}))
	if got := state(t, target); !strings.HasPrefix(got, "[3000,3000,3000,") {
		t.Error(got)
	}
}

func TestAFullDiskOrAKillChangesNothing(t *testing.T) {
	for _, c := range []struct{ limit, says string }{{"1000000", "nothing was imported"}, {"", "signal: killed"}} {
		dir := t.TempDir()
		target := targetIn(t, dir)
		importInto(t, target, "testdata/beads.jsonl", Options{})
		before := state(t, target)
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestImportThatDies$")
		child.Env = []string{"IMPORT_INTO=" + dir, "IMPORT_LIMIT=" + c.limit, "TMPDIR=" + t.TempDir()}
		out, err := child.CombinedOutput()
		if said := fmt.Sprint(string(out), err); !strings.Contains(said, c.says) {
			t.Fatal(said)
		}
		wal, err := os.Stat(filepath.Join(dir, "mesh.db-wal"))
		check(t, err)
		if spilled := wal.Size() > 500000; spilled != (c.limit == "") { // only a kill leaves no chance to give the space back
			t.Errorf("%s: the WAL has %d bytes", c.says, wal.Size())
		}
		if after := state(t, target); after != before {
			t.Errorf("%s: %s became %s", c.says, before, after)
		}
		if again, err := target.Import(t.Context(), caller.Caller{}, manyNotes(t, 3000), Options{}); err != nil || again.Memories.Added != 3000 {
			t.Errorf("importing again gave %+v, %v", again, err)
		}
	}
}
