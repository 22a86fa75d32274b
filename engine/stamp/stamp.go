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

// metadata identifies a version of a file or folder.
type metadata struct {
	identity [3]int64
	changed  time.Time
	kind     kind
}

// kind says where the kernel reports a change to a path.
type kind byte

const (
	single     kind = iota // in its parent: it is a file with one name, or is absent
	folder                 // in itself
	hardLinked             // in the parent of whichever name was used
)

// Of stamps a path that is about to be read, or was read no earlier than since.
func Of(path string, since time.Time) Stamp {
	s, _ := stampAndKind(path, since)
	return s
}

func stampAndKind(path string, since time.Time) (Stamp, kind) {
	m, err := lstat(path)
	if err != nil {
		return Absent, single
	}

	tick := 25 * time.Millisecond
	if m.changed.Nanosecond() == 0 { // some file systems count in seconds, or twos
		tick = 2 * time.Second
	}
	if m.changed.After(since.Add(-tick)) && m.changed.Before(time.Now().Add(tick)) {
		return Unsure, m.kind
	}
	packed := make([]byte, 0, 32)
	for _, n := range m.identity {
		packed = binary.LittleEndian.AppendUint64(packed, uint64(n))
	}
	packed = binary.LittleEndian.AppendUint64(packed, uint64(m.changed.UnixNano()))
	return Stamp(xxhash.Sum64(packed)), m.kind
}

// ChangedSince reports whether a path may have changed since a time. For one that is gone, its folder tells.
func ChangedSince(path string, since time.Time) bool {
	s := Of(path, since)
	if parent := filepath.Dir(path); s == Absent && parent != path {
		return ChangedSince(parent, since)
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

	if len(items) <= smallestShare {
		return slices.DeleteFunc(slices.Clone(items), isUntouched)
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
