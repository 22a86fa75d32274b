//go:build unix

package socket

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// folder uses no environment variable, because hosts drop them.
func folder() string { return "/tmp/mesh-" + strconv.Itoa(os.Geteuid()) }

func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t).Uid
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(owner) != os.Geteuid() {
		return fmt.Errorf("%s is not a folder of yours with mode 0700: remove it", dir)
	}
	return nil
}
