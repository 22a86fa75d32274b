//go:build unix

package registry

import (
	"fmt"
	"syscall"
)

// dirID is a folder's "device:inode", or "" if it cannot be read.
func dirID(path string) string {
	var stat syscall.Stat_t
	if err := syscall.Stat(path, &stat); err != nil {
		return ""
	}
	return fmt.Sprintf("%d:%d", stat.Dev, stat.Ino)
}
