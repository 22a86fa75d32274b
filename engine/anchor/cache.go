package anchor

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/git"
)

// Cache keeps what one Tree has worked out for the next. Its zero value is ready to use.
type Cache struct {
	mu     sync.Mutex
	parsed map[parsedKey]*file
	size   int // of the parsed files' text

	dictionary dictionary

	gitIndex os.FileInfo
	tracked  []string

	refs     string
	headDate int64
}

type parsedKey struct {
	path string
	sum  uint64
}

// maxCached bounds the text that is kept parsed, in bytes. Its tokens take several times as much.
const maxCached = 2 << 20

func (c *Cache) parse(name string, content []byte, outlineOf outliner) *file {
	if content == nil {
		return parseFile(name, nil, &c.dictionary, outlineOf)
	}
	key := parsedKey{name, xxhash.Sum64(content)}
	c.mu.Lock()
	f := c.parsed[key]
	c.mu.Unlock()
	if f != nil {
		return f
	}

	f = parseFile(name, content, &c.dictionary, outlineOf)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.parsed == nil || c.size > maxCached {
		c.parsed = map[parsedKey]*file{}
		c.size = 0
	}
	c.parsed[key] = f
	c.size += len(content)
	return f
}

// trackedFiles asks git again only when its index has changed.
func (c *Cache) trackedFiles(ctx context.Context, repo *git.Repo) ([]string, error) {
	gitIndex, statErr := os.Stat(filepath.Join(repo.GitDir, "index"))
	if statErr != nil {
		return nil, nil // nothing was ever added
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if os.SameFile(gitIndex, c.gitIndex) && gitIndex.ModTime().Equal(c.gitIndex.ModTime()) {
		return c.tracked, nil
	}
	tracked, err := repo.Files(ctx)
	if err != nil {
		return nil, err
	}
	c.gitIndex = gitIndex
	c.tracked = tracked
	return tracked, nil
}

// dateOfHead asks git again only when a ref has moved. It is 0 before the first commit.
func (c *Cache) dateOfHead(ctx context.Context, repo *git.Repo) (int64, error) {
	refs := repo.Stamp()
	c.mu.Lock()
	defer c.mu.Unlock()
	if refs == c.refs {
		return c.headDate, nil
	}
	date, err := dateOf(ctx, repo, "HEAD")
	if err != nil {
		return 0, err
	}
	c.refs = refs
	c.headDate = date
	return date, nil
}

func dateOf(ctx context.Context, repo *git.Repo, revision string) (int64, error) {
	commits, err := repo.Messages(ctx, git.Range{Include: []string{revision}, Exactly: true})
	if err != nil || len(commits) == 0 {
		return 0, err
	}
	return commits[0].Time.Unix(), nil
}
