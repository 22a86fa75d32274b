package installer

import (
	"io/fs"

	"golang.org/x/sys/windows"
)

const programSuffix = ".exe"

func runnable(info fs.FileInfo) bool { return info != nil }

// shortPath is the path in 8.3 names, which have no spaces. It is unchanged on a volume that keeps none.
func shortPath(path string) string {
	long, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return path
	}
	var short [windows.MAX_PATH]uint16
	length, err := windows.GetShortPathName(long, &short[0], windows.MAX_PATH)
	if err != nil || length >= windows.MAX_PATH {
		return path
	}
	return windows.UTF16ToString(short[:])
}
