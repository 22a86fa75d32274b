package anchor

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"mesh/engine/git"
)

// history is the commits that have changed a file since some date, oldest first, with the file as it was before each.
type history struct {
	commits []git.Commit
	before  []func() *file
}

type historyKey struct {
	path string
	base int64
}

// since is the commits that the tree has gained since the one with some date, and that one too.
// It goes by ancestry from there, so that it includes older commits that were merged later.
func (t *Tree) since(base int64) (git.Range, error) {
	tip := cmp.Or(t.commit, "HEAD")
	commits := git.Range{Include: []string{tip}}
	earlier, err := memoised(t, t.earlier, base, func() (string, error) {
		return t.repo.CommitAsOf(t.ctx, tip, time.Unix(base-1, 0))
	})
	if earlier != "" {
		commits.Exclude = []string{earlier}
	}
	return commits, err
}

func (t *Tree) historyOf(name string, base int64) (history, error) {
	return memoised(t, t.histories, historyKey{name, base}, func() (history, error) { return t.readHistory(name, base) })
}

func (t *Tree) readHistory(name string, base int64) (history, error) {
	since, err := t.since(base)
	if err != nil {
		return history{}, err
	}
	since.Newest = maxCommits
	commits, err := t.repo.History(t.ctx, since, name, false)
	if err != nil {
		return history{}, err
	}
	slices.Reverse(commits)

	objects := make([]string, len(commits))
	for i, commit := range commits {
		objects[i] = commit.SHA + "^:" + name
	}
	before, err := t.versions(objects, name)
	return history{commits, before}, err
}

// versions reads a file as some commits have it. Each is parsed only if it is asked for, and is nil where there is none.
func (t *Tree) versions(objects []string, name string) ([]func() *file, error) {
	versions := slices.Repeat([]func() *file{func() *file { return nil }}, len(objects))
	err := t.repo.Contents(t.ctx, objects, func(i int, content []byte) {
		versions[i] = sync.OnceValue(func() *file { return t.parse(name, content) })
	})
	return versions, err
}

// memoised works a value out once for each key, however many goroutines ask for it.
func memoised[K comparable, V any](t *Tree, known map[K]func() (V, error), key K, work func() (V, error)) (V, error) {
	t.mu.Lock()
	get := known[key]
	if get == nil {
		get = sync.OnceValues(work)
		known[key] = get
	}
	t.mu.Unlock()
	return get()
}
