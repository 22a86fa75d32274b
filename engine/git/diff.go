package git

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"
)

// Diff names a change by its two ends.
type Diff struct {
	From string // a commit, or "" for before the first
	To   string // a commit, Staged or WorkTree
}

// The ends of a Diff that are not commits.
const (
	WorkTree = ""   // with its untracked files
	Staged   = ":0" // as in ":0:path"
)

// Addition is a run of lines that a change adds.
type Addition struct {
	Commit string // only from AddedBy
	Path   string
	Line   int
	Text   []byte // valid until the next one
}

// Changed lists the files of a diff, by path. Their Status is A, D, M or R.
func (r *Repo) Changed(ctx context.Context, d Diff) ([]FileChange, error) {
	files, untracked, err := r.diff(ctx, d, func(Addition) {})
	if err != nil {
		return nil, err
	}
	for _, name := range untracked {
		files = append(files, FileChange{Path: name, Status: 'A'})
	}

	slices.SortStableFunc(files, func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) })
	for i := 1; i < len(files); i++ {
		// A file is listed as deleted and as added when it becomes a link, or is no longer tracked.
		if files[i].Path == files[i-1].Path {
			files[i-1].Status = 'M'
		}
	}
	return slices.CompactFunc(files, func(a, b FileChange) bool { return a.Path == b.Path }), nil
}

// Added gives visit the lines that a diff adds, whatever the attributes say of their files.
func (r *Repo) Added(ctx context.Context, d Diff, visit func(Addition)) error {
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	_, untracked, err := r.diff(ctx, d, visit, "--text")
	if err != nil {
		return err
	}
	for _, name := range untracked {
		if text, ok := readUntracked(root, name); ok {
			visit(Addition{Path: name, Line: 1, Text: text})
		}
	}
	return nil
}

// readUntracked reads the start of a regular file. It passes over one that cannot be opened, which git could not add either.
func readUntracked(root *os.Root, name string) (text []byte, ok bool) {
	file, _, ok := OpenRegular(root, name)
	if !ok {
		return nil, false
	}
	defer file.Close()
	text, _ = io.ReadAll(io.LimitReader(file, maxAddition)) // what was read is still worth giving
	return text, true
}

// OpenRegular opens a file of a work tree and gives its size, unless it is a link, a pipe or the like, or cannot be opened.
func OpenRegular(root *os.Root, name string) (file *os.File, size int64, ok bool) {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, false
	}
	file, err = root.Open(name)
	return file, info.Size(), err == nil
}

// AddedBy is Added for each of some commits. It passes over merges.
func (r *Repo) AddedBy(ctx context.Context, commits []string, visit func(Addition)) error {
	_, err := r.patch(ctx, asLines(commits), visit, "diff-tree", "--stdin", "--root", "--text")
	return err
}

// diff keeps to git's plumbing, which heeds none of the user's settings for diffs and never writes the index.
func (r *Repo) diff(
	ctx context.Context, d Diff, visit func(Addition), options ...string,
) (files []FileChange, untracked []string, err error) {
	if d.From == "" {
		emptyTree, err := r.output(ctx, "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, nil, err
		}
		d.From = emptyTree
	}

	command := "diff-index"
	var ends []string
	switch d.To {
	case Staged:
		ends = []string{"--cached", "--ita-invisible-in-index", d.From}
	case WorkTree:
		ends = []string{d.From}
		out, err := r.output(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		if err != nil {
			return nil, nil, err
		}
		untracked = strings.FieldsFunc(out, isNUL)
	default:
		command = "diff-tree"
		ends = []string{d.From, d.To}
	}
	files, err = r.patch(ctx, nil, visit, command, slices.Concat(options, ends, []string{"--"})...)
	return files, untracked, err
}
