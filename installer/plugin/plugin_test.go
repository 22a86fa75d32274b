package plugin

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "write the plugins again")

const root = "../.."

func TestTheCommittedPluginsAreCurrent(t *testing.T) {
	files, err := Files()
	must(t, err)
	if *update {
		must(t, os.RemoveAll(filepath.Join(root, Folder)))
		for name, data := range files {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
			must(t, os.WriteFile(filepath.Join(root, name), data, 0o644))
		}
	}

	const fix = "run `go test ./installer/plugin -update`"
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join(root, name))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale: %s", name, fix)
		}
	}
	must(t, fs.WalkDir(os.DirFS(root), Folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && files[name] == nil {
			t.Errorf("%s is left over: %s", name, fix)
		}
		return err
	}))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
