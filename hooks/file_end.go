package hooks

import "os"

// fileEnd is the last bytes of a regular file, as far as they can be read.
func fileEnd(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	end := make([]byte, min(size, info.Size()))
	n, _ := file.ReadAt(end, info.Size()-int64(len(end))) // callers make do with a part
	return end[:n]
}
