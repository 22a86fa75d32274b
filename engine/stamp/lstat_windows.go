package stamp

import (
	"os"
	"time"
)

func lstat(path string) (identity [3]int64, changed time.Time, err error) {
	info, err := os.Lstat(path)
	if err != nil {
		return identity, changed, err
	}
	return [3]int64{info.Size(), int64(info.Mode())}, info.ModTime(), nil
}
