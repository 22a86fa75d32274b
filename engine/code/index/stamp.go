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

func (g *Graph) moved(path string, known stamp, now time.Time) bool {
	return known == unsure || stampOf(g.absolute(path), now) != known
}

// touched lists the files that may have changed since they were read. Every answer waits for it, so it uses all cores.
func (g *Graph) touched() []*File {
	const leastShare = 200
	now := time.Now()
	shares := slices.Collect(slices.Chunk(slices.Clone(g.listed), max(leastShare, len(g.listed)/runtime.GOMAXPROCS(0)+1)))
	var checks sync.WaitGroup
	for i := range shares {
		checks.Go(func() {
			shares[i] = slices.DeleteFunc(shares[i], func(f *File) bool { return !g.moved(f.Path, f.stamp, now) })
		})
	}
	checks.Wait()
	return slices.Concat(shares...)
}

// isLevel reports whether nothing at all was touched since the graph was made.
func (g *Graph) isLevel(options Options) bool {
	now := time.Now()
	return g.listing.basis == g.basis(options) &&
		!slices.ContainsFunc(g.listing.marks, func(m mark) bool { return g.moved(m.path, m.stamp, now) }) && len(g.touched()) == 0
}
