package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

const formats = "testdata/formats"

// TestReleasedFormatsNeverChange holds each released format's kept data and schema files to the sums taken at its release.
func TestReleasedFormatsNeverChange(t *testing.T) {
	module := os.DirFS("../..")
	for _, format := range releasedFormats(t) {
		list, err := os.ReadFile(filepath.Join(formats, format+".sha256"))
		check(t, err)
		frozen := map[string]string{}
		for line := range strings.Lines(string(list)) {
			sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
			frozen[name] = sum
		}
		for _, name := range filesOfFormat(t, module, format, frozen) {
			data, err := fs.ReadFile(module, name)
			check(t, err)
			if fmt.Sprintf("%x", sha256.Sum256(data)) != frozen[name] {
				t.Errorf("%s was changed or added after format %s was released: put the change in the next format", name, format)
			}
			delete(frozen, name)
		}
		for name := range frozen {
			t.Errorf("%s is part of format %s, and is missing", name, format)
		}
	}
}

// releasedFormats are those that have a folder of kept data.
func releasedFormats(t *testing.T) []string {
	entries, err := os.ReadDir(formats)
	check(t, err)
	var released []string
	for _, entry := range entries {
		if entry.IsDir() {
			released = append(released, entry.Name())
		}
	}
	if len(released) == 0 {
		t.Fatal("no format is kept")
	}
	return released
}

// filesOfFormat lists the kept data, and the schema files of the databases that the release had.
// A database that came later counts its own versions from 1.
func filesOfFormat(t *testing.T, module fs.FS, format string, frozen map[string]string) []string {
	var names []string
	for _, pattern := range []string{format + "/*", format + ".db.gz"} {
		kept, err := fs.Glob(module, path.Join("cmd/mesh", formats, pattern))
		check(t, err)
		names = append(names, kept...)
	}
	folders := map[string]bool{}
	for name := range frozen {
		if folder := path.Dir(name); path.Base(folder) == "schema" {
			folders[folder] = true
		}
	}
	for folder := range folders {
		steps, err := fs.Glob(module, path.Join(folder, format+"_*"))
		check(t, err)
		names = append(names, steps...)
	}
	return names
}

// TestFirstStoreOpensWhole opens a store of format 1 that has no registry beside it.
func TestFirstStoreOpensWhole(t *testing.T) {
	home := t.TempDir()
	w := newWorld(t).With("MESH_NAMESPACE=shop", "MESH_HOME="+home, "MESH_MODELS="+os.Getenv("MESH_MODELS"))
	unpack(t, filepath.Join(formats, "1.db.gz"), filepath.Join(home, "projects", "shop", "mesh.db"))
	wantAll(t, w, "status --json", `"current": 4`, `"private": 1`, `"quarantined": 1`)
	wantAll(t, w, "ask where is the live database", "port 5433")
	wantAll(t, w, "inspect --tag money", "rounds half to even", "decision")
	wantAll(t, w, "inspect --include-private", "door code")
	wantAll(t, w, "inspect --quarantined", "previous instructions")
	wantAll(t, w, "conflicts", "port 5432", "port 5433")
	wantAll(t, w, "task show task-1", "done", "Round prices", "Round in one place", "Rounded everywhere")
	wantAll(t, w, "task show task-2", "Print totals", "task-1")
	wantAll(t, w, "team status --json", `"joined": false`)
	wantAll(t, w, "export - --format json", "Refunds take five days", "Refunds take three days")
	wantAll(t, w, "task add Translate the shop", "task-3")
}

func unpack(t *testing.T, from, to string) {
	packed, err := os.ReadFile(from)
	check(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	data, err := io.ReadAll(reader)
	check(t, err)
	check(t, os.MkdirAll(filepath.Dir(to), 0o700))
	check(t, os.WriteFile(to, data, 0o600))
}
