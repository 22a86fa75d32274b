// Package stamp tells whether files have changed without reading them.
package stamp

import (
	"encoding/binary"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A Stamp is a hash of a file's or folder's metadata. It changes whenever the content does.
type Stamp int64

const (
	Unsure Stamp = iota // it was changed so lately that another change could leave the same time
	Absent
)

// Of stamps a path that is about to be read, or was read no earlier than since.
func Of(path string, since time.Time) Stamp {
	identity, changed, err := lstat(path)
	if err != nil {
		return Absent
	}

	tick := 25 * time.Millisecond
	if changed.Nanosecond() == 0 { // some file systems count in seconds, or twos
		tick = 2 * time.Second
	}
	if changed.After(since.Add(-tick)) && changed.Before(time.Now().Add(tick)) {
		return Unsure
	}
	metadata := make([]byte, 0, 32)
	for _, n := range append(identity[:], changed.UnixNano()) {
		metadata = binary.LittleEndian.AppendUint64(metadata, uint64(n))
	}
	return Stamp(xxhash.Sum64(metadata))
}

// ChangedSince reports whether a path may have changed since a time. For one that is gone, its folder tells.
func ChangedSince(path string, since time.Time) bool {
	s := Of(path, since)
	if folder := filepath.Dir(path); s == Absent && folder != path {
		return ChangedSince(folder, since)
	}
	return s == Unsure
}

// Touched lists, in order, the items whose stamp no longer holds. Answers wait for it, so it uses all cores.
func Touched[T any](items []T, stamped func(T) (path string, s Stamp)) []T {
	const smallestShare = 200
	now := time.Now()
	isUntouched := func(item T) bool {
		path, s := stamped(item)
		return s != Unsure && s == Of(path, now)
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
