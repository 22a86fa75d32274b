//go:build web

package webtest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// furnished is a shop with some weeks of work behind it, and two agents beside it.
func furnished(t *testing.T) world {
	t.Helper()
	w := newWorld(t)
	archive, err := txtar.ParseFile(filepath.Join("testdata", "shop.txtar"))
	check(t, err)
	root := filepath.Dir(w.Repo)
	for _, file := range archive.Files {
		text := string(file.Data)
		for days := range 30 {
			text = strings.ReplaceAll(text, fmt.Sprintf("{%d days ago}", days), time.Now().AddDate(0, 0, -days).Add(-time.Hour).Format(time.RFC3339))
		}
		path := filepath.Join(root, file.Name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	w.run("sh", "-ec", string(archive.Comment))
	return w
}

// decode runs a command with --json.
func (w world) decode(reply any, args ...string) {
	w.t.Helper()
	check(w.t, json.Unmarshal([]byte(w.mesh(append(args, "--json")...)), reply))
}
