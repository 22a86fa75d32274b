package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Diff names a change by its two ends.
type Diff struct {
	From string // a commit, or "" for before the first
	To   string // a commit, Staged or WorkTree
}

// The ends of a Diff that are no commits.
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
	for _, name := range untracked {
		files = append(files, FileChange{Path: name, Status: 'A'})
	}
	slices.SortStableFunc(files, func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) })
	for i := 1; i < len(files); i++ {
		if files[i].Path == files[i-1].Path { // it went and came, as when it becomes a link or is no longer tracked
			files[i-1].Status = 'M'
		}
	}
	return slices.CompactFunc(files, func(a, b FileChange) bool { return a.Path == b.Path }), err
}

// Added gives visit the lines that a diff adds, whatever the attributes say of their files.
func (r *Repo) Added(ctx context.Context, d Diff, visit func(Addition)) error {
	_, untracked, err := r.diff(ctx, d, visit, "--text")
	root, rootErr := os.OpenRoot(r.Root)
	if err := cmp.Or(rootErr, err); err != nil {
		return err
	}
	defer root.Close()
	for _, name := range untracked {
		if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := root.Open(name); err == nil { // git could not add one that cannot be read
			text, _ := io.ReadAll(io.LimitReader(file, maxAddition))
			visit(Addition{Path: name, Line: 1, Text: text})
			_ = file.Close()
		}
	}
	return nil
}

// AddedBy is Added for each of some commits. It passes over merges.
func (r *Repo) AddedBy(ctx context.Context, commits []string, visit func(Addition)) error {
	_, err := r.patch(ctx, asLines(commits), visit, "diff-tree", "--stdin", "--root", "--text")
	return err
}

// diff keeps to git's plumbing, which heeds none of the user's settings for diffs and never writes the index.
func (r *Repo) diff(ctx context.Context, d Diff, visit func(Addition), options ...string) (files []FileChange, untracked []string, err error) {
	if d.From == "" {
		if d.From, err = r.output(ctx, "hash-object", "-t", "tree", "--stdin"); err != nil {
			return nil, nil, err
		}
	}
	command, ends := "diff-tree", []string{d.From, d.To}
	switch d.To {
	case Staged:
		command, ends = "diff-index", []string{"--cached", "--ita-invisible-in-index", d.From}
	case WorkTree:
		command, ends = "diff-index", []string{d.From}
		out, err := r.output(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		if untracked = strings.FieldsFunc(out, isNUL); err != nil {
			return nil, nil, err
		}
	}
	files, err = r.patch(ctx, nil, visit, command, slices.Concat(options, ends, []string{"--"})...)
	return files, untracked, err
}

// maxAddition is how much is read of one run of lines.
const maxAddition = 4 * MaxContent

func (r *Repo) patch(ctx context.Context, stdin io.Reader, visit func(Addition), command string, args ...string) ([]FileChange, error) {
	args = append([]string{command, "--patch", "--unified=0", "--find-renames", "-l200", "--ignore-submodules=dirty"}, args...)
	reader := r.pipe(ctx, stdin, args...)
	defer reader.Close()
	p, in := patchReader{visit: visit}, bufio.NewReaderSize(reader, maxField)
	for continued, adding := false, false; ; {
		line, err := in.ReadSlice('\n')
		if !continued {
			if adding = p.inHunk && bytes.HasPrefix(line, []byte("+")); adding {
				line = line[1:]
			} else {
				p.header(strings.TrimSuffix(string(line), "\n"))
			}
		}
		if adding && len(p.run.Text) < maxAddition {
			p.run.Text = append(p.run.Text, line...)
		}
		if continued = errors.Is(err, bufio.ErrBufferFull); errors.Is(err, io.EOF) {
			return p.files, nil
		} else if err != nil && !continued {
			return nil, err
		}
	}
}

type patchReader struct {
	files  []FileChange
	run    Addition
	inHunk bool
	visit  func(Addition)
}

// header reads any line but an added one.
func (p *patchReader) header(line string) {
	if len(p.run.Text) > 0 {
		p.run.Path = p.files[len(p.files)-1].Path
		p.visit(p.run)
		p.run.Text = p.run.Text[:0]
	}
	if names, found := strings.CutPrefix(line, "diff --git "); found {
		// The two names are the same, but in a rename, which gives them again.
		p.files, p.inHunk = append(p.files, FileChange{Path: strings.TrimPrefix(unquoted(names[:len(names)/2]), "a/"), Status: 'M'}), false
	} else if IsHash(line) {
		p.run.Commit = line
	} else if len(p.files) > 0 {
		p.describe(&p.files[len(p.files)-1], line)
	}
}

func (p *patchReader) describe(file *FileChange, line string) {
	switch {
	case strings.HasPrefix(line, "@@ "):
		_, added, _ := strings.Cut(line, "+")
		_, err := fmt.Sscanf(added, "%d", &p.run.Line)
		p.inHunk = err == nil
	case strings.HasPrefix(line, "new file mode "):
		file.Status = 'A'
	case strings.HasPrefix(line, "deleted file mode "):
		file.Status = 'D'
	case strings.HasPrefix(line, "rename from "):
		file.Status, file.From = 'R', unquoted(strings.TrimPrefix(line, "rename from "))
	case strings.HasPrefix(line, "rename to "):
		file.Path = unquoted(strings.TrimPrefix(line, "rename to "))
	}
}

// unquoted undoes git's quoting of unusual names, which is C's.
func unquoted(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
