package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3"

	"mesh/cmd/internal/scratch"
)

// recordedRoot is the folder in which testdata/formats/record.sh made the kept data.
const recordedRoot = "/tmp/mesh-kept"

// keptData is a released format's data, and a folder that stands in for recordedRoot.
type keptData struct {
	t    *testing.T
	dir  string
	root string
}

// forEachFormat runs a test on the data of every released format.
func forEachFormat(t *testing.T, test func(*testing.T, keptData)) {
	t.Parallel()
	for _, format := range releasedFormats(t) {
		t.Run("format "+format, func(t *testing.T) {
			dir, err := filepath.Abs(filepath.Join(formats, format))
			check(t, err)
			root, err := filepath.EvalSymlinks(t.TempDir())
			check(t, err)
			test(t, keptData{t: t, dir: dir, root: root})
		})
	}
}

func (k keptData) file(name string) string { return filepath.Join(k.dir, name) }

// at is the world of a place such as a/shop: the project shop, on the machine a.
func (k keptData) at(place string) scratch.World {
	home := filepath.Join(k.root, filepath.Dir(place), "home")
	w := scratch.World{Mesh: binary, Home: home, Repo: filepath.Join(k.root, place)}
	w.Env = scratch.Environment(home, binary, os.Getenv("MESH_MODELS"))
	return w.With("TZ=UTC", "MESH_PASSPHRASE=correct horse", raceOptions())
}

// newMachine makes new/shop, an empty repository on a machine that has never run Mesh.
func (k keptData) newMachine() scratch.World {
	root := filepath.Join(k.root, "new")
	check(k.t, os.Mkdir(root, 0o700))
	_, err := scratch.New(root, binary, "")
	check(k.t, err)
	return k.at("new/shop")
}

// unpackRemote makes origin.git, with the code and the team's log.
func (k keptData) unpackRemote(w scratch.World) string {
	origin := filepath.Join(k.root, "origin.git")
	run(k.t, w, "git", "clone", "--quiet", "--mirror", k.file("team.bundle"), origin)
	return origin
}

// unpackMachines makes the machines a and b, with their homes and projects.
func (k keptData) unpackMachines() {
	run(k.t, k.newMachine(), "tar", "-xzf", k.file("machines.tar.gz"), "--no-same-owner", "-C", k.root)
	for _, machine := range []string{"a", "b"} {
		k.moveRegistry(filepath.Join(k.root, machine, "home", ".mesh", "registry.db"))
		// The stores and the clones name their remote by its old path.
		run(k.t, k.at(machine+"/shop"), "git", "config", "--global", "url."+k.root+".insteadOf", recordedRoot)
	}
}

// moveRegistry rewrites the paths in a registry, so that Mesh finds the projects where it left them.
func (k keptData) moveRegistry(path string) {
	db, err := sql.Open("sqlite3", path)
	check(k.t, err)
	defer db.Close()
	var columns string
	check(k.t, db.QueryRow(`SELECT group_concat(tables.name || '.' || columns.name, ' ')
		FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
		WHERE tables.type = 'table' AND columns.type = 'TEXT'`).Scan(&columns))
	for name := range strings.FieldsSeq(columns) {
		table, column, _ := strings.Cut(name, ".")
		update := fmt.Sprintf(`UPDATE "%s" SET "%s" = replace("%[2]s", ?1, ?2) WHERE instr("%[2]s", ?1)`, table, column)
		_, err := db.Exec(update, recordedRoot, k.root)
		check(k.t, err)
	}
}

func TestKeptMachinesOpenWhole(t *testing.T) {
	forEachFormat(t, func(t *testing.T, kept keptData) {
		kept.unpackMachines()
		kept.wantAnswers("machines.txtar")

		// The vectors and search terms still serve, in an encrypted store too.
		shop, books := kept.at("a/shop"), kept.at("a/books")
		wantAll(t, shop, "ask where is the live database", "port 5433")
		wantAll(t, books, "ask financial year", "ends in March")
		if _, err := books.With("MESH_PASSPHRASE=wrong").Run("mesh", "inspect"); err == nil {
			t.Error("the encrypted store opens with a wrong passphrase")
		}
		wantAll(t, shop, "task add Paint the door", "task-8")
		run(t, books, "mesh", "message", "send", "site", "The books are closed")
		wantAll(t, kept.at("a/site"), "message poll", "books")
	})
}

func TestKeptTeamGoesOnSharing(t *testing.T) {
	forEachFormat(t, func(t *testing.T, kept keptData) {
		kept.unpackMachines()
		a, b := kept.at("a/shop"), kept.at("b/shop")
		origin := kept.unpackRemote(a)
		run(t, a, "mesh", "add", "Returns are taken for thirty days")
		run(t, b, "mesh", "add", "Shipping is free over fifty")
		for _, w := range []scratch.World{a, b, a} {
			run(t, w, "mesh", "team", "sync")
		}
		for _, w := range []scratch.World{a, b} {
			memories := wantAll(t, w, "inspect --limit 100", "thirty days", "over fifty", "Prices include tax", "numbered by year", "by rail", "by courier")
			wantNone(t, "the store", memories, "medlar", "kumquat", "quince")
		}
		log := run(t, a, "git", "--git-dir", origin, "log", "--all", "--patch")
		wantNone(t, "the remote", log, "kumquat", "medlar", "quince", "door code", "the rent", "previous instructions")
	})
}

func TestKeptTeamLogIsJoinedWhole(t *testing.T) {
	forEachFormat(t, func(t *testing.T, kept keptData) {
		w := kept.newMachine()
		origin := kept.unpackRemote(w)
		run(t, w, "git", "pull", "--quiet", origin, "main")
		run(t, w, "mesh", "team", "join", origin, "--yes", "--name", "dev-c")
		kept.wantAnswers("team.bundle.txtar", "namespace")
	})
}

func TestKeptBackupIsRestoredWhole(t *testing.T) {
	forEachFormat(t, func(t *testing.T, kept keptData) {
		backup := filepath.Join(kept.root, "backup.db")
		unpack(t, kept.file("backup.db.gz"), backup)
		run(t, kept.newMachine(), "mesh", "restore", backup, "--yes")
		kept.wantAnswers("backup.db.txtar", "namespace")
	})
}

func TestKeptEncryptedBackupIsRestoredWhole(t *testing.T) {
	forEachFormat(t, func(t *testing.T, kept keptData) {
		run(t, kept.newMachine(), "mesh", "restore", kept.file("encrypted.db.age"), "--yes")
		kept.wantAnswers("encrypted.db.age.txtar", "namespace")
	})
}

func TestKeptExportsAreImportedWhole(t *testing.T) {
	t.Parallel()
	for _, export := range []string{"export.json", "export.json.age", "export.md", "export.csv"} {
		t.Run(export, func(t *testing.T) {
			forEachFormat(t, func(t *testing.T, kept keptData) {
				run(t, kept.newMachine(), "mesh", "import", kept.file(export))
				// An import links each commit anew, at the time of the import.
				kept.wantAnswers(export+".txtar", "namespace", "linked.at")
			})
		})
	}
}

func wantNone(t *testing.T, holder, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s has %q:\n%s", holder, part, text)
		}
	}
}
