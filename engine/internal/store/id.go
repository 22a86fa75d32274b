package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

const idBytes = 10

// NewID returns a random id, unique across machines.
func NewID() string {
	var id [idBytes]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// IDOf returns an id that is the same on every machine that derives it from the same key.
func IDOf(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:idBytes])
}

// MinPrefix is the shortest start of an id that may stand for it.
const MinPrefix = 4

// Resolve expands the start of an id among the rows that `from`, a table with any
// WHERE clause, selects. It returns "" if there is none.
func Resolve(r Reader, from, prefix string, shortest int) (string, error) {
	prefix = strings.ToLower(strings.TrimSpace(prefix))
	if len(prefix) < shortest {
		return "", fmt.Errorf("id %q is too short: give at least %d characters of it", prefix, shortest)
	}
	// Ids are in hex, so 'g' sorts after any digit that could follow the prefix.
	query := "SELECT id FROM (SELECT id FROM " + from + ") WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 4"
	ids, err := All(r, Column[string], query, prefix)
	if err != nil || len(ids) == 0 {
		return "", err
	}
	if len(ids) > 1 {
		return "", fmt.Errorf("id %q is ambiguous: it begins %s; give more of it", prefix, strings.Join(ids, ", "))
	}
	return ids[0], nil
}
