package index

import (
	"context"
	"fmt"
	"math"
	"os"
	"path"
	"strings"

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

// contentCache has each file's words, and the corpus that was last made of them.
type contentCache struct {
	stampedCache[*Content]
	listing   *textListing
	corpus    *Corpus
	inversion *inversion
}

// Contents gives the words of the work tree's text files as they are now.
// It leaves out what is ignored, excluded, generated or minified.
func (g *Graph) Contents(ctx context.Context) (*Corpus, error) {
	return g.ContentsWithin(ctx, math.MaxInt)
}

// ContentsWithin is Contents for a caller that can wait for only so many files to be read. It gives nothing if more have to be.
func (g *Graph) ContentsWithin(ctx context.Context, mostUnread int) (*Corpus, error) {
	c := &g.contents
	c.Lock()
	defer c.Unlock()
	if err := c.load(g.db, "contents", scanContent); err != nil {
		return nil, fmt.Errorf("loading the files' words: %w", err)
	}

	listing := g.textFiles()
	if listing == c.listing {
		return c.corpus, nil
	}
	present := listing.files
	if len(c.changed(present)) > mostUnread {
		return nil, nil
	}
	var words tokeniser
	err := c.refresh(ctx, g, present, func(root *os.Root, file stampedPath) *Content {
		return readContent(root, file, c.byPath[file.path], &words)
	})
	if err != nil {
		return nil, err
	}

	files := make([]*Content, 0, len(present))
	for _, file := range present {
		if content := c.byPath[file.path]; !content.skipped {
			files = append(files, content)
		}
	}
	c.listing = listing
	c.corpus = c.corpusOf(files, g.monitor != nil)
	return c.corpus, nil
}

// corpusOf inverts the files once many would have to be searched one by one, if the process will live to search them again.
func (c *contentCache) corpusOf(files []*Content, isLongLived bool) *Corpus {
	const mostOneByOne = 100
	if c.inversion == nil {
		c.inversion = invertFiles(nil)
	}
	corpus := newCorpus(files, c.inversion)
	if !isLongLived || len(corpus.Text.overlap.others) <= mostOneByOne {
		return corpus
	}
	c.inversion = invertFiles(files)
	return newCorpus(files, c.inversion)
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

func (c *Content) version() stampedPath { return stampedPath{c.Path, c.stamp} }

func scanContent(row store.Row) (*Content, error) {
	var c Content
	var name, text []byte
	err := row.Scan(&c.Path, &c.stamp, &c.sum, &c.skipped, &c.IsAside, &c.Name.Length, store.Bytes(&name), &c.Text.Length, store.Bytes(&text))
	c.Name.postings = unpack[posting](name)
	c.Text.postings = unpack[posting](text)
	return &c, err
}

func (c *Content) save(tx *store.Tx) error {
	return tx.Exec("REPLACE INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", c.Path, c.stamp, c.sum, c.skipped, c.IsAside,
		c.Name.Length, store.Derived(pack(c.Name.postings)), c.Text.Length, store.Derived(pack(c.Text.postings)))
}
