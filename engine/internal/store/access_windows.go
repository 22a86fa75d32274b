package store

import "os"

// mayWrite goes by the file's read-only attribute.
func mayWrite(path string) bool {
	file, err := os.Stat(path)
	return err == nil && file.Mode().Perm()&0o200 != 0
}
