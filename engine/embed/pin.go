package embed

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
)

// A pin names a file at its source. The size is for progress bars and the
// consent question; the hash alone decides what is accepted.
type pin struct {
	name   string
	size   int64
	sha256 string
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func hasHash(path, sha256 string) bool {
	data, err := os.ReadFile(path)
	return err == nil && hash(data) == sha256
}
