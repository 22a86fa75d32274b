package index

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/internal/store"
)

// wordSet has a sorted hash for each word that eachMention finds in one version of a file. It tells the few files that may have a word.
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
	paths, err := g.filesWithAny(ctx, hashes)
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
func (g *Graph) filesWithAny(ctx context.Context, hashes []uint16) ([]string, error) {
	c := &g.mentions
	c.Lock()
	defer c.Unlock()
	if err := c.load(g.db, "mentions", scanWordSet); err != nil {
		return nil, err
	}
	present := slices.DeleteFunc(slices.Clone(g.textFiles().files), func(file stampedPath) bool { return usesNoCode(file.path) })
	if err := c.refresh(ctx, g, present, g.wordSetOf); err != nil {
		return nil, err
	}

	var paths []string
	for name, words := range c.byPath {
		if words.hasAny(hashes) {
			paths = append(paths, name)
		}
	}
	return paths, nil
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

func (w wordSet) version() stampedPath { return w.stampedPath }

func scanWordSet(row store.Row) (wordSet, error) {
	var words wordSet
	var hashes []byte
	err := row.Scan(&words.path, &words.stamp, store.Bytes(&hashes))
	words.hashes = unpack[uint16](hashes)
	return words, err
}

func (w wordSet) save(tx *store.Tx) error {
	return tx.Exec("REPLACE INTO mentions VALUES (?, ?, ?)", w.path, w.stamp, store.Derived(pack(w.hashes)))
}
