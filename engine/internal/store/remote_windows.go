package store

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// remoteFileSystem names the network file system that holds dir, if one does.
func remoteFileSystem(dir string) string {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	if err != nil || windows.GetDriveType(root) != windows.DRIVE_REMOTE {
		return ""
	}
	return "a network drive"
}
