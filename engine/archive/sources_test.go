package archive

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// The samples of the Python Mesh (vectors shortened), Mnemo, MeMesh (four tables) and server-memory are what those tools wrote.
// The others are written from their formats.
func TestOtherTools(t *testing.T) {
	python := []string{`"id":"b1242109`, `"tags":["db","staging"]`, `"secret_ref":"env://PAYMENT_KEY"`, `"ttl_days":30`, `"source_agent":"human-cli"`,
		`"short_id":"task-1","kind":"task","parent_id":"8dd23d8f`, `"note":"Waiting for API keys"`, `"type":"started"`, `"evidence":["src/auth.py"]`}
	for _, c := range []struct {
		path            string
		memories, tasks int
		has             []string
	}{
		{"python/dump.sql", 4, 3, python},
		{"python/export.json", 3, 3, python},
		{"mnemo", 7, 3, []string{`"files":["billing/round.py"]`, `Because: We need transactions`, `"superseded_by"`, `"confidence":0.8`, `"summary":"Invoices are live"`}},
		{"memesh/dump.sql", 13, 0, []string{`"Login: Use passkeys","memory_type":"decision"`, `"superseded_by"`, `"project:shop"`, `"pinned":true`}},
		{"memesh/export.json", 12, 0, []string{`"content":"Staging is reset every Monday"`, `"cache-b contradicts cache-a"`}},
		{"server-memory.jsonl", 4, 0, []string{`"Billing API: Listens on port 8443"`, `"Billing API writes to Ledger"`}},
		{"beads.jsonl", 1, 3, []string{`"kind":"goal"`, `"parent_id"`, `"depends_on"`, `"priority":"high"`, `"note":"Needs the ledger first"`, `"summary":"Invoices are live"`}},
		{"notes", 4, 1, []string{`broken migration.","memory_type":"preference"`, `5433\n  - production on 5432"`, `"tags":["database"]`, `"title":"Database: Move to pgbouncer"`, "reset it:\\n```sh\\n# drops all\\n\\nmake"}},
	} {
		t.Run(c.path, func(t *testing.T) {
			path, target := filepath.Join("testdata", c.path), newTarget(t)
			if filepath.Ext(path) == ".sql" {
				path = liveDatabase(t, path)
			}
			preview, got := importInto(t, target, path, Options{DryRun: true}), importInto(t, target, path, Options{})
			if preview.DryRun = false; got.Memories.Added != c.memories || got.Tasks.Added != c.tasks || !reflect.DeepEqual(preview, got) {
				t.Errorf("imported %+v after a preview of %+v", got, preview)
			}
			first := exported(t, target, JSON)
			for _, text := range c.has {
				if !strings.Contains(first, text) {
					t.Errorf("%s is not in:\n%s", text, first)
				}
			}
			again := importInto(t, target, path, Options{Overwrite: true})
			if again.Memories.Present != c.memories || again.Tasks.Present != c.tasks || exported(t, target, JSON) != first {
				t.Errorf("importing again gave %+v", again)
			}
		})
	}
}

func TestWhatOnlyLongUseLeavesInOtherTools(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", `{"entities": [{"name": "n", "title": "Staging is…", "observations": ["Staging is reset"], "metadata": {"pin": true}}]}`, `"content":"Staging is reset"`},
		{"a.jsonl", `{"id": "a-1", "title": "One", "priority": 1.0}`, `"priority":"high"`},
		{"a.jsonl", `{"id": "a-1", "title": "One"} {"id": "a-2", "title": "Two", "dependencies": [{"depends_on_id": "a-1", "type": "parent_child"}]}`, `"parent_id"`},
		{"a.jsonl", `{"id": "a-1", "title": "One", "status": "hooked"}`, `"status":"in_progress"`},
		{"a.jsonl", `{"id": "a-1", "title": "One"}` + "\n" + `{"id": "a-2", "title": "Two", "dependencies": [{"depends_on_id": "a-1", "type": "blocked-by"}]}`, `"depends_on"`},
	} {
		target := newTarget(t)
		importInto(t, target, write(t, c[0], c[1]), Options{})
		if got := exported(t, target, JSON); !strings.Contains(got, c[2]) {
			t.Errorf("%s is not in:\n%s", c[2], got)
		}
	}
}

func TestDatabaseIsNotWritten(t *testing.T) {
	path := liveDatabase(t, "testdata/python/dump.sql")
	before, err := os.ReadFile(path + "-wal")
	check(t, err)
	importInto(t, newTarget(t), path, Options{})
	if after, _ := os.ReadFile(path + "-wal"); len(before) == 0 || !bytes.Equal(before, after) {
		t.Error("the WAL was empty, or has changed")
	}
}

func TestBadFilesNameTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", "{\"memories\": [\n{\"content\": \"one\"},\n{\"content\": \"tw", "line 3: the file is cut short"},
		{"a.json", "{\"memories\": [\n{\"content\": \"one\"}\n", "line 3: the file is cut short"},
		{"a.json", "{\"memories\": [\n{\"content\": \"one\"},\n{\n\"content\" \"two\"}\n]}", "line 4: the JSON is not valid"},
		{"a.json", "{\"memories\": [\n{\"content\": \"one\"},\n{\n\"content\": 2}\n]}", "line 3: content cannot be a JSON number"},
		{"a.json", `{"mesh_encrypted_export": true}`, "without --encrypt"},
		{"a.jsonl", "{\"id\":\"a-1\",\"title\":\"One\"}\n\n{\"id\":\"a-2\",\"title\":\"\"}\n", "line 3: title is empty"},
		{"a.csv", "content;created_at\none;01/02/2024\n", `line 2: created_at: "01/02/2024" is not a time`},
		{"a.csv", "id,content,tags\n1,one,\n2,tw", "line 3: the row has 2 cells"},
		{"a.csv", "id,content\n1,one\n1,two\n", "line 3: an earlier record has the same id"},
		{"a.md", "- one\n- caf\xe9\n", "line 2: the text is not UTF-8"},
		{"a.md", markdownStart + "\n- one\n", "line 2: the file is cut short"},
		{"a.db", sqliteMagic + "and no more", "cut short or damaged"},
		{"a.csv", "content,pinned\r\"one\nmore\",yes\rtwo,maybe\r", "line 4: pinned"},
		{"a", "\n", "empty"},
	} {
		if _, err := Read(write(t, c[0], c[1]), nil); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q gave %v, not %q", c[1], err, c[2])
		}
	}
}

func TestSpreadsheetCSV(t *testing.T) {
	target := newTarget(t)
	importInto(t, target, write(t, "a.csv", "\uFEFFOur notes;;\r\n;;\r\nConfidence;Owner;Content\r\n0,8;ops;\"Two; \"\"quoted\"\"\r\nlines\"\r\n;;\r\n"), Options{})
	if got := exported(t, target, JSON); !strings.Contains(got, `"content":"Two; \"quoted\"\nlines","memory_type":"fact","confidence":0.8`) {
		t.Error(got)
	}
}

func TestDiscover(t *testing.T) {
	home := t.TempDir()
	root := filepath.Join(home, "shop")
	notes := filepath.Join(".claude", "projects", claudeFolder(root), "memory", notesIndex)
	for _, name := range []string{".mesh/mesh_shop.db", ".mesh/mesh_other.db", ".mesh/mesh_shared.db", "shop/.mnemo/memory.json", "shop/.beads/issues.jsonl", notes} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(home, name), nil, 0o600))
	}
	want := []Found{{"Python Mesh", filepath.Join(home, ".mesh", "mesh_shop.db"), false}, {"Mnemo", filepath.Join(root, ".mnemo"), false},
		{"beads", filepath.Join(root, ".beads", "issues.jsonl"), false}, {"Claude Code", filepath.Join(home, notes), false},
		{"Python Mesh", filepath.Join(home, ".mesh", "mesh_shared.db"), true}}
	if got := Discover(root, filepath.Join(home, ".mesh"), home, func(string) string { return "" }); !slices.Equal(got, want) {
		t.Errorf("found %v", got)
	}
}

func TestBeadsInOneList(t *testing.T) {
	const issues = `[{"id":"a-1","title":"One","issue_type":"epic"},` + "\n" + `{"id":"a-2","title":"Two","issue_type":"bug"}]`
	if got := importInto(t, newTarget(t), write(t, "issues.json", issues), Options{}); got.Tasks.Added != 2 {
		t.Errorf("imported %+v", got)
	}
}
