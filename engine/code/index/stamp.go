package index

import (
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"
)

// A stamp is a hash of a file's or folder's metadata. It changes whenever the content does.
type stamp int64

const (
	unsure stamp = iota // it was changed so lately that another change could leave the same time
	absent
)

// stampOf stamps a path that is about to be read, or was read no earlier than since.
func stampOf(path string, since time.Time) stamp {
	identity, changed, err := lstat(path)
	if err != nil {
		return absent
	}

	tick := 25 * time.Millisecond
	if changed.Nanosecond() == 0 { // some file systems count in seconds, or twos
		tick = 2 * time.Second
	}
	if changed.After(since.Add(-tick)) && changed.Before(time.Now().Add(tick)) {
		return unsure
	}
	return stamp(sumOf(pack([]int64{identity[0], identity[1], identity[2], changed.UnixNano()})))
}

func (g *Graph) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return g.tree.Root + string(filepath.Separator) + filepath.FromSlash(path)
}

// touched lists, in order, the items whose stamp no longer holds. Every answer waits for it, so it uses all cores.
func touched[T any](g *Graph, items []T, stamped func(T) (path string, s stamp)) []T {
	const smallestShare = 200
	now := time.Now()
	isUntouched := func(item T) bool {
		path, s := stamped(item)
		return s != unsure && s == stampOf(g.absolute(path), now)
	}

	shareSize := max(smallestShare, len(items)/runtime.GOMAXPROCS(0)+1)
	shares := slices.Collect(slices.Chunk(slices.Clone(items), shareSize))
	var checks sync.WaitGroup
	for i := range shares {
		checks.Go(func() { shares[i] = slices.DeleteFunc(shares[i], isUntouched) })
	}
	checks.Wait()
	return slices.Concat(shares...)
}

// drift is what may have changed on disk since a graph was made.
type drift struct {
	files    []*File
	watched  []watchedPath
	settings bool
}

func (g *Graph) drift(options Options) drift {
	return drift{
		files:    touched(g, g.listed, func(f *File) (string, stamp) { return f.Path, f.stamp }),
		watched:  touched(g, g.listing.watched, func(w watchedPath) (string, stamp) { return w.path, w.stamp }),
		settings: g.listing.settings != g.settingsKey(options),
	}
}

func (d drift) isEmpty() bool { return len(d.files) == 0 && len(d.watched) == 0 && !d.settings }
