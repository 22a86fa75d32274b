package store

import "golang.org/x/sys/unix"

// remoteFileSystem names the network file system that holds dir, if one does.
func remoteFileSystem(dir string) string {
	var info unix.Statfs_t
	if unix.Statfs(dir, &info) != nil || info.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(info.Fstypename[:])
}
