package rules

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"mesh/engine/anchor"
	"mesh/engine/git"
)

// date gives each of one file's suspects the commit at which its line was written.
func (c *checker) date(file string, suspects []*suspect) error {
	var lines []int
	for _, s := range suspects {
		lines = append(lines, s.line)
	}
	slices.Sort(lines)
	origins, err := c.repo.Blame(c.ctx, file, slices.Compact(lines))

	fallback := c.headSHA
	if err != nil { // the file is not tracked, or a partial clone lacks its earlier versions
		if fallback, err = c.lastEdit(file); err != nil {
			return err
		}
	}
	for _, s := range suspects {
		origin := origins[s.line]
		s.written = cmp.Or(origin.SHA, fallback)
		s.mayBeOlder = origin.Boundary && c.repo.IsShallow() || c.isPartial && origins == nil
	}
	return nil
}

// lastEdit is the commit that last changed a file or, for one that git does not have, the one that was current when it was saved.
func (c *checker) lastEdit(file string) (string, error) {
	latest, err := c.repo.History(c.ctx, git.Range{Include: []string{"HEAD"}, Newest: 1}, file, false)
	if err != nil {
		return "", err
	}
	if len(latest) > 0 {
		return latest[0].SHA, nil
	}
	info, err := os.Stat(filepath.Join(c.repo.Root, file))
	if err != nil {
		return "", err
	}
	commit, err := c.repo.CommitAsOf(c.ctx, "HEAD", info.ModTime())
	return cmp.Or(commit, c.headSHA), err
}

// at gives the files of a commit.
func (c *checker) at(commit string) (*version, error) {
	files, err := c.repo.FilesAt(c.ctx, commit)
	return newVersion(c.repo, commit, files), err
}

// historyOf lists the commits that changed a path, newest first, even if it both came and went on a side branch.
func (c *checker) historyOf(name string, commits git.Range) ([]git.Commit, error) {
	log, err := c.repo.History(c.ctx, commits, name, false)
	if err != nil || len(log) > 0 {
		return log, err
	}
	return c.repo.FullHistory(c.ctx, commits, name)
}

// lastRemoval finds the change, since a commit, after which a file no longer had something.
func (c *checker) lastRemoval(since, file string, has func(content []byte) bool) (anchor.Change, error) {
	commits, err := c.historyOf(file, git.Range{Include: []string{"HEAD"}, Exclude: []string{since}})
	if err != nil {
		return anchor.Change{}, err
	}
	// Each change is paired with the version before it, the newest first.
	changes := []anchor.Change{{Uncommitted: true}}
	before := []string{"HEAD:" + file}
	for _, commit := range commits {
		if len(commit.Parents) == 1 {
			changes = append(changes, anchor.Change{Commit: commit})
			before = append(before, commit.SHA+"^:"+file)
		}
	}

	found := -1
	err = c.repo.Contents(c.ctx, before, func(i int, content []byte) {
		if found < 0 && has(content) {
			found = i
		}
	})
	if found < 0 || c.isPartial && found > 1 { // a later version may be missing
		return anchor.Change{}, err
	}
	return changes[found], err
}

// departedIn lists the files that a commit deleted or renamed. One large move often explains many statements, so it is read once.
func (c *checker) departedIn(commit string) ([]git.FileChange, error) {
	c.mu.Lock()
	read := c.departures[commit]
	if read == nil {
		read = sync.OnceValues(func() ([]git.FileChange, error) {
			return c.repo.Departures(c.ctx, git.Range{Include: []string{commit}, Exactly: true})
		})
		c.departures[commit] = read
	}
	c.mu.Unlock()
	return read()
}
