//go:build unix

package stamp

import (
	"time"

	"golang.org/x/sys/unix"
)

// lstat returns what identifies a version of a file. It goes by the time of the last change of any kind, which no tool can set back.
func lstat(path string) (identity [3]int64, changed time.Time, err error) {
	var s unix.Stat_t
	if err := unix.Lstat(path, &s); err != nil {
		return identity, changed, err
	}
	return [3]int64{s.Size, s.Mtim.Nano(), int64(s.Ino)}, time.Unix(s.Ctim.Unix()), nil
}
