package anchor

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"mesh/engine/code/index"
	"mesh/engine/concurrent"
	"mesh/engine/git"
)

// Index is what the code index knows of a work tree.
type Index interface {
	// Defining lists, for each of some names, the files that define it.
	Defining(ctx context.Context, names []string) (map[string][]string, error)
	// MayMention is false for a name that no file has.
	MayMention(ctx context.Context, name string) bool
	// Outline is index.Read, which need not parse a version that is indexed. Several goroutines may call it at once.
	Outline(name string, content []byte) *index.File
	// Spelling lists a few files among which are all that have any of some whole words. It is not ok if it cannot tell.
	Spelling(ctx context.Context, words []string) (paths []string, ok bool)
	// Resembling lists the files that have at least so many of a text's words, the most like it first.
	Resembling(ctx context.Context, text string, fewestWords int) ([]string, error)
}

// Tree is the files of a work tree or of a commit. It reads each thing once, so it serves one operation.
type Tree struct {
	// Index may be nil. Without it git searches for definitions, and a fact that names nothing gets no anchor.
	Index Index
	// Started is when the tree was made. It reads nothing earlier.
	Started time.Time

	ctx    context.Context
	repo   *git.Repo
	commit string // git.WorkTree for the files on disk
	cache  *Cache

	listed      func() ([]string, error)
	uncommitted func() ([]string, error)
	date        func() (int64, error) // of the commit, or of the one that the work tree has checked out

	mu       sync.Mutex
	files    map[string]*file // nil for one that is not there
	searched map[string]*hits

	earlier   map[int64]func() (string, error)
	histories map[historyKey]func() (history, error)
	departed  map[string]func() ([]git.FileChange, error)
}

// NewTree returns the files of a commit, or for git.WorkTree those on disk.
func NewTree(ctx context.Context, repo *git.Repo, commit string, cache *Cache) *Tree {
	t := &Tree{
		Started: time.Now(), ctx: ctx, repo: repo, commit: commit, cache: cache,
		files: map[string]*file{}, searched: map[string]*hits{},
		earlier: map[int64]func() (string, error){}, histories: map[historyKey]func() (history, error){},
		departed: map[string]func() ([]git.FileChange, error){},
	}
	t.listed = sync.OnceValues(func() ([]string, error) {
		if commit == git.WorkTree {
			return cache.trackedFiles(ctx, repo)
		}
		return repo.FilesAt(ctx, commit)
	})
	t.uncommitted = sync.OnceValues(func() ([]string, error) {
		if commit == git.WorkTree {
			return repo.Uncommitted(ctx)
		}
		return nil, nil
	})
	t.date = sync.OnceValues(func() (int64, error) {
		if commit == git.WorkTree {
			return cache.dateOfHead(ctx, repo)
		}
		return dateOf(ctx, repo, commit)
	})
	return t
}

// DropFiles frees the files that were read, between one batch of facts and the next.
func (t *Tree) DropFiles() {
	clear(t.files)
	clear(t.histories)
}

// paths lists the files that a filter keeps, whether or not git tracks them yet.
func (t *Tree) paths(keep func(string) bool) ([]string, error) {
	listed, err := t.listed()
	if err != nil {
		return nil, err
	}
	uncommitted, err := t.uncommitted()
	if err != nil {
		return nil, err
	}
	kept := append(filter(listed, keep), filter(uncommitted, keep)...)
	slices.Sort(kept)
	return slices.Compact(kept), nil
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// file gives a file or folder, or nil if the tree has none by that path.
func (t *Tree) file(name string) (*file, error) {
	files, err := t.load(name)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	return files[0], nil
}

// load reads and parses some files on all cores, and gives those that are there.
func (t *Tree) load(names ...string) ([]*file, error) {
	t.mu.Lock()
	unread := filter(names, func(name string) bool {
		_, known := t.files[name]
		return !known && filepath.IsLocal(name)
	})
	t.mu.Unlock()
	slices.Sort(unread)
	unread = slices.Compact(unread)

	read := t.readFromDisk
	if t.commit != git.WorkTree {
		read = t.readFromCommit
	}
	parsed, err := read(unread)
	if err != nil {
		return nil, err
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	for i, name := range unread {
		t.files[name] = parsed[i]
	}
	var files []*file
	for _, name := range names {
		if f := t.files[name]; f != nil {
			files = append(files, f)
		}
	}
	return files, nil
}

func (t *Tree) readFromDisk(names []string) ([]*file, error) {
	files := make([]*file, len(names))
	err := inParallel(t.ctx, len(names), func(i int) (err error) {
		files[i], err = t.readOneFromDisk(names[i])
		return err
	})
	return files, err
}

// readOneFromDisk follows no link, so that nothing outside the work tree is read.
func (t *Tree) readOneFromDisk(name string) (*file, error) {
	info, err := os.Lstat(filepath.Join(t.repo.Root, name))
	switch {
	case errors.Is(err, fs.ErrPermission):
		return t.parse(name, nil), nil
	case err != nil:
		return nil, nil // it is not there, or its name is no path
	case info.IsDir():
		return &file{path: name, folder: true}, nil
	case !info.Mode().IsRegular() || info.Size() > git.MaxContent:
		return t.parse(name, nil), nil
	}
	opened, err := os.OpenInRoot(t.repo.Root, name)
	if err != nil {
		return t.parse(name, nil), nil // a verdict says that it could not be read
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, git.MaxContent))
	if err != nil {
		return nil, err
	}
	return t.parse(name, content), nil
}

func (t *Tree) readFromCommit(names []string) ([]*file, error) {
	if len(names) == 0 {
		return nil, nil
	}
	listed, err := t.listed()
	if err != nil {
		return nil, err
	}
	files := make([]*file, len(names))
	var wanted []int
	var objects []string
	for i, name := range names {
		if slices.Contains(listed, name) {
			wanted = append(wanted, i)
			objects = append(objects, t.commit+":"+name)
		} else if slices.ContainsFunc(listed, func(path string) bool { return git.Overlap(name, path) }) {
			files[i] = &file{path: name, folder: true}
		}
	}
	contents := make([][]byte, len(objects))
	if err := t.repo.Contents(t.ctx, objects, func(i int, content []byte) { contents[i] = content }); err != nil {
		return nil, err
	}
	err = inParallel(t.ctx, len(wanted), func(i int) error {
		files[wanted[i]] = t.parse(names[wanted[i]], contents[i])
		return nil
	})
	return files, err
}

// parse takes nil content for a file that could not be read.
func (t *Tree) parse(name string, content []byte) *file {
	if t.Index == nil {
		return t.cache.parse(name, content, index.Read)
	}
	return t.cache.parse(name, content, t.Index.Outline)
}

// isIgnored reports a file such as .env, whose content is nobody else's business.
func (t *Tree) isIgnored(name string) bool { return t.commit == git.WorkTree && t.repo.Ignored(name) }

// inParallel does n pieces of work on all cores, and stops when ctx ends.
func inParallel(ctx context.Context, n int, work func(i int) error) error {
	return concurrent.Each(n, func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return work(i)
	})
}
