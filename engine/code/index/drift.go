package index

import (
	"path/filepath"

	"mesh/engine/stamp"
)

func (g *shared) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if path == "." {
		return g.tree.Root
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
		files:    g.fileStamps.Touched(g.monitor),
		watched:  g.listingStamps.Touched(g.monitor),
		settings: g.listing.settings != g.settingsKey(options),
	}
}

func (g *shared) stampsOfFiles(files []*File) *stamp.List[*File] {
	return stamp.NewList(g.tree.Root, files, func(f *File) (string, stamp.Stamp) { return g.absolute(f.Path), f.stamp })
}

func (g *shared) stampsOfListing(watched []watchedPath) *stamp.List[watchedPath] {
	return stamp.NewList(g.tree.Root, watched, func(w watchedPath) (string, stamp.Stamp) { return g.absolute(w.path), w.stamp })
}

func (g *shared) stampsOfPaths(paths []stampedPath) *stamp.List[stampedPath] {
	return stamp.NewList(g.tree.Root, paths, func(p stampedPath) (string, stamp.Stamp) { return g.absolute(p.path), p.stamp })
}

func (d drift) isEmpty() bool { return len(d.files) == 0 && len(d.watched) == 0 && !d.settings }
