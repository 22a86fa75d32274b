package store

import "os"

// HasLongWAL reports whether a database's write-ahead log is worth a checkpoint. Whoever opens the database next has to read all of it.
func HasLongWAL(path string) bool {
	const long = 512 << 10
	wal, err := os.Stat(path + "-wal")
	return err == nil && wal.Size() > long
}
