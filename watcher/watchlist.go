package watcher

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"
)

// watchList follows a set of paths that may be replaced, or may not exist yet.
// It watches folders, since saving by rename ends a watch on the file itself.
type watchList struct {
	*fsnotify.Watcher
	paths     map[string]bool
	ancestors map[string]bool // the folders on the way to them
}

// follow replaces the set, and reports whether a folder came under watch.
// A folder that cannot be watched is left to the periodic rescan.
func (w *watchList) follow(paths []string) (added bool) {
	w.paths = map[string]bool{}
	w.ancestors = map[string]bool{}
	wanted := map[string]bool{}
	for _, path := range paths {
		w.paths[path] = true
		for !isDir(path) && path != filepath.Dir(path) { // up to the nearest folder that exists
			path = filepath.Dir(path)
			w.ancestors[path] = true
		}
		wanted[path] = true
	}

	watched := w.WatchList()
	for _, dir := range watched {
		if !wanted[dir] {
			_ = w.Remove(dir) // it may be gone
		}
	}
	for dir := range wanted {
		err := w.Add(dir)
		if err == nil && !slices.Contains(watched, dir) {
			added = true
		}
	}
	return added
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// concerns reports whether an event is about a followed path, a folder on the way to one, or a file in a followed folder.
func (w *watchList) concerns(event fsnotify.Event) bool {
	return w.paths[event.Name] || w.ancestors[event.Name] || w.paths[filepath.Dir(event.Name)]
}

func (w *watchList) list() []string { return slices.Collect(maps.Keys(w.paths)) }
