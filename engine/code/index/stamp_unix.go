//go:build unix

package index

import (
	"time"

	"golang.org/x/sys/unix"
)

// examine goes by the time of the last change of any kind, which no tool can set back.
func examine(path string) (identity [3]int64, changed time.Time, err error) {
	var s unix.Stat_t
	err = unix.Lstat(path, &s)
	return [3]int64{s.Size, s.Mtim.Nano(), int64(s.Ino)}, time.Unix(s.Ctim.Unix()), err
}
