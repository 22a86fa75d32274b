//go:build unix

package store

import "golang.org/x/sys/unix"

// mayWrite does not open the file, since closing it would drop SQLite's locks on it.
func mayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }
