package index

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// mentionCache mirrors the mentions table, which tells the few files that may have a word. The first question fills it.
type mentionCache struct {
	mu     sync.Mutex
	byPath map[string]wordSet
}

// wordSet has a sorted hash for each word that eachMention finds in one version of a file.
type wordSet struct {
	stampedPath
	hashes []uint16
}

// shortHash is so short that it gives no word away, not even a secret. A match only says which file to read.
func shortHash(word []byte) uint16 { return uint16(xxhash.Sum64(word)) }

func (w wordSet) hasAny(hashes []uint16) bool {
	return slices.ContainsFunc(hashes, func(h uint16) bool {
		_, found := slices.BinarySearch(w.hashes, h)
		return found
	})
}

// Mentions finds some words where no edge can show them: in the files that are not parsed in full, and in the strings of those that are.
// It calls found on the caller's goroutine.
func (g *Graph) Mentions(ctx context.Context, words []string, found func(Mention)) error {
	if len(words) == 0 {
		return nil
	}
	root, err := os.OpenRoot(g.Root())
	if err != nil {
		return err
	}
	defer root.Close()

	isSought := map[string]bool{}
	var hashes []uint16
	for _, word := range words {
		isSought[word] = true
		hashes = append(hashes, shortHash([]byte(word)))
	}
	paths, err := g.filesWithAny(ctx, root, hashes)
	if err != nil {
		return fmt.Errorf("searching the files that are not parsed: %w", err)
	}

	return inParallel(ctx, paths, func(name string) func() error {
		var mentions []Mention
		g.eachMention(root, name, func(w wordInLine) {
			if isSought[string(w.word())] {
				mentions = append(mentions, w.mention(name))
			}
		})
		return func() error {
			for _, m := range mentions {
				found(m)
			}
			return nil
		}
	})
}

// filesWithAny brings the cache up to date, and lists the files that have any of some hashes.
func (g *Graph) filesWithAny(ctx context.Context, root *os.Root, hashes []uint16) ([]string, error) {
	c := &g.mentions
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.load(g.db); err != nil {
		return nil, err
	}

	present := slices.DeleteFunc(g.textFiles(), func(file stampedPath) bool { return usesNoCode(file.path) })
	var read []wordSet
	err := inParallel(ctx, slices.DeleteFunc(slices.Clone(present), c.has), func(file stampedPath) func() error {
		words := g.wordSetOf(root, file)
		return func() error {
			read = append(read, words)
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	for _, words := range read {
		c.byPath[words.path] = words
	}
	var gone []string
	c.byPath, gone = onlyOf(present, c.byPath)
	if len(read)+len(gone) > 0 {
		_ = saveWordSets(g.db, read, gone) // it only spares other processes the reading
	}

	var paths []string
	for name, words := range c.byPath {
		if words.hasAny(hashes) {
			paths = append(paths, name)
		}
	}
	return paths, nil
}

func (c *mentionCache) has(file stampedPath) bool {
	return file.stamp != stamp.Unsure && c.byPath[file.path].stampedPath == file
}

func (g *Graph) wordSetOf(root *os.Root, file stampedPath) wordSet {
	words := wordSet{stampedPath: file}
	var seen [1 << 16]bool
	g.eachMention(root, file.path, func(w wordInLine) {
		if h := shortHash(w.word()); !seen[h] {
			seen[h] = true
			words.hashes = append(words.hashes, h)
		}
	})
	slices.Sort(words.hashes)
	return words
}

// load reads the table once. What other processes write later is not needed, since each row is checked against its file.
func (c *mentionCache) load(db *store.DB) error {
	if c.byPath != nil {
		return nil
	}
	byPath := map[string]wordSet{}
	err := store.Each(db, func(row store.Row) error {
		var words wordSet
		var hashes []byte
		err := row.Scan(&words.path, &words.stamp, store.Bytes(&hashes))
		words.hashes = unpack[uint16](hashes)
		byPath[words.path] = words
		return err
	}, "SELECT path, stamp, words FROM mentions")
	if err != nil {
		return err
	}
	c.byPath = byPath
	return nil
}

func saveWordSets(db *store.DB, sets []wordSet, gone []string) error {
	return db.WriteWithin(time.Second, func(tx *store.Tx) error {
		for _, words := range sets {
			if err := tx.Exec("REPLACE INTO mentions VALUES (?, ?, ?)", words.path, words.stamp, store.Derived(pack(words.hashes))); err != nil {
				return err
			}
		}
		return tx.Exec("DELETE FROM mentions WHERE path IN (SELECT value FROM json_each(?))", store.List(gone))
	})
}
