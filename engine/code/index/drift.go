package index

import (
	"path/filepath"

	"mesh/engine/stamp"
)

func (g *Graph) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return g.tree.Root + string(filepath.Separator) + filepath.FromSlash(path)
}

// drift is what may have changed on disk since a graph was made.
type drift struct {
	files    []*File
	watched  []watchedPath
	settings bool
}

func (g *Graph) drift(options Options) drift {
	return drift{
		files:    stamp.Touched(g.listed, func(f *File) (string, stamp.Stamp) { return g.absolute(f.Path), f.stamp }),
		watched:  stamp.Touched(g.listing.watched, func(w watchedPath) (string, stamp.Stamp) { return g.absolute(w.path), w.stamp }),
		settings: g.listing.settings != g.settingsKey(options),
	}
}

func (d drift) isEmpty() bool { return len(d.files) == 0 && len(d.watched) == 0 && !d.settings }
