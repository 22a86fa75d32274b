package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"
)

// ChangedLine is a line that a change adds or removes. A binary file counts as one line, which is the id of its new content.
type ChangedLine struct {
	Commit  string // only from LinesChangedBy
	Path    string
	Text    []byte // valid until the next one; only the start of a huge line
	Removed bool
}

// LinesChanged gives visit the lines that differ between two commits. A renamed file's lines are removed and added.
func (r *Repo) LinesChanged(ctx context.Context, from, to string, visit func(ChangedLine)) error {
	return r.changedLines(ctx, nil, visit, "diff-tree", from, to, "--")
}

// LinesChangedBy is LinesChanged for each of some commits. It passes over merges.
func (r *Repo) LinesChangedBy(ctx context.Context, commits []string, visit func(ChangedLine)) error {
	if len(commits) == 0 {
		return nil
	}
	return r.changedLines(ctx, asLines(commits), visit, "diff-tree", "--stdin", "--root")
}

// LinesAround is LinesChangedBy for some files, with the line before and after each change, which count as added.
func (r *Repo) LinesAround(ctx context.Context, commits, paths []string, visit func(ChangedLine)) error {
	return r.changedLines(ctx, asLines(commits), visit, "diff-tree", append([]string{"--stdin", "--root", "--unified=1", "--"}, paths...)...)
}

// WorkFile reads a regular file of the work tree, unless it is huge.
func (r *Repo) WorkFile(name string) (text []byte, ok bool) {
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return nil, false
	}
	defer root.Close()
	return readUntracked(root, name)
}

// LinesUncommitted is LinesChanged from HEAD to the work tree, with the first few hundred untracked files.
func (r *Repo) LinesUncommitted(ctx context.Context, visit func(ChangedLine)) error {
	const mostUntracked = 300
	if err := r.changedLines(ctx, nil, visit, "diff-index", "HEAD", "--"); err != nil {
		return err
	}
	out, err := r.output(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return err
	}
	defer root.Close()

	untracked := strings.FieldsFunc(out, isNUL)
	for _, name := range untracked[:min(len(untracked), mostUntracked)] {
		text, ok := readUntracked(root, name)
		if !ok || bytes.IndexByte(text, 0) >= 0 {
			continue
		}
		for line := range bytes.Lines(text) {
			visit(ChangedLine{Path: name, Text: line})
		}
	}
	return nil
}

func (r *Repo) changedLines(ctx context.Context, stdin io.Reader, visit func(ChangedLine), command string, args ...string) error {
	args = append([]string{command, "--patch", "--unified=0", "--no-renames", "--full-index", "--ignore-submodules=dirty"}, args...)
	reader := r.pipe(ctx, stdin, args...)
	defer reader.Close()

	in := bufio.NewReaderSize(reader, maxField)
	p := lineReader{visit: visit}
	for {
		line, err := in.ReadSlice('\n')
		p.read(line)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = in.ReadSlice('\n')
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// lineReader parses a patch that has no renames.
type lineReader struct {
	commit, path string
	blob         string // the id of the file's new content
	inHunk       bool
	visit        func(ChangedLine)
}

func (p *lineReader) read(line []byte) {
	if p.inHunk && len(line) > 0 && (line[0] == '+' || line[0] == '-' || line[0] == ' ') {
		p.visit(ChangedLine{Commit: p.commit, Path: p.path, Text: line[1:], Removed: line[0] == '-'})
		return
	}

	header := strings.TrimSuffix(string(line), "\n")
	names, startsFile := strings.CutPrefix(header, "diff --git ")
	switch {
	case startsFile:
		p.path = strings.TrimPrefix(unquoted(names[:len(names)/2]), "a/") // the two names are the same
		p.inHunk = false
	case IsHash(header):
		p.commit = header
	case strings.HasPrefix(header, "@@ "):
		p.inHunk = true
	case strings.HasPrefix(header, "index "):
		_, p.blob, _ = strings.Cut(header, "..")
	case strings.HasPrefix(header, "Binary files "):
		p.visit(ChangedLine{Commit: p.commit, Path: p.path, Text: []byte(p.blob), Removed: strings.HasSuffix(header, " /dev/null differ")})
	}
}
