package index

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"mesh/engine/code/syntax"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/stamp"
)

// Content is the words of one text file, in whatever language. It never changes.
type Content struct {
	Path       string
	Name, Text Bag  // of the path, and of what the file holds
	IsAside    bool // it is a test, a document or data

	stamp   stamp.Stamp
	sum     int64
	skipped bool // nobody edits it by hand, or it cannot be read
}

// contentCache mirrors the contents table. Only a search for files needs it, so the first one fills it.
type contentCache struct {
	mu     sync.Mutex
	byPath map[string]*Content
}

// Contents gives the words of the work tree's text files as they are now.
// It leaves out what is ignored, excluded, generated or minified.
func (g *Graph) Contents(ctx context.Context) ([]*Content, error) {
	return g.ContentsWithin(ctx, math.MaxInt)
}

// ContentsWithin is Contents for a caller that can wait for only so many files to be read. It gives nothing if more have to be.
func (g *Graph) ContentsWithin(ctx context.Context, mostUnread int) ([]*Content, error) {
	c := &g.contents
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.load(g.db); err != nil {
		return nil, fmt.Errorf("loading the files' words: %w", err)
	}

	present := g.textFiles()
	changed := slices.DeleteFunc(slices.Clone(present), c.has)
	if len(changed) > mostUnread {
		return nil, nil
	}
	read, err := c.read(ctx, g.Root(), changed)
	if err != nil {
		return nil, err
	}
	for _, content := range read {
		c.byPath[content.Path] = content
	}
	var gone []string
	c.byPath, gone = onlyOf(present, c.byPath)
	if len(read)+len(gone) > 0 {
		_ = saveContents(g.db, read, gone) // it only spares other processes the reading
	}

	contents := make([]*Content, 0, len(present))
	for _, file := range present {
		if content := c.byPath[file.path]; !content.skipped {
			contents = append(contents, content)
		}
	}
	return contents, nil
}

// stampedPath is one version of a file on disk.
type stampedPath struct {
	path  string
	stamp stamp.Stamp
}

// textFiles stamps the files that may hold text. The graph has just done so for its own.
func (g *Graph) textFiles() []stampedPath {
	files := make([]stampedPath, 0, len(g.listed)+len(g.listing.foreign))
	for _, f := range g.listed {
		files = append(files, stampedPath{f.Path, f.stamp})
	}
	now := time.Now()
	for _, name := range g.listing.foreign {
		if !isAsset(name) {
			files = append(files, stampedPath{name, stamp.Of(g.absolute(name), now)})
		}
	}
	return files
}

func (c *contentCache) has(file stampedPath) bool {
	known := c.byPath[file.path]
	return known != nil && known.stamp == file.stamp && file.stamp != stamp.Unsure
}

// onlyOf takes the entries of some files out of a map that has them all, and also returns the paths of the others.
func onlyOf[T any](files []stampedPath, byPath map[string]T) (kept map[string]T, others []string) {
	if len(byPath) == len(files) {
		return byPath, nil
	}
	kept = make(map[string]T, len(files))
	for _, file := range files {
		kept[file.path] = byPath[file.path]
		delete(byPath, file.path)
	}
	return kept, slices.Collect(maps.Keys(byPath))
}

// read counts the words of some files, on all cores.
func (c *contentCache) read(ctx context.Context, dir string, files []stampedPath) ([]*Content, error) {
	if len(files) == 0 {
		return nil, nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	var words tokeniser
	var contents []*Content
	err = inParallel(ctx, files, func(file stampedPath) func() error {
		content := readContent(root, file, c.byPath[file.path], &words)
		return func() error {
			contents = append(contents, content)
			return nil
		}
	})
	return contents, err
}

// readContent gives a file's present version. The old one may be nil.
func readContent(root *os.Root, file stampedPath, old *Content, words *tokeniser) *Content {
	// A long file that is not code is data, such as a lock file, and its start tells what it is about.
	const longestCode, longestOther = 1 << 20, 32 << 10

	raw, state := contentOf(root, file.path)
	content := &Content{Path: file.path, stamp: file.stamp, skipped: true}
	if state != Whole {
		return content
	}
	content.sum = sumOf(raw)
	if old != nil && old.sum == content.sum {
		same := *old
		same.stamp = file.stamp
		return &same
	}

	source := decoded(raw)
	if syntax.IsNotebook(file.path) {
		source = syntax.NotebookCode(source)
	}
	if isBinary(source) || isGenerated(source) || isMinified(file.path, source) {
		return content
	}
	longest := longestCode
	if isProseOrData(file.path) {
		longest = longestOther
	}
	content.IsAside = isProseOrData(file.path) || IsTest(file.path)
	content.skipped = false
	content.Name = words.bagOf(file.path)
	content.Text = words.bagOf(guard.Quoted(string(source), longest))
	return content
}

// isProseOrData tells documents, settings and data from code, which may be in a language that Mesh does not parse.
func isProseOrData(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt", ".html", ".json", ".jsonl", ".yaml", ".yml", ".toml", ".xml",
		".ini", ".cfg", ".csv", ".tsv", ".lock", ".sum", ".snap", ".map", ".log", "":
		return true
	}
	return strings.HasPrefix(path.Base(name), ".")
}

// load reads the table once. What other processes write later is not needed, since each row is checked against its file.
func (c *contentCache) load(db *store.DB) error {
	if c.byPath != nil {
		return nil
	}
	byPath := map[string]*Content{}
	err := store.Each(db, func(row store.Row) error {
		var c Content
		var name, text []byte
		err := row.Scan(&c.Path, &c.stamp, &c.sum, &c.skipped, &c.IsAside,
			&c.Name.Length, store.Bytes(&name), &c.Text.Length, store.Bytes(&text))
		c.Name.postings = unpack[posting](name)
		c.Text.postings = unpack[posting](text)
		byPath[c.Path] = &c
		return err
	}, "SELECT * FROM contents")
	if err != nil {
		return err
	}
	c.byPath = byPath
	return nil
}

func saveContents(db *store.DB, contents []*Content, gone []string) error {
	return db.WriteWithin(time.Second, func(tx *store.Tx) error {
		for _, c := range contents {
			err := tx.Exec("REPLACE INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", c.Path, c.stamp, c.sum, c.skipped, c.IsAside,
				c.Name.Length, store.Derived(pack(c.Name.postings)), c.Text.Length, store.Derived(pack(c.Text.postings)))
			if err != nil {
				return err
			}
		}
		return tx.Exec("DELETE FROM contents WHERE path IN (SELECT value FROM json_each(?))", store.List(gone))
	})
}
