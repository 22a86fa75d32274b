package commands

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mesh/engine/stamp"
)

const (
	maxFileSize = 512 << 10
	// maxRead bounds all that one search reads, since a hook waits for it.
	maxRead = 2 << 20
)

// tree reads a work tree, and stamps all that it looks at. No link leads it out of the tree.
// What cannot be read counts as absent.
type tree struct {
	root     *os.Root
	started  time.Time
	stamps   []stamped
	listings map[string][]string
	texts    map[string]string
	tasks    map[taskFile]taskList
	read     int64
}

func newTree(root *os.Root) *tree {
	return &tree{
		root:     root,
		started:  time.Now(),
		listings: map[string][]string{},
		texts:    map[string]string{},
		tasks:    map[taskFile]taskList{},
	}
}

// list gives the names in a folder, in order.
func (t *tree) list(folder string) []string {
	if names, ok := t.listings[folder]; ok {
		return names
	}
	var names []string
	if folder == "." || t.has(folder) {
		names = t.readFolder(folder)
	}
	t.listings[folder] = names
	return names
}

func (t *tree) readFolder(folder string) (names []string) {
	info, err := t.stat(folder)
	if err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := fs.ReadDir(t.root.FS(), folder) // those before an error will do
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// has reports whether a path exists. The stamp of its folder covers the answer.
func (t *tree) has(name string) bool {
	name = path.Clean(name)
	return fs.ValidPath(name) && slices.Contains(t.list(path.Dir(name)), path.Base(name))
}

// first gives the path of the first of some files that a folder has, or "".
func (t *tree) first(folder string, names ...string) string {
	for _, name := range names {
		if name = path.Join(folder, name); t.has(name) {
			return name
		}
	}
	return ""
}

// glob gives the paths that match a pattern, of which only the last element may have wildcards.
func (t *tree) glob(pattern string) (paths []string) {
	folder := path.Dir(pattern)
	for _, name := range t.list(folder) {
		if matches, _ := path.Match(path.Base(pattern), name); matches {
			paths = append(paths, path.Join(folder, name))
		}
	}
	return paths
}

// text gives a file as UTF-8 with Unix line ends, or "".
func (t *tree) text(name string) string {
	text, ok := t.texts[name]
	if !ok && t.has(name) {
		text = t.readFile(name)
		t.texts[name] = text
	}
	return text
}

func (t *tree) readFile(name string) string {
	info, err := t.stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize || t.read+info.Size() > maxRead {
		return ""
	}
	t.read += info.Size()
	content, err := t.root.ReadFile(name)
	if err != nil {
		return ""
	}
	content, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // it replaces what it cannot read
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
}

// stat stamps a path that is about to be read and, if it is a link, its target too.
func (t *tree) stat(name string) (fs.FileInfo, error) {
	full := filepath.Join(t.root.Name(), name)
	t.stamps = append(t.stamps, stamped{full, stamp.Of(full, t.started)})
	target, err := filepath.EvalSymlinks(full)
	switch {
	case err != nil: // a broken link can be mended without a trace here
		t.stamps = append(t.stamps, stamped{full, stamp.Unsure})
	case target != full:
		t.stamps = append(t.stamps, stamped{target, stamp.Of(target, t.started)})
	}
	return t.root.Stat(name)
}
