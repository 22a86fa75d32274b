//go:build unix

package disk

import "syscall"

// HardLinked reports whether the file has other names too.
func (f File) HardLinked() bool {
	if !f.Exists() {
		return false
	}
	stat, ok := f.Info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
