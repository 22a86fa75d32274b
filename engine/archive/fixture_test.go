package archive

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTarget(t testing.TB) Target { return targetIn(t, t.TempDir()) }

func targetIn(t testing.TB, dir string) Target {
	db, err := store.Open(filepath.Join(dir, "mesh.db"), store.Project())
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return Target{"test", db, memory.NewStore(db, embed.New(embed.Options{Home: dir, Models: dir})), task.NewLedger(db, "", "")}
}

func write(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func writeFolder(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return folder
}

func mustRead(t *testing.T, path string) *Batch {
	t.Helper()
	batch, err := Read(path, nil)
	check(t, err)
	return batch
}

func contentsOf[T checked](records []T) []string {
	var contents []string
	for _, record := range records {
		contents = append(contents, record.Content())
	}
	return contents
}

func mustContain(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// liveDatabase runs a script in a database that stays open, so that its rows are only in the WAL.
func liveDatabase(t *testing.T, script string) string {
	text, err := os.ReadFile(script)
	check(t, err)
	path := filepath.Join(t.TempDir(), "other.db")
	db, err := sql.Open("sqlite3", path+"?_journal_mode=WAL")
	check(t, err)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec(string(text))
	check(t, err)
	return path
}

func importInto(t testing.TB, target Target, path string, o Options) Imported {
	t.Helper()
	batch, err := Read(path, nil)
	check(t, err)
	imported, err := target.Import(t.Context(), caller.Caller{}, batch, o)
	check(t, err)
	return imported
}

// exported is an export without the time at which it was made.
func exported(t testing.TB, target Target, format Format) string {
	var out bytes.Buffer
	_, err := target.Export(&out, format)
	check(t, err)
	if before, rest, found := strings.Cut(out.String(), `"exported_at"`); found {
		_, after, _ := strings.Cut(rest, "\n")
		return before + after
	}
	return out.String()
}

func BenchmarkImport(b *testing.B) {
	var table strings.Builder
	table.WriteString("content,tags\n")
	for i := range 20000 {
		fmt.Fprintf(&table, "Service %d retries its webhook deliveries %d times before it pages the team on call for region %d,ops\n", i, i%17, i%101)
	}
	path := write(b, "many.csv", table.String())
	for b.Loop() {
		importInto(b, newTarget(b), path, Options{})
	}
}

func BenchmarkImportChainedTasks(b *testing.B) {
	for _, count := range []int{1000, 10000, 100000} {
		var table strings.Builder
		table.WriteString("id,kind,content,depends_on\nt0,task,Step 0,\n")
		for i := 1; i < count; i++ {
			fmt.Fprintf(&table, "t%d,task,Step %d,t%d\n", i, i, i-1)
		}
		path := write(b, "chain.csv", table.String())
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				importInto(b, newTarget(b), path, Options{})
			}
		})
	}
}
