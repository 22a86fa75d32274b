package index

import (
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"
)

// A stamp changes whenever a file or folder does.
type stamp int64

const (
	unsure stamp = iota // it was changed so lately that another change could leave the same time
	absent
)

// stampOf stamps a path that is about to be read, or was read no earlier than since.
func stampOf(path string, since time.Time) stamp {
	identity, changed, err := examine(path)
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

// touched lists the items whose stamp no longer holds. Every answer waits for it, so it uses all cores.
func touched[T any](g *Graph, items []T, known func(T) (path string, s stamp)) []T {
	const leastShare = 200
	now := time.Now()
	shares := slices.Collect(slices.Chunk(slices.Clone(items), max(leastShare, len(items)/runtime.GOMAXPROCS(0)+1)))
	var checks sync.WaitGroup
	for i := range shares {
		checks.Go(func() {
			shares[i] = slices.DeleteFunc(shares[i], func(item T) bool {
				path, s := known(item)
				return s != unsure && s == stampOf(g.absolute(path), now)
			})
		})
	}
	checks.Wait()
	return slices.Concat(shares...)
}

// drift is what may have changed on disk since a graph was made.
type drift struct {
	files []*File
	marks []mark
	basis bool
}

func (g *Graph) drift(options Options) drift {
	return drift{
		files: touched(g, g.listed, func(f *File) (string, stamp) { return f.Path, f.stamp }),
		marks: touched(g, g.listing.marks, func(m mark) (string, stamp) { return m.path, m.stamp }),
		basis: g.listing.basis != g.basis(options),
	}
}

func (d drift) none() bool { return len(d.files)+len(d.marks) == 0 && !d.basis }
