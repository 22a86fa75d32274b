package discover

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"mesh/engine/config"
)

// Problem is a folder that a scan had to pass over.
type Problem struct {
	Path    string `json:"path"`
	Problem string `json:"problem"`
}

// Found is what a walk came across.
type Found struct {
	Projects []string  // sorted, so that a folder comes before what it holds
	Problems []Problem // sorted
	Folders  int       // that were read
	Links    int       // symbolic ones, none of which was followed
}

type walker struct {
	root      string
	markers   []marker
	eligible  func(dir string) bool
	workers   errgroup.Group
	cancelled func() error

	mu sync.Mutex
	Found
}

// Walk looks for agent projects in root, and down to depth levels below it. A folder that is not eligible is only passed through.
func Walk(ctx context.Context, root string, depth int, eligible func(dir string) bool) (Found, error) {
	w := walker{root: root, markers: markers(), eligible: eligible, cancelled: ctx.Err}
	w.workers.SetLimit(2 * runtime.GOMAXPROCS(0))
	w.visit(root, depth, false)
	_ = w.workers.Wait() // no visit fails
	slices.Sort(w.Projects)
	slices.SortFunc(w.Problems, func(a, b Problem) int { return cmp.Compare(a.Path, b.Path) })
	return w.Found, ctx.Err()
}

func (w *walker) visit(dir string, depth int, inProject bool) {
	if w.cancelled() != nil {
		return
	}
	entries, err := os.ReadDir(dir)
	isProject := w.isProject(dir, entries, inProject) && w.eligible(dir)
	w.note(dir, entries, isProject, err)
	if depth == 0 {
		return
	}
	inProject = inProject || isProject && dir != w.root
	for _, entry := range entries {
		if !entry.IsDir() || isIgnored(entry.Name()) {
			continue
		}
		descend := func() error {
			w.visit(filepath.Join(dir, entry.Name()), depth-1, inProject)
			return nil
		}
		if !w.workers.TryGo(descend) {
			_ = descend()
		}
	}
}

// isProject asks more of a folder inside another project, where a rules file is usually just that project's.
func (w *walker) isProject(dir string, entries []fs.DirEntry, inProject bool) bool {
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(entry fs.DirEntry, name string) int {
			return cmp.Compare(entry.Name(), name)
		})
		return found
	}
	manifestsOnly := inProject && !has(".git")
	return slices.ContainsFunc(w.markers, func(m marker) bool {
		if manifestsOnly && m.path != config.ProjectFile && m.path != dorkFile {
			return false
		}
		first, _, _ := strings.Cut(m.path, "/")
		return has(first) && m.isIn(dir)
	})
}

func (w *walker) note(dir string, entries []fs.DirEntry, isProject bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.Folders++
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			w.Links++
		}
	}
	if isProject {
		w.Projects = append(w.Projects, dir)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, fs.ErrNotExist) {
		w.Problems = append(w.Problems, Problem{dir, "cannot be read: " + failure.Err.Error()})
	}
}

// isIgnored knows the hidden folders, and those that hold other people's code.
func isIgnored(name string) bool {
	switch name {
	case "node_modules", "bower_components", "vendor", "third_party", "Pods", "venv", "site-packages", "__pycache__":
		return true
	}
	return name[0] == '.' || strings.Contains(name, "@v") // as in Go's module cache
}
