//go:build unix

package stamp

import (
	"time"

	"golang.org/x/sys/unix"
)

// lstat goes by the time of the last change of any kind, which no tool can set back.
func lstat(path string) (metadata, error) {
	var s unix.Stat_t
	if err := unix.Lstat(path, &s); err != nil {
		return metadata{}, err
	}
	m := metadata{identity: [3]int64{s.Size, s.Mtim.Nano(), int64(s.Ino)}, changed: time.Unix(s.Ctim.Unix())}
	if s.Mode&unix.S_IFMT == unix.S_IFDIR {
		m.kind = folder
	} else if s.Nlink > 1 {
		m.kind = hardLinked
	}
	return m, nil
}
